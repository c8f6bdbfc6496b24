// Block distributor for one SM: offers a grid's blocks in order, x first, and counts them home.
// The SM itself holds a block back until it fits. A block's tag is the low half of its number.
module ws_distributor import ws_pkg::*, ws_gpu_pkg::*; (
  input  logic        clk_i, rst_ni,
  input  kernel_t     kernel_i,  // must not change while it runs
  input  control_t    control_i,
  input  logic        halt_i, paused_i,
  output logic        running_o,
  output logic [31:0] cycles_o,  // from the first block's launch; it wraps
  output logic [31:0] sent_o,
  output report_t     fault_o,   // valid from a fault until reset
  output launch_t     launch_o,  // to the SM
  input  ready_t      launch_rdy_i,
  input  report_t     report_i   // always taken
);
  logic        offering_q, taken_q, finished_q, started_q;
  flush_t      flush_q;
  logic [31:0] x_q;
  logic [15:0] y_q, z_q;
  logic        x_ends_q, y_ends_q, z_ends_q;  // a cycle behind, and so ready when taken_q is
  logic [5:0]  resident_q;

  always_comb begin
    launch_o = kernel_i.block;
    launch_o.valid = offering_q;
    launch_o.tag = sent_o[15:0];
    launch_o.flush = flush_q;
    launch_o.block_id = {32'(z_q), 32'(y_q), x_q};
  end

  task automatic start();
    {running_o, offering_q} <= '1;
    flush_q <= '{data: 1'b1, code: control_i.flush_code};
    {x_q, y_q, z_q, sent_o, cycles_o, started_q} <= '0;
  endtask

  task automatic next_block();
    x_q <= x_ends_q ? '0 : x_q + 1'b1;
    if (x_ends_q) y_q <= y_ends_q ? '0 : y_q + 1'b1;
    if (x_ends_q && y_ends_q) z_q <= z_q + 1'b1;
    offering_q <= !(x_ends_q && y_ends_q && z_ends_q);
    flush_q <= '0;
    sent_o <= sent_o + 1'b1;
    started_q <= 1'b1;
  endtask

  always_ff @(posedge clk_i) begin
    x_ends_q <= x_q == kernel_i.last_x;
    y_ends_q <= y_q == kernel_i.last_y;
    z_ends_q <= z_q == kernel_i.last_z;
    taken_q <= offering_q && launch_rdy_i.ready;
    finished_q <= report_i.valid && report_i.fault == FAULT_NONE;
    if (!fault_o.valid) begin
      fault_o <= report_i;
      fault_o.valid <= report_i.valid && report_i.fault != FAULT_NONE;
    end
    resident_q <= resident_q + 6'(taken_q) - 6'(finished_q);

    if (launch_rdy_i.ready) offering_q <= 1'b0;
    if (taken_q) next_block();
    if (running_o && started_q && !paused_i) cycles_o <= cycles_o + 1'b1;
    if (!offering_q && !taken_q && resident_q == '0) running_o <= 1'b0;
    if (control_i.start && !running_o) start();
    if (halt_i || fault_o.valid) {running_o, offering_q} <= '0;
    if (!rst_ni) begin
      {running_o, offering_q, taken_q, finished_q, resident_q, fault_o.valid} <= '0;
      {sent_o, cycles_o} <= '0;
    end
  end
endmodule
