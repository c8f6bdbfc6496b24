#include "cmodel/memory/ws_copy_unit.h"

typedef enum { REST, SIGNAL, STORE, LOAD, COPY, MARK, FORWARD } move_e;

enum { QUAD_BYTES = 16 };

// ---- Take the commands, one in each cycle ----

static uint64_t join(uint32_t low, uint32_t high) { return (uint64_t)high << 32 | low; }

// Threads that arrive at the same mbarrier share a command.
static lane_mask_t same_barrier(const ws_lsu_address_t *in, lane_mask_t left, uint32_t barrier) {
  lane_mask_t same = 0;
  for (; left; left &= left - 1)
    if (in->compare_q.lane[ws_lowest(left) | 1] == barrier) same |= ws_bit(ws_lowest(left));
  return same;
}

// Returns whether there is a new command.
static bool take(ws_copy_unit_t *m, const ws_config_t *c, ws_lsu_address_t *in) {
  lsu_access_t *access = &in->access_q;
  lane_mask_t left = access->mask & ~m->done_q;
  uint32_t first = left ? ws_lowest(left) : 0, second = first + 1;
  ws_copy_command_t *command = &m->command_items[ws_ram_fifo_tail(&m->commands, c->bulk_entries)];
  *command = (ws_copy_command_t){
      .order = {access->job, access->pc, (uint8_t)ws_slot_thread(c, &access->job.step, first),
                !left, access->signal, in->compare_q.lane[second], in->compare_q.lane[first]},
      .from = join(in->low_q.lane[first], in->high_q.lane[first]),
      .to = join(in->data_q.lane[first], in->data_q.lane[second])};
  lane_mask_t taken = UINT32_C(3) << first;
  if (access->signal == WS_SIGNAL_ARRIVE) {
    taken = same_barrier(in, left, command->order.barrier);
    command->order.amount = ws_count_ones(taken) / 2;
  }
  m->done_q = left ? m->done_q | taken : 0;
  access->valid = left != 0;
  return left || access->job.step.last;
}

WS_SELDOM void ws_copy_unit_receive(ws_copy_unit_t *m, const lsu_reply_t *reply_i,
                                    const lanes_t *reply_data_i) {
  m->lands = reply_i->step.client == FOR_LANDING && reply_i->step.last;
  m->row_arrives = reply_i->step.client == FOR_MOVER;
  if (m->row_arrives)
    m->loaded_items[ws_ram_fifo_tail(&m->loaded, WS_COPY_ROWS)] =
        (ws_copy_loaded_t){reply_i->mask, *reply_data_i};
}

// ---- Choose the next move ----

static uint32_t size_of(const ws_copy_order_t *order) {
  return order->ends || order->signal == WS_SIGNAL_ARRIVE ? 0 : order->amount;
}

static bool is_direct(const ws_copy_command_t *command) {
  return command->order.job.kind == LSU_STORE && command->from >> 32 != WS_SHARED_WINDOW &&
         command->to >> WS_RANK_SHIFT == join(0, WS_SHARED_WINDOW) >> WS_RANK_SHIFT;
}

static move_e choose(const ws_copy_unit_t *m, const ws_config_t *c,
                     const ws_copy_command_t *command) {
  if (m->made.access_q.valid) return REST;
  if (m->landed_q) return SIGNAL;
  if (!m->commands.valid_o) return REST;
  if (m->loaded.valid_o) return STORE;
  if (m->read_q != size_of(&command->order))
    return is_direct(command) ? COPY : m->loads_q == WS_COPY_ROWS ? REST : LOAD;
  if (m->loads_q) return REST;
  if (command->order.job.kind != LSU_STORE && command->order.job.kind != LSU_ATOMIC) return FORWARD;
  return m->landings.count_q == c->bulk_entries ? REST : MARK;
}

// ---- Make its access ----

// One group that is a whole instruction, with no slots yet.
static lsu_access_t *make(ws_copy_unit_t *m, const ws_copy_order_t *order, uint8_t kind,
                          lsu_client_e client) {
  lsu_step_t step = {
      .partition = order->job.step.partition, .close = true, .last = true, .client = client};
  m->made.access_q = (lsu_access_t){.valid = true,
                                    .job = {.step = step,
                                            .kind = kind,
                                            .pending = order->job.pending,
                                            .ticket = order->job.ticket},
                                    .pc = order->pc,
                                    .bulk = true,
                                    .lane = order->lane};
  return &m->made.access_q;
}

// Slots go in fours, as those of a 128-bit access, so the windows demand that alignment.
static uint64_t quad_address(const ws_copy_command_t *command, uint64_t base, uint32_t offset) {
  return (base + offset / QUAD_BYTES * (uint64_t)QUAD_BYTES) |
         size_of(&command->order) % QUAD_BYTES;
}

