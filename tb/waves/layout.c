#include "tb/waves/layout.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *ws_layout_path(const char *wave) {
  size_t length = strlen(wave);
  if (length > 4 && strcasecmp(wave + length - 4, ".fst") == 0) length -= 4;
  return ws_format("%.*s.gtkw", (int)length, wave);
}

// GTKWave's flags for the lines that follow, and its colours.
static const char as_text[] = "@20", as_hex[] = "@22", as_decimal[] = "@24", as_binary[] = "@28",
                  as_float[] = "@40020";
enum { GREEN, RED, ORANGE, YELLOW, BLUE = 5 };
enum { MOST_DIFFERENCES = 8 };

typedef struct {
  FILE *out;
  const ws_wave_t *wave;
  const ws_wave_sm_t *sm;
  const ws_row_t *rows, *end;
  const ws_pen_t *lead; // the twin that is shown where one is enough
  int32_t partition;    // the one that starts unfolded
} writer_t;

// ---- Lines ----

static void begin_group(const writer_t *w, bool open, ws_text_t name) {
  fprintf(w->out, "%s\n-%.*s\n", open ? "@800200" : "@c00200", (int)name.length, name.start);
}

static void end_group(const writer_t *w, bool open, ws_text_t name) {
  fprintf(w->out, "%s\n-%.*s\n", open ? "@1000200" : "@1401200", (int)name.length, name.start);
}

#define IN_GROUP(w, open, name)                                                                    \
  for (int in = (begin_group(w, open, name), 1); in; end_group(w, open, name), in = 0)

static const char *flags_of(const ws_row_t *row) {
  if (row->bits == WS_FST_TEXT) return as_text;
  return row->bits == 1 ? as_binary : row->bits == 8 ? as_decimal : as_hex;
}

// GTKWave shows only what follows a name's last dot, so the line starts with one that has none.
static void write_line(const writer_t *w, const ws_pen_t *pen, const ws_row_t *row,
                       const char *flags, int colour, const char *name, const char *note) {
  fprintf(w->out, "%s\n", flags);
  if (colour != GREEN) fprintf(w->out, "[color] %d\n", colour);
  fputs("+{", w->out);
  for (const char *c = name; *c; c++) fputc(*c == '.' ? '/' : *c, w->out);
  fprintf(w->out, "%s} %s.%s", note, pen->scope, row->path);
  fprintf(w->out, row->bits > 1 ? "[%u:0]\n" : "\n", row->bits - 1);
}

// In lockstep, the C model's line follows the RTL's.
static void write_twins(const writer_t *w, const ws_row_t *row, const char *flags,
                        const char *name) {
  if (w->sm->mismatch) {
    write_line(w, &w->sm->pens[WS_TWIN_RTL], row, flags, GREEN, name, " (rtl)");
    write_line(w, &w->sm->pens[WS_TWIN_MODEL], row, flags, ORANGE, name, " (C)");
  } else {
    write_line(w, w->lead, row, flags, GREEN, name, "");
  }
}

static void write_caption(const writer_t *w, const ws_row_t *row, const char *name) {
  write_line(w, w->lead, row, as_text, row->kind == WS_ROW_STALL ? BLUE : YELLOW, name, "");
}

static void write_lanes(const writer_t *w, const ws_row_t *lanes) {
  IN_GROUP (w, false, ws_text("each lane")) {
    for (const ws_row_t *row = lanes + 1; row < w->end && row->kind == WS_ROW_LANE; row++)
      write_twins(w, row, as_hex, row->name);
  }
  IN_GROUP (w, false, ws_text("each lane, as a float")) {
    for (const ws_row_t *row = lanes + 1; row < w->end && row->kind == WS_ROW_LANE; row++)
      write_line(w, w->lead, row, as_float, GREEN, row->name, "");
  }
}

static void write_row(const writer_t *w, const ws_row_t *row) {
  if (row->kind == WS_ROW_INSTRUCTION || row->kind == WS_ROW_SOURCE)
    write_caption(w, row, row->name);
  else if (row->kind != WS_ROW_LANE && row->kind != WS_ROW_STALL)
    write_twins(w, row, flags_of(row), row->name);
  if (row->kind == WS_ROW_LANES) write_lanes(w, row);
}

// ---- The design. A section is the blocks whose paths have the same first part. ----

static ws_text_t section_of(const ws_row_t *row) {
  return (ws_text_t){row->block, strcspn(row->block, ".")};
}

static bool in_same_section(const ws_row_t *a, const ws_row_t *b) {
  return ws_text_equal(section_of(a), section_of(b));
}

static bool in_same_block(const ws_row_t *a, const ws_row_t *b) {
  return strcmp(a->block, b->block) == 0;
}

static bool is_first(const writer_t *w, const ws_row_t *row,
                     bool (*together)(const ws_row_t *, const ws_row_t *)) {
  for (const ws_row_t *earlier = row; earlier > w->rows;)
    if (together(--earlier, row)) return false;
  return true;
}

static void write_block(const writer_t *w, const ws_row_t *first) {
  for (const ws_row_t *row = first; row < w->end; row++)
    if (in_same_block(row, first)) write_row(w, row);
}

// The instruction in each stage, the source line of the last, and why each warp waits.
static void write_overview(const writer_t *w, const ws_row_t *first) {
  const ws_row_t *dispatched = NULL;
  for (const ws_row_t *row = first; row < w->end; row++) {
    if (row->kind != WS_ROW_INSTRUCTION || !in_same_section(row, first)) continue;
    const char *stage = row->path + section_of(row).length + 1;
    char *name = ws_format("%.*s", (int)(strrchr(row->path, '.') - stage), stage);
    write_caption(w, row, name);
    free(name);
    if (strcmp(row->name, "dispatch_q.instruction") == 0) dispatched = row;
  }
  if (dispatched) write_caption(w, dispatched + 1, "source line at dispatch");
  for (const ws_row_t *row = first; row < w->end; row++)
    if (row->kind == WS_ROW_STALL && in_same_section(row, first)) write_caption(w, row, row->name);
}

