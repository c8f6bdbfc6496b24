// Turns the VCD text in which Verilator reports every signal of one SM into signals of an FST file,
// so that they lie beside the probes.
#ifndef WS_TB_VCD_H
#define WS_TB_VCD_H

#include "tb/waves/blocks.h"
#include "tb/waves/bytes.h"
#include "tb/waves/fst.h"

// Fill in the first four, and leave the rest zero.
typedef struct {
  ws_fst_t *fst;
  uint32_t sm;
  ws_signal_t clock; // stands in for each clk_i, as the text gives one moment of each cycle
  ws_blocks_t *blocks;

  uint64_t tick;        // the caller's, for the changes that follow
  ws_bytes_t line;      // the start of one that the last piece of text cut short
  ws_bytes_t scope;     // as a path, with a dot after each part
  ws_signal_t *signals; // by the number that a VCD code spells; 0 for one that is left out
  size_t signal_count;
} ws_vcd_t;

// Takes the next piece of text. `vcd` is a ws_vcd_t.
void ws_vcd_take(void *vcd, const char *text, size_t length);
void ws_vcd_free(ws_vcd_t *vcd);

#endif
