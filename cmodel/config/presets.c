// Builds the files of sim/configs into the library, so that no installed program looks for them.
#include "cmodel/config/config.h"

#define PRESETS(X)                                                                                 \
  X(toy)                                                                                           \
  X(lab)                                                                                           \
  X(mini)                                                                                          \
  X(tesla)                                                                                         \
  X(fermi) X(kepler) X(maxwell) X(pascal) X(volta) X(turing) X(ampere) X(ada) X(hopper) X(blackwell)

#define EMBED(name)                                                                                \
  __asm__(".pushsection .rodata\n"                                                                 \
          ".globl ws_preset_" #name "\n"                                                           \
          ".hidden ws_preset_" #name "\n"                                                          \
          "ws_preset_" #name ": .incbin \"sim/configs/" #name ".cfg\"\n"                           \
          ".byte 0\n"                                                                              \
          ".popsection");                                                                          \
  extern const char ws_preset_##name[];
PRESETS(EMBED)

#define ENTRY(name) {#name, ws_preset_##name},
const ws_preset_t ws_presets[] = {PRESETS(ENTRY){NULL, NULL}};
