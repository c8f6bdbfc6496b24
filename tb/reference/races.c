// Decides which results of a rehearsal every order of the threads would give. Only barriers order
// threads here. Writes that race leave a cell loose, unless they agree or commute; reading a loose
// cell, or racing with a read, puts the whole launch in doubt.
#include <stdlib.h>

#include "cmodel/util/alloc.h"
#include "tb/reference/rehearsal.h"

enum { PLAIN_WRITE = UINT8_MAX, WORD = 4, MOST_POLLS = 1 << 20 };

// One thread's access.
typedef struct {
  ws_rehearsal_t *rehearsal;
  const ws_func_access_t *access;
  const ws_resident_t *block;
  uint32_t warp, pc;
  bool reads;
  uint8_t operation;
} deed_t;

// ---- Parties ----

static bool precedes(const ws_party_t *party, const deed_t *deed) {
  if (!party->block) return true;
  if (party->block != deed->block->number) return false;
  if (party->time < deed->block->settled) return true;
  const order_t *order = &deed->block->order;
  uint32_t thread = deed->warp * WS_WARP_SIZE + deed->access->lane;
  for (uint32_t warps = party->warps; warps; warps &= warps - 1) {
    uint32_t warp = ws_lowest(warps);
    if (party->time <= order->warps[deed->warp].warps.of[warp]) continue;
    for (uint32_t lanes = party->lanes; lanes; lanes &= lanes - 1) {
      record_t earlier = {party->time,
                          .thread = (uint16_t)(warp * WS_WARP_SIZE + ws_lowest(lanes))};
      if (!ws_order_precedes(order, &earlier, thread)) return false;
    }
  }
  return true;
}

// Returns whether the party's threads all came before, so that this one takes their place.
static bool join(ws_party_t *party, const deed_t *deed) {
  bool ordered = precedes(party, deed);
  if (ordered) *party = (ws_party_t){.block = deed->block->number};
  if (party->block != deed->block->number) party->block = WS_MANY_BLOCKS;
  party->time = deed->block->order.now;
  party->warps |= ws_bit(deed->warp);
  party->lanes |= ws_bit(deed->access->lane);
  return ordered;
}

// ---- A cell ----

static void doubt(const deed_t *deed, const char *why) {
  ws_rehearsal_doubt(deed->rehearsal, why, deed->pc);
}

static const char racing[] = "its results depend on the order of its threads";

static void read_cell(ws_cell_t *cell, const deed_t *deed) {
  if (cell->loose || !precedes(&cell->writers, deed)) doubt(deed, racing);
  if (cell->copy_group &&
      cell->copy_group > deed->block->copies_landed[ws_lowest(cell->writers.warps)])
    doubt(deed, "it reads what a copy may not have written yet");
  join(&cell->readers, deed);
}

static bool commutes(uint8_t operation) {
  return operation <= WS_ATOMIC_UMAX || (operation >= WS_ATOMIC_AND && operation <= WS_ATOMIC_XOR);
}

static void write_cell(ws_cell_t *cell, const deed_t *deed) {
  if (!precedes(&cell->readers, deed)) doubt(deed, racing);
  bool plain = deed->operation == PLAIN_WRITE;
  if (join(&cell->writers, deed))
    cell->loose &= !plain;
  else if (cell->operation != deed->operation ||
           !(plain ? deed->access->same_value : commutes(deed->operation)))
    cell->loose = true;
  cell->operation = deed->operation;
  cell->pc = deed->pc;
  cell->copy_group =
      deed->access->kind == WS_ACCESS_COPY ? deed->block->copies_closed[deed->warp] + 1 : 0;
}

// ---- A granule ----

static void make_cells(ws_rehearsal_t *r, ws_granule_t *granule, uint32_t cell_size) {
  ws_cell_t *old = granule->cells;
  granule->cells = ws_alloc(WS_STORE_GRANULE / cell_size, sizeof *granule->cells);
  for (uint32_t i = 0; old && i < WS_STORE_GRANULE; i++) granule->cells[i] = old[i / WORD];
  granule->cell_size = cell_size;
  r->size += WS_STORE_GRANULE / cell_size * sizeof *granule->cells;
  free(old);
}

// Each slot's shared memory, and each of its threads' local memory, has keys of its own.
static uint64_t key_of(const ws_func_place_t *place, const ws_func_access_t *access) {
  enum { OFFSET_BITS = 24, THREAD_BITS = 11 };
  if (access->space == WS_SPACE_GLOBAL) return access->address;
  bool is_local = access->space == WS_SPACE_LOCAL;
  uint64_t slot = is_local ? place->slot : access->owner;
  uint64_t thread = is_local ? 1 + place->warp * WS_WARP_SIZE + access->lane : 0;
  return UINT64_C(1) << 63 | (slot << THREAD_BITS | thread) << OFFSET_BITS | access->address;
}

