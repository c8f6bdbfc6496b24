// Keeps a board's memory in step with the host's store, and moves as little as it can. It has a
// copy of what the board holds, so it sends only granules that the host has changed, and the
// board's map tells it which ones a kernel has written.
#ifndef WS_BOARD_MIRROR_H
#define WS_BOARD_MIRROR_H

#include "tb/board/board.h"

typedef struct ws_mirror ws_mirror_t;

// The store is from ws_board_make_store, and the board's map must be empty.
ws_mirror_t *ws_mirror_create(ws_board_t *board, ws_store_t *memory);
void ws_mirror_destroy(ws_mirror_t *mirror);

// Before a kernel: maps what is allocated, and sends what has changed. Memory that most kernels
// leave alone waits for the first touch: the heap, the printf buffer and pinned memory.
void ws_mirror_push(ws_mirror_t *mirror);
// While the board holds back an access: brings in this address, if it was left waiting.
bool ws_mirror_bring_in(ws_mirror_t *mirror, uint64_t address);
// After a kernel: fetches what it wrote, except in memory from cudaMalloc.
void ws_mirror_pull(ws_mirror_t *mirror);
// That waits until the host is about to read a range, or to overwrite it.
void ws_mirror_expose(ws_mirror_t *mirror, uint64_t address, uint64_t size, bool overwrites);

#endif
