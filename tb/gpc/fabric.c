#include "tb/gpc/fabric.h"

#include "cmodel/cells/ws_first_after.h"
#include "tb/gpc/topology.h"

enum { LONGEST_DETOUR = 512 };

void ws_fabric_init(ws_fabric_t *fabric, const ws_device_options_t *options) {
  const ws_config_t *c = options->config;
  uint32_t sms = options->sms, gpcs = ws_gpc_count(c, sms);
  *fabric = (ws_fabric_t){.config = c,
                          .sms = sms,
                          .gpc_count = gpcs,
                          .ports = ws_alloc_aligned(sms, sizeof *fabric->ports),
                          .gpcs = ws_alloc(gpcs, sizeof *fabric->gpcs),
                          .backing = {.memory = options->memory, .port_bytes = ws_port_bytes(c)},
                          .pool = ws_alloc((size_t)sms * c->memory_requests, sizeof *fabric->pool)};
  for (uint32_t sm = 0; sm < sms; sm++)
    fabric->ports[sm] = (ws_fabric_port_t){.link = ws_link_make(options, sm),
                                           .gpc = &fabric->gpcs[ws_gpc_of(c, sm)],
                                           .place = sm % c->sms_per_gpc};
  for (uint32_t gpc = 0; gpc < gpcs; gpc++) fabric->gpcs[gpc].cache = ws_gpc_cache_make(c);
  ws_l2_init(&fabric->l2, c, &fabric->backing, fabric->counters);
}

void ws_fabric_free(ws_fabric_t *fabric) {
  for (uint32_t sm = 0; sm < fabric->sms; sm++) ws_link_free(&fabric->ports[sm].link);
  for (uint32_t gpc = 0; gpc < fabric->gpc_count; gpc++) free(fabric->gpcs[gpc].cache.tags);
  ws_l2_free(&fabric->l2);
  free(fabric->ports);
  free(fabric->gpcs);
  free(fabric->pool);
}

void ws_fabric_prefetch(ws_fabric_t *fabric, uint64_t address, uint64_t size) {
  ws_l2_install(&fabric->l2, address, size);
  uint64_t first = address - address % WS_L2_LINE_BYTES, end = address + size;
  for (uint32_t gpc = 0; gpc < fabric->gpc_count; gpc++)
    for (uint64_t at = first; at < end || at % WS_L2_LINE_BYTES; at += WS_SECTOR_BYTES)
      ws_gpc_cache_install(&fabric->gpcs[gpc].cache, at);
}

void ws_fabric_empty_caches(ws_fabric_t *fabric) {
  ws_l2_empty(&fabric->l2);
  for (uint32_t gpc = 0; gpc < fabric->gpc_count; gpc++)
    ws_gpc_cache_empty(&fabric->gpcs[gpc].cache);
}

static void set_due(ws_gpc_channel_t *channel, uint32_t place, uint64_t due) {
  channel->dues[place] = due;
  channel->due = ws_earlier(channel->due, due);
  channel->waiting &= ~ws_bit(place);
  channel->waiting |= due == WS_NEVER ? 0 : ws_bit(place);
}

static uint64_t due_of(const ws_list_t *list) { return list->first ? list->first->due : WS_NEVER; }

// What one attempt to move something of an SM came to. Only data counts against the bandwidths.
typedef enum { MOVED_NOTHING, MOVED_HEADER, MOVED_DATA } moved_e;

// ---- The way back ----

static ws_list_t *earliest_way_back(ws_fabric_port_t *port) {
  ws_list_t *earliest = port->returning;
  for (int way = 1; way < WS_WAYS_BACK; way++)
    if (due_of(&port->returning[way]) < due_of(earliest)) earliest = &port->returning[way];
  return earliest;
}

static void note_returning(ws_fabric_port_t *port) {
  set_due(&port->gpc->back, port->place, due_of(earliest_way_back(port)));
}

static void send_back(ws_fabric_t *fabric, ws_transaction_t *t, ws_way_back_e way, uint64_t due) {
  ws_fabric_port_t *port = &fabric->ports[t->sm];
  t->due = due;
  ws_list_add(&port->returning[way], t);
  if (port->returning[way].first == t) note_returning(port);
}

// A large chip has two halves. Each caches what its own SMs use, so only a miss has to cross.
static void leave_l2(ws_fabric_t *fabric, ws_transaction_t *t, uint64_t now) {
  const ws_config_t *c = fabric->config;
  bool far = t->awaited && 2 * t->slice / ws_slice_count(c) != ws_gpc_of(c, t->sm) % 2;
  send_back(fabric, t, far ? WS_FROM_FAR_DRAM : WS_FROM_L2,
            now + c->l2_latency + (far ? c->dram_far_latency : 0));
}

