// The links inside the memory system: the twin of rtl/memory/ws_memory_pkg.sv, which describes
// them.
#ifndef WS_MEMORY_PKG_H
#define WS_MEMORY_PKG_H

#include "cmodel/pkg/ws_lanes.h"

enum { WS_LINE_BYTES = 128, WS_SM_WARPS = WS_MAX(partitions) * WS_MAX(warps) };

typedef uint8_t part_mask_t;
typedef uint16_t miss_count_t;

static inline uint32_t ws_lane_bits(const ws_config_t *c) { return ws_lowest(c->lanes); }
static inline uint32_t ws_sector_beats(const ws_config_t *c) {
  return ws_div_pow2(WS_SECTOR_BYTES, ws_port_bytes(c));
}
static inline bool ws_swaps_halves(const ws_config_t *c) { return c->lanes >= 8; }
static inline miss_count_t ws_miss_count(const ws_config_t *c, int count) {
  return (miss_count_t)((uint32_t)count & (16 * c->miss_entries - 1));
}

typedef enum {
  LSU_NOTHING,
  LSU_LOAD,
  LSU_STORE,
  LSU_ATOMIC,
  LSU_COPY,
  LSU_COMMIT,
  LSU_WAIT,
  LSU_FENCE
} lsu_kind_e;

typedef enum { SPACE_GENERIC, SPACE_GLOBAL, SPACE_SHARED, SPACE_LOCAL, SPACE_CONST } lsu_space_e;

typedef enum { FOR_WARP, FOR_NOBODY, FOR_MOVER, FOR_LANDING, FOR_PEER, FOR_STRANGER } lsu_client_e;

typedef struct {
  bool matrix, transposed, has_data, twins;
  uint8_t registers;
} lsu_plan_t;

typedef struct {
  uint8_t opcode;
  uint32_t mods, imm;
  pc_t pc;
  ticket_t ticket;
  lane_mask_t active;
} lsu_beat_t;

typedef struct {
  partition_t partition;
  bool matrix, transposed, twins;
  uint8_t size, index;
  beat_t beat;
  uint8_t group;
  bool close, last;
  uint8_t client;
} lsu_step_t;

typedef struct {
  lsu_step_t step;
  uint8_t kind, width;
  bool bypass;
  uint8_t atomic, pending;
  ticket_t ticket;
} lsu_job_t;

typedef struct {
  bool valid;
  lsu_job_t job;
  pc_t pc;
  lsu_space_e space;
  bool zero_fill;
  lane_mask_t mask;
  bool bulk;
  uint8_t signal, lane;
} lsu_access_t;

typedef struct {
  bool valid;
  lsu_job_t job;
  pc_t pc;
  bool constant, is_local;
  lane_mask_t shared, outer, peer;
} lsu_group_t;

typedef enum { TARGET_SHARED, TARGET_GLOBAL, TARGET_CONST, TARGET_PEER } lsu_target_e;

typedef struct {
  bool valid;
  lsu_job_t job;
  pc_t pc;
  lsu_target_e target;
  lane_mask_t mask;
  uint64_t row;
  part_mask_t parts;
  uint8_t quad;
} lsu_pass_t;

typedef struct {
  bool fresh, is_local, shared, again;
} pass_notes_t;

typedef struct {
  lane_mask_t mask;
  uint64_t row;
  part_mask_t parts;
} lsu_other_t;

// The RTL's entries that are not empty, in order.
typedef struct {
  uint32_t count;
  lsu_other_t line[WS_MAX(l1_lookups) - 1];
} lsu_others_t;

typedef struct {
  uint32_t tag;
  uint8_t sectors;
  miss_count_t filled, used;
} l1_line_t;

typedef struct {
  lsu_job_t job;
  lane_mask_t mask;
  part_mask_t fetched;
  bool install;
  uint16_t row;
} lsu_miss_t;

typedef struct {
  mem_op_e op;
  uint8_t atomic;
  bool wide;
  uint64_t row;
  part_mask_t parts;
  pc_t pc;
  uint16_t entry;
  bool peer;
} lsu_request_t;

typedef struct {
  bool valid;
  lsu_job_t job;
  lane_mask_t mask;
  bool shared;
  uint16_t row;
  lane_mask_t along;
  part_mask_t fresh;
  bool install;
} lsu_op_t;

typedef struct {
  bool valid;
  lsu_step_t step;
  ticket_t ticket;
  lane_mask_t mask;
  bool shared;
} lsu_reply_t;

// ---- The memory port ----

typedef enum { OWNER_DATA, OWNER_CODE, OWNER_CONST } port_owner_e;

