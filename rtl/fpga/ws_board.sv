// The GPU on a board that has a serial port, an SDRAM and eight LEDs. On the bridge's bus, memory
// starts at address 0, and the GPU's registers at 0x8000_0000.
module ws_board import ws_pkg::*, ws_gpu_pkg::*, ws_link_pkg::*, ws_sdram_pkg::*; #(
  parameter int unsigned ClockKhz = 50_000,
  parameter int unsigned Baud = 3_000_000,
  parameter int unsigned MemoryBytes = 32 << 20,   // in all
  parameter int unsigned BlockRamBytes = 32 << 10  // of those
) (
  input  logic        clk_i, rst_ni,
  input  logic        serial_i,
  output logic        serial_o,
  output logic [7:0]  led_o,
  output sdram_pins_t sdram_o,
  input  logic [15:0] sdram_data_i
);
  word_req_t   bus, to_registers, to_memory, gpu_request;
  word_rsp_t   answer, from_registers, from_memory, gpu_response;
  ready_t      bus_rdy, registers_rdy, memory_rdy, gpu_request_rdy;
  status_t     status;
  logic        link_busy, link_damaged, memory_awake, memory_busy;
  logic [24:0] heartbeat_q;

  always_comb begin
    {to_registers, to_memory} = {2{bus}};
    to_registers.valid &= bus.address[31];
    to_memory.valid &= !bus.address[31];
  end

  assign bus_rdy = bus.address[31] ? registers_rdy : memory_rdy;

  ws_bridge #(.BitStep(bit_step(Baud, ClockKhz))) u_bridge (
    .clk_i, .rst_ni, .line_i(serial_i), .line_o(serial_o),
    .bus_o(bus), .bus_rdy_i(bus_rdy), .bus_i(answer), .busy_o(link_busy), .damaged_o(link_damaged)
  );

  ws_gpu #(.MemoryBytes(MemoryBytes), .ClockKhz(ClockKhz)) u_gpu (
    .clk_i, .rst_ni,
    .register_i(to_registers), .register_rdy_o(registers_rdy), .register_o(from_registers),
    .memory_o(gpu_request), .memory_rdy_i(gpu_request_rdy), .memory_i(gpu_response),
    .status_o(status)
  );

  ws_board_memory #(.BlockRamBytes(BlockRamBytes), .ClockKhz(ClockKhz)) u_memory (
    .clk_i, .rst_ni, .host_i(to_memory), .host_rdy_o(memory_rdy), .host_o(from_memory),
    .gpu_i(gpu_request), .gpu_rdy_o(gpu_request_rdy), .gpu_o(gpu_response),
    .awake_o(memory_awake), .busy_o(memory_busy), .sdram_o, .sdram_data_i
  );

  always_ff @(posedge clk_i) begin
    answer <= bus.address[31] ? from_registers : from_memory;
    heartbeat_q <= rst_ni ? heartbeat_q + 1'b1 : '0;
    led_o <= {link_damaged, status.refused, status.faulted, memory_busy,
              status.running && !status.refused, link_busy, memory_awake, heartbeat_q[24]};
  end
endmodule