// The port's contract lets answers come in any order, so a stall here lets one overtake another.
static ws_transaction_t *take_answer(ws_list_t *list, const ws_chance_t *chance, uint64_t now) {
  ws_transaction_t *first = list->first, *second = first->next;
  if (!second || !ws_stalls(chance, WS_DRAW_OVERTAKING, now)) return ws_list_take(list);
  first->next = second->next;
  if (list->last == second) list->last = first;
  return second;
}

static moved_e move_answer(ws_fabric_t *fabric, uint32_t sm, uint64_t now) {
  ws_fabric_port_t *port = &fabric->ports[sm];
  if (!ws_queue_has_credit(&port->link.answers, now)) return MOVED_NOTHING;
  ws_transaction_t *t = take_answer(earliest_way_back(port), &port->link.chance, now);
  note_returning(port);
  const mem_req_t *request = &t->request;
  ws_answer_t *answer = ws_queue_send(&port->link.answers, now);
  answer->tag = request->tag;
  answer->bytes = (uint16_t)ws_request_bytes(&fabric->backing, request);
  memcpy(answer->data, request->data, sizeof answer->data);
  if (ws_is_fetch(request)) ws_gpc_cache_install(&port->gpc->cache, request->address);
  port->in_memory--;
  t->next = fabric->spare;
  fabric->spare = t;
  return request->op == MEM_WRITE ? MOVED_HEADER : MOVED_DATA;
}

// ---- The way out ----

static ws_transaction_t *begin(ws_fabric_t *fabric, uint32_t sm, uint64_t now) {
  ws_fabric_port_t *port = &fabric->ports[sm];
  ws_transaction_t *t = fabric->spare ? fabric->spare : &fabric->pool[fabric->pool_used++];
  fabric->spare = t->next;
  t->sm = sm;
  t->request = *(const mem_req_t *)ws_queue_item(&port->link.requests, 0);
  ws_queue_take(&port->link.requests, now);
  set_due(&port->gpc->out, port->place, ws_queue_due(&port->link.requests));
  port->in_memory++;
  return t;
}

static void hold(ws_fabric_t *fabric, ws_list_t *list, ws_transaction_t *t) {
  ws_list_add(list, t);
  ws_set_add(&fabric->holding, t->sm);
}

// The port's contract orders only requests for one address. So a stall here holds up an SM's
// requests for one slice, while those for the others pass them.
static void send_to_l2(ws_fabric_t *fabric, ws_transaction_t *t, uint64_t now) {
  ws_fabric_port_t *port = &fabric->ports[t->sm];
  const ws_chance_t *chance = &port->link.chance;
  const ws_transaction_t *held = port->detour.first;
  bool detours = held ? held->slice == t->slice : ws_stalls(chance, WS_DRAW_DETOUR, now);
  if (detours && !held) t->due = now + ws_draw(chance, WS_DRAW_DETOUR_CYCLES, now, LONGEST_DETOUR);
  if (detours)
    hold(fabric, &port->detour, t);
  else
    ws_l2_add(&fabric->l2, t);
}

static void release_held(ws_fabric_t *fabric, uint32_t sm, uint64_t now) {
  ws_fabric_port_t *port = &fabric->ports[sm];
  if (due_of(&port->detour) <= now)
    for (ws_transaction_t *t; (t = ws_list_take(&port->detour));) ws_l2_add(&fabric->l2, t);
  ws_list_t *translating = &port->translating;
  while (due_of(translating) <= now && ws_l2_has_room(&fabric->l2, translating->first->slice))
    send_to_l2(fabric, ws_list_take(translating), now);
  if (!port->detour.first && !translating->first) ws_set_remove(&fabric->holding, sm);
}

