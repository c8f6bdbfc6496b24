// Moves through the history until something happens that the user has asked to see.
//
// Several things can happen in one cycle, and each is a stop of its own. So a place in time is a
// cycle and an order within it. Going backwards is going forwards from a little earlier, and
// remembering the last event.
#include "sim/runtime/debug/state.h"

// The stages of a cycle. A change of memory is a stop just after it when going forwards, and just
// before it when going backwards.
typedef enum { CHANGED, BEGUN, ISSUED, AT_REST, CHANGING } stage_e;

enum { STRETCH_CYCLES = 4096, FAULT_CYCLES = 16384 }; // searched at once; for a fault's cause

typedef struct {
  uint64_t cycle, order;
  ws_breakpoint_t *breakpoint; // NULL for the motion's own goal
  thread_mask_t lanes;         // with the next two, if a warp issues
  uint32_t sm, slot;
} event_t;

// Finds the event nearest to a place, on one side of it.
typedef struct {
  const ws_motion_t *motion;
  bool backward, found;
  event_t from, best;
} search_t;

static uint64_t order_of(stage_e stage, uint32_t rank) { return (uint64_t)stage << 32 | rank; }

static bool precedes(const event_t *a, const event_t *b) {
  return a->cycle != b->cycle ? a->cycle < b->cycle : a->order < b->order;
}

static search_t search_from_here(const ws_motion_t *motion, bool backward) {
  return (search_t){motion, backward, .from = {.cycle = ws_debug.cycle, .order = ws_debug.order}};
}

static void offer(search_t *s, event_t event) {
  const event_t *from = &s->from, *best = &s->best;
  if (s->backward ? !precedes(&event, from) : !precedes(from, &event)) return;
  if (s->found && (s->backward ? !precedes(best, &event) : !precedes(&event, best))) return;
  s->best = event;
  s->found = true;
}

// ---- Time ----

void ws_jump(uint64_t cycle) {
  for (uint32_t sm = 0; sm < ws_runtime.options.sms; sm++) ws_cursor_seek(&ws_debug.sms[sm], cycle);
  ws_debug.cycle = cycle;
  ws_debug.order = order_of(AT_REST, 0);
  EACH_BREAKPOINT (b)
    if (b->watch) ws_watch_reload(b->watch);
}

void ws_jump_to_start(void) {
  for (uint32_t sm = 0; sm < ws_runtime.options.sms; sm++) ws_cursor_lose_place(&ws_debug.sms[sm]);
  ws_jump(ws_journal_first(ws_debug.journal));
}

static void step(void) {
  for (uint32_t sm = 0; sm < ws_runtime.options.sms; sm++) ws_cursor_step(&ws_debug.sms[sm]);
  ws_debug.cycle++;
  ws_debug.order = order_of(AT_REST, 0);
  EACH_BREAKPOINT (b)
    if (b->watch) ws_watch_follow(b->watch);
}

// ---- The events of a cycle ----

static bool is_step(ws_goal_kind_e goal) { return goal >= WS_GO_BY_INSTRUCTION; }

static bool counts_cycles(ws_goal_kind_e goal) {
  return goal == WS_GO_BY_CYCLES || goal == WS_GO_TO_CYCLE;
}

static bool ends_step(const ws_motion_t *motion, pc_t pc) {
  const ws_spot_t *from = &motion->from;
  if (motion->goal == WS_GO_BY_INSTRUCTION || !motion->has_warp) return true;
  ws_spot_t to = ws_spot_at(pc);
  if (motion->goal == WS_GO_BACK_TO_KERNEL) return ws_is_in_kernel(&to);
  if (!to.image || !to.image->program.line_count) return true;
  if (!to.file || (to.file == from->file && to.line == from->line)) return false;
  if (motion->goal == WS_GO_BY_LINE || !from->file) return true;
  return to.file == from->file && (!ws_is_in_kernel(from) || to.symbol == from->symbol);
}

static thread_mask_t lanes_at(const ws_breakpoint_t *b, const ws_warp_t *warp,
                              const instr_t *instr) {
  size_t i = 0;
  while (instr && i < b->pc_count && b->pcs[i] != instr->pc) i++;
  if (!instr || i == b->pc_count) return 0;
  if (b->location.kind == WS_AT_SYMBOL && !b->condition &&
      ws_spot_at(instr->pc).symbol->kind == WS_SYMBOL_KERNEL) {
    ws_warp_id_t id = ws_warp_id(warp);
    if (id.block[0] || id.block[1] || id.block[2] || id.rank) return 0;
  }
  // A short `if` becomes guards, and then its body's line is not reached where they are false.
  bool by_guard = b->location.kind == WS_AT_LINE && instr->unit != WS_UNIT_CONTROL;
  return ws_breakpoint_lanes(b, warp, by_guard ? ws_warp_guarded(warp, instr) : ws_warp_path(warp));
}

