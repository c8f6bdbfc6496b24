// The recent past of the whole chip, for the debugger: snapshots of each SM's C model, the inputs
// that it has had since, and what each write to global memory replaced. Unlike the history behind a
// failure's waveform, it can be entered at any cycle, and it has cycles that count and no others.
#ifndef WS_TB_DEBUG_TIMELINE_H
#define WS_TB_DEBUG_TIMELINE_H

#include "cmodel/sm/ws_sm.h"
#include "tb/device.h"
#include "tb/engines/observer.h"

// It keeps at least `depth` cycles.
ws_timeline_t *ws_timeline_create(uint32_t sms, uint64_t depth);
// Forgets everything before this cycle, which the device has yet to run.
void ws_timeline_restart(ws_timeline_t *timeline, uint64_t cycle);
// Records no more.
void ws_timeline_stop(ws_timeline_t *timeline);

// The cycles in [first, end] can be looked at; the device has yet to run the last of them.
uint64_t ws_timeline_first(const ws_timeline_t *timeline);
uint64_t ws_timeline_end(const ws_timeline_t *timeline);

// ---- The SMs ----

ws_observer_t ws_timeline_observer(ws_timeline_t *timeline);

typedef struct {
  uint64_t cycle;
  ws_sm_t *model; // before the cycle's eval; NULL if the SM sleeps until the next snapshot
} ws_timeline_snapshot_t;

// The latest that is no later than this cycle.
ws_timeline_snapshot_t ws_timeline_snapshot(const ws_timeline_t *timeline, uint32_t sm,
                                            uint64_t cycle);
const ws_sm_in_t *ws_timeline_input(const ws_timeline_t *timeline, uint32_t sm, uint64_t cycle);

// ---- Global memory ----

typedef struct {
  uint64_t cycle, address; // physical
  uint32_t bytes, sm;
  pc_t pc;
  uint8_t before[WS_SECTOR_BYTES], after[WS_SECTOR_BYTES];
} ws_write_t;

void ws_timeline_add_write(ws_timeline_t *timeline, const ws_write_t *write);
// Those of one cycle, in order.
const ws_write_t *ws_timeline_writes(const ws_timeline_t *timeline, uint64_t cycle, size_t *count);
// Copies the part of `side`, a write's before or after, that lies in a range of memory.
void ws_write_overlay(const ws_write_t *write, const uint8_t *side, uint64_t address,
                      uint8_t *range, uint32_t size);
// Memory as it was at the start of a cycle. False if some of it is not allocated.
bool ws_timeline_read(const ws_timeline_t *timeline, const ws_store_t *memory, uint64_t cycle,
                      uint64_t address, uint8_t *bytes, uint32_t size);

#endif
