// What the blocks of ws_gpu share: its bus, and its register map (docs/board.md).
// tb/board/registers.h has the host's side.
package ws_gpu_pkg;
  import ws_pkg::*;

  // ---- The word bus, for memory and for registers ----

  // Each request gets one response, in order, and a response cannot be refused.
  typedef struct packed {
    logic        valid;
    logic        write;
    logic [31:0] address;    // in bytes, and a multiple of 4
    logic [3:0]  mask;       // the bytes that a write to memory changes
    logic [31:0] data;
    logic [2:0]  following;  // a hint: this many requests for the next words follow at once
  } word_req_t;

  typedef struct packed {
    logic        valid;
    logic        error;
    logic [31:0] data;
  } word_rsp_t;

  // ---- Registers ----

  localparam logic [31:0] GpuId = "WSTP";
  localparam logic [31:0] RegisterMapVersion = 1;

  // Byte offsets of the three windows. The registers of register_e lie below them, a word each.
  localparam int unsigned CountersAt = 'h400, SettingsAt = 'h800, MapAt = 'h4_0000;

  typedef enum logic [4:0] {
    REG_ID, REG_VERSION, REG_SETTINGS_HASH, REG_COUNTERS, REG_MEMORY_BYTES, REG_CLOCK_KHZ,
    REG_CONTROL,
    REG_STATUS, REG_CYCLES, REG_BLOCKS_SENT,
    REG_FAULT, REG_FAULT_PC, REG_FAULT_ADDRESS_LOW, REG_FAULT_ADDRESS_HIGH,
    REG_REFUSAL, REG_REFUSAL_PC, REG_REFUSAL_ADDRESS, REG_REFUSAL_MASK,
    REG_PC, REG_CONST_BASE_0, REG_CONST_BASE_1, REG_BLOCK_XY, REG_BLOCK_Z_THREADS,
    REG_LAST_X, REG_LAST_YZ, REG_REGISTERS_WINDOW, REG_SHARED_CARVE, REG_LOCAL_BASE, REG_LOCAL_LOG2
  } register_e;

  // REG_CONTROL. Each bit acts once, when it is written.
  typedef struct packed {
    logic retry;       // check the refused access again
    logic unmap;       // clear the memory map
    logic reset;       // the SM and the distributor; memory and its map stay
    logic flush_code;  // with start: code was written
    logic start;
  } control_t;

  // REG_STATUS. A fault or a memory error ends the run, and lasts until a reset.
  typedef struct packed {
    logic memory_error;  // memory answered with one
    logic refused;       // the guard holds an access back, and the cycles are not counted
    logic faulted;       // the SM has reported a fault
    logic resetting;
    logic running;
  } status_t;

  // A grid to run.
  typedef struct packed {
    launch_t     block;   // what its blocks have in common
    logic [31:0] last_x;  // the index of its last block
    logic [15:0] last_y, last_z;
  } kernel_t;

  typedef enum logic [1:0] {
    VERDICT_PENDING,
    VERDICT_ALLOWED,
    VERDICT_UNMAPPED,
    VERDICT_NO_SUCH_ATOMIC
  } verdict_e;

  // A word of the memory map: 16 granules of 256 bytes.
  typedef struct packed {
    logic [15:0] written;  // by a kernel, since the host last wrote this word
    logic [15:0] mapped;
  } map_word_t;
endpackage
