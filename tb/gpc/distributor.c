#include "tb/gpc/distributor.h"

#include <string.h>

#include "tb/gpc/topology.h"

// Blocks go far apart first: round the GPCs, and to one SM of every TPC before any second.
static void order_sms(ws_distributor_t *d) {
  const ws_config_t *c = d->options->config;
  uint32_t count = 0;
  for (uint32_t first = 0; first < WS_TPC_SMS; first++)
    for (uint32_t place = first; place < c->sms_per_gpc; place += WS_TPC_SMS)
      for (uint32_t sm = place; sm < d->options->sms; sm += c->sms_per_gpc)
        d->order[count++] = (uint8_t)sm;
}

void ws_distributor_init(ws_distributor_t *d, const ws_device_options_t *options,
                         ws_peers_t *peers) {
  *d = (ws_distributor_t){.options = options,
                          .peers = peers,
                          .ports = ws_alloc_aligned(options->sms, sizeof *d->ports)};
  uint32_t latency = options->config->port_latency;
  // An SM is never sent more blocks than it has tags, so a launch needs no credit.
  for (uint32_t sm = 0; sm < options->sms; sm++) {
    d->ports[sm].launches = ws_queue_make(WS_MAX(blocks), sizeof(launch_t), latency);
    d->ports[sm].reports = ws_queue_make(WS_MAX(blocks), sizeof(report_t), latency);
    d->ports[sm].stale_code = true;
  }
  order_sms(d);
}

void ws_distributor_free(ws_distributor_t *d) {
  for (uint32_t sm = 0; sm < d->options->sms; sm++) {
    ws_queue_free(&d->ports[sm].launches);
    ws_queue_free(&d->ports[sm].reports);
  }
  free(d->ports);
  for (size_t i = 0; i < WS_COUNT_OF(d->places); i++)
    ws_grid_free_local_memory(&d->places[i], d->options->memory);
}

bool ws_distributor_open(ws_distributor_t *d, ws_launch_t *launch, ws_failure_t *failure) {
  ws_grid_t *grid = d->places;
  while (grid->launch) grid++;
  if (!ws_grid_open(grid, launch, d->options, failure)) return false;
  if (!d->unfinished) d->turn = d->gpc_turn = 0;
  d->grids[d->grid_count++] = grid;
  d->unfinished += grid->blocks;
  d->stuck = false;
  for (uint32_t sm = 0; sm < d->options->sms; sm++)
    d->ports[sm].stale_code |= launch->new_code || d->options->cold;
  return true;
}

void ws_distributor_close(ws_distributor_t *d, ws_grid_t *grid) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < d->grid_count; i++)
    if (d->grids[i] != grid) d->grids[kept++] = d->grids[i];
  d->grid_count = kept;
  grid->launch = NULL;
}

// ---- Room ----

// How many more of a grid's blocks an SM takes now, counting no further than `enough`.
static uint32_t room_in_sm(const ws_distributor_t *d, const ws_grid_t *grid, uint32_t sm,
                           uint32_t enough) {
  const ws_config_t *c = d->options->config;
  ws_sm_load_t load = d->ports[sm].load;
  bool wait_for_each_other = grid->cluster_size > 1 || grid->launch->cooperative;
  uint32_t room = 0;
  for (; room < enough && grid->resident[sm] + room < grid->blocks_per_sm; room++) {
    if (!ws_load_admits(&load, c, &grid->demand)) break;
    // A second block might find no piece until the first has ended, which is waiting for it.
    if (wait_for_each_other && load.scattered && grid->resident[sm] + room) break;
    ws_load_add(&load, c, &grid->demand, grid->carve_granules);
  }
  return room;
}

// In whole clusters.
static uint32_t room_in_gpc(const ws_distributor_t *d, const ws_grid_t *grid, uint32_t gpc) {
  const ws_config_t *c = d->options->config;
  uint32_t room = 0;
  for (uint32_t i = 0; i < ws_gpc_size(c, d->options->sms, gpc); i++)
    room += room_in_sm(d, grid, gpc * c->sms_per_gpc + i, UINT32_MAX);
  return room / grid->cluster_size;
}

static bool all_blocks_fit(const ws_distributor_t *d, const ws_grid_t *grid) {
  uint64_t clusters = 0;
  for (uint32_t gpc = 0; gpc < ws_gpc_count(d->options->config, d->options->sms); gpc++)
    clusters += room_in_gpc(d, grid, gpc);
  return clusters * grid->cluster_size >= grid->blocks;
}

// ---- Sending ----

static launch_t *send_block(ws_distributor_t *d, ws_grid_t *grid, uint32_t rank, uint32_t sm,
                            ws_ports_t *ports, uint64_t now) {
  ws_distributor_port_t *port = &d->ports[sm];
  launch_t *block = ws_queue_send(&port->launches, now);
  *block = ws_grid_next_block(grid, rank, sm);
  block->tag = ws_lowest(~port->busy);
  block->flush = (flush_t){.data = !ws_set_has(&grid->visited, sm), .code = port->stale_code};
  block->carve_granules =
      (uint16_t)ws_load_add(&port->load, d->options->config, &grid->demand, grid->carve_granules);
  port->stale_code = false;
  port->busy |= ws_bit(block->tag);
  port->blocks[block->tag].grid = grid;
  memcpy(port->blocks[block->tag].id, block->block_id, sizeof block->block_id);
  ws_set_add(&grid->visited, sm);
  grid->resident[sm]++;
  ws_ports_wake(ports, sm);
  return block;
}

