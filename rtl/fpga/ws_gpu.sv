// A GPU of one SM, for any board: the SM, a block distributor, the memory guard, the atomic unit
// and the control registers. The host reaches it through one word bus, and it reaches memory
// through another (docs/porting.md). Clusters need a second SM, so they are left out.
`include "rtl/pkg/ws_assert.svh"

module ws_gpu import ws_config_pkg::*, ws_pkg::*, ws_gpu_pkg::*; #(
  parameter int unsigned MemoryBytes = 32 << 20,  // a power of two, from 8 KiB to 256 MiB
  parameter int unsigned ClockKhz = 50_000        // only for the host to read
) (
  input  logic      clk_i, rst_ni,
  input  word_req_t register_i,
  output ready_t    register_rdy_o,
  output word_rsp_t register_o,
  output word_req_t memory_o,
  input  ready_t    memory_rdy_i,
  input  word_rsp_t memory_i,
  output status_t   status_o
);
  localparam ready_t Always = '{ready: 1'b1};

  if (Clusters != 0 || AddressBits != 32) begin : g_unsupported
    $error("ws_gpu needs a configuration with clusters = off and address_bits = 32");
  end

  control_t     control;
  kernel_t      kernel;
  logic         running, refused_q, memory_error_q, resetting_q, sm_rst_nq;
  logic [2:0]   reset_cycles_q;
  logic [31:0]  cycles, sent;
  launch_t      launch;
  report_t      report, fault;
  mem_req_t     request, checked;
  mem_rsp_t     response;
  verdict_e     verdict;
  word_req_t    map_req;
  word_rsp_t    map_rsp;
  counter_req_t counter_req;
  counter_rsp_t counter_rsp;
  ready_t       launch_rdy, request_rdy, checked_rdy, response_rdy, counter_req_rdy;
  peer_t        unused_peer;
  ready_t       unused_peer_rdy;

  assign status_o = '{running: running, resetting: control.reset || resetting_q || !sm_rst_nq,
                      faulted: fault.valid, refused: refused_q, memory_error: memory_error_q};

  // A reset lasts until the access that was under way has ended, so that no answer outlives it.
  always_ff @(posedge clk_i) begin
    reset_cycles_q <= checked_rdy.ready ? reset_cycles_q + 1'b1 : '0;
    if (reset_cycles_q == '1) resetting_q <= 1'b0;
    if (control.reset || !rst_ni) {resetting_q, reset_cycles_q} <= {1'b1, 3'b0};
    sm_rst_nq <= rst_ni && !resetting_q;
    refused_q <= verdict inside {VERDICT_UNMAPPED, VERDICT_NO_SUCH_ATOMIC};
    memory_error_q <= sm_rst_nq && (memory_error_q || (memory_i.valid && memory_i.error));
  end

  ws_control_registers #(.MemoryBytes(MemoryBytes), .ClockKhz(ClockKhz)) u_registers (
    .clk_i, .rst_ni, .request_i(register_i), .request_rdy_o(register_rdy_o),
    .response_o(register_o), .control_o(control), .status_i(status_o),
    .kernel_o(kernel), .cycles_i(cycles), .sent_i(sent), .fault_i(fault),
    .verdict_i(verdict), .refused_i(checked), .map_req_o(map_req), .map_rsp_i(map_rsp),
    .counter_req_o(counter_req), .counter_req_rdy_i(counter_req_rdy), .counter_rsp_i(counter_rsp)
  );

  ws_distributor u_distributor (
    .clk_i, .rst_ni(sm_rst_nq), .kernel_i(kernel), .control_i(control),
    .halt_i(memory_error_q), .paused_i(refused_q),
    .running_o(running), .cycles_o(cycles), .sent_o(sent),
    .fault_o(fault), .launch_o(launch), .launch_rdy_i(launch_rdy), .report_i(report)
  );

  ws_sm u_sm (
    .clk_i, .rst_ni(sm_rst_nq), .sm_id_i('0),
    .launch_i(launch), .launch_rdy_o(launch_rdy), .report_o(report), .report_rdy_i(Always),
    .mem_req_o(request), .mem_req_rdy_i(request_rdy),
    .mem_rsp_i(response), .mem_rsp_rdy_o(response_rdy),
    .peer_o(unused_peer), .peer_rdy_i(Always), .peer_i('0), .peer_rdy_o(unused_peer_rdy),
    .counter_req_i(counter_req), .counter_req_rdy_o(counter_req_rdy),
    .counter_rsp_o(counter_rsp), .counter_rsp_rdy_i(Always)
  );

  ws_memory_guard #(.MemoryBytes(MemoryBytes)) u_guard (
    .clk_i, .rst_ni, .drop_i(!sm_rst_nq), .unmap_i(control.unmap), .retry_i(control.retry),
    .map_req_i(map_req), .map_rsp_o(map_rsp), .request_i(request), .request_rdy_o(request_rdy),
    .request_o(checked), .request_rdy_i(checked_rdy), .verdict_o(verdict)
  );

  ws_memory_access #(.MemoryBytes(MemoryBytes)) u_access (
    .clk_i, .rst_ni, .request_i(checked), .request_rdy_o(checked_rdy), .response_o(response),
    .memory_o, .memory_rdy_i, .memory_i
  );

  `WS_ALWAYS(ResponsesAreNeverRefused, response_rdy.ready)
  `WS_ALWAYS(MemoryAnswersOnlyRequests, !memory_i.valid || !checked_rdy.ready)
endmodule
