// The f32 sum of atomicAdd: rounded to nearest even, with subnormals flushed to zero. It shifts a
// bit at a time, so it is small, and takes up to 35 cycles. The operands stay until it is done.
module ws_float_adder (
  input  logic        clk_i, rst_ni,
  input  logic        start_i,
  input  logic [31:0] a_i, b_i,
  output logic        done_o,
  output logic [31:0] sum_o
);
  localparam logic [31:0] Nan = 32'h7fff_ffff;

  typedef struct packed {
    logic        sign;
    logic [7:0]  exponent;
    logic [22:0] fraction;
  } float_t;

  typedef struct packed {
    logic        carry, one;
    logic [22:0] fraction;
    logic        guard, round, sticky;
  } significand_t;

  enum logic [2:0] {IDLE, UNPACK, ALIGN, ADD, NORMALIZE, ROUND} phase_q;
  float_t       larger, smaller;
  logic         swap_q, subtract_q, sign_q, nan_q;
  logic [7:0]   exponent_q, distance_q;
  significand_t sum_q, addend_q;

  assign {larger, smaller} = swap_q ? {b_i, a_i} : {a_i, b_i};

  function automatic significand_t significand(float_t x);
    return x.exponent == '0 ? '0 : {2'b01, x.fraction, 3'b0};
  endfunction

  function automatic significand_t halved(significand_t x);
    return x >> 1 | significand_t'(x.sticky);
  endfunction

  task automatic unpack();
    sign_q <= larger.sign;
    subtract_q <= a_i[31] != b_i[31];
    nan_q <= larger.exponent == '1 && (larger.fraction != '0
                                       || (smaller.exponent == '1 && a_i[31] != b_i[31]));
    exponent_q <= larger.exponent;
    distance_q <= larger.exponent - smaller.exponent;
    sum_q <= significand(larger);
    addend_q <= significand(smaller);
    phase_q <= larger.exponent == '1 ? ROUND : ALIGN;
  endtask

  task automatic align();
    distance_q <= distance_q - 1'b1;
    if (distance_q == '0 || addend_q >> 1 == '0) phase_q <= ADD;
    else addend_q <= halved(addend_q);
  endtask

  // An exponent that reaches 0 stands for zero, as one of all ones does for infinity.
  task automatic normalize();
    if (sum_q == '0) begin
      exponent_q <= '0;
      sign_q <= sign_q && !subtract_q;
      phase_q <= ROUND;
    end else if (sum_q.carry) begin
      sum_q <= halved(sum_q);
      exponent_q <= exponent_q + 1'b1;
    end else if (!sum_q.one && exponent_q != '0) begin
      sum_q <= sum_q << 1;
      exponent_q <= exponent_q - 1'b1;
    end else begin
      phase_q <= ROUND;
    end
  endtask

  task automatic round();
    logic up = sum_q.guard && (sum_q.round || sum_q.sticky || sum_q.fraction[0]);
    if (nan_q) sum_o <= Nan;
    else if (exponent_q inside {8'h00, 8'hff}) sum_o <= {sign_q, exponent_q, 23'b0};
    else sum_o <= {sign_q, {exponent_q, sum_q.fraction} + 31'(up)};
    done_o <= 1'b1;
    phase_q <= IDLE;
  endtask

  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    case (phase_q)
      IDLE: begin
        swap_q <= a_i[30:0] < b_i[30:0];
        if (start_i) phase_q <= UNPACK;
      end
      UNPACK: unpack();
      ALIGN: align();
      ADD: begin
        sum_q <= sum_q + (subtract_q ? ~addend_q : addend_q) + significand_t'(subtract_q);
        phase_q <= NORMALIZE;
      end
      NORMALIZE: normalize();
      default: round();
    endcase
    if (!rst_ni) begin
      phase_q <= IDLE;
      done_o <= 1'b0;
    end
  end
endmodule
