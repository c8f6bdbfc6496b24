// The hardware behind the chosen warp: its divergence state, scoreboard, banks and collector.
#include <string.h>

#include "sim/runtime/debug/state.h"

// ---- What a warp is doing ----

static void append(ws_value_text_t *out, char letter, uint32_t first, uint32_t count) {
  size_t used = strlen(out->text);
  if (count == 1) snprintf(out->text + used, sizeof out->text - used, " %c%u", letter, first);
  if (count > 1)
    snprintf(out->text + used, sizeof out->text - used, " %c%u..%c%u", letter, first, letter,
             first + count - 1);
}

// The registers and predicates that these scoreboard entries stand for, after a label.
static ws_value_text_t results_of(const ws_warp_t *warp, entry_mask_t entries, const char *label) {
  ws_value_text_t out;
  snprintf(out.text, sizeof out.text, "%s", label);
  for (; entries; entries &= entries - 1) {
    ws_result_names_t result = ws_warp_result(warp, ws_lowest(entries));
    append(&out, 'r', result.first, result.count);
    append(&out, 'p', result.pd, result.pd != WS_PT);
  }
  if (strcmp(out.text, label) == 0)
    snprintf(out.text, sizeof out.text, "%s an earlier instruction", label);
  return out;
}

static entry_mask_t waits_of(const ws_warp_t *warp, uint32_t place) {
  return warp->partition->ibuffer.warp[warp->index].waits_q[place] &
         warp->partition->scoreboard.busy_q[warp->index];
}

ws_value_text_t ws_warp_doing(const ws_warp_t *warp) {
  const ws_warp_buffer_t *buffer = &warp->partition->ibuffer.warp[warp->index];
  if (ws_warp_issues(warp)) return (ws_value_text_t){"issues"};
  if (buffer->count_q && waits_of(warp, buffer->first_q))
    return results_of(warp, waits_of(warp, buffer->first_q), "waits for");
  if (buffer->count_q) return (ws_value_text_t){"waits for its unit or its turn"};
  switch (ws_warp_head(warp) ? WARP_RUNNING : ws_warp_state(warp)) {
  case WARP_REDIRECTING: return (ws_value_text_t){"has issued; waits for the control unit"};
  case WARP_AT_BARRIER: return (ws_value_text_t){"waits at the barrier before this"};
  case WARP_STUCK: return (ws_value_text_t){"is stuck"};
  case WARP_ENDING: return (ws_value_text_t){"has exited"};
  default: return (ws_value_text_t){"waits for fetch"};
  }
}

// ---- Divergence ----

static void say_path(const char *set, thread_mask_t threads, pc_t pc) {
  ws_spot_t spot = ws_spot_at(pc);
  char lanes[WS_WARP_SIZE + 1] = "";
  for (uint32_t lane = 0; lane < WS_WARP_SIZE; lane++)
    lanes[lane] = ws_has(threads, lane) ? '#' : '.';
  ws_say("  %-10s  %s  0x%08x  0x%04x", set, lanes, threads, spot.offset);
  if (spot.file) ws_say("  %u", spot.line);
  ws_say("\n");
}

static void say_parked(const ws_warp_t *warp, const char *set, thread_mask_t threads) {
  const uint32_t *pcs = warp->partition->control.parked.rows[warp->index][WS_PARKED_PC].lane;
  while (threads) {
    thread_mask_t together = 0;
    for (uint32_t lane = 0; lane < WS_WARP_SIZE; lane++)
      if (ws_has(threads, lane) && pcs[lane] == pcs[ws_lowest(threads)]) together |= ws_bit(lane);
    say_path(set, together, pcs[ws_lowest(threads)]);
    threads &= ~together;
  }
}

bool ws_info_divergence(const ws_request_t *request) {
  (void)request;
  ws_warp_t warp;
  if (!ws_need_focus(&warp)) return false;
  const ws_control_t *control = &warp.partition->control;
  const ws_sets_t *sets = &control->sets[warp.index];
  ws_say("  %-10s  %-32s  %-10s  %-6s  line\n", "set", "lanes 0 to 31", "mask", "pc");
  if (ws_warp_path(&warp)) say_path("running", ws_warp_path(&warp), ws_warp_pc(&warp));
  say_parked(&warp, "ready", sets->ready);
  say_parked(&warp, "converging", sets->converging);
  say_parked(&warp, "syncing", sets->syncing);
  say_parked(&warp, "at_bar", sets->at_bar);
  say_parked(&warp, "yielded", sets->yielded);
  for (uint32_t i = 0; i < WS_BARRIERS; i++)
    if (control->absent[warp.index][i] & ws_warp_live(&warp))
      ws_say("  convergence barrier %u lacks 0x%08x\n", i,
             control->absent[warp.index][i] & ws_warp_live(&warp));
  return true;
}