static lsu_access_t *move_row(ws_copy_unit_t *m, const ws_config_t *c,
                              const ws_copy_command_t *command, uint8_t kind, uint64_t base,
                              uint32_t offset) {
  lsu_access_t *a = make(m, &command->order, kind, kind == LSU_LOAD ? FOR_MOVER : FOR_NOBODY);
  a->space = kind == LSU_COPY ? SPACE_GLOBAL : SPACE_GENERIC;
  a->job.step.size = 2;
  a->job.step.group = (uint8_t)(offset % QUAD_BYTES / (4 * c->lanes));
  a->job.width = command->order.job.width;
  a->job.atomic = command->order.job.atomic;
  a->job.bypass = kind == LSU_LOAD; // so that the rows come back in order
  for (uint32_t j = 0; j < c->lanes; j++) {
    uint64_t address = quad_address(command, base, offset + 4 * j);
    m->made.low_q.lane[j] = (uint32_t)address;
    m->made.high_q.lane[j] = (uint32_t)(address >> 32);
    m->made.data_q.lane[j] = (uint32_t)quad_address(command, command->to, offset + 4 * j);
  }
  return a;
}

// Stopping at the end of the source's row makes a load one pass, with one reply.
static void read_row(ws_copy_unit_t *m, const ws_config_t *c, const ws_copy_command_t *command,
                     lsu_kind_e kind) {
  uint32_t row_bytes = 4 * c->lanes, left = size_of(&command->order) - m->read_q;
  row_bytes -= ((uint32_t)command->from + m->read_q) % row_bytes;
  if (left < row_bytes) row_bytes = left;
  move_row(m, c, command, kind, command->from, m->read_q)->mask = ws_low_bits((row_bytes + 3) / 4);
  m->read_q += row_bytes;
  m->loads_q += kind == LSU_LOAD;
}

static void store_row(ws_copy_unit_t *m, const ws_config_t *c, const ws_copy_command_t *command) {
  const ws_copy_loaded_t *loaded = &m->loaded_items[ws_ram_fifo_head(&m->loaded, WS_COPY_ROWS)];
  move_row(m, c, command, command->order.job.kind, command->to, m->written_q)->mask = loaded->mask;
  m->made.data_q = loaded->words;
  m->written_q += 4 * ws_count_ones(loaded->mask);
  m->loads_q--;
}

static void mark(ws_copy_unit_t *m, const ws_config_t *c, const ws_copy_order_t *order) {
  make(m, order, LSU_FENCE, FOR_LANDING);
  m->landing_items[ws_ram_fifo_tail(&m->landings, c->bulk_entries)] = *order;
  m->read_q = m->written_q = 0;
}

// An instruction's end is a fence, so that it stays behind an atomic that goes to a peer.
static void signal(ws_copy_unit_t *m, const ws_config_t *c) {
  const ws_copy_order_t *landing =
      &m->landing_items[ws_ram_fifo_head(&m->landings, c->bulk_entries)];
  lsu_access_t *a = landing->ends ? make(m, landing, LSU_FENCE, FOR_WARP)
                                  : make(m, landing, LSU_ATOMIC, FOR_NOBODY);
  uint64_t done = landing->signal == WS_SIGNAL_ARRIVE
                      ? (uint64_t)landing->amount << WS_MBAR_PENDING
                      : landing->amount & ws_low_bits(WS_MBAR_PENDING);
  a->space = SPACE_SHARED;
  a->job.step.size = 1;
  a->job.width = WS_WIDTH_B64;
  a->job.atomic = WS_ATOMIC_MBAR;
  a->mask = !landing->ends && landing->signal != WS_SIGNAL_NONE ? 3 : 0;
  for (uint32_t j = 0; j < 2; j++) {
    m->made.low_q.lane[j] = landing->barrier;
    m->made.data_q.lane[j] = (uint32_t)(-done >> 32 * j);
  }
  m->landed_q--;
}

WS_SELDOM void ws_copy_unit_tick(ws_copy_unit_t *m, const ws_config_t *c,
                                 ws_lsu_address_t *address) {
  const ws_copy_command_t *command =
      &m->command_items[ws_ram_fifo_head(&m->commands, c->bulk_entries)];
  move_e move = choose(m, c, command);
  switch (move) {
  case REST: break;
  case SIGNAL: signal(m, c); break;
  case STORE: store_row(m, c, command); break;
  case LOAD: read_row(m, c, command, LSU_LOAD); break;
  case COPY: read_row(m, c, command, LSU_COPY); break;
  case MARK: mark(m, c, &command->order); break;
  case FORWARD: make(m, &command->order, command->order.job.kind, FOR_WARP); break;
  }
  bool offered = address->access_q.valid && address->access_q.bulk;
  bool push = offered && m->commands.count_q != c->bulk_entries && take(m, c, address);
  ws_ram_fifo_tick(&m->commands, push, move == MARK || move == FORWARD);
  ws_ram_fifo_tick(&m->loaded, m->row_arrives, move == STORE);
  ws_ram_fifo_tick(&m->landings, move == MARK, move == SIGNAL);
  m->landed_q += m->lands;
  m->row_arrives = m->lands = false;
}
