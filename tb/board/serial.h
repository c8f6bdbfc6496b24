// A serial port: raw, with 8 bits, no parity, one stop bit and no flow control.
#ifndef WS_BOARD_SERIAL_H
#define WS_BOARD_SERIAL_H

#include "tb/device.h"

// Returns a descriptor that never blocks and that no other warpstep has, or -1 after a failure.
int ws_serial_open(const char *path, uint32_t baud, ws_failure_t *failure);

#endif