static ws_granule_t *granule_for(ws_rehearsal_t *r, const ws_func_place_t *place,
                                 const ws_func_access_t *access) {
  ws_granule_t *granule = ws_rehearsal_granule(r, key_of(place, access));
  uint32_t cell_size = access->size % WORD ? 1 : WORD;
  if (!granule->cells || cell_size < granule->cell_size) make_cells(r, granule, cell_size);
  if (access->space == WS_SPACE_GLOBAL) return granule;
  uint32_t owner =
      r->residents[access->space == WS_SPACE_LOCAL ? place->slot : access->owner].number;
  if (granule->block != owner)
    memset(granule->cells, 0, WS_STORE_GRANULE / granule->cell_size * sizeof *granule->cells);
  granule->block = owner;
  return granule;
}

// ---- func's events ----

// An atomic whose result goes unused only writes.
static void classify_atomic(deed_t *deed) {
  ws_word_t word;
  memcpy(&word, ws_store_host(deed->rehearsal->memory, deed->pc), sizeof word);
  ws_insn_t insn = ws_isa_decode(word);
  bool is_atomic = insn.opcode >= WS_OP_ATOM && insn.opcode <= WS_OP_ATOMS;
  deed->reads = !is_atomic || insn.rd != WS_RZ;
  deed->operation = (uint8_t)WS_MOD(insn.mods, ATOMIC);
}

// Returns false for the buffer of printf, whose records come in any order.
static bool is_followed(const deed_t *deed) {
  ws_rehearsal_t *r = deed->rehearsal;
  const ws_allocation_t *allocation = ws_store_find(r->memory, deed->access->address);
  if (allocation && allocation->kind == WS_ALLOC_INTERNAL) return false;
  r->strong_accesses += deed->access->strong;
  if (!deed->access->strong || !deed->reads) return true;
  if (allocation && allocation->kind >= WS_ALLOC_MANAGED) doubt(deed, "it may hear from the host");
  if (++r->polls > MOST_POLLS) doubt(deed, "it may be waiting for other work");
  return true;
}

void ws_rehearsal_access(void *self, const ws_func_place_t *place, const ws_func_access_t *access) {
  ws_rehearsal_t *r = self;
  if (r->doubt || access->space == WS_SPACE_CONSTANT) return;
  deed_t deed = {r,           access,    &r->residents[place->slot],
                 place->warp, place->pc, access->kind == WS_ACCESS_READ,
                 PLAIN_WRITE};
  bool is_atomic = access->kind == WS_ACCESS_ATOMIC || access->kind == WS_ACCESS_EXCHANGE;
  if (is_atomic) classify_atomic(&deed);
  if (access->space == WS_SPACE_GLOBAL && !is_followed(&deed)) return;
  ws_granule_t *granule = granule_for(r, place, access);
  uint32_t offset = (uint32_t)(access->address % WS_STORE_GRANULE);
  for (uint32_t at = offset; at < offset + access->size; at += granule->cell_size) {
    ws_cell_t *cell = &granule->cells[at / granule->cell_size];
    if (access->space != WS_SPACE_GLOBAL && !cell->writers.block && (deed.reads || is_atomic))
      doubt(&deed, "it reads shared or local memory that it has not written");
    if (deed.reads) read_cell(cell, &deed);
    if (writes(access->kind)) write_cell(cell, &deed);
  }
}

static void start_block(ws_rehearsal_t *r, const ws_func_place_t *place) {
  const uint32_t *dim = r->launch->grid_dim, *id = place->block;
  if (place->slot >= r->resident_count) {
    r->residents = ws_grow(r->residents, r->resident_count, sizeof *r->residents);
    r->resident_count++;
  }
  memset(&r->residents[place->slot], 0, sizeof *r->residents);
  r->residents[place->slot].number = 1 + id[0] + dim[0] * (id[1] + dim[1] * id[2]);
}

void ws_rehearsal_sync(void *self, const ws_func_place_t *place, const ws_func_sync_t *sync) {
  ws_rehearsal_t *r = self;
  if (sync->kind == WS_SYNC_BLOCK_STARTS) start_block(r, place);
  ws_resident_t *block = &r->residents[place->slot];
  uint32_t *closed = &block->copies_closed[place->warp],
           *landed = &block->copies_landed[place->warp];
  if (sync->kind == WS_SYNC_COMMIT_COPIES) ++*closed;
  if (sync->kind == WS_SYNC_AWAIT_COPIES && *closed > *landed + sync->number)
    *landed = *closed - sync->number;
  ws_order_sync(&block->order, place->warp, sync);
  if (sync->kind == WS_SYNC_RELEASE && !sync->count) block->settled = block->order.now;
}
