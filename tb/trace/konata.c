#include "tb/trace/konata.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tb/trace/describe.h"

enum {
  MOST_IN_FLIGHT = 128, // of one warp
  // No instruction starts once the room that is left might not see those under way to their end.
  RESERVE_EACH = 512,
  RESERVE = 1 << 13,
  NO_ID = -1,
};

// Konata draws dependences between stages with an X in their name.
typedef enum { FETCH, DECODE, BUFFER, ISSUE, COLLECT, EXECUTE, WRITE, STAGES } stage_e;
static const char *const stage_names[STAGES] = {"F", "D", "Buf", "Is", "Col", "X", "Wb"};

// What ends an instruction's execution.
typedef enum { BY_RESULT, BY_REDIRECT, BY_ORDER, BY_DISPATCH } ending_e;

typedef struct {
  int64_t id;
  pc_t pc;
  uint8_t stage, ending;
  entry_t entry;
  bool unordered; // it is an access, and has not yet taken its place in the SM's order
  bool leaving;   // this is its last cycle
} flight_t;

typedef struct {
  flight_t flights[MOST_IN_FLIGHT]; // oldest first
  uint32_t count;
  int64_t producers[WS_MAX(scoreboard_entries)];
  int64_t stalled; // the instruction that shows a stall, or NO_ID
  ws_stall_e stall;
} warp_log_t;

typedef struct {
  warp_mask_t moving; // the warps with an instruction in a stage that lasts one cycle
  warp_log_t *warps;
} partition_log_t;

struct ws_konata {
  ws_stream_t *stream;
  const ws_config_t *config;
  uint64_t now, written; // the cycle, and the one that the file stands at
  int64_t started, retired, in_flight;
  uint32_t partition_count; // of all SMs
  partition_log_t partitions[];
};

// ---- Commands ----

static ws_stream_t *at_now(ws_konata_t *log) {
  if (log->now > log->written)
    ws_stream_put(log->stream, "C\t%" PRIu64 "\n", log->now - log->written);
  log->written = log->now;
  return log->stream;
}

static void enter(ws_konata_t *log, flight_t *flight, stage_e stage) {
  ws_stream_put(at_now(log), "E\t%" PRId64 "\t0\t%s\nS\t%" PRId64 "\t0\t%s\n", flight->id,
                stage_names[flight->stage], flight->id, stage_names[stage]);
  flight->stage = (uint8_t)stage;
}

static void end_stall(ws_konata_t *log, warp_log_t *warp) {
  if (warp->stalled == NO_ID) return;
  ws_stream_put(at_now(log), "E\t%" PRId64 "\t1\t%s\n", warp->stalled, ws_stall_name(warp->stall));
  warp->stalled = NO_ID;
}

static void retire(ws_konata_t *log, warp_log_t *warp, flight_t *flight, bool flushed) {
  if (warp->stalled == flight->id) end_stall(log, warp);
  ws_stream_put(at_now(log), "E\t%" PRId64 "\t0\t%s\nR\t%" PRId64 "\t%" PRId64 "\t%d\n", flight->id,
                stage_names[flight->stage], flight->id, log->retired, flushed);
  log->retired += !flushed;
  log->in_flight--;
  warp->count--;
  memmove(flight, flight + 1, (size_t)(warp->flights + warp->count - flight) * sizeof *flight);
}

static void retire_all(ws_konata_t *log, warp_log_t *warp, bool flushed) {
  while (warp->count) retire(log, warp, warp->flights, flushed);
}

static bool has_room(ws_konata_t *log) {
  return !log->stream->cut &&
         ws_stream_has_room(log->stream, RESERVE + RESERVE_EACH * (uint64_t)log->in_flight);
}

// ---- The stages of one warp ----

// The partition that is being followed.
typedef struct {
  ws_konata_t *log;
  const ws_warps_t *sm;
  partition_t p;
  partition_log_t *partition;
} place_t;

// The oldest in this stage, or NULL.
static flight_t *find(warp_log_t *warp, stage_e stage) {
  for (uint32_t i = 0; i < warp->count; i++)
    if (warp->flights[i].stage == stage) return &warp->flights[i];
  return NULL;
}

