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

static void map_each(ws_lsu_windows_t *m, const context_t *x) {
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

// A shortcut for most accesses, in loops that become vector instructions: 32 slots load or store
// whole words, all in shared memory or all in one 4 GiB of global memory. Returns false, with its
// work to be done again, if the access is of another kind or if a slot faults.
static bool map_whole_warp(ws_lsu_windows_t *restrict m, const context_t *x,
                           const ws_lsu_address_t *restrict in) {
  const lsu_step_t *step = &x->job->step;
  if (in->access_q.mask != UINT32_MAX || x->job->kind > LSU_STORE || x->bytes != 0xf) return false;
  lsu_space_e space = space_of(in, 0);
  uint32_t shift = step->transposed ? 3 : 0, last = step->matrix ? 3 : ws_low_bits(step->size);
  uint32_t alignment = x->alignment, bad = 0;
  for (uint32_t j = 0; j < WS_WARP_SIZE; j++) bad |= in->low_q.lane[j] & alignment;
  if (ws_is_pair(in->access_q.space))
    for (uint32_t j = 0; j < WS_WARP_SIZE; j++) bad |= in->high_q.lane[j] ^ in->high_q.lane[0];

  if (space == SPACE_SHARED) {
    uint32_t base = shared_word(x, 0), limit = shared_bytes(x);
    for (uint32_t j = 0; j < WS_WARP_SIZE; j++) {
      bad |= in->low_q.lane[j] >= limit;
      m->slots_q.lane[j] = ws_make_slot(base + in->low_q.lane[j] / 4 + (j >> shift & last), 0, 0xf);
    }
    m->group_q.shared = bad ? 0 : UINT32_MAX;
  } else if (space == SPACE_GLOBAL && !outside_window(x, 0)) {
    uint64_t page_row = ((uint64_t)page_of(x, 0) << 32) / WS_LINE_BYTES;
    for (uint32_t j = 0; j < WS_WARP_SIZE; j++) {
      m->rows_q[j] = page_row + in->low_q.lane[j] / WS_LINE_BYTES;
      m->slots_q.lane[j] = ws_make_slot(0, in->low_q.lane[j] % WS_LINE_BYTES / 4 + (j & last), 0xf);
    }
    m->group_q.outer = bad ? 0 : UINT32_MAX;
  }
  return m->group_q.shared || m->group_q.outer;
}

// A narrow store's data is repeated across its word, and the slot's bytes pick from it.
static void spread(lanes_t *data, const ws_config_t *c, uint32_t bytes) {
  for (uint32_t j = 0; j < c->lanes; j++)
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
                             .job = *job,
                             .pc = access->pc,
                             .constant = access->space == SPACE_CONST,
                             .is_local = access->space == SPACE_LOCAL};
  if (!map_whole_warp(m, &x, address)) map_each(m, &x);
  if (job->kind == LSU_LOAD) return;
  m->data_q = address->data_q;
  if (bytes < 4) spread(&m->data_q, c, bytes);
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
