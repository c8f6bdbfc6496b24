// The memory instructions. Each takes effect at once, lane by lane from the lowest, so fences and
// waits for copies have little to do but tell the observer. Other interpreters may be at work on
// the same memory, so atomics, strong accesses and fences are the host's own.
#include <stdatomic.h>
#include <string.h>

#include "cmodel/arith/atomic.h"
#include "cmodel/func/indivisible.h"
#include "cmodel/func/state.h"
#include "cmodel/pkg/ws_lanes.h"

enum { MATRIX_SIZE = 8, MATRIX_ROW_BYTES = 16, WIDEST = 4 * GROUP_ROWS };

// The instruction that is running.
typedef struct {
  ws_func_t *func;
  func_warp_t *warp;
  const op_t *op;
  uint32_t active, width, size;
} job_t;

// One thread's part in it.
typedef struct {
  uint8_t *bytes;
  ws_func_access_t access;
} target_t;

static uint64_t read_source(const job_t *job, int source, uint32_t lane) {
  const row_t *rows = source_rows(job->warp, job->op, source);
  return (job->op->sizes.s[source] == 2 ? (uint64_t)rows[1][lane] << 32 : 0) | rows[0][lane];
}

static uint64_t address_of(const job_t *job, uint32_t lane) {
  uint64_t address = read_source(job, 0, lane) + (uint64_t)(int32_t)job->op->insn.imm;
  return job->op->sizes.s[0] == 2 ? address : (uint32_t)address;
}

// Whether it is in another block's shared memory, which this instruction cannot reach.
static bool strays(const job_t *job, const span_t *span) {
  uint8_t opcode = job->op->insn.opcode;
  return span->space == WS_SPACE_SHARED && span->owner != job->warp->block->slot &&
         (opcode == WS_OP_LDSM || opcode == WS_OP_STSM || opcode == WS_OP_LDGSTS);
}

// Raises the fault, and returns false, if the thread may not make this access.
WS_SELDOM static bool aim(const job_t *job, uint32_t lane, uint8_t opcode, uint64_t address,
                          uint32_t size, target_t *target) {
  span_t span;
  ws_fault_e fault = ws_func_locate(job->func, job->warp, opcode, address, size, &span);
  if (!fault && strays(job, &span)) fault = WS_FAULT_SHARED;
  if (fault) {
    ws_func_raise(job->func, job->warp, lane, fault, address);
    return false;
  }
  uint64_t offset = address - span.base;
  target->bytes = span.bytes + offset + (size_t)lane * span.lane_stride;
  target->access = (ws_func_access_t){.space = span.space,
                                      .strong = WS_MOD(job->op->insn.mods, STRONG),
                                      .lane = lane,
                                      .size = size,
                                      .address = span.own_base + offset,
                                      .owner = span.owner};
  return true;
}

// `data` is what will be written, or NULL for a read.
WS_SELDOM static void announce(const job_t *job, target_t *target, ws_access_e kind,
                               const void *data) {
  const ws_func_observer_t *observer = &job->func->observer;
  if (!observer->access) return;
  ws_func_place_t place = place_of(job->warp);
  target->access.kind = kind;
  target->access.same_value = data && memcmp(target->bytes, data, target->access.size) == 0;
  observer->access(observer->context, &place, &target->access);
}

static void put(const job_t *job, target_t *target, ws_access_e kind, const void *data) {
  announce(job, target, kind, data);
  ws_move_whole(target->bytes, data, target->access.size);
}

// ---- Loads and stores ----

// Inlined where `width` is a constant, these two become a few moves.
static inline __attribute__((always_inline)) void to_lane(row_t *rows, uint32_t lane,
                                                          const uint8_t *bytes, uint32_t width) {
  uint16_t half;
  switch (width) {
  case WS_WIDTH_U8: rows[0][lane] = *bytes; break;
  case WS_WIDTH_S8: rows[0][lane] = (*bytes ^ 0x80u) - 0x80u; break;
  case WS_WIDTH_U16:
  case WS_WIDTH_S16:
    memcpy(&half, bytes, 2);
    rows[0][lane] = width == WS_WIDTH_U16 ? half : (half ^ 0x8000u) - 0x8000u;
    break;
  default:
    for (size_t i = 0; i < 1u << width; i++) memcpy(&rows[i][lane], bytes + 4 * i, 4);
  }
}

