#include "tb/board/link.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "tb/failure.h"

enum {
  HEAD_WORDS = 3,     // the header, the address and the count
  DATA_WORDS = 256,   // in a frame; a longer one would cost more to send again
  SWEEP_WORDS = 2048, // of a fill or an OR: as much work for a virtual board
  MOST_TRIES = 20,
  WIRE_BITS = 10, // for each byte
};

// In seconds. The wait for an answer doubles with each silence, until that much time has passed.
static const double LEAST_WAIT = 0.2, MOST_WAIT = 2, GREETING_LIMIT = 3, REQUEST_LIMIT = 8;

typedef struct {
  ws_command_e command;
  uint32_t address, count;
  const uint32_t *data;
  uint32_t data_words;
  uint32_t *answer;
  uint32_t answer_words;
} request_t;

typedef enum { ANSWERED, SILENCE, DAMAGE, BROKEN } try_e;

double ws_link_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static try_e lose_port(ws_serial_link_t *link) {
  ws_failure_start(&link->failure, WS_FAILURE_SETUP,
                   "the board's port %s has gone away\n  plug the board in, and run again",
                   link->name);
  return BROKEN;
}

// Whether the port became ready in time. One that is ready late counts: the host may have slept.
static bool await_port(const ws_serial_link_t *link, short event, double deadline) {
  for (;;) {
    double left = deadline - ws_link_seconds();
    struct pollfd port = {.fd = link->port, .events = event};
    int ready = poll(&port, 1, left > 0 ? (int)(left * 1000) + 1 : 0);
    if (ready >= 0 || errno != EINTR) return ready > 0;
  }
}

// ---- One try ----

static try_e send_frame(ws_serial_link_t *link, const uint8_t *bytes, size_t length,
                        double deadline) {
  while (length) {
    if (!await_port(link, POLLOUT, deadline)) return SILENCE;
    ssize_t sent = write(link->port, bytes, length);
    if (sent < 0 && errno != EAGAIN && errno != EINTR) return lose_port(link);
    if (sent < 0) continue;
    link->bytes_sent += (size_t)sent;
    bytes += sent;
    length -= (size_t)sent;
  }
  return ANSWERED;
}

static try_e refuse_answer(ws_serial_link_t *link, uint32_t version, uint32_t outcome) {
  if (version != WS_LINK_VERSION)
    ws_failure_start(&link->failure, WS_FAILURE_SETUP,
                     "the board on %s speaks version %u of the protocol, and warpstep version %d\n"
                     "  build and load its bitstream again: make fpga flash",
                     link->name, version, WS_LINK_VERSION);
  else if (outcome == WS_LINK_OUT_OF_SEQUENCE)
    ws_failure_start(&link->failure, WS_FAILURE_SETUP,
                     "the board on %s has lost its place in the run\n"
                     "  it was reset, or another program is using the port; run again",
                     link->name);
  else
    ws_failure_start(&link->failure, WS_FAILURE_SETUP,
                     "%s does not answer as a warpstep board would\n"
                     "  if it has the echo test, load the GPU: make fpga flash",
                     link->name);
  return BROKEN;
}

// A frame with another number is a late answer to an earlier request, and counts as silence.
static try_e take_answer(ws_serial_link_t *link, const request_t *request) {
  const ws_frame_reader_t *frame = &link->reader;
  uint32_t header = frame->words[0];
  if (header >> 16 != link->number) return SILENCE;
  if (header != ws_link_header(link->number, WS_LINK_DONE) ||
      frame->count != 1 + request->answer_words)
    return refuse_answer(link, header & 0xff, header >> 8 & 0xff);
  for (uint32_t i = 0; i < request->answer_words; i++) request->answer[i] = frame->words[1 + i];
  return ANSWERED;
}

// Bytes that keep coming put the deadline off, but only as many as could be a few frames. They
// may come from any device until one has answered the greeting.
static try_e await_answer(ws_serial_link_t *link, const request_t *request, double wait) {
  try_e result = SILENCE;
  double greeted_by = ws_link_seconds() + link->patience * GREETING_LIMIT;
  for (size_t heard = 0; result == SILENCE;) {
    if (heard > 4 * (size_t)WS_FRAME_MOST_BYTES) return DAMAGE;
    if (request->command == WS_LINK_HELLO && ws_link_seconds() > greeted_by) return DAMAGE;
    if (!await_port(link, POLLIN, ws_link_seconds() + wait)) return SILENCE;
    uint8_t bytes[WS_FRAME_MOST_BYTES];
    ssize_t count = read(link->port, bytes, sizeof bytes);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) continue;
    if (count <= 0) return lose_port(link);
    heard += (size_t)count;
    link->bytes_received += (size_t)count;
    for (ssize_t i = 0; i < count; i++) {
      ws_frame_e frame = ws_frame_take(&link->reader, bytes[i]);
      if (result == ANSWERED || result == BROKEN || frame == WS_FRAME_PENDING) continue;
      result = frame == WS_FRAME_WHOLE ? take_answer(link, request) : DAMAGE;
    }
  }
  return result;
}

// ---- One request ----