// An SM's requests leave in order, so one that must wait holds up those behind it.
static moved_e move_request(ws_fabric_t *fabric, uint32_t sm, uint64_t now) {
  const ws_config_t *c = fabric->config;
  const ws_store_t *memory = fabric->backing.memory;
  ws_fabric_port_t *port = &fabric->ports[sm];
  if (port->in_memory == c->memory_requests) return MOVED_NOTHING;
  const mem_req_t *request = ws_queue_item(&port->link.requests, 0);
  uint64_t address = request->address;
  bool fetch = ws_is_fetch(request);

  // A prefetch that has run past its allocation goes no further than the GPC either.
  bool stray = fetch && !ws_store_host(memory, address);
  if (stray || (fetch && ws_gpc_cache_has(&port->gpc->cache, address))) {
    ws_transaction_t *t = begin(fabric, sm, now);
    ws_backing_perform(&fabric->backing, t);
    fabric->counters[WS_DEVICE_COUNTER_GPC_CACHE_HITS] += !stray;
    send_back(fabric, t, WS_FROM_GPC_CACHE, now + c->gpc_cache_latency);
    return MOVED_HEADER;
  }
  uint32_t slice = ws_slice_of(c, address);
  if (!ws_l2_has_room(&fabric->l2, slice)) return MOVED_NOTHING;
  ws_transaction_t *t = begin(fabric, sm, now);
  t->slice = slice;
  t->line = ws_line_of(c, address);
  t->due = fetch ? now : ws_tlb_ready(&fabric->tlb, c, memory, address, now, fabric->counters);
  if (t->due > now || (port->translating.first && !fetch))
    hold(fabric, &port->translating, t);
  else
    send_to_l2(fabric, t, now);
  return t->request.op == MEM_READ ? MOVED_HEADER : MOVED_DATA;
}

// ---- The crossbar ----

// The SMs that have something due. If there are none, it finds when there will be.
static uint32_t contenders(ws_gpc_channel_t *channel, uint64_t now) {
  uint32_t places = 0;
  channel->due = WS_NEVER;
  for (uint32_t left = channel->waiting; left; left &= left - 1) {
    uint64_t due = channel->dues[ws_lowest(left)];
    if (due <= now) places |= ws_bit(ws_lowest(left));
    channel->due = ws_earlier(channel->due, due);
  }
  return places;
}

// Gives a GPC's SMs a turn each, from the one after the last that moved, while bandwidth lasts.
static inline void arbitrate(ws_fabric_t *fabric, uint32_t gpc, ws_gpc_channel_t *channel,
                             moved_e (*move)(ws_fabric_t *, uint32_t, uint64_t), uint64_t now) {
  const ws_config_t *c = fabric->config;
  if (channel->due > now) return;
  uint32_t left = contenders(channel, now), budget = c->gpc_bandwidth;
  for (uint8_t i = channel->last; left && budget;) {
    i = ws_first_after(left, ~ws_low_bits(i + 1u));
    left &= ~ws_bit(i);
    moved_e moved = move(fabric, gpc * c->sms_per_gpc + i, now);
    if (moved != MOVED_NOTHING) channel->last = i;
    if (moved != MOVED_DATA) continue;
    budget--;
    if (c->tpc_bandwidth < WS_TPC_SMS) left &= ~ws_bit(ws_tpc_partner(i));
  }
}

void ws_fabric_listen(ws_fabric_t *fabric, ws_ports_t *ports, uint32_t sm) {
  ws_fabric_port_t *port = &fabric->ports[sm];
  if (!port->link.unanswered) return;
  ws_ports_wake(ports, sm);
  set_due(&port->gpc->out, port->place, ws_queue_due(&port->link.requests));
  fabric->due = ws_earlier(fabric->due, port->gpc->out.due);
}

static uint64_t next_due(const ws_fabric_t *fabric) {
  uint64_t due = ws_l2_due(&fabric->l2);
  for (const ws_fabric_gpc_t *gpc = fabric->gpcs; gpc < fabric->gpcs + fabric->gpc_count; gpc++)
    due = ws_earlier(due, ws_earlier(gpc->out.due, gpc->back.due));
  if (ws_set_is_empty(&fabric->holding)) return due;
  WS_EACH (sm, &fabric->holding) {
    const ws_fabric_port_t *port = &fabric->ports[sm];
    due = ws_earlier(due, ws_earlier(due_of(&port->detour), due_of(&port->translating)));
  }
  return due;
}

void ws_fabric_tick(ws_fabric_t *fabric, uint64_t now) {
  WS_EACH (sm, &fabric->holding) release_held(fabric, sm, now);
  // The GPCs take turns to be first at the slices.
  uint32_t gpc = (uint32_t)(now % fabric->gpc_count);
  for (uint32_t seen = 0; seen < fabric->gpc_count; seen++) {
    arbitrate(fabric, gpc, &fabric->gpcs[gpc].back, move_answer, now);
    arbitrate(fabric, gpc, &fabric->gpcs[gpc].out, move_request, now);
    gpc = gpc + 1 == fabric->gpc_count ? 0 : gpc + 1;
  }
  if (ws_l2_due(&fabric->l2) <= now) ws_l2_tick(&fabric->l2, now);
  for (ws_transaction_t *t; (t = ws_list_take(&fabric->l2.answered));) leave_l2(fabric, t, now);
  fabric->due = next_due(fabric);
}
