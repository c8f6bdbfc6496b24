// SDRAM controller, for 32 MiB: 4 banks of 8192 rows of 512 halfwords. A word is a burst of two,
// with a CAS latency of 2. One row stays open, and in it a word moves every two cycles.
//
// Every pin has a register. The chip's clock must rise shortly before ours: then what we send at
// one edge is taken just before the next, and what it sends is steady at our edge.
module ws_sdram import ws_pkg::*, ws_gpu_pkg::*, ws_sdram_pkg::*; #(
  parameter int unsigned ClockKhz = 50_000  // up to 100,000
) (
  input  logic        clk_i, rst_ni,
  input  word_req_t   request_i,
  output ready_t      request_rdy_o,
  output word_rsp_t   response_o,
  output logic        awake_o,  // it has been initialised; requests wait until then
  output sdram_pins_t pins_o,
  input  logic [15:0] data_i
);
  function automatic int unsigned cycles(int unsigned ns);
    return 32'((64'(ns) * 64'(ClockKhz) + 999_999) / 1_000_000);
  endfunction

  // Slow enough for the -7 and -75 grades of the chips that the ULX3S is built with.
  localparam int unsigned ActivateCycles = cycles(21);   // tRCD
  localparam int unsigned PrechargeCycles = cycles(21);  // tRP
  localparam int unsigned RefreshCycles = cycles(70);    // tRFC
  localparam int unsigned ModeCycles = 2;                // tMRD
  // From any command to a precharge: tRAS, and the burst's second half with tWR.
  localparam int unsigned OpenCycles = cycles(48) > 3 ? cycles(48) : 3;
  localparam int unsigned RefreshInterval = cycles(7_500);  // 8192 in 64 ms, and some to spare
  localparam int unsigned PowerUpIntervals = 28, FirstRefreshes = 8;  // 200 us, and then these
  localparam logic [12:0] Mode = 13'b000_0_00_010_0_001;  // CAS latency 2, bursts of 2
  localparam logic [12:0] AllBanks = 13'h400;

  typedef struct packed {
    logic [12:0] row;
    logic [1:0]  bank;
    logic [7:0]  word;
  } place_t;

  enum logic [1:0] {POWER_UP, INITIALISE, CLOSED, OPEN} phase_q;
  word_req_t   request_q;
  place_t      place, next_place;
  logic        same_row_q;           // as the request before it
  logic [2:0]  wait_q, keep_open_q;  // cycles until any command, and until a precharge
  logic [9:0]  interval_q;
  logic [4:0]  steps_q;              // intervals of power-up, and then refreshes, to come
  logic        refresh_due_q, writing_q;
  logic [4:0]  reading_q;            // a read's age
  logic [15:0] data_q;

  assign place = request_q.address[24:2];
  assign next_place = request_i.address[24:2];
  assign request_rdy_o.ready = !request_q.valid;
  assign awake_o = phase_q inside {CLOSED, OPEN};

  task automatic issue(sdram_command_e command, logic [12:0] address, int unsigned busy_cycles);
    pins_o.command <= command;
    pins_o.address <= address;
    wait_q <= 3'(busy_cycles - 1);
    keep_open_q <= 3'(OpenCycles - 1);
  endtask

  task automatic refresh();
    issue(SDRAM_REFRESH, AllBanks, RefreshCycles);
    refresh_due_q <= 1'b0;
  endtask

  task automatic power_up();
    steps_q <= steps_q - 1'b1;
    refresh_due_q <= 1'b0;
    if (steps_q == '0) begin
      issue(SDRAM_PRECHARGE, AllBanks, PrechargeCycles);
      steps_q <= 5'(FirstRefreshes);
      phase_q <= INITIALISE;
    end
  endtask

  task automatic initialise();
    steps_q <= steps_q - 1'b1;
    if (steps_q != '0) refresh();
    else begin
      issue(SDRAM_MODE, Mode, ModeCycles);
      phase_q <= CLOSED;
    end
  endtask

  task automatic activate();
    issue(SDRAM_ACTIVATE, place.row, ActivateCycles);
    same_row_q <= 1'b1;
    phase_q <= OPEN;
  endtask

  task automatic close();
    issue(SDRAM_PRECHARGE, AllBanks, PrechargeCycles);
    phase_q <= CLOSED;
  endtask

  task automatic move_word();
    issue(request_q.write ? SDRAM_WRITE : SDRAM_READ, 13'({place.word, 1'b0}), 2);
    request_q.valid <= 1'b0;
    reading_q[0] <= !request_q.write;
    if (request_q.write) begin
      {writing_q, pins_o.driving, response_o.valid} <= '1;
      pins_o.masked <= ~request_q.mask[1:0];
    end
  endtask

  task automatic next_command();
    unique case (phase_q)
      POWER_UP:   if (refresh_due_q) power_up();
      INITIALISE: initialise();
      CLOSED: begin
        if (refresh_due_q) refresh();
        else if (request_q.valid) activate();
      end
      OPEN: begin
        if (refresh_due_q || (request_q.valid && !same_row_q)) begin
          if (keep_open_q == '0) close();
        end else if (request_q.valid && (!request_q.write || reading_q == '0)) begin
          move_word();  // a write waits for the chip to let go of the data pins
        end
      end
    endcase
  endtask

  always_ff @(posedge clk_i) begin
    if (request_i.valid && !request_q.valid) begin
      request_q <= request_i;
      same_row_q <= {next_place.row, next_place.bank} == {place.row, place.bank};
    end
    pins_o.selected <= 1'b1;
    pins_o.command <= SDRAM_NOP;
    pins_o.bank <= awake_o ? place.bank : '0;
    pins_o.masked <= !awake_o ? '1 : writing_q ? ~request_q.mask[3:2] : '0;
    pins_o.driving <= writing_q;
    pins_o.data <= writing_q ? request_q.data[31:16] : request_q.data[15:0];
    writing_q <= 1'b0;

    reading_q <= reading_q << 1;
    data_q <= data_i;
    response_o <= '{valid: reading_q[4], error: 1'b0, data: {data_q, response_o.data[31:16]}};

    if (keep_open_q != '0) keep_open_q <= keep_open_q - 1'b1;
    if (wait_q != '0) wait_q <= wait_q - 1'b1;
    else next_command();
    interval_q <= interval_q + 1'b1;
    if (interval_q == 10'(RefreshInterval - 1)) {interval_q, refresh_due_q} <= 11'b1;

    if (!rst_ni) begin
      phase_q <= POWER_UP;
      steps_q <= 5'(PowerUpIntervals);
      {request_q.valid, response_o.valid, pins_o.selected, pins_o.driving} <= '0;
      {wait_q, interval_q, refresh_due_q, writing_q, reading_q} <= '0;
    end
  end
endmodule
