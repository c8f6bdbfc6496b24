#include "tb/engines/team.h"

#include <stdlib.h>

#include "cmodel/util/alloc.h"
#include "tb/engines/func.h"

// A member runs at least this many instructions between two meetings, which cost microseconds.
enum { LEAST_STINT = 1 << 16 };

typedef struct {
  _Alignas(WS_HOST_LINE_BYTES) ws_func_t *func;
  ws_func_status_e status;
} member_t;

struct ws_team {
  _Alignas(WS_HOST_LINE_BYTES) _Atomic uint64_t next_block;
  _Alignas(WS_HOST_LINE_BYTES) ws_session_t *session;
  member_t *members;
  uint32_t count;
  ws_set_t busy;
  uint64_t stint;
};

ws_team_t *ws_team_start(ws_session_t *session, uint32_t members, uint64_t first_block) {
  ws_team_t *team = ws_alloc_aligned(1, sizeof *team);
  team->next_block = first_block;
  team->session = session;
  team->count = members < WS_SET_SIZE ? members : WS_SET_SIZE;
  team->members = ws_alloc_aligned(team->count, sizeof *team->members);
  ws_func_launch_t launch = ws_func_launch_of(session->launch, &session->options);
  launch.clock = session->totals.cycles;
  launch.share =
      (ws_func_share_t){&team->next_block, ws_launch_blocks(session->launch), team->count};
  for (uint32_t i = 0; i < team->count; i++) {
    team->members[i].func =
        ws_func_start(&session->config, &launch, ws_func_memory_of(session->options.memory));
    ws_set_add(&team->busy, i);
  }
  return team;
}

void ws_team_free(ws_team_t *team) {
  if (!team) return;
  for (uint32_t i = 0; i < team->count; i++) ws_func_free(team->members[i].func);
  free(team->members);
  free(team);
}

static void run_member(void *self, uint32_t number) {
  const ws_team_t *team = self;
  member_t *member = &team->members[number];
  uint32_t widest =
      team->session->options.sms * team->session->config.partitions; // a cycle's worth
  ws_func_progress_t at = ws_func_progress(member->func);
  for (uint64_t end = at.warp_instructions + team->stint;
       member->status == WS_FUNC_RUNNING && at.warp_instructions < end;
       at = ws_func_progress(member->func))
    member->status =
        ws_func_run(member->func, at.clock + (end - at.warp_instructions) / widest + 1);
}

// The first that has failed, or else the first that is running, or NULL.
static const member_t *spokesman(const ws_team_t *team) {
  const member_t *running = NULL;
  for (const member_t *member = team->members; member < team->members + team->count; member++) {
    if (member->status == WS_FUNC_FAULT || member->status == WS_FUNC_DEADLOCK) return member;
    if (member->status == WS_FUNC_RUNNING && !running) running = member;
  }
  return running;
}

ws_func_status_e ws_team_run(ws_team_t *team, ws_pool_t *pool, uint64_t instructions) {
  team->stint = instructions / team->count > LEAST_STINT ? instructions / team->count : LEAST_STINT;
  ws_pool_run(pool, &team->busy, run_member, team);
  for (uint32_t i = 0; i < team->count; i++)
    if (team->members[i].status != WS_FUNC_RUNNING) ws_set_remove(&team->busy, i);
  const member_t *member = spokesman(team);
  if (member) ws_heed_func_status(team->session, member->func, member->status);
  return member ? member->status : WS_FUNC_DONE;
}

ws_func_progress_t ws_team_progress(const ws_team_t *team) {
  ws_func_progress_t sum = {0};
  for (uint32_t i = 0; i < team->count; i++) {
    ws_func_progress_t part = ws_func_progress(team->members[i].func);
    sum.warp_instructions += part.warp_instructions;
    sum.thread_instructions += part.thread_instructions;
    sum.blocks_started += part.blocks_started;
    sum.blocks_ended += part.blocks_ended;
  }
  return sum;
}

void ws_team_describe_warps(const ws_team_t *team) {
  if (spokesman(team)) ws_describe_func_warps(team->session, spokesman(team)->func);
}