static inline __attribute__((always_inline)) void from_lane(row_t *rows, uint32_t lane,
                                                            uint8_t *bytes, uint32_t width) {
  switch (width) {
  case WS_WIDTH_U8:
  case WS_WIDTH_S8: memcpy(bytes, &rows[0][lane], 1); break;
  case WS_WIDTH_U16:
  case WS_WIDTH_S16: memcpy(bytes, &rows[0][lane], 2); break;
  default:
    for (size_t i = 0; i < 1u << width; i++) memcpy(bytes + 4 * i, &rows[i][lane], 4);
  }
}

// Four lanes at a time, since a row is read back in vectors: storing it word by word would stall.
typedef uint32_t quad_t __attribute__((vector_size(16)));

static inline __attribute__((always_inline)) void gather_words(row_t *rows, const uint8_t *bytes,
                                                               const row_t offsets, size_t words) {
  for (int lane = 0; lane < WS_WARP_SIZE; lane += 4) {
    quad_t in[4] = {{0}};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) memcpy(&in[i], bytes + offsets[lane + i], 4 * words);
#pragma GCC unroll 4
    for (size_t row = 0; row < words; row++) {
      quad_t out = {in[0][row], in[1][row], in[2][row], in[3][row]};
      memcpy(&rows[row][lane], &out, sizeof out);
    }
  }
}

static inline __attribute__((always_inline)) void move_lanes(row_t *rows, uint8_t *bytes,
                                                             const row_t offsets, uint32_t active,
                                                             bool is_load, uint32_t width) {
  if (is_load && width <= WS_WIDTH_B128 && active == UINT32_MAX)
    gather_words(rows, bytes, offsets, 1u << width);
  else if (is_load)
    EACH_LANE (lane, active) to_lane(rows, lane, bytes + offsets[lane], width);
  else
    EACH_LANE (lane, active) from_lane(rows, lane, bytes + offsets[lane], width);
}

// What some lanes do with the addresses in one of their sources.
typedef struct {
  uint8_t opcode;
  int source;
  uint32_t imm, size, lanes;
} reach_t;

// Nearly always, every lane's address is good and in the same span as the first's, and nobody
// watches. Returns the base of the lanes' offsets if so, after a test that has no branches.
static uint8_t *aim_all(const job_t *job, reach_t r, uint32_t *restrict offsets) {
  if (!r.lanes || job->func->observer.access) return NULL;
  const row_t *a = source_rows(job->warp, job->op, r.source);
  bool pair = job->op->sizes.s[r.source] == 2;
  uint32_t leader = ws_lowest(r.lanes), first = a[0][leader];
  uint64_t address = read_source(job, r.source, leader) + (uint64_t)(int32_t)r.imm;
  if (!pair) address = (uint32_t)address;
  span_t span;
  if (ws_func_locate(job->func, job->warp, r.opcode, address, r.size, &span) || strays(job, &span))
    return NULL;
  // The lanes may differ from the first in their low words alone, by this much each way.
  uint64_t below = address - span.base, above = span.size - r.size - below;
  if (below > first) below = first;
  if (above > UINT32_MAX - first) above = UINT32_MAX - first;
  uint32_t lowest = first - (uint32_t)below, reach = (uint32_t)(below + above), bad = 0;
  WS_EACH_WORD (lane) {
    offsets[lane] = a[0][lane] - lowest;
    bad |= ws_lane_if(lane, (offsets[lane] > reach) | (((a[0][lane] ^ first) & (r.size - 1)) != 0));
  }
  if (pair)
    WS_EACH_WORD (lane) bad |= ws_lane_if(lane, a[1][lane] != a[1][leader]);
  if (span.lane_stride)
    WS_EACH_WORD (lane) offsets[lane] += lane * span.lane_stride;
  return bad & r.lanes ? NULL : span.bytes + (address - span.base - below);
}

static bool are_consecutive_words(const row_t offsets) {
  uint32_t gaps = 0;
  WS_EACH_WORD (lane) gaps |= offsets[lane] - offsets[0] - 4 * lane;
  return !gaps && offsets[0] < offsets[WS_WARP_SIZE - 1];
}

