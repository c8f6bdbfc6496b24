// The chosen SM, warp and lane: choosing them, and saying where they and the others are.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/common/files.h"
#include "sim/runtime/debug/state.h"

static uint32_t sm_count(void) { return (uint32_t)ws_runtime.options.sms; }
static uint32_t slot_count(void) { return ws_warp_slots(&ws_runtime.config); }

bool ws_focus(ws_warp_t *warp) {
  return ws_cursor_warp(&ws_debug.sms[ws_debug.sm], ws_debug.slot, warp);
}

bool ws_need_focus(ws_warp_t *warp) {
  return ws_focus(warp) ||
         ws_reject("no warp is on sm %u in this cycle; `stepi` goes on to one", ws_debug.sm);
}

static void choose(const ws_warp_t *warp) {
  ws_debug.sm = warp->sm;
  ws_debug.slot = warp->slot;
  if (ws_warp_path(warp) && !ws_has(ws_warp_live(warp), ws_debug.lane))
    ws_debug.lane = ws_lowest(ws_warp_path(warp));
}

// The first warp of an SM, or of one block there.
static bool find_warp(uint32_t sm, const uint32_t *block, ws_warp_t *warp) {
  for (uint32_t slot = 0; slot < slot_count(); slot++) {
    if (!ws_cursor_warp(&ws_debug.sms[sm], slot, warp)) continue;
    ws_warp_id_t id = ws_warp_id(warp);
    if (!block || memcmp(block, id.block, sizeof id.block) == 0) return true;
  }
  return false;
}

static bool find_anywhere(const uint32_t *block, ws_warp_t *warp) {
  for (uint32_t i = 0; i < sm_count(); i++)
    if (find_warp((ws_debug.sm + i) % sm_count(), block, warp)) return true;
  return false;
}

void ws_refocus(void) {
  ws_warp_t warp;
  if (ws_focus(&warp) || find_anywhere(NULL, &warp)) choose(&warp);
}

static bool is_running(const ws_known_launch_t *known) {
  return known->launch.start_cycle <= ws_debug.cycle &&
         (known->live || known->end_cycle >= ws_debug.cycle);
}

const ws_known_launch_t *ws_launch_of(const ws_warp_t *warp) {
  const ws_known_launch_t *known = ws_debug.launches, *last = known + ws_debug.launch_count - 1;
  for (; known < last; known++)
    if (warp ? known->launch.const_base[0] / WS_CONST_ALIGN == ws_warp_id(warp).bank
             : is_running(known))
      break;
  return known;
}

// ---- Where ----

void ws_say_where(void) {
  ws_warp_t warp;
  ws_say("[cycle %" PRIu64 ", sm %u", ws_debug.cycle, ws_debug.sm);
  if (!ws_focus(&warp)) {
    ws_say(", no warp]\n");
    return;
  }
  ws_warp_id_t id = ws_warp_id(&warp);
  tid_t tid = ws_warp_thread(&warp, ws_debug.lane);
  ws_say(", warp %u, lane %u: %s, block (%u,%u,%u), thread (%u,%u,%u)]\n", warp.slot, ws_debug.lane,
         ws_launch_of(&warp)->launch.name, id.block[0], id.block[1], id.block[2], tid.x, tid.y,
         tid.z);
  if (ws_warp_state(&warp) == WARP_ENDING) {
    ws_say("The warp has exited, and waits for its last results and stores.\n");
    return;
  }
  ws_spot_t spot = ws_spot_at(ws_warp_pc(&warp));
  ws_say_line("", &spot);
  if (!spot.file && spot.symbol && spot.symbol->kind == WS_SYMBOL_FUNCTION) {
    char *name = ws_demangle(spot.symbol->name);
    ws_say("in %s\n", name);
    free(name);
  }
  ws_say("=> ");
  ws_say_instruction(spot.pc);
  if (ws_warp_path(&warp) != ws_warp_live(&warp)) ws_say("    [lanes 0x%08x]", ws_warp_path(&warp));
  if (!ws_warp_issues(&warp)) ws_say("    (%s)", ws_warp_doing(&warp).text);
  if (ws_warp_rider(&warp)) {
    ws_say("\n + ");
    ws_say_instruction(ws_warp_rider(&warp)->pc);
  }
  ws_say("\n");
}

bool ws_do_where(const ws_request_t *request) {
  (void)request;
  ws_forget_listing();
  ws_say_where();
  return true;
}

// ---- Choosing ----

bool ws_do_sm(const ws_request_t *request) {
  uint64_t sm = ws_debug.sm;
  ws_warp_t warp;
  if (!ws_evaluate_number(request->argument, 0, sm_count() - 1, &sm)) return false;
  ws_debug.sm = (uint32_t)sm;
  if (ws_focus(&warp) || find_warp(ws_debug.sm, NULL, &warp)) choose(&warp);
  return ws_do_where(request);
}

bool ws_do_warp(const ws_request_t *request) {
  uint64_t slot = ws_debug.slot;
  ws_warp_t warp;
  if (!ws_evaluate_number(request->argument, 0, slot_count() - 1, &slot)) return false;
  if (!ws_cursor_warp(&ws_debug.sms[ws_debug.sm], (uint32_t)slot, &warp))
    return ws_reject("sm %u has no warp %" PRIu64 " in this cycle; `info warps` lists them",
                     ws_debug.sm, slot);
  choose(&warp);
  return ws_do_where(request);
}

bool ws_do_lane(const ws_request_t *request) {
  uint64_t lane = ws_debug.lane;
  if (!ws_evaluate_number(request->argument, 0, WS_WARP_SIZE - 1, &lane)) return false;
  ws_debug.lane = (uint32_t)lane;
  return ws_do_where(request);
}

