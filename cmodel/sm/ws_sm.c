#include "cmodel/sm/ws_sm.h"

static void drive_ports(ws_sm_t *m, const ws_config_t *c) {
  const mem_req_t *mem_req = ws_memory_mem_req(&m->memory);
  m->out.launch_rdy_o.ready = m->block_manager.phase_q == WS_MANAGER_IDLE;
  m->out.report_o = m->block_manager.report_q;
  m->out.mem_req_o.valid = false;
  if (mem_req->valid) m->out.mem_req_o = *mem_req;
  m->out.mem_rsp_rdy_o = ws_memory_mem_rsp_rdy(&m->memory);
  m->out.peer_o.valid = false;
  if (ws_memory_peer(&m->memory)->valid) m->out.peer_o = *ws_memory_peer(&m->memory);
  m->out.peer_rdy_o.ready =
      c->clusters && ws_memory_peer_rdy(&m->memory, ws_barriers_notice_rdy(&m->barriers)).ready;
  m->out.counter_req_rdy_o = ws_counters_req_rdy(&m->counters);
  m->out.counter_rsp_o = m->counters.rsp_o;
}

static void eval(ws_sm_t *m, const ws_config_t *c) {
  const ws_memory_t *memory = &m->memory;
  const arrival_t *arrival[WS_MAX(partitions)];
  uint32_t arriving = 0;
  for (uint32_t p = 0; p < c->partitions; p++) {
    ws_partition_t *partition = m->partition + p;
    const lsu_status_t *status = ws_memory_status(memory, p);
    const result_t *result = ws_memory_result(memory, p);
    if (ws_partition_sleeps(partition, status, result)) continue;
    arrival[p] = &partition->control.arrival_q;
    arriving |= (uint32_t)arrival[p]->valid << p;
    ws_partition_eval(partition, c, ws_memory_uop_rdy(memory, p), status->room, result);
  }
  ws_barriers_eval(&m->barriers, arriving, arrival);
  drive_ports(m, c);
}

static void sample_for_manager(const ws_sm_t *m, const ws_config_t *c, ws_block_manager_in_t *to) {
  ws_fault_e faults = to->fault.fault = ws_memory_fault(&m->memory)->fault;
  to->flushed = ws_memory_flushed(&m->memory);
  to->resident = 0;
  for (uint32_t p = 0; p < c->partitions; p++) {
    to->resident |= ws_slots_of(c, p, m->partition[p].warp_table.resident_o);
    faults |= m->partition[p].control.fault_q.fault;
  }
  to->barriers_idle = false;
  // The rest matters only if there is something to report.
  if (!faults && !ws_block_manager_emptied(&m->block_manager, to->resident)) return;

  to->fault = *ws_memory_fault(&m->memory);
  to->barriers_idle = !ws_barriers_busy(&m->barriers);
  for (partition_t p = 0; p < c->partitions; p++) {
    const ws_control_t *control = &m->partition[p].control;
    // A warp's slot is not given out again until the barrier unit has heard that it ended.
    if (control->arrival_q.valid && control->arrival_q.ended) to->barriers_idle = false;
    if (control->fault_q.fault != WS_FAULT_NONE && to->fault.fault == WS_FAULT_NONE) {
      to->fault = control->fault_q;
      to->fault.partition = p;
    }
  }
}

// The mask of the partitions for which a shared block has news.
static uint32_t with_news(const ws_sm_t *m) {
  const ws_block_manager_t *manager = &m->block_manager;
  return ws_word_if(manager->flush_q.code | manager->flush_q.data) |
         (uint32_t)manager->start_q.valid << manager->start_q.partition | m->barriers.resuming |
         ws_memory_refilling(&m->memory);
}

WS_SELDOM static void gather_news(const ws_sm_t *m, uint32_t p, ws_partition_news_t *to) {
  const ws_block_manager_t *manager = &m->block_manager;
  const ws_memory_t *memory = &m->memory;
  *to = (ws_partition_news_t){
      .any = true,
      .start = manager->start_q.valid && manager->start_q.partition == p ? &manager->start_q : NULL,
      .start_tids = manager->start_tids_o,
      .resume = m->barriers.resume_q[p],
      .code = {manager->flush_q.code, ws_memory_code_req_rdy(memory, p),
               *ws_memory_code_refill(memory, p)},
      .constants = {manager->flush_q.data, ws_memory_const_req_rdy(memory, p),
                    *ws_memory_const_refill(memory, p)},
  };
}

// A partition's events stay the same while it sleeps, so they are counted only before they change
// or are read. This counts those of the cycles before `until`. The counters wrap.
static void count_partition(ws_sm_t *m, uint32_t p, uint64_t until) {
  uint32_t cycles = (uint32_t)until - m->counted[p];
  m->counted[p] = (uint32_t)until;
  if (cycles == 1) // so that the usual case multiplies nothing
    ws_counters_add_partition(&m->counters, &m->partition[p].events_o, 1);
  else
    ws_counters_add_partition(&m->counters, &m->partition[p].events_o, cycles);
}

static void count_shared(ws_sm_t *m, uint32_t cycles) {
  ws_counters_add(&m->counters, m->block_manager.used_q != 0, ws_memory_events(&m->memory), cycles);
}

