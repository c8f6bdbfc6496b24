#include "tb/trace/warps.h"

enum { PARAMS_UNIT = 256 }; // of a const_base_t

static uint32_t slot_of(const ws_warps_t *m, partition_t p, warp_t w) {
  return p * m->config->warps + w;
}

static uint64_t *figures_of(const ws_followed_warp_t *warp, pc_t pc) {
  return ws_profile_figures(warp->block->kernel, pc);
}

static ws_span_t span_until(const ws_warps_t *m, uint64_t from, uint64_t to) {
  return (ws_span_t){from + m->idle, to + m->idle};
}

// ---- Starting ----

// No two running launches have their parameters in the same place.
static void take_block(ws_warps_t *m, const ws_sighting_t *seen, const ws_session_t *session) {
  m->arriving = (ws_followed_block_t){0};
  for (uint32_t i = 0; i < session->running_count; i++) {
    const ws_launch_t *launch = session->running[i];
    if (launch->const_base[0] / PARAMS_UNIT != seen->block.params) continue;
    bool is_new = !ws_profile_find(m->profile, launch);
    ws_kernel_profile_t *kernel = ws_profile_enter(m->profile, launch, m->config, m->sm);
    if (is_new) kernel->timeline.start = kernel->timeline.end = m->now;
    m->arriving = (ws_followed_block_t){
        .kernel = kernel,
        .id = {seen->block.id[0], seen->block.id[1], seen->block.id[2]},
        .warps = (seen->block.threads + WS_WARP_SIZE - 1U) / WS_WARP_SIZE,
        .on_timeline = kernel->timeline.sm == m->sm &&
                       kernel->launch.start_cycle == launch->start_cycle &&
                       kernel->launch.const_base[0] == launch->const_base[0],
    };
  }
}

static void start_warp(ws_warps_t *m, const ws_sighting_t *seen) {
  ws_followed_block_t *block = &m->blocks[seen->start.block];
  if (m->arriving.kernel) {
    *block = m->arriving;
    block->since = m->now;
    m->arriving.kernel = NULL;
  }
  if (!block->kernel) return;
  m->warps[seen->start.partition][seen->start.warp] = (ws_followed_warp_t){
      .block = block,
      .rank = block->started++,
      .started = m->now,
      .stall = WS_STALLS,
      .next_pc = seen->start.pc,
      .last_pc = seen->start.pc,
      .last_producer = seen->start.pc,
      .threads = seen->start.threads,
      .path = seen->start.threads,
  };
}

// ---- Stalls ----

// A wait for results ends with the last of them, so that one takes the blame.
static void blame_producer(const ws_followed_warp_t *warp, uint64_t cycles) {
  uint64_t *producer = figures_of(warp, warp->last_producer);
  if (warp->stall == WS_STALL_LONG_SCOREBOARD) producer[WS_FIGURE_AWAITED_LONG] += cycles;
  if (warp->stall == WS_STALL_SHORT_SCOREBOARD) producer[WS_FIGURE_AWAITED_SHORT] += cycles;
  if (warp->stall == WS_STALL_WAIT) producer[WS_FIGURE_AWAITED_MATH] += cycles;
}

static void end_stall(ws_warps_t *m, const ws_followed_warp_t *warp, uint32_t slot, uint64_t end) {
  if (warp->stall == WS_STALLS) return;
  figures_of(warp, warp->stall_pc)[warp->stall] += end - warp->since;
  blame_producer(warp, end - warp->since);
  if (warp->block->on_timeline)
    ws_timeline_add(&warp->block->kernel->timeline, slot, warp->stall, warp->since, end);
  if (m->perfetto)
    ws_perfetto_stall(m->perfetto, m->sm, slot, span_until(m, warp->since, end), warp->stall,
                      warp->block->kernel, warp->stall_pc);
}

static void issue(ws_followed_warp_t *warp) {
  uint64_t *figures = figures_of(warp, warp->next_pc);
  figures[WS_FIGURE_EXECUTED]++;
  figures[WS_FIGURE_THREADS] += ws_count_ones(warp->path);
  warp->issued_on_path++;
  warp->last_pc = warp->next_pc;
  warp->next_pc = ws_next_pc(warp->next_pc);
}

// A warp is at the instruction that it will issue next, unless the last one has stopped its fetch.
static void begin_stall(ws_followed_warp_t *warp, ws_stall_e stall, bool paired, uint64_t now) {
  bool stopped = stall == WS_STALL_BARRIER || stall == WS_STALL_DRAIN ||
                 (stall == WS_STALL_BRANCH && !warp->buffered);
  warp->stall = stall;
  warp->stall_pc = stopped ? warp->last_pc : warp->next_pc;
  warp->since = now;
  if (stall != WS_STALL_SELECTED) return;
  warp->buffered--;
  issue(warp);
  if (paired) issue(warp);
}

// ---- Ending ----

static void end_block(ws_warps_t *m, ws_followed_block_t *block, uint64_t end) {
  if (m->perfetto)
    ws_perfetto_block(m->perfetto, m->sm, (uint32_t)(block - m->blocks),
                      span_until(m, block->since, end), block->kernel, block->id);
  block->kernel = NULL;
}

