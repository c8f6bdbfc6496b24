// One operand position (a, b, c, or a rider's) of every collector entry, with its reuse cache.
//
// This twin keeps no lanes. The RTL reads a bank early or takes its reuse cache's copy, and catches
// what the result bus writes meanwhile, all so that a uop leaves with what its registers hold by
// then. Here they are read at that time, so lockstep checks the RTL's bypass against its purpose.
#ifndef WS_OPERAND_SLOT_H
#define WS_OPERAND_SLOT_H

#include "cmodel/partition/ws_register_file.h"

// Call after the register file's tick.
static inline void ws_operand_slot_dispatch(const ws_config_t *c, source_t source,
                                            const uop_t *uop_i, ws_register_file_t *banks_i,
                                            lanes_t *operand_o) {
  lanes_t row;
  memcpy(&row, ws_register_file_register(banks_i, c, source.number, uop_i->beat), sizeof row);
  uint32_t in_register = ws_word_if((source.origin == FROM_BANK) | (source.origin == FROM_REUSE));
  uint32_t imm = uop_i->imm & ws_word_if(source.origin == FROM_IMM);
  WS_EACH_WORD (l) operand_o->lane[l] = (row.lane[l] & in_register) | imm;
}

#endif
