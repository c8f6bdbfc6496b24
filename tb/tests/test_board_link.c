// Damaged frames on the serial link, against the virtual board: first what the board does with
// them, and then what the host does.
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cmocka.h>

#include "cmodel/util/alloc.h"
#include "tb/board/link.h"
#include "tb/board/virtual/virtual.h"
#include "tb/rtl/build.h"
#include "tb/tests/support/trial.h"

enum { IN_SDRAM = 0x123450, NO_ANSWER = -1 };

typedef struct {
  uint8_t bytes[3 * WS_FRAME_MOST_BYTES];
  size_t length;
} wire_t;

static const ws_board_shim_t *shim;
static ws_virtual_t *board;

static int switch_on(void **state) {
  (void)state;
  static ws_failure_t failure;
  ws_config_t toy = ws_trial("toy", "").config;
  shim = ws_rtl_load_board(&toy, &failure);
  if (!shim) fail_msg("%s", failure.report);
  board = ws_virtual_create(shim);
  return 0;
}

// Gives the board some bytes, and returns all that it sends back.
static wire_t converse(const wire_t *request) {
  ws_bytes_t input = {.end = request->length}, output = {0};
  memcpy(input.bytes, request->bytes, request->length);
  ws_virtual_run(board, UINT32_MAX, &input, &output);
  wire_t answer = {.length = output.end < sizeof answer.bytes ? output.end : sizeof answer.bytes};
  memcpy(answer.bytes, output.bytes, answer.length);
  return answer;
}

// ---- The board's side ----

static uint16_t number; // of the last request that the board took
static uint32_t answer_word;

#define FRAME(...) frame_of((uint32_t[]){__VA_ARGS__}, WS_COUNT_OF(((uint32_t[]){__VA_ARGS__})))
static wire_t frame_of(const uint32_t *words, size_t count) {
  wire_t wire;
  wire.length = ws_frame_encode(words, count, wire.bytes);
  return wire;
}

static int outcome_of(wire_t request) {
  wire_t answer = converse(&request);
  ws_frame_reader_t reader = {0};
  ws_frame_e frame = WS_FRAME_PENDING;
  assert_null(ws_virtual_failure(board));
  if (!answer.length) return NO_ANSWER;
  for (size_t i = 0; i < answer.length; i++) frame = ws_frame_take(&reader, answer.bytes[i]);
  assert_int_equal(frame, WS_FRAME_WHOLE);
  assert_int_equal(reader.words[0] & 0xff, WS_LINK_VERSION);
  answer_word = reader.words[1];
  return (int)(reader.words[0] >> 8 & 0xff);
}

static wire_t write_of(int frame_number, uint32_t word) {
  return FRAME(ws_link_header((uint16_t)frame_number, WS_LINK_WRITE), IN_SDRAM, 1, word);
}

static uint32_t word_held(void) {
  assert_int_equal(outcome_of(FRAME(ws_link_header(++number, WS_LINK_READ), IN_SDRAM, 1)),
                   WS_LINK_DONE);
  return answer_word;
}

static void the_crc_is_ethernets(void **state) {
  (void)state;
  wire_t wire = FRAME(0x34333231, 0x38373635);
  assert_memory_equal(wire.bytes,
                      "\x7e"
                      "12345678\xaf\xda\xe0\x9a\x7e",
                      14);
}

// The data needs escapes. Without its last flag a frame is whole, and the next one's first ends it.
static void a_damaged_request_does_nothing(void **state) {
  (void)state;
  assert_int_equal(outcome_of(write_of(++number, 1)), WS_LINK_DONE);
  const wire_t good = write_of(number + 1, 0x7d5e7e00);
  for (size_t at = 1; at < good.length - 1; at++) {
    wire_t flipped = good, cut = good, shortened = good;
    flipped.bytes[at] ^= (uint8_t)(1 << at % 8);
    cut.length = at;
    memmove(shortened.bytes + at, good.bytes + at + 1, --shortened.length - at);
    assert_int_equal(outcome_of(flipped), NO_ANSWER);
    assert_int_equal(outcome_of(cut), NO_ANSWER);
    assert_int_equal(outcome_of(shortened), NO_ANSWER);
  }
  wire_t endless = {.bytes = {WS_FRAME_FLAG}, .length = WS_FRAME_MOST_BYTES};
  memcpy(endless.bytes + 2049, good.bytes + 1, good.length - 1); // where its RAM would wrap round
  assert_int_equal(outcome_of(endless), NO_ANSWER);
  assert_int_equal(word_held(), 1);
  assert_int_equal(outcome_of(FRAME(ws_link_header(0, WS_LINK_HELLO), 0, 0)), WS_LINK_DONE);
  assert_int_equal(answer_word & 0xffff, number);
  assert_true(answer_word >> 16 >= 3 * (good.length - 3));
}

