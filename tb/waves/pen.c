#include "tb/waves/pen.h"

#include <stdlib.h>
#include <string.h>

#include "cmodel/pkg/ws_pkg.h"
#include "cmodel/util/alloc.h"
#include "tb/failure.h"
#include "tb/probes/sample.h"

enum { CAPTIONS = 1024 };

struct ws_caption {
  const ws_program_t *program;
  uint64_t pc;
  ws_location_t *place;
};

void ws_pen_init(ws_pen_t *pen, ws_fst_t *fst, const ws_rows_t *rows, const ws_session_t *session,
                 char *scope) {
  *pen = (ws_pen_t){fst,
                    rows,
                    session,
                    scope,
                    .drawn = ws_alloc(rows->count, sizeof(bool)),
                    .captions = ws_alloc(CAPTIONS, sizeof(ws_caption_t))};
  for (uint32_t rank = 0; rank < rows->count; rank++) {
    const ws_row_t *row = &rows->list[rows->by_rank[rank]];
    char *path = row->bits > 1 ? ws_format("%s.%s [%u:0]", scope, row->path, row->bits - 1)
                               : ws_format("%s.%s", scope, row->path);
    pen->first = ws_fst_declare(fst, path, row->bits, 0) - rank;
    free(path);
  }
}

void ws_pen_free(ws_pen_t *pen) {
  for (uint32_t i = 0; pen->captions && i < CAPTIONS; i++) free(pen->captions[i].place);
  free(pen->captions);
  free(pen->drawn);
  free(pen->scope);
}

// The bytes of a character in UTF-8, or 0 if there is none here.
static int character_at(const unsigned char *text) {
  int length = *text < 0x80 ? 1 : *text < 0xc2 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
  for (int i = 1; i < length; i++)
    if ((text[i] & 0xc0) != 0x80) return 0;
  return length;
}

void ws_pen_clean(char *text) {
  if (*text == '?') *text = '_'; // GTKWave would read a colour from it
  for (unsigned char *c = (unsigned char *)text; *c; c += character_at(c)) {
    if (*c < ' ') *c = ' ';
    if (!character_at(c)) *c = '_';
  }
}

// ---- One row ----

static ws_signal_t use_row(ws_pen_t *pen, int32_t row) {
  pen->drawn[row] = true;
  return ws_pen_signal(pen, &pen->rows->list[row]);
}

static void draw_text(ws_pen_t *pen, int32_t row, const char *text) {
  ws_fst_set_text(pen->fst, use_row(pen, row), pen->tick, text);
}

static void draw_bits(ws_pen_t *pen, int32_t row, const void *bytes) {
  ws_fst_set_bits(pen->fst, use_row(pen, row), pen->tick, bytes);
}

// ---- One probe ----

typedef struct {
  const ws_probe_table_t *table;
  const uint32_t *words;
} sample_t;

static uint64_t value_of(sample_t sample, int32_t probe) {
  return ws_sample_value(&sample.table->probes[probe], sample.words, 0);
}

static const ws_location_t *place_at(const ws_pen_t *pen, uint64_t pc) {
  static const ws_launch_t none;
  const ws_launch_t *launch = pen->session->running_count ? ws_launch_at(pen->session, pc) : &none;
  ws_caption_t *caption = &pen->captions[pc / WS_INSN_BYTES % CAPTIONS];
  if (caption->place && caption->pc == pc && caption->program == launch->program)
    return caption->place;
  *caption =
      (ws_caption_t){launch->program, pc, ws_resize(caption->place, 1, sizeof(ws_location_t))};
  *caption->place = ws_locate(launch, pc);
  ws_pen_clean(caption->place->source);
  return caption->place;
}

// NULL if the link has no ticket now.
static uint32_t *pc_of_ticket(ws_pen_t *pen, sample_t sample, int32_t warp) {
  if (warp == WS_NO_PROBE || !value_of(sample, sample.table->info[warp].parent)) return NULL;
  return &pen->pcs[sample.table->info[warp].partition][value_of(sample, warp) % WS_MAX(warps)]
                  [value_of(sample, warp + 1) % WS_MOST_TICKETS];
}

