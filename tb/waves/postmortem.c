#include "tb/waves/postmortem.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "tb/failure.h"
#include "tb/paths.h"
#include "tb/waves/history.h"
#include "tb/waves/layout.h"
#include "tb/waves/stream.h"

enum {
  CYCLES_AFTER_MARKER = 200,
  CYCLES_TO_FAULT = 1 << 13, // more than a request takes to reach the memory that refuses it
};

struct ws_postmortem {
  ws_sms_t *sms;
  ws_history_t *histories; // by SM
};

// ---- Keeping the histories ----

static void forget(void *histories, ws_sms_t *sms) {
  for (uint32_t i = 0; i < sms->count; i++) ws_history_clear((ws_history_t *)histories + i);
}

static void close_histories(void *histories, ws_sms_t *sms) {
  forget(histories, sms);
  free(histories);
  free(sms->session->postmortem);
}

void ws_postmortem_open(ws_sms_t *sms) {
  ws_postmortem_t *self = sms->session->postmortem = ws_alloc(1, sizeof *self);
  *self = (ws_postmortem_t){sms, ws_alloc_aligned(sms->count, sizeof *self->histories)};
  ws_sms_observe(sms, (ws_observer_t){self->histories, .begin = ws_history_begin,
                                      .cycle = ws_history_cycle, .reset = forget,
                                      .close = close_histories});
}

// ---- Finding the cycle that matters ----

typedef struct {
  const ws_session_t *session;
  ws_focus_t focus;
  uint32_t issues[WS_MAX(partitions)]; // the probes that say whether each partition issues
} search_t;

static void mark(search_t *search, const ws_twins_t *sm, const char *event, const char *rows) {
  search->focus = (ws_focus_t){.sm = sm->number, .marker = sm->cycle, .event = event};
  snprintf(search->focus.rows, sizeof search->focus.rows, "%s", rows);
}

static bool asks_for(const search_t *search, const mem_req_t *request, uint64_t generic) {
  uint64_t byte = generic - search->session->options.memory->window_base - request->address;
  return request->valid && byte < WS_SECTOR_BYTES && ws_has(request->mask, (uint32_t)byte);
}

static bool asks_peer_for(const peer_t *peer, const ws_failure_t *failure) {
  uint64_t block = (uint64_t)(WS_RANK_FLAG + peer->to_rank) << WS_RANK_SHIFT;
  return peer->valid && peer->kind == PEER_REQUEST &&
         (uint64_t)peer->access.pc * WS_INSN_BYTES == failure->pc &&
         failure->address - block - peer->access.address < WS_SECTOR_BYTES;
}

static void see_fault(void *self, const ws_twins_t *sm) {
  search_t *search = self;
  const ws_failure_t *failure = &search->session->failure;
  const ws_sm_out_t *out = sm->ports->out;
  if (search->focus.event) return;
  if (out->report_o.valid && out->report_o.fault)
    mark(search, sm, "the SM reports the fault", WS_PORTS_BLOCK ".report_o.");
  else if (asks_for(search, &out->mem_req_o, failure->address))
    mark(search, sm, "the access leaves the SM", WS_PORTS_BLOCK ".mem_req_o.");
  else if (asks_peer_for(&out->peer_o, failure))
    mark(search, sm, "the access leaves the SM", WS_PORTS_BLOCK ".peer_o.");
}

static void see_store(void *self, const ws_twins_t *sm) {
  search_t *search = self;
  const mem_req_t *request = &sm->ports->out->mem_req_o;
  if (asks_for(search, request, search->session->failure.address) && request->op != MEM_READ)
    mark(search, sm, "the RTL writes that address", WS_PORTS_BLOCK ".mem_req_o.");
}

static void see_issue(void *self, const ws_twins_t *sm) {
  search_t *search = self;
  for (uint32_t p = 0; p < sm->config->partitions; p++) {
    const ws_probe_t *probe = &sm->probes->table[WS_TABLE_INSIDE].probes[search->issues[p]];
    if (sm->model ? !sm->model->partition[p].scheduler.issue_o.valid
                  : !sm->rtl.samples[WS_TABLE_INSIDE][probe->word])
      continue;
    const char *scheduler = sm->probes->table[WS_TABLE_INSIDE].info[search->issues[p]].block;
    mark(search, sm, "the SM issues its last instruction", scheduler);
    search->focus.partition = (int32_t)p;
  }
}

static void find_issue_probes(search_t *search, const ws_probe_table_t *table) {
  for (uint32_t i = 0; i < table->count; i++)
    if (strcmp(table->info[i].stem, "partition/ws_scheduler") == 0 &&
        strcmp(table->info[i].signal, "issue_o.valid") == 0)
      search->issues[table->info[i].partition] = i;
}

static uint64_t before(uint64_t cycle, uint64_t cycles) {
  return cycle > cycles ? cycle - cycles : 0;
}

static void search_sm(search_t *search, const ws_history_t *history, const ws_twins_t *sm) {
  const ws_session_t *session = search->session;
  ws_replay_t replay = {.last_cycle = session->failure.cycle, .self = search};
  if (session->failure.kind == WS_FAILURE_FAULT) {
    replay.first_cycle = before(session->failure.cycle, CYCLES_TO_FAULT);
    replay.see = see_fault;
  } else if (session->failure.kind == WS_FAILURE_RESULTS) {
    replay.first_cycle = session->running[0]->start_cycle;
    replay.see = see_store;
  } else if (session->failure.kind == WS_FAILURE_DEADLOCK) {
    find_issue_probes(search, &sm->probes->table[WS_TABLE_INSIDE]);
    replay = (ws_replay_t){history->moved_from, history->moved_until, false, see_issue, search};
  }
  if (replay.see && ws_history_can_replay(sm)) ws_history_replay(history, sm, replay);
}

