#include "tb/waves/history.h"

#include <stddef.h>
#include <stdlib.h>

// An epoch ends after this many cycles of work, which take over a hundred times as long as a
// snapshot, or when its log is this large.
enum { MODEL_STEPS = 1 << 18, RTL_STEPS = 1 << 15, LOG_BYTES = 1 << 20 };

// ---- The log. An entry is followed by the payloads that are valid, or else by a moment. ----

// Until the next entry, the ready inputs stay as they are, and none is valid.
typedef struct __attribute__((packed)) {
  uint32_t clock; // from the epoch's start
  uint16_t handshakes;
} log_entry_t;

enum { LAUNCH = 1, ANSWER = 2, PEER = 4, COUNTER = 8, ANY_VALID = 15 };
enum { REPORT_READY = 16, REQUEST_READY = 32, PEER_READY = 64, COUNTER_READY = 128 };
enum { IS_MOMENT = 256 };

#define PAYLOAD(member)                                                                            \
  { offsetof(ws_sm_in_t, member), sizeof((ws_sm_in_t){0}.member) }
static const struct {
  size_t offset, size;
} payloads[] = {PAYLOAD(launch_i), PAYLOAD(mem_rsp_i), PAYLOAD(peer_i), PAYLOAD(counter_req_i)};

static uint32_t handshakes_of(const ws_sm_in_t *in) {
  return (uint32_t)(in->launch_i.valid * LAUNCH + in->mem_rsp_i.valid * ANSWER +
                    in->peer_i.valid * PEER + in->counter_req_i.valid * COUNTER +
                    in->report_rdy_i.ready * REPORT_READY +
                    in->mem_req_rdy_i.ready * REQUEST_READY + in->peer_rdy_i.ready * PEER_READY +
                    in->counter_rsp_rdy_i.ready * COUNTER_READY);
}

static void lower_valids(ws_sm_in_t *in) {
  in->launch_i.valid = in->mem_rsp_i.valid = in->peer_i.valid = in->counter_req_i.valid = false;
}

static inline void add_entry(ws_epoch_t *epoch, uint64_t clock, uint32_t handshakes) {
  log_entry_t entry = {(uint32_t)(clock - epoch->start.clock), (uint16_t)handshakes};
  ws_bytes_add(&epoch->log, &entry, sizeof entry);
}

static const uint8_t *read_inputs(const uint8_t *log, uint32_t handshakes, ws_sm_in_t *in) {
  in->report_rdy_i.ready = handshakes & REPORT_READY;
  in->mem_req_rdy_i.ready = handshakes & REQUEST_READY;
  in->peer_rdy_i.ready = handshakes & PEER_READY;
  in->counter_rsp_rdy_i.ready = handshakes & COUNTER_READY;
  for (uint32_t i = 0; i < WS_COUNT_OF(payloads); i++) {
    if (!ws_has(handshakes, i)) continue;
    memcpy((char *)in + payloads[i].offset, log, payloads[i].size);
    log += payloads[i].size;
  }
  return log;
}

// ---- Snapshots ----

// A model has room for the largest configuration. What it leaves untouched costs its copies no
// memory either.
static void copy_changed_pages(void *to, const void *from, size_t size) {
  enum { PAGE = 4096 };
  for (size_t at = 0; at < size; at += PAGE) {
    size_t length = size - at < PAGE ? size - at : PAGE;
    if (memcmp((char *)to + at, (const char *)from + at, length) != 0)
      memcpy((char *)to + at, (const char *)from + at, length);
  }
}

static void copy_model(void *to, const void *from, const ws_config_t *c) {
  size_t gap = offsetof(ws_sm_t, partition) + c->partitions * sizeof(ws_partition_t);
  size_t rest = offsetof(ws_sm_t, partition) + WS_MAX(partitions) * sizeof(ws_partition_t);
  copy_changed_pages(to, from, gap);
  copy_changed_pages((char *)to + rest, (const char *)from + rest, sizeof(ws_sm_t) - rest);
}

static ws_shim_state_t rtl_state(const ws_twins_t *sm) {
  return sm->rtl.shim ? sm->rtl.shim->state(sm->rtl.rig) : (ws_shim_state_t){0};
}

bool ws_history_can_replay(const ws_twins_t *sm) { return !sm->rtl.shim || rtl_state(sm).size; }

static void *copy_rtl(void *to, const ws_twins_t *sm) {
  ws_shim_state_t state = rtl_state(sm);
  if (!state.size) return NULL;
  return memcpy(to ? to : ws_resize(NULL, state.size, 1), state.bytes, state.size);
}

static void restore_rtl(const ws_twins_t *sm, const void *from) {
  ws_shim_state_t state = rtl_state(sm);
  if (state.size) memcpy(state.bytes, from, state.size);
}

// ---- Recording ----

static bool holds_last_progress(const ws_history_t *h, const ws_epoch_t *epoch) {
  return epoch->serial && epoch->start.cycle <= h->moved_until &&
         epoch->end.cycle + WS_CYCLES_OF_LEAD > h->moved_from;
}

