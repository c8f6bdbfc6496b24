#include "cmodel/memory/ws_memory.h"

// The launch's constants and its parameters lie in the first four lines of their bank.
enum { CONST_PREFETCH = 3 };

static bool result_room(const ws_memory_t *m, const ws_config_t *c, const lsu_job_t *job) {
  partition_t p = job->step.partition;
  return ws_reply_link_room(&m->links[p], c, m->results[p].room_o);
}

// Settles who gets the banks in this cycle. Returns whether the miss table's replay does.
static bool eval_banks_and_l1(ws_memory_t *m, const ws_config_t *c, bool visits) {
  const lsu_op_t *replay = &m->misses.replay_q;
  const lsu_pass_t *pass = &m->l1.pass_q;
  bool free = ws_banks_free(&m->banks) && !visits;
  bool replays = replay->valid && free && !m->banks.unbroken_q && result_room(m, c, &replay->job);
  if (pass->valid) {
    ws_l1_in_t in = {.const_here = pass->target == TARGET_CONST &&
                                   ws_const_reader_here(&m->const_reader, c, pass),
                     .banks_open = free && !replays && result_room(m, c, &pass->job),
                     .stores_full = m->requests.stores.count_q == c->store_entries,
                     .pushed = m->misses.pushed_q,
                     .retired = m->misses.retired_q};
    ws_l1_eval(&m->l1, c, &in);
  }
  return replays;
}

static void tick_results(ws_memory_t *m, const ws_config_t *c) {
  const lsu_reply_t *reply = &m->banks.reply_q;
  bool for_warp = reply->valid && reply->step.client == FOR_WARP;
  if (reply->valid && !for_warp)
    ws_copy_unit_receive(&m->lsu.g_clusters.copy_unit, reply, &m->banks.words_q);
  uint32_t replied = (uint32_t)for_warp << reply->step.partition;
  for (uint32_t left = (~m->drained & ws_low_bits(c->partitions)) | replied; left;
       left &= left - 1) {
    uint32_t p = ws_lowest(left);
    ws_lsu_results_t *results = m->results + p;
    ws_reply_link_t *link = m->links + p;
    ws_reply_t own = {ws_has(replied, p) ? reply : NULL, &m->banks.words_q};
    ws_reply_t arrived = ws_reply_link_tick(link, c, own, results->room_o);
    bool quiet = ws_lsu_results_quiet(results);
    m->status_o[p].ordered = false;
    if (!quiet)
      ws_lsu_results_tick(results, c, (ready_t){!ws_has(m->refusing, p)}, &m->status_o[p]);
    if (arrived.reply) ws_lsu_results_collect(results, c, arrived.reply, arrived.data);
    m->drained =
        ws_with_bit(m->drained, p, quiet && !arrived.reply && ws_delay_queue_quiet(&link->queue));
  }
}

// Gives the port to the cache, if it is still free and the cache wants it. Returns miss_o.
static bool tick_cache(ws_memory_t *m, const ws_config_t *c, ws_read_cache_t *cache,
                       const ws_read_cache_params_t *params, bool flush) {
  if (ws_read_cache_quiet(cache) && !flush && !ws_memory_port_arrives(&m->port, params->owner))
    return false;
  ready_t read_rdy = {!m->port.request_q.valid};
  port_read_t read = ws_read_cache_read(cache);
  if (read.valid && read_rdy.ready) ws_memory_port_read(&m->port, read, params->owner);
  return ws_read_cache_tick(cache, c, params, flush, read_rdy, &m->port);
}

static void tick_caches(ws_memory_t *m, const ws_config_t *c) {
  const ws_read_cache_params_t code = {OWNER_CODE, c->icache_kib * 8, c->icache_prefetch,
                                       WS_CODE_LINE_WORDS, 0};
  const ws_read_cache_params_t constants = {OWNER_CONST, c->const_kib * 8, CONST_PREFETCH,
                                            WS_CONST_LINE_WORDS, ws_bit(c->partitions)};
  if (m->const_reader.asking_q)
    ws_read_cache_ask(&m->const_cache, c->partitions, m->const_reader.address_q);
  ws_const_reader_tick(&m->const_reader, c, m->flush_q.data, &m->l1.pass_q,
                       &m->const_cache.refill_o[c->partitions]);
  m->events_o.icache_miss = tick_cache(m, c, &m->icache, &code, m->flush_q.code);
  m->events_o.const_miss = tick_cache(m, c, &m->const_cache, &constants, m->flush_q.data);
}

