#include "tb/waves/wave.h"

#include <errno.h>
#include <stdlib.h>

#include "tb/output.h"
#include "tb/waves/layout.h"

bool ws_wave_open(ws_wave_t *wave, const char *path, const ws_session_t *session,
                  const ws_probes_t *probes, const char *blocks) {
  uint64_t mib = session->options.trace_limit ? session->options.trace_limit : WS_TRACE_LIMIT_MIB;
  *wave = (ws_wave_t){path, session, .fst = ws_fst_open(path, mib << 20)};
  if (!wave->fst) return false;
  wave->blocks = ws_blocks_parse(blocks);
  ws_rows_init(&wave->rows, probes, &session->config, &wave->blocks);
  wave->clock = ws_fst_declare(wave->fst, "clk", 1, 0);
  wave->kernel = ws_fst_declare(wave->fst, "kernel", WS_FST_TEXT, 0);
  wave->sms = ws_alloc_aligned(session->options.sms, sizeof *wave->sms);
  return true;
}

void ws_wave_add_sm(ws_wave_t *wave, const ws_twins_t *sm, bool whole_rtl) {
  ws_wave_sm_t *shown = &wave->sms[sm->number];
  ws_set_add(&wave->shown, sm->number);
  if (sm->rtl.shim && sm->model) {
    char *path = ws_format("sm%u.mismatch", sm->number);
    shown->mismatch = ws_fst_declare(wave->fst, path, 1, 0);
    free(path);
  }
  if (sm->rtl.shim)
    ws_pen_init(&shown->pens[WS_TWIN_RTL], wave->fst, &wave->rows, wave->session,
                ws_format("sm%u.rtl", sm->number));
  if (sm->model)
    ws_pen_init(&shown->pens[WS_TWIN_MODEL], wave->fst, &wave->rows, wave->session,
                ws_format("sm%u.cmodel", sm->number));
  for (int table = 0; sm->model && table < WS_TABLES; table++)
    shown->samples[table] = ws_alloc(sm->probes->table[table].words, sizeof(uint32_t));
  if (!sm->rtl.shim || !whole_rtl) return;
  shown->vcd = (ws_vcd_t){wave->fst, sm->number, wave->clock, .blocks = &wave->blocks};
  sm->rtl.shim->trace(sm->rtl.rig, ws_vcd_take, &shown->vcd);
}

void ws_wave_draw(ws_wave_t *wave, const ws_twins_t *sm) {
  ws_wave_sm_t *shown = &wave->sms[sm->number];
  uint64_t tick = ws_tick_of(sm->cycle);
  if (sm->rtl.shim) ws_pen_draw(&shown->pens[WS_TWIN_RTL], sm->rtl.samples, tick);
  if (sm->model) {
    const void *states[WS_TABLES] = {&sm->ports->in, &sm->model->out, sm->model};
    for (int table = 0; table < WS_TABLES; table++)
      ws_sample_pack(&sm->probes->table[table], states[table], shown->samples[table]);
    ws_pen_draw(&shown->pens[WS_TWIN_MODEL], shown->samples, tick);
  }
  uint8_t mismatch = sm->failure.kind == WS_FAILURE_MISMATCH;
  if (shown->mismatch) ws_fst_set_bits(wave->fst, shown->mismatch, tick, &mismatch);
}

// Those that had started by then.
static void name_kernels(const ws_wave_t *wave, uint64_t cycle) {
  char names[256] = "";
  for (uint32_t i = 0; i < wave->session->running_count; i++) {
    const ws_launch_t *launch = wave->session->running[i];
    size_t used = strlen(names);
    if (launch->start_cycle <= cycle)
      snprintf(names + used, sizeof names - used, "%s%s", used ? " + " : "", launch->name);
  }
  ws_pen_clean(names);
  ws_fst_set_text(wave->fst, wave->kernel, ws_tick_of(cycle), names);
}