static flight_t *start(const place_t *at, warp_t w, pc_t pc, stage_e stage) {
  ws_konata_t *log = at->log;
  warp_log_t *warp = &at->partition->warps[w];
  const ws_followed_warp_t *followed = &at->sm->warps[at->p][w];
  const ws_followed_block_t *block = followed->block;
  if (!block || warp->count == MOST_IN_FLIGHT || !has_room(log)) return NULL;
  int64_t id = log->started++;
  uint32_t thread = (uint32_t)(at->partition - log->partitions) * log->config->warps + w;
  ws_stream_put(at_now(log),
                "I\t%" PRId64 "\t%" PRId64 "\t%u\n"
                "L\t%" PRId64 "\t0\tsm%u p%u w%u %s\n"
                "L\t%" PRId64 "\t1\t%s, %s, warp %u of block (%u, %u, %u)\n"
                "S\t%" PRId64 "\t0\t%s\n",
                id, id, thread, id, at->sm->sm, at->p, w,
                ws_describe_instruction(block->kernel, pc).text, id,
                ws_describe_place(block->kernel, pc, WS_AS_PLAIN).text,
                ws_describe_name(block->kernel->launch.name, WS_AS_PLAIN).text, followed->rank,
                block->id[0], block->id[1], block->id[2], id, stage_names[stage]);
  log->in_flight++;
  warp->flights[warp->count] = (flight_t){.id = id, .pc = pc, .stage = (uint8_t)stage};
  return &warp->flights[warp->count++];
}

static void note_decoded(warp_log_t *warp, flight_t *flight, const ws_seen_instr_t *instr) {
  const ws_op_info_t *info = ws_isa_info(instr->opcode);
  if (instr->tracked) warp->producers[instr->entry] = flight ? flight->id : NO_ID;
  if (!flight) return;
  flight->entry = instr->entry;
  flight->unordered = info->unit == WS_UNIT_MEMORY;
  flight->ending = instr->tracked                     ? BY_RESULT
                   : flight->unordered                ? BY_ORDER
                   : info->traits & WS_TRAIT_REDIRECT ? BY_REDIRECT
                                                      : BY_DISPATCH;
}

// The scoreboard finds the results that it must wait for. A rider is first seen here.
static void decode(const place_t *at, const ws_seen_partition_t *seen) {
  warp_t w = seen->decoded_warp;
  warp_log_t *warp = &at->partition->warps[w];
  flight_t *flight = find(warp, FETCH);
  if (flight) enter(at->log, flight, DECODE);
  for (entry_mask_t waits = flight ? seen->waits : 0; waits; waits &= waits - 1) {
    int64_t producer = warp->producers[ws_lowest(waits)];
    if (producer != NO_ID)
      ws_stream_put(at->log->stream, "W\t%" PRId64 "\t%" PRId64 "\t0\n", flight->id, producer);
  }
  note_decoded(warp, flight, &seen->decoded[0]);
  if (seen->decoded[1].valid)
    note_decoded(warp, start(at, w, seen->decoded[1].pc, DECODE), &seen->decoded[1]);
  at->partition->moving |= ws_bit(w);
}

// The oldest instruction in the buffer shows its warp's stall reason, in a lane of its own.
static void show_stall(ws_konata_t *log, warp_log_t *warp, ws_stall_e stall) {
  const flight_t *head =
      stall == WS_STALL_SELECTED || stall == WS_STALLS ? NULL : find(warp, BUFFER);
  if (head && warp->stalled == head->id && warp->stall == stall) return;
  end_stall(log, warp);
  if (!head || !has_room(log)) return;
  warp->stalled = head->id;
  warp->stall = stall;
  ws_stream_put(at_now(log), "S\t%" PRId64 "\t1\t%s\n", head->id, ws_stall_name(stall));
}

static void issue(const place_t *at, warp_t w, bool paired) {
  for (int way = 0; way <= paired; way++) {
    flight_t *flight = find(&at->partition->warps[w], BUFFER);
    if (flight) enter(at->log, flight, ISSUE);
  }
  at->partition->moving |= ws_bit(w);
}

static void let_leave(const place_t *at, warp_t w, flight_t *flight) {
  flight->leaving = true;
  at->partition->moving |= ws_bit(w);
}

// The oldest of a warp that is executing and ends in this way, or NULL.
static flight_t *executing(const place_t *at, warp_t w, ending_e ending, entry_t entry) {
  warp_log_t *warp = &at->partition->warps[w];
  for (flight_t *flight = warp->flights; flight < warp->flights + warp->count; flight++)
    if (flight->stage == EXECUTE && flight->ending == ending &&
        (ending != BY_RESULT || flight->entry == entry))
      return flight;
  return NULL;
}

// A uop that a unit refuses is seen again, when its instruction is already executing.
static void dispatch(const place_t *at, const ws_seen_uop_t *uop) {
  warp_log_t *warp = &at->partition->warps[uop->warp];
  flight_t *flight = find(warp, COLLECT);
  if (flight && flight->pc == uop->pc) enter(at->log, flight, EXECUTE);
  flight = uop->last ? executing(at, uop->warp, BY_DISPATCH, 0) : NULL;
  if (flight) let_leave(at, uop->warp, flight);
}