// A step follows one warp, and the others pass their breakpoints meanwhile.
static void offer_issue(search_t *s, const ws_warp_t *warp) {
  const ws_motion_t *motion = s->motion;
  bool stepping = is_step(motion->goal);
  if (stepping && ws_debug.cycle == motion->start) return;
  if (stepping && motion->has_warp && !ws_same_warp(motion->warp, ws_warp_id(warp))) return;
  uint32_t rank = warp->sm * WS_MAX(partitions) + warp->slot % warp->config->partitions;
  event_t event = {ws_debug.cycle, order_of(ISSUED, rank), .sm = warp->sm, .slot = warp->slot};
  const instr_t *head = ws_warp_head(warp), *rider = ws_warp_rider(warp);
  EACH_BREAKPOINT (b) {
    if (b->disabled || (stepping && s->backward)) continue;
    event.breakpoint = b;
    event.lanes = lanes_at(b, warp, head) | lanes_at(b, warp, rider);
    if (event.lanes) offer(s, event);
  }
  event.breakpoint = NULL;
  event.lanes = ws_warp_path(warp);
  if (stepping && ends_step(motion, head->pc)) offer(s, event);
}

static void offer_others(search_t *s, ws_breakpoint_t *b) {
  event_t event = {.cycle = ws_debug.cycle, .breakpoint = b};
  if (b->disabled) return;
  if (b->watch && b->watch->changed && !(s->backward && is_step(s->motion->goal))) {
    event.cycle -= s->backward;
    event.order = order_of(s->backward ? CHANGING : CHANGED, b->number);
  } else if (!b->watch && b->location.kind == WS_AT_CYCLE && b->location.number == event.cycle &&
             !is_step(s->motion->goal)) {
    event.order = order_of(BEGUN, b->number);
  } else {
    return;
  }
  ws_warp_t warp;
  if (ws_breakpoint_lanes(b, ws_focus(&warp) ? &warp : NULL, ws_bit(ws_debug.lane)))
    offer(s, event);
}

static void offer_events(search_t *s) {
  const ws_config_t *c = &ws_runtime.config;
  EACH_BREAKPOINT (b) offer_others(s, b);
  for (const ws_cursor_t *r = ws_debug.sms; r < ws_debug.sms + ws_runtime.options.sms; r++) {
    for (uint32_t p = 0; r->awake && p < c->partitions; p++) {
      issue_t issue = r->model->partition[p].scheduler.issue_o;
      if (!issue.valid) continue;
      ws_warp_t warp = ws_warp_in(c, r->model, r->sm, issue.warp * c->partitions + p);
      offer_issue(s, &warp);
    }
  }
}

// ---- Stopping ----

void ws_halt(void) {
  ws_debug.motion.goal = WS_GO_NOWHERE;
  ws_refocus();
  ws_forget_listing();
  ws_say_where();
  ws_show_displays();
}

static void focus_on(const event_t *event) {
  if (!event->lanes) return;
  bool same = ws_debug.sm == event->sm && ws_debug.slot == event->slot;
  if (!same || !ws_has(event->lanes, ws_debug.lane)) ws_debug.lane = ws_lowest(event->lanes);
  ws_debug.sm = event->sm;
  ws_debug.slot = event->slot;
}

// Returns false if the hit is to be ignored. For a watchpoint, the change has just happened.
static bool announce(const event_t *event, bool backward) {
  ws_breakpoint_t *b = event->breakpoint;
  b->hits++;
  if (b->ignore) {
    b->ignore--;
    return false;
  }
  if (!backward && ws_debug.motion.goal == WS_GO_ON && ws_debug.motion.count-- > 1) return false;
  focus_on(event);
  ws_say("%s %u, %s\n",
         b->watch       ? "Watchpoint"
         : b->temporary ? "Temporary breakpoint"
                        : "Breakpoint",
         b->number, b->text);
  if (b->watch) ws_watch_report(b->watch, backward);
  if (b->temporary) ws_breakpoint_remove(b);
  return true;
}

// Returns whether that was the last step.
static bool count_step(const event_t *event) {
  ws_motion_t *motion = &ws_debug.motion;
  ws_warp_t warp;
  focus_on(event);
  motion->has_warp = ws_focus(&warp);
  motion->warp = ws_warp_id(&warp);
  motion->from = ws_spot_at(ws_warp_pc(&warp));
  return --motion->count == 0;
}