// The first place that can be spared, so that most runs use only two; or else the oldest.
static ws_epoch_t *place_for_epoch(ws_history_t *h) {
  ws_epoch_t *oldest = h->epochs;
  for (ws_epoch_t *epoch = h->epochs; epoch < h->epochs + WS_EPOCHS; epoch++) {
    if (epoch != h->now && !holds_last_progress(h, epoch)) return epoch;
    if (epoch->serial < oldest->serial) oldest = epoch;
  }
  return oldest;
}

static void begin_epoch(ws_history_t *h, const ws_twins_t *sm) {
  uint64_t serial = h->now ? h->now->serial + 1 : 1;
  if (h->now) h->now->end = h->moment;
  ws_epoch_t *epoch = h->now = place_for_epoch(h);
  epoch->serial = serial;
  epoch->start = h->moment;
  epoch->log.size = 0;
  epoch->rtl = copy_rtl(epoch->rtl, sm);
  if (sm->model && serial > 1) {
    if (!epoch->model) epoch->model = ws_alloc_pages(1, sizeof(ws_sm_t));
    copy_model(epoch->model, sm->model, sm->config);
  }
  h->steps = 0;
  h->resting = IS_MOMENT;
}

static uint64_t cycle_at(ws_moment_t moment, uint64_t clock) {
  return moment.cycle + (moment.counted ? clock - moment.clock : 0);
}

void ws_history_begin(void *histories, const ws_twins_t *sm) {
  ws_history_t *h = (ws_history_t *)histories + sm->number;
  bool counted = sm->kind == WS_CYCLE_COUNTED;
  bool is_over = !h->now || h->steps >= (sm->rtl.shim ? RTL_STEPS : MODEL_STEPS) ||
                 h->now->log.size >= LOG_BYTES || sm->clock - h->now->start.clock > INT32_MAX;
  if (!is_over && counted == h->moment.counted && sm->cycle == cycle_at(h->moment, sm->clock))
    return;
  h->moment = (ws_moment_t){sm->clock, sm->cycle, counted};
  if (is_over) {
    begin_epoch(h, sm);
  } else {
    add_entry(h->now, sm->clock, IS_MOMENT);
    ws_bytes_add(&h->now->log, &h->moment, sizeof h->moment);
  }
}

// The chip reads an SM's counters every few thousand cycles, which shows whether it still moves.
static void watch_counter_port(ws_history_t *h, const ws_twins_t *sm) {
  const counter_req_t *request = &sm->ports->in.counter_req_i;
  const counter_rsp_t *answer = &sm->ports->out->counter_rsp_o;
  if (h->reading && answer->valid) {
    if (answer->value != h->instructions) h->moved_from = h->read_at, h->moved_until = sm->cycle;
    h->instructions = answer->value;
    h->read_at = sm->cycle;
    h->reading = false;
  }
  h->reading |= request->valid && request->index == WS_COUNTER_WARP_INSTRUCTIONS &&
                sm->ports->out->counter_req_rdy_o.ready;
}

// Kept out of line, so that a cycle with nothing to log saves no registers.
__attribute__((noinline)) static void log_inputs(ws_history_t *h, const ws_twins_t *sm,
                                                 uint32_t handshakes) {
  const ws_sm_in_t *in = &sm->ports->in;
  add_entry(h->now, sm->clock, handshakes);
#pragma GCC unroll 4
  for (uint32_t i = 0; i < WS_COUNT_OF(payloads); i++)
    if (ws_has(handshakes, i))
      ws_bytes_add(&h->now->log, (const char *)in + payloads[i].offset, payloads[i].size);
  if (handshakes & COUNTER || h->reading) watch_counter_port(h, sm);
  h->resting = h->reading ? IS_MOMENT : handshakes & ~(uint32_t)ANY_VALID;
}

void ws_history_cycle(void *histories, const ws_twins_t *sm) {
  ws_history_t *h = (ws_history_t *)histories + sm->number;
  uint32_t handshakes = handshakes_of(&sm->ports->in);
  h->steps++;
  if (handshakes != h->resting) log_inputs(h, sm, handshakes);
}

void ws_history_clear(ws_history_t *h) {
  for (ws_epoch_t *epoch = h->epochs; epoch < h->epochs + WS_EPOCHS; epoch++) {
    if (epoch->model) ws_free_pages(epoch->model, 1, sizeof(ws_sm_t));
    free(epoch->rtl);
    free(epoch->log.data);
  }
  *h = (ws_history_t){0};
}

// ---- Replaying ----

typedef struct {
  ws_twins_t sm;
  ws_replay_t wanted;
  ws_sm_ports_t ports;
  ws_observers_t observers;
  uint64_t next_cycle; // of the moment to come; an SM that slept until then did not see time stop
  bool ended;
} player_t;

static void pass_on(void *self, const ws_twins_t *sm) {
  player_t *p = self;
  bool counts = sm->kind == WS_CYCLE_COUNTED && sm->cycle < p->next_cycle;
  if (!counts && !sm->failure.kind) return;
  p->ended = sm->cycle >= p->wanted.last_cycle;
  if (sm->cycle >= p->wanted.first_cycle && sm->cycle <= p->wanted.last_cycle)
    p->wanted.see(p->wanted.self, sm);
}

