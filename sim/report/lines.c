#include "sim/report/lines.h"

#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "sim/common/files.h"

uint64_t ws_figures_sum(const ws_figures_t *figures, uint32_t mask) {
  uint64_t sum = 0;
  for (; mask; mask &= mask - 1) sum += figures->of[ws_lowest(mask)];
  return sum;
}

static void add_figures(ws_figures_t *to, const ws_figures_t *more) {
  for (int i = 0; i < WS_FIGURES; i++) to->of[i] += more->of[i];
}

ws_source_line_t ws_source_line_of(const ws_program_t *program, uint32_t index) {
  const ws_line_t *line = ws_program_line_at(program, index * WS_INSN_BYTES);
  if (line && line->line)
    return (ws_source_line_t){.file = program->files[line->file], .number = line->line};
  const ws_symbol_t *symbol = ws_program_symbol_at(program, index * WS_INSN_BYTES);
  return (ws_source_line_t){.file = symbol ? symbol->name : "code outside any function"};
}

static int compare(const void *left, const void *right) {
  const ws_source_line_t *a = left, *b = right;
  if (!a->number != !b->number) return a->number ? -1 : 1;
  int files = strcmp(a->file, b->file);
  return files ? files : (a->number > b->number) - (a->number < b->number);
}

ws_source_lines_t ws_source_lines(const ws_kernel_profile_t *profile) {
  ws_source_lines_t result = {0};
  ws_source_line_t *each = NULL;
  uint32_t count = 0;
  for (uint32_t i = profile ? profile->first : 0; profile && i < profile->end; i++) {
    if (!ws_figures_cycles(&profile->figures[i]) && !profile->figures[i].of[WS_FIGURE_EXECUTED])
      continue;
    WS_APPEND(each, count, ws_source_line_of(profile->launch.program, i));
    each[count - 1].figures = profile->figures[i];
    add_figures(&result.total, &profile->figures[i]);
  }
  if (count) qsort(each, count, sizeof *each, compare);
  result.lines = each;
  for (uint32_t i = 0; i < count; i++) {
    if (result.count && compare(&each[result.count - 1], &each[i]) == 0)
      add_figures(&each[result.count - 1].figures, &each[i].figures);
    else
      each[result.count++] = each[i];
  }
  return result;
}

const ws_source_line_t *ws_source_lines_find(const ws_source_lines_t *lines, const char *file,
                                             uint32_t number) {
  const ws_source_line_t key = {.file = file, .number = number};
  return lines->count ? bsearch(&key, lines->lines, lines->count, sizeof key, compare) : NULL;
}

const ws_source_line_t *ws_worst_line(const ws_source_lines_t *lines, uint32_t mask) {
  const ws_source_line_t *worst = NULL;
  uint64_t most = 0;
  for (uint32_t i = 0; i < lines->count; i++) {
    uint64_t sum = ws_figures_sum(&lines->lines[i].figures, mask);
    if (sum <= most) continue;
    most = sum;
    worst = &lines->lines[i];
  }
  return worst;
}

char *ws_source_line_name(const ws_source_line_t *line) {
  if (!line->number) return ws_format("%s", line->file);
  return ws_format("%s:%u", ws_base_name(line->file), line->number);
}