static void write_folded_block(const writer_t *w, const ws_row_t *first) {
  IN_GROUP (w, w->wave->blocks.count > 0, ws_text(first->block)) write_block(w, first);
}

static void write_section(const writer_t *w, const ws_row_t *first) {
  bool is_partition = strncmp(first->block, "partition", strlen("partition")) == 0;
  bool is_one_block = !is_partition && !strchr(first->block, '.');
  bool open = is_partition ? first->info->partition == w->partition : !is_one_block;
  IN_GROUP (w, open || w->wave->blocks.count, section_of(first)) {
    if (!is_one_block) write_overview(w, first);
    for (const ws_row_t *row = first; row < w->end; row++) {
      if (!in_same_section(row, first) || !is_first(w, row, in_same_block)) continue;
      (is_one_block && row == first ? write_block : write_folded_block)(w, row);
    }
  }
}

// ---- On top ----

static void write_differences(const writer_t *w, const ws_row_t *first) {
  const ws_row_t *row = first;
  for (int shown = 0; row && shown < MOST_DIFFERENCES;
       shown++, row = ws_wave_next_difference(w->wave, w->sm, row)) {
    const char *name = row->path + (strchr(row->block, '.') ? section_of(row).length + 1 : 0);
    write_twins(w, row, flags_of(row), name);
    if (row == first && row->kind == WS_ROW_LANE) write_twins(w, row, as_float, "as a float");
    if (row != first || row->instruction == WS_NO_ROW) continue;
    write_caption(w, &w->rows[row->instruction], "instruction");
    write_caption(w, &w->rows[row->instruction + 1], "source line");
  }
}

static const ws_row_t *block_of_assertion(const writer_t *w, const char *assertion) {
  const ws_row_t *best = NULL;
  for (const ws_row_t *row = w->rows; assertion && row < w->end; row++) {
    char *scope = ws_format("u_sm.%s.", row->info->rtl_block);
    if (strstr(assertion, scope) && (!best || strlen(row->block) > strlen(best->block))) best = row;
    free(scope);
  }
  return best;
}

// Returns the row that it is about, or NULL.
static const ws_row_t *write_top(const writer_t *w, ws_focus_t focus) {
  const ws_row_t *first = ws_wave_next_difference(w->wave, w->sm, NULL);
  if (first) {
    IN_GROUP (w, true, ws_text("where the twins disagree")) write_differences(w, first);
  } else if ((first = block_of_assertion(w, focus.assertion))) {
    char *title = ws_format("the assertion is in %s", first->block);
    IN_GROUP (w, true, ws_text(title)) write_block(w, first);
    free(title);
  } else if (focus.event) {
    IN_GROUP (w, true, ws_text(focus.event)) {
      for (const ws_row_t *row = w->rows; row < w->end; row++)
        if (strncmp(row->path, focus.rows, strlen(focus.rows)) == 0) write_row(w, row);
    }
  }
  return first;
}

// With both paths, GTKWave finds the waveform even after the two files have moved together.
static void write_paths(FILE *out, const char *wave) {
  char *folder = *wave == '/' ? NULL : getcwd(NULL, 0);
  char *whole = ws_format("%s%s%s", folder ? folder : "", folder ? "/" : "", wave);
  char *layout = ws_layout_path(whole);
  if (!strpbrk(whole, "\r\n"))
    fprintf(out, "[dumpfile] \"%s\"\n[savefile] \"%s\"\n", whole, layout);
  free(layout);
  free(whole);
  free(folder);
}

static void write_head(const writer_t *w, ws_focus_t focus) {
  enum { CYCLES_BEFORE_MARKER = 7, CYCLE_PS = 1000 }; // a layout counts in picoseconds
  uint64_t start = focus.marker > CYCLES_BEFORE_MARKER ? focus.marker - CYCLES_BEFORE_MARKER : 0;
  write_paths(w->out, w->wave->path);
  fprintf(w->out, "[timestart] %" PRIu64 "\n[size] 1600 950\n", start * CYCLE_PS);
  fprintf(w->out, "*-11.2 %" PRIu64 "\n", focus.marker * CYCLE_PS);
  fprintf(w->out, "[sst_width] 80\n[signals_width] 600\n[sst_expanded] 0\n");
  fprintf(w->out, "%s\n+{clk} clk\n%s\n+{kernel} kernel\n", as_binary, as_text);
  if (w->sm->mismatch)
    fprintf(w->out, "%s\n[color] %d\n+{mismatch} sm%u.mismatch\n", as_binary, RED, focus.sm);
}

void ws_layout_write(FILE *out, const ws_wave_t *wave, ws_focus_t focus) {
  const ws_wave_sm_t *sm = &wave->sms[focus.sm];
  writer_t w = {.out = out,
                .wave = wave,
                .sm = sm,
                .rows = wave->rows.list,
                .end = wave->rows.list + wave->rows.count,
                .lead = &sm->pens[sm->pens[WS_TWIN_RTL].fst ? WS_TWIN_RTL : WS_TWIN_MODEL],
                .partition = focus.partition};
  write_head(&w, focus);
  const ws_row_t *top = write_top(&w, focus);
  if (top && top->info->partition >= 0) w.partition = top->info->partition;
  for (const ws_row_t *row = w.rows; row < w.end; row++)
    if (is_first(&w, row, in_same_section)) write_section(&w, row);
}
