// The ECP5's block RAM, for simulating a netlist: Yosys's library has only its outline. This
// gathers its pins for ws_block_ram, and stops at a mode that Yosys does not use for our RAMs.
module DP16KD #(
  parameter int unsigned DATA_WIDTH_A = 18, DATA_WIDTH_B = 18,
  parameter string REGMODE_A = "NOREG", REGMODE_B = "NOREG", CLKAMUX = "CLKA", CLKBMUX = "CLKB",
  parameter string CSDECODE_A = "0b000", CSDECODE_B = "0b000",
  /* verilator lint_off UNUSEDPARAM */  // they matter only to a reset, or to a port that reads as it writes
  parameter string RESETMODE = "SYNC", ASYNC_RESET_RELEASE = "SYNC", GSR = "ENABLED",
  parameter string WRITEMODE_A = "NORMAL", WRITEMODE_B = "NORMAL",
  /* verilator lint_on UNUSEDPARAM */
  parameter logic [319:0]
    INITVAL_00=0, INITVAL_01=0, INITVAL_02=0, INITVAL_03=0, INITVAL_04=0, INITVAL_05=0,
    INITVAL_06=0, INITVAL_07=0, INITVAL_08=0, INITVAL_09=0, INITVAL_0A=0, INITVAL_0B=0,
    INITVAL_0C=0, INITVAL_0D=0, INITVAL_0E=0, INITVAL_0F=0, INITVAL_10=0, INITVAL_11=0,
    INITVAL_12=0, INITVAL_13=0, INITVAL_14=0, INITVAL_15=0, INITVAL_16=0, INITVAL_17=0,
    INITVAL_18=0, INITVAL_19=0, INITVAL_1A=0, INITVAL_1B=0, INITVAL_1C=0, INITVAL_1D=0,
    INITVAL_1E=0, INITVAL_1F=0, INITVAL_20=0, INITVAL_21=0, INITVAL_22=0, INITVAL_23=0,
    INITVAL_24=0, INITVAL_25=0, INITVAL_26=0, INITVAL_27=0, INITVAL_28=0, INITVAL_29=0,
    INITVAL_2A=0, INITVAL_2B=0, INITVAL_2C=0, INITVAL_2D=0, INITVAL_2E=0, INITVAL_2F=0,
    INITVAL_30=0, INITVAL_31=0, INITVAL_32=0, INITVAL_33=0, INITVAL_34=0, INITVAL_35=0,
    INITVAL_36=0, INITVAL_37=0, INITVAL_38=0, INITVAL_39=0, INITVAL_3A=0, INITVAL_3B=0,
    INITVAL_3C=0, INITVAL_3D=0, INITVAL_3E=0, INITVAL_3F=0
) (
  input  logic CLKA, CEA, WEA, RSTA, CSA2, CSA1, CSA0,
  input  logic CLKB, CEB, WEB, RSTB, CSB2, CSB1, CSB0,
  /* verilator lint_off UNUSEDSIGNAL */  // of the output registers
  input  logic OCEA, OCEB,
  /* verilator lint_on UNUSEDSIGNAL */
  input  logic ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3, ADA2, ADA1,
               ADA0,
  input  logic ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3, ADB2, ADB1,
               ADB0,
  input  logic DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9, DIA8, DIA7, DIA6,
               DIA5, DIA4, DIA3, DIA2, DIA1, DIA0,
  input  logic DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9, DIB8, DIB7, DIB6,
               DIB5, DIB4, DIB3, DIB2, DIB1, DIB0,
  output logic DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9, DOA8, DOA7, DOA6,
               DOA5, DOA4, DOA3, DOA2, DOA1, DOA0,
  output logic DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9, DOB8, DOB7, DOB6,
               DOB5, DOB4, DOB3, DOB2, DOB1, DOB0
);
  if (REGMODE_A != "NOREG" || REGMODE_B != "NOREG" || CLKAMUX != "CLKA" || CLKBMUX != "CLKB" ||
      CSDECODE_A != "0b000" || CSDECODE_B != "0b000") begin : g_unmodelled
    $error("the model of DP16KD lacks this mode");
  end

  logic [13:0] address_a, address_b;
  logic [35:0] data_in, data_out;

  assign address_a = {ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3, ADA2,
                      ADA1, ADA0};
  assign address_b = {ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3, ADB2,
                      ADB1, ADB0};
  assign data_in = {DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9, DIB8, DIB7,
                    DIB6, DIB5, DIB4, DIB3, DIB2, DIB1, DIB0, DIA17, DIA16, DIA15, DIA14, DIA13,
                    DIA12, DIA11, DIA10, DIA9, DIA8, DIA7, DIA6, DIA5, DIA4, DIA3, DIA2, DIA1,
                    DIA0};
  assign {DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9, DOB8, DOB7, DOB6, DOB5,
          DOB4, DOB3, DOB2, DOB1, DOB0, DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10,
          DOA9, DOA8, DOA7, DOA6, DOA5, DOA4, DOA3, DOA2, DOA1, DOA0} = data_out;

  ws_block_ram #(
    .WidthA(DATA_WIDTH_A), .WidthB(DATA_WIDTH_B),
    .Contents({INITVAL_3F, INITVAL_3E, INITVAL_3D, INITVAL_3C, INITVAL_3B, INITVAL_3A, INITVAL_39,
               INITVAL_38, INITVAL_37, INITVAL_36, INITVAL_35, INITVAL_34, INITVAL_33, INITVAL_32,
               INITVAL_31, INITVAL_30, INITVAL_2F, INITVAL_2E, INITVAL_2D, INITVAL_2C, INITVAL_2B,
               INITVAL_2A, INITVAL_29, INITVAL_28, INITVAL_27, INITVAL_26, INITVAL_25, INITVAL_24,
               INITVAL_23, INITVAL_22, INITVAL_21, INITVAL_20, INITVAL_1F, INITVAL_1E, INITVAL_1D,
               INITVAL_1C, INITVAL_1B, INITVAL_1A, INITVAL_19, INITVAL_18, INITVAL_17, INITVAL_16,
               INITVAL_15, INITVAL_14, INITVAL_13, INITVAL_12, INITVAL_11, INITVAL_10, INITVAL_0F,
               INITVAL_0E, INITVAL_0D, INITVAL_0C, INITVAL_0B, INITVAL_0A, INITVAL_09, INITVAL_08,
               INITVAL_07, INITVAL_06, INITVAL_05, INITVAL_04, INITVAL_03, INITVAL_02, INITVAL_01,
               INITVAL_00})
  ) u_ram (
    .clk_i({CLKB, CLKA}), .enable_i({CEB, CEA}), .write_i({WEB, WEA}),
    .unmodelled_i({RSTA, RSTB, CSA2, CSA1, CSA0, CSB2, CSB1, CSB0} != '0),
    .address_i({address_b, address_a}), .data_i(data_in), .data_o(data_out)
  );
endmodule
