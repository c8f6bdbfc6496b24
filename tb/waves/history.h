// What it takes to run an SM's recent past again: snapshots of its state, and its inputs since.
// An SM's outputs follow from these alone, so a replay touches neither the chip nor the program.
#ifndef WS_TB_HISTORY_H
#define WS_TB_HISTORY_H

#include "tb/engines/twins.h"
#include "tb/waves/bytes.h"

// How the SM's clock relates to the session's cycles, from this clock on.
typedef struct {
  uint64_t clock, cycle;
  bool counted;
} ws_moment_t;

// A snapshot, and the log of what followed it.
typedef struct {
  uint64_t serial;        // from 1; 0 if this place is free
  ws_moment_t start, end; // the latter once the next has begun
  ws_sm_t *model;         // in the first epoch there is no need: the model starts as zeros
  void *rtl;
  ws_bytes_t log;
} ws_epoch_t;

enum { WS_EPOCHS = 4 }; // the latest two, and two from when the SM last made progress

// All zero is the empty history.
typedef struct {
  _Alignas(WS_HOST_LINE_BYTES) uint32_t resting; // the handshakes that need no entry in the log
  uint32_t steps;                                // cycles that have run in this epoch
  ws_epoch_t *now;
  ws_moment_t moment; // the latest
  ws_epoch_t epochs[WS_EPOCHS];

  // From the readings of the SM's counter of instructions.
  bool reading;
  uint32_t instructions;
  uint64_t read_at;
  uint64_t moved_from, moved_until; // the last instruction that has been counted lies between these
} ws_history_t;

// An observer's `begin` and `cycle`, for an array with a history for each SM.
void ws_history_begin(void *histories, const ws_twins_t *sm);
void ws_history_cycle(void *histories, const ws_twins_t *sm);
// Forgets everything, and frees it.
void ws_history_clear(ws_history_t *history);

// Calls `see` as an observer's `cycle`, for those of these cycles that the history reaches and that
// count or fail. Unless every cycle is asked for, the model skips those in which it only waits.
typedef struct {
  uint64_t first_cycle, last_cycle;
  bool every_cycle;
  void (*see)(void *self, const ws_twins_t *sm);
  void *self;
} ws_replay_t;

// Leaves the SM as it was.
void ws_history_replay(const ws_history_t *history, const ws_twins_t *sm, ws_replay_t replay);
// It cannot if the RTL has state that a copy does not capture, such as a string or a queue.
bool ws_history_can_replay(const ws_twins_t *sm);

// A replay can show this many cycles before the last instruction, however long ago that was.
enum { WS_CYCLES_OF_LEAD = 400 };

#endif