static void end_warp(ws_warps_t *m, ws_followed_warp_t *warp, uint32_t slot, uint64_t end) {
  ws_followed_block_t *block = warp->block;
  if (m->perfetto)
    ws_perfetto_warp(m->perfetto, m->sm, slot, span_until(m, warp->started, end), warp->rank,
                     block->id);
  warp->block = NULL;
  if (++block->ended == block->warps) end_block(m, block, end);
}

// ---- Divergence ----

// Threads that leave the path do so because of this instruction, unless they make way for others:
// then the cause is the branch that parked those.
static void redirect(ws_followed_warp_t *warp, const redirect_t *to, pc_t from) {
  thread_mask_t leaving = warp->path & ~to->path, returning = to->path & ~warp->path;
  pc_t cause = returning ? warp->parked_by[ws_lowest(returning)] : from;
  for (thread_mask_t idle = warp->threads & ~warp->path; idle; idle &= idle - 1)
    figures_of(warp, warp->parked_by[ws_lowest(idle)])[WS_FIGURE_IDLE_THREADS] +=
        warp->issued_on_path;
  if (leaving && !returning && to->path) figures_of(warp, from)[WS_FIGURE_SPLITS]++;
  for (; leaving; leaving &= leaving - 1) warp->parked_by[ws_lowest(leaving)] = cause;
  warp->issued_on_path = 0;
  warp->path = to->path;
  warp->next_pc = to->pc;
}

// ---- A cycle ----

static void wake(ws_followed_warp_t *warps, wake_t woken) {
  if (woken.valid) warps[woken.warp].last_producer = warps[woken.warp].producers[woken.entry];
}

static void follow_partition(ws_warps_t *m, partition_t p, const ws_seen_partition_t *seen) {
  ws_followed_warp_t *warps = m->warps[p];
  for (warp_mask_t rest = seen->changed; rest; rest &= rest - 1) {
    warp_t w = ws_lowest(rest);
    if (!warps[w].block) continue;
    end_stall(m, &warps[w], slot_of(m, p, w), m->now);
    begin_stall(&warps[w], ws_seen_stall(seen, w), seen->paired, m->now);
    if (!ws_has(seen->resident, w)) end_warp(m, &warps[w], slot_of(m, p, w), m->now);
  }
  for (int i = 0; i < WS_WRITERS; i++) wake(warps, i == BY_LANES ? seen->freed : seen->results[i]);
  wake(warps, seen->early);
  for (int way = 0; way < WS_SEEN_WAYS && seen->decoded[way].valid; way++) {
    const ws_seen_instr_t *instr = &seen->decoded[way];
    if (instr->tracked) warps[seen->decoded_warp].producers[instr->entry] = instr->pc;
    warps[seen->decoded_warp].buffered += way == 0;
  }
  if (seen->redirect.valid && warps[seen->redirect.warp].block)
    redirect(&warps[seen->redirect.warp], &seen->redirect, seen->redirect_from);
}

static void follow_access(ws_warps_t *m, const ws_sighting_t *seen, const ws_session_t *session) {
  const access_events_t *access = &seen->access;
  const ws_launch_t *launch = ws_launch_at(session, (uint64_t)seen->access_pc * WS_INSN_BYTES);
  ws_kernel_profile_t *kernel = ws_profile_find(m->profile, launch);
  if (!kernel) return;
  uint64_t *figures = ws_profile_figures(kernel, seen->access_pc);
  figures[access->is_local ? WS_FIGURE_LOCAL_REQUESTS : WS_FIGURE_GLOBAL_REQUESTS] +=
      access->request;
  figures[WS_FIGURE_GLOBAL_SECTORS] += access->is_local ? 0 : access->sectors;
  figures[WS_FIGURE_EXCESS_SECTORS] += access->excess;
  figures[WS_FIGURE_ATOMIC_SECTORS] += access->op == ACCESS_ATOMIC ? access->sectors : 0;
  figures[WS_FIGURE_OTHER_PASSES] += !access->sectors && !access->shared_pass;
  figures[WS_FIGURE_SHARED_REQUESTS] += access->shared_request;
  figures[WS_FIGURE_SHARED_PASSES] += access->shared_pass;
  figures[WS_FIGURE_CONFLICTS] += access->conflict;
}

void ws_warps_follow(ws_warps_t *m, const ws_sighting_t *seen, const ws_session_t *session) {
  m->now = seen->cycle;
  for (partition_t p = 0; p < m->config->partitions; p++)
    follow_partition(m, p, &seen->partition[p]);
  if (seen->start.valid) start_warp(m, seen);
  if (seen->block.valid) take_block(m, seen, session);
  if (seen->access.pass && session->running_count) follow_access(m, seen, session);
}

void ws_warps_abandon(ws_warps_t *m) {
  for (partition_t p = 0; p < m->config->partitions; p++) {
    for (warp_t w = 0; w < m->config->warps; w++) {
      ws_followed_warp_t *warp = &m->warps[p][w];
      if (!warp->block) continue;
      end_stall(m, warp, slot_of(m, p, w), m->now + 1);
      end_warp(m, warp, slot_of(m, p, w), m->now + 1);
    }
  }
  for (uint32_t b = 0; b < m->config->blocks; b++)
    if (m->blocks[b].kernel) end_block(m, &m->blocks[b], m->now + 1);
  m->arriving.kernel = NULL;
}
