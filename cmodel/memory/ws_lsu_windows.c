#include "cmodel/memory/ws_lsu_windows.h"

// What all slots of an access have in common.
typedef struct {
  const ws_config_t *config;
  const shape_t *shape;
  const ws_lsu_address_t *in;
  const lsu_job_t *job;
  const ws_lsu_bases_t *bases;
  ws_lsu_member_t member;
  uint32_t warp;
  uint32_t bytes;     // of a slot, as a mask
  uint32_t alignment; // address bits that must be zero
} context_t;

typedef struct {
  bool shared, outer, peer, bad_target;
  ws_fault_e fault;
  uint64_t row;
  uint32_t slot;
} mapped_t;

static uint32_t element_bytes(uint32_t width) {
  if (width == WS_WIDTH_U8 || width == WS_WIDTH_S8) return 1;
  return width == WS_WIDTH_U16 || width == WS_WIDTH_S16 ? 2 : 4;
}

static lsu_space_e space_of(const ws_lsu_address_t *in, uint32_t j) {
  if (in->access_q.space != SPACE_GENERIC) return in->access_q.space;
  if (in->high_q.lane[j] == WS_SHARED_WINDOW) return SPACE_SHARED;
  return in->high_q.lane[j] == WS_LOCAL_WINDOW ? SPACE_LOCAL : SPACE_GLOBAL;
}

static bool has_atomic(const context_t *x, lsu_space_e space) {
  const lsu_job_t *job = x->job;
  if (space == SPACE_LOCAL || job->width > WS_WIDTH_B64) return false;
  if (space != SPACE_SHARED) return true;
  return job->atomic == WS_ATOMIC_EXCH || job->atomic == WS_ATOMIC_CAS ||
         (x->config->clusters && job->atomic == WS_ATOMIC_MBAR) ||
         (job->width == WS_WIDTH_B32 && job->atomic < WS_ATOMIC_FADD);
}

// Of the word at `offset`, the bytes that lie within the part of a copy that is read.
static uint32_t bytes_kept(const ws_lsu_address_t *in, uint32_t j, uint32_t offset) {
  uint32_t size = in->access_q.zero_fill && in->compare_q.lane[j] < 16 ? in->compare_q.lane[j] : 16;
  return ws_low_bits(size) >> offset & 0xf;
}

static rank_t rank_in(uint32_t address) { return address >> WS_RANK_SHIFT & 15; }

// Whether a shared address names a block of the cluster that this access can reach. A matrix, and
// the target of an LDGSTS, must be in the thread's own.
static bool names_member(const context_t *x, uint32_t address) {
  if (!x->config->clusters || (address >> WS_RANK_SHIFT) - WS_RANK_FLAG != rank_in(address))
    return false;
  if (x->job->step.matrix || x->job->kind == LSU_COPY) return rank_in(address) == x->member.rank;
  return rank_in(address) <= x->member.last;
}

static uint32_t shared_bytes(const context_t *x) {
  return (uint32_t)x->shape->shared_granules * WS_SHARED_GRANULE;
}

// The high word of a global slot's physical address.
static uint32_t page_of(const context_t *x, uint32_t j) {
  return x->in->high_q.lane[j] - x->shape->window;
}

static bool outside_window(const context_t *x, uint32_t j) {
  return page_of(x, j) >> (x->config->address_bits - 32);
}

static uint32_t shared_word(const context_t *x, uint32_t offset) {
  return x->bases->shared_base * (WS_SHARED_GRANULE / 4U) + offset / 4;
}

// The words of a warp's threads are interleaved, so that a spill is one line.
static uint64_t local_address(const context_t *x, uint32_t offset, uint32_t thread) {
  uint32_t words = x->warp << x->shape->local_log2 | offset;
  return x->shape->local_base + ((uint64_t)(words >> 2) << 7 | thread << 2 | (words & 3));
}

static uint32_t const_address(const context_t *x, uint32_t offset) {
  return x->bases->const_base[ws_has(offset, WS_CONST_BANK_BIT)] * WS_CONST_ALIGN +
         (offset & ws_low_bits(WS_CONST_BANK_BIT));
}

// Later checks win over earlier ones.
static void check(const context_t *x, uint32_t j, uint32_t offset, uint32_t target, mapped_t *m) {
  const ws_lsu_address_t *in = x->in;
  lsu_space_e space = space_of(in, j);
  bool copy = x->job->kind == LSU_COPY;
  uint32_t low = in->low_q.lane[j];
  if ((m->shared || m->peer) && target >= shared_bytes(x)) m->fault = WS_FAULT_SHARED;
  if (copy && (target & x->alignment)) m->fault = WS_FAULT_MISALIGNED;
  m->bad_target = copy && m->fault != WS_FAULT_NONE;
  if (m->bad_target || (copy && !m->outer)) return;
  if (space == SPACE_LOCAL && (low | offset) >> x->shape->local_log2) m->fault = WS_FAULT_LOCAL;
  if (space == SPACE_GLOBAL && outside_window(x, j)) m->fault = WS_FAULT_GLOBAL;
  if (x->job->kind == LSU_ATOMIC && !has_atomic(x, space)) m->fault = WS_FAULT_SPACE;
  if (low & x->alignment) m->fault = WS_FAULT_MISALIGNED;
}