static bool move_all(const job_t *job, row_t *rows, bool is_load) {
  const ws_insn_t *insn = &job->op->insn;
  uint32_t active = job->active;
  row_t offsets;
  uint8_t *bytes = aim_all(job, (reach_t){insn->opcode, 0, insn->imm, job->size, active}, offsets);
  if (!bytes) return false;
  switch (job->width) {
  case WS_WIDTH_B32:
    if (active != UINT32_MAX || !are_consecutive_words(offsets))
      move_lanes(rows, bytes, offsets, active, is_load, WS_WIDTH_B32);
    else if (is_load)
      memcpy(rows, bytes + offsets[0], sizeof(row_t));
    else
      memcpy(bytes + offsets[0], rows, sizeof(row_t));
    break;
  case WS_WIDTH_B64: move_lanes(rows, bytes, offsets, active, is_load, WS_WIDTH_B64); break;
  case WS_WIDTH_B128: move_lanes(rows, bytes, offsets, active, is_load, WS_WIDTH_B128); break;
  default: move_lanes(rows, bytes, offsets, active, is_load, job->width);
  }
  return true;
}

static void load_or_store(const job_t *job) {
  const op_t *op = job->op;
  bool is_load = op->sizes.d;
  row_t *rows = &job->warp->rows[is_load ? op->d_row : op->source_row[1]];
  bool indivisible = job->size > 4 && WS_MOD(op->insn.mods, STRONG);
  if (!indivisible && move_all(job, rows, is_load)) return;
  EACH_LANE (lane, job->active) {
    target_t target;
    uint8_t data[WIDEST];
    if (!aim(job, lane, op->insn.opcode, address_of(job, lane), job->size, &target)) return;
    if (is_load) {
      announce(job, &target, WS_ACCESS_READ, NULL);
      ws_move_whole(data, target.bytes, job->size);
      to_lane(rows, lane, data, job->width);
    } else {
      from_lane(rows, lane, data, job->width);
      put(job, &target, WS_ACCESS_WRITE, data);
    }
  }
}

// ---- Atomics ----

// One thread's read-modify-write.
typedef struct {
  uint8_t opcode;
  uint32_t operation, size;
  uint64_t address, operand, compare;
} update_t;

static bool space_has(const job_t *job, ws_space_e space, uint32_t operation, bool wide) {
  if (space != WS_SPACE_SHARED) return space == WS_SPACE_GLOBAL;
  if (operation == WS_ATOMIC_MBAR) return job->func->config.clusters;
  return operation == WS_ATOMIC_EXCH || operation == WS_ATOMIC_CAS ||
         (!wide && operation <= WS_ATOMIC_XOR);
}

// Returns false after a fault. To the observer, a change to an mbarrier is a release.
static bool update(const job_t *job, uint32_t lane, update_t u, uint64_t *old) {
  target_t target;
  if (!aim(job, lane, u.opcode, u.address, u.size, &target)) return false;
  if (!space_has(job, target.access.space, u.operation, u.size == 8)) {
    ws_func_raise(job->func, job->warp, lane, WS_FAULT_SPACE, u.address);
    return false;
  }
  if (u.operation == WS_ATOMIC_MBAR)
    tell(job->func, job->warp, (ws_func_sync_t){WS_SYNC_FENCE, ws_bit(lane), 0, 0});
  *old = 0;
  ws_move_whole(old, target.bytes, u.size);
  bool exchanges = u.operation == WS_ATOMIC_EXCH || u.operation == WS_ATOMIC_AND;
  target.access.strong = true;
  uint64_t value;
  do {
    value = ws_atomic_apply(u.operation, u.size == 8, *old, u.operand, u.compare);
    announce(job, &target, exchanges ? WS_ACCESS_EXCHANGE : WS_ACCESS_ATOMIC, &value);
  } while (!ws_replace_if_equal(target.bytes, old, value, u.size));
  return true;
}

WS_SELDOM static void atomic(const job_t *job) {
  const ws_insn_t *insn = &job->op->insn;
  EACH_LANE (lane, job->active) {
    update_t u = {insn->opcode,          WS_MOD(insn->mods, ATOMIC), job->size,
                  address_of(job, lane), read_source(job, 1, lane),  read_source(job, 2, lane)};
    uint64_t old;
    if (!update(job, lane, u, &old)) return;
    to_lane(&job->warp->rows[job->op->d_row], lane, (const uint8_t *)&old, job->width);
  }
}

// ---- Matrices. Lane 8 m + r gives the address of row r of matrix m. Register m of lane 4 r + p
// holds elements 2 p and 2 p + 1 of that row, so a register's 32 words are the matrix in order.
// ----

