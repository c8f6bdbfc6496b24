#include "tb/gpc/chip.h"

void ws_chip_connect(ws_chip_t *chip, const ws_device_options_t *options) {
  chip->peers = ws_peers_make(options);
  ws_distributor_init(&chip->distributor, options, &chip->peers);
  ws_fabric_init(&chip->fabric, options);
  chip->fabric.backing.journal = options->journal;
  chip->counters = (ws_counter_reader_t){0};
}

void ws_chip_disconnect(ws_chip_t *chip) {
  ws_distributor_free(&chip->distributor);
  ws_fabric_free(&chip->fabric);
  ws_peers_free(&chip->peers);
}

const ws_fault_site_t *ws_chip_fault(const ws_chip_t *chip) {
  if (chip->fabric.backing.fault.fault) return &chip->fabric.backing.fault;
  if (chip->peers.fault.fault) return &chip->peers.fault;
  return chip->distributor.fault.fault ? &chip->distributor.fault : NULL;
}

// ---- First, all that the SMs share ----

static uint64_t next_due(const ws_chip_t *chip) {
  return ws_earlier(chip->fabric.due,
                    ws_earlier(ws_distributor_due(&chip->distributor), chip->peers.due));
}

// Runs to `end`, or in cycles that count to the first event that the caller must see. Returns the
// cycle after the last.
static uint64_t run_shared(ws_chip_t *chip, bool counted, uint64_t end) {
  ws_distributor_t *distributor = &chip->distributor;
  ws_ports_t *ports = &chip->sms.ports;
  uint64_t noted = chip->now;
  for (uint64_t now = chip->now; (now = ws_later(now, next_due(chip))) < end; now++) {
    bool grid_ended = false;
    if (ws_distributor_due(distributor) <= now) {
      if (counted) ws_counter_reader_note(&chip->counters, distributor, ports, now - noted);
      noted = now;
      grid_ended = ws_distributor_tick(distributor, ports, now);
    }
    chip->fabric.backing.cycle = chip->sms.session->totals.cycles + (now - chip->now);
    if (chip->fabric.due <= now) ws_fabric_tick(&chip->fabric, now);
    if (chip->peers.due <= now) ws_peers_tick(&chip->peers, ports, now);
    if (counted && (grid_ended || ws_chip_fault(chip))) end = now + 1;
  }
  if (counted) ws_counter_reader_note(&chip->counters, distributor, ports, end - noted);
  return end;
}

// ---- Then each SM, on its own thread ----

// Takes what the SM handed over in the cycle `now`, and drives its inputs for the next.
static inline void tick_ports(ws_chip_t *chip, uint32_t sm, uint64_t now, uint64_t end) {
  ws_sm_ports_t *ports = &chip->sms.ports.sm[sm];
  ws_distributor_tick_port(&chip->distributor.ports[sm], ports, now);
  ws_link_tick(&chip->fabric.ports[sm].link, ports, now);
  if (chip->counters.ports[sm].unanswered) ws_counter_port_tick(&chip->counters.ports[sm], ports);
  if (!chip->peers.links) return;
  ws_peers_take(&chip->peers, sm, ports, now);
  if (now + 1 < end) ws_peers_offer(&chip->peers, sm, ports, now + 1);
}

// The first cycle from `now` on in which the SM may do more than wait, for all that it has been
// sent.
static inline uint64_t waits_until(const ws_chip_t *chip, const ws_twins_t *sm, uint64_t now) {
  uint64_t idle = ws_twins_idle_cycles(sm);
  uint32_t i = sm->number;
  if (!idle || !chip->jumps || chip->counters.ports[i].unanswered) return now;
  uint64_t due = ws_earlier(ws_queue_due(&chip->distributor.ports[i].launches),
                            ws_queue_due(&chip->fabric.ports[i].link.answers));
  if (chip->peers.links) due = ws_earlier(due, ws_peers_offer_due(&chip->peers, i));
  return due <= now ? now : now + ws_earlier(idle, due - now);
}

static void run_sm(void *self, ws_twins_t *sm, uint32_t cycles) {
  ws_chip_t *chip = self;
  for (uint64_t now = chip->now, end = now + cycles; now < end;) {
    uint64_t jump = ws_earlier(waits_until(chip, sm, now), end) - now;
    if (jump)
      ws_twins_skip(sm, jump);
    else if (!ws_twins_cycle(sm))
      return;
    now += jump ? jump : 1;
    tick_ports(chip, sm->number, now - 1, end);
  }
}

// ---- Between batches ----

// Tells the shared parts what each SM has sent.
static void listen(ws_chip_t *chip) {
  ws_ports_t *ports = &chip->sms.ports;
  WS_EACH (sm, &chip->sms.batch.running) {
    ws_distributor_listen(&chip->distributor, ports, sm);
    ws_fabric_listen(&chip->fabric, ports, sm);
    if (chip->peers.links) ws_peers_listen(&chip->peers, ports, sm);
  }
  if (chip->counters.unanswered) ws_counter_reader_listen(&chip->counters, ports);
}

// Q, or less. The counters' port has no queue, but it gives only one answer a cycle.
static uint64_t longest_batch(const ws_chip_t *chip) {
  const ws_distributor_t *d = &chip->distributor;
  uint64_t cycles = d->options->config->port_latency;
  for (uint32_t i = 0; i < d->grid_count; i++)
    if (d->grids[i]->cluster_size > 1) cycles = ws_earlier(cycles, chip->peers.latency);
  return chip->counters.unanswered ? ws_earlier(cycles, chip->counters.unanswered) : cycles;
}

// The first cycle in which any part may do more than wait, or `limit`. Q counts from there.
static uint64_t all_wait_until(const ws_chip_t *chip, uint64_t limit) {
  uint64_t until = ws_earlier(next_due(chip), limit);
  if (!ws_set_is_empty(&chip->sms.with_rtl)) return chip->now;
  WS_EACH (sm, &chip->sms.ports.awake) {
    if (until <= chip->now) break;
    const ws_twins_t *twins = &chip->sms.twins[sm];
    bool slept = twins->clock != chip->sms.clock;
    until = slept ? chip->now : ws_earlier(until, waits_until(chip, twins, chip->now));
  }
  return ws_later(until, chip->now);
}

bool ws_chip_run(ws_chip_t *chip, ws_cycle_e kind, uint32_t most) {
  ws_ports_t *ports = &chip->sms.ports;
  chip->jumps = kind != WS_CYCLE_WATCHED && !chip->sms.observers.every_cycle;
  uint64_t limit = chip->now + most;
  uint64_t end = ws_earlier(all_wait_until(chip, limit) + longest_batch(chip), limit);
  end = run_shared(chip, kind == WS_CYCLE_COUNTED, end);
  // What the peers offer in a batch's first cycle may have been routed only in that cycle.
  if (chip->peers.links) {
    WS_EACH (sm, &ports->awake) ws_peers_offer(&chip->peers, sm, &ports->sm[sm], chip->now);
  }
  if (!ws_sms_run(&chip->sms, kind, (uint32_t)(end - chip->now), run_sm, chip)) return false;
  chip->now = end;
  listen(chip);
  return true;
}
