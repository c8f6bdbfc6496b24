// Gathers a frame in a RAM, and offers it only once it is whole and its CRC is right. A frame that
// begins while another is on offer is lost, and the host sends it again.
module ws_frame_receiver import ws_link_pkg::*; #(
  localparam int unsigned IndexBits = $clog2(FrameWords)
) (
  input  logic                 clk_i, rst_ni,
  input  byte_t                byte_i,     // at most one in four cycles
  output logic                 valid_o,
  output logic [IndexBits-1:0] words_o,    // its CRC included
  input  logic [IndexBits-1:0] index_i,
  output logic [31:0]          word_o,     // a cycle after its index
  input  logic                 release_i,
  output logic                 damaged_o   // a pulse for each frame that is dropped
);
  logic        in_frame_q, escaped_q, flag_q, store_q, intact_q;
  byte_t       plain_q;  // with escapes undone
  logic [1:0]  bytes_q;  // of the next word
  logic [31:0] word_q, crc_q;

  ws_ram #(.Depth(FrameWords)) u_frame (
    .clk_i, .rst_ni,
    .write_i(store_q), .write_row_i(words_o), .write_data_i(word_q),
    .read_i(valid_o), .read_row_i(index_i), .read_data_o(word_o)
  );

  task automatic take_byte();
    word_q <= {plain_q.data, word_q[31:8]};
    crc_q <= crc_after(crc_q, plain_q.data);
    bytes_q <= bytes_q + 1'b1;
    store_q <= bytes_q == '1;
    if (words_o == '1) {in_frame_q, damaged_o} <= 2'b01;
  endtask

  // One flag can end a frame that was cut off, and begin the next.
  task automatic take_flag();
    logic good = in_frame_q && intact_q;
    valid_o <= good;
    in_frame_q <= !good;
    damaged_o <= in_frame_q && !good && {words_o, bytes_q} != '0;
    crc_q <= CrcStart;
    bytes_q <= '0;
    if (!good) words_o <= '0;
  endtask

  always_ff @(posedge clk_i) begin
    {flag_q, plain_q.valid, store_q, damaged_o} <= '0;
    if (byte_i.valid) begin
      flag_q <= byte_i.data == Flag;
      escaped_q <= byte_i.data == Escape;
      plain_q <= '{valid: !(byte_i.data inside {Flag, Escape}),
                   data: escaped_q ? byte_i.data ^ EscapedBit : byte_i.data};
    end
    intact_q <= crc_q == CrcResidue && bytes_q == '0 && !escaped_q;
    if (store_q) words_o <= words_o + 1'b1;
    if (plain_q.valid && in_frame_q) take_byte();
    if (flag_q && !valid_o) take_flag();
    if (release_i) valid_o <= 1'b0;
    if (!rst_ni) {valid_o, in_frame_q, flag_q, plain_q.valid, store_q, damaged_o} <= '0;
  end
endmodule
