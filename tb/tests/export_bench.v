// Under Icarus Verilog, whose registers start unknown: after a reset the exported SM is quiet, and
// answers on its counter port. The first bit of a link is its `valid`.
module export_bench;
  reg          clk = 0, rst_n = 0;
  wire [32:0]  counter;
  wire         launch_ready;
  integer      answers = 0;

  ws_sm sm (
    .clk_i(clk), .rst_ni(rst_n), .sm_id_i(8'd0), .launch_i(0), .launch_rdy_o(launch_ready),
    .report_rdy_i(1'b1), .mem_req_rdy_i(1'b1), .mem_rsp_i(0), .peer_rdy_i(1'b1), .peer_i(0),
    .counter_req_i(9'h100), .counter_rsp_o(counter), .counter_rsp_rdy_i(1'b1)
  );

  always #1 clk = !clk;

  initial begin
    repeat (2) @(negedge clk);
    rst_n = 1;
    repeat (30) @(negedge clk) answers = answers + (counter === 33'h1_0000_0000);
    $display("answers %0d, launch ready %b", answers, launch_ready);
    $finish;
  end
endmodule
