#include "cmodel/sm/ws_block_manager.h"

#include "cmodel/config/occupancy.h"
#include "cmodel/sm/ws_sm_ports.h"

static uint8_t warps(const ws_block_manager_t *m) {
  return (uint8_t)((m->launch_q.threads + WS_WARP_SIZE - 1) / WS_WARP_SIZE);
}

static warp_mask_t taken(const ws_block_manager_t *m, const ws_config_t *c, uint32_t p) {
  return (warp_mask_t)(m->taken_q >> (p * c->warps)) & ws_low_bits(c->warps);
}

static uint32_t reg_granules(const ws_block_manager_t *m, const ws_config_t *c) {
  return ws_allotted_registers(c, m->shape_q.reg_granules);
}

static uint32_t room(const ws_block_manager_t *m, const ws_config_t *c, uint32_t p) {
  return ws_register_allocator_eval(&m->registers[p], c, reg_granules(m, c), taken(m, c, p));
}

static bool same_shape(const shape_t *a, const shape_t *b) {
  return a->reg_granules == b->reg_granules && a->shared_granules == b->shared_granules &&
         a->carve_granules == b->carve_granules && a->window == b->window &&
         a->local_base == b->local_base && a->local_log2 == b->local_log2;
}

// Resident blocks keep their shared memory, so the carve-out shrinks only in an empty SM.
WS_SELDOM static void take_shape(ws_block_manager_t *m, const ws_config_t *c) {
  const launch_t *launch = &m->launch_q;
  shape_t shape = {launch->reg_granules, launch->shared_granules, launch->carve_granules,
                   launch->window,       launch->local_base,      launch->local_log2};
  bool compatible =
      c->mixed_blocks ? shape.window == m->shape_q.window : same_shape(&shape, &m->shape_q);
  if (!compatible && m->used_q) return;
  if (m->used_q && shape.carve_granules < m->shape_q.carve_granules)
    shape.carve_granules = m->shape_q.carve_granules;
  m->shape_q = shape;
  m->flush_q = (flush_t){launch->flush.data || !compatible, launch->flush.code};
  m->phase_q = WS_MANAGER_FLUSH;
}

WS_SELDOM static void fit(ws_block_manager_t *m, const ws_config_t *c) {
  uint32_t shared_granules = ws_allotted_shared(c, m->shape_q.shared_granules), sm_room = 0;
  uint32_t free_blocks = ws_shared_allocator_search(&m->shared, c, shared_granules,
                                                    m->shape_q.carve_granules, m->used_q);
  if (!free_blocks) return;
  for (uint32_t p = 0; p < c->partitions; p++) sm_room += room(m, c, p);
  m->crowded = sm_room < warps(m);
  if (m->crowded) return;
  m->block_q = ws_lowest(free_blocks);
  ws_shared_allocator_take(&m->shared, c, shared_granules, m->block_q);
  m->used_q |= ws_bit(m->block_q);
  m->tag_q[m->block_q] = m->launch_q.tag;
  m->members_q[m->block_q] = 0;
  m->left_q = m->launch_q.threads;
  m->started_q = 0;
  m->tid_q = (tid_t){0};
  m->phase_q = WS_MANAGER_PLACE;
}

WS_SELDOM static void place(ws_block_manager_t *m, const ws_config_t *c) {
  uint32_t has_room = 0;
  for (uint32_t p = 0; p < c->partitions; p++) has_room |= (uint32_t)(room(m, c, p) != 0) << p;
  partition_t partition = ws_round_robin_eval(&m->turn, has_room);
  warp_t warp = ws_lowest(~taken(m, c, partition));
  ws_register_allocator_tick(&m->registers[partition], reg_granules(m, c), taken(m, c, partition),
                             warp);
  ws_round_robin_tick(&m->turn, partition);
  m->taken_q |= ws_slots_of(c, partition, ws_bit(warp));
  m->members_q[m->block_q] |= ws_slots_of(c, partition, ws_bit(warp));
  m->owner_q[partition][warp] = m->block_q;
  m->rank_q[partition][warp] = m->started_q;
  m->start_q.partition = partition;
  m->start_q.warp = warp;
  m->phase_q = WS_MANAGER_START;
}

static tid_t next_tid(const launch_t *launch, tid_t tid) {
  if (tid.x != launch->block_dim[0] - 1) return (tid_t){tid.z, tid.y, tid.x + 1};
  if (tid.y != launch->block_dim[1] - 1) return (tid_t){tid.z, tid.y + 1, 0};
  return (tid_t){(tid.z + 1u) % 64, 0, 0};
}

