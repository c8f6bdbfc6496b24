#include "tb/gpc/peers.h"

#include <stdlib.h>

#include "cmodel/util/alloc.h"
#include "tb/gpc/chance.h"
#include "tb/gpc/queue.h"

enum { CLUSTER_NUMBERS = 1 << 8 * sizeof(cluster_t) };

typedef struct ws_peer_message {
  peer_t peer;
  uint32_t sender; // an SM
  uint64_t due;
  struct ws_peer_message *next;
} message_t;

// No list needs a limit: a request has an entry of its sender's miss table, and a block sends no
// second notice before the first has been heard.
typedef struct {
  message_t *first, *last;
} list_t;

// Ranks are bits.
typedef struct ws_peer_cluster {
  uint32_t absent, running;
  uint8_t sms[WS_MOST_CLUSTER_BLOCKS];
  list_t held;
} cluster_entry_t;

typedef enum { NOTICES, REPLIES, REQUESTS, KINDS } kind_e;

typedef struct ws_peer_link {
  _Alignas(WS_HOST_LINE_BYTES)
      ws_queue_t going; // of peer_t. It has a slot for each cycle of its latency.
  list_t coming[KINDS];
  list_t served; // requests that the SM has been given. It answers in this order.
  list_t spent;  // other messages that it has been given
  ws_chance_t chance;
} link_t;

static void append(list_t *list, message_t *message) {
  message->next = NULL;
  *(list->first ? &list->last->next : &list->first) = message;
  list->last = message;
}

static message_t *take(list_t *list) {
  message_t *first = list->first;
  if (first) list->first = first->next;
  return first;
}

static void empty(list_t *list) {
  while (list->first) free(take(list));
}

static message_t *copy_of(ws_peers_t *peers, const peer_t *peer, uint32_t sender) {
  message_t *message = peers->spare ? peers->spare : ws_alloc(1, sizeof *message);
  peers->spare = message->next;
  *message = (message_t){.peer = *peer, .sender = sender};
  return message;
}

static void recycle(ws_peers_t *peers, message_t *message) {
  message->next = peers->spare;
  peers->spare = message;
}

// ---- Clusters ----

ws_peers_t ws_peers_make(const ws_device_options_t *options) {
  const ws_config_t *c = options->config;
  uint64_t latency = ws_earlier(c->port_latency, ws_earlier(c->peer_latency, c->notice_latency));
  return (ws_peers_t){.options = options, .latency = (uint32_t)latency, .due = WS_NEVER};
}

cluster_t ws_peers_open(ws_peers_t *peers, uint32_t blocks) {
  if (!peers->clusters) {
    peers->clusters = ws_alloc(CLUSTER_NUMBERS, sizeof(cluster_entry_t *));
    peers->links = ws_alloc_aligned(peers->options->sms, sizeof *peers->links);
    for (uint32_t sm = 0; sm < peers->options->sms; sm++)
      peers->links[sm] =
          (link_t){.going = ws_queue_make(WS_MAX(port_latency), sizeof(peer_t), peers->latency),
                   .chance = ws_chance(peers->options, sm)};
  }
  while (peers->clusters[peers->next]) peers->next++;
  cluster_entry_t *cluster = peers->clusters[peers->next] = ws_alloc(1, sizeof *cluster);
  cluster->absent = cluster->running = ws_low_bits(blocks);
  return peers->next++;
}

static void close_cluster(ws_peers_t *peers, uint32_t number) {
  empty(&peers->clusters[number]->held);
  free(peers->clusters[number]);
  peers->clusters[number] = NULL;
}

void ws_peers_free(ws_peers_t *peers) {
  if (!peers->clusters) return;
  for (uint32_t number = 0; number < CLUSTER_NUMBERS; number++)
    if (peers->clusters[number]) close_cluster(peers, number);
  for (link_t *link = peers->links; link < peers->links + peers->options->sms; link++) {
    for (int kind = 0; kind < KINDS; kind++) empty(&link->coming[kind]);
    empty(&link->served);
    empty(&link->spent);
    ws_queue_free(&link->going);
  }
  empty(&(list_t){peers->spare, NULL});
  free((void *)peers->clusters);
  free(peers->links);
}

// ---- Routing ----

typedef struct {
  ws_peers_t *peers;
  ws_ports_t *ports;
  uint64_t sent; // when the message at hand left its SM
} cycle_t;

static void send(const cycle_t *x, message_t *message, uint32_t sm, kind_e kind) {
  const ws_config_t *c = x->peers->options->config;
  message->due = x->sent + (kind == NOTICES ? c->notice_latency : c->peer_latency);
  append(&x->peers->links[sm].coming[kind], message);
  ws_ports_wake(x->ports, sm);
}

static void refuse(ws_peers_t *peers, message_t *message) {
  const mem_req_t *access = &message->peer.access;
  uint64_t block = (uint64_t)(WS_RANK_FLAG + message->peer.to_rank) << WS_RANK_SHIFT;
  if (!peers->fault.fault)
    peers->fault = (ws_fault_site_t){.fault = WS_FAULT_SHARED,
                                     .pc = (uint64_t)access->pc * WS_INSN_BYTES,
                                     .address = block + access->address + ws_lowest(access->mask),
                                     .sm = WS_ANY_SM};
  recycle(peers, message);
}

