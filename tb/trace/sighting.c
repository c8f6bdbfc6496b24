// Every member of ws_sm_t that is read here must be in tb/probes, under the same conditions.
#include "tb/trace/sighting.h"

#include <stdlib.h>
#include <string.h>

static ws_seen_instr_t instr_of(bool valid, const instr_t *instr, entry_t entry, pc_t pc) {
  return (ws_seen_instr_t){valid, instr->tracked, instr->opcode, entry, pc};
}

static ws_seen_uop_t uop_of(const uop_t *uop) {
  return (ws_seen_uop_t){uop->valid, uop->last, uop->ticket.warp, uop->pc};
}

static void see_partition(ws_seen_partition_t *to, const ws_partition_t *m,
                          const lsu_status_t *status) {
  const decoded_t *decoded = &m->decode.decoded_q;
  const hazards_t *hazards = &m->scoreboard.hazards_o;
  const result_t *lanes = &m->lane_units.result_o;
  to->fetched = m->fetch.fetched_o;
  to->decoded_warp = decoded->warp;
  to->decoded[0] = instr_of(decoded->valid, &decoded->instr, hazards->entry, decoded->instr.pc);
  to->decoded[1] = instr_of(decoded->valid && decoded->rider.valid, &decoded->rider.instr,
                            hazards->rider_entry, ws_next_pc(decoded->instr.pc));
  to->waits = hazards->waits;
  to->paired = m->scheduler.paired_o;
  to->dispatched[0] = uop_of(&m->collector.dispatch_q);
  to->dispatched[1] = uop_of(&m->collector.rider_q);
  to->ordered = (issue_t){status->ordered, status->ordered_warp};
  memcpy(to->results, m->writeback.written_o, sizeof to->results);
  to->freed = to->results[BY_LANES];
  to->results[BY_LANES] = (wake_t){lanes->valid && lanes->last && lanes->ticket.tracked,
                                   lanes->ticket.warp, lanes->ticket.entry};
  to->early = m->reservations.wake_o;
  to->redirect = m->control.redirect_o;
  to->redirect.warp = m->control.uop_q.ticket.warp;
  to->redirect_from = m->control.uop_q.pc;
}

static void see(ws_sighting_t *to, const ws_twins_t *sm, const ws_sm_t *m) {
  const launch_t *block = &sm->ports->in.launch_i;
  const start_t *start = &m->block_manager.start_q;
  to->cycle = sm->cycle;
  to->block.valid = block->valid && sm->ports->out->launch_rdy_o.ready;
  to->block.params = block->const_base[0];
  to->block.threads = block->threads;
  memcpy(to->block.id, block->block_id, sizeof to->block.id);
  to->start.valid = start->valid && start->beat == 0;
  to->start.partition = start->partition;
  to->start.warp = start->warp;
  to->start.block = start->block;
  to->start.pc = start->pc;
  to->start.threads = start->threads;
  to->access_pc = m->memory.lsu.coalescer.pass_q.pc;
  for (partition_t p = 0; p < sm->config->partitions; p++)
    see_partition(&to->partition[p], &m->partition[p], ws_memory_status(&m->memory, p));
}

// Replaces the masks of the cycle before.
static void see_stalls(ws_seen_partition_t *to, const partition_events_t *events) {
  to->changed = to->resident ^ events->resident;
  to->resident = events->resident;
  for (int s = 0; s < WS_STALLS; s++) {
    warp_mask_t stalled = events->stalled[s] & events->resident;
    to->changed |= s == WS_STALL_SELECTED ? stalled : stalled & ~to->stalled[s];
    to->stalled[s] = stalled;
  }
}

// Returns whether anything happened in that cycle.
static bool see_events(ws_sighting_t *to, const ws_config_t *c, const ws_sm_t *m) {
  to->access = ws_memory_events(&m->memory)->access;
  bool happened = to->block.valid || to->start.valid || to->access.pass;
  for (partition_t p = 0; p < c->partitions; p++) {
    see_stalls(&to->partition[p], &m->partition[p].events_o);
    happened |= to->partition[p].resident || to->partition[p].changed;
  }
  return happened;
}

static const ws_sm_t *probes_of(ws_watcher_t *watcher, const ws_twins_t *sm) {
  if (sm->model) return sm->model;
  if (!watcher->unpacked) watcher->unpacked = ws_alloc_aligned(1, sizeof *watcher->unpacked);
  ws_sample_unpack(&sm->probes->table[WS_TABLE_INSIDE], sm->rtl.samples[WS_TABLE_INSIDE],
                   watcher->unpacked);
  return watcher->unpacked;
}

static void keep_pending(ws_watcher_t *watcher) {
  if (watcher->count == watcher->room)
    watcher->seen = ws_resize(watcher->seen, ++watcher->room, sizeof *watcher->seen);
  watcher->seen[watcher->count++] = watcher->pending;
}

void ws_watcher_look(ws_watcher_t *watcher, const ws_twins_t *sm) {
  bool counts = sm->kind == WS_CYCLE_COUNTED;
  if (!counts && !watcher->pending_counts) return;
  const ws_sm_t *m = probes_of(watcher, sm);
  if (watcher->pending_counts && see_events(&watcher->pending, sm->config, m))
    keep_pending(watcher);
  see(&watcher->pending, sm, m);
  watcher->pending_counts = counts;
}

void ws_watcher_clear(ws_watcher_t *watcher) {
  free(watcher->seen);
  free(watcher->unpacked);
  *watcher = (ws_watcher_t){0};
}

ws_stall_e ws_seen_stall(const ws_seen_partition_t *seen, warp_t warp) {
  ws_stall_e stall = 0;
  while (stall < WS_STALLS && !ws_has(seen->stalled[stall], warp)) stall++;
  return stall;
}

const char *ws_stall_name(ws_stall_e stall) {
  static const char *const names[] = {
#define STALL(name, key, meaning) key,
#include "cmodel/sm/stalls.def"
  };
  return names[stall];
}
