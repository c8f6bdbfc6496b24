// Reads the counters of the SMs that have worked, through their counter ports, and books how far
// they have moved to the launches. Launches that shared an SM divide its counts by the threads that
// each had there, cycle by cycle, and the fabric's counts likewise.
#ifndef WS_TB_COUNTERS_H
#define WS_TB_COUNTERS_H

#include "tb/gpc/distributor.h"

// Resident threads times cycles since the last reading, by the place of the grid.
typedef uint64_t ws_shares_t[WS_MAX(concurrent_kernels)];

typedef struct {
  _Alignas(WS_HOST_LINE_BYTES) uint8_t asked;
  uint8_t unanswered;
  uint32_t last[WS_COUNTERS]; // the hardware's counters wrap
  uint64_t moved[WS_DEVICE_COUNTERS];
  ws_shares_t shares;
} ws_counter_port_t;

typedef struct {
  ws_set_t worked;     // since the last reading began
  ws_set_t read;       // by this reading
  uint32_t unanswered; // by the SM that owes the most; 0 between readings
  uint64_t progress;   // instructions and events in the fabric, as far as they are booked
  ws_counter_port_t ports[WS_DEVICE_MAX_SMS];
} ws_counter_reader_t;

// Adds cycles that count to each running launch. The distributor may have acted only in the first.
void ws_counter_reader_note(ws_counter_reader_t *reader, const ws_distributor_t *distributor,
                            const ws_ports_t *ports, uint64_t cycles);

// A reading is a begin, ticks at each SM's end until nothing is unanswered, and the booking. Listen
// once the SMs' ends have run.
void ws_counter_reader_begin(ws_counter_reader_t *reader, ws_ports_t *ports);
void ws_counter_port_tick(ws_counter_port_t *port, ws_sm_ports_t *sm);
void ws_counter_reader_listen(ws_counter_reader_t *reader, ws_ports_t *ports);
void ws_counter_reader_book(ws_counter_reader_t *reader, const ws_distributor_t *distributor,
                            uint64_t fabric_counters[WS_DEVICE_COUNTERS]);
// In place of a reading, for an SM that cannot run on. The booking follows.
void ws_counter_reader_take(ws_counter_reader_t *reader, uint32_t sm,
                            const uint32_t counts[WS_COUNTERS]);

#endif