static search_t find_focus(const ws_session_t *session) {
  const ws_failure_t *failure = &session->failure;
  const ws_postmortem_t *self = session->postmortem;
  const ws_sms_t *sms = self ? self->sms : NULL;
  search_t search = {session, .focus = {.sm = failure->sm, .marker = failure->cycle}};
  // Only a cycle in which the SM itself fails has run.
  if (failure->kind != WS_FAILURE_MISMATCH && failure->kind != WS_FAILURE_ASSERTION)
    search.focus.marker = before(failure->cycle, 1);
  if (failure->sm == WS_ANY_SM) search.focus.sm = sms ? sms->suspect : 0;
  if (sms && failure->kind == WS_FAILURE_ASSERTION)
    search.focus.assertion = sms->twins[failure->sm].failure.assertion;
  for (uint32_t i = 0; sms && i < sms->count && !search.focus.event; i++)
    if (failure->sm == i || failure->sm == WS_ANY_SM)
      search_sm(&search, &self->histories[i], &sms->twins[i]);
  return search;
}

// ---- Drawing ----

static void draw(void *self, const ws_twins_t *sm) {
  ws_wave_t *wave = self;
  if (!wave->drawing) ws_wave_skip(wave, sm->cycle);
  ws_wave_draw(wave, sm);
  ws_wave_pass(wave, sm->cycle, sm->cycle + 1);
}

// A result carries no pc, so only the cycles before it tell which instruction it belongs to.
static void name_instruction(ws_failure_t *failure, const ws_wave_t *wave, const ws_wave_sm_t *sm) {
  const ws_row_t *row = ws_wave_next_difference(wave, sm, NULL);
  if (!row || row->instruction == WS_NO_ROW) return;
  const ws_row_t *caption = &wave->rows.list[row->instruction];
  const ws_pen_t *pen = &sm->pens[WS_TWIN_MODEL];
  ws_text_t instruction = ws_fst_text(wave->fst, ws_pen_signal(pen, caption));
  ws_text_t source = ws_fst_text(wave->fst, ws_pen_signal(pen, caption + 1));
  if (caption->info->about_pc == WS_NO_PROBE && instruction.length)
    ws_failure_add(failure, "  result of %.*s    %.*s\n", (int)instruction.length,
                   instruction.start, (int)source.length, source.start);
}

static bool write_wave(ws_session_t *session, const char *path, ws_focus_t focus) {
  const ws_postmortem_t *self = session->postmortem;
  const ws_twins_t *sm = &self->sms->twins[focus.sm];
  ws_wave_t wave;
  if (!ws_wave_open(&wave, path, session, sm->probes, NULL)) return false;
  ws_wave_add_sm(&wave, sm, false);
  ws_replay_t replay = {before(focus.marker, WS_CYCLES_OF_LEAD), focus.marker + CYCLES_AFTER_MARKER,
                        true, draw, &wave};
  ws_history_replay(&self->histories[focus.sm], sm, replay);
  name_instruction(&session->failure, &wave, &wave.sms[focus.sm]);
  return ws_wave_close(&wave, focus);
}

// ---- The report ----

static bool try_to_write_wave(ws_session_t *session, const char *path, ws_focus_t focus) {
  bool can = ws_history_can_replay(&session->postmortem->sms->twins[focus.sm]);
  if (can && write_wave(session, path, focus)) return true;
  ws_failure_add(&session->failure, "  no waveform in %s: %s\n", path,
                 can ? strerror(errno) : "RTL that holds strings or queues cannot be replayed");
  return false;
}

static void say_where_to_look(ws_failure_t *failure, const char *wave, const search_t *search) {
  char *layout = ws_layout_path(wave), *quoted = ws_shell_quote(layout);
  ws_failure_add(failure, "  look:   gtkwave %s   (the marker is on cycle %" PRIu64 "%s%s)\n",
                 quoted, search->focus.marker, search->focus.event ? ", in which " : "",
                 search->focus.event ? search->focus.event : "");
  free(quoted);
  free(layout);
}

static void say_how_to_see_more(ws_failure_t *failure, ws_focus_t focus, bool many_sms) {
  ws_failure_add(failure, "  more:   for every signal of the RTL, add --wave F.fst");
  if (many_sms) ws_failure_add(failure, " --wave-sms %u", focus.sm);
  ws_failure_add(failure, " --wave-cycles %" PRIu64 "..%" PRIu64 "\n",
                 before(focus.marker, WS_CYCLES_OF_LEAD), focus.marker + CYCLES_AFTER_MARKER);
}

bool ws_postmortem_write(ws_session_t *session, const char *stem) {
  ws_failure_t *failure = &session->failure;
  if (!failure->timed) return false;
  search_t search = find_focus(session);
  bool in_stream = session->wave_stream && ws_wave_stream_focus(session->wave_stream, search.focus);
  const ws_sms_t *sms = stem && session->postmortem ? session->postmortem->sms : NULL;
  char *path = sms ? ws_format("%s.fst", stem) : NULL;
  bool written = sms && try_to_write_wave(session, path, search.focus);
  if (in_stream || written)
    say_where_to_look(failure, in_stream ? session->options.wave : path, &search);
  if (sms && sms->twins[search.focus.sm].rtl.shim && !in_stream)
    say_how_to_see_more(failure, search.focus, sms->count > 1);
  free(path);
  return written;
}
