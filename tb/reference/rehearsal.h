// One launch, run on func over a private copy of memory, with a record of who touched what.
#ifndef WS_TB_REHEARSAL_H
#define WS_TB_REHEARSAL_H

#include "tb/check/state.h"

// Some threads that have touched a cell, and are not ordered among themselves. It stands for every
// pair of these warps and lanes, at the latest of their times, so it errs towards finding a race.
typedef struct {
  uint32_t block; // its index in the grid, plus 1; 0 for no threads, WS_MANY_BLOCKS for several
  uint32_t time, warps, lanes;
} ws_party_t;

#define WS_MANY_BLOCKS UINT32_MAX

// A word of memory; or a byte, in a granule that has had a narrower access.
typedef struct {
  ws_party_t writers, readers;
  uint32_t pc;         // of the last write
  uint32_t copy_group; // of a cp.async, from 1; otherwise 0
  uint8_t operation;   // of the writers: the kind of atomic, if they are atomics
  bool loose;          // its value depends on their order
} ws_cell_t;

typedef struct {
  uint64_t key;       // a physical address; shared and local memory lie above those
  uint32_t block;     // whose shared or local memory it is now
  uint32_t cell_size; // in bytes
  ws_cell_t *cells;   // NULL until a thread touches it
  uint8_t bytes[WS_STORE_GRANULE];
} ws_granule_t;

typedef struct {
  uint32_t number; // as in a party
  order_t order;
  uint32_t settled; // the time after its last barrier for all threads
  uint32_t copies_closed[BLOCK_WARPS], copies_landed[BLOCK_WARPS]; // in groups
} ws_resident_t;

typedef struct {
  const ws_launch_t *launch;
  const ws_store_t *memory;
  ws_granule_t **granules; // a hash table
  size_t count, places, size;
  ws_resident_t *residents; // by slot
  uint32_t resident_count;
  uint64_t strong_accesses, polls;

  const char *doubt; // why no result is certain, or NULL
  uint64_t doubt_pc; // or 0
} ws_rehearsal_t;

// Rehearses the session's latest launch.
ws_rehearsal_t *ws_rehearse(const ws_session_t *session);
void ws_rehearsal_free(ws_rehearsal_t *rehearsal);

// For races.c, which follows func's events.
ws_granule_t *ws_rehearsal_granule(ws_rehearsal_t *rehearsal, uint64_t key);
void ws_rehearsal_doubt(ws_rehearsal_t *rehearsal, const char *why, uint64_t pc);
void ws_rehearsal_access(void *self, const ws_func_place_t *place, const ws_func_access_t *access);
void ws_rehearsal_sync(void *self, const ws_func_place_t *place, const ws_func_sync_t *sync);

#endif
