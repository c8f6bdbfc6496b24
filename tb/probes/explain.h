// Turns samples into reports: which signal differs, and what each warp waits for.
#ifndef WS_TB_EXPLAIN_H
#define WS_TB_EXPLAIN_H

#include "cmodel/sm/ws_block_manager.h"
#include "tb/engines/engine.h"
#include "tb/probes/sample.h"

// Adds the names of the running kernels to the session's failure.
void ws_explain_kernels(ws_session_t *session);
// Fails the session with a mismatch between an SM's RTL, as sampled, and its C state.
void ws_explain_mismatch(ws_session_t *session, uint32_t sm, const ws_probe_table_t *table,
                         ws_difference_t difference, const uint32_t *rtl, const void *state);

// What has been seen of an SM's warps. It starts as zeros.
typedef struct {
  struct {
    const ws_probe_info_t *waits; // NULL if the warp has not been seen
    uint64_t pc;
  } warp[WS_MAX(partitions)][WS_MAX(warps)];
  ws_block_manager_t manager;            // as far as it has probes: which block each warp is of
  uint32_t block_ids[WS_MAX(blocks)][3]; // by tag, for the caller to fill in
} ws_sightings_t;

void ws_sightings_add(ws_sightings_t *seen, const ws_probe_table_t *table, const uint32_t *sample);
// Adds the warps to the session's failure, and blames the first one's SM. `seen` has an element for
// each SM.
void ws_explain_waits(ws_session_t *session, const ws_sightings_t *seen);

#endif
