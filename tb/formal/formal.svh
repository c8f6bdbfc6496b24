// What the harnesses share. It is read before the RTL, which is then the one that synthesis sees,
// but with its assertions: they are proved along with the harness's.
//
// A harness's inputs are free: the solver tries every value in every cycle. So is the first value of
// every register. Reset is low in the first cycle only.
`undef SYNTHESIS
`include "rtl/pkg/ws_assert.svh"
`define SYNTHESIS

`define WS_RESET \
  logic rst_ni = 1'b0; \
  always_ff @(posedge clk_i) rst_ni <= 1'b1;

// What the block's neighbours promise, in every cycle out of reset.
`define WS_GIVEN(name, holds) \
  always_ff @(posedge clk_i) if (rst_ni) name: assume (holds);

// `condition` never holds for more than `cycles` cycles in a row.
`define WS_AT_MOST(name, cycles, condition) \
  logic [$clog2((cycles) + 2)-1:0] name``_q; \
  always_ff @(posedge clk_i) name``_q <= rst_ni && (condition) ? name``_q + 1'b1 : '0; \
  `WS_ALWAYS(name, name``_q <= (cycles))
