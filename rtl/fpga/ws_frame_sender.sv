// Sends words as a frame: a flag, their bytes and their CRC with escapes, and a flag.
module ws_frame_sender import ws_pkg::*, ws_link_pkg::*; (
  input  logic        clk_i, rst_ni,
  input  logic        valid_i, last_i,
  input  logic [31:0] word_i,
  output ready_t      word_rdy_o,
  output byte_t       byte_o,
  input  ready_t      byte_rdy_i
);
  enum logic [2:0] {IDLE, OPEN, BYTE, ESCAPED, WAIT, CRC, CLOSE} phase_q;
  logic [31:0] word_q, crc_q;
  logic [1:0]  bytes_q;  // of the word, that have gone
  logic        last_q, is_crc_q;

  assign word_rdy_o.ready = phase_q inside {IDLE, WAIT};

  task automatic send(logic [7:0] data);
    byte_o <= '{valid: 1'b1, data: data};
  endtask

  task automatic next_byte();
    crc_q <= crc_after(crc_q, word_q[7:0]);
    word_q <= word_q >> 8;
    bytes_q <= bytes_q + 1'b1;
    phase_q <= bytes_q != '1 ? BYTE : is_crc_q ? CLOSE : last_q ? CRC : WAIT;
  endtask

  task automatic send_next();
    case (phase_q)
      OPEN, CLOSE: begin
        send(Flag);
        {crc_q, bytes_q, is_crc_q} <= {CrcStart, 3'b0};
        phase_q <= phase_q == OPEN ? BYTE : IDLE;
      end
      BYTE: begin
        if (word_q[7:0] inside {Flag, Escape}) begin
          send(Escape);
          phase_q <= ESCAPED;
        end else begin
          send(word_q[7:0]);
          next_byte();
        end
      end
      ESCAPED: begin
        send(word_q[7:0] ^ EscapedBit);
        next_byte();
      end
      CRC: begin
        {word_q, is_crc_q} <= {~crc_q, 1'b1};
        phase_q <= BYTE;
      end
      default: ;
    endcase
  endtask

  always_ff @(posedge clk_i) begin
    if (byte_rdy_i.ready) byte_o.valid <= 1'b0;
    if (!byte_o.valid) send_next();
    if (word_rdy_o.ready) begin
      {word_q, last_q} <= {word_i, last_i};
      if (valid_i) phase_q <= phase_q == IDLE ? OPEN : BYTE;
    end
    if (!rst_ni) begin
      phase_q <= IDLE;
      byte_o.valid <= 1'b0;
    end
  end
endmodule
