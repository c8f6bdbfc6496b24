#include "tb/tests/support/memory_bench.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "cmodel/arith/atomic.h"
#include "cmodel/util/alloc.h"

enum { PATIENCE = 500000 }; // cycles

uint32_t bench_random(bench_t *b, uint32_t below) {
  b->random = b->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (uint32_t)((b->random >> 32) * below >> 32);
}

static bool stalls(bench_t *b) { return bench_random(b, 100) < b->stall_percent; }

// ---- The fabric ----

static void apply_atomic(bench_t *b, const mem_req_t *request) {
  uint32_t size = request->wide ? 8 : 4;
  for (uint32_t i = 0; i < ws_port_bytes(&b->config); i += size) {
    if (!ws_has(request->mask, i)) continue;
    uint64_t value = 0, operand = 0;
    memcpy(&value, &b->memory[request->address + i], size);
    memcpy(&operand, &request->data[i], size);
    value = ws_atomic_apply(request->atomic, request->wide, value, operand, request->compare);
    memcpy(&b->memory[request->address + i], &value, size);
  }
}

static void perform(bench_t *b, const mem_req_t *request) {
  uint32_t bytes = request->op == MEM_READ ? WS_SECTOR_BYTES : ws_port_bytes(&b->config);
  assert_true(request->address % bytes == 0 && request->address < BENCH_MEMORY_BYTES);
  assert_true(b->response_count < BENCH_IN_FLIGHT);
  bench_response_t *response = &b->responses[b->response_count++];
  *response = (bench_response_t){.due = b->cycle + b->latency + bench_random(b, b->jitter),
                                 .tag = request->tag,
                                 .bytes = bytes};
  memcpy(response->data, &b->memory[request->address], bytes);
  b->seen.reads += request->op == MEM_READ;
  if (request->op == MEM_ATOMIC) apply_atomic(b, request);
  for (uint32_t i = 0; request->op == MEM_WRITE && i < bytes; i++)
    if (ws_has(request->mask, i)) b->memory[request->address + i] = request->data[i];
}

static mem_rsp_t respond(bench_t *b) {
  if (b->answered_bytes == b->answering.bytes && b->response_count) {
    uint32_t first = 0;
    for (uint32_t i = 1; i < b->response_count; i++)
      if (b->responses[i].due < b->responses[first].due) first = i;
    if (b->responses[first].due <= b->cycle) {
      b->answering = b->responses[first];
      b->responses[first] = b->responses[--b->response_count];
      b->answered_bytes = 0;
    }
  }
  mem_rsp_t rsp = {.valid = b->answered_bytes < b->answering.bytes && !stalls(b),
                   .tag = b->answering.tag};
  if (!rsp.valid) return rsp;
  memcpy(rsp.data, &b->answering.data[b->answered_bytes], ws_port_bytes(&b->config));
  b->answered_bytes += ws_port_bytes(&b->config);
  return rsp;
}

// ---- The partitions ----

static bool is_tracked(const bench_access_t *access) {
  return ws_isa_sizes(access->opcode, access->mods).d ||
         (ws_isa_info(access->opcode)->traits & WS_TRAIT_HOLD);
}

static void offer_step(bench_t *b, bench_partition_t *p) {
  const bench_access_t *access = p->sending;
  ws_sizes_t sizes = ws_isa_sizes(access->opcode, access->mods);
  uint32_t lanes = b->config.lanes, first = p->beat * lanes, step = p->step;
  bool last_step = step + 1 >= sizes.s[0] && step + 1 >= sizes.s[1];
  p->uop = (uop_t){.valid = true,
                   .unit = WS_UNIT_MEMORY,
                   .opcode = access->opcode,
                   .mods = access->mods,
                   .imm = access->imm,
                   .ticket = {is_tracked(access), access->warp, access->entry, sizes.d, 0, WS_PT},
                   .results = sizes.d,
                   .beat = (beat_t)p->beat,
                   .step = (uint8_t)step,
                   .last_step = last_step,
                   .last = last_step && first + lanes == WS_WARP_SIZE,
                   .active = access->active >> first & ws_low_bits(lanes)};
  for (uint32_t l = 0; l < lanes; l++) {
    lanes_t *source = p->operands.source;
    source[0].lane[l] = step < sizes.s[0] ? (uint32_t)(access->a[first + l] >> 32 * step) : 0;
    source[1].lane[l] = step < sizes.s[1] ? access->b[step].lane[first + l] : 0;
    source[2].lane[l] = step < sizes.s[2] && step < 2 ? access->c[step].lane[first + l] : 0;
  }
}

static void step_taken(bench_partition_t *p) {
  p->uop.valid = false;
  p->step = p->uop.last_step ? 0 : p->step + 1;
  p->beat = p->uop.last ? 0 : p->beat + p->uop.last_step;
  if (!p->uop.last) return;
  p->sending->done = !p->uop.ticket.tracked;
  p->sending = NULL;
}

static void take_result(bench_t *b, partition_t p) {
  const result_t *result = ws_memory_result(&b->dut, p);
  bench_access_t **slot = &b->partition[p].tracked[result->ticket.warp][result->ticket.entry];
  bench_access_t *access = *slot;
  assert_non_null(access);
  assert_true(ws_has(ws_memory_status(&b->dut, p)->busy, result->ticket.warp) || !result->last);
  for (lane_mask_t left = result->active; left; left &= left - 1) {
    uint32_t l = ws_lowest(left), thread = result->beat * b->config.lanes + l;
    assert_false(ws_has(access->written[result->index], thread));
    access->written[result->index] |= ws_bit(thread);
    access->d[result->index].lane[thread] = ws_memory_result_data(&b->dut, p)->lane[l];
  }
  access->done = result->last;
  if (result->last) *slot = NULL;
}

