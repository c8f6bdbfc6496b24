#include "tb/trace/perfetto.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tb/trace/describe.h"

enum {
  FORMAT = 1,
  SHORTEST_STALL = 32, // cycles; the shorter ones would swamp the trace
  SAMPLE_CYCLES = 128,
  ENDING_BYTES = 128,
  // Tracks are threads, whose ids must differ between processes too.
  GPU_PROCESS = 1,
  FIRST_SM_PROCESS = 2,
  PROCESS_TRACKS = 1 << 12,
  KERNEL_TRACKS = 0,
  COPY_TRACKS = 1 << 11,
  BLOCK_TRACKS = 0,
  WARP_TRACKS = WS_MAX(blocks),
};

// Slices on one track must not overlap, so those that do take further tracks.
typedef struct {
  uint64_t *free_from;
  uint32_t count;
} track_group_t;

// The values of an SM's counter tracks: the warps by stall reason, and then these.
enum { RESIDENT = WS_STALLS, INSTRUCTIONS, SECTORS, SHARED_PASSES, SERIES };

typedef struct {
  bool named;
  uint64_t sample; // its first cycle
  uint32_t sums[SERIES];
  uint32_t shown[SERIES]; // the sums that the tracks stand at
} sm_tracks_t;

struct ws_perfetto {
  ws_stream_t *stream;
  const ws_config_t *config;
  track_group_t kernels, copies;
  uint32_t sm_count;
  sm_tracks_t sms[];
};

// The format counts in microseconds, and %f would follow the program's locale.
#define THOUSANDTHS "%" PRIu64 ".%03u"
#define IN_THOUSANDS(n) (uint64_t)(n) / 1000, (unsigned)((n) % 1000)
#define SLICE                                                                                      \
  ",\n{\"ph\":\"X\",\"pid\":%u,\"tid\":%u,\"ts\":" THOUSANDTHS ",\"dur\":" THOUSANDTHS ","
#define AT(process, track, span)                                                                   \
  process, track_id(process, track), IN_THOUSANDS((span).from),                                    \
      IN_THOUSANDS((span).to - (span).from)

static uint32_t track_id(uint32_t process, uint32_t track) {
  return process * PROCESS_TRACKS + track;
}

// ---- Names ----

static void name_process(ws_perfetto_t *t, uint32_t process, const char *name) {
  ws_stream_put(
      t->stream,
      "%s\n{\"ph\":\"M\",\"pid\":%u,\"name\":\"process_name\",\"args\":{\"name\":\"%s\"}}",
      process == GPU_PROCESS ? "" : ",", process, name);
}

static void name_track(ws_perfetto_t *t, uint32_t process, uint32_t track, const char *name,
                       uint32_t number) {
  ws_stream_put(t->stream,
                ",\n{\"ph\":\"M\",\"pid\":%u,\"tid\":%u,\"name\":\"thread_name\","
                "\"args\":{\"name\":\"%s %u\"}}",
                process, track_id(process, track + number), name, number);
}

static void name_sm(ws_perfetto_t *t, uint32_t sm) {
  char name[64];
  snprintf(name, sizeof name, "SM %u", sm);
  name_process(t, FIRST_SM_PROCESS + sm, name);
  for (uint32_t b = 0; b < t->config->blocks; b++)
    name_track(t, FIRST_SM_PROCESS + sm, BLOCK_TRACKS, "block slot", b);
  for (uint32_t p = 0; p < t->config->partitions; p++) {
    snprintf(name, sizeof name, "partition %u, warp", p);
    for (uint32_t w = 0; w < t->config->warps; w++)
      name_track(t, FIRST_SM_PROCESS + sm, WARP_TRACKS + p * t->config->warps, name, w);
  }
  t->sms[sm].named = true;
}

// An SM's events stop first, which leaves room for the kernels and copies of the whole run.
static bool shows_sm(ws_perfetto_t *t, uint32_t sm) {
  if (!ws_stream_has_room(t->stream, t->stream->limit / 16)) return false;
  if (!t->sms[sm].named) name_sm(t, sm);
  return true;
}