static void tick_lsu(ws_memory_t *m, const ws_config_t *c, const ws_memory_in_t *in,
                     ready_t pass_rdy) {
  ws_lsu_t *lsu = &m->lsu;
  const lsu_job_t *ordered = ws_lsu_tick(lsu, c, in->shape, pass_rdy, &m->events_o);
  if (ordered) {
    partition_t p = ordered->step.partition;
    ws_lsu_results_order(&m->results[p], ordered->ticket.warp, &m->status_o[p]);
    m->drained &= ~ws_bit(p);
  }
  for (uint32_t left = (~lsu->settled & ws_low_bits(c->partitions)) | m->pushing; left;
       left &= left - 1) {
    partition_t p = ws_lowest(left);
    ws_lsu_queue_t *queue = lsu->queue + p;
    if (ws_has(m->pushing, p)) ws_lsu_queue_push(queue, c);
    lsu->requests = ws_with_bit(lsu->requests, p, ws_lsu_queue_request(queue, c));
    m->status_o[p].room = ws_lsu_queue_room(queue, c);
  }
  lsu->settled = UINT32_MAX;
  m->pushing = 0;
  if (in->start->valid) ws_lsu_windows_start(&lsu->windows, c, in->shape, in->start);
}

// ---- The other SMs of a cluster ----

// What moves through the peer port in this cycle.
typedef struct {
  bool active, takes, visits, fills, requests;
} peer_moves_t;

static bool peers_quiet(const ws_memory_t *m, const ws_config_t *c, const ws_memory_in_t *in) {
  const ws_peer_port_t *port = &m->g_clusters.port;
  return !(port->present_q || port->in_q.valid || port->out_q.valid || in->peer ||
           m->g_clusters.server.unanswered_q || ws_request_queue_to_peer(&m->requests, c));
}

// The part of their clock edge that must come before that of the banks and the request queue.
WS_SELDOM static peer_moves_t begin_peers(ws_memory_t *m, const ws_config_t *c,
                                          const ws_memory_in_t *in) {
  ws_peer_port_t *port = &m->g_clusters.port;
  ws_peer_server_t *server = &m->g_clusters.server;
  peer_moves_t moves = {.active = true, .takes = ws_memory_peer_rdy(m, in->notice_rdy).ready};
  moves.visits = moves.takes && port->in_q.valid && port->in_q.kind == PEER_REQUEST;
  moves.fills = moves.takes && port->in_q.valid && port->in_q.kind == PEER_REPLY;
  m->notice_o = ws_peer_port_notice(port);
  if (moves.visits) {
    block_t block = 0;
    bool present = ws_peer_port_addressed(port, &block);
    ws_peer_server_eval(server, c, &port->in_q.access, present, port->members_q[block].shared_base);
  }
  ws_peer_sender_e sender =
      ws_peer_port_send(port, in->peer_rdy, in->notice, server->answers.valid_o,
                        ws_request_queue_to_peer(&m->requests, c));
  m->notice_rdy_o.ready = sender == SEND_NOTICE;
  moves.requests = sender == SEND_REQUEST;
  if (sender == SEND_ANSWER) port->out_q = ws_peer_server_answer(server);
  ws_peer_server_tick(server, moves.visits, sender == SEND_ANSWER, &m->banks.reply_q,
                      &m->banks.words_q);
  return moves;
}

WS_SELDOM static void finish_peers(ws_memory_t *m, const ws_config_t *c, const ws_memory_in_t *in,
                                   peer_moves_t moves) {
  ws_peer_port_t *port = &m->g_clusters.port;
  const mem_req_t *reply = &port->in_q.access;
  if (moves.requests) ws_peer_port_address(port);
  if (moves.fills)
    ws_miss_table_fill(&m->misses, c,
                       (port_arrival_t){true, ws_unpack_port_tag(reply->tag), 0, true},
                       reply->data);
  if (moves.takes) port->in_q.valid = false;
  if (moves.takes && in->peer) port->in_q = *in->peer;
}

// The register that takes the request queue's next request in this cycle, if any.
static mem_req_t *request_port(ws_memory_t *m, const ws_config_t *c, peer_moves_t peers) {
  if (peers.requests) return &m->g_clusters.port.out_q.access;
  if (m->port.request_q.valid || ws_request_queue_to_peer(&m->requests, c)) return NULL;
  return &m->port.request_q;
}

// ---- The clock edge ----

