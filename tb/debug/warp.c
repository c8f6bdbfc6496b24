#include "tb/debug/warp.h"

ws_warp_t ws_warp_in(const ws_config_t *c, const ws_sm_t *model, uint32_t sm, uint32_t slot) {
  return (ws_warp_t){c,  model, &model->partition[slot % c->partitions],
                     sm, slot,  (warp_t)(slot / c->partitions)};
}

ws_warp_id_t ws_warp_id(const ws_warp_t *w) {
  const uint32_t *block = w->partition->warp_unit.specials.block_ids[w->index];
  return (ws_warp_id_t){w->sm,
                        w->slot,
                        w->partition->warp_table.contexts[w->index].const_base[0],
                        {block[0], block[1], block[2]},
                        w->model->block_manager.rank_q[w->slot % w->config->partitions][w->index]};
}

tid_t ws_warp_thread(const ws_warp_t *w, uint32_t lane) {
  return w->partition->warp_unit.specials.tids[w->index][lane];
}

// ---- Control ----

warp_state_e ws_warp_state(const ws_warp_t *w) {
  return w->partition->warp_table.state_q[w->index];
}

thread_mask_t ws_warp_path(const ws_warp_t *w) { return w->partition->warp_table.path_q[w->index]; }

thread_mask_t ws_warp_live(const ws_warp_t *w) {
  const ws_sets_t *sets = &w->partition->control.sets[w->index];
  return ws_warp_path(w) | sets->ready | sets->converging | sets->syncing | sets->at_bar |
         sets->yielded;
}

bool ws_warp_issues(const ws_warp_t *w) {
  issue_t issue = w->partition->scheduler.issue_o;
  return issue.valid && issue.warp == w->index;
}

const instr_t *ws_warp_head(const ws_warp_t *w) {
  const ws_warp_buffer_t *buffer = &w->partition->ibuffer.warp[w->index];
  const decoded_t *decoded = &w->partition->decode.decoded_q;
  if (buffer->count_q) return &buffer->held[buffer->first_q].instr;
  return decoded->valid && decoded->warp == w->index ? &decoded->instr : NULL;
}

const instr_t *ws_warp_rider(const ws_warp_t *w) {
  const ws_warp_buffer_t *buffer = &w->partition->ibuffer.warp[w->index];
  bool paired = buffer->count_q && buffer->held[buffer->first_q].paired;
  return paired ? &w->partition->ibuffer.riders[w->index][buffer->first_q] : NULL;
}

// The branch is the warp's newest instruction, so the earliest stage that has one has it.
static pc_t pc_of_branch(const ws_warp_t *w) {
  const ws_partition_t *p = w->partition;
  const ws_collector_t *collector = &p->collector;
  if (p->sequencer.issue_q.valid && p->sequencer.issue_q.warp == w->index)
    return p->ibuffer.instr_o.pc;
  if (p->sequencer.uop_o.valid && p->sequencer.uop_o.ticket.warp == w->index)
    return p->sequencer.uop_o.pc;
  for (uint32_t n = w->config->collector_entries, age = n; age-- > 0;) {
    uint32_t e = (collector->oldest_q + age) % n;
    if (ws_has(collector->complete_q, e) && collector->uops_q[e].ticket.warp == w->index)
      return collector->uops_q[e].pc;
  }
  bool dispatched = collector->dispatch_q.valid && collector->dispatch_q.ticket.warp == w->index;
  return dispatched ? collector->dispatch_q.pc : p->control.uop_q.pc;
}

pc_t ws_warp_pc(const ws_warp_t *w) {
  const lookup_t *lookup = &w->partition->fetch.lookup_q;
  if (ws_warp_head(w)) return ws_warp_head(w)->pc;
  if (ws_warp_state(w) == WARP_REDIRECTING) return pc_of_branch(w);
  bool fetching = ws_warp_state(w) == WARP_RUNNING && lookup->valid && lookup->warp == w->index;
  return fetching ? lookup->pc : w->partition->warp_table.pc_q[w->index];
}

thread_mask_t ws_warp_guarded(const ws_warp_t *w, const instr_t *instr) {
  thread_mask_t guard = ws_warp_predicate(w, instr->guard);
  return ws_warp_path(w) & (instr->guard_not ? ~guard : guard);
}

entry_mask_t ws_warp_in_flight(const ws_warp_t *w) {
  const ws_warp_buffer_t *buffer = &w->partition->ibuffer.warp[w->index];
  entry_mask_t entries = w->partition->scoreboard.busy_q[w->index];
  for (uint32_t age = 0; age < buffer->count_q; age++) {
    uint32_t i = (buffer->first_q + age) % w->config->ibuffer_depth;
    const ws_buffered_t *held = &buffer->held[i];
    if (held->instr.tracked) entries &= ~ws_bit(held->entry);
    if (held->paired && w->partition->ibuffer.riders[w->index][i].tracked)
      entries &= ~ws_bit(held->rider_entry);
  }
  return entries;
}

bool ws_warp_is_accessing(const ws_warp_t *w) {
  partition_t partition = (partition_t)(w->slot % w->config->partitions);
  return ws_has(w->partition->scheduler.unordered_o |
                    ws_memory_status(&w->model->memory, partition)->busy,
                w->index);
}

// ---- Storage ----

static uint32_t register_base(const ws_warp_t *w) {
  return w->partition->warp_table.contexts[w->index].reg_base;
}

uint32_t ws_warp_register_name(const ws_warp_t *w, uint32_t physical) {
  return (physical - register_base(w)) % w->config->registers;
}

ws_result_names_t ws_warp_result(const ws_warp_t *w, entry_t entry) {
  const ws_pending_t *pending = &w->partition->scoreboard.pending_q[w->index];
  uint32_t first = pending->written[entry].rd, count = 0;
  while (count < WS_LARGEST_GROUP && ws_has(pending->registers[first + count], entry)) count++;
  return (ws_result_names_t){ws_warp_register_name(w, first) % WS_SCOREBOARD_REGISTERS, count,
                             pending->written[entry].pd};
}

const uint32_t *ws_warp_register(const ws_warp_t *w, uint32_t number, beat_t beat) {
  const ws_config_t *c = w->config;
  phys_reg_t physical = (phys_reg_t)((register_base(w) + number) % c->registers);
  return ws_register_file_register((ws_register_file_t *)&w->partition->register_file, c, physical,
                                   beat);
}

thread_mask_t ws_warp_predicate(const ws_warp_t *w, pred_t which) {
  return which == WS_PT ? UINT32_MAX : w->partition->sequencer.predicates.rows[w->index][which];
}

const uint8_t *ws_warp_shared(const ws_warp_t *w) {
  const ws_memory_t *memory = &w->model->memory;
  partition_t partition = (partition_t)(w->slot % w->config->partitions);
  if (!(w->model->block_manager.taken_q & ws_slots_of(w->config, partition, ws_bit(w->index))))
    return NULL;
  size_t granules = memory->lsu.windows.bases_q[w->slot].shared_base;
  return (const uint8_t *)memory->banks.sram.words + granules * WS_SHARED_GRANULE;
}

uint64_t ws_warp_local(const ws_warp_t *w, uint32_t lane, uint32_t offset) {
  const shape_t *shape = &w->model->memory.lsu.windows.shapes_q[w->slot];
  uint64_t word = (((uint64_t)w->slot << shape->local_log2) + offset) / 4;
  return shape->local_base + (word * WS_WARP_SIZE + lane) * 4 + offset % 4;
}
