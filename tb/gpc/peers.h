// The SM-to-SM network (docs/clusters.md). It only carries messages: it learns where each block of
// a cluster is from that block's SM, and holds the cluster's messages until it knows of them all.
#ifndef WS_TB_PEERS_H
#define WS_TB_PEERS_H

#include "tb/failure.h"
#include "tb/gpc/ports.h"

typedef struct {
  const ws_device_options_t *options;
  struct ws_peer_cluster **clusters; // by number; NULL until the first is opened
  struct ws_peer_link *links;        // by SM, and likewise
  struct ws_peer_message *spare;
  cluster_t next;
  uint32_t latency; // the part of every message's way that lies between its SM and the network
  ws_set_t talking; // the SMs that have messages on that part
  uint64_t due;
  ws_fault_site_t fault; // the first access to a block that had ended
} ws_peers_t;

ws_peers_t ws_peers_make(const ws_device_options_t *options);
void ws_peers_free(ws_peers_t *peers);
// Gives a number that no running cluster has. It comes free when all of the blocks have left.
cluster_t ws_peers_open(ws_peers_t *peers, uint32_t blocks);

// The rest are only for a network that has links.
// Call it once an SM's end has run, to hear of its messages.
void ws_peers_listen(ws_peers_t *peers, ws_ports_t *ports, uint32_t sm);
// Routes the messages that reach the network in this cycle.
void ws_peers_tick(ws_peers_t *peers, ws_ports_t *ports, uint64_t now);

// The SM's end: before the cycle `now`, and after it.
void ws_peers_offer(const ws_peers_t *peers, uint32_t sm, ws_sm_ports_t *ports, uint64_t now);
void ws_peers_take(const ws_peers_t *peers, uint32_t sm, ws_sm_ports_t *ports, uint64_t now);
// When it next has a message for the SM.
uint64_t ws_peers_offer_due(const ws_peers_t *peers, uint32_t sm);

#endif
