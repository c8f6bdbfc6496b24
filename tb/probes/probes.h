// The lists of probes.def and ports.def, made into tables for one configuration. A table relates
// members of a C struct to signals of the RTL, which cross the shim as an array of 32-bit words.
#ifndef WS_TB_PROBES_H
#define WS_TB_PROBES_H

#include "cmodel/config/config.h"

typedef enum {
  WS_PROBE_VALUE,
  // Under a mask, which is the probe before it.
  WS_PROBE_BITS,
  WS_PROBE_BYTES,
  WS_PROBE_LANES,
  // Conditions: the probes from here up to `end` count only if it holds.
  WS_PROBE_WHEN,
  WS_PROBE_WHEN_IS,
  WS_PROBE_WHEN_BIT,
  WS_PROBE_ON_HANG, // has no signal
  WS_PROBE_WAITS,   // its signal is a pc
} ws_probe_kind_e;

enum { WS_NO_PROBE = -1 };

// What comparing needs is kept apart from what explaining needs, so that it stays in the cache.
typedef struct {
  uint8_t kind, size; // a ws_probe_kind_e, and the bytes in C
  uint16_t constant;  // for WHEN_IS and WHEN_BIT; the warp for WAITS
  uint32_t offset;    // in the C struct
  uint32_t word;      // in the array
  uint32_t end;       // the next probe that is not inside this one
} ws_probe_t;

typedef struct {
  char *block, *signal;         // as in C: "partition[1].decode", "decoded_q.pc"; the SM is ""
  char *rtl_block, *rtl_signal; // "g_partition[1].u_partition.u_decode", "decoded_q.pc"
  const char *stem, *reason;
  bool is_flag;                 // a bool in C
  uint32_t overshoot;           // of a WAITS: how many instructions too far its pc is
  int32_t partition;            // or -1
  int32_t parent;               // the condition that it is inside
  int32_t about_warp, about_pc; // of a condition: the probes that name its instruction
} ws_probe_info_t;

typedef struct {
  ws_probe_t *probes;
  ws_probe_info_t *info;
  uint32_t count, words;
} ws_probe_table_t;

typedef enum {
  WS_TABLE_INPUTS,  // of ws_sm_in_t
  WS_TABLE_OUTPUTS, // of ws_sm_out_t
  WS_TABLE_INSIDE,  // of ws_sm_t
  WS_TABLES
} ws_table_e;

typedef struct {
  ws_probe_table_t table[WS_TABLES];
} ws_probes_t;

void ws_probes_init(ws_probes_t *probes, const ws_config_t *config);
void ws_probes_free(ws_probes_t *probes);

bool ws_signal_has_field(const char *signal, const char *field);
// The probe of the ticket's warp inside a link's `valid`, or WS_NO_PROBE. Its entry's is the next.
int32_t ws_probe_ticket(const ws_probe_table_t *table, uint32_t valid);

static inline bool ws_probe_is_condition(const ws_probe_t *probe) {
  return probe->kind >= WS_PROBE_WHEN && probe->kind <= WS_PROBE_ON_HANG;
}

#endif
