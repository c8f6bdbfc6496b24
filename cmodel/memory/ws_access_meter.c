#include "cmodel/memory/ws_access_meter.h"

// Rows narrower than a sector share it with the pass before.
static uint32_t sectors_touched(const ws_access_meter_t *m, const ws_config_t *c,
                                const lsu_pass_t *pass, const lsu_others_t *others) {
  uint32_t sectors = ws_count_ones(pass->parts);
  uint32_t sector_rows = ws_div_pow2(WS_SECTOR_BYTES, ws_port_bytes(c));
  if (sector_rows > 1 && m->any_global_q && (pass->row ^ m->row_q) < sector_rows) sectors = 0;
  for (uint32_t k = 0; k < others->count; k++) sectors += ws_count_ones(others->line[k].parts);
  return sectors;
}

static uint32_t bytes_moved(const lsu_pass_t *pass, const lsu_others_t *others) {
  lane_mask_t slots = pass->mask;
  for (uint32_t k = 0; k < others->count; k++) slots |= others->line[k].mask;
  switch (pass->job.width) {
  case WS_WIDTH_U8:
  case WS_WIDTH_S8: return ws_count_ones(slots);
  case WS_WIDTH_U16:
  case WS_WIDTH_S16: return 2 * ws_count_ones(slots);
  default: return 4 * ws_count_ones(slots);
  }
}

// A bulk copy is one long instruction, so the sums can wrap as the RTL's do.
access_events_t ws_access_meter_tick(ws_access_meter_t *m, const ws_config_t *c,
                                     pass_notes_t notes_i, const lsu_pass_t *pass_i,
                                     const lsu_others_t *others_i) {
  uint8_t kind = pass_i->job.kind;
  access_events_t events = {
      .pass = true,
      .op = kind == LSU_STORE    ? ACCESS_STORE
            : kind == LSU_ATOMIC ? ACCESS_ATOMIC
                                 : ACCESS_LOAD,
      .is_local = notes_i.is_local,
      .shared_request = notes_i.shared && !m->any_shared_q,
      .shared_pass = notes_i.shared,
      .conflict = notes_i.again && pass_i->target == TARGET_SHARED,
  };
  m->any_shared_q |= notes_i.shared;
  if (pass_i->target == TARGET_GLOBAL) {
    events.request = !m->any_global_q;
    events.sectors = (uint8_t)sectors_touched(m, c, pass_i, others_i);
    m->sectors_q = (uint8_t)(m->sectors_q + events.sectors);
    m->bytes_q = (m->bytes_q + bytes_moved(pass_i, others_i)) & 0x3ff;
    m->any_global_q = true;
    m->row_q = pass_i->row;
  }
  if (!pass_i->job.step.last) return events;
  uint32_t fewest = (m->bytes_q + WS_SECTOR_BYTES - 1U) / WS_SECTOR_BYTES;
  if (!notes_i.is_local && events.op != ACCESS_ATOMIC && m->sectors_q > fewest)
    events.excess = (uint8_t)(m->sectors_q - fewest);
  *m = (ws_access_meter_t){0};
  return events;
}