static mapped_t map(const context_t *x, uint32_t j) {
  const ws_config_t *c = x->config;
  const ws_lsu_address_t *in = x->in;
  lsu_space_e space = space_of(in, j);
  bool copy = x->job->kind == LSU_COPY;
  uint32_t offset = ws_slot_offset(c, &x->job->step, j), low = in->low_q.lane[j] | offset;
  uint32_t bytes = copy ? bytes_kept(in, j, offset) : x->bytes << (low & 3) & 0xf;
  uint32_t target = copy ? in->data_q.lane[j] : in->low_q.lane[j];
  mapped_t m = {0};
  if (names_member(x, target)) {
    m.peer = space == SPACE_SHARED && rank_in(target) != x->member.rank;
    target &= ws_low_bits(WS_RANK_SHIFT);
  }
  m.shared = (space == SPACE_SHARED && !m.peer) || copy;
  m.outer = (space != SPACE_SHARED || m.peer) && (!copy || bytes);
  check(x, j, offset, target, &m);

  uint64_t address = 0;
  if (space == SPACE_GLOBAL) address = (uint64_t)page_of(x, j) << 32 | low;
  if (space == SPACE_LOCAL) address = local_address(x, low, ws_slot_thread(c, &x->job->step, j));
  if (space == SPACE_CONST) address = const_address(x, low);
  if (m.peer) address = ws_pack_peer_address((peer_address_t){x->member.block, rank_in(low), low});
  address &= (UINT64_C(1) << c->address_bits) - 1;
  uint32_t word = m.shared ? shared_word(x, target | offset) : 0;
  m.row = address >> (ws_lane_bits(c) + 2);
  m.slot = ws_make_slot(word, (uint32_t)(address >> 2) & (c->lanes - 1), bytes);
  return m;
}

static void report(ws_lsu_windows_t *m, const context_t *x, uint32_t j, const mapped_t *slot) {
  const ws_lsu_address_t *in = x->in;
  uint64_t high = ws_is_pair(in->access_q.space) ? in->high_q.lane[j] : 0;
  m->fault_q = (fault_t){.fault = slot->fault,
                         .partition = x->job->step.partition,
                         .warp = x->job->ticket.warp,
                         .lane = (uint8_t)ws_address_thread(x->config, &x->job->step, j),
                         .pc = in->access_q.pc,
                         .address = high << 32 | in->low_q.lane[j]};
  if (in->access_q.bulk) m->fault_q.lane = in->access_q.lane;
  if (slot->bad_target) m->fault_q.address = in->data_q.lane[j];
}

WS_SELDOM static void map_each(ws_lsu_windows_t *m, context_t context) {
  const context_t *x = &context;
  for (lane_mask_t left = x->in->access_q.mask; left; left &= left - 1) {
    uint32_t j = ws_lowest(left);
    mapped_t slot = map(x, j);
    if (slot.fault != WS_FAULT_NONE) {
      if (m->fault_q.fault == WS_FAULT_NONE) report(m, x, j, &slot);
      continue;
    }
    m->rows_q[j] = slot.row;
    m->slots_q.lane[j] = slot.slot;
    m->group_q.shared |= (uint32_t)slot.shared << j;
    m->group_q.outer |= (uint32_t)slot.outer << j;
    m->group_q.peer |= (uint32_t)slot.peer << j;
  }
}

// ---- A short cut for most accesses, which maps all slots at once ----

// ws_slot_offset, for every slot. Returns false for the layouts that it does not know.
static bool all_offsets(lanes_t *offsets, const ws_config_t *c, const lsu_step_t *step) {
  uint32_t first = step->group * c->lanes, shift = step->transposed ? 3 : 0;
  uint32_t last = step->matrix ? 3 : ws_low_bits(step->size);
  WS_EACH_WORD (j) offsets->lane[j] = ((first + j) >> shift & last) * 4;
  return !step->matrix || c->lanes == WS_WARP_SIZE;
}

// These two add their part to each slot, and return the slots that fault or lie elsewhere.
static lane_mask_t all_shared(lanes_t *restrict slots, const context_t *x,
                              const lanes_t *restrict targets, const lanes_t *restrict offsets) {
  uint32_t base = shared_word(x, 0), limit = shared_bytes(x), alignment = x->alignment;
  lane_mask_t bad = 0;
  WS_EACH_WORD (j) {
    uint32_t target = targets->lane[j];
    bad |= ws_lane_if(j, (target >= limit) | ((target & alignment) != 0));
    slots->lane[j] |= ws_make_slot(base + (target | offsets->lane[j]) / 4, 0, 0);
  }
  return bad;
}

