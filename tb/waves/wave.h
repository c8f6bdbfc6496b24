// A waveform of some SMs: an FST file, and the GTKWave layout beside it. Cycle n starts at n ns.
#ifndef WS_TB_WAVE_H
#define WS_TB_WAVE_H

#include "tb/engines/twins.h"
#include "tb/waves/pen.h"
#include "tb/waves/vcd.h"

typedef enum { WS_TWIN_RTL, WS_TWIN_MODEL, WS_TWINS } ws_twin_e;

typedef struct {
  _Alignas(WS_HOST_LINE_BYTES) ws_pen_t pens[WS_TWINS];
  ws_signal_t mismatch;         // 0 unless it has both twins
  uint32_t *samples[WS_TABLES]; // of the model
  ws_vcd_t vcd;                 // its fst is NULL unless every signal of the RTL is recorded
} ws_wave_sm_t;

typedef struct {
  const char *path;
  const ws_session_t *session;
  ws_fst_t *fst;
  ws_blocks_t blocks;
  ws_rows_t rows;
  ws_signal_t clock, kernel;
  ws_set_t shown;
  ws_wave_sm_t *sms; // by number
  uint64_t end;      // the cycle after the last one
  bool drawing;      // since the last skip
} ws_wave_t;

// Where the layout leads its reader.
typedef struct {
  uint32_t sm;
  uint64_t marker;   // a cycle
  int32_t partition; // the one that starts unfolded, unless the rows on top have their own
  // On top go the rows in which the twins end up differing. If there are none, those of the
  // innermost block that Verilator names in `assertion`, or else those whose paths begin with
  // `rows`, under the heading `event`.
  const char *assertion;
  const char *event; // what happens at the marker, or NULL if that is simply the failure
  char rows[48];
} ws_focus_t;

static inline uint64_t ws_tick_of(uint64_t cycle) { return cycle * (1000 / WS_FST_TICK_PS); }

// Those that return a bool return false, with errno set, if a file cannot be written.
// `blocks` is a list as --wave-blocks takes it, or NULL.
bool ws_wave_open(ws_wave_t *wave, const char *path, const ws_session_t *session,
                  const ws_probes_t *probes, const char *blocks);
// Before the first cycle. With `whole_rtl`, the SM's shim must be one that is built for waves.
void ws_wave_add_sm(ws_wave_t *wave, const ws_twins_t *sm, bool whole_rtl);
// On the SM's thread, as an observer's `cycle`.
void ws_wave_draw(ws_wave_t *wave, const ws_twins_t *sm);
// After the SMs have been drawn in these cycles. Adds the clock and the kernel's name.
void ws_wave_pass(ws_wave_t *wave, uint64_t first_cycle, uint64_t end_cycle);
// Leaves out the cycles before this one.
void ws_wave_skip(ws_wave_t *wave, uint64_t cycle);
// The next row in which an SM's twins now differ, or NULL. `after` is NULL for the first. Of a
// signal with lanes, it gives only the first lane that differs.
const ws_row_t *ws_wave_next_difference(const ws_wave_t *wave, const ws_wave_sm_t *sm,
                                        const ws_row_t *after);
bool ws_wave_close(ws_wave_t *wave, ws_focus_t focus);
void ws_wave_discard(ws_wave_t *wave);

#endif
