#include "tb/board/mirror.h"

#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"

enum {
  GRANULE = WS_STORE_GRANULE,
  GRANULE_WORDS = GRANULE / 4,
  BROUGHT_IN = 2 * WS_MAP_GRANULES, // granules, at a first touch
  SCAN_WORDS = 64,                  // of the map, that one OR rules out
};

// How a granule on the board relates to the copy.
typedef enum {
  UNKNOWN,
  COPIED,
  WRITTEN, // by a kernel, since the copy was made
} state_e;

typedef enum { KEEP, FETCH, SEND, ZERO } move_e;

// Granules, from `first` up to `end`.
typedef struct {
  uint32_t first, end;
} span_t;

struct ws_mirror {
  ws_serial_link_t *link;
  ws_store_t *memory;
  uint32_t granules, map_words;
  uint32_t *copy;
  uint8_t *states;           // of state_e
  uint32_t *mapped, *wanted; // the words of the board's map, without their written bits
};

ws_mirror_t *ws_mirror_create(ws_board_t *board, ws_store_t *memory) {
  ws_mirror_t *m = ws_alloc(1, sizeof *m);
  uint32_t granules = board->memory_bytes / GRANULE, map_words = granules / WS_MAP_GRANULES;
  *m = (ws_mirror_t){.link = &board->link,
                     .memory = memory,
                     .granules = granules,
                     .map_words = map_words,
                     .copy = ws_alloc(granules, GRANULE),
                     .states = ws_alloc(granules, sizeof *m->states),
                     .mapped = ws_alloc(map_words, sizeof *m->mapped),
                     .wanted = ws_alloc(map_words, sizeof *m->wanted)};
  return m;
}

void ws_mirror_destroy(ws_mirror_t *m) {
  free(m->copy);
  free(m->states);
  free(m->mapped);
  free(m->wanted);
  free(m);
}

static span_t span_of(uint64_t address, uint64_t size) {
  return (span_t){(uint32_t)(address / GRANULE),
                  (uint32_t)((address + size + GRANULE - 1) / GRANULE)};
}

static uint32_t bit_of(uint32_t granule) { return 1U << granule % WS_MAP_GRANULES; }
static bool is_in(const uint32_t *map, uint32_t granule) {
  return map[granule / WS_MAP_GRANULES] & bit_of(granule);
}
static uint32_t map_address(uint32_t word) { return ws_register_address(WS_REG_MAP_0 + word); }
static uint32_t *copy_of(const ws_mirror_t *m, uint32_t granule) {
  return m->copy + (size_t)granule * GRANULE_WORDS;
}
static uint8_t *host_of(const ws_mirror_t *m, uint32_t granule) {
  return ws_store_host(m->memory, (uint64_t)granule * GRANULE);
}

static bool waits_for_touch(ws_alloc_kind_e kind) {
  return kind == WS_ALLOC_HEAP || kind == WS_ALLOC_INTERNAL || kind == WS_ALLOC_PINNED ||
         kind == WS_ALLOC_REGISTERED;
}

// ---- Moving granules ----

// Only the bytes that the kernel changed are taken: the host may have written others meanwhile.
static void fetch(ws_mirror_t *m, span_t span) {
  size_t granules = span.end - span.first;
  uint32_t *fresh = ws_alloc(granules, GRANULE);
  ws_link_read(m->link, span.first * GRANULE, fresh, (uint32_t)granules * GRANULE_WORDS);
  for (uint32_t g = span.first; g < span.end && !ws_link_is_broken(m->link); g++) {
    const uint8_t *now = (uint8_t *)fresh + (size_t)(g - span.first) * GRANULE;
    uint8_t *before = (uint8_t *)copy_of(m, g), *host = host_of(m, g);
    for (int i = 0; i < GRANULE; i++)
      if (now[i] != before[i]) host[i] = before[i] = now[i];
  }
  free(fresh);
}

static void move(ws_mirror_t *m, span_t span, move_e how) {
  if (how == KEEP) return;
  uint32_t address = span.first * GRANULE, words = (span.end - span.first) * GRANULE_WORDS;
  for (uint32_t g = span.first; g < span.end && how != FETCH; g++)
    memcpy(copy_of(m, g), host_of(m, g), GRANULE);
  if (how == FETCH) fetch(m, span);
  if (how == SEND) ws_link_write(m->link, address, copy_of(m, span.first), words);
  if (how == ZERO) ws_link_fill(m->link, address, 0, words);
  memset(m->states + span.first, COPIED, span.end - span.first);
}

// Neighbours that need the same move share frames.
static void move_all(ws_mirror_t *m, span_t span, move_e (*need)(const ws_mirror_t *, uint32_t)) {
  while (span.first < span.end) {
    move_e how = need(m, span.first);
    uint32_t end = span.first + 1;
    while (end < span.end && need(m, end) == how) end++;
    move(m, (span_t){span.first, end}, how);
    span.first = end;
  }
}

static bool host_changed(const ws_mirror_t *m, uint32_t granule) {
  return memcmp(host_of(m, granule), copy_of(m, granule), GRANULE) != 0;
}

static move_e if_kernel_wrote(const ws_mirror_t *m, uint32_t granule) {
  return m->states[granule] == WRITTEN ? FETCH : KEEP;
}

static move_e if_both_wrote(const ws_mirror_t *m, uint32_t granule) {
  return m->states[granule] == WRITTEN && host_changed(m, granule) ? FETCH : KEEP;
}

