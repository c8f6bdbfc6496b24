// Unit benches: one RTL block beside its twin, on the same random inputs. A bench is a loop:
//
//   while (ws_bench_cycle()) {
//     bool push_i = ws_chance(50);
//     DRIVE("", push_i);                        // the RTL's port of that name
//     EXPECT("item_o", item.warp, item.pc);     // its item_o.warp and item_o.pc, before the edge
//     ws_block_tick(&twin, push_i);
//   }
//
// No list of ports is needed. A first run, of the twin alone, finds which signals the bench names,
// and the RTL is then built with those brought out. What it never drives keeps a random value.
#ifndef WS_TESTS_BENCH_H
#define WS_TESTS_BENCH_H

#include "cmodel/pkg/ws_pkg.h"

typedef struct {
  const char *block;      // the module, without its "ws_"
  const char *parameters; // as in its instance, or ""
  bool clocked;
  void (*run)(const ws_config_t *c);
  void (*explain)(void); // adds to the report of a difference, or is NULL
} ws_bench_t;

#define BENCH(block, parameters, clocked) void ws_bench_##block(const ws_config_t *c);
#include "tb/tests/unit/benches.def"

// Builds these benches' blocks for one configuration, in place of the last build.
void ws_bench_build(const ws_bench_t *benches, size_t count, const ws_config_t *c);
// Readies one of them for its loop, from random first values and a reset. A difference fails the
// test.
void ws_bench_start(size_t index, uint64_t cycles);
// That, and its loop. Returns how many values were compared.
uint64_t ws_bench_run(size_t index, uint64_t cycles);

// Ends a cycle, with its comparisons and clock edge. Returns whether there is to be another.
bool ws_bench_cycle(void);

// Each C expression gives the value of the field of `link` that is named by the text after its
// first
// `.` or `->`, or by all of it. DRIVE_AS and EXPECT_AS name a whole signal.
#define DRIVE(link, ...) ws_bench_put(true, link, #__VA_ARGS__, (const uint64_t[]){__VA_ARGS__})
#define EXPECT(link, ...) ws_bench_put(false, link, #__VA_ARGS__, (const uint64_t[]){__VA_ARGS__})
#define DRIVE_AS(signal, value) ws_bench_put(true, signal, "", &(const uint64_t){value})
#define EXPECT_AS(signal, value) ws_bench_put(false, signal, "", &(const uint64_t){value})
void ws_bench_put(bool input, const char *link, const char *fields, const uint64_t *values);
// The same for the lanes in a mask.
void ws_bench_lanes(bool input, const char *link, const lanes_t *lanes, lane_mask_t mask);
#define DRIVE_LANES(...) ws_bench_lanes(true, __VA_ARGS__)
#define EXPECT_LANES(...) ws_bench_lanes(false, __VA_ARGS__)

// A name with indices in it. It lasts for the next few calls.
__attribute__((format(printf, 1, 2))) const char *ws_name(const char *format, ...);

// ---- Random values, the same in both runs ----

uint32_t ws_below(uint32_t bound);
uint32_t ws_random_bits(uint32_t bits);
bool ws_chance(uint32_t percent);
void ws_random_lanes(lanes_t *lanes);
#define BELOW(bound) ((uint8_t)ws_below(bound))

#endif
