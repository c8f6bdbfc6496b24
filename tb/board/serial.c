#include "tb/board/serial.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/serial.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "cmodel/util/alloc.h"
#include "tb/failure.h"

static const struct {
  uint32_t baud;
  speed_t speed;
} rates[] = {{115200, B115200},   {230400, B230400},   {460800, B460800},
             {500000, B500000},   {921600, B921600},   {1000000, B1000000},
             {1500000, B1500000}, {2000000, B2000000}, {3000000, B3000000}};

static speed_t speed_of(uint32_t baud, ws_failure_t *failure) {
  for (size_t i = 0; i < WS_COUNT_OF(rates); i++)
    if (rates[i].baud == baud) return rates[i].speed;
  ws_failure_start(failure, WS_FAILURE_SETUP, "--baud %u: a serial port has no such rate", baud);
  for (size_t i = 0; i < WS_COUNT_OF(rates); i++)
    ws_failure_add(failure, "%s %u", i ? "," : "  the rates are", rates[i].baud);
  ws_failure_add(failure, "\n");
  return B0;
}

// A USB adapter otherwise holds a short answer back for 16 ms. Other ports have no such flag.
static void ask_for_low_latency(int port) {
  struct serial_struct serial;
  if (ioctl(port, TIOCGSERIAL, &serial) != 0) return;
  serial.flags |= (int)ASYNC_LOW_LATENCY;
  ioctl(port, TIOCSSERIAL, &serial);
}

// Returns NULL, or what is wrong.
static const char *claim(int port, speed_t speed) {
  struct termios mode;
  if (tcgetattr(port, &mode) != 0) return "it is not a serial port";
  if (flock(port, LOCK_EX | LOCK_NB) != 0) return "another run is using it";
  cfmakeraw(&mode);
  mode.c_iflag &= ~(tcflag_t)IXOFF;
  mode.c_cflag = (mode.c_cflag & ~(CSTOPB | CRTSCTS)) | CLOCAL | CREAD;
  if (cfsetspeed(&mode, speed) != 0 || tcsetattr(port, TCSANOW, &mode) != 0)
    return "it does not take that baud rate";
  ask_for_low_latency(port);
  tcflush(port, TCIOFLUSH);
  return NULL;
}

int ws_serial_open(const char *path, uint32_t baud, ws_failure_t *failure) {
  speed_t speed = speed_of(baud, failure);
  if (speed == B0) return -1;
  int port = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  bool denied = port < 0 && errno == EACCES;
  const char *problem = port < 0 ? strerror(errno) : claim(port, speed);
  if (!problem) return port;
  ws_failure_start(failure, WS_FAILURE_SETUP, "cannot open the board's port %s: %s", path, problem);
  ws_failure_add(failure, "  %s\n",
                 denied ? "ask to join the group that owns it, which is usually dialout"
                        : "a ULX3S is usually /dev/ttyUSB0; without one, use --port virtual");
  if (port >= 0) close(port);
  return -1;
}