static bool read_index(const char *text, const uint32_t dim[3], uint32_t index[3]) {
  ws_words_t words = {0};
  bool good = (ws_words_split(&words, text, WS_BLANKS ",()") && words.count <= 3) ||
              ws_reject("give up to three numbers, as in 2,1");
  for (size_t axis = 0; good && axis < 3; axis++) {
    uint64_t number = 0;
    good = axis >= words.count || ws_evaluate_number(words.items[axis], 0, dim[axis] - 1, &number);
    index[axis] = (uint32_t)number;
  }
  ws_words_free(&words);
  return good;
}

bool ws_do_block(const ws_request_t *request) {
  uint32_t block[3];
  ws_warp_t warp;
  if (!*request->argument) return ws_do_where(request);
  if (!read_index(request->argument, (uint32_t[]){INT32_MAX, INT32_MAX, INT32_MAX}, block))
    return false;
  if (!find_anywhere(block, &warp))
    return ws_reject(
        "block (%u,%u,%u) is not running in this cycle; `info sms` lists those that are, and "
        "`break LOCATION if blockIdx.x == %u` waits for it",
        block[0], block[1], block[2], block[0]);
  choose(&warp);
  return ws_do_where(request);
}

bool ws_do_thread(const ws_request_t *request) {
  uint32_t index[3];
  ws_warp_t warp;
  if (!*request->argument) return ws_do_where(request);
  if (!ws_need_focus(&warp)) return false;
  const uint32_t *dim = ws_launch_of(&warp)->launch.block_dim;
  if (!read_index(request->argument, dim, index)) return false;
  uint32_t thread = (index[2] * dim[1] + index[1]) * dim[0] + index[0];
  ws_warp_id_t wanted = ws_warp_id(&warp);
  wanted.rank = thread / WS_WARP_SIZE;
  for (wanted.slot = 0; wanted.slot < slot_count(); wanted.slot++) {
    if (!ws_cursor_warp(&ws_debug.sms[ws_debug.sm], wanted.slot, &warp) ||
        !ws_same_warp(wanted, ws_warp_id(&warp)))
      continue;
    ws_debug.slot = wanted.slot;
    ws_debug.lane = thread % WS_WARP_SIZE;
    return ws_do_where(request);
  }
  return ws_reject("that thread's warp has ended, or has not started");
}

// ---- Lists ----

bool ws_info_warps(const ws_request_t *request) {
  (void)request;
  ws_warp_t warp;
  if (!ws_need_focus(&warp)) return false;
  ws_say("  warp  block       thread  lanes     pc      line  state\n");
  for (uint32_t slot = 0; slot < slot_count(); slot++) {
    if (!ws_cursor_warp(&ws_debug.sms[ws_debug.sm], slot, &warp)) continue;
    ws_warp_id_t id = ws_warp_id(&warp);
    ws_spot_t spot = ws_spot_at(ws_warp_pc(&warp));
    char block[48];
    snprintf(block, sizeof block, "(%u,%u,%u)", id.block[0], id.block[1], id.block[2]);
    ws_say("%c %4u  %-11s %6u  %08x  ", slot == ws_debug.slot ? '*' : ' ', slot, block,
           id.rank * WS_WARP_SIZE, ws_warp_path(&warp));
    if (ws_warp_state(&warp) == WARP_ENDING)
      ws_say("%14s", "");
    else
      ws_say("0x%04x  %4u  ", spot.offset, spot.line);
    ws_say("%s\n", ws_warp_doing(&warp).text);
  }
  return true;
}

bool ws_info_sms(const ws_request_t *request) {
  (void)request;
  for (uint32_t sm = 0; sm < sm_count(); sm++) {
    ws_warp_id_t blocks[WS_MAX(blocks)];
    uint32_t warps = 0, count = 0;
    for (uint32_t slot = 0; slot < slot_count(); slot++) {
      ws_warp_t warp;
      if (!ws_cursor_warp(&ws_debug.sms[sm], slot, &warp)) continue;
      ws_warp_id_t id = ws_warp_id(&warp);
      id.slot = id.rank = 0;
      uint32_t i = 0;
      while (i < count && !ws_same_warp(blocks[i], id)) i++;
      if (i == count) blocks[count++] = id;
      warps++;
    }
    ws_say("%c sm %-3u %2u warps%s", sm == ws_debug.sm ? '*' : ' ', sm, warps,
           count ? ", of blocks" : "");
    for (uint32_t i = 0; i < count; i++)
      ws_say(" (%u,%u,%u)", blocks[i].block[0], blocks[i].block[1], blocks[i].block[2]);
    ws_say("\n");
  }
  return true;
}

bool ws_info_kernels(const ws_request_t *request) {
  (void)request;
  for (const ws_known_launch_t *k = ws_debug.launches;
       k < ws_debug.launches + ws_debug.launch_count; k++) {
    const ws_launch_t *l = &k->launch;
    if (!is_running(k)) continue;
    ws_say("%s<<<(%u,%u,%u), (%u,%u,%u)>>> from cycle %" PRIu64
           ": %u registers, %u bytes shared, %u local\n",
           l->name, l->grid_dim[0], l->grid_dim[1], l->grid_dim[2], l->block_dim[0],
           l->block_dim[1], l->block_dim[2], l->start_cycle, l->registers, l->shared_bytes,
           l->local_bytes);
  }
  return true;
}

bool ws_info_history(const ws_request_t *request) {
  (void)request;
  uint64_t first = ws_journal_first(ws_debug.journal);
  ws_say("This is cycle %" PRIu64 ", and the history goes back to cycle %" PRIu64 ": %s.\n",
         ws_debug.cycle, first,
         first > ws_debug.launches[0].launch.start_cycle ? "--history keeps more"
                                                         : "before that no kernel was running");
  return true;
}
