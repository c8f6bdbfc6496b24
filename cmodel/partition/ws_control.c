#include "cmodel/partition/ws_control.h"

// The threads that wait for something other than a BAR.
static thread_mask_t waiting(const ws_sets_t *sets) {
  return sets->ready | sets->converging | sets->syncing | sets->yielded;
}

static bool has_message(const ws_control_t *m) {
  return m->arriving_q || m->state_q == WARP_ENDING;
}

static lanes_t *parked_row(ws_control_t *m, ws_parked_field_e field) {
  return &m->parked.rows[m->uop_q.ticket.warp][field];
}

void ws_control_eval(ws_control_t *m, const ws_config_t *c) {
  // A message to the barrier unit needs the last one to have gone.
  m->redirect_o.valid = m->phase_q == WS_CONTROL_FINISH && !(m->arrival_q.valid && has_message(m));
  if (m->redirect_o.valid) {
    warp_state_e state = m->arriving_q && m->sets_q.bar.waits ? WARP_AT_BARRIER : m->state_q;
    m->redirect_o = (redirect_t){true, m->uop_q.ticket.warp, state, m->pc_q, m->path_q};
  }
  m->result_o.valid = false;
  if (m->phase_q == WS_CONTROL_SAVE)
    m->result_o =
        ws_result_for(c, m->uop_q.ticket, m->beat_q, ws_lanes_of(c, m->threads_q, m->beat_q));
}

// ---- The phases ----

static void gather(ws_control_t *m, const ws_config_t *c, const uop_t *uop_i,
                   const operands_t *operands_i, const thread_mask_t *path_i) {
  const uint32_t *a = operands_i->source[0].lane;
  uint32_t first_thread = uop_i->beat * c->lanes;
  if (uop_i->beat == 0) m->threads_q = m->named_q = m->votes_q = 0;
  if (m->threads_q == 0 && uop_i->active) {
    m->a_q = a[ws_lowest(uop_i->active)];
    m->expected_q = operands_i->source[1].lane[ws_lowest(uop_i->active)] / WS_WARP_SIZE % 64;
  }
  m->threads_q |= uop_i->active << first_thread;
  m->votes_q = (uint8_t)(m->votes_q + ws_count_ones(uop_i->active & uop_i->ps));
  m->uop_q = *uop_i;
  m->path_q = path_i[uop_i->ticket.warp];
  if (uop_i->last) m->phase_q = WS_CONTROL_DECIDE;

  // BRX and WARPSYNC store a value from each lane as their beats arrive.
  if (uop_i->opcode != WS_OP_BRX && uop_i->opcode != WS_OP_WARPSYNC) return;
  for (lane_mask_t lanes = uop_i->active; lanes; lanes &= lanes - 1) {
    uint8_t l = ws_lowest(lanes);
    m->named_q |= a[l];
    if (uop_i->opcode == WS_OP_BRX)
      parked_row(m, WS_PARKED_PC)->lane[first_thread + l] = ws_pc_of(a[l]);
    else
      parked_row(m, WS_PARKED_MASK)->lane[first_thread + l] = a[l];
  }
}

// The threads leave the path for one of the sets, to go on later from the next instruction.
static void park(ws_control_t *m, thread_mask_t *set) {
  *set |= m->threads_q;
  m->path_q &= ~m->threads_q;
  m->phase_q = WS_CONTROL_PARK;
}

static void scan(ws_control_t *m, const ws_config_t *c, ws_control_phase_e phase) {
  bool groups = phase == WS_CONTROL_GROUP;
  thread_mask_t among = phase == WS_CONTROL_READY ? m->sets_q.ready
                        : groups                  ? m->unchecked_q
                                                  : m->sets_q.converging;
  ws_parked_threads_scan(&m->parked, c, parked_row(m, groups ? WS_PARKED_MASK : WS_PARKED_PC),
                         among, phase == WS_CONTROL_JOIN, m->pc_q);
  m->phase_q = phase;
}

