// The device's memory: one backing store, and the list of what is allocated in it.
//
// Physical addresses are given out in allocation order, so they are the same in every run. They
// come round again only when a region is used up. Code and constant banks lie below 256 MiB, and
// everything else above. Address 0 is unmapped, and so is a gap after every allocation. Memory
// starts as zeros, and costs the host nothing until it is touched.
//
// A generic address is window_base + the physical address. The window is reserved in the host's
// address space too: managed and pinned allocations are the host's own pages there, and a host
// access to any other part of it crashes, as it would beside a GPU.
#ifndef WS_TB_MEMORY_H
#define WS_TB_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  WS_STORE_GRANULE = 256, // allocations start on one, and may be accessed to the end of one
  WS_STORE_CHUNK = 1 << 20,
  WS_STORE_FREED_KEPT = 256, // freed allocations that messages can still name
};

typedef enum {
  WS_ALLOC_CODE,
  WS_ALLOC_CONSTANT,   // a constant bank
  WS_ALLOC_DEVICE,     // cudaMalloc
  WS_ALLOC_SYMBOL,     // __device__ variables
  WS_ALLOC_LOCAL,      // the threads' local memory
  WS_ALLOC_HEAP,       // malloc in a kernel
  WS_ALLOC_INTERNAL,   // the printf buffer and the like
  WS_ALLOC_MANAGED,    // cudaMallocManaged and __managed__ variables
  WS_ALLOC_PINNED,     // cudaMallocHost
  WS_ALLOC_REGISTERED, // cudaHostRegister: an alias of memory that the program owns
} ws_alloc_kind_e;

typedef struct {
  uint64_t address, size; // physical; the size is the one asked for
  ws_alloc_kind_e kind;
  bool freed;
  uint8_t *host;    // where its first byte is kept
  uint8_t *written; // a bit for each byte, or NULL if all count as written
} ws_allocation_t;

// Where a granule's bytes are kept.
typedef enum { WS_HOME_NONE, WS_HOME_STORE, WS_HOME_WINDOW, WS_HOME_ALIAS } ws_home_e;

// Others may read window_base, size, capacity and used, and set track_writes.
typedef struct {
  uint64_t window_base, size; // size is 1 << address_bits, and window_base a multiple of it
  uint64_t capacity, used;    // bytes that can be allocated above 256 MiB, and that are
  bool track_writes;          // whether later WS_ALLOC_DEVICE allocations start as unwritten
  uint8_t *store, *window;
  uint8_t *chunk_home, *granule_home; // of ws_home_e: whole chunks in one, the rest in the other
  uint64_t bounds[3];                 // the region for code runs up to [1], and the other from it
  uint64_t next[2];                   // where each region's next search starts
  ws_allocation_t *live;              // in order of address
  size_t live_count, live_room;
  ws_allocation_t freed[WS_STORE_FREED_KEPT]; // a ring
  size_t freed_count;
} ws_store_t;

// Returns NULL if the host will not reserve the address space.
ws_store_t *ws_store_create(unsigned address_bits);
// Before the first allocation: moves the two regions, so that they fit a board's memory.
void ws_store_confine(ws_store_t *memory, uint64_t start, uint64_t code_end, uint64_t end);
void ws_store_destroy(ws_store_t *memory);

// These return the physical address, or 0 if there is no room.
uint64_t ws_store_allocate(ws_store_t *memory, ws_alloc_kind_e kind, uint64_t size);
uint64_t ws_store_alias(ws_store_t *memory, void *host, uint64_t size);
// Returns false unless a live allocation starts at this address.
bool ws_store_free(ws_store_t *memory, uint64_t address);

// The live allocation that holds this byte, by its exact size, or NULL. This result and the next
// last until something is allocated or freed.
const ws_allocation_t *ws_store_find(const ws_store_t *memory, uint64_t address);
// The allocation, live or freed, that holds this byte or lies closest to it; NULL if there is none.
const ws_allocation_t *ws_store_nearest(const ws_store_t *memory, uint64_t address);
// Places a generic address for a message: "4 bytes past the end of 400 bytes from cudaMalloc at
// 0x200010000000".
void ws_store_describe(const ws_store_t *memory, uint64_t generic, char *text, size_t room);

// These copy a range that lies in one live allocation, and return false for any other.
bool ws_store_read(const ws_store_t *memory, uint64_t address, void *data, uint64_t size);
bool ws_store_write(ws_store_t *memory, uint64_t address, const void *data, uint64_t size);

// For finding reads of uninitialised memory. ws_store_write marks what it writes.
void ws_store_mark_written(ws_store_t *memory, uint64_t address, uint64_t size);
// The host writes managed memory unseen. So this fills it with a pattern, and a word that still
// holds the pattern counts as unwritten.
void ws_store_poison(ws_store_t *memory, uint64_t address);
// Whether no byte of this range has been written.
bool ws_store_is_untouched(const ws_allocation_t *allocation, uint64_t address, uint64_t size);

uint8_t *ws_store_alias_host(const ws_store_t *memory, uint64_t address);

// Where the byte at a physical address is kept, or NULL if it is unmapped. The pointer is good
// for the whole of the address's granule, so one call serves a sector or a cache line.
static inline uint8_t *ws_store_host(const ws_store_t *memory, uint64_t address) {
  if (address >= memory->size) return NULL;
  int home = memory->chunk_home[address / WS_STORE_CHUNK] |
             memory->granule_home[address / WS_STORE_GRANULE];
  if (home == WS_HOME_STORE) return memory->store + address;
  if (home == WS_HOME_WINDOW) return memory->window + address;
  return home == WS_HOME_ALIAS ? ws_store_alias_host(memory, address) : NULL;
}

#endif