typedef uint16_t matrix_t[MATRIX_SIZE][MATRIX_SIZE];

static void transpose_if_asked(const job_t *job, matrix_t matrix) {
  if (!WS_MOD(job->op->insn.mods, TRANS)) return;
  for (int row = 0; row < MATRIX_SIZE; row++)
    for (int column = 0; column < row; column++) {
      uint16_t element = matrix[row][column];
      matrix[row][column] = matrix[column][row];
      matrix[column][row] = element;
    }
}

static bool move_matrix_rows(const job_t *job, matrix_t *matrices, bool is_load) {
  ws_func_sync_t meeting = {.kind = WS_SYNC_THREADS_MEET, .threads = job->active};
  tell(job->func, job->warp, meeting);
  uint32_t lanes = job->active & ws_low_bits(job->size / 4 * MATRIX_SIZE);
  reach_t reach = {WS_OP_LDS, 0, job->op->insn.imm, MATRIX_ROW_BYTES, lanes};
  row_t offsets;
  const uint8_t *bytes = is_load ? aim_all(job, reach, offsets) : NULL;
  if (bytes)
    EACH_LANE (lane, lanes)
      memcpy((uint8_t *)matrices + lane * MATRIX_ROW_BYTES, bytes + offsets[lane],
             MATRIX_ROW_BYTES);
  EACH_LANE (lane, bytes ? 0 : lanes) {
    target_t target;
    uint16_t *row = matrices[lane / MATRIX_SIZE][lane % MATRIX_SIZE];
    if (!aim(job, lane, WS_OP_LDS, address_of(job, lane), MATRIX_ROW_BYTES, &target)) return false;
    if (is_load) {
      announce(job, &target, WS_ACCESS_READ, NULL);
      memcpy(row, target.bytes, MATRIX_ROW_BYTES);
    } else {
      put(job, &target, WS_ACCESS_WRITE, row);
    }
  }
  tell(job->func, job->warp, meeting);
  return true;
}

static void load_matrices(const job_t *job) {
  matrix_t matrices[GROUP_ROWS] = {0};
  if (!move_matrix_rows(job, matrices, true)) return;
  for (uint32_t m = 0; m < job->size / 4; m++) {
    transpose_if_asked(job, matrices[m]);
    row_t words;
    memcpy(words, matrices[m], sizeof words);
    ws_merge_lanes(job->warp->rows[job->op->d_row + m], words, job->active);
  }
}

static void store_matrices(const job_t *job) {
  matrix_t matrices[GROUP_ROWS] = {0};
  for (uint32_t m = 0; m < job->size / 4; m++) {
    memcpy(matrices[m], source_rows(job->warp, job->op, 1)[m], sizeof(row_t));
    transpose_if_asked(job, matrices[m]);
  }
  move_matrix_rows(job, matrices, false);
}

// ---- Copies from global to shared memory ----

static bool copy_all(const job_t *job) {
  const ws_insn_t *insn = &job->op->insn;
  if (WS_MOD(insn->mods, ZFILL) || job->size != WIDEST) return false;
  reach_t source = {WS_OP_LDG, 0, insn->imm, WIDEST, job->active};
  reach_t target = {WS_OP_STS, 1, 4 * WS_MOD(insn->mods, WORDS), WIDEST, job->active};
  row_t from_offsets, to_offsets;
  const uint8_t *from = aim_all(job, source, from_offsets);
  uint8_t *to = from ? aim_all(job, target, to_offsets) : NULL;
  if (!to) return false;
  EACH_LANE (lane, job->active) memcpy(to + to_offsets[lane], from + from_offsets[lane], WIDEST);
  return true;
}

static void copy(const job_t *job) {
  uint32_t mods = job->op->insn.mods;
  if (copy_all(job)) return;
  EACH_LANE (lane, job->active) {
    target_t from, to;
    uint8_t data[WIDEST] = {0};
    uint64_t wanted = WS_MOD(mods, ZFILL) ? read_source(job, 2, lane) : job->size;
    if (wanted) {
      if (!aim(job, lane, WS_OP_LDG, address_of(job, lane), job->size, &from)) return;
      if (wanted < job->size) from.access.size = (uint32_t)wanted;
      announce(job, &from, WS_ACCESS_READ, NULL);
      memcpy(data, from.bytes, from.access.size);
    }
    uint32_t shared = (uint32_t)read_source(job, 1, lane) + 4 * WS_MOD(mods, WORDS);
    if (!aim(job, lane, WS_OP_STS, shared, job->size, &to)) return;
    to.access.strong = false;
    put(job, &to, WS_ACCESS_COPY, data);
  }
}

