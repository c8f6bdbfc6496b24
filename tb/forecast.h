// How much of a running launch is done, for saying how long the rest will take.
#ifndef WS_TB_FORECAST_H
#define WS_TB_FORECAST_H

#include "tb/device.h"

// All zero is the forecast of a launch that has not been looked at.
typedef struct {
  bool rehearsed, whole;       // whole: that block came to its end
  uint64_t block_instructions; // of one block, or as far as it got
} ws_forecast_t;

typedef struct {
  double done;  // from 0 to 1
  bool at_most; // no block has been seen to end, or no instruction has been counted yet
} ws_share_done_t;

// While few blocks have ended, this may first run one on func, for up to a second, with copies of
// the memory that it touches. Of the options it reads the configuration, memory, engine and SMs.
ws_share_done_t ws_forecast(ws_forecast_t *forecast, const ws_launch_t *launch,
                            const ws_device_options_t *options);

#endif
