// Decode: turns a fetched word into control fields, with physical registers and addresses.
#ifndef WS_DECODE_H
#define WS_DECODE_H

#include "cmodel/pkg/ws_partition_pkg.h"

enum { WS_DECODE_MEMOS = 2048 };

// What a word says, before its PC and its warp's context are added. This stands for the RTL's
// ws_predecode too.
typedef struct {
  word_t word;
  bool filled, stop, target;
  ordering_t ordering;
  instr_t instr;
} ws_decode_memo_t;

// By PC. It is not hardware: it only saves host time, and all partitions share it.
typedef struct {
  ws_decode_memo_t said[WS_DECODE_MEMOS];
} ws_decode_memos_t;

typedef struct {
  decoded_t decoded_q;
} ws_decode_t;

// The RTL's combinational outputs, which only the ticks of fetch and the warp table need.
typedef struct {
  issue_t stop_o, paired_o;
} ws_decode_out_t;

ws_decode_out_t ws_decode_tick(ws_decode_t *m, const ws_config_t *c, ws_decode_memos_t *memos,
                               lookup_t fetched_i, const word_t *word_i, const word_t *next_word_i,
                               const context_t *context_i);

#endif
