#include "tb/debug/journal.h"

#include <stdlib.h>

#include "tb/engines/sms.h"

// Snapshots are further apart than this only if they would take more than that.
enum { LEAST_INTERVAL = 4096, SNAPSHOT_BYTES = 256 << 20 };

typedef struct {
  uint64_t cycle; // from which it holds
  ws_sm_in_t in;
} input_t;

// An SM's thread adds to its own track.
typedef struct {
  _Alignas(WS_HOST_LINE_BYTES) ws_journal_snapshot_t *snapshots;
  input_t *inputs;
  size_t snapshot_count, input_count;
} track_t;

struct ws_journal {
  uint32_t sms;
  uint64_t depth, interval, first, end, trimmed_at;
  bool stopped;
  track_t *tracks;
  ws_write_t *writes;
  size_t write_count;
};

// ---- Arrays whose items start with their cycles, and are in that order ----

static size_t count_before(const void *items, size_t count, size_t size, uint64_t cycle) {
  size_t low = 0;
  while (low < count) {
    size_t middle = (low + count) / 2;
    if (*(const uint64_t *)((const char *)items + middle * size) < cycle)
      low = middle + 1;
    else
      count = middle;
  }
  return low;
}

#define COUNT_BEFORE(items, count, cycle) count_before(items, count, sizeof *(items), cycle)

static void drop(void *items, size_t *count, size_t size, size_t dropped) {
  *count -= dropped;
  if (dropped) memmove(items, (char *)items + dropped * size, *count * size);
}

static void drop_snapshots(track_t *track, size_t dropped) {
  for (size_t i = 0; i < dropped; i++) free(track->snapshots[i].model);
  drop(track->snapshots, &track->snapshot_count, sizeof *track->snapshots, dropped);
}

// ---- Its extent ----

ws_journal_t *ws_journal_create(uint32_t sms, uint64_t depth) {
  ws_journal_t *t = ws_alloc(1, sizeof *t);
  uint64_t interval = depth / (SNAPSHOT_BYTES / sizeof(ws_sm_t) / sms + 1);
  *t = (ws_journal_t){sms, depth, interval > LEAST_INTERVAL ? interval : LEAST_INTERVAL,
                      .tracks = ws_alloc_aligned(sms, sizeof *t->tracks)};
  return t;
}

void ws_journal_restart(ws_journal_t *t, uint64_t cycle) {
  for (track_t *track = t->tracks; track < t->tracks + t->sms; track++) {
    drop_snapshots(track, track->snapshot_count);
    track->input_count = 0;
  }
  t->write_count = 0;
  t->first = t->end = t->trimmed_at = cycle;
}

void ws_journal_stop(ws_journal_t *t) { t->stopped = true; }
uint64_t ws_journal_first(const ws_journal_t *t) { return t->first; }
uint64_t ws_journal_end(const ws_journal_t *t) { return t->end; }

// A track keeps the snapshot from which `first` is reached, and the input that holds there.
static void trim(ws_journal_t *t) {
  for (track_t *track = t->tracks; track < t->tracks + t->sms; track++) {
    size_t older = COUNT_BEFORE(track->snapshots, track->snapshot_count, t->first + 1);
    if (older < 2) continue;
    drop_snapshots(track, older - 1);
    older = COUNT_BEFORE(track->inputs, track->input_count, track->snapshots[0].cycle + 1);
    drop(track->inputs, &track->input_count, sizeof *track->inputs, older ? older - 1 : 0);
  }
  drop(t->writes, &t->write_count, sizeof *t->writes,
       COUNT_BEFORE(t->writes, t->write_count, t->first));
  t->trimmed_at = t->end;
}

// ---- The SMs ----

static const ws_journal_snapshot_t *last_snapshot(const track_t *track) {
  return track->snapshot_count ? &track->snapshots[track->snapshot_count - 1] : NULL;
}

