// What a replay can tell beyond one cycle: the results that are on their way, and who made an
// access.
#include "tb/debug/cursor.h"

// The scoreboard lets go of a lane unit's result before it is written, but by less than this.
enum { DRAIN_CYCLES = WS_LANE_RING + WS_WARP_SIZE };

// ---- Registers in program order ----
//
// The copy runs on until the results in flight are written. A later instruction may overwrite a
// register meanwhile. But it waits for the earlier result, so the value to keep is the one that the
// register has when that instruction dispatches.

typedef struct {
  ws_registers_t *registers;
  ws_warp_t warp;
  uint32_t count;
  uint32_t kept[WS_RZ], kept_predicates[WS_PT]; // masks of beats
} keeper_t;

static void keep_register(keeper_t *k, uint32_t number, uint32_t beat) {
  if (number >= k->count || ws_has(k->kept[number], beat)) return;
  k->kept[number] |= ws_bit(beat);
  ws_copy_lanes(k->warp.config, &k->registers->r[number][(size_t)beat * k->warp.config->lanes],
                ws_warp_register(&k->warp, number, (beat_t)beat));
}

static void keep_predicate(keeper_t *k, uint32_t which, uint32_t beat) {
  if (which == WS_PT || ws_has(k->kept_predicates[which], beat)) return;
  k->kept_predicates[which] |= ws_bit(beat);
  uint32_t lanes = k->warp.config->lanes;
  k->registers->p[which] |= ws_warp_predicate(&k->warp, (pred_t)which) & ws_low_bits(lanes)
                                                                             << beat * lanes;
}

static void keep_what_it_writes(keeper_t *k, const uop_t *uop) {
  if (!uop->valid || uop->ticket.warp != k->warp.index) return;
  for (uint32_t i = 0; uop->ticket.has_rd && i < uop->results; i++)
    keep_register(k, ws_warp_register_name(&k->warp, uop->ticket.rd) + i, uop->beat);
  keep_predicate(k, uop->ticket.pd, uop->beat);
}

// Returns whether every result arrived.
static bool run_ahead(ws_cursor_t *scratch, keeper_t *k) {
  const ws_warp_t *warp = &k->warp;
  const ws_collector_t *collector = &warp->partition->collector;
  entry_mask_t awaited = ws_warp_in_flight(warp);
  pc_t first_later = 0;
  bool issued = false, dispatched = false;
  for (uint32_t drained = 0; drained < DRAIN_CYCLES; drained += !awaited) {
    if (!issued && ws_warp_issues(warp)) {
      issued = true;
      first_later = ws_warp_head(warp)->pc;
    }
    const uop_t *uop = &collector->dispatch_q;
    dispatched |= issued && uop->valid && uop->ticket.warp == warp->index && uop->pc == first_later;
    if (dispatched) keep_what_it_writes(k, uop);
    if (dispatched) keep_what_it_writes(k, &collector->rider_q);
    if (scratch->cycle >= ws_journal_end(scratch->journal) || ws_warp_state(warp) == WARP_IDLE)
      break;
    ws_cursor_step(scratch);
    awaited &= warp->partition->scoreboard.busy_q[warp->index];
  }
  return !awaited;
}

void ws_cursor_registers(const ws_cursor_t *r, ws_cursor_t *scratch, uint32_t slot, uint32_t count,
                         ws_registers_t *registers) {
  ws_sm_t *model = scratch->model;
  *model = *r->model;
  *scratch = *r;
  scratch->model = model;
  keeper_t k = {registers, ws_warp_in(r->config, model, r->sm, slot), .count = count};
  memset(registers->p, 0, sizeof registers->p);
  registers->complete = run_ahead(scratch, &k);
  for (uint32_t beat = 0; beat < ws_beats(r->config); beat++) {
    for (uint32_t number = 0; number < count; number++) keep_register(&k, number, beat);
    for (uint32_t which = 0; which < WS_PT; which++) keep_predicate(&k, which, beat);
  }
}

// ---- Who did it ----

static bool may_write(const uop_t *uop) {
  return !uop->ticket.has_rd || ws_isa_takes(ws_isa_info(uop->opcode), WS_MOD_ATOMIC);
}

typedef struct {
  uint32_t address, bytes;
} reach_t;

