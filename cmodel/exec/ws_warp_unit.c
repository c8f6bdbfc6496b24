#include "cmodel/exec/ws_warp_unit.h"

enum { LANE_BITS = WS_WARP_SIZE - 1 };

// PTX's rule for shfl, for each lane of a beat. A lane out of range reads its own value.
static void find_sources(ws_warp_unit_t *m, const ws_config_t *c, const uop_t *uop_i,
                         const operands_t *operands_i) {
  uint32_t first = uop_i->beat * c->lanes, mode = WS_MOD(uop_i->mods, SHUFFLE);
  uint32_t fixed_segment = WS_MOD(uop_i->mods, SEGMENT);
  uint32_t up = ws_word_if(mode == WS_SHUFFLE_UP), down = ws_word_if(mode == WS_SHUFFLE_DOWN);
  uint32_t index = ws_word_if(mode == WS_SHUFFLE_IDX), butterfly = ~(up | down | index);
  lane_mask_t in_range = 0;
  lanes_t sources;
  WS_EACH_WORD (l) {
    uint32_t self = first + l, b = operands_i->source[1].lane[l] & LANE_BITS;
    uint32_t limits = operands_i->source[2].lane[l] | fixed_segment;
    uint32_t segment = limits >> 8 & LANE_BITS;
    uint32_t bound = (self & segment) | (limits & LANE_BITS & ~segment);
    uint32_t lane = (index & ((self & segment) | (b & ~segment))) | (up & (self - b)) |
                    (down & (self + b)) | (butterfly & (self ^ b));
    uint32_t fits = ws_word_if(lane < WS_WARP_SIZE) &
                    ((up & ws_word_if(lane >= bound)) | (~up & ws_word_if(lane <= bound)));
    sources.lane[l] = (fits & lane) | (~fits & self);
    in_range |= fits & ws_lane_bit(l);
  }
  ws_copy_lanes(c, &m->sources_q.lane[first], sources.lane);
  m->in_range_q |= (in_range & ws_low_bits(c->lanes)) << first;
}

static bool vote(const ws_warp_unit_t *m, thread_mask_t members) {
  bool some = m->ballot_q & members, all = !(m->running_q & ~m->ballot_q & members);
  switch (WS_MOD(m->uop_q.mods, VOTE)) {
  case WS_VOTE_ALL: return all;
  case WS_VOTE_ANY: return some;
  default: return all || !some;
  }
}

static void take(ws_warp_unit_t *m, const ws_config_t *c, uint64_t clock_i, const uop_t *uop_i,
                 const operands_t *operands_i) {
  uint32_t first = uop_i->beat * c->lanes;
  if (uop_i->beat == 0) {
    m->running_q = m->ballot_q = m->in_range_q = 0;
    m->clock_q = clock_i;
  }
  if (uop_i->opcode == WS_OP_SHFL) find_sources(m, c, uop_i, operands_i);
  m->running_q |= uop_i->active << first;
  m->ballot_q |= (uop_i->active & uop_i->ps) << first;
  m->a_q = operands_i->source[0];
  m->uop_q = *uop_i;
  m->full_q = uop_i->last;
}

static void store(ws_warp_unit_t *m, const ws_config_t *c, const ws_identity_t *identity_i) {
  const uop_t *uop = &m->uop_q;
  ws_identity_t identity = {m->clock_q, identity_i->sm_id, identity_i->partition};
  uint32_t first = uop->beat * c->lanes;
  const uint32_t *values = m->a_q.lane;
  lanes_t specials;
  if (uop->opcode == WS_OP_S2R) {
    ws_special_registers_read(&m->specials, c, &identity, uop->ticket.warp,
                              WS_MOD(uop->mods, SPECIAL), &specials);
    values = &specials.lane[first];
  }
  ws_copy_lanes(c, &m->values_q.lane[first], values);
  m->sending_q = uop->last;
}

static void send(ws_warp_unit_t *m, const ws_config_t *c) {
  uint8_t opcode = m->uop_q.opcode;
  bool last_word = m->high_q || opcode != WS_OP_CS2R;
  result_t result =
      ws_result_for(c, m->uop_q.ticket, m->beat_q, ws_lanes_of(c, m->running_q, m->beat_q));
  uint32_t first = m->beat_q * c->lanes, *data = m->result_data_o.lane;
  const uint32_t *values = m->values_q.lane;
  switch (opcode) {
  case WS_OP_S2R: ws_copy_lanes(c, data, &values[first]); break;
  case WS_OP_CS2R:
    ws_fill_lanes(&m->result_data_o, (uint32_t)(m->high_q ? m->clock_q >> 32 : m->clock_q));
    break;
  case WS_OP_VOTE:
    for (lane_mask_t left = result.active; left; left &= left - 1) {
      uint32_t l = ws_lowest(left);
      result.pred |= (uint32_t)vote(m, values[first + l]) << l;
      data[l] = values[first + l] & m->ballot_q;
    }
    break;
  default:
    result.pred = ws_lanes_of(c, m->in_range_q, m->beat_q);
    for (lane_mask_t left = result.active; left; left &= left - 1) {
      uint32_t l = ws_lowest(left), source = m->sources_q.lane[first + l];
      data[l] = values[source] & ws_word_if(ws_has(m->running_q, source));
    }
  }
  result.index = m->high_q;
  result.last &= last_word;
  m->result_o = result;
  m->far_o = opcode == WS_OP_SHFL || opcode == WS_OP_S2R;
  m->high_q = !last_word;
  if (last_word) m->beat_q = result.last ? 0 : m->beat_q + 1;
  if (result.last) m->full_q = m->sending_q = false;
}

void ws_warp_unit_tick(ws_warp_unit_t *m, const ws_config_t *c, const ws_identity_t *identity_i,
                       const uop_t *uop_i, const operands_t *operands_i, ready_t result_rdy_i) {
  bool taking = uop_i->valid && uop_i->unit == WS_UNIT_WARP && !m->full_q;
  if (result_rdy_i.ready) m->result_o.valid = false;
  if (m->sending_q && !m->result_o.valid) send(m, c);
  if (m->uop_q.valid) store(m, c, identity_i);
  m->uop_q.valid = false;
  if (taking) take(m, c, identity_i->clock, uop_i, operands_i);
}