// ---- Slices ----

static uint32_t free_track(ws_perfetto_t *t, track_group_t *group, uint32_t first, const char *name,
                           ws_span_t span) {
  uint32_t lane = 0;
  while (lane < group->count && group->free_from[lane] > span.from) lane++;
  if (lane == group->count) {
    WS_APPEND(group->free_from, group->count, 0);
    name_track(t, GPU_PROCESS, first, name, lane);
  }
  group->free_from[lane] = span.to;
  return first + lane;
}

void ws_perfetto_kernel(ws_perfetto_t *t, ws_span_t span, const ws_launch_t *launch) {
  const uint32_t *grid = launch->grid_dim, *block = launch->block_dim;
  uint32_t track = free_track(t, &t->kernels, KERNEL_TRACKS, "kernels", span);
  ws_stream_put(t->stream,
                SLICE "\"cat\":\"kernel\",\"name\":\"%s\",\"args\":{\"grid\":\"%u x %u x %u\","
                      "\"block\":\"%u x %u x %u\",\"registers\":%u,\"shared_bytes\":%u,"
                      "\"cycles\":%" PRIu64 ",%s\"warp_instructions\":%" PRIu64 "}}",
                AT(GPU_PROCESS, track, span), ws_describe_name(launch->name, WS_AS_JSON).text,
                grid[0], grid[1], grid[2], block[0], block[1], block[2], launch->registers,
                launch->shared_bytes, launch->cycles,
                launch->estimated ? "\"estimated\":true," : "",
                launch->counters[WS_DEVICE_COUNTER_WARP_INSTRUCTIONS]);
}

void ws_perfetto_copy(ws_perfetto_t *t, ws_span_t span, ws_copy_e kind, uint64_t bytes) {
  static const char *const names[] = {
      [WS_COPY_TO_DEVICE] = "copy to the device",
      [WS_COPY_TO_HOST] = "copy to the host",
      [WS_COPY_WITHIN] = "copy within the device",
      [WS_COPY_FILL] = "fill",
  };
  uint32_t track = free_track(t, &t->copies, COPY_TRACKS, "copies", span);
  ws_stream_put(t->stream,
                SLICE "\"cat\":\"copy\",\"name\":\"%s\",\"args\":{\"bytes\":%" PRIu64 "}}",
                AT(GPU_PROCESS, track, span), names[kind], bytes);
}

void ws_perfetto_block(ws_perfetto_t *t, uint32_t sm, uint32_t slot, ws_span_t span,
                       const ws_kernel_profile_t *kernel, const uint32_t id[3]) {
  if (!shows_sm(t, sm)) return;
  ws_stream_put(t->stream,
                SLICE "\"cat\":\"block\",\"name\":\"block (%u, %u, %u)\","
                      "\"args\":{\"kernel\":\"%s\"}}",
                AT(FIRST_SM_PROCESS + sm, BLOCK_TRACKS + slot, span), id[0], id[1], id[2],
                ws_describe_name(kernel->launch.name, WS_AS_JSON).text);
}

void ws_perfetto_warp(ws_perfetto_t *t, uint32_t sm, uint32_t slot, ws_span_t span, uint32_t rank,
                      const uint32_t block_id[3]) {
  if (!shows_sm(t, sm)) return;
  ws_stream_put(t->stream, SLICE "\"cat\":\"warp\",\"name\":\"warp %u of block (%u, %u, %u)\"}",
                AT(FIRST_SM_PROCESS + sm, WARP_TRACKS + slot, span), rank, block_id[0], block_id[1],
                block_id[2]);
}

void ws_perfetto_stall(ws_perfetto_t *t, uint32_t sm, uint32_t slot, ws_span_t span,
                       ws_stall_e stall, const ws_kernel_profile_t *kernel, pc_t pc) {
  if (span.to - span.from < SHORTEST_STALL || !shows_sm(t, sm)) return;
  ws_stream_put(
      t->stream,
      SLICE "\"cat\":\"stall\",\"name\":\"%s\",\"args\":{\"at\":\"%s\",\"source\":\"%s\"}}",
      AT(FIRST_SM_PROCESS + sm, WARP_TRACKS + slot, span), ws_stall_name(stall),
      ws_describe_instruction(kernel, pc).text, ws_describe_place(kernel, pc, WS_AS_JSON).text);
}

