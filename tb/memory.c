// The backing store is two reservations of the whole physical address space: the window, which the
// program can see, and the store, which it cannot. Pages are opened as they are allocated.
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#endif
#include "tb/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cmodel/isa/abi.h"

// Clear of what Linux and the sanitizers use, so that printed pointers repeat from run to run.
#define PREFERRED_WINDOW UINT64_C(0x200000000000)
#define LOW_START UINT64_C(0x10000)
#define LOW_END (UINT64_C(1) << WS_PC_BITS)
#define MOST_CAPACITY (UINT64_C(80) << 30) // an H100's
// The largest page of any host. Memory that the host shares is aligned to it on every host.
#define SHARED_ALIGN UINT64_C(0x10000)
#define GAP UINT64_C(1024)

static uint64_t round_down(uint64_t value, uint64_t unit) { return value & ~(unit - 1); }
static uint64_t round_up(uint64_t value, uint64_t unit) {
  return round_down(value + unit - 1, unit);
}
static uint64_t page_size(void) { return (uint64_t)sysconf(_SC_PAGESIZE); }
static uint64_t end_of(const ws_allocation_t *a) { return a->address + a->size; }
static uint64_t mapped_start(const ws_allocation_t *a) {
  return round_down(a->address, WS_STORE_GRANULE);
}
static uint64_t mapped_end(const ws_allocation_t *a) {
  return round_up(end_of(a), WS_STORE_GRANULE);
}
static bool is_low(ws_alloc_kind_e kind) {
  return kind == WS_ALLOC_CODE || kind == WS_ALLOC_CONSTANT;
}

static ws_home_e home_of(ws_alloc_kind_e kind) {
  if (kind == WS_ALLOC_REGISTERED) return WS_HOME_ALIAS;
  return kind == WS_ALLOC_MANAGED || kind == WS_ALLOC_PINNED ? WS_HOME_WINDOW : WS_HOME_STORE;
}

