// The instruction set. `make generate` writes this file from the tables in cmodel/isa
// and from cmodel/sm/*.def; change those, and not this.
package ws_isa_pkg;

  typedef enum logic [7:0] {
    OP_NONE = 8'h00,
    OP_NOP = 8'h01,
    OP_MOV = 8'h02,
    OP_MOV64 = 8'h03,
    OP_SEL = 8'h04,
    OP_SEL64 = 8'h05,
    OP_IADD3 = 8'h06,
    OP_IADD64 = 8'h07,
    OP_IMAD = 8'h08,
    OP_IMAD_HI = 8'h09,
    OP_IMAD_WIDE = 8'h0a,
    OP_IMNMX = 8'h0b,
    OP_ISETP = 8'h0c,
    OP_ISETP64 = 8'h0d,
    OP_LOP3 = 8'h0e,
    OP_PLOP = 8'h0f,
    OP_SHL = 8'h10,
    OP_SHR = 8'h11,
    OP_SHL64 = 8'h12,
    OP_SHR64 = 8'h13,
    OP_SHF = 8'h14,
    OP_PRMT = 8'h15,
    OP_LEPC = 8'h16,
    OP_FADD = 8'h21,
    OP_FMUL = 8'h22,
    OP_FFMA = 8'h23,
    OP_FMNMX = 8'h24,
    OP_FSETP = 8'h25,
    OP_HADD2 = 8'h29,
    OP_HMUL2 = 8'h2a,
    OP_HFMA2 = 8'h2b,
    OP_DADD = 8'h31,
    OP_DMUL = 8'h32,
    OP_DFMA = 8'h33,
    OP_DMNMX = 8'h34,
    OP_DSETP = 8'h35,
    OP_MUFU = 8'h40,
    OP_F2F = 8'h41,
    OP_F2I = 8'h42,
    OP_I2F = 8'h43,
    OP_FRND = 8'h44,
    OP_POPC = 8'h45,
    OP_FLO = 8'h46,
    OP_BREV = 8'h47,
    OP_SHFL = 8'h50,
    OP_VOTE = 8'h51,
    OP_S2R = 8'h52,
    OP_CS2R = 8'h53,
    OP_BRA = 8'h60,
    OP_BRX = 8'h61,
    OP_EXIT = 8'h62,
    OP_TRAP = 8'h63,
    OP_BSSY = 8'h64,
    OP_BREAK = 8'h65,
    OP_BSYNC = 8'h66,
    OP_BSAVE = 8'h67,
    OP_BRESTORE = 8'h68,
    OP_YIELD = 8'h69,
    OP_WARPSYNC = 8'h6a,
    OP_BAR = 8'h6b,
    OP_BAR_CLUSTER = 8'h6c,
    OP_LD = 8'h80,
    OP_LDG = 8'h81,
    OP_LDS = 8'h82,
    OP_LDL = 8'h83,
    OP_LDC = 8'h84,
    OP_ST = 8'h88,
    OP_STG = 8'h89,
    OP_STS = 8'h8a,
    OP_STL = 8'h8b,
    OP_ATOM = 8'h90,
    OP_ATOMG = 8'h91,
    OP_ATOMS = 8'h92,
    OP_LDSM = 8'h94,
    OP_STSM = 8'h95,
    OP_LDGSTS = 8'h96,
    OP_LDGDEPBAR = 8'h97,
    OP_DEPBAR = 8'h98,
    OP_MEMBAR = 8'h99,
    OP_BULK = 8'ha0,
    OP_BULK_RED = 8'ha1,
    OP_BULK_COMMIT = 8'ha2,
    OP_BULK_WAIT = 8'ha3,
    OP_HMMA_16816_F32 = 8'hc0,
    OP_HMMA_16816_F16 = 8'hc1,
    OP_HMMA_1688_F32 = 8'hc2,
    OP_HMMA_1688_F16 = 8'hc3,
    OP_HMMA_SP_16832_F32 = 8'hc4,
    OP_HMMA_SP_16832_F16 = 8'hc5,
    OP_HMMA_SP_16816_F32 = 8'hc6,
    OP_HMMA_SP_16816_F16 = 8'hc7,
    OP_TMMA_1688 = 8'hc8,
    OP_TMMA_1684 = 8'hca,
    OP_TMMA_SP_16816 = 8'hcc,
    OP_TMMA_SP_1688 = 8'hce,
    OP_QMMA_16832_F32 = 8'hd0,
    OP_QMMA_16832_F16 = 8'hd1,
    OP_QMMA_SP_16864_F32 = 8'hd4,
    OP_IMMA_16832 = 8'hd8,
    OP_IMMA_16816 = 8'hda,
    OP_IMMA_SP_16864 = 8'hdc,
    OP_IMMA_SP_16832 = 8'hde,
    OP_NMMA_16864 = 8'he0,
    OP_NMMA_16832 = 8'he2,
    OP_NMMA_SP_168128 = 8'he4,
    OP_NMMA_SP_16864 = 8'he6,
    OP_BMMA_168256 = 8'he8,
    OP_BMMA_168128 = 8'hea,
    OP_DMMA_884 = 8'hf0
  } opcode_e;

  typedef enum logic [3:0] {
    UNIT_INT = 0,
    UNIT_FP32 = 1,
    UNIT_HALF = 2,
    UNIT_FP64 = 3,
    UNIT_SFU = 4,
    UNIT_WARP = 5,
    UNIT_CONTROL = 6,
    UNIT_MEMORY = 7,
    UNIT_TENSOR = 8
  } unit_e;

  typedef enum logic [1:0] {IMM_NONE, IMM_VALUE, IMM_CONST0, IMM_CONST1} imm_kind_e;
  typedef logic [31:0] mods_t;

  // The 128-bit word. cmodel/isa/isa.h describes the fields, here and below.
  typedef struct packed {
    mods_t           mods;
    logic [31:0]     imm;
    logic [7:0]      re;
    logic [2:0][7:0] rs;  // [0] is a
    logic [7:0]      rd;
    logic [1:0]      imm_source;
    imm_kind_e       imm_kind;
    logic            ps_not;
    logic [2:0]      ps;
    logic            reserved;
    logic [2:0]      pd;
    logic            guard_not;
    logic [2:0]      guard;
    opcode_e         opcode;
  } insn_t;

  typedef struct packed {
    logic ordered, hold, fence, redirect, target, offset, e, pq, ps, pd;
  } traits_t;

  typedef struct packed {
    logic            known;
    unit_e           unit;
    traits_t         traits;
    logic [2:0]      d;  // registers in the result
    logic [2:0][2:0] s;  // and in each source; [0] is a
  } op_info_t;

  // negate a
  function automatic logic mod_neg_a(mods_t mods);
    return 1'(mods >> 0);
  endfunction

  // negate b
  function automatic logic mod_neg_b(mods_t mods);
    return 1'(mods >> 1);
  endfunction

  // negate c
  function automatic logic mod_neg_c(mods_t mods);
    return 1'(mods >> 2);
  endfunction

  // take the magnitude of a, before any negation
  function automatic logic mod_abs_a(mods_t mods);
    return 1'(mods >> 3);
  endfunction

  // take the magnitude of b, before any negation
  function automatic logic mod_abs_b(mods_t mods);
    return 1'(mods >> 4);
  endfunction

  typedef enum logic [1:0] {
    ROUND_RN = 0,
    ROUND_RZ = 1,
    ROUND_RM = 2,
    ROUND_RP = 3
  } round_e;

  // rounding: to nearest even, toward zero, down, up
  function automatic round_e mod_round(mods_t mods);
    return round_e'(2'(mods >> 5));
  endfunction

  // flush subnormal operands and results to zero
  function automatic logic mod_ftz(mods_t mods);
    return 1'(mods >> 7);
  endfunction

  // clamp the result to [0, 1]; NaN gives 0
  function automatic logic mod_sat(mods_t mods);
    return 1'(mods >> 8);
  endfunction

  // clamp a negative result to 0
  function automatic logic mod_relu(mods_t mods);
    return 1'(mods >> 9);
  endfunction

  typedef enum logic [3:0] {
    COMPARE_F = 0,
    COMPARE_LT = 1,
    COMPARE_EQ = 2,
    COMPARE_LE = 3,
    COMPARE_GT = 4,
    COMPARE_NE = 5,
    COMPARE_GE = 6,
    COMPARE_NUM = 7,
    COMPARE_UNO = 8,
    COMPARE_LTU = 9,
    COMPARE_EQU = 10,
    COMPARE_LEU = 11,
    COMPARE_GTU = 12,
    COMPARE_NEU = 13,
    COMPARE_GEU = 14,
    COMPARE_T = 15
  } compare_e;

  // true for: bit 0 less, bit 1 equal, bit 2 greater, bit 3 unordered
  function automatic compare_e mod_compare(mods_t mods);
    return compare_e'(4'(mods >> 10));
  endfunction

  typedef enum logic [1:0] {
    COMBINE_AND = 0,
    COMBINE_OR = 1,
    COMBINE_XOR = 2
  } combine_e;

  // how a comparison is combined with ps
  function automatic combine_e mod_combine(mods_t mods);
    return combine_e'(2'(mods >> 14));
  endfunction

  // operands are unsigned
  function automatic logic mod_unsigned(mods_t mods);
    return 1'(mods >> 16);
  endfunction

  typedef enum logic [0:0] {
    EXTREME_MIN = 0,
    EXTREME_MAX = 1
  } extreme_e;

  // which operand wins
  function automatic extreme_e mod_extreme(mods_t mods);
    return extreme_e'(1'(mods >> 17));
  endfunction

  // a NaN operand gives NaN, instead of the other operand
  function automatic logic mod_keepnan(mods_t mods);
    return 1'(mods >> 18);
  endfunction

  // the halves are bf16, not f16
  function automatic logic mod_bf16(mods_t mods);
    return 1'(mods >> 19);
  endfunction

  // truth table: bit 4a + 2b + c is the result; for PLOP, bit 2ps + pq
  function automatic logic [7:0] mod_lut(mods_t mods);
    return 8'(mods >> 0);
  endfunction

  typedef enum logic [0:0] {
    DIRECTION_LEFT = 0,
    DIRECTION_RIGHT = 1
  } direction_e;

  // funnel shift direction
  function automatic direction_e mod_direction(mods_t mods);
    return direction_e'(1'(mods >> 5));
  endfunction

  // take the count modulo 32, instead of clamping it to 32
  function automatic logic mod_wrap(mods_t mods);
    return 1'(mods >> 6);
  endfunction

  typedef enum logic [2:0] {
    FUNCTION_RCP = 0,
    FUNCTION_RSQ = 1,
    FUNCTION_SQRT = 2,
    FUNCTION_LG2 = 3,
    FUNCTION_EX2 = 4,
    FUNCTION_SIN = 5,
    FUNCTION_COS = 6
  } function_e;

  // the special function; SIN and COS take whole turns, not radians
  function automatic function_e mod_function(mods_t mods);
    return function_e'(3'(mods >> 10));
  endfunction

  // overflow and infinity give the largest finite number
  function automatic logic mod_satfinite(mods_t mods);
    return 1'(mods >> 10);
  endfunction

  // to nearest, with ties away from zero
  function automatic logic mod_away(mods_t mods);
    return 1'(mods >> 11);
  endfunction

  typedef enum logic [3:0] {
    TO_F32 = 0,
    TO_F16 = 1,
    TO_BF16 = 2,
    TO_TF32 = 3,
    TO_E4M3 = 4,
    TO_E5M2 = 5,
    TO_U8 = 6,
    TO_S8 = 7,
    TO_U16 = 8,
    TO_S16 = 9,
    TO_U32 = 10,
    TO_S32 = 11,
    TO_U64 = 12,
    TO_S64 = 13,
    TO_F64 = 14
  } to_e;

  // the result's format
  function automatic to_e mod_to(mods_t mods);
    return to_e'(4'(mods >> 20));
  endfunction

  typedef enum logic [3:0] {
    FROM_F32 = 0,
    FROM_F16 = 1,
    FROM_BF16 = 2,
    FROM_TF32 = 3,
    FROM_E4M3 = 4,
    FROM_E5M2 = 5,
    FROM_U8 = 6,
    FROM_S8 = 7,
    FROM_U16 = 8,
    FROM_S16 = 9,
    FROM_U32 = 10,
    FROM_S32 = 11,
    FROM_U64 = 12,
    FROM_S64 = 13,
    FROM_F64 = 14
  } from_e;

  // the operand's format
  function automatic from_e mod_from(mods_t mods);
    return from_e'(4'(mods >> 24));
  endfunction

  typedef enum logic [1:0] {
    SHUFFLE_IDX = 0,
    SHUFFLE_UP = 1,
    SHUFFLE_DOWN = 2,
    SHUFFLE_BFLY = 3
  } shuffle_e;

  // how the source lane follows from b, as in PTX
  function automatic shuffle_e mod_shuffle(mods_t mods);
    return shuffle_e'(2'(mods >> 0));
  endfunction

  // ORed into c: the clamp in bits 4:0, the segment mask in bits 12:8
  function automatic logic [12:0] mod_segment(mods_t mods);
    return 13'(mods >> 16);
  endfunction

  typedef enum logic [1:0] {
    VOTE_ALL = 0,
    VOTE_ANY = 1,
    VOTE_EQ = 2
  } vote_e;

  // pd says that ps holds in all, in any, or equally in all voters
  function automatic vote_e mod_vote(mods_t mods);
    return vote_e'(2'(mods >> 0));
  endfunction

  typedef enum logic [4:0] {
    SPECIAL_TID_X = 0,
    SPECIAL_TID_Y = 1,
    SPECIAL_TID_Z = 2,
    SPECIAL_CTAID_X = 3,
    SPECIAL_CTAID_Y = 4,
    SPECIAL_CTAID_Z = 5,
    SPECIAL_LANEID = 6,
    SPECIAL_WARPID = 7,
    SPECIAL_SMID = 8,
    SPECIAL_CLOCK = 9,
    SPECIAL_VOTES = 10
  } special_e;

  // the special register; VOTES is the count of the warp's last BAR
  function automatic special_e mod_special(mods_t mods);
    return special_e'(5'(mods >> 0));
  endfunction

  // the convergence barrier; for BAR, the block barrier, ORed with a
  function automatic logic [3:0] mod_barrier(mods_t mods);
    return 4'(mods >> 0);
  endfunction

  // arrive without waiting
  function automatic logic mod_arrive(mods_t mods);
    return 1'(mods >> 4);
  endfunction

  typedef enum logic [2:0] {
    WIDTH_B32 = 0,
    WIDTH_B64 = 1,
    WIDTH_B128 = 2,
    WIDTH_U8 = 4,
    WIDTH_S8 = 5,
    WIDTH_U16 = 6,
    WIDTH_S16 = 7
  } width_e;

  // bits per thread; for LDSM and STSM, one, two or four matrices
  function automatic width_e mod_width(mods_t mods);
    return width_e'(3'(mods >> 0));
  endfunction

  // a global access goes past L1, and evicts its copy; --check treats a shared one as atomic
  function automatic logic mod_strong(mods_t mods);
    return 1'(mods >> 3);
  endfunction

  // transpose each 8 by 8 matrix
  function automatic logic mod_trans(mods_t mods);
    return 1'(mods >> 4);
  endfunction

  // read only c bytes, and fill the rest with zeros
  function automatic logic mod_zfill(mods_t mods);
    return 1'(mods >> 4);
  endfunction

  typedef enum logic [3:0] {
    ATOMIC_ADD = 0,
    ATOMIC_MIN = 1,
    ATOMIC_MAX = 2,
    ATOMIC_UMIN = 3,
    ATOMIC_UMAX = 4,
    ATOMIC_INC = 5,
    ATOMIC_DEC = 6,
    ATOMIC_AND = 7,
    ATOMIC_OR = 8,
    ATOMIC_XOR = 9,
    ATOMIC_EXCH = 10,
    ATOMIC_CAS = 11,
    ATOMIC_FADD = 12,
    ATOMIC_HADD2 = 13,
    ATOMIC_BADD2 = 14,
    ATOMIC_MBAR = 15
  } atomic_e;

  // the operation; shared memory has the 32-bit integer ones, EXCH, CAS and, with clusters, MBAR
  function automatic atomic_e mod_atomic(mods_t mods);
    return atomic_e'(4'(mods >> 5));
  endfunction

  typedef enum logic [1:0] {
    SIGNAL_NONE = 0,
    SIGNAL_BYTES = 1,
    SIGNAL_ARRIVE = 2
  } signal_e;

  // what the mbarrier gets once the SM's earlier copies have landed; ARRIVE copies nothing
  function automatic signal_e mod_signal(mods_t mods);
    return signal_e'(2'(mods >> 9));
  endfunction

  typedef enum logic [1:0] {
    SCOPE_CTA = 0,
    SCOPE_GPU = 1,
    SCOPE_ACQUIRE = 2
  } scope_e;

  // who must see the order; ACQUIRE is GPU without the setting fence_delay
  function automatic scope_e mod_scope(mods_t mods);
    return scope_e'(2'(mods >> 0));
  endfunction

  // how many of the newest groups may still be in flight
  function automatic logic [2:0] mod_pending(mods_t mods);
    return 3'(mods >> 0);
  endfunction

  // added to the shared address, in 32-bit words
  function automatic logic [15:0] mod_words(mods_t mods);
    return 16'(mods >> 16);
  endfunction

  typedef enum logic [0:0] {
    A_FP8_E4M3 = 0,
    A_FP8_E5M2 = 1
  } a_fp8_e;

  // the format of A
  function automatic a_fp8_e mod_a_fp8(mods_t mods);
    return a_fp8_e'(1'(mods >> 0));
  endfunction

  typedef enum logic [0:0] {
    B_FP8_E4M3 = 0,
    B_FP8_E5M2 = 1
  } b_fp8_e;

  // the format of B
  function automatic b_fp8_e mod_b_fp8(mods_t mods);
    return b_fp8_e'(1'(mods >> 1));
  endfunction

  // multiply the upper two values of each register, not the lower two
  function automatic logic mod_upper(mods_t mods);
    return 1'(mods >> 2);
  endfunction

  typedef enum logic [0:0] {
    A_SIGN_S = 0,
    A_SIGN_U = 1
  } a_sign_e;

  // whether A is signed or unsigned
  function automatic a_sign_e mod_a_sign(mods_t mods);
    return a_sign_e'(1'(mods >> 0));
  endfunction

  typedef enum logic [0:0] {
    B_SIGN_S = 0,
    B_SIGN_U = 1
  } b_sign_e;

  // whether B is signed or unsigned
  function automatic b_sign_e mod_b_sign(mods_t mods);
    return b_sign_e'(1'(mods >> 1));
  endfunction

  typedef enum logic [0:0] {
    BITWISE_AND = 0,
    BITWISE_XOR = 1
  } bitwise_e;

  // how a bit of A is combined with a bit of B
  function automatic bitwise_e mod_bitwise(mods_t mods);
    return bitwise_e'(1'(mods >> 0));
  endfunction

  // which threads of each four supply e, as in PTX; for DMMA, the column of A
  function automatic logic [1:0] mod_select(mods_t mods);
    return 2'(mods >> 3);
  endfunction

  function automatic op_info_t op_info(opcode_e opcode, mods_t mods);
    logic [2:0] wide, to, from;
    wide = mod_width(mods) == WIDTH_B128 ? 3'd4 : mod_width(mods) == WIDTH_B64 ? 3'd2 : 3'd1;
    to = mod_to(mods) >= TO_U64 ? 3'd2 : 3'd1;
    from = mod_from(mods) >= FROM_U64 ? 3'd2 : 3'd1;
    // The columns: known, unit, traits, d, c, b, a.
    case (opcode)
      OP_NOP: return {1'b1, UNIT_INT, 10'h000, 3'd0, 3'd0, 3'd0, 3'd0};
      OP_MOV: return {1'b1, UNIT_INT, 10'h000, 3'd1, 3'd0, 3'd0, 3'd1};
      OP_MOV64: return {1'b1, UNIT_INT, 10'h000, 3'd2, 3'd0, 3'd0, 3'd2};
      OP_SEL: return {1'b1, UNIT_INT, 10'h002, 3'd1, 3'd0, 3'd1, 3'd1};
      OP_SEL64: return {1'b1, UNIT_INT, 10'h002, 3'd2, 3'd0, 3'd2, 3'd2};
      OP_IADD3: return {1'b1, UNIT_INT, 10'h000, 3'd1, 3'd1, 3'd1, 3'd1};
      OP_IADD64: return {1'b1, UNIT_INT, 10'h000, 3'd2, 3'd0, 3'd2, 3'd2};
      OP_IMAD: return {1'b1, UNIT_INT, 10'h000, 3'd1, 3'd1, 3'd1, 3'd1};
      OP_IMAD_HI: return {1'b1, UNIT_INT, 10'h000, 3'd1, 3'd1, 3'd1, 3'd1};
      OP_IMAD_WIDE: return {1'b1, UNIT_INT, 10'h000, 3'd2, 3'd2, 3'd1, 3'd1};
      OP_IMNMX: return {1'b1, UNIT_INT, 10'h000, 3'd1, 3'd0, 3'd1, 3'd1};
      OP_ISETP: return {1'b1, UNIT_INT, 10'h003, 3'd0, 3'd0, 3'd1, 3'd1};
      OP_ISETP64: return {1'b1, UNIT_INT, 10'h003, 3'd0, 3'd0, 3'd2, 3'd2};
      OP_LOP3: return {1'b1, UNIT_INT, 10'h000, 3'd1, 3'd1, 3'd1, 3'd1};
      OP_PLOP: return {1'b1, UNIT_INT, 10'h007, 3'd0, 3'd0, 3'd0, 3'd0};
      OP_SHL: return {1'b1, UNIT_INT, 10'h000, 3'd1, 3'd0, 3'd1, 3'd1};
      OP_SHR: return {1'b1, UNIT_INT, 10'h000, 3'd1, 3'd0, 3'd1, 3'd1};
      OP_SHL64: return {1'b1, UNIT_INT, 10'h000, 3'd2, 3'd0, 3'd1, 3'd2};
      OP_SHR64: return {1'b1, UNIT_INT, 10'h000, 3'd2, 3'd0, 3'd1, 3'd2};
      OP_SHF: return {1'b1, UNIT_INT, 10'h000, 3'd1, 3'd1, 3'd1, 3'd1};
      OP_PRMT: return {1'b1, UNIT_INT, 10'h000, 3'd1, 3'd1, 3'd1, 3'd1};
      OP_LEPC: return {1'b1, UNIT_INT, 10'h020, 3'd1, 3'd0, 3'd0, 3'd0};
      OP_FADD: return {1'b1, UNIT_FP32, 10'h000, 3'd1, 3'd0, 3'd1, 3'd1};
      OP_FMUL: return {1'b1, UNIT_FP32, 10'h000, 3'd1, 3'd0, 3'd1, 3'd1};
      OP_FFMA: return {1'b1, UNIT_FP32, 10'h000, 3'd1, 3'd1, 3'd1, 3'd1};
      OP_FMNMX: return {1'b1, UNIT_FP32, 10'h000, 3'd1, 3'd0, 3'd1, 3'd1};
      OP_FSETP: return {1'b1, UNIT_FP32, 10'h003, 3'd0, 3'd0, 3'd1, 3'd1};
      OP_HADD2: return {1'b1, UNIT_HALF, 10'h000, 3'd1, 3'd0, 3'd1, 3'd1};
      OP_HMUL2: return {1'b1, UNIT_HALF, 10'h000, 3'd1, 3'd0, 3'd1, 3'd1};
      OP_HFMA2: return {1'b1, UNIT_HALF, 10'h000, 3'd1, 3'd1, 3'd1, 3'd1};
      OP_DADD: return {1'b1, UNIT_FP64, 10'h000, 3'd2, 3'd0, 3'd2, 3'd2};
      OP_DMUL: return {1'b1, UNIT_FP64, 10'h000, 3'd2, 3'd0, 3'd2, 3'd2};
      OP_DFMA: return {1'b1, UNIT_FP64, 10'h000, 3'd2, 3'd2, 3'd2, 3'd2};
      OP_DMNMX: return {1'b1, UNIT_FP64, 10'h000, 3'd2, 3'd0, 3'd2, 3'd2};
      OP_DSETP: return {1'b1, UNIT_FP64, 10'h003, 3'd0, 3'd0, 3'd2, 3'd2};
      OP_MUFU: return {1'b1, UNIT_SFU, 10'h000, 3'd1, 3'd0, 3'd0, 3'd1};
      OP_F2F: return {1'b1, UNIT_SFU, 10'h000, to, 3'd0, 3'd0, from};
      OP_F2I: return {1'b1, UNIT_SFU, 10'h000, to, 3'd0, 3'd0, from};
      OP_I2F: return {1'b1, UNIT_SFU, 10'h000, to, 3'd0, 3'd0, from};
      OP_FRND: return {1'b1, UNIT_SFU, 10'h000, to, 3'd0, 3'd0, from};
      OP_POPC: return {1'b1, UNIT_SFU, 10'h000, 3'd1, 3'd0, 3'd0, 3'd1};
      OP_FLO: return {1'b1, UNIT_SFU, 10'h000, 3'd1, 3'd0, 3'd0, 3'd1};
      OP_BREV: return {1'b1, UNIT_SFU, 10'h000, 3'd1, 3'd0, 3'd0, 3'd1};
      OP_SHFL: return {1'b1, UNIT_WARP, 10'h001, 3'd1, 3'd1, 3'd1, 3'd1};
      OP_VOTE: return {1'b1, UNIT_WARP, 10'h003, 3'd1, 3'd0, 3'd0, 3'd1};
      OP_S2R: return {1'b1, UNIT_WARP, 10'h000, 3'd1, 3'd0, 3'd0, 3'd0};
      OP_CS2R: return {1'b1, UNIT_WARP, 10'h000, 3'd2, 3'd0, 3'd0, 3'd0};
      OP_BRA: return {1'b1, UNIT_CONTROL, 10'h060, 3'd0, 3'd0, 3'd0, 3'd0};
      OP_BRX: return {1'b1, UNIT_CONTROL, 10'h040, 3'd0, 3'd0, 3'd0, 3'd1};
      OP_EXIT: return {1'b1, UNIT_CONTROL, 10'h040, 3'd0, 3'd0, 3'd0, 3'd0};
      OP_TRAP: return {1'b1, UNIT_CONTROL, 10'h0c0, 3'd0, 3'd0, 3'd0, 3'd1};
      OP_BSSY: return {1'b1, UNIT_CONTROL, 10'h000, 3'd0, 3'd0, 3'd0, 3'd0};
      OP_BREAK: return {1'b1, UNIT_CONTROL, 10'h000, 3'd0, 3'd0, 3'd0, 3'd0};
      OP_BSYNC: return {1'b1, UNIT_CONTROL, 10'h040, 3'd0, 3'd0, 3'd0, 3'd0};
      OP_BSAVE: return {1'b1, UNIT_CONTROL, 10'h000, 3'd1, 3'd0, 3'd0, 3'd0};
      OP_BRESTORE: return {1'b1, UNIT_CONTROL, 10'h000, 3'd0, 3'd0, 3'd0, 3'd1};
      OP_YIELD: return {1'b1, UNIT_CONTROL, 10'h040, 3'd0, 3'd0, 3'd0, 3'd0};
      OP_WARPSYNC: return {1'b1, UNIT_CONTROL, 10'h040, 3'd0, 3'd0, 3'd0, 3'd1};
      OP_BAR: return {1'b1, UNIT_CONTROL, 10'h242, 3'd0, 3'd0, 3'd1, 3'd1};
      OP_BAR_CLUSTER: return {1'b1, UNIT_CONTROL, 10'h240, 3'd0, 3'd0, 3'd0, 3'd0};
      OP_LD: return {1'b1, UNIT_MEMORY, 10'h010, wide, 3'd0, 3'd0, 3'd2};
      OP_LDG: return {1'b1, UNIT_MEMORY, 10'h010, wide, 3'd0, 3'd0, 3'd2};
      OP_LDS: return {1'b1, UNIT_MEMORY, 10'h010, wide, 3'd0, 3'd0, 3'd1};
      OP_LDL: return {1'b1, UNIT_MEMORY, 10'h010, wide, 3'd0, 3'd0, 3'd1};
      OP_LDC: return {1'b1, UNIT_MEMORY, 10'h010, wide, 3'd0, 3'd0, 3'd1};
      OP_ST: return {1'b1, UNIT_MEMORY, 10'h010, 3'd0, 3'd0, wide, 3'd2};
      OP_STG: return {1'b1, UNIT_MEMORY, 10'h010, 3'd0, 3'd0, wide, 3'd2};
      OP_STS: return {1'b1, UNIT_MEMORY, 10'h010, 3'd0, 3'd0, wide, 3'd1};
      OP_STL: return {1'b1, UNIT_MEMORY, 10'h010, 3'd0, 3'd0, wide, 3'd1};
      OP_ATOM: return {1'b1, UNIT_MEMORY, 10'h010, wide, wide, wide, 3'd2};
      OP_ATOMG: return {1'b1, UNIT_MEMORY, 10'h010, wide, wide, wide, 3'd2};
      OP_ATOMS: return {1'b1, UNIT_MEMORY, 10'h010, wide, wide, wide, 3'd1};
      OP_LDSM: return {1'b1, UNIT_MEMORY, 10'h010, wide, 3'd0, 3'd0, 3'd1};
      OP_STSM: return {1'b1, UNIT_MEMORY, 10'h010, 3'd0, 3'd0, wide, 3'd1};
      OP_LDGSTS: return {1'b1, UNIT_MEMORY, 10'h010, 3'd0, 3'd1, 3'd1, 3'd2};
      OP_LDGDEPBAR: return {1'b1, UNIT_MEMORY, 10'h000, 3'd0, 3'd0, 3'd0, 3'd0};
      OP_DEPBAR: return {1'b1, UNIT_MEMORY, 10'h100, 3'd0, 3'd0, 3'd0, 3'd0};
      OP_MEMBAR: return {1'b1, UNIT_MEMORY, 10'h180, 3'd0, 3'd0, 3'd0, 3'd0};
      OP_BULK: return {1'b1, UNIT_MEMORY, 10'h010, 3'd0, 3'd2, 3'd2, 3'd2};
      OP_BULK_RED: return {1'b1, UNIT_MEMORY, 10'h010, 3'd0, 3'd2, 3'd2, 3'd2};
      OP_BULK_COMMIT: return {1'b1, UNIT_MEMORY, 10'h000, 3'd0, 3'd0, 3'd0, 3'd0};
      OP_BULK_WAIT: return {1'b1, UNIT_MEMORY, 10'h100, 3'd0, 3'd0, 3'd0, 3'd0};
      OP_HMMA_16816_F32: return {1'b1, UNIT_TENSOR, 10'h000, 3'd4, 3'd4, 3'd2, 3'd4};
      OP_HMMA_16816_F16: return {1'b1, UNIT_TENSOR, 10'h000, 3'd2, 3'd2, 3'd2, 3'd4};
      OP_HMMA_1688_F32: return {1'b1, UNIT_TENSOR, 10'h000, 3'd4, 3'd4, 3'd1, 3'd2};
      OP_HMMA_1688_F16: return {1'b1, UNIT_TENSOR, 10'h000, 3'd2, 3'd2, 3'd1, 3'd2};
      OP_HMMA_SP_16832_F32: return {1'b1, UNIT_TENSOR, 10'h008, 3'd4, 3'd4, 3'd4, 3'd4};
      OP_HMMA_SP_16832_F16: return {1'b1, UNIT_TENSOR, 10'h008, 3'd2, 3'd2, 3'd4, 3'd4};
      OP_HMMA_SP_16816_F32: return {1'b1, UNIT_TENSOR, 10'h008, 3'd4, 3'd4, 3'd2, 3'd2};
      OP_HMMA_SP_16816_F16: return {1'b1, UNIT_TENSOR, 10'h008, 3'd2, 3'd2, 3'd2, 3'd2};
      OP_TMMA_1688: return {1'b1, UNIT_TENSOR, 10'h000, 3'd4, 3'd4, 3'd2, 3'd4};
      OP_TMMA_1684: return {1'b1, UNIT_TENSOR, 10'h000, 3'd4, 3'd4, 3'd1, 3'd2};
      OP_TMMA_SP_16816: return {1'b1, UNIT_TENSOR, 10'h008, 3'd4, 3'd4, 3'd4, 3'd4};
      OP_TMMA_SP_1688: return {1'b1, UNIT_TENSOR, 10'h008, 3'd4, 3'd4, 3'd2, 3'd2};
      OP_QMMA_16832_F32: return {1'b1, UNIT_TENSOR, 10'h000, 3'd4, 3'd4, 3'd2, 3'd4};
      OP_QMMA_16832_F16: return {1'b1, UNIT_TENSOR, 10'h000, 3'd2, 3'd2, 3'd2, 3'd4};
      OP_QMMA_SP_16864_F32: return {1'b1, UNIT_TENSOR, 10'h008, 3'd4, 3'd4, 3'd4, 3'd4};
      OP_IMMA_16832: return {1'b1, UNIT_TENSOR, 10'h000, 3'd4, 3'd4, 3'd2, 3'd4};
      OP_IMMA_16816: return {1'b1, UNIT_TENSOR, 10'h000, 3'd4, 3'd4, 3'd1, 3'd2};
      OP_IMMA_SP_16864: return {1'b1, UNIT_TENSOR, 10'h008, 3'd4, 3'd4, 3'd4, 3'd4};
      OP_IMMA_SP_16832: return {1'b1, UNIT_TENSOR, 10'h008, 3'd4, 3'd4, 3'd2, 3'd2};
      OP_NMMA_16864: return {1'b1, UNIT_TENSOR, 10'h000, 3'd4, 3'd4, 3'd2, 3'd4};
      OP_NMMA_16832: return {1'b1, UNIT_TENSOR, 10'h000, 3'd4, 3'd4, 3'd1, 3'd2};
      OP_NMMA_SP_168128: return {1'b1, UNIT_TENSOR, 10'h008, 3'd4, 3'd4, 3'd4, 3'd4};
      OP_NMMA_SP_16864: return {1'b1, UNIT_TENSOR, 10'h008, 3'd4, 3'd4, 3'd2, 3'd2};
      OP_BMMA_168256: return {1'b1, UNIT_TENSOR, 10'h000, 3'd4, 3'd4, 3'd2, 3'd4};
      OP_BMMA_168128: return {1'b1, UNIT_TENSOR, 10'h000, 3'd4, 3'd4, 3'd1, 3'd2};
      OP_DMMA_884: return {1'b1, UNIT_TENSOR, 10'h000, 3'd4, 3'd4, 3'd2, 3'd2};
      default: return '0;
    endcase
  endfunction

  typedef enum logic [3:0] {
    STALL_SELECTED = 0,
    STALL_NOT_SELECTED = 1,
    STALL_DISPATCH = 2,
    STALL_CONSTANT = 3,
    STALL_MATH_PIPE = 4,
    STALL_MEMORY_PIPE = 5,
    STALL_LONG_SCOREBOARD = 6,
    STALL_SHORT_SCOREBOARD = 7,
    STALL_WAIT = 8,
    STALL_BARRIER = 9,
    STALL_BRANCH = 10,
    STALL_NO_INSTRUCTION = 11,
    STALL_DRAIN = 12
  } stall_e;
  localparam int unsigned Stalls = 13;

  typedef enum logic [7:0] {
    COUNTER_ACTIVE_CYCLES = 0,
    COUNTER_WARP_INSTRUCTIONS = 1,
    COUNTER_THREAD_INSTRUCTIONS = 2,
    COUNTER_ENABLED_THREADS = 3,
    COUNTER_UOPS = 4,
    COUNTER_BRANCHES = 5,
    COUNTER_DIVERGENT_BRANCHES = 6,
    COUNTER_FP32_FLOPS = 7,
    COUNTER_HALF_FLOPS = 8,
    COUNTER_FP64_FLOPS = 9,
    COUNTER_INT_INSTRUCTIONS = 10,
    COUNTER_FP32_INSTRUCTIONS = 11,
    COUNTER_HALF_INSTRUCTIONS = 12,
    COUNTER_FP64_INSTRUCTIONS = 13,
    COUNTER_SFU_INSTRUCTIONS = 14,
    COUNTER_SHUFFLE_INSTRUCTIONS = 15,
    COUNTER_CONTROL_INSTRUCTIONS = 16,
    COUNTER_MEMORY_INSTRUCTIONS = 17,
    COUNTER_TENSOR_INSTRUCTIONS = 18,
    COUNTER_TENSOR_BUSY_CYCLES = 19,
    COUNTER_BANK_CONFLICTS = 20,
    COUNTER_REUSE_HITS = 21,
    COUNTER_L0_MISSES = 22,
    COUNTER_ICACHE_MISSES = 23,
    COUNTER_CONST_MISSES = 24,
    COUNTER_GLOBAL_LOADS = 25,
    COUNTER_GLOBAL_STORES = 26,
    COUNTER_GLOBAL_ATOMICS = 27,
    COUNTER_LOAD_SECTORS = 28,
    COUNTER_STORE_SECTORS = 29,
    COUNTER_ATOMIC_SECTORS = 30,
    COUNTER_EXCESS_SECTORS = 31,
    COUNTER_LOCAL_LOADS = 32,
    COUNTER_LOCAL_STORES = 33,
    COUNTER_LOCAL_SECTORS = 34,
    COUNTER_L1_HITS = 35,
    COUNTER_L1_MISSES = 36,
    COUNTER_PASSES = 37,
    COUNTER_SHARED_REQUESTS = 38,
    COUNTER_SHARED_PASSES = 39,
    COUNTER_SHARED_CONFLICTS = 40,
    COUNTER_WARP_CYCLES = 41,
    COUNTER_STALL_SELECTED = 42,
    COUNTER_STALL_NOT_SELECTED = 43,
    COUNTER_STALL_DISPATCH = 44,
    COUNTER_STALL_CONSTANT = 45,
    COUNTER_STALL_MATH_PIPE = 46,
    COUNTER_STALL_MEMORY_PIPE = 47,
    COUNTER_STALL_LONG_SCOREBOARD = 48,
    COUNTER_STALL_SHORT_SCOREBOARD = 49,
    COUNTER_STALL_WAIT = 50,
    COUNTER_STALL_BARRIER = 51,
    COUNTER_STALL_BRANCH = 52,
    COUNTER_STALL_NO_INSTRUCTION = 53,
    COUNTER_STALL_DRAIN = 54
  } counter_e;
  localparam int unsigned Counters = 55;
endpackage