typedef struct {
  port_owner_e owner;
  bool read;
  uint16_t entry;
  uint8_t part;
} port_tag_t;

typedef struct {
  bool valid;
  uint32_t address;
  uint8_t entry;
} port_read_t;

typedef struct {
  bool valid;
  port_tag_t tag;
  uint8_t beat;
  bool last;
} port_arrival_t;

// A sector is a copy of known size, which needs no call.
static inline void ws_copy_port_beat(const ws_config_t *c, void *to, const void *from) {
  if (ws_port_bytes(c) == WS_SECTOR_BYTES)
    memcpy(to, from, WS_SECTOR_BYTES);
  else
    memcpy(to, from, ws_port_bytes(c));
}

static inline uint16_t ws_pack_port_tag(port_owner_e owner, bool read, uint32_t entry,
                                        uint32_t part) {
  return (uint16_t)((uint32_t)owner << 14 | (uint32_t)read << 13 | entry << 2 | part);
}

static inline port_tag_t ws_unpack_port_tag(uint16_t tag) {
  return (port_tag_t){(port_owner_e)(tag >> 14), ws_has(tag, 13), tag >> 2 & 0x7ff, tag & 3};
}

// ---- Clusters ----

typedef struct {
  block_t block;
  rank_t rank;
  uint32_t offset;
} peer_address_t;

static inline uint32_t ws_pack_peer_address(peer_address_t address) {
  return (uint32_t)address.block << 27 | (uint32_t)address.rank << 23 |
         (address.offset & ws_low_bits(23));
}

static inline peer_address_t ws_unpack_peer_address(uint32_t address) {
  return (peer_address_t){(block_t)(address >> 27), address >> 23 & 15, address & ws_low_bits(23)};
}

// ---- A slot, packed in a word ----

static inline uint32_t ws_make_slot(uint32_t word, uint32_t column, uint32_t bytes) {
  return bytes << 24 | column << 16 | (word & 0xffff);
}
static inline uint32_t ws_slot_word(uint32_t slot) { return slot & 0xffff; }
static inline uint32_t ws_slot_column(uint32_t slot) { return slot >> 16 & 0xff; }
static inline uint32_t ws_slot_bytes(uint32_t slot) { return slot >> 24; }

// Whether each of these slots is the whole word of its own column, as in a coalesced access.
static inline bool ws_slots_in_order(const lanes_t *slots, lane_mask_t mask) {
  uint32_t others = 0;
  WS_EACH_WORD (j) others |= (slots->lane[j] ^ ws_make_slot(0, j, 0xf)) & ws_word_in(mask, j);
  return !others;
}

static inline uint32_t ws_merge_bytes(uint32_t old, uint32_t word, uint32_t bytes) {
  uint32_t bits = (bytes * 0x00204081 & 0x01010101) * 0xff; // each bit, spread over its byte
  return (old & ~bits) | (word & bits);
}

// ---- Where a slot's address comes from ----

static inline uint32_t ws_slot_lane(const ws_config_t *c, const lsu_step_t *step, uint32_t j) {
  return (step->group * c->lanes + j) >> step->size << step->twins;
}

static inline uint32_t ws_slot_register(const ws_config_t *c, const lsu_step_t *step, uint32_t j) {
  return (step->group * c->lanes + j) & ws_low_bits(step->size);
}

static inline uint32_t ws_slot_thread(const ws_config_t *c, const lsu_step_t *step, uint32_t j) {
  return step->beat * c->lanes + ws_slot_lane(c, step, j);
}

static inline uint32_t ws_address_thread(const ws_config_t *c, const lsu_step_t *step, uint32_t j) {
  uint32_t t = ws_slot_thread(c, step, j);
  if (!step->matrix) return t;
  if (!step->transposed) return 8U * step->index + t / 4;
  return 8U * step->index + t % 4 * 2 + (ws_swaps_halves(c) ? t / 4 : j) % 2;
}

static inline uint32_t ws_slot_offset(const ws_config_t *c, const lsu_step_t *step, uint32_t j) {
  uint32_t t = ws_slot_thread(c, step, j);
  if (!step->matrix) return 4 * ws_slot_register(c, step, j);
  if (!step->transposed) return t % 4 * 4;
  return ws_swaps_halves(c) ? t / 8 * 4 : t / 4 * 2;
}

static inline uint32_t ws_swap_halves(uint32_t own, uint32_t other, bool upper) {
  return upper ? (own & 0xffff0000) | other >> 16 : other << 16 | (own & 0xffff);
}

static inline uint32_t ws_sm_warp(const ws_config_t *c, partition_t partition, warp_t warp) {
  return warp * c->partitions + partition;
}

#endif