static void order(const place_t *at, warp_t w) {
  warp_log_t *warp = &at->partition->warps[w];
  flight_t *flight = warp->flights;
  while (flight < warp->flights + warp->count && !flight->unordered) flight++;
  if (flight == warp->flights + warp->count) return;
  flight->unordered = false;
  if (flight->ending == BY_ORDER) let_leave(at, w, flight);
}

static void finish(const place_t *at, warp_t w, ending_e ending, entry_t entry) {
  flight_t *flight = executing(at, w, ending, entry);
  if (!flight) return;
  if (ending == BY_RESULT) enter(at->log, flight, WRITE);
  let_leave(at, w, flight);
}

static void move_on(ws_konata_t *log, warp_log_t *warp) {
  for (flight_t *flight = warp->flights; flight < warp->flights + warp->count;) {
    if (flight->leaving) {
      retire(log, warp, flight, false);
      continue;
    }
    if (flight->stage == DECODE || flight->stage == ISSUE) enter(log, flight, flight->stage + 1);
    flight++;
  }
}

// ---- A cycle ----

static void follow_partition(const place_t *at, const ws_seen_partition_t *seen) {
  warp_log_t *warps = at->partition->warps;
  warp_mask_t moved = at->partition->moving;
  at->partition->moving = 0;
  for (warp_mask_t rest = moved | seen->changed; rest; rest &= rest - 1) {
    warp_t w = ws_lowest(rest);
    move_on(at->log, &warps[w]);
    show_stall(at->log, &warps[w], ws_seen_stall(seen, w));
    if (ws_has(seen->stalled[WS_STALL_SELECTED], w)) issue(at, w, seen->paired);
    if (!ws_has(seen->resident, w)) retire_all(at->log, &warps[w], false);
  }
  for (int way = 0; way < WS_SEEN_WAYS; way++)
    if (seen->dispatched[way].valid) dispatch(at, &seen->dispatched[way]);
  if (seen->ordered.valid) order(at, seen->ordered.warp);
  if (seen->redirect.valid) finish(at, seen->redirect.warp, BY_REDIRECT, 0);
  for (const wake_t *result = seen->results; result < seen->results + WS_WRITERS; result++)
    if (result->valid) finish(at, result->warp, BY_RESULT, result->entry);
  if (seen->decoded[0].valid) decode(at, seen);
  if (seen->fetched.valid) start(at, seen->fetched.warp, seen->fetched.pc, FETCH);
}

static warp_log_t *new_warps(void) {
  warp_log_t *warps = ws_alloc(WS_MAX(warps), sizeof *warps);
  for (warp_log_t *warp = warps; warp < warps + WS_MAX(warps); warp++) {
    warp->stalled = NO_ID;
    for (int e = 0; e < WS_MAX(scoreboard_entries); e++) warp->producers[e] = NO_ID;
  }
  return warps;
}

void ws_konata_follow(ws_konata_t *log, const ws_warps_t *warps, const ws_sighting_t *seen) {
  if (!log->in_flight && !has_room(log)) return;
  if (seen->cycle > log->now) log->now = seen->cycle;
  for (partition_t p = 0; p < log->config->partitions; p++) {
    partition_log_t *partition = &log->partitions[warps->sm * log->config->partitions + p];
    if (!partition->warps) partition->warps = new_warps();
    follow_partition(&(place_t){log, warps, p, partition}, &seen->partition[p]);
  }
}

// ---- The file ----

ws_konata_t *ws_konata_begin(ws_stream_t *stream, const ws_config_t *config, uint32_t sms) {
  uint32_t count = sms * config->partitions;
  ws_konata_t *log = ws_alloc(1, sizeof *log + count * sizeof *log->partitions);
  *log = (ws_konata_t){.stream = stream, .config = config, .partition_count = count};
  ws_stream_put(stream, "Kanata\t0004\nC=\t0\n");
  return log;
}

void ws_konata_abandon(ws_konata_t *log) {
  log->now += log->in_flight > 0;
  for (uint32_t i = 0; i < log->partition_count; i++) {
    partition_log_t *partition = &log->partitions[i];
    for (warp_t w = 0; partition->warps && w < WS_MAX(warps); w++)
      retire_all(log, &partition->warps[w], true);
    free(partition->warps);
    *partition = (partition_log_t){0};
  }
}

void ws_konata_end(ws_konata_t *log) {
  ws_konata_abandon(log);
  free(log);
}
