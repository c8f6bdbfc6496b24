// Passes single cases through the RTL's lane units, as densely as they take them, so that a test of
// cmodel/arith can hold the RTL to the very same results.
#ifndef WS_TESTS_LANE_RIG_H
#define WS_TESTS_LANE_RIG_H

#include "cmodel/arith/lane.h"

// Builds the RTL.
void ws_lane_rig_open(void);
// A difference fails the test, a few cases later or in the flush.
void ws_lane_rig_check(uint8_t opcode, uint32_t mods, const uint64_t source[WS_SOURCES], bool ps,
                       ws_lane_result_t expected);
void ws_lane_rig_flush(void);

#endif
