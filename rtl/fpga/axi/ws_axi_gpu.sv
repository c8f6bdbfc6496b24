// ws_gpu for a system on AXI (docs/porting.md): an AXI4-Lite slave for its registers, and an AXI4
// master for its memory. The ports have the names that vendors' tools look for. No output depends
// combinationally on an input. Hold the reset for at least four cycles.
module ws_axi_gpu import ws_pkg::*, ws_gpu_pkg::*; #(
  parameter logic [31:0] MemoryBase = '0,         // a multiple of 4 KiB
  parameter int unsigned MemoryBytes = 32 << 20,  // a power of two, from 1 MiB to 256 MiB
  parameter int unsigned ClockKhz = 50_000
) (
  input  logic        aclk, aresetn,
  output logic        gpu_busy,  // a kernel is running; when it falls, the host has work
  // Registers
  input  logic        s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_arvalid, s_axi_rready,
  output logic        s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_arready, s_axi_rvalid,
  input  logic [18:0] s_axi_awaddr, s_axi_araddr,
  input  logic [31:0] s_axi_wdata,
  input  logic [3:0]  s_axi_wstrb,
  output logic [31:0] s_axi_rdata,
  output logic [1:0]  s_axi_bresp, s_axi_rresp,
  // Memory
  output logic        m_axi_awvalid, m_axi_wvalid, m_axi_bready, m_axi_arvalid, m_axi_rready,
  input  logic        m_axi_awready, m_axi_wready, m_axi_bvalid, m_axi_arready, m_axi_rvalid,
  output logic [31:0] m_axi_awaddr, m_axi_araddr,
  output logic [7:0]  m_axi_awlen, m_axi_arlen,
  output logic [2:0]  m_axi_awsize, m_axi_arsize, m_axi_awprot, m_axi_arprot,
  output logic [1:0]  m_axi_awburst, m_axi_arburst,
  output logic [3:0]  m_axi_awcache, m_axi_arcache,
  output logic [31:0] m_axi_wdata,
  output logic [3:0]  m_axi_wstrb,
  output logic        m_axi_wlast,
  input  logic [31:0] m_axi_rdata,
  input  logic        m_axi_rlast,
  input  logic [1:0]  m_axi_bresp, m_axi_rresp
);
  logic      clk_i, rst_ni;
  word_req_t register_req, memory_req;
  word_rsp_t register_rsp, memory_rsp;
  ready_t    register_rdy, memory_rdy;
  status_t   status;

  assign {clk_i, rst_ni} = {aclk, aresetn};
  assign gpu_busy = status.running && !status.refused;
  assign {m_axi_araddr, m_axi_arlen} = {m_axi_awaddr, m_axi_awlen};
  assign {m_axi_bready, m_axi_rready} = '1;
  assign {m_axi_awsize, m_axi_arsize} = {2{3'd2}};       // four bytes
  assign {m_axi_awburst, m_axi_arburst} = {2{2'b01}};    // incrementing
  assign {m_axi_awcache, m_axi_arcache} = {2{4'b0010}};  // normal memory, and not buffered
  assign {m_axi_awprot, m_axi_arprot} = {2{3'b010}};     // unprivileged, non-secure data

  ws_axi_control u_control (
    .clk_i, .rst_ni,
    .awvalid_i(s_axi_awvalid), .awready_o(s_axi_awready), .awaddr_i(s_axi_awaddr),
    .wvalid_i(s_axi_wvalid), .wready_o(s_axi_wready), .wdata_i(s_axi_wdata), .wstrb_i(s_axi_wstrb),
    .bvalid_o(s_axi_bvalid), .bready_i(s_axi_bready), .bresp_o(s_axi_bresp),
    .arvalid_i(s_axi_arvalid), .arready_o(s_axi_arready), .araddr_i(s_axi_araddr),
    .rvalid_o(s_axi_rvalid), .rready_i(s_axi_rready), .rdata_o(s_axi_rdata), .rresp_o(s_axi_rresp),
    .request_o(register_req), .request_rdy_i(register_rdy), .response_i(register_rsp)
  );

  ws_gpu #(.MemoryBytes(MemoryBytes), .ClockKhz(ClockKhz)) u_gpu (
    .clk_i, .rst_ni,
    .register_i(register_req), .register_rdy_o(register_rdy), .register_o(register_rsp),
    .memory_o(memory_req), .memory_rdy_i(memory_rdy), .memory_i(memory_rsp), .status_o(status)
  );

  ws_axi_master #(.Base(MemoryBase)) u_master (
    .clk_i, .rst_ni, .request_i(memory_req), .request_rdy_o(memory_rdy), .response_o(memory_rsp),
    .address_o(m_axi_awaddr), .len_o(m_axi_awlen),
    .awvalid_o(m_axi_awvalid), .awready_i(m_axi_awready),
    .wvalid_o(m_axi_wvalid), .wready_i(m_axi_wready), .wdata_o(m_axi_wdata), .wstrb_o(m_axi_wstrb),
    .wlast_o(m_axi_wlast), .bvalid_i(m_axi_bvalid), .bresp_i(m_axi_bresp),
    .arvalid_o(m_axi_arvalid), .arready_i(m_axi_arready),
    .rvalid_i(m_axi_rvalid), .rdata_i(m_axi_rdata), .rresp_i(m_axi_rresp)
  );

  ws_axi_rules u_register_rules (
    .clk_i, .rst_ni,
    .awvalid_i(s_axi_awvalid), .awready_i(s_axi_awready), .awaddr_i(32'(s_axi_awaddr)), .awlen_i('0),
    .wvalid_i(s_axi_wvalid), .wready_i(s_axi_wready), .wdata_i(s_axi_wdata), .wstrb_i(s_axi_wstrb),
    .wlast_i(1'b1), .bvalid_i(s_axi_bvalid), .bready_i(s_axi_bready), .bresp_i(s_axi_bresp),
    .arvalid_i(s_axi_arvalid), .arready_i(s_axi_arready), .araddr_i(32'(s_axi_araddr)), .arlen_i('0),
    .rvalid_i(s_axi_rvalid), .rready_i(s_axi_rready), .rdata_i(s_axi_rdata), .rresp_i(s_axi_rresp),
    .rlast_i(1'b1)
  );

  ws_axi_rules u_memory_rules (
    .clk_i, .rst_ni,
    .awvalid_i(m_axi_awvalid), .awready_i(m_axi_awready), .awaddr_i(m_axi_awaddr),
    .awlen_i(m_axi_awlen), .wvalid_i(m_axi_wvalid), .wready_i(m_axi_wready), .wdata_i(m_axi_wdata),
    .wstrb_i(m_axi_wstrb), .wlast_i(m_axi_wlast),
    .bvalid_i(m_axi_bvalid), .bready_i(m_axi_bready), .bresp_i(m_axi_bresp),
    .arvalid_i(m_axi_arvalid), .arready_i(m_axi_arready), .araddr_i(m_axi_araddr),
    .arlen_i(m_axi_arlen), .rvalid_i(m_axi_rvalid), .rready_i(m_axi_rready), .rdata_i(m_axi_rdata),
    .rresp_i(m_axi_rresp), .rlast_i(m_axi_rlast)
  );
endmodule