static uint64_t cycles_to_skip(const player_t *p, uint64_t clock) {
  const ws_twins_t *sm = &p->sm;
  uint64_t most = clock - sm->clock, idle = ws_twins_idle_cycles(sm);
  if (p->wanted.every_cycle && sm->kind == WS_CYCLE_COUNTED && sm->cycle < p->next_cycle) {
    uint64_t unwanted = sm->cycle < p->wanted.first_cycle ? p->wanted.first_cycle - sm->cycle : 0;
    if (unwanted < most) most = unwanted;
  }
  return idle < most ? idle : most;
}

static void play_until(player_t *p, uint64_t clock) {
  ws_twins_t *sm = &p->sm;
  while (!p->ended && sm->clock < clock) {
    uint64_t skipped = cycles_to_skip(p, clock);
    if (skipped) {
      ws_twins_skip(sm, skipped);
    } else {
      p->observers.rtl_probes = sm->cycle >= p->wanted.first_cycle;
      if (!ws_twins_cycle(sm)) p->ended = true;
      lower_valids(&p->ports.in);
    }
  }
}

static void play_up_to(player_t *p, ws_moment_t moment) {
  p->next_cycle = moment.cycle;
  play_until(p, moment.clock);
  p->next_cycle = UINT64_MAX;
  p->sm.cycle = moment.cycle;
  p->sm.kind = moment.counted ? WS_CYCLE_COUNTED : WS_CYCLE_HIDDEN;
}

static void play_log(player_t *p, const ws_epoch_t *epoch) {
  play_up_to(p, epoch->start);
  for (size_t at = 0; !p->ended && at < epoch->log.size;) {
    log_entry_t entry;
    memcpy(&entry, epoch->log.data + at, sizeof entry);
    at += sizeof entry;
    if (entry.handshakes == IS_MOMENT) {
      ws_moment_t moment;
      memcpy(&moment, epoch->log.data + at, sizeof moment);
      at += sizeof moment;
      play_up_to(p, moment);
    } else {
      play_until(p, epoch->start.clock + entry.clock);
      const uint8_t *end = read_inputs(epoch->log.data + at, entry.handshakes, &p->ports.in);
      at = (size_t)(end - epoch->log.data);
    }
  }
}

static const ws_epoch_t *epoch_numbered(const ws_history_t *h, uint64_t serial) {
  for (const ws_epoch_t *epoch = h->epochs; serial && epoch < h->epochs + WS_EPOCHS; epoch++)
    if (epoch->serial == serial) return epoch;
  return NULL;
}

// The oldest that lasts until this cycle.
static const ws_epoch_t *first_epoch_for(const ws_history_t *h, uint64_t cycle) {
  const ws_epoch_t *best = h->now;
  for (const ws_epoch_t *epoch = h->epochs; epoch < h->epochs + WS_EPOCHS; epoch++)
    if (epoch->serial && epoch->serial < best->serial && epoch->end.cycle >= cycle) best = epoch;
  return best;
}

static void rewind_to(player_t *p, const ws_epoch_t *epoch) {
  ws_twins_t *sm = &p->sm;
  restore_rtl(sm, epoch->rtl);
  if (sm->model && epoch->serial > 1) copy_model(sm->model, epoch->model, sm->config);
  sm->clock = sm->rtl.shim || epoch->serial > 1 ? epoch->start.clock : 0;
  sm->kind = WS_CYCLE_HIDDEN;
}

void ws_history_replay(const ws_history_t *h, const ws_twins_t *live, ws_replay_t replay) {
  if (!h->now) return;
  player_t *p = ws_alloc_aligned(1, sizeof *p);
  *p = (player_t){*live, replay, .observers = {{{.self = p, .cycle = pass_on}}, .count = 1}};
  p->sm.model = live->model ? ws_alloc_aligned(1, sizeof(ws_sm_t)) : NULL;
  p->sm.ports = &p->ports;
  p->sm.observers = &p->observers;
  p->sm.failure.kind = WS_FAILURE_NONE;
  p->ports.in.sm_id_i = (uint8_t)live->number;
  p->ports.out = live->model ? &p->sm.model->out : &p->sm.rtl.out;
  void *present = copy_rtl(NULL, live);
  if (live->rtl.shim) live->rtl.shim->set_replaying(live->rtl.rig, true);

  const ws_epoch_t *epoch = first_epoch_for(h, replay.first_cycle);
  rewind_to(p, epoch);
  while (epoch && !p->ended) {
    play_log(p, epoch);
    if (epoch == h->now) play_until(p, live->clock + (live->failure.kind != WS_FAILURE_NONE));
    const ws_epoch_t *next = epoch_numbered(h, epoch->serial + 1);
    if (!next && epoch != h->now) play_until(p, epoch->end.clock);
    epoch = next;
  }

  if (live->rtl.shim) live->rtl.shim->set_replaying(live->rtl.rig, false);
  restore_rtl(live, present);
  free(present);
  free(p->sm.model);
  free(p);
}