static void only_the_next_request_is_acted_on(void **state) {
  (void)state;
  assert_int_equal(outcome_of(write_of(++number, 2)), WS_LINK_DONE);
  assert_int_equal(outcome_of(write_of(number, 3)), WS_LINK_DONE);
  assert_int_equal(outcome_of(write_of(number - 1, 4)), WS_LINK_OUT_OF_SEQUENCE);
  assert_int_equal(outcome_of(write_of(number + 2, 5)), WS_LINK_OUT_OF_SEQUENCE);
  uint32_t next = ws_link_header(number + 1, WS_LINK_WRITE);
  assert_int_equal(outcome_of(FRAME(next + 1, IN_SDRAM, 1, 6)), WS_LINK_OTHER_VERSION);
  assert_int_equal(outcome_of(FRAME(next, IN_SDRAM, 2, 7)), WS_LINK_MALFORMED);
  assert_int_equal(outcome_of(FRAME(next, IN_SDRAM, 0)), WS_LINK_MALFORMED);
  assert_int_equal(outcome_of(FRAME(next)), WS_LINK_MALFORMED);
  assert_int_equal(outcome_of(FRAME(next | 0x4000, IN_SDRAM, 1, 8)), WS_LINK_MALFORMED);
  assert_int_equal(word_held(), 2);
}

// The SDRAM is told of another clock than the one that the controller was built for.
static void the_sdram_objects_to_a_wrong_clock(void **state) {
  (void)state;
  static const struct {
    uint32_t khz;
    const char *rule;
  } cases[] = {{100000, "first 200 us"}, {10000, "tREF"}};
  for (size_t i = 0; i < WS_COUNT_OF(cases); i++) {
    ws_board_shim_t wrong = *shim;
    wrong.clock_khz = cases[i].khz;
    wrong.baud = shim->baud / shim->clock_khz * wrong.clock_khz;
    ws_virtual_t *other = ws_virtual_create(&wrong);
    ws_virtual_run(other, 20000, &(ws_bytes_t){.end = 1000}, &(ws_bytes_t){0});
    assert_non_null(ws_virtual_failure(other));
    assert_non_null(strstr(ws_virtual_failure(other), cases[i].rule));
    ws_virtual_destroy(other);
  }
}

// ---- The host's side ----

typedef enum { NONE, CORRUPT, DROP, CUT, REPEAT, LATE, HARMS } harm_e;

// A cable, which harms the next frames in one direction. The test changes it only between requests.
static struct {
  int ends[2];
  pthread_t thread;
  _Atomic harm_e harm;
  _Atomic bool to_host;
  _Atomic uint32_t frames;
  wire_t late;
} cable;

static wire_t carry(wire_t wire, bool to_host) {
  wire_t delayed = {0};
  if (to_host == cable.to_host) {
    delayed = cable.late;
    cable.late.length = 0;
  }
  harm_e harm = to_host == cable.to_host && cable.frames && wire.length ? cable.harm : NONE;
  cable.frames -= harm != NONE;
  if (harm == CORRUPT) wire.bytes[wire.length - 6] ^= 0x10;
  if (harm == REPEAT || harm == LATE) cable.late = wire;
  if (harm == DROP || harm == LATE) wire.length = 0;
  if (harm == CUT) wire.length -= 3;
  if (!to_host) converse(&delayed); // its answer is lost
  if (!to_host) return wire;
  memcpy(delayed.bytes + delayed.length, wire.bytes, wire.length);
  delayed.length += wire.length;
  return delayed;
}

// The socket keeps each frame apart.
static void *run_cable(void *unused) {
  wire_t request;
  for (ssize_t length; (length = read(cable.ends[1], request.bytes, sizeof request.bytes)) > 0;) {
    request.length = (size_t)length;
    request = carry(request, false);
    wire_t answer = carry(converse(&request), true);
    if (answer.length) send(cable.ends[1], answer.bytes, answer.length, MSG_NOSIGNAL);
  }
  return unused;
}

