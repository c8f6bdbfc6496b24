#include "tb/waves/labels.h"

#include <stdio.h>
#include <string.h>

#include "cmodel/sm/ws_sm.h"
#include "cmodel/util/alloc.h"

#define N(prefix, name) [prefix##name] = #name
#define NAMES(...)                                                                                 \
  (const char *const[]){__VA_ARGS__}, WS_COUNT_OF(((const char *const[]){__VA_ARGS__}))

static const char *const opcodes[] = {
#define INSN(name, mnemonic, opcode, ...) [opcode] = (mnemonic),
#include "cmodel/isa/instructions.def"
};

// The first whose suffix fits is taken.
// clang-format off
static const ws_labels_t all_labels[] = {
  {".opcode", opcodes, WS_COUNT_OF(opcodes)},
  {".unit", ws_isa_unit_names, WS_UNIT_COUNT},
  {".origin", NAMES(N(FROM_, ZERO), N(FROM_, BANK), N(FROM_, REUSE), N(FROM_, IMM))},
  {".writer", NAMES(N(BY_, LANES), N(BY_, MEMORY), N(BY_, TENSOR), N(BY_, WARP), N(BY_, CONTROL))},
  {".redirect_o.state", NAMES(N(WARP_, IDLE), N(WARP_, RUNNING), N(WARP_, REDIRECTING),
                              N(WARP_, AT_BARRIER), N(WARP_, STUCK), N(WARP_, ENDING))},
  {"control.phase_q", NAMES(N(WS_CONTROL_, GATHER), N(WS_CONTROL_, DECIDE), N(WS_CONTROL_, SAVE),
                            N(WS_CONTROL_, PARK), N(WS_CONTROL_, CHOOSE), N(WS_CONTROL_, JOIN),
                            N(WS_CONTROL_, READY), N(WS_CONTROL_, GROUP), N(WS_CONTROL_, RELEASE),
                            N(WS_CONTROL_, FINISH))},
  {"block_manager.phase_q", NAMES(N(WS_MANAGER_, SCRUB), N(WS_MANAGER_, IDLE), N(WS_MANAGER_, SHAPE),
                                  N(WS_MANAGER_, FLUSH), N(WS_MANAGER_, FIT), N(WS_MANAGER_, PLACE),
                                  N(WS_MANAGER_, START), N(WS_MANAGER_, SETTLE))},
  {"cache.state_q", NAMES(N(CACHE_, IDLE), N(CACHE_, READ_TAG), N(CACHE_, COMPARE), N(CACHE_, FETCH),
                          N(CACHE_, ANSWER))},
  {".job.kind", NAMES(N(LSU_, NOTHING), N(LSU_, LOAD), N(LSU_, STORE), N(LSU_, ATOMIC), N(LSU_, COPY),
                      N(LSU_, COMMIT), N(LSU_, WAIT), N(LSU_, FENCE))},
  {".kind", NAMES(N(PEER_, JOIN), N(PEER_, ARRIVE), N(PEER_, LEAVE), N(PEER_, REQUEST),
                  N(PEER_, REPLY), N(PEER_, REFUSAL))},
  {".space", NAMES(N(SPACE_, GENERIC), N(SPACE_, GLOBAL), N(SPACE_, SHARED), N(SPACE_, LOCAL),
                   N(SPACE_, CONST))},
  {".target", NAMES(N(TARGET_, SHARED), N(TARGET_, GLOBAL), N(TARGET_, CONST), N(TARGET_, PEER))},
  {".op", NAMES(N(MEM_, READ), N(MEM_, WRITE), N(MEM_, ATOMIC))},
  {".atomic", NAMES(N(WS_ATOMIC_, ADD), N(WS_ATOMIC_, MIN), N(WS_ATOMIC_, MAX), N(WS_ATOMIC_, UMIN),
                    N(WS_ATOMIC_, UMAX), N(WS_ATOMIC_, INC), N(WS_ATOMIC_, DEC), N(WS_ATOMIC_, AND),
                    N(WS_ATOMIC_, OR), N(WS_ATOMIC_, XOR), N(WS_ATOMIC_, EXCH), N(WS_ATOMIC_, CAS),
                    N(WS_ATOMIC_, FADD), N(WS_ATOMIC_, HADD2), N(WS_ATOMIC_, BADD2),
                    N(WS_ATOMIC_, MBAR))},
  {".fault", NAMES(N(WS_FAULT_, NONE), N(WS_FAULT_, INSTRUCTION), N(WS_FAULT_, TRAP),
                   N(WS_FAULT_, MISALIGNED), N(WS_FAULT_, GLOBAL), N(WS_FAULT_, SHARED),
                   N(WS_FAULT_, LOCAL), N(WS_FAULT_, SPACE))},
};
// clang-format on

const ws_labels_t *ws_labels_of(const char *path) {
  size_t length = strlen(path);
  for (const ws_labels_t *l = all_labels; l < all_labels + WS_COUNT_OF(all_labels); l++)
    if (length >= strlen(l->suffix) && strcmp(path + length - strlen(l->suffix), l->suffix) == 0)
      return l;
  return NULL;
}

ws_label_t ws_label(const ws_labels_t *labels, uint32_t value) {
  ws_label_t label;
  if (value < labels->count && labels->names[value])
    snprintf(label.text, sizeof label.text, "%s", labels->names[value]);
  else
    snprintf(label.text, sizeof label.text, "%u", value);
  return label;
}

const char *ws_stall_label(uint32_t stall) {
  static const char *const names[] = {
#define STALL(name, key, ...) key,
#include "cmodel/sm/stalls.def"
  };
  return names[stall];
}

// An integer is seldom so large, and an address seldom in this range.
static bool looks_like_float(uint32_t word) {
  enum { BIAS = 127, REACH = 32 };
  uint32_t exponent = word >> 23 & 0xff;
  return exponent > BIAS - REACH && exponent < BIAS + REACH;
}

static void spell(char *text, size_t room, uint32_t word, bool is_float) {
  enum { SMALL = 1 << 20 };
  float real;
  memcpy(&real, &word, sizeof real);
  if (is_float) {
    int length = snprintf(text, room, "%.7g", (double)real);
    if (!strpbrk(text, ".en")) snprintf(text + length, room - (size_t)length, ".0");
  } else if (word + SMALL < 2 * SMALL) {
    snprintf(text, room, "%d", (int32_t)word);
  } else {
    snprintf(text, room, "0x%08x", word);
  }
}

ws_label_t ws_lanes_label(const uint32_t *lanes, uint32_t mask, bool floats) {
  enum { LANES_SHOWN = 4, LONGEST = 20 };
  ws_label_t label = {""};
  char *end = label.text;
  for (int shown = 0; mask && shown < LANES_SHOWN; mask &= mask - 1, shown++) {
    uint32_t word = lanes[ws_lowest(mask)];
    if (shown) end = stpcpy(end, ", ");
    spell(end, LONGEST, word, floats || looks_like_float(word));
    end += strlen(end);
  }
  if (mask) stpcpy(end, ", ...");
  return label;
}