void ws_wave_pass(ws_wave_t *wave, uint64_t first_cycle, uint64_t end_cycle) {
  name_kernels(wave, first_cycle);
  for (uint64_t tick = ws_tick_of(first_cycle); tick < ws_tick_of(end_cycle); tick++)
    ws_fst_set_bits(wave->fst, wave->clock, tick, &(uint8_t){tick % 2 == 0});
  wave->end = end_cycle;
  wave->drawing = true;
  ws_fst_advance(wave->fst, ws_tick_of(end_cycle));
}

static void lift_pens(ws_wave_t *wave) {
  if (!wave->drawing) return;
  wave->drawing = false;
  WS_EACH (sm, &wave->shown) {
    for (ws_pen_t *pen = wave->sms[sm].pens; pen < wave->sms[sm].pens + WS_TWINS; pen++)
      if (pen->fst) ws_pen_draw(pen, NULL, ws_tick_of(wave->end));
    if (wave->sms[sm].mismatch)
      ws_fst_set_unknown(wave->fst, wave->sms[sm].mismatch, ws_tick_of(wave->end));
  }
  ws_fst_set_unknown(wave->fst, wave->kernel, ws_tick_of(wave->end));
}

void ws_wave_skip(ws_wave_t *wave, uint64_t cycle) {
  lift_pens(wave);
  ws_fst_jump(wave->fst, ws_tick_of(cycle));
}

const ws_row_t *ws_wave_next_difference(const ws_wave_t *wave, const ws_wave_sm_t *sm,
                                        const ws_row_t *after) {
  const ws_row_t *row = after ? after + 1 : wave->rows.list;
  const ws_row_t *end = wave->rows.list + wave->rows.count;
  while (row < end && row->kind == WS_ROW_LANE) row++;
  for (; sm->mismatch && row < end; row++) {
    bool is_value =
        row->kind == WS_ROW_BITS || row->kind == WS_ROW_LABEL || row->kind == WS_ROW_LANE;
    if (is_value && ws_fst_differ(wave->fst, ws_pen_signal(&sm->pens[WS_TWIN_RTL], row),
                                  ws_pen_signal(&sm->pens[WS_TWIN_MODEL], row)))
      return row;
  }
  return NULL;
}

static void release(ws_wave_t *wave) {
  int error = errno;
  WS_EACH (i, &wave->shown) {
    ws_wave_sm_t *sm = &wave->sms[i];
    for (int twin = 0; twin < WS_TWINS; twin++) ws_pen_free(&sm->pens[twin]);
    for (int table = 0; table < WS_TABLES; table++) free(sm->samples[table]);
    ws_vcd_free(&sm->vcd);
  }
  free(wave->sms);
  ws_rows_free(&wave->rows);
  ws_blocks_free(&wave->blocks);
  wave->fst = NULL;
  errno = error;
}

void ws_wave_discard(ws_wave_t *wave) {
  ws_fst_discard(wave->fst);
  release(wave);
}

// GTKWave opens at the marker only if the file goes on for a screenful after it.
static bool close_fst(ws_wave_t *wave, ws_focus_t focus) {
  enum { SCREENFUL = 64 }; // cycles
  lift_pens(wave);
  ws_fst_set_unknown(wave->fst, wave->clock, ws_tick_of(wave->end));
  uint64_t end = focus.marker + SCREENFUL;
  return ws_fst_close(wave->fst, ws_tick_of(end > wave->end ? end : wave->end));
}

// Neither file replaces an older one until both are on the disk.
bool ws_wave_close(ws_wave_t *wave, ws_focus_t focus) {
  char *path = ws_layout_path(wave->path);
  ws_output_t layout;
  bool opened = ws_output_open(&layout, path);
  free(path);
  if (opened) ws_layout_write(layout.stream, wave, focus);
  bool written = opened && fflush(layout.stream) == 0 && !ferror(layout.stream);
  int error = errno;
  if (written) {
    written = close_fst(wave, focus);
  } else {
    ws_fst_discard(wave->fst);
    errno = error;
  }
  if (written)
    written = ws_output_commit(&layout);
  else if (opened)
    ws_output_discard(&layout);
  release(wave);
  return written;
}
