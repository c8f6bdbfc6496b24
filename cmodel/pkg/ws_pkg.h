// The SM's ports and links: the twin of rtl/pkg/ws_pkg.sv, which describes each field.
#ifndef WS_PKG_H
#define WS_PKG_H

#include "cmodel/config/config.h"
#include "cmodel/isa/abi.h"
#include "cmodel/isa/isa.h"
#include "cmodel/util/host.h"

enum { WS_SECTOR_BYTES = 32, WS_CODE_LINE_WORDS = 8, WS_CONST_LINE_WORDS = 4 };

typedef uint8_t partition_t, warp_t, block_t, beat_t, entry_t, rank_t, pred_t;
typedef uint16_t phys_reg_t, cluster_t;
typedef uint32_t pc_t, const_base_t, warp_mask_t, thread_mask_t, lane_mask_t;
typedef uint64_t address_t;
typedef ws_word_t word_t;

// Only the first `lanes` words are used. Aligned, they fill two lines of the host's cache.
typedef struct {
  _Alignas(64) uint32_t lane[WS_WARP_SIZE];
} lanes_t;
typedef struct {
  lanes_t source[WS_SOURCES];
} operands_t;

typedef struct {
  bool ready;
} ready_t;

static inline uint32_t ws_bit(uint32_t index) { return UINT32_C(1) << index; }
static inline uint32_t ws_low_bits(uint32_t n) { return (uint32_t)((UINT64_C(1) << n) - 1); }
static inline bool ws_has(uint32_t mask, uint32_t index) { return mask >> index & 1; }
static inline uint32_t ws_with_bit(uint32_t mask, uint32_t index, bool value) {
  return (mask & ~ws_bit(index)) | (uint32_t)value << index;
}
static inline uint8_t ws_lowest(uint32_t mask) { return (uint8_t)__builtin_ctz(mask); }
static inline uint32_t ws_count_ones(uint32_t mask) { return (uint32_t)__builtin_popcount(mask); }

// Division by a setting that is a power of two.
static inline uint32_t ws_div_pow2(uint32_t n, uint32_t divisor) { return n >> ws_lowest(divisor); }
static inline uint32_t ws_beats(const ws_config_t *c) {
  return ws_div_pow2(WS_WARP_SIZE, c->lanes);
}
static inline uint32_t ws_port_bytes(const ws_config_t *c) {
  return c->lanes >= 8 ? WS_SECTOR_BYTES : 4 * c->lanes;
}

// ---- Ports of the SM ----

typedef struct {
  bool data, code;
} flush_t;

typedef struct {
  bool valid;
  uint16_t tag;
  flush_t flush;
  pc_t pc;
  const_base_t const_base[2];
  uint16_t block_dim[3], threads;
  uint32_t block_id[3];
  uint8_t reg_granules;
  uint16_t shared_granules, carve_granules, window;
  address_t local_base;
  uint8_t local_log2;
  cluster_t cluster;
  rank_t cluster_rank, cluster_last;
} launch_t;

typedef struct {
  bool valid;
  uint16_t tag;
  ws_fault_e fault;
  uint16_t thread;
  pc_t pc;
  uint64_t address;
} report_t;

typedef enum { MEM_READ, MEM_WRITE, MEM_ATOMIC } mem_op_e;

typedef struct {
  bool valid;
  mem_op_e op;
  uint8_t atomic;
  bool wide;
  uint16_t tag;
  address_t address;
  uint32_t mask;
  uint8_t data[WS_SECTOR_BYTES];
  uint64_t compare;
  pc_t pc;
} mem_req_t;

typedef struct {
  bool valid;
  uint16_t tag;
  uint8_t data[WS_SECTOR_BYTES];
} mem_rsp_t;

typedef enum {
  PEER_JOIN,
  PEER_ARRIVE,
  PEER_LEAVE,
  PEER_REQUEST,
  PEER_REPLY,
  PEER_REFUSAL
} peer_kind_e;

typedef struct {
  bool valid;
  peer_kind_e kind;
  cluster_t cluster;
  rank_t from_rank, to_rank;
  mem_req_t access;
} peer_t;

typedef struct {
  bool valid;
  uint8_t index;
} counter_req_t;

typedef struct {
  bool valid;
  uint32_t value;
} counter_rsp_t;

// ---- From the block manager ----

typedef struct {
  uint8_t reg_granules;
  uint16_t shared_granules, carve_granules, window;
  address_t local_base;
  uint8_t local_log2;
} shape_t;

typedef struct {
  bool valid, last;
  beat_t beat;
  partition_t partition;
  warp_t warp;
  block_t block;
  pc_t pc;
  thread_mask_t threads;
  phys_reg_t reg_base;
  uint16_t shared_base;
  const_base_t const_base[2];
  uint32_t block_id[3];
  cluster_t cluster;
  rank_t cluster_rank, cluster_last;
} start_t;

// ---- Between the cluster barrier and the peer port ----

typedef struct {
  bool valid, leaves;
  block_t block;
  rank_t from_rank;
} notice_t;

// ---- Between a partition and its units ----

typedef struct {
  bool tracked;
  warp_t warp;
  entry_t entry;
  bool has_rd;
  phys_reg_t rd;
  pred_t pd;
} ticket_t;

typedef struct {
  bool valid;
  uint8_t unit, opcode;
  uint32_t mods, imm;
  pc_t pc;
  ticket_t ticket;
  uint8_t results;
  beat_t beat;
  uint8_t step;
  bool last_step, last;
  lane_mask_t active, ps, pq;
} uop_t;

typedef struct {
  bool valid, last;
  ticket_t ticket;
  uint8_t index;
  beat_t beat;
  lane_mask_t active, pred;
} result_t;

// ---- Between a partition and the memory system ----

typedef struct {
  bool valid;
  uint32_t address;
} refill_req_t;

typedef struct {
  bool valid;
  uint8_t index;
  word_t word;
} refill_t;

typedef struct {
  bool room, ordered;
  warp_t ordered_warp;
  warp_mask_t busy;
} lsu_status_t;

typedef struct {
  ws_fault_e fault;
  partition_t partition;
  warp_t warp;
  uint8_t lane;
  pc_t pc;
  uint64_t address;
} fault_t;

typedef enum { ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC } access_op_e;

typedef struct {
  bool pass;
  uint8_t op;
  bool is_local, request;
  uint8_t sectors, excess;
  bool shared_request, shared_pass, conflict;
} access_events_t;

typedef struct {
  access_events_t access;
  uint8_t l1_hit, l1_miss;
  bool icache_miss, const_miss;
} memory_events_t;

#endif