// ---- Bulk copies ----

static bool move_quad(const job_t *job, uint32_t lane, uint64_t source, uint64_t target) {
  bool reduces = job->op->insn.opcode == WS_OP_BULK_RED;
  target_t from, to;
  uint8_t data[WIDEST];
  if (!aim(job, lane, WS_OP_LD, source, WIDEST, &from)) return false;
  if (!aim(job, lane, WS_OP_ST, target, WIDEST, &to)) return false;
  announce(job, &from, WS_ACCESS_READ, NULL);
  memcpy(data, from.bytes, WIDEST);
  if (!reduces) put(job, &to, WS_ACCESS_WRITE, data);
  for (uint32_t at = 0; reduces && at < WIDEST; at += job->size) {
    update_t u = {WS_OP_ATOM, WS_MOD(job->op->insn.mods, ATOMIC), job->size, target + at, 0, 0};
    uint64_t old;
    memcpy(&u.operand, data + at, job->size);
    if (!update(job, lane, u, &old)) return false;
  }
  return true;
}

// As in the copy unit, a size that is no multiple of 16 makes the addresses misaligned.
WS_SELDOM static void copy_bulk(const job_t *job) {
  uint32_t signal = WS_MOD(job->op->insn.mods, SIGNAL);
  if (signal == WS_SIGNAL_ARRIVE)
    tell(job->func, job->warp, (ws_func_sync_t){WS_SYNC_LAND_COPIES, job->active, 0, 0});
  EACH_LANE (lane, job->active) {
    uint64_t from = address_of(job, lane), to = read_source(job, 1, lane), old;
    uint64_t bytes = signal == WS_SIGNAL_ARRIVE ? 0 : (uint32_t)read_source(job, 2, lane);
    for (uint64_t at = 0; at < bytes; at += WIDEST)
      if (!move_quad(job, lane, (from + at) | bytes % WIDEST, to + at)) return;
    uint64_t done = signal == WS_SIGNAL_ARRIVE ? UINT64_C(1) << WS_MBAR_PENDING : bytes;
    update_t u = {WS_OP_ATOMS, WS_ATOMIC_MBAR, 8, read_source(job, 2, lane) >> 32, -done, 0};
    if (signal != WS_SIGNAL_NONE && !update(job, lane, u, &old)) return;
  }
}

static void access(ws_func_t *func, func_warp_t *warp, const op_t *op, uint32_t active) {
  uint32_t width = WS_MOD(op->insn.mods, WIDTH), pending = WS_MOD(op->insn.mods, PENDING);
  job_t job = {func, warp, op, active, width, ws_isa_width_bytes(width)};
  switch (op->insn.opcode) {
  case WS_OP_ATOM:
  case WS_OP_ATOMG:
  case WS_OP_ATOMS: atomic(&job); break;
  case WS_OP_LDSM: load_matrices(&job); break;
  case WS_OP_STSM: store_matrices(&job); break;
  case WS_OP_LDGSTS: copy(&job); break;
  case WS_OP_BULK:
  case WS_OP_BULK_RED: copy_bulk(&job); break;
  case WS_OP_BULK_COMMIT:
  case WS_OP_BULK_WAIT: break;
  case WS_OP_LDGDEPBAR:
    tell(func, warp, (ws_func_sync_t){WS_SYNC_COMMIT_COPIES, active, 0, 0});
    break;
  case WS_OP_DEPBAR:
    tell(func, warp, (ws_func_sync_t){WS_SYNC_AWAIT_COPIES, active, pending, 0});
    break;
  case WS_OP_MEMBAR:
    atomic_thread_fence(memory_order_seq_cst);
    tell(func, warp, (ws_func_sync_t){WS_SYNC_FENCE, active, 0, 0});
    break;
  default: load_or_store(&job);
  }
}

// clang-format off
WS_FOR_EACH_HOST(ws_func_access, access,
                 (ws_func_t *func, func_warp_t *warp, const op_t *op, uint32_t active),
                 (func, warp, op, active))
// clang-format on
