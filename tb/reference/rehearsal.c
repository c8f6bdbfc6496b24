#include "tb/reference/rehearsal.h"

#include <stdlib.h>

#include "cmodel/util/alloc.h"
#include "tb/engines/func.h"

// The RTL would need many minutes to reach either.
enum { MOST_CYCLES = 1 << 24, MOST_BYTES = 512 << 20 };
enum { CYCLES_AT_A_TIME = 1 << 10 };

// ---- The copy of memory ----

static ws_granule_t **place_of(const ws_rehearsal_t *r, uint64_t key) {
  for (uint64_t i = key / WS_STORE_GRANULE * UINT64_C(0x9e3779b97f4a7c15) >> 32;; i++) {
    ws_granule_t **place = &r->granules[i & (r->places - 1)];
    if (!*place || (*place)->key == key) return place;
  }
}

static void grow_table(ws_rehearsal_t *r) {
  ws_granule_t **old = r->granules;
  size_t old_places = r->places;
  r->places = old_places ? 2 * old_places : 256;
  r->granules = ws_alloc(r->places, sizeof(ws_granule_t *));
  for (size_t i = 0; i < old_places; i++)
    if (old[i]) *place_of(r, old[i]->key) = old[i];
  free((void *)old);
}

ws_granule_t *ws_rehearsal_granule(ws_rehearsal_t *r, uint64_t key) {
  if (2 * r->count >= r->places) grow_table(r);
  key -= key % WS_STORE_GRANULE;
  ws_granule_t **place = place_of(r, key);
  if (*place) return *place;
  *place = ws_alloc(1, sizeof **place);
  (*place)->key = key;
  r->count++;
  r->size += sizeof **place;
  const uint8_t *bytes = ws_store_host(r->memory, key);
  if (bytes) memcpy((*place)->bytes, bytes, WS_STORE_GRANULE);
  return *place;
}

static bool find_region(void *self, uint64_t address, ws_func_region_t *region) {
  ws_rehearsal_t *r = self;
  if (!ws_store_host(r->memory, address)) return false;
  ws_granule_t *granule = ws_rehearsal_granule(r, address);
  *region = (ws_func_region_t){granule->key, WS_STORE_GRANULE, granule->bytes};
  return true;
}

// ---- Running ----

void ws_rehearsal_doubt(ws_rehearsal_t *r, const char *why, uint64_t pc) {
  if (r->doubt) return;
  r->doubt = why;
  r->doubt_pc = pc;
}

static bool tells_time_or_place(ws_word_t word) {
  ws_insn_t insn = ws_isa_decode(word);
  uint32_t special = WS_MOD(insn.mods, SPECIAL);
  return insn.opcode == WS_OP_CS2R ||
         (insn.opcode == WS_OP_S2R && (special == WS_SPECIAL_CLOCK || special == WS_SPECIAL_SMID ||
                                       special == WS_SPECIAL_WARPID));
}

// The kernel's code, and that of every function that it might call.
static void inspect_code(ws_rehearsal_t *r) {
  const ws_launch_t *launch = r->launch;
  const ws_program_t *program = launch->program;
  for (uint32_t i = 0; program && i < program->symbol_count; i++) {
    const ws_symbol_t *symbol = &program->symbols[i];
    bool is_kernel =
        symbol->kind == WS_SYMBOL_KERNEL && launch->code_base + symbol->offset == launch->pc;
    if (!is_kernel && symbol->kind != WS_SYMBOL_FUNCTION) continue;
    for (uint64_t at = symbol->offset; at < symbol->offset + symbol->size; at += WS_INSN_BYTES)
      if (tells_time_or_place(program->code[at / WS_INSN_BYTES]))
        ws_rehearsal_doubt(r, "it reads the clock, or where it runs", launch->code_base + at);
  }
}

ws_rehearsal_t *ws_rehearse(const ws_session_t *session) {
  ws_rehearsal_t *r = ws_alloc(1, sizeof *r);
  *r = (ws_rehearsal_t){session->launch, .memory = session->options.memory};
  inspect_code(r);
  ws_func_t *func = ws_func_for_launch_in(session, (ws_func_memory_t){find_region, r});
  ws_func_observe(func, (ws_func_observer_t){ws_rehearsal_access, ws_rehearsal_sync, r});
  ws_func_status_e status = WS_FUNC_RUNNING;
  for (uint64_t cycles = 0; status == WS_FUNC_RUNNING && !r->doubt;) {
    cycles += CYCLES_AT_A_TIME;
    status = ws_func_run(func, session->totals.cycles + cycles);
    if (cycles >= MOST_CYCLES) ws_rehearsal_doubt(r, "it is too long to rehearse", 0);
    if (ws_is_stopping(&session->options)) ws_rehearsal_doubt(r, "the run was stopped", 0);
    if (r->size >= MOST_BYTES) ws_rehearsal_doubt(r, "it touches too much memory to follow", 0);
  }
  if (status != WS_FUNC_DONE) ws_rehearsal_doubt(r, "func does not run it to its end", 0);
  ws_func_free(func);
  return r;
}

void ws_rehearsal_free(ws_rehearsal_t *r) {
  for (size_t i = 0; i < r->places; i++) {
    if (r->granules[i]) free(r->granules[i]->cells);
    free(r->granules[i]);
  }
  free((void *)r->granules);
  free(r->residents);
  free(r);
}
