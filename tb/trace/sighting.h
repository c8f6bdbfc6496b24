// What the traces need to know of one cycle of one SM. It is all taken from probes, so it is the
// same whether the SM is the C model or RTL.
#ifndef WS_TB_TRACE_SIGHTING_H
#define WS_TB_TRACE_SIGHTING_H

#include "tb/engines/twins.h"

// An instruction on its way into the buffers.
typedef struct {
  bool valid, tracked;
  uint8_t opcode;
  entry_t entry;
  pc_t pc;
} ws_seen_instr_t;

typedef struct {
  bool valid, last;
  warp_t warp;
  pc_t pc;
} ws_seen_uop_t;

enum { WS_SEEN_WAYS = 2 }; // an instruction, and its rider

typedef struct {
  warp_mask_t resident, stalled[WS_STALLS];
  warp_mask_t changed; // those that have come, gone or issued, or have a new stall reason
  lookup_t fetched;
  warp_t decoded_warp;
  ws_seen_instr_t decoded[WS_SEEN_WAYS];
  entry_mask_t waits;
  bool paired; // the instruction that issues has a rider
  ws_seen_uop_t dispatched[WS_SEEN_WAYS];
  issue_t ordered;            // an access has taken its place in the SM's order
  wake_t results[WS_WRITERS]; // last results that are written
  wake_t early, freed; // a lane unit's result frees its entry: when announced, or else when written
  redirect_t redirect;
  pc_t redirect_from;
} ws_seen_partition_t;

typedef struct {
  uint64_t cycle;
  struct {
    bool valid;
    const_base_t params;
    uint16_t threads;
    uint32_t id[3];
  } block; // that the SM takes
  struct {
    bool valid;
    partition_t partition;
    warp_t warp;
    block_t block;
    pc_t pc;
    thread_mask_t threads;
  } start;
  access_events_t access;
  pc_t access_pc;
  ws_seen_partition_t partition[WS_MAX(partitions)];
} ws_sighting_t;

// Collects one SM's sightings, on its thread. All zero is its first state.
typedef struct {
  _Alignas(WS_HOST_LINE_BYTES) ws_sighting_t *seen; // of the cycles in which anything happened
  uint32_t count, room;
  // The counters' events come a cycle late, and complete this one.
  ws_sighting_t pending;
  bool pending_counts;
  ws_sm_t *unpacked; // the probes of an SM that is RTL alone, where the model would have them
} ws_watcher_t;

void ws_watcher_look(ws_watcher_t *watcher, const ws_twins_t *sm);
// Frees its memory, and leaves it all zero.
void ws_watcher_clear(ws_watcher_t *watcher);

// WS_STALLS if the warp is not resident.
ws_stall_e ws_seen_stall(const ws_seen_partition_t *seen, warp_t warp);
const char *ws_stall_name(ws_stall_e stall);

#endif
