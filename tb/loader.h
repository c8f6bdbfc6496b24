// Puts a program into the device's memory, and makes launches of its kernels. This is for callers
// that have no CUDA runtime, so a kernel gets no print buffer and no heap.
#ifndef WS_TB_LOADER_H
#define WS_TB_LOADER_H

#include "tb/device.h"

// Allocates, and copies. Returns the physical address, or 0 if there is no room.
uint64_t ws_upload(ws_store_t *memory, ws_alloc_kind_e kind, const void *bytes, size_t size);

typedef struct {
  ws_store_t *memory;
  const ws_program_t *program;
  uint64_t code, constants; // physical
} ws_loaded_t;

typedef struct {
  const ws_symbol_t *kernel;
  uint32_t grid_dim[3], block_dim[3], cluster_dim[3];
  uint32_t dynamic_shared;
  const void *params;
  uint32_t param_bytes;
} ws_call_t;

// Both return false if there is no room. The first relocates the program.
bool ws_place_program(ws_store_t *memory, ws_program_t *program, ws_loaded_t *loaded);
bool ws_prepare_launch(const ws_loaded_t *loaded, const ws_call_t *call, uint32_t sms,
                       ws_launch_t *launch);

// The part of constant bank 0 that follows from the launch, whose banks have their addresses.
ws_launch_constants_t ws_launch_constants(const ws_store_t *memory, const ws_launch_t *launch,
                                          uint32_t sms, uint32_t dynamic_shared);

#endif