static void branch(ws_control_t *m) {
  thread_mask_t rest = m->path_q & ~m->threads_q;
  pc_t target = ws_pc_of(m->uop_q.imm);
  if (rest == 0) {
    m->pc_q = target;
  } else if (target <= m->uop_q.pc) {
    m->pc_q = target;
    m->path_q = m->threads_q;
    m->parking_q = rest;
    m->sets_q.ready |= rest;
    m->phase_q = WS_CONTROL_PARK;
  } else {
    m->parking_pc_q = target;
    park(m, &m->sets_q.ready);
  }
}

static void reach_bar(ws_control_t *m, thread_mask_t live) {
  m->sets_q.bar = (bar_t){
      .barrier = (barrier_t)((WS_MOD(m->uop_q.mods, BARRIER) | m->a_q) % WS_BARRIERS),
      .expected = m->expected_q,
      .votes = (uint8_t)((m->sets_q.at_bar ? m->sets_q.bar.votes : 0) + m->votes_q),
      .waits = !WS_MOD(m->uop_q.mods, ARRIVE),
      .cluster = m->uop_q.opcode == WS_OP_BAR_CLUSTER,
  };
  if (m->threads_q == live)
    m->arriving_q = true;
  else
    park(m, &m->sets_q.at_bar);
}

static void fault(ws_control_t *m) {
  m->state_q = WARP_STUCK;
  if (m->fault_q.fault != WS_FAULT_NONE) return;
  m->fault_q =
      (fault_t){.fault = m->uop_q.opcode == WS_OP_TRAP ? WS_FAULT_TRAP : WS_FAULT_INSTRUCTION,
                .warp = m->uop_q.ticket.warp,
                .lane = ws_lowest(m->threads_q),
                .pc = m->uop_q.pc,
                .address = m->a_q};
}

static void change_path(ws_control_t *m, const ws_config_t *c, thread_mask_t *absent) {
  thread_mask_t parked = waiting(&m->sets_q) | m->sets_q.at_bar, live = m->path_q | parked;
  switch (m->uop_q.opcode) {
  case WS_OP_BRA: branch(m); break;
  case WS_OP_BAR:
  case WS_OP_BAR_CLUSTER: reach_bar(m, live); break;
  case WS_OP_BRX:
  case WS_OP_EXIT:
    if (m->uop_q.opcode == WS_OP_BRX) m->sets_q.ready |= m->threads_q;
    m->path_q &= ~m->threads_q;
    m->phase_q = WS_CONTROL_CHOOSE;
    break;
  case WS_OP_BSYNC:
    *absent &= ~m->threads_q;
    if (*absent & live)
      park(m, &m->sets_q.converging);
    else if (m->sets_q.converging)
      scan(m, c, WS_CONTROL_JOIN);
    break;
  case WS_OP_WARPSYNC:
    if (m->named_q & live & ~m->threads_q) park(m, &m->sets_q.syncing);
    break;
  case WS_OP_YIELD:
    if (c->yield && parked) park(m, &m->sets_q.yielded);
    break;
  default: fault(m);
  }
}

static void decide(ws_control_t *m, const ws_config_t *c) {
  warp_t warp = m->uop_q.ticket.warp;
  thread_mask_t *absent = &m->absent[warp][WS_MOD(m->uop_q.mods, BARRIER)];
  m->sets_q = m->sets[warp];
  m->pc_q = m->parking_pc_q = ws_next_pc(m->uop_q.pc);
  m->parking_q = m->threads_q;
  m->state_q = WARP_RUNNING;
  m->arriving_q = false;
  m->phase_q = WS_CONTROL_GATHER;
  switch (m->uop_q.opcode) {
  case WS_OP_BSSY: *absent = m->threads_q ? m->threads_q : *absent; break;
  case WS_OP_BRESTORE: *absent = m->threads_q ? m->a_q : *absent; break;
  case WS_OP_BREAK: *absent &= ~m->threads_q; break;
  case WS_OP_BSAVE:
    ws_fill_lanes(&m->result_data_o, *absent);
    m->phase_q = WS_CONTROL_SAVE;
    break;
  default:
    m->phase_q = WS_CONTROL_FINISH;
    if (m->threads_q) change_path(m, c, absent);
  }
  m->unchecked_q = m->sets_q.syncing;
}