static void begin(void *self, const ws_twins_t *sm) {
  ws_journal_t *t = self;
  track_t *track = &t->tracks[sm->number];
  const ws_journal_snapshot_t *last = last_snapshot(track);
  if (t->stopped || sm->kind != WS_CYCLE_COUNTED) return;
  if (last && last->model && sm->cycle - last->cycle < t->interval) return;
  ws_sm_t *copy = ws_alloc_aligned(1, sizeof *copy);
  *copy = *sm->model;
  WS_APPEND(track->snapshots, track->snapshot_count, (ws_journal_snapshot_t){sm->cycle, copy});
}

static void cycle(void *self, const ws_twins_t *sm) {
  ws_journal_t *t = self;
  track_t *track = &t->tracks[sm->number];
  const ws_sm_in_t *in = &sm->ports->in;
  if (t->stopped || sm->kind != WS_CYCLE_COUNTED) return;
  // Padding that differs only costs an entry.
  const void *last = track->input_count ? &track->inputs[track->input_count - 1].in : NULL;
  if (last && memcmp(last, (const void *)in, sizeof *in) == 0) return;
  WS_APPEND(track->inputs, track->input_count, (input_t){sm->cycle, *in});
}

static bool gather(void *self, ws_sms_t *sms) {
  ws_journal_t *t = self;
  if (t->stopped || sms->batch.kind != WS_CYCLE_COUNTED) return true;
  for (uint32_t sm = 0; sm < t->sms; sm++) {
    track_t *track = &t->tracks[sm];
    const ws_journal_snapshot_t *last = last_snapshot(track);
    if (!ws_set_has(&sms->batch.running, sm) && last && last->model &&
        t->end - last->cycle >= t->interval)
      WS_APPEND(track->snapshots, track->snapshot_count, (ws_journal_snapshot_t){t->end, NULL});
  }
  t->end = sms->session->totals.cycles;
  if (t->end - t->first > t->depth) t->first = t->end - t->depth;
  if (t->end - t->trimmed_at >= t->interval) trim(t);
  return true;
}

ws_observer_t ws_journal_observer(ws_journal_t *t) {
  return (ws_observer_t){t, .every_cycle = true, .begin = begin, .cycle = cycle, .gather = gather};
}

ws_journal_snapshot_t ws_journal_snapshot(const ws_journal_t *t, uint32_t sm, uint64_t cycle) {
  const track_t *track = &t->tracks[sm];
  size_t count = COUNT_BEFORE(track->snapshots, track->snapshot_count, cycle + 1);
  return count ? track->snapshots[count - 1] : (ws_journal_snapshot_t){0};
}

const ws_sm_in_t *ws_journal_input(const ws_journal_t *t, uint32_t sm, uint64_t cycle) {
  const track_t *track = &t->tracks[sm];
  return &track->inputs[COUNT_BEFORE(track->inputs, track->input_count, cycle + 1) - 1].in;
}

// ---- Global memory ----

void ws_journal_add_write(ws_journal_t *t, const ws_write_t *write) {
  if (!t->stopped) WS_APPEND(t->writes, t->write_count, *write);
}

const ws_write_t *ws_journal_writes(const ws_journal_t *t, uint64_t cycle, size_t *count) {
  size_t first = COUNT_BEFORE(t->writes, t->write_count, cycle);
  *count = COUNT_BEFORE(t->writes, t->write_count, cycle + 1) - first;
  return *count ? &t->writes[first] : NULL;
}

void ws_write_overlay(const ws_write_t *write, const uint8_t *side, uint64_t address,
                      uint8_t *range, uint32_t size) {
  if (write->address >= address + size || address >= write->address + write->bytes) return;
  for (uint32_t i = 0; i < write->bytes; i++)
    if (write->address + i - address < size) range[write->address + i - address] = side[i];
}

// It undoes the later writes, newest first.
bool ws_journal_read(const ws_journal_t *t, const ws_store_t *memory, uint64_t cycle,
                     uint64_t address, uint8_t *bytes, uint32_t size) {
  for (uint32_t i = 0; i < size; i++) {
    const uint8_t *byte = ws_store_host(memory, address + i);
    if (!byte) return false;
    bytes[i] = *byte;
  }
  for (size_t i = t->write_count; i > 0 && t->writes[i - 1].cycle >= cycle; i--)
    ws_write_overlay(&t->writes[i - 1], t->writes[i - 1].before, address, bytes, size);
  return true;
}
