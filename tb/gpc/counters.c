#include "tb/gpc/counters.h"

#include <string.h>

void ws_counter_reader_note(ws_counter_reader_t *reader, const ws_distributor_t *d,
                            const ws_ports_t *ports, uint64_t cycles) {
  for (uint32_t i = 0; cycles && i < d->grid_count; i++) {
    ws_grid_t *grid = d->grids[i];
    bool was_running = grid->running;
    grid->running = grid->unsent < grid->blocks && grid->unfinished;
    grid->launch->cycles += grid->running ? cycles : was_running;
    WS_EACH (sm, &ports->awake) {
      if (!grid->resident[sm]) continue;
      reader->ports[sm].shares[grid - d->places] +=
          cycles * grid->resident[sm] * grid->demand.threads;
      ws_set_add(&reader->worked, sm);
    }
  }
}

void ws_counter_reader_begin(ws_counter_reader_t *reader, ws_ports_t *ports) {
  reader->read = reader->worked;
  reader->worked = (ws_set_t){0};
  WS_EACH (sm, &reader->read) {
    reader->ports[sm].asked = 0;
    reader->ports[sm].unanswered = WS_COUNTERS;
  }
  ws_counter_reader_listen(reader, ports);
}

static void take(ws_counter_port_t *port, int counter, uint32_t value) {
  port->moved[counter] += value - port->last[counter];
  port->last[counter] = value;
}

void ws_counter_reader_take(ws_counter_reader_t *reader, uint32_t sm,
                            const uint32_t counts[WS_COUNTERS]) {
  ws_set_add(&reader->read, sm);
  for (int i = 0; i < WS_COUNTERS; i++) take(&reader->ports[sm], i, counts[i]);
}

void ws_counter_port_tick(ws_counter_port_t *port, ws_sm_ports_t *sm) {
  if (sm->out->counter_rsp_o.valid && sm->in.counter_rsp_rdy_i.ready)
    take(port, WS_COUNTERS - port->unanswered--, sm->out->counter_rsp_o.value);
  if (sm->in.counter_req_i.valid && sm->out->counter_req_rdy_o.ready) port->asked++;
  sm->in.counter_req_i = (counter_req_t){port->asked < WS_COUNTERS, port->asked};
  sm->in.counter_rsp_rdy_i.ready = port->unanswered;
}

void ws_counter_reader_listen(ws_counter_reader_t *reader, ws_ports_t *ports) {
  reader->unanswered = 0;
  WS_EACH (sm, &reader->read) {
    uint8_t unanswered = reader->ports[sm].unanswered;
    if (unanswered) ws_ports_wake(ports, sm);
    if (unanswered > reader->unanswered) reader->unanswered = unanswered;
  }
}

// Gives away all of the counts, to the last one. If nobody has a share, the oldest grid takes them.
static void divide(uint64_t *counts, const ws_shares_t shares, const ws_distributor_t *d) {
  uint64_t rest = 0;
  for (uint32_t i = 0; i < d->grid_count; i++) rest += shares[d->grids[i] - d->places];
  for (uint32_t i = 0; i < d->grid_count; i++) {
    uint64_t share = shares[d->grids[i] - d->places];
    for (int k = 0; k < WS_DEVICE_COUNTERS; k++) {
      uint64_t part = share == rest ? counts[k] : counts[k] * share / rest;
      d->grids[i]->launch->counters[k] += part;
      counts[k] -= part;
    }
    rest -= share;
  }
}

void ws_counter_reader_book(ws_counter_reader_t *reader, const ws_distributor_t *d,
                            uint64_t fabric_counters[WS_DEVICE_COUNTERS]) {
  ws_shares_t of_chip = {0};
  WS_EACH (sm, &reader->read) {
    ws_counter_port_t *port = &reader->ports[sm];
    reader->progress += port->moved[WS_DEVICE_COUNTER_WARP_INSTRUCTIONS];
    divide(port->moved, port->shares, d);
    for (size_t i = 0; i < WS_COUNT_OF(of_chip); i++) of_chip[i] += port->shares[i];
    memset(port->shares, 0, sizeof port->shares);
  }
  for (int k = 0; k < WS_DEVICE_COUNTERS; k++) reader->progress += fabric_counters[k];
  divide(fabric_counters, of_chip, d);
}