static bool place_block(ws_distributor_t *d, ws_grid_t *grid, ws_ports_t *ports, uint64_t now) {
  for (uint32_t seen = 0, sms = d->options->sms; seen < sms; seen++) {
    uint32_t sm = d->order[d->turn];
    d->turn = d->turn + 1 == sms ? 0 : d->turn + 1;
    if (room_in_sm(d, grid, sm, 1)) return send_block(d, grid, 0, sm, ports, now);
  }
  return false;
}

// Of a GPC's SMs that have room, the one with the fewest blocks.
static uint32_t emptiest_sm(const ws_distributor_t *d, const ws_grid_t *grid, uint32_t gpc) {
  const ws_config_t *c = d->options->config;
  uint32_t first = gpc * c->sms_per_gpc, best = first, fewest = UINT32_MAX;
  for (uint32_t sm = first; sm < first + ws_gpc_size(c, d->options->sms, gpc); sm++) {
    if (d->ports[sm].load.blocks >= fewest || !room_in_sm(d, grid, sm, 1)) continue;
    best = sm;
    fewest = d->ports[sm].load.blocks;
  }
  return best;
}

static bool place_cluster(ws_distributor_t *d, ws_grid_t *grid, ws_ports_t *ports, uint64_t now) {
  uint32_t gpcs = ws_gpc_count(d->options->config, d->options->sms);
  for (uint32_t seen = 0; seen < gpcs; seen++) {
    uint32_t gpc = d->gpc_turn;
    d->gpc_turn = (gpc + 1) % gpcs;
    if (!room_in_gpc(d, grid, gpc)) continue;
    cluster_t cluster = ws_peers_open(d->peers, grid->cluster_size);
    for (uint32_t rank = 0; rank < grid->cluster_size; rank++)
      send_block(d, grid, rank, emptiest_sm(d, grid, gpc), ports, now)->cluster = cluster;
    return true;
  }
  return false;
}

// Sends one block, or one cluster, of the oldest grid that has any left.
static bool place_next(ws_distributor_t *d, ws_ports_t *ports, uint64_t now) {
  for (uint32_t i = 0; i < d->grid_count; i++) {
    ws_grid_t *grid = d->grids[i];
    if (!grid->unsent) continue;
    if (grid->launch->cooperative && grid->unsent == grid->blocks && !all_blocks_fit(d, grid))
      return false;
    return grid->cluster_size > 1 ? place_cluster(d, grid, ports, now)
                                  : place_block(d, grid, ports, now);
  }
  return false;
}

// ---- Each cycle ----

static void take_report(ws_distributor_t *d, uint32_t sm, uint64_t now) {
  ws_distributor_port_t *port = &d->ports[sm];
  const report_t *report = ws_queue_front(&port->reports, now);
  if (!report) return;
  uint32_t tag = report->tag % WS_MAX(blocks);
  ws_grid_t *grid = ws_has(port->busy, tag) ? port->blocks[tag].grid : NULL;
  if (report->fault && !d->fault.fault) {
    d->fault = (ws_fault_site_t){report->fault,   (uint64_t)report->pc * WS_INSN_BYTES,
                                 report->address, port->blocks[tag].id,
                                 report->thread,  sm};
    d->faulty = grid ? grid->launch : NULL;
  } else if (!report->fault && grid) {
    port->busy &= ~ws_bit(tag);
    ws_load_remove(&port->load, d->options->config, &grid->demand);
    grid->resident[sm]--;
    d->unfinished += ws_grid_end_block(grid);
    d->unfinished--;
    d->stuck = false;
  }
  ws_queue_take(&port->reports, now);
}

static void expect_report(ws_distributor_t *d, uint32_t sm) {
  uint64_t due = ws_queue_due(&d->ports[sm].reports);
  d->report_due = ws_earlier(d->report_due, due);
  (due == WS_NEVER ? ws_set_remove : ws_set_add)(&d->reporting, sm);
}

void ws_distributor_listen(ws_distributor_t *d, ws_ports_t *ports, uint32_t sm) {
  if (d->ports[sm].busy) ws_ports_wake(ports, sm);
  if (ws_queue_count(&d->ports[sm].reports)) expect_report(d, sm);
}

uint32_t ws_distributor_ended(const ws_distributor_t *d) {
  uint32_t places = 0;
  for (uint32_t i = 0; i < d->grid_count; i++)
    if (!d->grids[i]->unfinished) places |= ws_bit((uint32_t)(d->grids[i] - d->places));
  return places;
}

bool ws_distributor_tick(ws_distributor_t *d, ws_ports_t *ports, uint64_t now) {
  uint32_t ended = ws_distributor_ended(d);
  d->report_due = WS_NEVER;
  WS_EACH (sm, &d->reporting) {
    take_report(d, sm, now);
    expect_report(d, sm);
  }
  for (uint32_t i = 0; i < d->options->config->block_rate && !d->stuck; i++)
    d->stuck = d->fault.fault || !place_next(d, ports, now);
  return ws_distributor_ended(d) != ended;
}