void ws_memory_listen(ws_memory_t *m, const ws_config_t *config, uint32_t p,
                      const ws_memory_client_t *client) {
  ws_lsu_queue_t *queue = m->lsu.queue + p;
  if (client->uop->unit == WS_UNIT_MEMORY && client->uop->valid && !queue->full_q) {
    m->pushing |= (uint32_t)ws_lsu_queue_write(queue, config, client->uop, client->operands) << p;
    m->asleep = false;
  }
  m->refusing = ws_with_bit(m->refusing, p, !client->result_rdy.ready);
  if (!(client->code_req->valid | client->const_req->valid)) return;
  if (client->code_req->valid) ws_read_cache_ask(&m->icache, p, client->code_req->address);
  if (client->const_req->valid) ws_read_cache_ask(&m->const_cache, p, client->const_req->address);
  m->asleep = false;
}

static bool is_woken(const ws_memory_t *m, const ws_config_t *c, const ws_memory_in_t *in) {
  return in->mem_rsp->valid || in->peer || in->notice.valid || in->start->valid || in->flush.data ||
         in->flush.code ||
         (c->mixed_blocks && in->shape->carve_granules != m->handover.carve_granules_q);
}

// After a tick: whether the next would change nothing, given idle inputs.
static bool can_sleep(const ws_memory_t *m, const ws_config_t *c) {
  const ws_peer_port_t *peers = &m->g_clusters.port;
  return m->drained == ws_low_bits(c->partitions) && !m->port.arrival_q.valid &&
         !m->port.request_q.valid && !m->requests.requests.count_q && ws_lsu_idle(&m->lsu) &&
         !m->l1.pass_q.valid && !m->l1.tags.sweeping_q && ws_banks_empty(&m->banks) &&
         ws_miss_table_waits(&m->misses, c) && ws_memory_flushed(m) &&
         ws_read_cache_quiet(&m->icache) && ws_read_cache_quiet(&m->const_cache) &&
         !(m->events_o.l1_hit | m->events_o.l1_miss | m->events_o.access.pass) &&
         !(peers->in_q.valid || peers->out_q.valid || peers->joining_q || m->notice_o.valid ||
           m->notice_rdy_o.ready || m->g_clusters.server.unanswered_q);
}

void ws_memory_tick(ws_memory_t *m, const ws_config_t *config, const ws_memory_in_t *in) {
  if (m->asleep && !is_woken(m, config, in)) {
    ws_memory_skip(m, 1);
    return;
  }
  peer_moves_t peers = {0};
  m->notice_o.valid = m->notice_rdy_o.ready = false;
  if (!peers_quiet(m, config, in)) peers = begin_peers(m, config, in);
  bool replays = eval_banks_and_l1(m, config, peers.visits);
  bool invalidate = m->flush_q.data || (replays && ws_miss_table_fences(&m->misses));
  if (config->mixed_blocks)
    invalidate |= ws_l1_handover_tick(&m->handover, config, in->shape->carve_granules, &m->l1,
                                      m->misses.pushed_q, m->misses.retired_q);
  m->events_o = (memory_events_t){0};

  tick_results(m, config);
  if (peers.visits || replays || m->l1.op_o.valid || !ws_banks_empty(&m->banks))
    ws_banks_tick(&m->banks, config, peers.visits ? &m->g_clusters.server : NULL,
                  replays ? &m->misses : NULL, &m->l1, &m->const_reader);

  if (in->mem_req_rdy.ready) m->port.request_q.valid = false;
  tick_caches(m, config);
  if (m->l1.push_o || m->misses.pushed_q != m->misses.retired_q) {
    ws_request_queue_tick(&m->requests, config, &m->l1, request_port(m, config, peers));
    ws_miss_table_tick(&m->misses, config, &m->l1, &m->port, replays);
  }
  if (peers.active) finish_peers(m, config, in, peers);
  if (config->clusters && in->start->valid) ws_peer_port_start(&m->g_clusters.port, in->start);
  ws_memory_port_receive(&m->port, config, in->mem_rsp);

  ready_t pass_rdy = ws_l1_tick(&m->l1, config, in->shape->carve_granules, &m->lsu.coalescer);
  m->events_o.l1_hit = m->l1.hits_o;
  m->events_o.l1_miss = m->l1.misses_o;
  ws_l1_tags_tick(&m->l1.tags, config, invalidate);
  tick_lsu(m, config, in, pass_rdy);
  m->flush_q = in->flush;
  m->asleep = can_sleep(m, config);
}