WS_SELDOM static void start_beat(ws_block_manager_t *m, const ws_config_t *c) {
  const launch_t *launch = &m->launch_q;
  bool last = m->beat_q == ws_beats(c) - 1;
  for (uint32_t l = 0; l < c->lanes; l++) {
    m->start_tids_o[l] = m->tid_q;
    m->tid_q = next_tid(launch, m->tid_q);
  }
  m->start_q = (start_t){
      .valid = true,
      .last = last,
      .beat = m->beat_q,
      .partition = m->start_q.partition,
      .warp = m->start_q.warp,
      .block = m->block_q,
      .cluster = launch->cluster,
      .cluster_rank = launch->cluster_rank,
      .cluster_last = launch->cluster_last,
      .pc = launch->pc,
      .threads = ws_low_bits(m->left_q < WS_WARP_SIZE ? m->left_q : WS_WARP_SIZE),
      .reg_base = m->registers[m->start_q.partition].base_q,
      .shared_base = m->shared.pieces_q[m->block_q].from,
      .const_base = {launch->const_base[0], launch->const_base[1]},
      .block_id = {launch->block_id[0], launch->block_id[1], launch->block_id[2]},
  };
  if (m->started_q == 0 && m->beat_q == 0) m->new_warps_o = warps(m);
  m->beat_q = last ? 0 : m->beat_q + 1;
  if (!last) return;
  m->phase_q = m->left_q > WS_WARP_SIZE ? WS_MANAGER_PLACE : WS_MANAGER_SETTLE;
  m->started_q++;
  m->left_q -= WS_WARP_SIZE;
}

static bool has_new_fault(const ws_block_manager_t *m, const ws_block_manager_in_t *in) {
  return in->fault.fault != WS_FAULT_NONE && !m->faulted_q;
}

static uint32_t first_finished(const ws_block_manager_t *m, const ws_block_manager_in_t *in) {
  return in->barriers_idle ? ws_block_manager_emptied(m, in->resident) : 0;
}

// A fault is reported once, ahead of any finished block. Returns the block that finished, as a
// mask.
static uint32_t report(ws_block_manager_t *m, const ws_block_manager_in_t *in) {
  const fault_t *fault = &in->fault;
  if (has_new_fault(m, in)) {
    m->faulted_q = true;
    m->report_q = (report_t){
        .valid = true,
        .tag = m->tag_q[m->owner_q[fault->partition][fault->warp]],
        .fault = fault->fault,
        .thread = (uint16_t)(m->rank_q[fault->partition][fault->warp] * WS_WARP_SIZE + fault->lane),
        .pc = fault->pc,
        .address = fault->address};
    return 0;
  }
  uint32_t finished = first_finished(m, in);
  if (finished) m->report_q = (report_t){.valid = true, .tag = m->tag_q[ws_lowest(finished)]};
  return finished;
}

static void advance(ws_block_manager_t *m, const ws_config_t *c, const launch_t *launch_i,
                    bool flushed_i) {
  switch (m->phase_q) {
  case WS_MANAGER_SCRUB:
    if (++m->scrubbed_q == WS_SCRUB_CYCLES) m->phase_q = WS_MANAGER_IDLE;
    break;
  case WS_MANAGER_IDLE:
    if (!launch_i->valid) break;
    m->launch_q = *launch_i;
    m->phase_q = WS_MANAGER_SHAPE;
    break;
  case WS_MANAGER_SHAPE: take_shape(m, c); break;
  case WS_MANAGER_FLUSH:
    if (!m->used_q) m->shared.cursor_q = 0;
    m->phase_q = WS_MANAGER_FIT;
    break;
  case WS_MANAGER_FIT:
    if (flushed_i && !m->crowded) fit(m, c);
    break;
  case WS_MANAGER_PLACE: place(m, c); break;
  case WS_MANAGER_START: start_beat(m, c); break;
  case WS_MANAGER_SETTLE:
    m->running_q |= ws_bit(m->block_q);
    m->phase_q = WS_MANAGER_IDLE;
    break;
  }
}

uint64_t ws_block_manager_idle_cycles(const ws_block_manager_t *m,
                                      const ws_block_manager_in_t *in) {
  if (m->report_q.valid || has_new_fault(m, in) || first_finished(m, in)) return 0;
  if (m->phase_q == WS_MANAGER_SCRUB) return WS_SCRUB_CYCLES - 1U - m->scrubbed_q;
  return m->phase_q == WS_MANAGER_IDLE || m->crowded ? UINT64_MAX : 0;
}

void ws_block_manager_tick(ws_block_manager_t *m, const ws_config_t *c, const launch_t *launch_i,
                           ready_t report_rdy_i, const ws_block_manager_in_t *in) {
  uint32_t finished = 0;
  if (!m->report_q.valid)
    finished = report(m, in);
  else if (report_rdy_i.ready)
    m->report_q.valid = false;
  m->flush_q = (flush_t){0};
  m->start_q.valid = false;
  m->new_warps_o = 0;
  advance(m, c, launch_i, in->flushed);
  if (finished) {
    m->crowded = false;
    m->used_q &= ~finished;
    m->running_q &= ~finished;
    m->taken_q &= ~m->members_q[ws_lowest(finished)];
  }
}
