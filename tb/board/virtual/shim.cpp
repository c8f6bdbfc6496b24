// Gives the Verilated ws_ulx3s the C interface of shim.h. It needs --prefix Vws_wrapper and
// --pins-inout-enables, and the design's Mhz and Baud as WS_MHZ and WS_BAUD.
#include "shim.h"

#include <cstdarg>

#include "../../rtl/immortal.h"
#include "Vws_wrapper.h"

struct ws_fpga {
  VerilatedContext context;
  std::unique_ptr<Vws_wrapper> top;
};

// Verilator's messages must stay out of the user's program's output.
int ws_shim_printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vfprintf(stderr, format, arguments);
  va_end(arguments);
  return length;
}

static ws_fpga_t *create() {
  auto *fpga = new ws_fpga;
  fpga->context.threads(1);
  fpga->context.fatalOnError(false);
  fpga->context.randReset(2);
  fpga->context.randSeed(1);
  fpga->top = std::make_unique<Vws_wrapper>(&fpga->context, "board");
  return fpga;
}

static void destroy(ws_fpga_t *fpga) {
  Verilated::threadContextp(&fpga->context);
  delete fpga;
}

static bool cycle(ws_fpga_t *fpga, const ws_pins_in_t *in, ws_pins_out_t *out) {
  Vws_wrapper &top = *fpga->top;
  Verilated::threadContextp(&fpga->context);
  // State is random until reset has acted, and even a `unique case` may then object.
  if (fpga->context.assertOn() == in->reset_button) fpga->context.assertOn(!in->reset_button);
  top.reset_button_i = in->reset_button;
  top.serial_i = in->serial;
  top.sdram_data_io = in->sdram_data;
  top.oscillator_i = 0;
  top.eval();
  top.oscillator_i = 1;
  top.eval();
  out->serial = top.serial_o;
  out->leds = top.led_o;
  ws_sdram_pins_t &sdram = out->sdram;
  sdram.cke = top.sdram_cke_o;
  sdram.cs_n = top.sdram_cs_no;
  sdram.ras_n = top.sdram_ras_no;
  sdram.cas_n = top.sdram_cas_no;
  sdram.we_n = top.sdram_we_no;
  sdram.bank = top.sdram_bank_o;
  sdram.dqm = top.sdram_dqm_o;
  sdram.address = top.sdram_address_o;
  sdram.driving = top.sdram_data_io__en;
  sdram.data = top.sdram_data_io__out;
  return !fpga->context.gotError();
}

extern "C" __attribute__((visibility("default")))
const ws_board_shim_t ws_board_shim = {WS_MHZ * 1000, WS_BAUD, create, destroy, cycle};
