// The limits of a program in a file, which docs/assembly.md lists.
#ifndef WS_ASM_LIMITS_H
#define WS_ASM_LIMITS_H

#include "cmodel/isa/abi.h"

enum {
  WS_MOST_FILE_BYTES = 1 << 30,
  WS_MOST_INSTRUCTIONS = 1 << 23,
  WS_MOST_CONSTANT_BYTES = 1 << WS_CONST_BANK_BIT,
  WS_MOST_DATA_BYTES = 1 << 28, // of a variable's initialiser
  WS_MOST_ALIGN = 1 << 16,
  WS_MOST_PARAM_BYTES = 32764,
  WS_MOST_SHARED_BYTES = 228 << 10,
  WS_MOST_LOCAL_BYTES = 512 << 10,
  WS_MOST_REGISTERS = 255,
  WS_MOST_THREADS = 1024,
};
#define WS_MOST_VARIABLE_BYTES (INT64_C(1) << 40)

#endif
