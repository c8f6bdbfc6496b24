#include "tb/board/virtual/sdram.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cmodel/util/alloc.h"

enum { BANKS = 4, ROWS = 8192, COLUMNS = 512, BURST = 2, LATENCY = 2 };
enum {
  MODE_REGISTER = LATENCY << 4 | 1,
  ALL_BANKS = 1 << 10,
  FIRST_REFRESHES = 8,
  REFRESH_DEBT = 8
};

// In nanoseconds: none is less than in Micron's own model of the MT48LC16M16A2-75.
enum {
  T_POWER_UP = 200000,
  T_RCD = 21, // from ACTIVATE to READ or WRITE
  T_RP = 21,  // from PRECHARGE to ACTIVATE or REFRESH
  T_RAS = 44, // from ACTIVATE to PRECHARGE, at least and at most
  T_RAS_MOST = 100000,
  T_RC = 66,  // from ACTIVATE to ACTIVATE, in one bank
  T_RRD = 15, // and in another
  T_RFC = 66, // from REFRESH to anything
  T_WR = 15,  // from the last data written to PRECHARGE
  T_REFI = 64000000 / ROWS,
};
enum { MODE_CYCLES = 2 }; // tMRD

// By {RAS, CAS, WE}.
typedef enum { MODE, REFRESH, PRECHARGE, ACTIVATE, WRITE, READ, BURST_STOP, NOP } command_e;

// Times are cycles, and 0 is long ago: nothing happens during power-up.
typedef struct {
  bool open;
  uint32_t row;
  uint64_t activated, precharged, written;
} bank_t;

// What the data pins do at one edge.
typedef struct {
  enum { QUIET, READS, WRITES } use;
  uint32_t cell;
  uint8_t masked; // bytes of a read
} beat_t;

enum { BEATS = 4 };

struct ws_sdram {
  uint32_t clock_khz;
  uint64_t now, activated, refreshed, mode_set, refreshes;
  bool precharged, drove; // all banks, once; the data pins, at the last edge
  bank_t banks[BANKS];
  beat_t beats[BEATS]; // a ring, by cycle
  uint16_t *cells;     // each less its noise, so that untouched ones cost the host nothing
  char violation[160];
};

ws_sdram_t *ws_sdram_create(uint32_t clock_khz) {
  ws_sdram_t *s = ws_alloc(1, sizeof *s);
  s->clock_khz = clock_khz;
  s->cells = ws_alloc((size_t)BANKS * ROWS * COLUMNS, sizeof *s->cells);
  return s;
}

void ws_sdram_destroy(ws_sdram_t *s) {
  free(s->cells);
  free(s);
}

const char *ws_sdram_violation(const ws_sdram_t *s) { return *s->violation ? s->violation : NULL; }

static void require(ws_sdram_t *s, bool holds, const char *rule) {
  if (!holds && !*s->violation)
    snprintf(s->violation, sizeof s->violation, "SDRAM, cycle %" PRIu64 ": %s", s->now, rule);
}

static uint64_t since(const ws_sdram_t *s, uint64_t cycle) {
  return (s->now - cycle) * 1000000 / s->clock_khz;
}

static uint16_t noise(uint64_t seed) { return (uint16_t)((seed + 1) * 0x9e3779b97f4a7c15U >> 48); }
static beat_t *beat_in(ws_sdram_t *s, uint32_t cycles) {
  return &s->beats[(s->now + cycles) % BEATS];
}

// ---- Commands ----

static void require_idle(ws_sdram_t *s, const bank_t *bank) {
  require(s, s->precharged && !bank->open, "a bank has not been precharged");
  require(s, since(s, bank->precharged) >= T_RP, "tRP: too soon after PRECHARGE");
  require(s, since(s, bank->activated) >= T_RC, "tRC: too soon after ACTIVATE");
}

static void set_mode(ws_sdram_t *s, const ws_sdram_pins_t *pins) {
  for (int b = 0; b < BANKS; b++) require_idle(s, &s->banks[b]);
  require(s, s->mode_set || s->refreshes >= FIRST_REFRESHES,
          "MODE before the first eight refreshes");
  require(s, pins->address == MODE_REGISTER && pins->bank == 0, "a mode that this model lacks");
  s->mode_set = s->now;
  s->refreshes = 0;
}

static void refresh(ws_sdram_t *s) {
  for (int b = 0; b < BANKS; b++) require_idle(s, &s->banks[b]);
  s->refreshed = s->now;
  s->refreshes++;
}