// ---- The scoreboard ----

bool ws_info_scoreboard(const ws_request_t *request) {
  (void)request;
  ws_warp_t warp;
  if (!ws_need_focus(&warp)) return false;
  const ws_config_t *c = warp.config;
  entry_mask_t busy = warp.partition->scoreboard.busy_q[warp.index];
  ws_say("Scoreboard of warp %u: %u of %u entries\n", warp.slot, ws_count_ones(busy),
         c->scoreboard_entries);
  for (; busy; busy &= busy - 1)
    ws_say("  entry %u %-10s %s\n", ws_lowest(busy),
           results_of(&warp, ws_bit(ws_lowest(busy)), "").text,
           ws_has(ws_warp_in_flight(&warp), ws_lowest(busy)) ? "in flight" : "in the buffer");

  const ws_warp_buffer_t *buffer = &warp.partition->ibuffer.warp[warp.index];
  ws_say("Instruction buffer: %u of %u\n", buffer->count_q, c->ibuffer_depth);
  for (uint32_t age = 0; age < buffer->count_q; age++) {
    uint32_t place = (buffer->first_q + age) % c->ibuffer_depth;
    ws_say("  ");
    ws_say_instruction(buffer->held[place].instr.pc);
    if (age == 0)
      ws_say("    (%s)", ws_warp_doing(&warp).text);
    else if (waits_of(&warp, place))
      ws_say("    (%s)", results_of(&warp, waits_of(&warp, place), "waits for").text);
    if (buffer->held[place].paired) ws_say("    with a rider");
    ws_say("\n");
  }
  return true;
}

// ---- Banks and the collector ----

static uint32_t partition_of(const ws_warp_t *warp) {
  return warp->slot % warp->config->partitions;
}

static ws_warp_t neighbour(const ws_warp_t *warp, uint32_t index) {
  return ws_warp_in(warp->config, warp->model, warp->sm,
                    index * warp->config->partitions + partition_of(warp));
}

// A physical register is that of the resident warp whose own start nearest below it.
static ws_value_text_t name_register(const ws_warp_t *any, uint32_t physical) {
  ws_value_text_t out = {"a finished warp's"};
  for (uint32_t i = 0, least = WS_RZ; i < any->config->warps; i++) {
    ws_warp_t warp = neighbour(any, i);
    if (ws_warp_state(&warp) == WARP_IDLE || ws_warp_register_name(&warp, physical) >= least)
      continue;
    least = ws_warp_register_name(&warp, physical);
    if (least < ws_launch_of(&warp)->launch.registers)
      snprintf(out.text, sizeof out.text, "warp %u r%u", warp.slot, least);
  }
  return out;
}

static void say_row(const ws_warp_t *any, uint32_t bank, uint32_t row) {
  const ws_config_t *c = any->config;
  uint32_t beat = row % ws_beats(c);
  ws_say("%s", name_register(any, row / ws_beats(c) * c->banks + (bank ^ beat) % c->banks).text);
  if (ws_beats(c) > 1) ws_say(" beat %u", beat);
}

static bool is_wanted(const ws_collector_t *collector, uint32_t entry, uint32_t slot) {
  return collector->wanted_q.reads >> (entry * WS_ENTRY_READS + slot) & 1;
}

static bool is_granted(const ws_warp_t *any, uint32_t entry, uint32_t slot) {
  return any->partition->bank_arbiter.granted >> (entry * WS_ENTRY_READS + slot) & 1;
}

static void say_conflicts(const ws_warp_t *any, uint32_t bank) {
  const ws_config_t *c = any->config;
  const ws_collector_t *collector = &any->partition->collector;
  for (uint32_t e = 0; e < c->collector_entries; e++) {
    const reads_t *reads = &collector->reads_q[e];
    for (uint32_t s = 0; s < ws_slots(c); s++)
      if (is_wanted(collector, e, s) && ws_bank_of(c, reads->slot[s].number, reads->beat) == bank &&
          !is_granted(any, e, s))
        ws_say("; conflict: entry %u waits for %s", e,
               name_register(any, reads->slot[s].number).text);
  }
}

