// What an ECP5's block RAM does: 512 rows of four 9-bit bytes, behind two ports, [0] being A.
// An address counts bits, leaving out the ninth of each byte, which words of 4 bits or fewer lack.
// In words of 18 bits and more, its lowest bits enable the bytes of a write. A port of 36 bits takes
// the data pins of both: A then only writes, and B only reads.
// Bits that one port reads as the other writes them come out inverted, so a design that relies on
// them fails here too.
module ws_block_ram #(
  parameter int unsigned WidthA = 18, WidthB = 18,
  parameter logic [1023:0][19:0] Contents = 0  // half a row in each
) (
  input  logic [1:0]       clk_i, enable_i, write_i,
  input  logic             unmodelled_i,
  input  logic [1:0][13:0] address_i,
  input  logic [35:0]      data_i,
  output logic [35:0]      data_o
);
  /* verilator lint_off MULTIDRIVEN */
  logic [35:0] rows[512];
  /* verilator lint_on MULTIDRIVEN */

  initial for (int r = 0; r < 512; r++) rows[r] = {Contents[2*r+1][17:0], Contents[2*r][17:0]};

  function automatic int unsigned width_of(bit port);
    return port ? WidthB : WidthA;
  endfunction

  // Where in its row the port's word starts.
  function automatic int unsigned offset_of(bit port);
    int unsigned step = width_of(port) < 9 ? width_of(port) : width_of(port) / 9 * 8;
    int unsigned first = 32'(address_i[port][4:0]) / step * step;
    return first + first / 8;
  endfunction

  function automatic logic [35:0] written_by(bit port);
    logic [35:0] mask = ~({36{1'b1}} << width_of(port));
    if (!enable_i[port] || !write_i[port]) return '0;
    if (width_of(port) >= 18) for (int b = 0; b < 4; b++) mask[9*b+:9] &= {9{address_i[port][b]}};
    return mask << offset_of(port);
  endfunction

  for (genvar p = 0; p < 2; p++) begin : g_port
    logic [8:0]  row;
    /* verilator lint_off UNUSEDSIGNAL */  // a narrow word's upper bits
    logic [35:0] read_q;
    /* verilator lint_on UNUSEDSIGNAL */

    assign row = address_i[p][13:5];

    always @(posedge clk_i[p]) begin
      if (enable_i[p]) begin
        automatic logic [35:0] mask = written_by(p[0]);
        automatic logic [35:0] met = row == address_i[1-p][13:5] ? written_by(!p[0]) : '0;
        if (unmodelled_i) $error("the model of DP16KD has no reset and no chip select");
        read_q <= (rows[row] ^ met) >> offset_of(p[0]);
        if (mask != '0) rows[row] <= rows[row] & ~mask | (data_i >> 18 * p) << offset_of(p[0]) & mask;
      end
    end
  end

  assign data_o = WidthB == 36 ? g_port[1].read_q : {g_port[1].read_q[17:0], g_port[0].read_q[17:0]};
endmodule