// The first step of an access carries the low words of its operands. A copy writes to its second.
static reach_t reach_of(const uop_t *uop, const operands_t *operands, uint32_t lane, bool written) {
  uint32_t a = operands->source[0].lane[lane] + uop->imm, b = operands->source[1].lane[lane];
  bool has_width = ws_isa_takes(ws_isa_info(uop->opcode), WS_MOD_WIDTH);
  uint32_t bytes = has_width ? ws_isa_width_bytes(WS_MOD(uop->mods, WIDTH)) : 1;
  switch (uop->opcode) {
  case WS_OP_LDSM:
  case WS_OP_STSM: return (reach_t){a, 16}; // a row
  case WS_OP_LDGSTS: return (reach_t){written ? b + 4 * WS_MOD(uop->mods, WORDS) : a, bytes};
  case WS_OP_BULK:
  case WS_OP_BULK_RED: return (reach_t){written ? b : a, operands->source[2].lane[lane]};
  default: return (reach_t){a, bytes};
  }
}

// Whether the top bits of a shared address, as this warp gives it, name the owner's block.
static bool names_owner(const ws_deed_t *deed, ws_warp_id_t warp, uint32_t top) {
  const ws_warp_id_t *owner = deed->owner;
  if (warp.bank != owner->bank) return false;
  if (top == 0) return memcmp(warp.block, owner->block, sizeof warp.block) == 0;
  uint32_t rank = 0;
  for (int axis = 2; axis >= 0; axis--) {
    uint32_t side = deed->cluster_dim[axis] ? deed->cluster_dim[axis] : 1;
    if (warp.block[axis] / side != owner->block[axis] / side) return false;
    rank = rank * side + owner->block[axis] % side;
  }
  return top == WS_RANK_FLAG + rank;
}

static bool touches(const uop_t *uop, reach_t reach, ws_warp_id_t warp, const ws_deed_t *deed) {
  uint8_t op = uop->opcode;
  if (uop->unit != WS_UNIT_MEMORY || !(ws_isa_info(op)->traits & WS_TRAIT_OFFSET)) return false;
  if (deed->writes && !may_write(uop)) return false;
  if (deed->owner) {
    if (op == WS_OP_STG || op == WS_OP_STL || op == WS_OP_ATOMG) return false;
    if (!names_owner(deed, warp, reach.address >> WS_RANK_SHIFT)) return false;
    reach.address &= ws_low_bits(WS_RANK_SHIFT);
  }
  return reach.address - deed->address < deed->bytes || deed->address - reach.address < reach.bytes;
}

static bool is_thread(tid_t tid, const uint32_t thread[3]) {
  return tid.x == thread[0] && tid.y == thread[1] && tid.z == thread[2];
}

static void accuse(ws_suspects_t *suspects, ws_suspect_t suspect) {
  const ws_suspect_t *last = &suspects->last;
  if (suspects->found && (!ws_same_warp(last->warp, suspect.warp) || last->pc != suspect.pc))
    suspects->several = true;
  if (!suspects->found || suspect.cycle < suspects->first.cycle) suspects->first = suspect;
  if (!suspects->found || suspect.cycle >= last->cycle) suspects->last = suspect;
  suspects->found = true;
}

static void examine(const ws_cursor_t *r, uint32_t partition, const uop_t *uop,
                    const operands_t *operands, const ws_deed_t *deed, ws_suspects_t *suspects) {
  if (!uop->valid || uop->step != 0 || (deed->pc && uop->pc != deed->pc)) return;
  const ws_config_t *c = r->config;
  ws_warp_t warp = ws_warp_in(c, r->model, r->sm, uop->ticket.warp * c->partitions + partition);
  ws_warp_id_t id = ws_warp_id(&warp);
  if (deed->block && memcmp(deed->block, id.block, sizeof id.block) != 0) return;
  for (lane_mask_t left = uop->active; left; left &= left - 1) {
    uint32_t lane = uop->beat * c->lanes + ws_lowest(left);
    tid_t thread = ws_warp_thread(&warp, lane);
    if (deed->thread && !is_thread(thread, deed->thread)) continue;
    reach_t reach = reach_of(uop, operands, ws_lowest(left), deed->writes);
    if (deed->bytes && !touches(uop, reach, id, deed)) continue;
    accuse(suspects, (ws_suspect_t){r->cycle, id, lane, thread, uop->pc});
    return;
  }
}

void ws_cursor_find(ws_cursor_t *scratch, uint32_t sm, uint64_t from, uint64_t to,
                    const ws_deed_t *deed, ws_suspects_t *suspects) {
  ws_cursor_lose_place(scratch);
  scratch->sm = sm;
  for (ws_cursor_seek(scratch, from);; ws_cursor_step(scratch)) {
    for (uint32_t p = 0; scratch->awake && p < scratch->config->partitions; p++) {
      const ws_collector_t *collector = &scratch->model->partition[p].collector;
      examine(scratch, p, &collector->dispatch_q, &collector->operands_o, deed, suspects);
      examine(scratch, p, &collector->rider_q, &collector->rider_operands_o, deed, suspects);
    }
    if (scratch->cycle >= to) return;
  }
}