static uint8_t *reserve(uint64_t hint, uint64_t size, int protection) {
  void *at = (void *)(uintptr_t)hint; // NOLINT(performance-no-int-to-ptr)
  at = mmap(at, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return at == MAP_FAILED ? NULL : at;
}

static void release(uint8_t *start, uint64_t size) {
  if (start && size) munmap(start, size);
}

static uint8_t *reserve_window(uint64_t size) {
  uint8_t *window = reserve(PREFERRED_WINDOW, size, PROT_NONE);
  if (!window || (uintptr_t)window % size == 0) return window;
  release(window, size);
  uint8_t *twice = reserve(0, 2 * size, PROT_NONE);
  if (!twice) return NULL;
  uint64_t before = round_up((uintptr_t)twice, size) - (uintptr_t)twice;
  release(twice, before);
  release(twice + before + size, size - before);
  return twice + before;
}

void ws_store_confine(ws_store_t *memory, uint64_t start, uint64_t code_end, uint64_t end) {
  memory->next[0] = memory->bounds[0] = start;
  memory->next[1] = memory->bounds[1] = code_end;
  memory->bounds[2] = end;
  memory->capacity = end - code_end < MOST_CAPACITY ? end - code_end : MOST_CAPACITY;
}

ws_store_t *ws_store_create(unsigned address_bits) {
  ws_store_t *memory = calloc(1, sizeof *memory);
  if (!memory) return NULL;
  memory->size = UINT64_C(1) << address_bits;
  ws_store_confine(memory, LOW_START, LOW_END, memory->size);
  memory->window = reserve_window(memory->size);
  memory->window_base = (uintptr_t)memory->window;
  memory->store = reserve(0, memory->size, PROT_NONE);
  memory->chunk_home = reserve(0, memory->size / WS_STORE_CHUNK, PROT_READ | PROT_WRITE);
  memory->granule_home = reserve(0, memory->size / WS_STORE_GRANULE, PROT_READ | PROT_WRITE);
  if (memory->window && memory->store && memory->chunk_home && memory->granule_home) return memory;
  ws_store_destroy(memory);
  return NULL;
}

void ws_store_destroy(ws_store_t *memory) {
  if (!memory) return;
  release(memory->window, memory->size);
  release(memory->store, memory->size);
  release(memory->chunk_home, memory->size / WS_STORE_CHUNK);
  release(memory->granule_home, memory->size / WS_STORE_GRANULE);
  for (size_t i = 0; i < memory->live_count; i++) free(memory->live[i].written);
  free(memory->live);
  free(memory);
}

// The index of the first live allocation whose granules end after this address.
static size_t first_after(const ws_store_t *memory, uint64_t address) {
  size_t low = 0, high = memory->live_count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (mapped_end(&memory->live[middle]) > address)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

// The lowest aligned address in [from, end) with `size` free bytes and a gap on both sides, or 0.
static uint64_t first_fit(const ws_store_t *memory, uint64_t from, uint64_t end, uint64_t size,
                          uint64_t align) {
  uint64_t address = round_up(from, align);
  for (size_t i = first_after(memory, address - GAP); i < memory->live_count; i++) {
    if (address + size + GAP <= mapped_start(&memory->live[i])) break;
    uint64_t after = round_up(mapped_end(&memory->live[i]) + GAP, align);
    if (after > address) address = after;
  }
  return address + size + GAP <= end ? address : 0;
}

// Searching on from the last allocation keeps freed addresses unmapped for as long as possible.
static uint64_t place(ws_store_t *memory, ws_alloc_kind_e kind, uint64_t size) {
  bool low = is_low(kind);
  if (size > (low ? LOW_END : memory->capacity - memory->used)) return 0;
  uint64_t align = home_of(kind) == WS_HOME_WINDOW ? SHARED_ALIGN : WS_STORE_GRANULE;
  uint64_t *next = &memory->next[low ? 0 : 1];
  uint64_t start = memory->bounds[low ? 0 : 1], end = memory->bounds[low ? 1 : 2];
  size = round_up(size, align);
  uint64_t address = first_fit(memory, *next, end, size, align);
  if (!address) address = first_fit(memory, start, end, size, align);
  if (address) *next = address + size + GAP;
  return address;
}

static void set_home(ws_store_t *memory, const ws_allocation_t *a, ws_home_e home) {
  uint64_t end = mapped_end(a);
  for (uint64_t at = mapped_start(a); at < end;) {
    bool whole = at % WS_STORE_CHUNK == 0 && end - at >= WS_STORE_CHUNK;
    if (whole)
      memory->chunk_home[at / WS_STORE_CHUNK] = (uint8_t)home;
    else
      memory->granule_home[at / WS_STORE_GRANULE] = (uint8_t)home;
    at += whole ? WS_STORE_CHUNK : WS_STORE_GRANULE;
  }
}

static uint64_t enter(ws_store_t *memory, ws_allocation_t a) {
  if (memory->live_count == memory->live_room) {
    size_t room = 2 * memory->live_room + 16;
    ws_allocation_t *live = realloc(memory->live, room * sizeof *live);
    if (!live) {
      free(a.written);
      return 0;
    }
    memory->live = live;
    memory->live_room = room;
  }
  size_t i = first_after(memory, a.address);
  memmove(&memory->live[i + 1], &memory->live[i], (memory->live_count++ - i) * sizeof a);
  memory->live[i] = a;
  set_home(memory, &a, home_of(a.kind));
  if (!is_low(a.kind)) memory->used += a.size;
  return a.address;
}

uint64_t ws_store_allocate(ws_store_t *memory, ws_alloc_kind_e kind, uint64_t size) {
  if (size == 0) size = 1;
  uint64_t address = place(memory, kind, size);
  if (!address) return 0;
  uint8_t *base = home_of(kind) == WS_HOME_WINDOW ? memory->window : memory->store;
  // Opening the gap after a neighbour too makes the two one of the host's limited mappings.
  size_t next = first_after(memory, address);
  bool joins = next > 0 && home_of(memory->live[next - 1].kind) == home_of(kind);
  uint64_t first = round_down(joins ? end_of(&memory->live[next - 1]) : address, SHARED_ALIGN);
  uint64_t last = round_up(address + size, SHARED_ALIGN);
  if (mprotect(base + first, last - first, PROT_READ | PROT_WRITE) != 0) return 0;
  ws_allocation_t a = {.address = address, .size = size, .kind = kind, .host = base + address};
  if (memory->track_writes && kind == WS_ALLOC_DEVICE) {
    a.written = calloc(size / 8 + 1, 1);
    if (!a.written) return 0;
  }
  return enter(memory, a);
}

uint64_t ws_store_alias(ws_store_t *memory, void *host, uint64_t size) {
  // The same offset in a granule keeps the alignment, and keeps every granule in one host page.
  uint64_t offset = (uintptr_t)host % WS_STORE_GRANULE;
  if (size == 0 || size > memory->capacity) return 0;
  uint64_t address = place(memory, WS_ALLOC_REGISTERED, offset + size);
  if (!address) return 0;
  ws_allocation_t a = {
      .address = address + offset, .size = size, .kind = WS_ALLOC_REGISTERED, .host = host};
  return enter(memory, a);
}

// Zeros a range, and gives its whole pages back to the host.
static void clear(uint8_t *start, uint64_t size) {
  uint64_t head = round_up((uintptr_t)start, page_size()) - (uintptr_t)start;
  uint64_t pages = head < size ? round_down(size - head, page_size()) : 0;
  if (pages && madvise(start + head, pages, MADV_DONTNEED) == 0) {
    memset(start, 0, head);
    memset(start + head + pages, 0, size - head - pages);
  } else {
    memset(start, 0, size);
  }
}

bool ws_store_free(ws_store_t *memory, uint64_t address) {
  size_t i = first_after(memory, address);
  if (i == memory->live_count || memory->live[i].address != address) return false;
  ws_allocation_t a = memory->live[i];
  memmove(&memory->live[i], &memory->live[i + 1], (--memory->live_count - i) * sizeof a);
  set_home(memory, &a, WS_HOME_NONE);
  if (home_of(a.kind) == WS_HOME_STORE) clear(a.host, mapped_end(&a) - a.address);
  if (home_of(a.kind) == WS_HOME_WINDOW) clear(a.host, round_up(a.size, SHARED_ALIGN));
  free(a.written);
  if (is_low(a.kind)) return true; // each launch's bank would push the program's out of the ring
  memory->used -= a.size;
  memory->freed[memory->freed_count++ % WS_STORE_FREED_KEPT] =
      (ws_allocation_t){.address = a.address, .size = a.size, .kind = a.kind, .freed = true};
  return true;
}

static uint64_t distance(const ws_allocation_t *a, uint64_t address) {
  if (address < a->address) return a->address - address;
  return address < end_of(a) ? 0 : address - end_of(a) + 1;
}

const ws_allocation_t *ws_store_find(const ws_store_t *memory, uint64_t address) {
  size_t i = first_after(memory, address);
  if (i == memory->live_count || distance(&memory->live[i], address) != 0) return NULL;
  return &memory->live[i];
}

static const ws_allocation_t *closer(const ws_allocation_t *best, const ws_allocation_t *other,
                                     uint64_t address) {
  return !best || distance(other, address) < distance(best, address) ? other : best;
}

const ws_allocation_t *ws_store_nearest(const ws_store_t *memory, uint64_t address) {
  const ws_allocation_t *best = NULL;
  size_t i = first_after(memory, address);
  if (i > 0) best = &memory->live[i - 1];
  if (i < memory->live_count) best = closer(best, &memory->live[i], address);
  for (size_t age = 1; age <= memory->freed_count && age <= WS_STORE_FREED_KEPT; age++)
    best = closer(best, &memory->freed[(memory->freed_count - age) % WS_STORE_FREED_KEPT], address);
  return best;
}

void ws_store_describe(const ws_store_t *memory, uint64_t generic, char *text, size_t room) {
  static const char *const origins[] = {
      [WS_ALLOC_CODE] = "of code",
      [WS_ALLOC_CONSTANT] = "of constant memory",
      [WS_ALLOC_DEVICE] = "from cudaMalloc",
      [WS_ALLOC_SYMBOL] = "of __device__ variables",
      [WS_ALLOC_LOCAL] = "of local memory",
      [WS_ALLOC_HEAP] = "of device heap",
      [WS_ALLOC_INTERNAL] = "that the runtime owns",
      [WS_ALLOC_MANAGED] = "of managed memory",
      [WS_ALLOC_PINNED] = "of pinned host memory",
      [WS_ALLOC_REGISTERED] = "of registered host memory",
  };
  uint64_t address = generic - memory->window_base;
  const ws_allocation_t *a = address < memory->size ? ws_store_nearest(memory, address) : NULL;
  if (!a) {
    snprintf(text, room, "%s",
             generic < LOW_START      ? "a null pointer, or an offset from one"
             : address < memory->size ? "in device memory, where nothing is allocated"
                                      : "not in device memory: a host pointer, or a wild one");
    return;
  }
  const char *relation = "into";
  uint64_t offset = address - a->address;
  if (address < a->address) {
    relation = "before";
    offset = a->address - address;
  } else if (address >= end_of(a)) {
    relation = "past the end of";
    offset = address - end_of(a);
  }
  snprintf(text, room, "%" PRIu64 " bytes %s %" PRIu64 " bytes %s at 0x%" PRIx64 "%s", offset,
           relation, a->size, origins[a->kind], memory->window_base + a->address,
           a->freed ? ", already freed" : "");
}

uint8_t *ws_store_alias_host(const ws_store_t *memory, uint64_t address) {
  const ws_allocation_t *a = &memory->live[first_after(memory, address)];
  return a->host + ((ptrdiff_t)address - (ptrdiff_t)a->address);
}

static const ws_allocation_t *find_range(const ws_store_t *memory, uint64_t address,
                                         uint64_t size) {
  const ws_allocation_t *a = ws_store_find(memory, address);
  return a && size <= end_of(a) - address ? a : NULL;
}

bool ws_store_read(const ws_store_t *memory, uint64_t address, void *data, uint64_t size) {
  const ws_allocation_t *a = find_range(memory, address, size);
  if (a && size) memmove(data, a->host + (address - a->address), size);
  return a != NULL;
}

bool ws_store_write(ws_store_t *memory, uint64_t address, const void *data, uint64_t size) {
  const ws_allocation_t *a = find_range(memory, address, size);
  if (!a) return false;
  if (size) memmove(a->host + (address - a->address), data, size);
  ws_store_mark_written(memory, address, size);
  return true;
}

void ws_store_mark_written(ws_store_t *memory, uint64_t address, uint64_t size) {
  const ws_allocation_t *a = memory->track_writes ? ws_store_find(memory, address) : NULL;
  if (!a || !a->written) return;
  uint64_t first = address - a->address;
  for (uint64_t i = first; i < a->size && i - first < size; i++)
    a->written[i / 8] |= (uint8_t)(1U << i % 8);
}

static const uint8_t poison[] = {0xe1, 0xc3, 0xa5, 0xff}; // as a float, a NaN

void ws_store_poison(ws_store_t *memory, uint64_t address) {
  const ws_allocation_t *a = memory->track_writes ? ws_store_find(memory, address) : NULL;
  for (uint64_t i = 0; a && i < a->size; i += sizeof poison)
    memcpy(a->host + i, poison, sizeof poison);
}

static bool is_written(const ws_allocation_t *a, uint64_t i) {
  if (a->kind == WS_ALLOC_MANAGED)
    return memcmp(a->host + round_down(i, sizeof poison), poison, sizeof poison) != 0;
  return !a->written || a->written[i / 8] >> i % 8 & 1;
}

bool ws_store_is_untouched(const ws_allocation_t *allocation, uint64_t address, uint64_t size) {
  uint64_t first = address - allocation->address;
  for (uint64_t i = first; i < allocation->size && i - first < size; i++)
    if (is_written(allocation, i)) return false;
  return true;
}
