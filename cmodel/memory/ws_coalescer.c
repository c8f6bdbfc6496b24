#include "cmodel/memory/ws_coalescer.h"

static uint8_t quad_of(uint32_t slot) { return (uint8_t)(ws_slot_column(slot) / 4); }

// The port carries one CAS at a time, and the constant cache gives 16 bytes.
static lane_mask_t near_leader(const ws_lsu_windows_t *in, lane_mask_t outer, uint32_t leader) {
  const lsu_job_t *job = &in->group_q.job;
  if (job->kind == LSU_ATOMIC && job->atomic == WS_ATOMIC_CAS)
    return outer & ws_low_bits(1U << job->step.size) << (leader & ~ws_low_bits(job->step.size));
  uint64_t row = in->rows_q[leader];
  lane_mask_t near = 0;
  WS_EACH_WORD (j) near |= ws_lane_if(j, in->rows_q[j] == row);
  near &= outer & (ws_has(in->group_q.peer, leader) ? in->group_q.peer : ~in->group_q.peer);
  if (!in->group_q.constant) return near;
  uint8_t quad = quad_of(in->slots_q.lane[leader]);
  for (lane_mask_t left = near; left; left &= left - 1)
    if (quad_of(in->slots_q.lane[ws_lowest(left)]) != quad) near &= ~ws_bit(ws_lowest(left));
  return near;
}

// A short cut for slots in shared memory: whether each has a bank to itself, or, if they may share
// a word, all lie within one row's length.
static bool plainly_apart(const ws_config_t *c, const lanes_t *slots, lane_mask_t mask,
                          bool shares) {
  uint32_t banks = 0, least = UINT32_MAX, most = 0, last = c->lanes - 1;
  WS_EACH_WORD (j) {
    uint32_t word = ws_slot_word(slots->lane[j]), wanted = ws_word_in(mask, j);
    banks |= ws_bit(word & last) & wanted;
    least = (word | ~wanted) < least ? word | ~wanted : least;
    most = (word & wanted) > most ? word & wanted : most;
  }
  return (ws_count_ones(banks) == ws_count_ones(mask)) | (shares & (most - least <= last));
}

// The lowest slot that wants a bank decides which of its words is accessed.
static lane_mask_t without_conflicts(const ws_config_t *c, const ws_lsu_windows_t *in,
                                     lane_mask_t wanting) {
  bool shares = in->group_q.job.kind != LSU_ATOMIC;
  if (!(wanting & ~in->group_q.shared) && plainly_apart(c, &in->slots_q, wanting, shares))
    return wanting;
  lane_mask_t taken = 0, served = 0;
  uint32_t owners[WS_WARP_SIZE];
  for (; wanting; wanting &= wanting - 1) {
    uint32_t j = ws_lowest(wanting), slot = in->slots_q.lane[j], word = ws_slot_word(slot);
    uint32_t bank = ws_has(in->group_q.shared, j) ? word & (c->lanes - 1) : ws_slot_column(slot);
    if (!ws_has(taken, bank)) {
      taken |= ws_bit(bank);
      owners[bank] = word;
      served |= ws_bit(j);
    } else if (shares && owners[bank] == word) {
      served |= ws_bit(j);
    }
  }
  return served;
}

static lane_mask_t columns_of(const lanes_t *slots, lane_mask_t mask) {
  lane_mask_t columns = 0;
  WS_EACH_WORD (j)
    columns |= ws_bit(ws_slot_column(slots->lane[j]) % WS_WARP_SIZE) & ws_word_in(mask, j);
  return columns;
}

static part_mask_t parts_of(const lanes_t *slots, lane_mask_t mask) {
  uint32_t parts = 0;
  WS_EACH_WORD (j) parts |= ws_bit(ws_slot_column(slots->lane[j]) / 8) & ws_word_in(mask, j);
  return (part_mask_t)parts;
}

// A load from L1 also takes the next rows, while their columns are free. Returns their slots.
static lane_mask_t take_others(lsu_others_t *others, const ws_config_t *c,
                               const ws_lsu_windows_t *in, lane_mask_t outer, lane_mask_t chosen) {
  const lsu_group_t *group = &in->group_q;
  lane_mask_t along = 0;
  others->count = 0;
  if (group->constant || group->job.kind != LSU_LOAD || group->job.bypass || group->peer) return 0;
  for (lane_mask_t rest = outer & ~chosen; rest && others->count + 1 < c->l1_lookups;
       rest &= ~along) {
    lane_mask_t mask = near_leader(in, rest, ws_lowest(rest));
    if (columns_of(&in->slots_q, mask) & columns_of(&in->slots_q, chosen | along)) break;
    others->line[others->count++] =
        (lsu_other_t){mask, in->rows_q[ws_lowest(rest)], parts_of(&in->slots_q, mask)};
    along |= mask;
  }
  return along;
}

bool ws_coalescer_tick(ws_coalescer_t *m, const ws_config_t *c, const ws_lsu_windows_t *windows) {
  const lsu_group_t *group = &windows->group_q;
  uint8_t kind = group->job.kind;
  lane_mask_t left = (group->shared | group->outer) & ~m->done_q, outer = group->outer & left;
  lane_mask_t chosen = left;
  uint32_t leader = outer ? ws_lowest(outer) : 0;
  if (outer) chosen = near_leader(windows, outer, leader) | (kind == LSU_COPY ? left & ~outer : 0);
  if (!outer || kind == LSU_COPY || kind == LSU_ATOMIC)
    chosen = without_conflicts(c, windows, chosen);

  lane_mask_t along = take_others(&m->others_q, c, windows, outer, chosen);
  bool final_pass = (chosen | along) == left;
  m->pass_q = (lsu_pass_t){.valid = true, .pc = group->pc, .mask = chosen};
  m->pass_q.job = group->job;
  m->pass_q.job.step.close &= final_pass;
  m->pass_q.job.step.last &= final_pass;
  if (chosen & outer) {
    m->pass_q.target = group->constant ? TARGET_CONST : TARGET_GLOBAL;
    if (chosen & group->peer) m->pass_q.target = TARGET_PEER;
    m->pass_q.row = windows->rows_q[leader];
    m->pass_q.parts = parts_of(&windows->slots_q, chosen & outer);
    m->pass_q.quad = quad_of(windows->slots_q.lane[leader]);
  }
  if (!m->done_q) { // later passes find these in place
    m->slots_q = windows->slots_q;
    if (kind != LSU_LOAD) m->data_q = windows->data_q;
    if (kind == LSU_ATOMIC) m->compare_q = windows->compare_q;
  }
  m->notes_o =
      (pass_notes_t){true, group->is_local, chosen & group->shared, m->done_q & group->shared};
  m->done_q = final_pass ? 0 : m->done_q | chosen | along;
  return final_pass;
}