static void tick_partition(ws_sm_t *m, const ws_config_t *c, uint32_t p, uint8_t sm_id,
                           bool has_news) {
  static const ws_partition_news_t no_news;
  ws_partition_t *partition = m->partition + p;
  if (partition->asleep && !has_news) return;
  count_partition(m, p, m->clock_q + 1);
  ws_memory_client_t client = {.uop = ws_partition_uop(partition),
                               .operands = ws_partition_operands(partition),
                               .result_rdy = partition->writeback.result_rdy_o[BY_MEMORY],
                               .code_req = &partition->fetch.l0.req_o,
                               .const_req = &partition->sequencer.l0.req_o};
  ws_memory_listen(&m->memory, c, p, &client);

  ws_partition_news_t news;
  has_news |= client.code_req->valid | client.const_req->valid; // the answer to a request
  if (has_news) gather_news(m, p, &news);
  ws_partition_in_t in = {.identity = {m->clock_q, sm_id, (partition_t)p},
                          .arrival_rdy = m->barriers.arrival_rdy_o[p],
                          .status = ws_memory_status(&m->memory, p),
                          .result = ws_memory_result(&m->memory, p),
                          .result_data = ws_memory_result_data(&m->memory, p),
                          .news = has_news ? &news : &no_news,
                          .memos = &m->memos};
  ws_partition_tick(partition, c, &in);
}

// Each block ticks before those whose registers it reads; links that close a loop are taken first.
static void tick(ws_sm_t *m, const ws_config_t *c, const ws_sm_in_t *in) {
  ws_block_manager_t *manager = &m->block_manager;
  ws_block_manager_in_t manager_in;
  sample_for_manager(m, c, &manager_in);
  for (uint32_t p = 0; m->counters.asked_q && p < c->partitions; p++)
    count_partition(m, p, m->clock_q);
  ws_counters_tick(&m->counters, in->counter_req_i, in->counter_rsp_rdy_i);
  count_shared(m, 1);
  for (uint32_t p = 0, news = with_news(m); p < c->partitions; p++)
    tick_partition(m, c, p, in->sm_id_i, ws_has(news, p));
  ws_memory_in_t memory_in = {.shape = &manager->shape_q,
                              .start = &manager->start_q,
                              .flush = manager->flush_q,
                              .mem_req_rdy = in->mem_req_rdy_i,
                              .mem_rsp = &in->mem_rsp_i,
                              .peer_rdy = in->peer_rdy_i,
                              .peer = in->peer_i.valid ? &in->peer_i : NULL,
                              .notice = ws_barriers_notice(&m->barriers),
                              .notice_rdy = ws_barriers_notice_rdy(&m->barriers)};
  ws_memory_tick(&m->memory, c, &memory_in);
  ws_barriers_tick(&m->barriers, c, &manager->start_q, manager->new_warps_o, m->memory.notice_o,
                   m->memory.notice_rdy_o);
  ws_block_manager_tick(manager, c, &in->launch_i, in->report_rdy_i, &manager_in);
  m->clock_q++;
}

// clang-format off
WS_FOR_EACH_HOST(ws_sm_eval, eval, (ws_sm_t *restrict m, const ws_config_t *restrict c), (m, c))
WS_FOR_EACH_HOST(ws_sm_tick, tick,
                 (ws_sm_t *restrict m, const ws_config_t *restrict c, const ws_sm_in_t *restrict in),
                 (m, c, in))
// clang-format on

// ---- Cycles in which everything waits ----

// Whether the last eval's outputs would stay.
static bool ports_rest(const ws_sm_t *m, const ws_config_t *c) {
  const ws_sm_out_t *out = &m->out;
  return !(out->report_o.valid || out->mem_req_o.valid || out->peer_o.valid ||
           out->counter_rsp_o.valid || !ws_counters_req_rdy(&m->counters).ready ||
           !out->counter_req_rdy_o.ready) &&
         out->peer_rdy_o.ready == (c->clusters != 0) &&
         out->launch_rdy_o.ready == (m->block_manager.phase_q == WS_MANAGER_IDLE);
}

uint64_t ws_sm_idle_cycles(const ws_sm_t *m, const ws_config_t *c) {
  const ws_memory_t *memory = &m->memory;
  if (!memory->asleep || with_news(m)) return 0;
  for (uint32_t p = 0; p < c->partitions; p++)
    if (!ws_partition_sleeps(&m->partition[p], ws_memory_status(memory, p),
                             ws_memory_result(memory, p)))
      return 0;
  if (m->barriers.arrival_q.valid || ws_barriers_busy(&m->barriers) || !ports_rest(m, c)) return 0;
  ws_block_manager_in_t manager_in;
  sample_for_manager(m, c, &manager_in);
  return ws_block_manager_idle_cycles(&m->block_manager, &manager_in);
}

void ws_sm_skip(ws_sm_t *m, const ws_config_t *c, uint64_t cycles) {
  (void)c;
  count_shared(m, (uint32_t)cycles);
  ws_memory_skip(&m->memory, cycles);
  ws_block_manager_skip(&m->block_manager, cycles);
  m->clock_q += cycles;
}
