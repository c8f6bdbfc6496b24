#include "tb/board/virtual/virtual.h"

#include <stdlib.h>

#include "cmodel/util/alloc.h"
#include "tb/board/virtual/sdram.h"

enum { LED_MEMORY_AWAKE = 2, LED_LINK_BUSY = 4, LED_RUNNING = 8 };
enum { RESET_CYCLES = 32, WIRE_BITS = 10, QUIET_BITS = 4 * WIRE_BITS };

// One direction of the serial line.
typedef struct {
  uint32_t bits;   // the byte, with its start and stop bits if it is being sent
  uint32_t cycles; // of it that have passed
  bool busy;
  uint32_t sampled; // bits, each in its middle, if it is being received
} uart_t;

struct ws_virtual {
  const ws_board_shim_t *shim;
  ws_fpga_t *fpga;
  ws_sdram_t *sdram;
  ws_pins_in_t in;
  ws_pins_out_t out;
  uart_t sender, receiver;
  uint32_t quiet_cycles;
  const char *failure;
};

// Registers start as noise here, so the button is held, and the pins ignored, until reset has
// acted.
ws_virtual_t *ws_virtual_create(const ws_board_shim_t *shim) {
  ws_virtual_t *board = ws_alloc(1, sizeof *board);
  *board = (ws_virtual_t){.shim = shim,
                          .fpga = shim->create(),
                          .sdram = ws_sdram_create(shim->clock_khz),
                          .in = {.reset_button = true, .serial = true}};
  for (int i = 0; i < 2 * RESET_CYCLES; i++) {
    board->in.reset_button = i < RESET_CYCLES;
    shim->cycle(board->fpga, &board->in, &board->out);
  }
  return board;
}

void ws_virtual_destroy(ws_virtual_t *board) {
  board->shim->destroy(board->fpga);
  ws_sdram_destroy(board->sdram);
  free(board);
}

// The bits that the serial line carries in so many cycles.
static uint64_t bits_in(const ws_board_shim_t *shim, uint32_t cycles) {
  return (uint64_t)cycles * shim->baud / (shim->clock_khz * UINT64_C(1000));
}

// Returns the level of the line.
static bool send_bit(uart_t *uart, const ws_board_shim_t *shim, ws_bytes_t *input) {
  if (!uart->busy && input->first == input->end) return true;
  if (!uart->busy)
    *uart = (uart_t){1U << 9 | (uint32_t)input->bytes[input->first++] << 1, 0, true, 0};
  bool level = uart->bits >> bits_in(shim, uart->cycles) & 1;
  uart->busy = bits_in(shim, ++uart->cycles) < WIRE_BITS;
  return level;
}

static void receive_bit(uart_t *uart, const ws_board_shim_t *shim, bool level, ws_bytes_t *output) {
  if (!uart->busy && level) return;
  if (!uart->busy) *uart = (uart_t){.busy = true};
  uint64_t halves = bits_in(shim, 2 * uart->cycles++);
  if (halves != 2 * uart->sampled + 1) return;
  uart->bits |= (uint32_t)level << uart->sampled++;
  uart->busy = uart->sampled < WIRE_BITS;
  if (!uart->busy && level) output->bytes[output->end++] = (uint8_t)(uart->bits >> 1);
}

// The SDRAM's clock rises just before the FPGA's, so it sees the pins as the last cycle left them.
static void step(ws_virtual_t *board, ws_bytes_t *input, ws_bytes_t *output) {
  board->in.serial = send_bit(&board->sender, board->shim, input);
  board->in.sdram_data = ws_sdram_cycle(board->sdram, &board->out.sdram);
  bool sound = board->shim->cycle(board->fpga, &board->in, &board->out);
  board->failure = sound ? ws_sdram_violation(board->sdram) : "an assertion in the RTL failed";
  receive_bit(&board->receiver, board->shim, board->out.serial, output);
  bool at_rest =
      (board->out.leds & (LED_MEMORY_AWAKE | LED_LINK_BUSY | LED_RUNNING)) == LED_MEMORY_AWAKE;
  bool quiet = at_rest && !board->sender.busy && !board->receiver.busy;
  board->quiet_cycles = quiet ? board->quiet_cycles + 1 : 0;
}

void ws_virtual_run(ws_virtual_t *board, uint32_t cycles, ws_bytes_t *input, ws_bytes_t *output) {
  while (cycles-- && !board->failure && output->end < sizeof output->bytes &&
         (input->first < input->end || !ws_virtual_is_idle(board)))
    step(board, input, output);
}

bool ws_virtual_is_idle(const ws_virtual_t *board) {
  return bits_in(board->shim, board->quiet_cycles) >= QUIET_BITS;
}

uint8_t ws_virtual_leds(const ws_virtual_t *board) { return board->out.leds; }
const char *ws_virtual_failure(const ws_virtual_t *board) { return board->failure; }
