// The SM's memory system: the twin of rtl/memory/ws_memory.sv.
#ifndef WS_MEMORY_H
#define WS_MEMORY_H

#include "cmodel/memory/ws_banks.h"
#include "cmodel/memory/ws_l1_handover.h"
#include "cmodel/memory/ws_lsu.h"
#include "cmodel/memory/ws_lsu_results.h"
#include "cmodel/memory/ws_peer_port.h"
#include "cmodel/memory/ws_read_cache.h"
#include "cmodel/memory/ws_reply_link.h"
#include "cmodel/memory/ws_request_queue.h"

// What one partition drives. The pointers are its registers, read in place.
typedef struct {
  const uop_t *uop;
  const operands_t *operands;
  ready_t result_rdy;
  const refill_req_t *code_req, *const_req;
} ws_memory_client_t;

typedef struct {
  const shape_t *shape;
  const start_t *start;
  flush_t flush;
  ready_t mem_req_rdy;
  const mem_rsp_t *mem_rsp;
  ready_t peer_rdy, notice_rdy;
  const peer_t *peer; // NULL unless it is valid
  notice_t notice;
} ws_memory_in_t;

typedef struct {
  // Not hardware: what spares the model its idle blocks. The masks are of partitions.
  bool asleep;                // only an input can change anything
  uint32_t drained;           // their links and results have nothing to do
  uint32_t pushing, refusing; // in this cycle: a beat enters the queue; the result is refused
  flush_t flush_q;
  lsu_status_t status_o[WS_MAX(partitions)];
  memory_events_t events_o;
  ws_memory_port_t port;
  ws_const_reader_t const_reader;
  ws_lsu_t lsu;
  ws_l1_t l1;
  ws_l1_handover_t handover;
  ws_request_queue_t requests;
  ws_miss_table_t misses;
  ws_banks_t banks;
  ws_lsu_results_t results[WS_MAX(partitions)];
  ws_read_cache_t icache, const_cache;
  ws_reply_link_t links[WS_MAX(partitions)];
  struct {
    ws_peer_port_t port;
    ws_peer_server_t server;
  } g_clusters;
  // To the cluster barrier, which ticks later: these two are of the cycle that has just ended.
  notice_t notice_o;
  ready_t notice_rdy_o;
} ws_memory_t;

// Every output, each `ready` too, follows from registers alone, so there is no eval: read the
// outputs below before the tick. The clock edge begins with this for each partition that drives
// anything, which changes no output,
void ws_memory_listen(ws_memory_t *m, const ws_config_t *config, uint32_t p,
                      const ws_memory_client_t *client);
// and ends with this.
void ws_memory_tick(ws_memory_t *m, const ws_config_t *config, const ws_memory_in_t *in);
// In place of ticks with idle inputs, while it is asleep.
static inline void ws_memory_skip(ws_memory_t *m, uint64_t cycles) {
  ws_miss_table_skip(&m->misses, cycles);
}

static inline bool ws_memory_flushed(const ws_memory_t *m) {
  return !m->flush_q.data && !m->flush_q.code && m->handover.state_q == WS_HANDOVER_DONE;
}
static inline ready_t ws_memory_uop_rdy(const ws_memory_t *m, uint32_t p) {
  return (ready_t){!m->lsu.queue[p].full_q};
}
static inline const lsu_status_t *ws_memory_status(const ws_memory_t *m, uint32_t p) {
  return &m->status_o[p];
}
static inline const result_t *ws_memory_result(const ws_memory_t *m, uint32_t p) {
  return &m->results[p].result_q;
}
static inline const lanes_t *ws_memory_result_data(const ws_memory_t *m, uint32_t p) {
  return &m->results[p].result_data_q;
}
static inline ready_t ws_memory_code_req_rdy(const ws_memory_t *m, uint32_t p) {
  return (ready_t){!ws_has(m->icache.held_q, p)};
}
static inline const refill_t *ws_memory_code_refill(const ws_memory_t *m, uint32_t p) {
  return &m->icache.refill_o[p];
}
static inline ready_t ws_memory_const_req_rdy(const ws_memory_t *m, uint32_t p) {
  return (ready_t){!ws_has(m->const_cache.held_q, p)};
}
static inline const refill_t *ws_memory_const_refill(const ws_memory_t *m, uint32_t p) {
  return &m->const_cache.refill_o[p];
}
// The mask of the partitions for which either refill is valid.
static inline uint32_t ws_memory_refilling(const ws_memory_t *m) {
  return m->icache.refilling_q | m->const_cache.refilling_q;
}
static inline const mem_req_t *ws_memory_mem_req(const ws_memory_t *m) {
  return &m->port.request_q;
}
static inline ready_t ws_memory_mem_rsp_rdy(const ws_memory_t *m) {
  (void)m;
  return (ready_t){true};
}
static inline const peer_t *ws_memory_peer(const ws_memory_t *m) {
  return &m->g_clusters.port.out_q;
}
static inline ready_t ws_memory_peer_rdy(const ws_memory_t *m, ready_t notice_rdy_i) {
  const peer_t *in = &m->g_clusters.port.in_q;
  if (!in->valid) return (ready_t){true};
  if (in->kind == PEER_REQUEST)
    return (ready_t){ws_peer_server_room(&m->g_clusters.server) && ws_banks_visit_rdy(&m->banks)};
  return in->kind == PEER_REPLY ? (ready_t){!m->port.arrival_q.valid} : notice_rdy_i;
}
static inline const fault_t *ws_memory_fault(const ws_memory_t *m) {
  return &m->lsu.windows.fault_q;
}
static inline const memory_events_t *ws_memory_events(const ws_memory_t *m) { return &m->events_o; }

#endif
