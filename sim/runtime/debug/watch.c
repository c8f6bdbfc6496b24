// Watchpoints: the bytes that each one covers, kept up to date cycle by cycle.
#include <inttypes.h>
#include <string.h>

#include "sim/runtime/debug/state.h"

enum { ELEMENTS_SHOWN = 8, WRITER_CYCLES = 4096 }; // a store takes less than that to land

// NULL while the block is not resident.
static const uint8_t *shared_bytes(const ws_watch_t *watch) {
  const ws_cursor_t *r = &ws_debug.sms[watch->owner.sm];
  ws_warp_t warp = ws_warp_in(r->config, r->model, r->sm, watch->owner.slot);
  bool resident =
      r->awake && ws_same_warp(ws_warp_id(&warp), watch->owner) && ws_warp_shared(&warp);
  return resident ? ws_warp_shared(&warp) + watch->address : NULL;
}

void ws_watch_reload(ws_watch_t *watch) {
  watch->changed = false;
  if (watch->shared) {
    const uint8_t *bytes = shared_bytes(watch);
    watch->known = bytes != NULL;
    if (bytes) memcpy(watch->now, bytes, watch->bytes);
  } else {
    watch->known = ws_journal_read(ws_debug.journal, ws_runtime.memory, ws_debug.cycle,
                                   watch->address, watch->now, watch->bytes);
  }
}

void ws_watch_follow(ws_watch_t *watch) {
  bool was_known = watch->known;
  memcpy(watch->before, watch->now, watch->bytes);
  if (watch->shared) ws_watch_reload(watch);
  size_t count = 0;
  const ws_write_t *writes = ws_journal_writes(ws_debug.journal, ws_debug.cycle - 1, &count);
  for (size_t i = 0; !watch->shared && i < count; i++)
    ws_write_overlay(&writes[i], writes[i].after, watch->address, watch->now, watch->bytes);
  watch->changed =
      was_known && watch->known && memcmp(watch->before, watch->now, watch->bytes) != 0;
}

bool ws_watch_make(const char *text, ws_watch_t *watch) {
  ws_warp_t warp;
  ws_scope_t scope = {ws_focus(&warp) ? &warp : NULL, .lane = ws_debug.lane};
  ws_value_t value, last;
  uint32_t count;
  if (!ws_evaluate(text, &scope, &value, &count)) return false;
  if (!value.in_memory)
    return ws_reject("%s is not in memory; watch what an address holds, as in `watch *$arg0` or "
                     "`watch ((float *)$shared)[3]`",
                     text);
  if (value.address >> 32 == WS_LOCAL_WINDOW)
    return ws_reject("local memory cannot be watched; global and shared memory can");
  if ((uint64_t)count * value.type.bytes > WS_MOST_WATCHED)
    return ws_reject("a watchpoint covers at most %d bytes", WS_MOST_WATCHED);
  *watch = (ws_watch_t){value.type, count * value.type.bytes,
                        .shared = ws_is_shared_address(value.address)};
  if (!ws_peek(value.address + watch->bytes - value.type.bytes, value.type, &scope, &last))
    return false;
  watch->address =
      watch->shared ? (uint32_t)value.address : value.address - ws_runtime.memory->window_base;
  if (watch->shared) watch->owner = ws_warp_id(&warp);
  ws_watch_reload(watch);
  return true;
}

// ---- Reports ----

static ws_value_text_t element(const ws_watch_t *watch, const uint8_t *bytes) {
  uint64_t bits = 0;
  memcpy(&bits, bytes, watch->type.bytes);
  return ws_value_text(ws_value_of(watch->type, bits), 0);
}

