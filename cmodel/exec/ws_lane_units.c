// The five fixed-latency units. The RTL folds a beat over a unit's lanes and takes it through the
// stages of a pipeline; only the time that this takes can be seen from outside.
#include "cmodel/exec/ws_lane_units.h"

#include "cmodel/arith/lane.h"

static void gather(ws_lane_sources_t *in, const ws_lane_units_t *m, const uop_t *uop,
                   const operands_t *operands) {
  const operands_t *low = uop->step == 0 ? operands : &m->low_q;
  WS_EACH_SOURCE (s) {
    in->low[s] = low->source[s].lane;
    in->high[s] = operands->source[s].lane;
  }
  in->ps = uop->ps;
  in->pq = uop->pq;
  in->active = uop->active;
}

static uint8_t first_free(uint64_t taken) { return (uint8_t)__builtin_ctzll(~taken); }

static void schedule(ws_lane_units_t *m, uint32_t due, const uop_t *uop, uint8_t index,
                     lane_mask_t pred, uint8_t place) {
  uint32_t slot = (due + index) % WS_LANE_RING;
  m->ring[slot].result = (result_t){.valid = true,
                                    .last = uop->last & (index + 1 >= uop->results),
                                    .ticket = uop->ticket,
                                    .index = index,
                                    .beat = uop->beat,
                                    .active = uop->active,
                                    .pred = pred};
  m->ring[slot].place = place;
  m->pending |= UINT64_C(1) << place;
}

static void execute(ws_lane_units_t *m, const ws_config_t *config, const uop_t *uop,
                    const operands_t *operands) {
  const uint32_t due = m->now + ws_unit_latency(config, uop->unit) - 1; // this tick is the first
  const uint8_t low = first_free(m->pending), high = first_free(m->pending | (m->pending + 1));
  ws_lane_sources_t in;
  gather(&in, m, uop, operands);
  const lane_mask_t pred = ws_lanes_execute(uop->opcode, uop->mods, config->lanes, &in,
                                            m->data[low].lane, m->data[high].lane);
  if (uop->results == 0) ws_fill_lanes(&m->data[low], 0);
  schedule(m, due, uop, 0, pred, low);
  if (uop->results == 2) schedule(m, due, uop, 1, pred, high);
}

static void advance(ws_lane_units_t *m) {
  result_t *due = &m->ring[m->now].result;
  if (due->valid) {
    uint8_t place = m->ring[m->now].place;
    m->result_o = *due;
    m->result_data_o = m->data[place];
    m->pending &= ~(UINT64_C(1) << place);
    due->valid = false;
  }
  // Starting again from slot 0 keeps a lightly used ring in the host's cache.
  m->now = (uint8_t)(m->pending ? (m->now + 1) % WS_LANE_RING : 0);
}

void ws_lane_units_tick(ws_lane_units_t *m, const ws_config_t *config, const uop_t *uop_i,
                        const operands_t *operands_i) {
  m->result_o.valid = false;
  if (uop_i->valid & (uop_i->unit < WS_LANE_UNITS)) {
    if (uop_i->last_step) {
      execute(m, config, uop_i, operands_i);
    } else {
      m->low_q = *operands_i;
    }
  }
  if (m->pending) advance(m);
}