static void draw_instruction(ws_pen_t *pen, const ws_probe_rows_t *gives, sample_t sample,
                             const ws_probe_info_t *info) {
  bool has_pc = info->about_pc != WS_NO_PROBE;
  uint32_t *remembered = pc_of_ticket(pen, sample, gives->ticket);
  if (!has_pc && !(remembered && *remembered)) return;
  uint32_t pc = has_pc ? (uint32_t)value_of(sample, info->about_pc) : *remembered;
  if (remembered) *remembered = pc;

  const ws_location_t *place = place_at(pen, (uint64_t)pc * WS_INSN_BYTES);
  int32_t warp_probe = has_pc ? info->about_warp : gives->ticket;
  char text[sizeof place->instruction + 48], warp[16] = "";
  if (warp_probe != WS_NO_PROBE)
    snprintf(warp, sizeof warp, "w%u ", (uint32_t)value_of(sample, warp_probe));
  snprintf(text, sizeof text, "%s%s  (pc 0x%04x)", warp,
           place->in_code ? place->instruction.text : "unknown code", (uint32_t)place->pc);
  draw_text(pen, gives->instruction, text);
  draw_text(pen, gives->instruction + 1, place->source);
}

static void draw_lanes(ws_pen_t *pen, const ws_probe_rows_t *gives, sample_t sample,
                       int32_t index) {
  const ws_probe_t *probe = &sample.table->probes[index];
  const uint32_t *lanes = &sample.words[probe->word];
  uint32_t active = (uint32_t)value_of(sample, index - 1) & ws_low_bits(probe->size / 4u);
  bool floats = gives->unit != WS_NO_PROBE && value_of(sample, gives->unit) == WS_UNIT_FP32;
  draw_text(pen, gives->value, ws_lanes_label(lanes, active, floats).text);
  for (; active; active &= active - 1)
    draw_bits(pen, gives->value + 1 + ws_lowest(active), &lanes[ws_lowest(active)]);
}

static void draw_value(ws_pen_t *pen, const ws_probe_rows_t *gives, sample_t sample,
                       int32_t index) {
  const ws_probe_t *probe = &sample.table->probes[index];
  const ws_labels_t *labels = pen->rows->list[gives->value].labels;
  if (probe->kind == WS_PROBE_LANES) {
    draw_lanes(pen, gives, sample, index);
  } else if (probe->kind == WS_PROBE_BITS) {
    draw_bits(pen, gives->value,
              &(uint64_t){value_of(sample, index) & value_of(sample, index - 1)});
  } else if (probe->kind == WS_PROBE_BYTES) {
    uint8_t bytes[64] = {0};
    for (uint32_t i = 0; i < probe->size; i++)
      if (value_of(sample, index - 1) >> i & 1)
        bytes[i] = (uint8_t)ws_sample_value(probe, sample.words, i);
    draw_bits(pen, gives->value, bytes);
  } else if (labels) {
    draw_text(pen, gives->value, ws_label(labels, (uint32_t)value_of(sample, index)).text);
  } else {
    draw_bits(pen, gives->value, &sample.words[probe->word]);
  }
}

static void draw_stalls(ws_pen_t *pen, const ws_probe_rows_t *gives, uint32_t warps) {
  for (warps &= ws_low_bits(pen->session->config.warps); warps; warps &= warps - 1)
    draw_text(pen, gives->warp_rows + ws_lowest(warps), ws_stall_label((uint32_t)gives->stall));
}

// ---- One cycle ----

static void draw_table(ws_pen_t *pen, ws_table_e which, const uint32_t *words) {
  sample_t sample = {&pen->rows->probes->table[which], words};
  for (uint32_t i = 0; i < sample.table->count;) {
    const ws_probe_t *probe = &sample.table->probes[i];
    const ws_probe_rows_t *gives = &pen->rows->of_probe[which][i];
    bool holds = probe->kind != WS_PROBE_ON_HANG && ws_sample_holds(probe, words);
    if (gives->value != WS_NO_ROW) draw_value(pen, gives, sample, (int32_t)i);
    if (gives->stall >= 0) draw_stalls(pen, gives, (uint32_t)value_of(sample, (int32_t)i));
    if (gives->instruction != WS_NO_ROW && holds)
      draw_instruction(pen, gives, sample, &sample.table->info[i]);
    i = holds ? i + 1 : probe->end;
  }
}

void ws_pen_draw(ws_pen_t *pen, uint32_t *const *samples, uint64_t tick) {
  pen->tick = tick;
  if (!samples) memset(pen->pcs, 0, sizeof pen->pcs);
  memset(pen->drawn, false, pen->rows->count);
  for (ws_table_e table = 0; samples && table < WS_TABLES; table++)
    draw_table(pen, table, samples[table]);
  for (uint32_t row = 0; row < pen->rows->count; row++)
    if (!pen->drawn[row])
      ws_fst_set_unknown(pen->fst, ws_pen_signal(pen, &pen->rows->list[row]), tick);
}
