// The host's view of ws_gpu: the registers of register_e, and windows on the SM's counters, the
// configuration and the memory map. One access at a time. An address with nothing behind it, a
// write to what can only be read, and a read of what can only be written are errors.
module ws_control_registers
  import ws_isa_pkg::*, ws_pkg::*, ws_settings_pkg::*, ws_gpu_pkg::*;
#(
  parameter int unsigned MemoryBytes = 32 << 20,
  parameter int unsigned ClockKhz = 50_000
) (
  input  logic         clk_i, rst_ni,
  input  word_req_t    request_i,  // from the host
  output ready_t       request_rdy_o,
  output word_rsp_t    response_o,
  output control_t     control_o,  // one-cycle pulses
  input  status_t      status_i,
  output kernel_t      kernel_o,   // to and from the distributor
  input  logic [31:0]  cycles_i, sent_i,
  input  report_t      fault_i,
  input  verdict_e     verdict_i,  // to and from the guard
  input  mem_req_t     refused_i,
  output word_req_t    map_req_o,
  input  word_rsp_t    map_rsp_i,
  output counter_req_t counter_req_o,  // to and from the SM
  input  ready_t       counter_req_rdy_i,
  input  counter_rsp_t counter_rsp_i   // always taken
);
  enum logic [2:0] {IDLE, DECODE, READ, WRITE, SETTING, COUNTER, MAP, REFUSE} phase_q;
  word_req_t    request_q;
  register_e    register;
  logic [7:0]   index;
  logic [31:0]  data;
  logic         asking_q;
  counter_rsp_t counter_q;

  assign request_rdy_o.ready = phase_q == IDLE && !status_i.resetting;
  assign register = register_e'(request_q.address[6:2]);
  assign index = request_q.address[9:2];
  assign data = request_q.data;
  assign counter_req_o = '{valid: asking_q, index: index};

  always_comb begin
    map_req_o = request_q;
    map_req_o.valid = phase_q == MAP;
  end

  function automatic logic is_in(int unsigned first, int unsigned bytes);
    return (request_q.address[18:0] & ~19'(bytes - 1)) == 19'(first);
  endfunction

  task automatic decode();
    logic writable = register == REG_CONTROL || register inside {[REG_PC:REG_LOCAL_LOG2]};
    logic readable = register != REG_CONTROL && register < REG_PC;
    phase_q <= REFUSE;
    if (is_in(MapAt, MemoryBytes / 1024)) phase_q <= MAP;
    else if (request_q.write) begin
      if (is_in(0, 128) && writable) phase_q <= WRITE;
    end else if (is_in(0, 128) && readable) phase_q <= READ;
    else if (is_in(SettingsAt, 1024)) phase_q <= SETTING;
    else if (is_in(CountersAt, 1024)) begin
      phase_q <= COUNTER;
      asking_q <= 1'b1;
    end
  endtask

  function automatic logic [31:0] register_value();
    case (register)
      REG_ID:                 return GpuId;
      REG_VERSION:            return RegisterMapVersion;
      REG_SETTINGS_HASH:      return SettingsHash;
      REG_COUNTERS:           return Counters;
      REG_MEMORY_BYTES:       return MemoryBytes;
      REG_CLOCK_KHZ:          return ClockKhz;
      REG_STATUS:             return 32'(status_i);
      REG_CYCLES:             return cycles_i;
      REG_BLOCKS_SENT:        return sent_i;
      REG_FAULT:              return {fault_i.tag, 2'b0, fault_i.thread, 4'(fault_i.fault)};
      REG_FAULT_PC:           return 32'(fault_i.pc);
      REG_FAULT_ADDRESS_LOW:  return fault_i.address[31:0];
      REG_FAULT_ADDRESS_HIGH: return fault_i.address[63:32];
      REG_REFUSAL:            return 32'({refused_i.wide, refused_i.atomic, 4'(verdict_i)});
      REG_REFUSAL_PC:         return 32'(refused_i.pc);
      REG_REFUSAL_ADDRESS:    return refused_i.address[31:0];
      REG_REFUSAL_MASK:       return 32'(refused_i.mask);
      default:                return '0;
    endcase
  endfunction

  task automatic write();
    case (register)
      REG_CONTROL:         control_o <= data[$bits(control_t)-1:0];
      REG_PC:              kernel_o.block.pc <= pc_t'(data);
      REG_CONST_BASE_0:    kernel_o.block.const_base[0] <= const_base_t'(data);
      REG_CONST_BASE_1:    kernel_o.block.const_base[1] <= const_base_t'(data);
      REG_BLOCK_XY:        kernel_o.block.block_dim[1:0] <= {data[26:16], data[10:0]};
      REG_BLOCK_Z_THREADS: begin
        kernel_o.block.block_dim[2] <= data[10:0];
        kernel_o.block.threads <= data[26:16];
      end
      REG_LAST_X:          kernel_o.last_x <= data;
      REG_LAST_YZ:         {kernel_o.last_z, kernel_o.last_y} <= data;
      REG_REGISTERS_WINDOW: begin
        kernel_o.block.reg_granules <= data[5:0];
        kernel_o.block.window <= data[31:16];
      end
      REG_SHARED_CARVE: begin
        kernel_o.block.shared_granules <= data[10:0];
        kernel_o.block.carve_granules <= data[26:16];
      end
      REG_LOCAL_BASE:      kernel_o.block.local_base <= address_t'(data);
      REG_LOCAL_LOG2:      kernel_o.block.local_log2 <= data[4:0];
      default: ;
    endcase
  endtask

  task automatic answer(logic [31:0] value);
    response_o <= '{valid: 1'b1, error: phase_q == REFUSE, data: value};
    phase_q <= IDLE;
  endtask

  always_ff @(posedge clk_i) begin
    {control_o, response_o.valid} <= '0;
    // The distributor fills in the first four, and a block is a cluster by itself.
    {kernel_o.block.valid, kernel_o.block.tag, kernel_o.block.flush, kernel_o.block.block_id} <= '0;
    {kernel_o.block.cluster, kernel_o.block.cluster_rank, kernel_o.block.cluster_last} <= '0;
    counter_q <= counter_rsp_i;
    if (counter_req_rdy_i.ready) asking_q <= 1'b0;
    unique case (phase_q)
      IDLE: begin
        request_q <= request_i;
        if (request_i.valid && request_rdy_o.ready) phase_q <= DECODE;
      end
      DECODE:  decode();
      READ:    answer(register_value());
      WRITE: begin
        write();
        answer('0);
      end
      SETTING: answer(setting(index));
      COUNTER: if (counter_q.valid) answer(counter_q.value);
      MAP:     if (map_rsp_i.valid) answer(map_rsp_i.data);
      REFUSE:  answer('0);
    endcase
    if (!rst_ni) begin
      phase_q <= IDLE;
      {control_o, response_o.valid, asking_q} <= '0;
    end
  end
endmodule