bool ws_info_banks(const ws_request_t *request) {
  static const char *const writers[WS_WRITERS] = {"a lane unit", "memory", "the tensor core",
                                                  "the warp unit", "the control unit"};
  (void)request;
  ws_warp_t warp;
  if (!ws_need_focus(&warp)) return false;
  const ws_partition_t *p = warp.partition;
  ws_say("Register banks of partition %u\n", partition_of(&warp));
  for (uint32_t bank = 0; bank < warp.config->banks; bank++) {
    bool reads = p->bank_arbiter.grant_o[bank].valid;
    ws_say("  bank %u  %s", bank, reads ? "reads " : "no read");
    if (reads) say_row(&warp, bank, p->bank_arbiter.grant_o[bank].row);
    if (reads) ws_say(" for entry %u", p->bank_arbiter.grant_o[bank].entry);
    say_conflicts(&warp, bank);
    if (p->writeback.write_o[bank].lanes) {
      ws_say("; writes ");
      say_row(&warp, bank, p->writeback.write_o[bank].row);
      ws_say(" from %s", writers[p->writeback.write_o[bank].writer]);
    }
    ws_say("\n");
  }
  for (int s = 0; s < WS_SOURCES; s++) {
    group_t held = p->sequencer.reuse_tags.held_q[s];
    if (held.size) ws_say("  reuse %c  holds %s\n", 'a' + s, name_register(&warp, held.first).text);
  }
  return true;
}

static void say_uop(const ws_warp_t *any, const uop_t *uop) {
  ws_say("warp %u  ", neighbour(any, uop->ticket.warp).slot);
  ws_say_instruction(uop->pc);
  if (ws_beats(any->config) > 1 || uop->step || !uop->last_step)
    ws_say("    (beat %u, step %u)", uop->beat, uop->step);
  ws_say("\n");
}

static void say_operand(const ws_warp_t *owner, uint32_t entry, uint32_t slot) {
  const ws_collector_t *collector = &owner->partition->collector;
  const reads_t *reads = &collector->reads_q[entry];
  const source_t *source = &reads->slot[slot];
  if (source->origin == FROM_ZERO) return;
  ws_say("    %s%c  ", slot < WS_SOURCES ? "" : "rider's ", 'a' + (int)(slot % WS_SOURCES));
  if (source->origin == FROM_IMM) {
    ws_say("an immediate or a constant\n");
    return;
  }
  ws_say("r%u ", ws_warp_register_name(owner, source->number));
  if (source->origin == FROM_REUSE) {
    ws_say("from the reuse cache\n");
    return;
  }
  uint32_t reader = 0; // slots that name one register share the first one's read
  while (reader < slot && !ws_has(reads->slot[reader].serves, slot)) reader++;
  const char *state = is_granted(owner, entry, reader)      ? "is being read from"
                      : is_wanted(collector, entry, reader) ? "waits for"
                                                            : "has been read from";
  ws_say("%s bank %u\n", state, ws_bank_of(owner->config, source->number, reads->beat));
}

bool ws_info_collector(const ws_request_t *request) {
  (void)request;
  ws_warp_t warp;
  if (!ws_need_focus(&warp)) return false;
  const ws_collector_t *collector = &warp.partition->collector;
  uint32_t entries = warp.config->collector_entries;
  ws_say("Collector of partition %u: %u of %u entries, oldest first\n", partition_of(&warp),
         ws_count_ones(collector->used_q), entries);
  for (uint32_t age = 0; age < entries; age++) {
    uint32_t e = (collector->oldest_q + age) % entries;
    if (!ws_has(collector->used_q, e)) continue;
    // An entry's uop comes a cycle after its reads.
    const uop_t *uop =
        ws_has(collector->complete_q, e) ? &collector->uops_q[e] : &warp.partition->sequencer.uop_o;
    ws_warp_t owner = neighbour(&warp, uop->ticket.warp);
    ws_say("  entry %u  ", e);
    say_uop(&warp, uop);
    for (uint32_t s = 0; s < ws_slots(warp.config); s++) say_operand(&owner, e, s);
  }
  const uop_t *const leaving[] = {&collector->dispatch_q, &collector->rider_q};
  for (size_t i = 0; i < WS_COUNT_OF(leaving); i++) {
    if (!leaving[i]->valid) continue;
    ws_say("  dispatch ");
    say_uop(&warp, leaving[i]);
  }
  return true;
}
