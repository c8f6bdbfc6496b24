// Draws one twin of one SM: turns its samples, cycle by cycle, into the values of its rows.
#ifndef WS_TB_PEN_H
#define WS_TB_PEN_H

#include "tb/engines/engine.h"
#include "tb/waves/fst.h"
#include "tb/waves/rows.h"

typedef struct ws_caption ws_caption_t;

enum { WS_MOST_TICKETS = 32 }; // of a warp: the bits of an entry_mask_t

typedef struct {
  ws_fst_t *fst; // NULL if the SM lacks this twin
  const ws_rows_t *rows;
  const ws_session_t *session; // for the running kernels' code
  char *scope;                 // "sm3.rtl"
  ws_signal_t first;           // of the row of rank 0
  uint64_t tick;
  bool *drawn;            // by row: whether it has a value in this cycle
  ws_caption_t *captions; // of instructions seen lately
  // By the ticket that it was dispatched with, the pc that a result belongs to; 0 if unknown.
  uint32_t pcs[WS_MAX(partitions)][WS_MAX(warps)][WS_MOST_TICKETS];
} ws_pen_t;

// Declares the rows, within a scope that it takes over.
void ws_pen_init(ws_pen_t *pen, ws_fst_t *fst, const ws_rows_t *rows, const ws_session_t *session,
                 char *scope);
void ws_pen_free(ws_pen_t *pen);
// What lockstep would not compare is drawn as unknown: payloads that are not valid, and lanes that
// are not active. With no samples, everything is.
void ws_pen_draw(ws_pen_t *pen, uint32_t *const *samples, uint64_t tick);

static inline ws_signal_t ws_pen_signal(const ws_pen_t *pen, const ws_row_t *row) {
  return pen->first + row->rank;
}

// Makes a user's text fit for a viewer, in place.
void ws_pen_clean(char *text);

#endif