static void precharge(ws_sdram_t *s, bank_t *bank) {
  require(s, since(s, bank->activated) >= T_RAS, "tRAS: PRECHARGE too soon after ACTIVATE");
  require(s, !bank->open || since(s, bank->activated) <= T_RAS_MOST,
          "tRAS: a row was open too long");
  require(s, bank->written < s->now && since(s, bank->written) >= T_WR,
          "tWR: PRECHARGE too soon after WRITE");
  require(s, beat_in(s, LATENCY)->use != READS, "PRECHARGE cuts a read short");
  bank->open = false;
  bank->precharged = s->now;
}

static void activate(ws_sdram_t *s, bank_t *bank, uint32_t row) {
  require(s, s->mode_set, "ACTIVATE before MODE");
  require_idle(s, bank);
  require(s, since(s, s->activated) >= T_RRD, "tRRD: too soon after another bank's ACTIVATE");
  *bank = (bank_t){true, row, s->now, bank->precharged, bank->written};
  s->activated = s->now;
}

static void start_burst(ws_sdram_t *s, const ws_sdram_pins_t *pins, bool writes) {
  bank_t *bank = &s->banks[pins->bank];
  require(s, bank->open, "READ or WRITE with no row open");
  require(s, since(s, bank->activated) >= T_RCD, "tRCD: too soon after ACTIVATE");
  require(s, !(pins->address & ALL_BANKS), "auto precharge, which this model lacks");
  uint32_t cell = (pins->bank * (uint32_t)ROWS + bank->row) * COLUMNS + pins->address % COLUMNS;
  for (uint32_t i = 0; i < BURST; i++) {
    beat_t *beat = beat_in(s, writes ? i : LATENCY + i);
    require(s, beat->use == QUIET, "two bursts overlap");
    *beat = (beat_t){writes ? WRITES : READS, cell ^ i, 0};
  }
  if (writes) bank->written = s->now + BURST - 1;
}

static void obey(ws_sdram_t *s, command_e command, const ws_sdram_pins_t *pins) {
  require(s, pins->cke, "a command while CKE is low");
  require(s, since(s, 0) >= T_POWER_UP, "a command in the first 200 us");
  require(s, since(s, s->refreshed) >= T_RFC, "tRFC: too soon after REFRESH");
  require(s, s->now - s->mode_set >= MODE_CYCLES, "tMRD: too soon after MODE");
  require(s, command != BURST_STOP, "BURST STOP, which this model lacks");
  if (command == MODE) set_mode(s, pins);
  if (command == REFRESH) refresh(s);
  if (command == ACTIVATE) activate(s, &s->banks[pins->bank], pins->address);
  if (command == READ || command == WRITE) start_burst(s, pins, command == WRITE);
  if (command != PRECHARGE) return;
  for (int b = 0; b < BANKS; b++)
    if (pins->address & ALL_BANKS || b == pins->bank) precharge(s, &s->banks[b]);
  if (pins->address & ALL_BANKS) s->precharged = true;
}

// ---- Data ----

static uint16_t merge(uint16_t old, uint16_t data, uint8_t masked) {
  uint16_t kept = (masked & 1 ? 0x00ff : 0) | (masked & 2 ? 0xff00 : 0);
  return (uint16_t)((old & kept) | (data & ~kept));
}

// DQM acts on a write at once, and on a read two cycles later.
static uint16_t move_data(ws_sdram_t *s, const ws_sdram_pins_t *pins) {
  beat_t beat = *beat_in(s, 0);
  *beat_in(s, 0) = (beat_t){0};
  beat_in(s, 2)->masked = pins->dqm;
  require(s, beat.use != READS || !pins->driving, "both sides drive the data pins");
  // The chip lets go of the pins only some way into the next cycle.
  require(s, !s->drove || !pins->driving, "no idle cycle between a read's data and a write's");
  s->drove = beat.use == READS;
  require(s, beat.use != WRITES || pins->driving || pins->dqm == 3, "WRITE without data");
  if (beat.use == QUIET) return noise(s->now);
  uint16_t held = s->cells[beat.cell] ^ noise(beat.cell);
  if (beat.use == READS) return merge(noise(s->now), held, beat.masked);
  s->cells[beat.cell] = merge(held, pins->data, pins->dqm) ^ noise(beat.cell);
  return pins->data;
}

uint16_t ws_sdram_cycle(ws_sdram_t *s, const ws_sdram_pins_t *pins) {
  s->now++;
  command_e command = pins->cs_n ? NOP : pins->ras_n << 2 | pins->cas_n << 1 | pins->we_n;
  if (command != NOP) obey(s, command, pins);
  if (s->mode_set && s->now % 64 == 0)
    require(s, since(s, s->mode_set) / T_REFI <= s->refreshes + REFRESH_DEBT,
            "tREF: refresh has fallen behind 8192 rows in 64 ms");
  return move_data(s, pins);
}
