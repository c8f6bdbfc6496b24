// Follows the blocks and warps of one SM through its sightings. It charges every cycle of a warp to
// an instruction in the profile, and tells the Perfetto trace what has ended.
#ifndef WS_TB_TRACE_WARPS_H
#define WS_TB_TRACE_WARPS_H

#include "tb/trace/perfetto.h"
#include "tb/trace/profile.h"
#include "tb/trace/sighting.h"

typedef struct {
  ws_kernel_profile_t *kernel; // NULL if the slot is free
  uint32_t id[3];
  uint32_t warps, started, ended;
  bool on_timeline;
  uint64_t since;
} ws_followed_block_t;

typedef struct {
  ws_followed_block_t *block; // NULL if the slot is free
  uint32_t rank;              // in it
  uint64_t started;

  // Its present stall, or WS_STALLS until it is resident.
  ws_stall_e stall;
  pc_t stall_pc;
  uint64_t since;

  pc_t next_pc, last_pc; // to issue, and issued
  uint32_t buffered;
  pc_t producers[WS_MAX(scoreboard_entries)], last_producer;

  thread_mask_t threads, path;
  uint64_t issued_on_path;
  pc_t parked_by[WS_WARP_SIZE]; // for each thread that is off the path
} ws_followed_warp_t;

typedef struct {
  uint32_t sm;
  const ws_config_t *config;
  ws_profile_t *profile;
  ws_perfetto_t *perfetto;      // or NULL
  uint64_t now, idle;           // the latest cycle seen, and how far Perfetto's clock is ahead
  ws_followed_block_t arriving; // taken by the SM, but not yet started
  ws_followed_block_t blocks[WS_MAX(blocks)];
  ws_followed_warp_t warps[WS_MAX(partitions)][WS_MAX(warps)];
} ws_warps_t;

void ws_warps_follow(ws_warps_t *warps, const ws_sighting_t *seen, const ws_session_t *session);
// After a failure or an interruption: ends those that are still running.
void ws_warps_abandon(ws_warps_t *warps);

#endif