// Returns the offset of the first element that changed.
static uint32_t say_changes(const ws_watch_t *watch, bool backward) {
  const uint8_t *old = backward ? watch->now : watch->before,
                *new = backward ? watch->before : watch->now;
  uint32_t size = watch->type.bytes, first = 0, changes = 0;
  for (uint32_t at = 0; at < watch->bytes; at += size) {
    if (memcmp(old + at, new + at, size) == 0) continue;
    if (changes == 0) first = at;
    if (++changes > ELEMENTS_SHOWN) continue;
    if (watch->bytes == size)
      ws_say("Old value = %s\nNew value = %s\n", element(watch, old).text,
             element(watch, new).text);
    else
      ws_say("  [%u] %s -> %s\n", at / size, element(watch, old + at).text,
             element(watch, new + at).text);
  }
  if (changes > ELEMENTS_SHOWN) ws_say("  and %u more\n", changes - ELEMENTS_SHOWN);
  return first;
}

// The last of the past cycle's writes to change a byte of this range.
static const ws_write_t *write_to(uint64_t address, uint32_t size) {
  size_t count;
  const ws_write_t *writes = ws_journal_writes(ws_debug.journal, ws_debug.cycle - 1, &count);
  while (count-- > 0) {
    uint64_t before = 0, after = 0;
    ws_write_overlay(&writes[count], writes[count].before, address, (uint8_t *)&before, size);
    ws_write_overlay(&writes[count], writes[count].after, address, (uint8_t *)&after, size);
    if (before != after) return &writes[count];
  }
  return NULL;
}

static void say_instruction(pc_t pc) {
  ws_spot_t spot = ws_spot_at(pc);
  ws_say_line("  ", &spot);
  ws_say("  ");
  ws_say_instruction(pc);
  ws_say("\n");
}

// Memory does not know the thread, so recent accesses are searched for it: those of the SM that
// sent a global write, or of every SM that may hold a block of the cluster.
static ws_suspects_t find_writers(const ws_watch_t *watch, uint64_t address,
                                  const ws_write_t *write) {
  ws_deed_t deed = {.pc = write ? write->pc : 0,
                    .address = (uint32_t)address,
                    .bytes = watch->type.bytes,
                    .writes = true};
  bool anywhere = false;
  if (watch->shared) {
    ws_warp_t owner = ws_warp_in(&ws_runtime.config, ws_debug.sms[ws_debug.sm].model, ws_debug.sm,
                                 watch->owner.slot);
    const uint32_t *dim = deed.cluster_dim = ws_launch_of(&owner)->launch.cluster_dim;
    deed.owner = &watch->owner;
    anywhere = dim[0] > 1 || dim[1] > 1 || dim[2] > 1;
  }
  ws_suspects_t suspects = {0};
  uint64_t now = ws_debug.cycle, first = ws_journal_first(ws_debug.journal);
  if (now - first > WRITER_CYCLES) first = now - WRITER_CYCLES;
  for (uint32_t sm = 0; sm < ws_runtime.options.sms; sm++)
    if (anywhere || sm == ws_debug.sm)
      ws_cursor_find(&ws_debug.scratch, sm, first, now - 1, &deed, &suspects);
  return suspects;
}

void ws_watch_report(const ws_watch_t *watch, bool backward) {
  uint64_t address = watch->address + say_changes(watch, backward);
  const ws_write_t *write = watch->shared ? NULL : write_to(address, watch->type.bytes);
  ws_debug.sm = write ? write->sm : watch->owner.sm;
  ws_suspects_t suspects = find_writers(watch, address, write);
  const ws_suspect_t *s = &suspects.last;
  if (!suspects.found) {
    if (write) ws_say("Written from sm %u by\n", write->sm);
    if (write) say_instruction(write->pc);
    return;
  }
  ws_say("%s block (%u,%u,%u) thread (%u,%u,%u) of sm %u, which dispatched it in cycle %" PRIu64
         ":\n",
         suspects.several ? "Of several recent writers, the latest is" : "Written by",
         s->warp.block[0], s->warp.block[1], s->warp.block[2], s->thread.x, s->thread.y,
         s->thread.z, s->warp.sm, s->cycle);
  say_instruction(s->pc);
  ws_debug.sm = s->warp.sm;
  ws_debug.slot = s->warp.slot;
  ws_debug.lane = s->lane;
}
