// Writes FST, GTKWave's waveform format. Changes are kept by signal, and go to the
// file a block at a time, so memory does not grow with the run.
#ifndef WS_TB_FST_H
#define WS_TB_FST_H

#include "cmodel/util/text.h"

typedef struct ws_fst ws_fst_t;
typedef uint32_t ws_signal_t; // numbered from 1, in the order of declaration

// Time counts in ticks of half a nanosecond.
enum { WS_FST_TICK_PS = 500, WS_FST_TEXT = 0, WS_FST_MOST_BITS = 1 << 15 };

// The file takes its name when it is closed. Returns NULL, with errno set, if it cannot be written.
ws_fst_t *ws_fst_open(const char *path, uint64_t most_bytes);
// Returns false, with errno set, if any write has failed. An older file is then as it was.
bool ws_fst_close(ws_fst_t *fst, uint64_t last_tick);
void ws_fst_discard(ws_fst_t *fst);

// Declare every signal before the first change. Dots divide a path into scopes, and the signals of
// a scope come together. `bits` may be WS_FST_TEXT; `alias` is 0, or a signal to give another name.
ws_signal_t ws_fst_declare(ws_fst_t *fst, const char *path, uint32_t bits, ws_signal_t alias);

// Each signal's changes come in order of time. Different threads may set different signals.
// The bits are given least significant first, as bytes,
void ws_fst_set_bits(ws_fst_t *fst, ws_signal_t signal, uint64_t tick, const void *bytes);
// or most significant first, as the characters 0 and 1.
void ws_fst_set_digits(ws_fst_t *fst, ws_signal_t signal, uint64_t tick, const char *digits);
void ws_fst_set_text(ws_fst_t *fst, ws_signal_t signal, uint64_t tick, const char *text);
// Bits become z, and text becomes empty.
void ws_fst_set_unknown(ws_fst_t *fst, ws_signal_t signal, uint64_t tick);
// Whether the latest values of two signals are both known, and differ.
bool ws_fst_differ(const ws_fst_t *fst, ws_signal_t a, ws_signal_t b);
// The latest value of a signal of text.
ws_text_t ws_fst_text(const ws_fst_t *fst, ws_signal_t signal);

// Both promise that no later change is before this tick, and may write a block. Call the first
// often while recording, and the second to cross a stretch with no changes.
void ws_fst_advance(ws_fst_t *fst, uint64_t tick);
void ws_fst_jump(ws_fst_t *fst, uint64_t tick);

// After either of these, nothing more is written.
typedef struct {
  bool full;         // the next block would have passed most_bytes
  int error;         // errno of a write that failed, or 0
  uint64_t end_tick; // of what has been written
} ws_fst_state_t;

ws_fst_state_t ws_fst_state(const ws_fst_t *fst);

#endif
