// A partition's direct-mapped L0 cache, for instructions or constants, with one refill at a time.
// The tag check is combinational and the data read takes a cycle; they have separate addresses, so
// a user may do either first. A line is invalid from its first new word until a cycle after its
// last, so a read that hits, in the same cycle or the next, never met a write.
`include "rtl/pkg/ws_assert.svh"

module ws_l0_cache import ws_pkg::*; #(
  parameter int unsigned Lines = 8,
  parameter int unsigned LineWords = 8,
  parameter int unsigned NoteBits = 1,     // kept beside each word
  parameter bit          TwoWords = 1'b0,  // a read also gives the word after
  parameter bit          Prefetch = 1'b0   // a hit starts a refill of the next line, if it is absent
) (
  input  logic        clk_i, rst_ni,
  input  logic        flush_i,
  input  logic        check_i,          // a miss starts a refill, if none is under way
  input  logic [27:0] check_address_i,  // in 128-bit words
  output logic        hit_o,
  output logic        starts_o,         // a refill
  output logic        filled_o,         // the refill's last cycle
  input  logic        read_i,
  input  logic [$clog2(Lines*LineWords)-1:0] read_address_i,
  output word_t       word_o, next_word_o,
  output logic [NoteBits-1:0] note_o, next_note_o,
  output refill_req_t req_o,            // to the L1
  input  ready_t      req_rdy_i,
  input  refill_t     refill_i,
  input  logic [NoteBits-1:0] note_i    // for refill_i's word
);
  localparam int unsigned WordBits = $clog2(LineWords);
  localparam int unsigned SetBits = $clog2(Lines);

  typedef struct packed {
    logic [27-SetBits-WordBits:0] tag;
    logic [SetBits-1:0]           set;
  } line_t;

  logic [27-SetBits-WordBits:0] tags_q[Lines];
  logic [Lines-1:0] valid_q;
  line_t line, next, refill_line_q;
  logic  asking_q, refilling_q, filled_q, stale_q;

  function automatic logic holds(line_t wanted);
    return valid_q[wanted.set] && tags_q[wanted.set] == wanted.tag;
  endfunction

  assign line = line_t'(check_address_i >> WordBits);
  assign next = line + 1'b1;
  assign hit_o = holds(line);
  assign starts_o = check_i && !refilling_q && (!hit_o || (Prefetch && !holds(next)));
  assign filled_o = filled_q;
  assign req_o = '{valid: asking_q, address: 32'(refill_line_q) << (WordBits + 4)};

  always_ff @(posedge clk_i) begin
    if (req_rdy_i.ready) asking_q <= 1'b0;
    if (starts_o) begin
      refill_line_q <= Prefetch && hit_o ? next : line;
      asking_q <= 1'b1;
      refilling_q <= 1'b1;
      stale_q <= 1'b0;
    end
    filled_q <= refill_i.valid && refill_i.index == 3'(LineWords - 1);
    if (refill_i.valid) valid_q[refill_line_q.set] <= 1'b0;
    if (filled_q) begin
      tags_q[refill_line_q.set] <= refill_line_q.tag;
      valid_q[refill_line_q.set] <= !stale_q;
      refilling_q <= 1'b0;
    end
    if (flush_i || !rst_ni) begin
      valid_q <= '0;
      stale_q <= 1'b1;
    end
    if (!rst_ni) {asking_q, refilling_q, filled_q} <= '0;
  end

  logic [NoteBits+$bits(word_t)-1:0] rows[1+32'(TwoWords)];

  for (genvar w = 0; w <= TwoWords; w++) begin : g_copy
    ws_ram #(.Depth(Lines * LineWords), .Width(NoteBits + $bits(word_t))) u_words (
      .clk_i, .rst_ni,
      .write_i(refill_i.valid), .write_row_i({refill_line_q.set, refill_i.index[WordBits-1:0]}),
      .write_data_i({note_i, refill_i.word}),
      .read_i, .read_row_i(read_address_i + w), .read_data_o(rows[w])
    );
  end

  assign {note_o, word_o} = rows[0];
  assign {next_note_o, next_word_o} = rows[TwoWords];

  `WS_ALWAYS(RefillWasAskedFor, !refill_i.valid || (refilling_q && !asking_q))
endmodule