static move_e if_host_wrote(const ws_mirror_t *m, uint32_t granule) {
  static const uint8_t zeros[GRANULE];
  if (!is_in(m->wanted, granule)) return KEEP;
  if (m->states[granule] != UNKNOWN && !host_changed(m, granule)) return KEEP;
  return memcmp(host_of(m, granule), zeros, GRANULE) == 0 ? ZERO : SEND;
}

// ---- Before a kernel ----

static void push_allocation(ws_mirror_t *m, const ws_allocation_t *a) {
  span_t span = span_of(a->address, a->size);
  for (uint32_t g = span.first; g < span.end; g++) {
    if (!waits_for_touch(a->kind) || is_in(m->mapped, g))
      m->wanted[g / WS_MAP_GRANULES] |= bit_of(g);
    // What a kernel wrote here belonged to memory from cudaMalloc that has since been freed.
    if (a->kind != WS_ALLOC_DEVICE && m->states[g] == WRITTEN) m->states[g] = UNKNOWN;
  }
  if (a->kind == WS_ALLOC_LOCAL) return; // threads write it before they read it
  move_all(m, span, if_both_wrote);
  move_all(m, span, if_host_wrote);
}

static void send_map(ws_mirror_t *m) {
  for (uint32_t first = 0, end; first < m->map_words; first = end + 1) {
    for (end = first; end < m->map_words && m->wanted[end] != m->mapped[end];) end++;
    ws_link_write(m->link, map_address(first), m->wanted + first, end - first);
    for (uint32_t g = first * WS_MAP_GRANULES; g < end * WS_MAP_GRANULES; g++)
      if (!is_in(m->wanted, g)) m->states[g] = UNKNOWN;
  }
  memcpy(m->mapped, m->wanted, m->map_words * sizeof *m->mapped);
}

void ws_mirror_push(ws_mirror_t *m) {
  memset(m->wanted, 0, m->map_words * sizeof *m->wanted);
  for (size_t i = 0; i < m->memory->live_count; i++) push_allocation(m, &m->memory->live[i]);
  send_map(m);
}

// ---- During it ----

// That of the allocation which has this granule, or an empty one.
static span_t span_around(const ws_store_t *memory, uint64_t granule) {
  for (size_t i = 0; i < memory->live_count; i++) {
    span_t span = span_of(memory->live[i].address, memory->live[i].size);
    if (granule >= span.first && granule < span.end) return span;
  }
  return (span_t){0};
}

// The kernel's written bits stand still while it is held back, and are kept.
bool ws_mirror_bring_in(ws_mirror_t *m, uint64_t address) {
  uint32_t granule = (uint32_t)(address / GRANULE), first = granule / BROUGHT_IN * BROUGHT_IN;
  span_t span = span_around(m->memory, granule);
  if (!span.end || is_in(m->mapped, granule)) return false;
  if (span.first < first) span.first = first;
  if (span.end > first + BROUGHT_IN) span.end = first + BROUGHT_IN;

  uint32_t words[BROUGHT_IN / WS_MAP_GRANULES], word = first / WS_MAP_GRANULES;
  for (uint32_t g = span.first; g < span.end; g++) m->wanted[g / WS_MAP_GRANULES] |= bit_of(g);
  move_all(m, span, if_host_wrote);
  ws_link_read(m->link, map_address(word), words, WS_COUNT_OF(words));
  for (size_t i = 0; i < WS_COUNT_OF(words); i++)
    words[i] |= m->mapped[word + i] = m->wanted[word + i];
  ws_link_write(m->link, map_address(word), words, WS_COUNT_OF(words));
  return true;
}

// ---- After it ----

static void note_written(ws_mirror_t *m, uint32_t first, uint32_t count) {
  uint32_t words[SCAN_WORDS];
  if (ws_link_or(m->link, map_address(first), count) >> WS_MAP_GRANULES == 0) return;
  ws_link_read(m->link, map_address(first), words, count);
  ws_link_write(m->link, map_address(first), m->mapped + first, count);
  for (uint32_t g = 0; g < count * WS_MAP_GRANULES; g++)
    if (words[g / WS_MAP_GRANULES] >> WS_MAP_GRANULES & bit_of(g))
      m->states[first * WS_MAP_GRANULES + g] = WRITTEN;
}

void ws_mirror_pull(ws_mirror_t *m) {
  for (uint32_t first = 0, count; first < m->map_words; first += count ? count : 1) {
    for (count = 0; count < SCAN_WORDS && first + count < m->map_words && m->mapped[first + count];)
      count++;
    if (count) note_written(m, first, count);
  }
  for (size_t i = 0; i < m->memory->live_count; i++) {
    const ws_allocation_t *a = &m->memory->live[i];
    span_t span = span_of(a->address, a->size);
    if (a->kind == WS_ALLOC_LOCAL)
      memset(m->states + span.first, UNKNOWN, span.end - span.first);
    else if (a->kind != WS_ALLOC_DEVICE)
      move_all(m, span, if_kernel_wrote);
  }
}

void ws_mirror_expose(ws_mirror_t *m, uint64_t address, uint64_t size, bool overwrites) {
  const ws_allocation_t *a = ws_store_find(m->memory, address);
  if (!a || a->kind != WS_ALLOC_DEVICE) return;
  uint64_t end = address + size < a->address + a->size ? address + size : a->address + a->size;
  span_t span = span_of(address, end - address);
  for (uint32_t g = span.first; g < span.end && overwrites; g++) {
    uint64_t start = (uint64_t)g * GRANULE;
    if (start >= address && start + GRANULE <= end) m->states[g] = UNKNOWN;
  }
  move_all(m, span, if_kernel_wrote);
}
