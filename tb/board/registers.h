// The registers of ws_gpu (docs/board.md). rtl/fpga/ws_gpu_pkg.sv has the hardware's side.
#ifndef WS_BOARD_REGISTERS_H
#define WS_BOARD_REGISTERS_H

#include <stdint.h>

enum { WS_GPU_ID = 0x57535450, WS_GPU_VERSION = 1 };

// In words. The last three are windows.
typedef enum {
  WS_REG_ID,
  WS_REG_VERSION,
  WS_REG_SETTINGS_HASH,
  WS_REG_COUNTERS,
  WS_REG_MEMORY_BYTES,
  WS_REG_CLOCK_KHZ,
  WS_REG_CONTROL,
  WS_REG_STATUS,
  WS_REG_CYCLES,
  WS_REG_BLOCKS_SENT,
  WS_REG_FAULT,
  WS_REG_FAULT_PC,
  WS_REG_FAULT_ADDRESS_LOW,
  WS_REG_FAULT_ADDRESS_HIGH,
  WS_REG_REFUSAL,
  WS_REG_REFUSAL_PC,
  WS_REG_REFUSAL_ADDRESS,
  WS_REG_REFUSAL_MASK,
  WS_REG_PC,
  WS_REG_CONST_BASE_0,
  WS_REG_CONST_BASE_1,
  WS_REG_BLOCK_XY,
  WS_REG_BLOCK_Z_THREADS,
  WS_REG_LAST_X,
  WS_REG_LAST_YZ,
  WS_REG_REGISTERS_WINDOW,
  WS_REG_SHARED_CARVE,
  WS_REG_LOCAL_BASE,
  WS_REG_LOCAL_LOG2,
  WS_REGS,
  WS_REG_COUNTER_0 = 0x400 / 4,
  WS_REG_SETTING_0 = 0x800 / 4,
  WS_REG_MAP_0 = 0x40000 / 4,
} ws_register_e;

enum {
  WS_CONTROL_START = 1,
  WS_CONTROL_FLUSH_CODE = 2,
  WS_CONTROL_RESET = 4,
  WS_CONTROL_UNMAP = 8,
  WS_CONTROL_RETRY = 16,
};

enum { WS_GPU_RUNNING = 1, WS_GPU_FAULTED = 4, WS_GPU_REFUSED = 8, WS_GPU_MEMORY_ERROR = 16 };

// The low four bits of WS_REG_REFUSAL.
enum { WS_REFUSED_UNMAPPED = 2, WS_REFUSED_ATOMIC = 3 };

// A word of the memory map has a bit for each granule that is mapped, and above those, written.
enum { WS_MAP_GRANULES = 16 };

// On the serial link, registers lie above memory.
static inline uint32_t ws_register_address(uint32_t index) {
  return UINT32_C(0x80000000) + 4 * index;
}

#endif
