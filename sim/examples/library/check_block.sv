// Checks my_arbiter against the twin of ws_round_robin, in every cycle, through the DPI.
//
//   $ verilator --binary check_block.sv my_arbiter.sv -LDFLAGS "$(pkg-config --libs libwarpstep)"
//   $ obj_dir/Vcheck_block
module check_block;
  import "DPI-C" function string warpstep_error();
  import "DPI-C" function chandle warpstep_twin_open(string block, string preset, string settings);
  import "DPI-C" function bit warpstep_twin_set(chandle twin, string port, longint value);
  import "DPI-C" function bit warpstep_twin_get(chandle twin, string port, output longint value);
  import "DPI-C" function void warpstep_twin_tick(chandle twin);

  localparam int Cycles = 10000;

  logic       clk_i = 0, rst_ni = 0, taken_i = 0;
  logic [7:0] request_i = '0;
  logic [2:0] grant_o;
  chandle     twin;

  my_arbiter u_block (.*);

  task automatic drive(string port, longint value);
    if (!warpstep_twin_set(twin, port, value)) $fatal(1, "%s", warpstep_error());
  endtask

  task automatic compare(int cycle, string port, longint value);
    longint golden;
    if (!warpstep_twin_get(twin, port, golden)) $fatal(1, "%s", warpstep_error());
    if (value != golden) $fatal(1, "cycle %0d: %s is %0d, and %0d in the twin", cycle, port, value, golden);
  endtask

  task automatic clock;
    #1 clk_i = 1;
    #1 clk_i = 0;
  endtask

  initial begin
    twin = warpstep_twin_open("round_robin", "lab", "");
    if (twin == null) $fatal(1, "%s", warpstep_error());
    clock();
    rst_ni = 1;
    for (int cycle = 0; cycle < Cycles; cycle++) begin
      request_i = 8'($urandom & $urandom);
      taken_i = request_i != '0 && $urandom % 4 != 0;
      drive("request_i", longint'(request_i));
      drive("taken_i", longint'(taken_i));
      #1 compare(cycle, "grant_o", longint'(grant_o));
      clock();
      warpstep_twin_tick(twin);
    end
    $display("my_arbiter agrees with its twin for %0d cycles", Cycles);
    $finish;
  end
endmodule
