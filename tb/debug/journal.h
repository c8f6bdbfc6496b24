// The recent past of the whole chip, for the debugger: snapshots of each SM's C model, the inputs
// that it has had since, and what each write to global memory replaced. Unlike the history behind a
// failure's waveform, it can be entered at any cycle, and it has cycles that count and no others.
#ifndef WS_TB_DEBUG_JOURNAL_H
#define WS_TB_DEBUG_JOURNAL_H

#include "cmodel/sm/ws_sm.h"
#include "tb/device.h"
#include "tb/engines/observer.h"

// It keeps at least `depth` cycles.
ws_journal_t *ws_journal_create(uint32_t sms, uint64_t depth);
// Forgets everything before this cycle, which the device has yet to run.
void ws_journal_restart(ws_journal_t *journal, uint64_t cycle);
// Records no more.
void ws_journal_stop(ws_journal_t *journal);

// The cycles in [first, end] can be looked at; the device has yet to run the last of them.
uint64_t ws_journal_first(const ws_journal_t *journal);
uint64_t ws_journal_end(const ws_journal_t *journal);

// ---- The SMs ----

ws_observer_t ws_journal_observer(ws_journal_t *journal);

typedef struct {
  uint64_t cycle;
  ws_sm_t *model; // before the cycle's eval; NULL if the SM sleeps until the next snapshot
} ws_journal_snapshot_t;

// The latest that is no later than this cycle.
ws_journal_snapshot_t ws_journal_snapshot(const ws_journal_t *journal, uint32_t sm, uint64_t cycle);
const ws_sm_in_t *ws_journal_input(const ws_journal_t *journal, uint32_t sm, uint64_t cycle);

// ---- Global memory ----

typedef struct {
  uint64_t cycle, address; // physical
  uint32_t bytes, sm;
  pc_t pc;
  uint8_t before[WS_SECTOR_BYTES], after[WS_SECTOR_BYTES];
} ws_write_t;

void ws_journal_add_write(ws_journal_t *journal, const ws_write_t *write);
// Those of one cycle, in order.
const ws_write_t *ws_journal_writes(const ws_journal_t *journal, uint64_t cycle, size_t *count);
// Copies the part of `side`, a write's before or after, that lies in a range of memory.
void ws_write_overlay(const ws_write_t *write, const uint8_t *side, uint64_t address,
                      uint8_t *range, uint32_t size);
// Memory as it was at the start of a cycle. False if some of it is not allocated.
bool ws_journal_read(const ws_journal_t *journal, const ws_store_t *memory, uint64_t cycle,
                     uint64_t address, uint8_t *bytes, uint32_t size);

#endif