static lane_mask_t all_global(lanes_t *restrict slots, uint64_t *restrict rows, const context_t *x,
                              const lanes_t *restrict offsets, uint32_t leader) {
  const lanes_t *restrict lows = &x->in->low_q;
  uint32_t row_bits = ws_lane_bits(x->config) + 2, last = x->config->lanes - 1;
  uint32_t alignment = x->alignment;
  uint64_t first_row = (uint64_t)page_of(x, leader) << 32 >> row_bits;
  lane_mask_t bad = 0;
  WS_EACH_WORD (j) {
    uint32_t low = lows->lane[j] | offsets->lane[j];
    bad |= ws_lane_if(j, (lows->lane[j] & alignment) != 0);
    slots->lane[j] |= ws_make_slot(0, low / 4 & last, 0);
    rows[j] = first_row | low >> row_bits;
  }
  return outside_window(x, leader) ? UINT32_MAX : bad;
}

static lane_mask_t unlike(const lanes_t *words, uint32_t leader) {
  uint32_t word = words->lane[leader];
  lane_mask_t others = 0;
  WS_EACH_WORD (j) others |= ws_lane_if(j, words->lane[j] != word);
  return others;
}

// Returns false, with its work to be done again, unless every slot lies in the block's own shared
// memory or in the same 4 GiB of global memory, and none faults.
static bool map_all(ws_lsu_windows_t *m, const context_t *x) {
  const ws_lsu_address_t *in = x->in;
  lane_mask_t mask = in->access_q.mask;
  if (!mask) return true;
  uint32_t leader = ws_lowest(mask), bytes = x->bytes;
  lsu_space_e space = space_of(in, leader);
  bool copy = x->job->kind == LSU_COPY;
  lanes_t offsets, slots;
  if ((space != SPACE_SHARED && space != SPACE_GLOBAL) ||
      (copy && (in->access_q.zero_fill || bytes != 0xf)) ||
      (x->job->kind == LSU_ATOMIC && !has_atomic(x, space)) ||
      !all_offsets(&offsets, x->config, &x->job->step))
    return false;

  WS_EACH_WORD (j) slots.lane[j] = ws_make_slot(0, 0, bytes << (in->low_q.lane[j] & 3) & 0xf);
  lane_mask_t bad = ws_is_pair(in->access_q.space) ? unlike(&in->high_q, leader) : 0;
  bool shared = space == SPACE_SHARED || copy, outer = space == SPACE_GLOBAL;
  if (shared) bad |= all_shared(&slots, x, copy ? &in->data_q : &in->low_q, &offsets);
  if (outer) bad |= all_global(&slots, m->rows_q, x, &offsets, leader);
  if (bad & mask) return false;
  m->slots_q = slots;
  m->group_q.shared = shared ? mask : 0;
  m->group_q.outer = outer ? mask : 0;
  return true;
}

// ---- The clock edge ----

// A narrow store's data is repeated across its word, and the slot's bytes pick from it.
static void spread(lanes_t *data, uint32_t bytes) {
  WS_EACH_WORD (j)
    data->lane[j] = (data->lane[j] & ws_low_bits(8 * bytes)) * (bytes == 1 ? 0x01010101 : 0x10001);
}

void ws_lsu_windows_tick(ws_lsu_windows_t *m, const ws_config_t *c, const shape_t *shape_i,
                         const ws_lsu_address_t *address) {
  const lsu_access_t *access = &address->access_q;
  const lsu_job_t *job = &access->job;
  uint32_t warp = ws_sm_warp(c, job->step.partition, job->ticket.warp);
  uint32_t bytes = element_bytes(job->width);
  context_t x = {.config = c,
                 .shape = c->mixed_blocks ? &m->shapes_q[warp] : shape_i,
                 .in = address,
                 .job = job,
                 .bases = &m->bases_q[warp],
                 .member = m->members_q[warp],
                 .warp = warp,
                 .bytes = ws_low_bits(bytes),
                 .alignment = job->step.matrix ? 15 : (bytes << job->step.size) - 1};
  m->group_q = (lsu_group_t){.valid = true,
                             .pc = access->pc,
                             .constant = access->space == SPACE_CONST,
                             .is_local = access->space == SPACE_LOCAL};
  m->group_q.job = *job;
  if (!map_all(m, &x)) map_each(m, x);
  if (job->kind == LSU_LOAD) return;
  m->data_q = address->data_q;
  if (bytes < 4) spread(&m->data_q, bytes);
  if (job->kind == LSU_ATOMIC) m->compare_q = address->compare_q;
}

void ws_lsu_windows_start(ws_lsu_windows_t *m, const ws_config_t *c, const shape_t *shape_i,
                          const start_t *start_i) {
  m->shapes_q[ws_sm_warp(c, start_i->partition, start_i->warp)] = *shape_i;
  m->members_q[ws_sm_warp(c, start_i->partition, start_i->warp)] =
      (ws_lsu_member_t){start_i->block, start_i->cluster_rank, start_i->cluster_last};
  m->bases_q[ws_sm_warp(c, start_i->partition, start_i->warp)] =
      (ws_lsu_bases_t){start_i->shared_base, {start_i->const_base[0], start_i->const_base[1]}};
}