static void harm_next(uint32_t frames, harm_e harm, bool to_host) {
  cable.harm = harm;
  cable.to_host = to_host;
  cable.frames = frames;
}

static int plug_in(void **state) {
  static ws_serial_link_t link;
  harm_next(0, NONE, false);
  assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, cable.ends), 0);
  assert_int_equal(pthread_create(&cable.thread, NULL, run_cable, NULL), 0);
  assert_true(ws_link_start(&link, cable.ends[0], "the cable", WS_LINK_BAUD));
  *state = &link;
  return 0;
}

static int unplug(void **state) {
  (void)state;
  close(cable.ends[0]);
  pthread_join(cable.thread, NULL);
  return close(cable.ends[1]);
}

static void the_host_tries_again(void **state) {
  ws_serial_link_t *link = *state;
  for (uint32_t i = 2 * CORRUPT; i < 2 * HARMS; i++) {
    harm_e harm = i / 2;
    uint32_t sent[] = {i, 0x7e7d7e00 + i}, got[2];
    uint64_t retries = link->retries;
    harm_next(1, harm, i % 2);
    ws_link_write(link, IN_SDRAM, sent, 2);
    harm_next(1, harm, i % 2);
    ws_link_read(link, IN_SDRAM, got, 2);
    assert_memory_equal(got, sent, sizeof sent);
    assert_int_equal(ws_link_or(link, IN_SDRAM, 1), i);
    assert_false(ws_link_is_broken(link));
    assert_true(harm == REPEAT || link->retries >= retries + 2);
  }
}

static void expect_report(ws_serial_link_t *link, const char *text) {
  uint32_t word = 1;
  ws_link_read(link, IN_SDRAM, &word, 1);
  assert_int_equal(word, 0);
  assert_int_equal(link->failure.status, 125);
  if (!strstr(link->failure.report, text)) fail_msg("%s", link->failure.report);
}

static void endless_damage_is_reported(void **state) {
  harm_next(UINT32_MAX, CORRUPT, true);
  expect_report(*state, "sends nothing but damaged frames");
}

static void a_board_that_falls_silent_is_reported(void **state) {
  ws_serial_link_t *link = *state;
  link->patience = 0.1;
  harm_next(UINT32_MAX, DROP, false);
  expect_report(link, "has stopped answering");
}

static void a_board_that_has_lost_its_place_is_reported(void **state) {
  ws_serial_link_t *link = *state;
  link->number += 5;
  expect_report(link, "it was reset, or another program is using the port");
}

static void *chatter(void *port) {
  while (send(*(int *)port, ".", 1, MSG_NOSIGNAL) == 1) usleep(20000);
  return NULL;
}

static void a_device_that_only_chatters_is_reported(void **state) {
  (void)state;
  static ws_serial_link_t link;
  int ends[2];
  pthread_t thread;
  assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
  assert_int_equal(pthread_create(&thread, NULL, chatter, &ends[1]), 0);
  assert_false(ws_link_start(&link, ends[0], "a logger", WS_LINK_BAUD));
  assert_true(link.bytes_received < WS_FRAME_MOST_BYTES);
  assert_non_null(strstr(link.failure.report, "nothing but damaged frames"));
  close(ends[0]);
  pthread_join(thread, NULL);
  close(ends[1]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_crc_is_ethernets),
      cmocka_unit_test(a_damaged_request_does_nothing),
      cmocka_unit_test(only_the_next_request_is_acted_on),
      cmocka_unit_test(the_sdram_objects_to_a_wrong_clock),
      cmocka_unit_test(a_device_that_only_chatters_is_reported),
      cmocka_unit_test_setup_teardown(the_host_tries_again, plug_in, unplug),
      cmocka_unit_test_setup_teardown(endless_damage_is_reported, plug_in, unplug),
      cmocka_unit_test_setup_teardown(a_board_that_falls_silent_is_reported, plug_in, unplug),
      cmocka_unit_test_setup_teardown(a_board_that_has_lost_its_place_is_reported, plug_in, unplug),
  };
  return cmocka_run_group_tests(tests, switch_on, NULL);
}
