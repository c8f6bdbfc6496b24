// A virtual board whose GPU is ws_axi_gpu. The serial bridge drives its AXI4-Lite port, and its
// memory stalls every channel at random. Two words have a meaning when a kernel stores them: the
// memory answers the first with an error, and the second twice, which breaks the protocol.
module axi_bench import ws_pkg::*, ws_gpu_pkg::*, ws_link_pkg::*; #(
  parameter int unsigned Baud = 25_000_000
) (
  input  logic        oscillator_i, reset_button_i, serial_i,
  output logic        serial_o,
  output logic [7:0]  led_o,
  output logic        sdram_cke_o, sdram_cs_no, sdram_ras_no, sdram_cas_no, sdram_we_no,
  output logic [1:0]  sdram_bank_o, sdram_dqm_o,
  output logic [12:0] sdram_address_o,
  inout  wire  [15:0] sdram_data_io
);
  localparam logic [31:0] Base = 32'h4000_1000, Refused = 32'hbad1, AnsweredTwice = 32'hbad2;
  localparam int unsigned Words = 1 << 20;

  logic        aclk, aresetn, gpu_busy, link_busy, link_damaged;
  logic        s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_arvalid, s_axi_rready;
  logic        s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_arready, s_axi_rvalid;
  logic        m_axi_awvalid, m_axi_wvalid, m_axi_bready, m_axi_arvalid, m_axi_rready;
  logic        m_axi_awready, m_axi_wready, m_axi_bvalid, m_axi_arready, m_axi_rvalid;
  logic        m_axi_wlast, m_axi_rlast;
  logic [18:0] s_axi_awaddr, s_axi_araddr;
  logic [31:0] s_axi_wdata, s_axi_rdata, m_axi_awaddr, m_axi_araddr, m_axi_wdata, m_axi_rdata;
  logic [7:0]  m_axi_awlen, m_axi_arlen;
  logic [3:0]  s_axi_wstrb, m_axi_wstrb, m_axi_awcache, m_axi_arcache;
  logic [2:0]  m_axi_awsize, m_axi_arsize, m_axi_awprot, m_axi_arprot;
  logic [1:0]  s_axi_bresp, s_axi_rresp, m_axi_bresp, m_axi_rresp, m_axi_awburst, m_axi_arburst;
  word_req_t   bus;
  word_rsp_t   answer_q;
  logic [31:0] memory[Words], chance_q;

  assign {aclk, aresetn} = {oscillator_i, !reset_button_i};
  assign led_o = {4'b0, gpu_busy, link_busy, 2'b10};
  assign {sdram_cke_o, sdram_cs_no, sdram_ras_no, sdram_cas_no, sdram_we_no} = '1;
  assign {sdram_bank_o, sdram_dqm_o, sdram_address_o} = '0;
  assign sdram_data_io = sdram_cs_no ? 'z : '0;

  ws_bridge #(.BitStep(bit_step(Baud, 50_000))) u_bridge (
    .clk_i(aclk), .rst_ni(aresetn), .line_i(serial_i), .line_o(serial_o), .bus_o(bus),
    .bus_rdy_i(1'b1), .bus_i(answer_q), .busy_o(link_busy), .damaged_o(link_damaged)
  );

  ws_axi_gpu #(.MemoryBase(Base), .MemoryBytes(4 * Words)) u_gpu (.*);

  always_ff @(posedge aclk) chance_q <= $urandom;

  // ---- The host: a write's address and data are offered at different times ----

  logic address_due_q, data_due_q;

  assign {s_axi_awaddr, s_axi_araddr} = {2{bus.address[18:0]}};
  assign {s_axi_wdata, s_axi_wstrb} = {bus.data, 4'hf};
  assign {s_axi_bready, s_axi_rready} = chance_q[1:0];

  always_ff @(posedge aclk) begin
    if (s_axi_awready) s_axi_awvalid <= 1'b0;
    if (s_axi_wready) s_axi_wvalid <= 1'b0;
    if (s_axi_arready) s_axi_arvalid <= 1'b0;
    if (address_due_q && chance_q[2]) {address_due_q, s_axi_awvalid} <= 2'b01;
    if (data_due_q && chance_q[3]) {data_due_q, s_axi_wvalid} <= 2'b01;
    if (bus.valid && bus.address[31]) begin
      {address_due_q, data_due_q, s_axi_arvalid} <= {bus.write, bus.write, !bus.write};
    end
    answer_q.valid <= (bus.valid && !bus.address[31]) || (s_axi_bvalid && s_axi_bready)
                      || (s_axi_rvalid && s_axi_rready);
    answer_q.data <= bus.address[31] ? s_axi_rdata : memory[bus.address[21:2]];
    if (!aresetn) {s_axi_awvalid, s_axi_wvalid, s_axi_arvalid, address_due_q, data_due_q} <= '0;
    else begin
      HostIsNotRefused: assert (!(s_axi_bvalid && s_axi_bresp[1]) && !(s_axi_rvalid && s_axi_rresp[1]));
    end
  end

  // ---- The memory: it takes a write's data before or after its address ----

  logic        addressed_q, written_q, twice_q;
  logic [31:0] write_at_q, read_at_q, burst_q[8];
  logic [3:0]  strobes_q[8], gathered_q, unread_q;

  assign m_axi_awready = chance_q[5:4] == '0 && !addressed_q;
  assign m_axi_wready = chance_q[6] && !written_q;
  assign m_axi_arready = chance_q[8:7] == '0 && unread_q == '0;
  assign m_axi_rresp = '0;

  always_ff @(posedge aclk) begin
    if (bus.valid && bus.write && !bus.address[31]) memory[bus.address[21:2]] <= bus.data;

    if (m_axi_awvalid && m_axi_awready) {addressed_q, write_at_q} <= {1'b1, m_axi_awaddr - Base};
    if (m_axi_wvalid && m_axi_wready) begin
      {burst_q[gathered_q[2:0]], strobes_q[gathered_q[2:0]]} <= {m_axi_wdata, m_axi_wstrb};
      {written_q, gathered_q} <= {m_axi_wlast, gathered_q + 1'b1};
    end
    {m_axi_bvalid, twice_q} <= {twice_q, 1'b0};
    if (addressed_q && written_q && chance_q[11:9] == '0) begin
      for (int w = 0; w < gathered_q; w++) begin
        automatic logic [31:0] word = memory[write_at_q[21:2]+20'(w)];
        for (int b = 0; b < 4; b++) if (strobes_q[w][b]) word[8*b+:8] = burst_q[w][8*b+:8];
        memory[write_at_q[21:2]+20'(w)] <= word;
      end
      m_axi_bvalid <= 1'b1;
      m_axi_bresp <= {strobes_q[0] != '0 && burst_q[0] == Refused, 1'b0};
      twice_q <= strobes_q[0] != '0 && burst_q[0] == AnsweredTwice;
      {addressed_q, written_q, gathered_q} <= '0;
    end

    m_axi_rvalid <= 1'b0;
    if (m_axi_arvalid && m_axi_arready) begin
      {read_at_q, unread_q} <= {m_axi_araddr - Base, m_axi_arlen[3:0] + 1'b1};
    end else if (unread_q != '0 && chance_q[12]) begin
      {m_axi_rvalid, m_axi_rlast, m_axi_rdata} <= {1'b1, unread_q == 4'd1, memory[read_at_q[21:2]]};
      {read_at_q, unread_q} <= {read_at_q + 32'd4, unread_q - 1'b1};
    end
    if (!aresetn) {addressed_q, written_q, gathered_q, twice_q, unread_q, m_axi_bvalid, m_axi_rvalid} <= '0;
  end
endmodule