// Plays an L0 cache that asks for random lines of the constant banks, and checks them.
static refill_req_t refill(bench_t *b, bench_refill_t *r, uint32_t words, ready_t request_rdy,
                           const refill_t *answer) {
  uint32_t line_bytes = words * (uint32_t)sizeof(word_t);
  if (answer->valid) {
    assert_int_equal(answer->index, words - r->words_left--);
    assert_memory_equal(&answer->word, &b->memory[r->address + answer->index * sizeof(word_t)],
                        sizeof(word_t));
    b->seen.refills += r->words_left == 0;
  }
  if (!r->words_left && bench_random(b, 100) < b->refill_percent) {
    uint32_t line = bench_random(b, 2 * BENCH_CONST_BYTES / line_bytes);
    *r = (bench_refill_t){true, BENCH_CONST_BASE + line * line_bytes, words};
  }
  refill_req_t request = {r->asking, r->address};
  if (request_rdy.ready) r->asking = false;
  return request;
}

static void drive(bench_t *b, partition_t p) {
  const ws_memory_t *dut = &b->dut;
  bench_partition_t *partition = &b->partition[p];
  if (partition->sending && !partition->uop.valid && !stalls(b)) offer_step(b, partition);
  ready_t result_rdy = {!stalls(b)};
  refill_req_t code = refill(b, &b->code[p], WS_CODE_LINE_WORDS, ws_memory_code_req_rdy(dut, p),
                             ws_memory_code_refill(dut, p));
  refill_req_t constants = refill(b, &b->constants[p], WS_CONST_LINE_WORDS,
                                  ws_memory_const_req_rdy(dut, p), ws_memory_const_refill(dut, p));
  ws_memory_client_t client = {&partition->uop, &partition->operands, result_rdy, &code,
                               &constants};
  if (ws_memory_result(dut, p)->valid && client.result_rdy.ready) take_result(b, p);
  partition->unordered -= ws_memory_status(dut, p)->ordered;
  ws_memory_listen(&b->dut, &b->config, p, &client);
}

void bench_cycle(bench_t *b) {
  mem_rsp_t rsp = respond(b);
  ws_memory_in_t in = {.shape = &b->shape, .start = &b->start, .flush = b->flush, .mem_rsp = &rsp};
  in.mem_req_rdy.ready = !stalls(b);
  if (ws_memory_mem_req(&b->dut)->valid && in.mem_req_rdy.ready)
    perform(b, ws_memory_mem_req(&b->dut));
  uint32_t taken = 0;
  for (partition_t p = 0; p < (partition_t)b->config.partitions; p++) {
    drive(b, p);
    if (b->partition[p].uop.valid && ws_memory_uop_rdy(&b->dut, p).ready) taken |= ws_bit(p);
  }
  ws_memory_tick(&b->dut, &b->config, &in);
  for (; taken; taken &= taken - 1) step_taken(&b->partition[ws_lowest(taken)]);

  const memory_events_t *events = ws_memory_events(&b->dut);
  b->seen.l1_hits += events->l1_hit;
  b->seen.l1_misses += events->l1_miss;
  b->seen.shared_passes += events->access.shared_pass;
  b->start.valid = false;
  b->flush = (flush_t){0};
  b->cycle++;
}

bench_t *bench_new(const ws_config_t *config, uint64_t seed) {
  bench_t *b = ws_alloc_aligned(1, sizeof *b);
  uint32_t warps = BENCH_WARPS * config->partitions;
  uint16_t granules = BENCH_SHARED_BYTES / WS_SHARED_GRANULE;
  b->config = *config;
  b->random = seed;
  b->latency = 20;
  b->shape = (shape_t){.shared_granules = granules,
                       .carve_granules = (uint16_t)(warps * granules),
                       .window = BENCH_WINDOW,
                       .local_base = BENCH_LOCAL_BASE,
                       .local_log2 = BENCH_LOCAL_LOG2};
  for (uint32_t i = 0; i < BENCH_MEMORY_BYTES; i++) b->memory[i] = (uint8_t)bench_random(b, 256);
  for (uint32_t w = 0; w < warps; w++) {
    b->start = (start_t){.valid = true,
                         .partition = (partition_t)(w % config->partitions),
                         .warp = (warp_t)(w / config->partitions),
                         .shared_base = (uint16_t)(w * granules),
                         .const_base = {BENCH_CONST_BASE / WS_CONST_ALIGN,
                                        (BENCH_CONST_BASE + BENCH_CONST_BYTES) / WS_CONST_ALIGN}};
    bench_cycle(b);
  }
  return b;
}

static void cycle_since(bench_t *b, uint64_t start) {
  assert_true(b->cycle - start < PATIENCE);
  bench_cycle(b);
}

void bench_submit(bench_t *b, bench_access_t *access) {
  bench_partition_t *p = &b->partition[access->partition];
  for (uint64_t start = b->cycle; p->sending;) cycle_since(b, start);
  memset(access->written, 0, sizeof access->written);
  access->done = false;
  p->sending = access;
  p->unordered++;
  if (!is_tracked(access)) return;
  assert_null(p->tracked[access->warp][access->entry]);
  p->tracked[access->warp][access->entry] = access;
}

void bench_await(bench_t *b, const bench_access_t *access) {
  for (uint64_t start = b->cycle; !access->done;) cycle_since(b, start);
}

void bench_drain(bench_t *b) {
  uint64_t start = b->cycle;
  for (partition_t p = 0; p < (partition_t)b->config.partitions; p++)
    while (b->partition[p].unordered || ws_memory_status(&b->dut, p)->busy) cycle_since(b, start);
}