static void give_up(ws_serial_link_t *link, const request_t *request, uint32_t tries, bool heard) {
  bool greeting = request->command == WS_LINK_HELLO;
  ws_failure_start(&link->failure, WS_FAILURE_SETUP, "the board on %s %s, after %u tries",
                   link->name,
                   heard      ? "sends nothing but damaged frames"
                   : greeting ? "does not answer"
                              : "has stopped answering",
                   tries);
  if (greeting)
    ws_failure_add(&link->failure,
                   "  load its bitstream with make flash, and give --baud if that was not built "
                   "for %u\n",
                   link->baud);
  else
    ws_failure_add(&link->failure, "  check its cable and power, or build it for a lower BAUD=\n");
}

static size_t encode(ws_serial_link_t *link, const request_t *request, uint8_t *bytes) {
  uint32_t words[HEAD_WORDS + DATA_WORDS] = {ws_link_header(++link->number, request->command),
                                             request->address, request->count};
  for (uint32_t i = 0; i < request->data_words; i++) words[HEAD_WORDS + i] = request->data[i];
  return ws_frame_encode(words, HEAD_WORDS + request->data_words, bytes);
}

static void exchange(ws_serial_link_t *link, request_t request) {
  for (uint32_t i = 0; i < request.answer_words; i++) request.answer[i] = 0;
  if (ws_link_is_broken(link)) return;
  uint8_t bytes[WS_FRAME_MOST_BYTES];
  size_t length = encode(link, &request, bytes);
  double limit =
      link->patience * (request.command == WS_LINK_HELLO ? GREETING_LIMIT : REQUEST_LIMIT);
  double wait = link->patience * LEAST_WAIT + (double)length * WIRE_BITS / link->baud +
                (3 * link->slowest < MOST_WAIT ? 3 * link->slowest : MOST_WAIT);
  uint64_t received = link->bytes_received;
  uint32_t tries = 0;
  for (double waited = 0; waited < limit && tries < MOST_TRIES; link->retries++) {
    double start = ws_link_seconds();
    try_e result = send_frame(link, bytes, length, start + wait);
    if (result == ANSWERED) result = await_answer(link, &request, wait);
    double took = ws_link_seconds() - start;
    if (result == ANSWERED) link->slowest = took > link->slowest ? took : 0.95 * link->slowest;
    if (result == ANSWERED || result == BROKEN) return;
    tries++;
    waited += took;
    if (result == SILENCE && 2 * wait <= link->patience * MOST_WAIT) wait *= 2;
  }
  give_up(link, &request, tries, link->bytes_received > received);
}

// ---- Requests ----

// A greeting may have any number. This one is unlikely to be that of an answer still on its way.
bool ws_link_start(ws_serial_link_t *link, int port, const char *name, uint32_t baud) {
  const char *patience = getenv("WARPSTEP_BOARD_PATIENCE");
  long times = patience ? strtol(patience, NULL, 10) : 1;
  *link = (ws_serial_link_t){.port = port,
                             .name = name,
                             .baud = baud,
                             .number = (uint16_t)getpid(),
                             .patience = times >= 1 && times <= 10000 ? (double)times : 1};
  uint32_t state;
  exchange(link, (request_t){.command = WS_LINK_HELLO, .answer = &state, .answer_words = 1});
  link->number = (uint16_t)state;
  link->damaged_frames = (uint16_t)(state >> 16);
  return !ws_link_is_broken(link);
}

static uint32_t at_most(uint32_t count, uint32_t most) { return count < most ? count : most; }

void ws_link_read(ws_serial_link_t *link, uint32_t address, uint32_t *words, uint32_t count) {
  for (uint32_t at = 0; at < count; at += DATA_WORDS) {
    uint32_t part = at_most(count - at, DATA_WORDS);
    exchange(link, (request_t){WS_LINK_READ, address + 4 * at, part, NULL, 0, words + at, part});
  }
}

void ws_link_write(ws_serial_link_t *link, uint32_t address, const uint32_t *words,
                   uint32_t count) {
  for (uint32_t at = 0; at < count; at += DATA_WORDS) {
    uint32_t part = at_most(count - at, DATA_WORDS);
    exchange(link, (request_t){WS_LINK_WRITE, address + 4 * at, part, words + at, part, NULL, 0});
  }
}

void ws_link_fill(ws_serial_link_t *link, uint32_t address, uint32_t word, uint32_t count) {
  for (uint32_t at = 0; at < count; at += SWEEP_WORDS) {
    uint32_t part = at_most(count - at, SWEEP_WORDS);
    exchange(link, (request_t){WS_LINK_FILL, address + 4 * at, part, &word, 1, NULL, 0});
  }
}

uint32_t ws_link_or(ws_serial_link_t *link, uint32_t address, uint32_t count) {
  uint32_t all = 0, some;
  for (uint32_t at = 0; at < count; at += SWEEP_WORDS) {
    uint32_t part = at_most(count - at, SWEEP_WORDS);
    exchange(link, (request_t){WS_LINK_OR, address + 4 * at, part, NULL, 0, &some, 1});
    all |= some;
  }
  return all;
}

void ws_link_summarise(const ws_serial_link_t *link) {
  fprintf(stderr, "  the link: %" PRIu64 " bytes sent, %" PRIu64 " received, %" PRIu64 " %s\n",
          link->bytes_sent, link->bytes_received, link->retries,
          link->retries == 1 ? "retry" : "retries");
}