// ---- Counter tracks: averages over a sample's cycles, written when they change ----

static void show_sample(ws_perfetto_t *t, uint32_t sm) {
  static const char *const names[SERIES][2] = {
#define STALL(name, key, meaning) {"warps by stall", key},
#include "cmodel/sm/stalls.def"
      [RESIDENT] = {"warps", "resident"},
      [INSTRUCTIONS] = {"each cycle", "instructions"},
      [SECTORS] = {"each cycle", "global and local sectors"},
      [SHARED_PASSES] = {"each cycle", "shared passes"},
  };
  sm_tracks_t *tracks = &t->sms[sm];
  for (int i = 0; i < SERIES; i++) {
    if (tracks->sums[i] != tracks->shown[i] && shows_sm(t, sm))
      ws_stream_put(t->stream,
                    ",\n{\"ph\":\"C\",\"pid\":%u,\"ts\":" THOUSANDTHS
                    ",\"name\":\"%s: %s\",\"args\":{\"value\":" THOUSANDTHS "}}",
                    FIRST_SM_PROCESS + sm, IN_THOUSANDS(tracks->sample), names[i][0], names[i][1],
                    IN_THOUSANDS(tracks->sums[i] * 1000 / SAMPLE_CYCLES));
    tracks->shown[i] = tracks->sums[i];
    tracks->sums[i] = 0;
  }
  tracks->sample += SAMPLE_CYCLES;
}

// Cycles in which nothing happens are not seen, so after a gap the tracks must return to zero.
static void move_on(ws_perfetto_t *t, uint32_t sm, uint64_t sample) {
  sm_tracks_t *tracks = &t->sms[sm];
  for (int i = 0; i < 2 && tracks->sample < sample; i++) show_sample(t, sm);
  tracks->sample = sample;
}

void ws_perfetto_count(ws_perfetto_t *t, uint32_t sm, uint64_t cycle, const ws_sighting_t *seen) {
  move_on(t, sm, cycle - cycle % SAMPLE_CYCLES);
  uint32_t *sums = t->sms[sm].sums;
  for (partition_t p = 0; p < t->config->partitions; p++) {
    const ws_seen_partition_t *partition = &seen->partition[p];
    for (int s = 0; s < WS_STALLS; s++) sums[s] += ws_count_ones(partition->stalled[s]);
    sums[RESIDENT] += ws_count_ones(partition->resident);
    sums[INSTRUCTIONS] += partition->stalled[WS_STALL_SELECTED] ? 1U + partition->paired : 0;
  }
  if (!seen->access.pass) return;
  sums[SECTORS] += seen->access.sectors;
  sums[SHARED_PASSES] += seen->access.shared_pass;
}

// ---- The file ----

ws_perfetto_t *ws_perfetto_begin(ws_stream_t *stream, const ws_config_t *config, uint32_t sms) {
  ws_perfetto_t *t = ws_alloc(1, sizeof *t + sms * sizeof *t->sms);
  *t = (ws_perfetto_t){.stream = stream, .config = config, .sm_count = sms};
  stream->limit -= ENDING_BYTES;
  ws_stream_put(stream, "{\"traceEvents\":[");
  name_process(t, GPU_PROCESS, "GPU");
  return t;
}

void ws_perfetto_end(ws_perfetto_t *t) {
  for (uint32_t sm = 0; sm < t->sm_count; sm++) move_on(t, sm, UINT64_MAX);
  t->stream->limit += ENDING_BYTES;
  ws_stream_put(t->stream,
                "\n],\"displayTimeUnit\":\"ns\",\"otherData\":{\"format\":%d,\"cut_short\":%s}}\n",
                FORMAT, t->stream->cut ? "true" : "false");
  free(t->kernels.free_from);
  free(t->copies.free_from);
  free(t);
}
