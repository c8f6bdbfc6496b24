// The block distributor: hands blocks to the SMs in turn, and never more to an SM than its warps,
// registers and shared memory can hold. Grids go in the order of their launch, and the next starts
// as soon as one has no blocks left to send, so they share the chip and its SMs.
#ifndef WS_TB_DISTRIBUTOR_H
#define WS_TB_DISTRIBUTOR_H

#include "tb/failure.h"
#include "tb/gpc/grid.h"
#include "tb/gpc/peers.h"
#include "tb/gpc/queue.h"

typedef struct {
  _Alignas(WS_HOST_LINE_BYTES) ws_queue_t launches;
  ws_queue_t reports;
  ws_sm_load_t load;
  bool stale_code;
  uint32_t busy; // a bit for each tag in use
  struct {
    ws_grid_t *grid;
    uint32_t id[3];
  } blocks[WS_MAX(blocks)]; // by tag
} ws_distributor_port_t;

typedef struct {
  const ws_device_options_t *options;
  ws_peers_t *peers; // numbers the clusters
  ws_grid_t places[WS_MAX(concurrent_kernels)];
  ws_grid_t *grids[WS_MAX(concurrent_kernels)]; // the open ones, oldest first
  uint32_t grid_count;
  uint64_t unfinished; // blocks of all grids
  bool stuck;          // nothing can go out until a block ends or a grid opens
  ws_set_t reporting;  // the SMs that have reports on their way
  uint64_t report_due;

  uint8_t order[WS_DEVICE_MAX_SMS]; // in which the SMs get their turns
  uint32_t turn, gpc_turn;          // for single blocks, and for clusters
  ws_fault_site_t fault;            // the first that an SM reported
  const ws_launch_t *faulty;
  ws_distributor_port_t *ports;
} ws_distributor_t;

void ws_distributor_init(ws_distributor_t *distributor, const ws_device_options_t *options,
                         ws_peers_t *peers);
void ws_distributor_free(ws_distributor_t *distributor);

// Takes on a launch. At most concurrent_kernels may be open.
bool ws_distributor_open(ws_distributor_t *distributor, ws_launch_t *launch, ws_failure_t *failure);
// A bit for the place of each open grid that has no unfinished blocks.
uint32_t ws_distributor_ended(const ws_distributor_t *distributor);
// Forgets a grid that has no unfinished blocks.
void ws_distributor_close(ws_distributor_t *distributor, ws_grid_t *grid);

// Call it once an SM's ends of its queues have run, to hear of its reports.
void ws_distributor_listen(ws_distributor_t *distributor, ws_ports_t *ports, uint32_t sm);

static inline uint64_t ws_distributor_due(const ws_distributor_t *distributor) {
  return distributor->stuck ? distributor->report_due : 0;
}
// Takes reports and sends blocks. Returns whether a grid's last block has ended.
bool ws_distributor_tick(ws_distributor_t *distributor, ws_ports_t *ports, uint64_t now);

// The SM's end: takes what its launch and report ports handed over in the cycle `now`, and drives
// them for the next.
static inline void ws_distributor_tick_port(ws_distributor_port_t *port, ws_sm_ports_t *sm,
                                            uint64_t now) {
  uint64_t horizon = ws_queue_horizon(&port->reports, now);
  if (sm->out->report_o.valid && sm->in.report_rdy_i.ready)
    *(report_t *)ws_queue_send(&port->reports, now) = sm->out->report_o;
  sm->in.report_rdy_i.ready = ws_queue_has_credit(&port->reports, horizon);

  if (sm->out->launch_rdy_o.ready) sm->in.launch_i.valid = false;
  const launch_t *block = ws_queue_front(&port->launches, horizon);
  if (!block || sm->in.launch_i.valid) return;
  sm->in.launch_i = *block;
  ws_queue_take(&port->launches, now);
}

#endif
