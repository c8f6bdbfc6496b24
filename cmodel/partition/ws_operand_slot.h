// One operand position (a, b, c, or a rider's) of every collector entry, with its reuse cache.
//
// This twin keeps no lanes. The RTL reads a bank early or takes its reuse cache's copy, and catches
// what the result bus writes meanwhile, all so that a uop leaves with what its registers hold by
// then. Here they are read at that time, so lockstep checks the RTL's bypass against its purpose.
#ifndef WS_OPERAND_SLOT_H
#define WS_OPERAND_SLOT_H

#include "cmodel/partition/ws_register_file.h"

// Call after the register file's tick, with the uop's immediate in every lane of imm_i.
static inline void ws_operand_slot_dispatch(const ws_config_t *c, source_t source, beat_t beat,
                                            const lanes_t *imm_i, ws_register_file_t *banks_i,
                                            lanes_t *operand_o) {
  static const lanes_t zeros;
  const uint32_t *in_register = ws_register_file_register(banks_i, c, source.number, beat);
  const uint32_t *const from[] = {[FROM_ZERO] = zeros.lane,
                                  [FROM_BANK] = in_register,
                                  [FROM_REUSE] = in_register,
                                  [FROM_IMM] = imm_i->lane};
  memcpy(operand_o, from[source.origin], sizeof *operand_o);
}

#endif
