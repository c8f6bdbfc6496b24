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

void ws_sm_eval(ws_sm_t *m, const ws_config_t *c) {
  arrival_t arrival[WS_MAX(partitions)];
  for (partition_t p = 0; p < c->partitions; p++) {
    ws_partition_eval(&m->partition[p], c, ws_memory_uop_rdy(&m->memory, p),
                      ws_memory_status(&m->memory, p)->room, ws_memory_result(&m->memory, p));
    arrival[p] = m->partition[p].control.arrival_q;
  }
  ws_barriers_eval(&m->barriers, c, arrival);
  drive_ports(m, c);
}

static void sample_for_manager(const ws_sm_t *m, const ws_config_t *c, ws_block_manager_in_t *to) {
  to->flushed = ws_memory_flushed(&m->memory);
  to->fault = *ws_memory_fault(&m->memory);
  to->barriers_idle = !ws_barriers_busy(&m->barriers);
  to->resident = 0;
  for (partition_t p = 0; p < c->partitions; p++) {
    const ws_control_t *control = &m->partition[p].control;
    to->resident |= ws_slots_of(c, p, m->partition[p].warp_table.resident_o);
    // A warp's slot is not given out again until the barrier unit has heard that it ended.
    if (control->arrival_q.valid && control->arrival_q.ended) to->barriers_idle = false;
    if (to->fault.fault == WS_FAULT_NONE && control->fault_q.fault != WS_FAULT_NONE) {
      to->fault = control->fault_q;
      to->fault.partition = p;
    }
  }
}

static void sample_l1(ws_l0_in_t *to, bool flush, ready_t req_rdy, const refill_t *refill) {
  to->flush = flush;
  to->req_rdy = req_rdy;
  to->refill.valid = false;
  if (refill->valid) to->refill = *refill;
}

static void sample_for_partition(const ws_sm_t *m, partition_t p, uint8_t sm_id,
                                 ws_partition_in_t *to) {
  const ws_block_manager_t *manager = &m->block_manager;
  const ws_memory_t *memory = &m->memory;
  to->identity = (ws_identity_t){m->clock_q, sm_id, p};
  to->start = manager->start_q.valid && manager->start_q.partition == p ? &manager->start_q : NULL;
  to->start_tids = manager->start_tids_o;
  to->arrival_rdy = m->barriers.arrival_rdy_o[p];
  to->resume = m->barriers.resume_q[p];
  to->status = *ws_memory_status(memory, p);
  sample_l1(&to->code, manager->flush_q.code, ws_memory_code_req_rdy(memory, p),
            ws_memory_code_refill(memory, p));
  sample_l1(&to->constants, manager->flush_q.data, ws_memory_const_req_rdy(memory, p),
            ws_memory_const_refill(memory, p));
}

static ws_memory_client_t client(const ws_partition_t *partition) {
  return (ws_memory_client_t){.uop = ws_partition_uop(partition),
                              .operands = ws_partition_operands(partition),
                              .result_rdy = partition->writeback.result_rdy_o[BY_MEMORY],
                              .code_req = partition->fetch.l0.req_o,
                              .const_req = partition->sequencer.l0.req_o};
}

// Counts the events in the registers, as if they stayed for this many cycles.
static void count(ws_sm_t *m, const ws_config_t *c, uint32_t cycles) {
  ws_counters_in_t in = {m->block_manager.used_q != 0, ws_memory_events(&m->memory), {NULL}};
  for (int p = 0; p < WS_MAX(partitions); p++) in.partition[p] = &m->partition[p].events_o;
  ws_counters_add(&m->counters, c, &in, cycles);
}

// Each block ticks before those whose registers it reads; links that close a loop are copied first.
void ws_sm_tick(ws_sm_t *m, const ws_config_t *c, const ws_sm_in_t *in) {
  ws_block_manager_t *manager = &m->block_manager;
  ws_block_manager_in_t manager_in;
  ws_partition_in_t partition_in[WS_MAX(partitions)];
  ws_memory_in_t memory_in = {.shape = &manager->shape_q,
                              .start = &manager->start_q,
                              .flush = manager->flush_q,
                              .mem_req_rdy = in->mem_req_rdy_i,
                              .mem_rsp = &in->mem_rsp_i,
                              .peer_rdy = in->peer_rdy_i,
                              .peer = in->peer_i.valid ? &in->peer_i : NULL,
                              .notice = ws_barriers_notice(&m->barriers),
                              .notice_rdy = ws_barriers_notice_rdy(&m->barriers)};
  sample_for_manager(m, c, &manager_in);
  ws_counters_tick(&m->counters, in->counter_req_i, in->counter_rsp_rdy_i);
  count(m, c, 1);
  for (partition_t p = 0; p < c->partitions; p++) {
    sample_for_partition(m, p, in->sm_id_i, &partition_in[p]);
    memory_in.client[p] = client(&m->partition[p]);
    ws_partition_write(&m->partition[p], c, ws_memory_result_data(&m->memory, p));
  }
  ws_memory_tick(&m->memory, c, &memory_in);
  for (partition_t p = 0; p < c->partitions; p++)
    ws_partition_tick(&m->partition[p], c, &partition_in[p]);
  ws_barriers_tick(&m->barriers, c, &manager->start_q, manager->new_warps_o, m->memory.notice_o,
                   m->memory.notice_rdy_o);
  ws_block_manager_tick(manager, c, &in->launch_i, in->report_rdy_i, &manager_in);
  m->clock_q++;
}
