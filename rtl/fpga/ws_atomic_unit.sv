// The new value of one element of a global atomic: any integer operation, of 32 or 64 bits, in
// three cycles, or an f32 sum. A 32-bit element comes in both halves of old_i and operand_i, so
// that one comparison serves both widths, and its result is the low half.
module ws_atomic_unit import ws_isa_pkg::*; (
  input  logic        clk_i, rst_ni,
  input  logic        start_i,
  input  logic [63:0] old_i, operand_i,  // with start_i
  input  atomic_e     atomic_i,          // these three stay until it is done
  input  logic        wide_i,
  input  logic [63:0] compare_i,
  output logic        done_o,
  output logic [63:0] result_o
);
  typedef enum logic [1:0] {SUM, AND, OR, XOR} function_e;

  logic [63:0] old_q, operand_q, sign;
  logic        comparing_q, choosing_q, computing_q, is_float, float_done;
  logic        less_q, equal_q, zero_q, expected_q;  // old, against the operand, 0 and compare_i
  function_e   function_q;
  logic [31:0] float_sum;

  assign is_float = atomic_i == ATOMIC_FADD;
  assign sign = {atomic_i inside {ATOMIC_MIN, ATOMIC_MAX}, 63'b0};

  ws_float_adder u_float (
    .clk_i, .rst_ni, .start_i(comparing_q && is_float), .a_i(old_q[31:0]), .b_i(operand_q[31:0]),
    .done_o(float_done), .sum_o(float_sum)
  );

  task automatic compare();
    less_q <= (old_q ^ sign) < (operand_q ^ sign);
    equal_q <= old_q == operand_q;
    zero_q <= old_q == '0;
    expected_q <= old_q[31:0] == compare_i[31:0] && (!wide_i || old_q[63:32] == compare_i[63:32]);
  endtask

  // To keep one of the two is to add zero to it.
  task automatic keep_old_if(logic keep);
    if (keep) operand_q <= '0;
    else old_q <= '0;
  endtask

  task automatic choose();
    function_q <= SUM;
    case (atomic_i)
      ATOMIC_MIN, ATOMIC_UMIN: keep_old_if(less_q);
      ATOMIC_MAX, ATOMIC_UMAX: keep_old_if(!less_q);
      ATOMIC_EXCH: keep_old_if(1'b0);
      ATOMIC_CAS: keep_old_if(!expected_q);
      ATOMIC_INC: begin
        operand_q <= 64'(less_q);
        if (!less_q) old_q <= '0;
      end
      ATOMIC_DEC: begin
        if (zero_q || !(less_q || equal_q)) old_q <= '0;
        else operand_q <= '1;
      end
      ATOMIC_AND: function_q <= AND;
      ATOMIC_OR: function_q <= OR;
      ATOMIC_XOR: function_q <= XOR;
      default: ;
    endcase
  endtask

  task automatic compute();
    unique case (function_q)
      SUM: result_o <= old_q + operand_q;
      AND: result_o <= old_q & operand_q;
      OR:  result_o <= old_q | operand_q;
      XOR: result_o <= old_q ^ operand_q;
    endcase
  endtask

  always_ff @(posedge clk_i) begin
    comparing_q <= start_i;
    choosing_q <= comparing_q && !is_float;
    computing_q <= choosing_q;
    done_o <= computing_q || float_done;
    if (start_i) {old_q, operand_q} <= {old_i, operand_i};
    if (comparing_q) compare();
    if (choosing_q) choose();
    if (computing_q) compute();
    if (float_done) result_o[31:0] <= float_sum;
    if (!rst_ni) {comparing_q, choosing_q, computing_q, done_o} <= '0;
  end
endmodule
