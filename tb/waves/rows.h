// The rows of a waveform that the probes give: their values, and text that is worked out from them.
// Every twin of every SM has the same rows.
#ifndef WS_TB_ROWS_H
#define WS_TB_ROWS_H

#include "tb/probes/probes.h"
#include "tb/waves/blocks.h"
#include "tb/waves/labels.h"

typedef enum {
  WS_ROW_BITS,
  WS_ROW_LABEL,       // an enum
  WS_ROW_LANES,       // the first few as text; a WS_ROW_LANE follows for each
  WS_ROW_LANE,        // unknown while it is not active
  WS_ROW_INSTRUCTION, // that a link carries; its WS_ROW_SOURCE follows
  WS_ROW_SOURCE,
  WS_ROW_STALL, // one for each warp of a partition
} ws_row_e;

typedef struct {
  ws_row_e kind;
  char *path;               // the block, a dot and the name
  const char *block, *name; // "partition[1].decode", "decoded_q.instr.opcode"
  uint32_t bits;            // or WS_FST_TEXT
  const ws_labels_t *labels;
  const ws_probe_info_t *info; // of the first probe that gives it
  int32_t instruction;         // the row that says what its link carries, or WS_NO_ROW
  uint32_t rank;               // in the order of the paths
} ws_row_t;

enum { WS_NO_ROW = -1 };

// What a probe gives. Several may give the same row, under different conditions.
typedef struct {
  int32_t value, instruction; // rows
  int32_t stall;              // the reason, if the probe is a mask of stalled warps, or else -1
  int32_t unit;               // of lanes: the probe that names their instruction's unit
  int32_t warp_rows;          // of such a mask: the row of warp 0
  int32_t ticket;             // of a link: the probe of its ticket's warp; the entry's is next
} ws_probe_rows_t;

typedef struct {
  const ws_probes_t *probes;
  ws_row_t *list; // in pipeline order
  uint32_t count;
  uint32_t *by_rank;
  ws_probe_rows_t *of_probe[WS_TABLES];
} ws_rows_t;

void ws_rows_init(ws_rows_t *rows, const ws_probes_t *probes, const ws_config_t *config,
                  ws_blocks_t *blocks);
void ws_rows_free(ws_rows_t *rows);

#endif
