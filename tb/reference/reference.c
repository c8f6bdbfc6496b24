#include "tb/reference/reference.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cmodel/util/alloc.h"
#include "tb/failure.h"
#include "tb/reference/rehearsal.h"

struct ws_reference {
  ws_session_t *session;
  ws_rehearsal_t *rehearsals[WS_MAX(concurrent_kernels)]; // in any order, with gaps
};

#define EACH_REHEARSAL(r, reference)                                                               \
  for (ws_rehearsal_t **r = (reference)->rehearsals;                                               \
       (r) < (reference)->rehearsals + WS_COUNT_OF((reference)->rehearsals); (r)++)                \
    if (*(r))

ws_reference_t *ws_reference_create(ws_session_t *session) {
  ws_reference_t *reference = ws_alloc(1, sizeof *reference);
  reference->session = session;
  return reference;
}

static void drop(ws_rehearsal_t **rehearsal) {
  ws_rehearsal_free(*rehearsal);
  *rehearsal = NULL;
}

void ws_reference_destroy(ws_reference_t *reference) {
  if (!reference) return;
  EACH_REHEARSAL (r, reference) drop(r);
  free(reference);
}

void ws_reference_rehearse(ws_reference_t *reference) {
  ws_rehearsal_t **place = reference->rehearsals;
  while (*place) place++;
  *place = ws_rehearse(reference->session);
}

// ---- Comparing ----

typedef struct {
  uint64_t certain, loose, wrong; // bytes
  const ws_granule_t *granule;    // of the lowest that is wrong
  uint32_t offset;
} tally_t;

static void compare_granule(tally_t *tally, const ws_granule_t *granule, const uint8_t *actual) {
  for (uint32_t i = 0; i < WS_STORE_GRANULE; i++) {
    const ws_cell_t *cell = &granule->cells[i / granule->cell_size];
    if (!cell->writers.block) continue;
    *(cell->loose ? &tally->loose : &tally->certain) += 1;
    if (cell->loose || actual[i] == granule->bytes[i]) continue;
    tally->wrong++;
    if (!tally->granule || granule->key < tally->granule->key)
      tally->granule = granule, tally->offset = i;
  }
}

static void add_word(ws_failure_t *failure, const char *engine, const uint8_t *bytes) {
  uint32_t word;
  float real;
  memcpy(&word, bytes, sizeof word);
  memcpy(&real, bytes, sizeof real);
  ws_failure_add(failure, "  %-7s 0x%08x   as an int %d, as a float %.9g\n", engine, word,
                 (int32_t)word, (double)real);
}

static bool fail(ws_session_t *session, const ws_rehearsal_t *r, const tally_t *tally) {
  ws_failure_t *failure = &session->failure;
  const ws_granule_t *granule = tally->granule;
  const ws_cell_t *cell = &granule->cells[tally->offset / granule->cell_size];
  uint32_t word = tally->offset & ~3u;
  uint64_t base = r->memory->window_base + granule->key;
  char place[256];
  ws_store_describe(r->memory, base + word, place, sizeof place);
  ws_failure_start(failure, WS_FAILURE_RESULTS,
                   "RTL and func disagree on %" PRIu64 " of the %" PRIu64
                   " bytes that kernel %s writes\n  address 0x%" PRIx64 ": %s",
                   tally->wrong, tally->certain, r->launch->name, base + word, place);
  failure->timed = true;
  failure->address = base + tally->offset;
  add_word(failure, "rtl", ws_store_host(r->memory, granule->key + word));
  add_word(failure, "func", granule->bytes + word);
  ws_failure_add(failure, "  ");
  const ws_party_t *writer = &cell->writers;
  const uint32_t *dim = r->launch->grid_dim, block = writer->block - 1;
  if (writer->block != WS_MANY_BLOCKS && ws_count_ones(writer->warps) == 1)
    ws_failure_add(failure, "block (%u, %u, %u), warp %u, lane %u, ", block % dim[0],
                   block / dim[0] % dim[1], block / dim[0] / dim[1], ws_lowest(writer->warps),
                   ws_lowest(writer->lanes));
  ws_failure_add_instruction(failure, r->launch, cell->pc);
  return false;
}

static void note_doubt(ws_device_totals_t *totals, const ws_rehearsal_t *r) {
  if (totals->launches_unchecked++) return;
  ws_location_t place = ws_locate(r->launch, r->doubt_pc);
  snprintf(totals->why_unchecked, sizeof totals->why_unchecked, "%.100s: %s%s%.200s",
           r->launch->name, r->doubt, *place.source ? ", at " : "", place.source);
}

static bool compare(ws_session_t *session, ws_rehearsal_t *r) {
  if (r->launch->overlapped && r->strong_accesses)
    ws_rehearsal_doubt(r, "it may share memory with a kernel that ran beside it", 0);
  tally_t tally = {0};
  for (size_t i = 0; !r->doubt && i < r->places; i++) {
    const ws_granule_t *granule = r->granules[i];
    const uint8_t *actual = granule ? ws_store_host(r->memory, granule->key) : NULL;
    if (actual && granule->cells) compare_granule(&tally, granule, actual);
  }
  if (tally.wrong) return fail(session, r, &tally);
  if (tally.loose && !tally.certain)
    ws_rehearsal_doubt(r, "all that it writes depends on the order of its threads", 0);
  if (r->doubt) note_doubt(&session->totals, r);
  session->totals.launches_checked += !r->doubt;
  return true;
}

bool ws_reference_compare(ws_reference_t *reference) {
  EACH_REHEARSAL (r, reference) {
    if (!(*r)->launch->done) continue;
    if (!compare(reference->session, *r)) return false;
    drop(r);
  }
  return true;
}

void ws_reference_abandon(ws_reference_t *reference) {
  ws_failure_t *failure = &reference->session->failure;
  bool func_is_sure = failure->kind == WS_FAILURE_FAULT || failure->kind == WS_FAILURE_DEADLOCK;
  uint32_t count = 0;
  EACH_REHEARSAL (r, reference) {
    func_is_sure &= !(*r)->doubt;
    count++;
    drop(r);
  }
  if (func_is_sure && count && failure->timed)
    ws_failure_add(failure, "  func runs the same launch to its end, so suspect the RTL\n");
}
