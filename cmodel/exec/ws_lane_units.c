// The five fixed-latency units. The RTL folds a beat over a unit's lanes and takes it through the
// stages of a pipeline; only the time that this takes can be seen from outside.
#include "cmodel/exec/ws_lane_units.h"

#include <string.h>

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

static void schedule(ws_lane_units_t *m, uint32_t slot, const uop_t *uop, uint8_t index,
                     lane_mask_t pred) {
  m->ring[slot] = (result_t){.valid = true,
                             .last = uop->last & (index + 1 >= uop->results),
                             .ticket = uop->ticket,
                             .index = index,
                             .beat = uop->beat,
                             .active = uop->active,
                             .pred = pred};
  m->pending++;
}

static void execute(ws_lane_units_t *m, const ws_config_t *config, const uop_t *uop,
                    const operands_t *operands) {
  const uint32_t latency = ws_unit_latency(config, uop->unit);
  const uint32_t first = (m->now + latency - 1) % WS_LANE_RING; // this tick is the first cycle
  const uint32_t second = (first + 1) % WS_LANE_RING;
  ws_lane_sources_t in;
  gather(&in, m, uop, operands);
  const lane_mask_t pred = ws_lanes_execute(uop->opcode, uop->mods, config->lanes, &in,
                                            m->ring_data[first].lane, m->ring_data[second].lane);
  if (uop->results == 0) memset(&m->ring_data[first], 0, sizeof(lanes_t));
  schedule(m, first, uop, 0, pred);
  if (uop->results == 2) schedule(m, second, uop, 1, pred);
}

static void advance(ws_lane_units_t *m) {
  result_t *due = &m->ring[m->now];
  if (due->valid) {
    m->result_o = *due;
    m->result_data_o = m->ring_data[m->now];
    due->valid = false;
    m->pending--;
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