static void make_ready(ws_control_t *m, thread_mask_t *set) {
  m->sets_q.ready = *set;
  *set = 0;
}

static void choose(ws_control_t *m, const ws_config_t *c) {
  ws_sets_t *sets = &m->sets_q;
  if (m->path_q)
    m->phase_q = WS_CONTROL_FINISH;
  else if (sets->ready)
    scan(m, c, WS_CONTROL_READY);
  else if (m->unchecked_q)
    scan(m, c, WS_CONTROL_GROUP);
  else if (sets->converging)
    scan(m, c, WS_CONTROL_RELEASE);
  else if (sets->yielded)
    make_ready(m, &sets->yielded);
  else if (!sets->syncing && sets->at_bar) {
    make_ready(m, &sets->at_bar);
    m->arriving_q = true;
  } else {
    m->state_q = sets->syncing ? WARP_STUCK : WARP_ENDING;
    m->phase_q = WS_CONTROL_FINISH;
  }
}

static void check_group(ws_control_t *m, const ws_config_t *c) {
  thread_mask_t found = m->parked.found_o;
  if (!(m->parked.value_o & (waiting(&m->sets_q) | m->sets_q.at_bar) & ~found)) {
    m->sets_q.ready |= found;
    m->sets_q.syncing &= ~found;
  }
  m->unchecked_q &= ~found;
  if (m->unchecked_q)
    scan(m, c, WS_CONTROL_GROUP);
  else
    m->phase_q = WS_CONTROL_CHOOSE;
}

static void take_found(ws_control_t *m) {
  if (m->phase_q == WS_CONTROL_READY)
    m->sets_q.ready &= ~m->parked.found_o;
  else
    m->sets_q.converging &= ~m->parked.found_o;
  m->path_q |= m->parked.found_o;
  m->pc_q = m->parked.value_o;
  m->phase_q = WS_CONTROL_FINISH;
}

static void next_beat(ws_control_t *m, const ws_config_t *c, ws_control_phase_e when_done) {
  if (++m->beat_q < ws_beats(c)) return;
  m->beat_q = 0;
  m->phase_q = when_done;
}

static void park_beat(ws_control_t *m, const ws_config_t *c) {
  uint32_t *pcs = &parked_row(m, WS_PARKED_PC)->lane[(size_t)m->beat_q * c->lanes];
  for (lane_mask_t lanes = ws_lanes_of(c, m->parking_q, m->beat_q); lanes; lanes &= lanes - 1)
    pcs[ws_lowest(lanes)] = m->parking_pc_q;
  next_beat(m, c, WS_CONTROL_CHOOSE);
}

static void finish(ws_control_t *m) {
  warp_t warp = m->uop_q.ticket.warp;
  if (has_message(m)) m->arrival_q = (arrival_t){true, !m->arriving_q, warp, m->sets_q.bar};
  m->sets[warp] = m->sets_q;
  m->phase_q = WS_CONTROL_GATHER;
}

WS_SELDOM void ws_control_tick(ws_control_t *m, const ws_config_t *c, const uop_t *uop_i,
                               const operands_t *operands_i, const thread_mask_t *path_i,
                               ready_t arrival_rdy_i, ready_t result_rdy_i) {
  if (arrival_rdy_i.ready) m->arrival_q.valid = false;
  switch (m->phase_q) {
  case WS_CONTROL_GATHER:
    if (uop_i->valid && uop_i->unit == WS_UNIT_CONTROL) gather(m, c, uop_i, operands_i, path_i);
    break;
  case WS_CONTROL_DECIDE: decide(m, c); break;
  case WS_CONTROL_SAVE:
    if (result_rdy_i.ready) next_beat(m, c, WS_CONTROL_GATHER);
    break;
  case WS_CONTROL_PARK: park_beat(m, c); break;
  case WS_CONTROL_CHOOSE: choose(m, c); break;
  case WS_CONTROL_GROUP:
    if (ws_parked_threads_tick(&m->parked)) check_group(m, c);
    break;
  case WS_CONTROL_FINISH:
    if (m->redirect_o.valid) finish(m);
    break;
  default:
    if (ws_parked_threads_tick(&m->parked)) take_found(m);
  }
}