// A notice is put on the way to all other blocks at once, so they all hear notices in one order.
static void broadcast(const cycle_t *x, cluster_entry_t *cluster, peer_t notice) {
  uint32_t others = cluster->running & ~ws_bit(notice.from_rank);
  if (notice.kind == PEER_LEAVE) cluster->running = others;
  for (; others; others &= others - 1) {
    notice.to_rank = ws_lowest(others);
    send(x, copy_of(x->peers, &notice, 0), cluster->sms[notice.to_rank], NOTICES);
  }
}

static void route(const cycle_t *x, cluster_entry_t *cluster, message_t *message) {
  if (message->peer.kind != PEER_REQUEST) {
    broadcast(x, cluster, message->peer);
    recycle(x->peers, message);
  } else if (ws_has(cluster->running, message->peer.to_rank)) {
    send(x, message, cluster->sms[message->peer.to_rank], REQUESTS);
  } else {
    refuse(x->peers, message);
  }
}

static void answer(const cycle_t *x, uint32_t sm, const peer_t *peer) {
  message_t *message = take(&x->peers->links[sm].served);
  if (!message) return;
  if (peer->kind == PEER_REFUSAL) {
    refuse(x->peers, message);
    return;
  }
  uint16_t tag = message->peer.access.tag;
  message->peer = *peer;
  message->peer.access.tag = tag;
  send(x, message, message->sender, REPLIES);
}

// A block's last stores may follow its own notice that it leaves, and so the cluster's end.
static void receive(const cycle_t *x, uint32_t sm, const peer_t *peer) {
  cluster_entry_t *cluster = x->peers->clusters[peer->cluster];
  if (!cluster) {
    if (peer->kind == PEER_REQUEST) refuse(x->peers, copy_of(x->peers, peer, sm));
    return;
  }
  if (peer->kind == PEER_JOIN) {
    cluster->sms[peer->from_rank] = (uint8_t)sm;
    cluster->absent &= ~ws_bit(peer->from_rank);
  } else {
    append(&cluster->held, copy_of(x->peers, peer, sm));
  }
  while (!cluster->absent && cluster->held.first) route(x, cluster, take(&cluster->held));
  if (!cluster->running) close_cluster(x->peers, peer->cluster);
}

static void expect_message(ws_peers_t *peers, uint32_t sm) {
  uint64_t due = ws_queue_due(&peers->links[sm].going);
  peers->due = ws_earlier(peers->due, due);
  (due == WS_NEVER ? ws_set_remove : ws_set_add)(&peers->talking, sm);
}

void ws_peers_listen(ws_peers_t *peers, ws_ports_t *ports, uint32_t sm) {
  link_t *link = &peers->links[sm];
  const ws_sm_ports_t *port = &ports->sm[sm];
  while (link->spent.first) recycle(peers, take(&link->spent));
  expect_message(peers, sm);
  if (ws_peers_offer_due(peers, sm) != WS_NEVER || link->served.first || port->in.peer_i.valid ||
      port->out->peer_o.valid)
    ws_ports_wake(ports, sm);
}

void ws_peers_tick(ws_peers_t *peers, ws_ports_t *ports, uint64_t now) {
  cycle_t x = {peers, ports, now - peers->latency};
  peers->due = WS_NEVER;
  WS_EACH (sm, &peers->talking) {
    ws_queue_t *going = &peers->links[sm].going;
    const peer_t *peer = ws_queue_front(going, now);
    if (peer) {
      (peer->kind >= PEER_REPLY ? answer : receive)(&x, sm, peer);
      ws_queue_take(going, now);
    }
    expect_message(peers, sm);
  }
}

// ---- The SM's end ----

static uint64_t due_of(const list_t *list) { return list->first ? list->first->due : WS_NEVER; }

static list_t *earliest_coming(link_t *link) {
  list_t *earliest = link->coming;
  for (int kind = 1; kind < KINDS; kind++)
    if (due_of(&link->coming[kind]) < due_of(earliest)) earliest = &link->coming[kind];
  return earliest;
}

uint64_t ws_peers_offer_due(const ws_peers_t *peers, uint32_t sm) {
  return due_of(earliest_coming(&peers->links[sm]));
}

// Offers the SM the message that has been due the longest.
void ws_peers_offer(const ws_peers_t *peers, uint32_t sm, ws_sm_ports_t *ports, uint64_t now) {
  link_t *link = &peers->links[sm];
  peer_t *port = &ports->in.peer_i;
  list_t *earliest = earliest_coming(link);
  if (port->valid || due_of(earliest) > now || ws_stalls(&link->chance, WS_DRAW_PEER_IN, now))
    return;
  message_t *message = take(earliest);
  *port = message->peer;
  append(port->kind == PEER_REQUEST ? &link->served : &link->spent, message);
}

void ws_peers_take(const ws_peers_t *peers, uint32_t sm, ws_sm_ports_t *ports, uint64_t now) {
  link_t *link = &peers->links[sm];
  if (ports->out->peer_o.valid && ports->in.peer_rdy_i.ready)
    *(peer_t *)ws_queue_send(&link->going, now) = ports->out->peer_o;
  ports->in.peer_rdy_i.ready = !ws_stalls(&link->chance, WS_DRAW_PEER_OUT, now);
  if (ports->out->peer_rdy_o.ready) ports->in.peer_i.valid = false;
}