static bool stops_in_this_cycle(const event_t *after) {
  const ws_motion_t *motion = &ws_debug.motion;
  if (counts_cycles(motion->goal)) return ws_debug.cycle >= motion->count;
  for (search_t s = {motion, .from = *after};; s = (search_t){motion, .from = s.best}) {
    offer_events(&s);
    if (!s.found) break;
    ws_debug.order = s.best.order;
    if (s.best.breakpoint ? announce(&s.best, false) : count_step(&s.best)) return true;
  }
  ws_debug.order = order_of(AT_REST, 0);
  ws_warp_t warp;
  if (!is_step(motion->goal) || !motion->has_warp ||
      ws_cursor_warp(&ws_debug.sms[motion->warp.sm], motion->warp.slot, &warp))
    return false;
  ws_say("Warp %u has ended.\n", motion->warp.slot);
  return true;
}

bool ws_move_forward(void) {
  event_t after = {.cycle = ws_debug.cycle, .order = ws_debug.order};
  for (; !stops_in_this_cycle(&after); step()) {
    if (ws_debug.interrupted) {
      ws_say("\nInterrupted.\n");
      break;
    }
    if (ws_debug.cycle >= ws_debug.limit) return false;
  }
  ws_halt();
  return true;
}

// ---- Backwards ----

// Leaves the SMs anywhere.
static void search_backward(search_t *s) {
  uint64_t first = ws_journal_first(ws_debug.journal);
  for (uint64_t to = s->from.cycle; !s->found && !ws_debug.interrupted; to -= STRETCH_CYCLES) {
    bool last_stretch = to - first <= STRETCH_CYCLES;
    for (ws_jump(last_stretch ? first : to - STRETCH_CYCLES);; step()) {
      offer_events(s);
      if (ws_debug.cycle == to) break;
    }
    if (last_stretch) return;
  }
}

static void go_to(const event_t *event) {
  ws_jump(event->cycle);
  ws_debug.order = event->order;
}

bool ws_move_backward(const ws_motion_t *motion) {
  search_t s = search_from_here(motion, true);
  event_t start = s.from;
  for (bool stops = false; !stops; s = (search_t){motion, true, .from = s.best}) {
    search_backward(&s);
    go_to(s.found ? &s.best : &start);
    if (!s.found) return false;
    bool watched = s.best.breakpoint && s.best.breakpoint->watch;
    if (watched) step();
    if (!s.best.breakpoint) focus_on(&s.best);
    stops = !s.best.breakpoint || announce(&s.best, true);
    if (watched) go_to(&s.best);
  }
  return true;
}

// ---- Faults ----

// Of an access outside any allocation, the chip knows neither the thread nor more than the sector.
static ws_deed_t deed_of(const ws_failure_t *fault) {
  ws_deed_t deed = {.pc = (pc_t)(fault->pc / WS_INSN_BYTES), .address = (uint32_t)fault->address};
  if (fault->fault == WS_FAULT_GLOBAL) {
    deed.address -= deed.address % WS_SECTOR_BYTES;
    deed.bytes = WS_SECTOR_BYTES;
  } else {
    deed.bytes = fault->fault != WS_FAULT_TRAP && fault->fault != WS_FAULT_INSTRUCTION;
    deed.block = fault->block;
    deed.thread = fault->thread;
  }
  return deed;
}

bool ws_move_to_fault(void) {
  ws_deed_t deed = deed_of(ws_debug.failure);
  ws_suspects_t suspects = {0};
  uint64_t end = ws_debug.cycle, first = ws_journal_first(ws_debug.journal);
  for (uint32_t sm = 0; sm < ws_runtime.options.sms; sm++)
    ws_cursor_find(&ws_debug.scratch, sm, end - first > FAULT_CYCLES ? end - FAULT_CYCLES : first,
                   end, &deed, &suspects);
  if (!suspects.found) return false;
  ws_jump(suspects.first.cycle);
  ws_motion_t motion = {WS_GO_BY_INSTRUCTION, .has_warp = true, .warp = suspects.first.warp};
  for (ws_warp_t warp; motion.start = ws_debug.cycle, ws_move_backward(&motion);) {
    ws_focus(&warp);
    ws_debug.lane = suspects.first.lane;
    const instr_t *rider = ws_warp_rider(&warp);
    if (ws_warp_pc(&warp) == deed.pc || (rider && rider->pc == deed.pc)) return true;
  }
  ws_jump(end);
  return false;
}
