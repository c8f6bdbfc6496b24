#include "tb/probes/explain.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cmodel/sm/ws_sm.h"
#include "cmodel/util/alloc.h"
#include "tb/failure.h"

static void add_value(ws_failure_t *failure, const char *twin, uint64_t value, const char *folder,
                      const char *stem, const char *extension) {
  char text[48];
  snprintf(text, sizeof text, value < 10 ? "%" PRIu64 : "0x%08" PRIx64, value);
  ws_failure_add(failure, "  %-7s %-12s %s/%s.%s\n", twin, text, folder ? folder : twin, stem,
                 extension);
}

// If the twins differ on whether a link is valid, only one of them knows what it carries.
static void add_instruction(ws_session_t *session, const ws_probe_table_t *table, int32_t probe,
                            const uint32_t *rtl, const uint32_t *model) {
  for (; probe != WS_NO_PROBE; probe = table->info[probe].parent) {
    const ws_probe_info_t *info = &table->info[probe];
    const uint32_t *sample = ws_sample_holds(&table->probes[probe], model) ? model : rtl;
    if (info->about_pc == WS_NO_PROBE || !ws_sample_holds(&table->probes[probe], sample)) continue;
    ws_failure_add(&session->failure, "  ");
    if (info->about_warp != WS_NO_PROBE)
      ws_failure_add(&session->failure, "warp %" PRIu64 ", ",
                     ws_sample_value(&table->probes[info->about_warp], sample, 0));
    uint64_t pc = ws_sample_value(&table->probes[info->about_pc], sample, 0);
    pc *= WS_INSN_BYTES;
    ws_failure_add_instruction(&session->failure, ws_launch_at(session, pc), pc);
    return;
  }
}

static uint32_t slot_of(const ws_config_t *c, const ws_probe_table_t *table, int32_t probe,
                        const uint32_t *model) {
  int32_t partition = table->info[probe].partition;
  if (partition < 0) return 0;
  uint32_t warp = 0;
  for (; probe != WS_NO_PROBE; probe = table->info[probe].parent) {
    int32_t about = table->info[probe].about_warp;
    if (about == WS_NO_PROBE) about = ws_probe_ticket(table, (uint32_t)probe);
    if (about == WS_NO_PROBE || !ws_sample_holds(&table->probes[probe], model)) continue;
    warp = (uint32_t)ws_sample_value(&table->probes[about], model, 0);
    break;
  }
  return warp * c->partitions + (uint32_t)partition;
}

void ws_explain_kernels(ws_session_t *session) {
  for (uint32_t i = 0; i < session->running_count; i++)
    ws_failure_add(&session->failure, "  kernel %s\n", session->running[i]->name);
}

void ws_explain_mismatch(ws_session_t *session, uint32_t sm, const ws_probe_table_t *table,
                         ws_difference_t difference, const uint32_t *rtl, const void *state) {
  const ws_probe_t *probe = &table->probes[difference.probe];
  const ws_probe_info_t *info = &table->info[difference.probe];
  ws_failure_t *failure = &session->failure;
  uint32_t *model = ws_alloc(table->words, sizeof *model);
  ws_sample_pack(table, state, model);

  char part[32] = "";
  if (ws_probe_part_name(probe))
    snprintf(part, sizeof part, ", %s %u", ws_probe_part_name(probe), difference.part);
  ws_failure_start(failure, WS_FAILURE_MISMATCH,
                   "RTL and C model disagree at cycle %" PRIu64 " in sm%u.%s%s%s%s",
                   session->totals.cycles, sm, info->block, *info->block ? "." : "", info->signal,
                   part);
  add_value(failure, "rtl", ws_sample_value(probe, rtl, difference.part), session->options.rtl_dir,
            info->stem, "sv");
  add_value(failure, "cmodel", ws_sample_value(probe, model, difference.part), NULL, info->stem,
            "c");
  ws_explain_kernels(session);
  if (session->launch) add_instruction(session, table, difference.probe, rtl, model);
  failure->slot = slot_of(&session->config, table, difference.probe, model);
  free(model);
}

void ws_sightings_add(ws_sightings_t *seen, const ws_probe_table_t *table, const uint32_t *sample) {
  for (uint32_t i = 0; i < table->count;) {
    const ws_probe_t *probe = &table->probes[i];
    const ws_probe_info_t *info = &table->info[i];
    i = ws_sample_holds(probe, sample) ? i + 1 : probe->end;
    size_t in_manager = probe->offset - offsetof(ws_sm_t, block_manager);
    if (in_manager < sizeof seen->manager)
      memcpy((char *)&seen->manager + in_manager, &sample[probe->word], probe->size);
    if (probe->kind != WS_PROBE_WAITS || info->partition < 0) continue;
    const ws_probe_info_t **waits = &seen->warp[info->partition][probe->constant].waits;
    if (*waits && *waits <= info) continue;
    *waits = info;
    seen->warp[info->partition][probe->constant].pc =
        (ws_sample_value(probe, sample, 0) - info->overshoot) * WS_INSN_BYTES;
  }
}

void ws_explain_waits(ws_session_t *session, const ws_sightings_t *seen) {
  const ws_config_t *c = &session->config;
  uint32_t count = 0;
  for (uint32_t sm = 0; sm < session->options.sms; sm++) {
    for (uint32_t slot = 0; slot < c->warps * c->partitions; slot++) {
      uint32_t p = slot % c->partitions, w = slot / c->partitions;
      const ws_probe_info_t *waits = seen[sm].warp[p][w].waits;
      if (!waits || ++count > WS_WARPS_DESCRIBED) continue;
      if (count == 1) session->failure.sm = sm, session->failure.slot = slot;
      const ws_block_manager_t *manager = &seen[sm].manager;
      uint32_t tag = manager->tag_q[manager->owner_q[p][w] % WS_MAX(blocks)];
      const uint32_t *id = seen[sm].block_ids[tag % WS_MAX(blocks)];
      ws_failure_add(&session->failure,
                     "  block (%u, %u, %u), warp %u (sm %u, partition %u, w%u): %s\n    ", id[0],
                     id[1], id[2], manager->rank_q[p][w], sm, p, w, waits->reason);
      uint64_t pc = seen[sm].warp[p][w].pc;
      ws_failure_add_instruction(&session->failure, ws_launch_at(session, pc), pc);
    }
  }
  if (count > WS_WARPS_DESCRIBED)
    ws_failure_add(&session->failure, "  and %u more\n", count - WS_WARPS_DESCRIBED);
}
