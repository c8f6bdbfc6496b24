#include "sim/library/twin.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cmodel/util/alloc.h"
#include "sim/asm/asm.h"

warpstep_twin_t *warpstep_twin_open(const char *name, const char *config, const char *settings) {
  const ws_block_t *block = ws_blocks;
  while (block->name && strcmp(block->name, name) != 0) block++;
  if (!block->name) {
    ws_library_fail("no twin is named %s; libwarpstep.h lists them", name);
    return NULL;
  }
  ws_config_t chosen;
  if (!ws_library_config(&chosen, config, settings)) return NULL;
  warpstep_twin_t *twin = ws_alloc(1, sizeof *twin);
  *twin = (warpstep_twin_t){block, chosen, .state = ws_alloc(1, block->state_bytes)};
  block->add_ports(twin);
  return twin;
}

void warpstep_twin_close(warpstep_twin_t *twin) {
  if (!twin) return;
  for (size_t i = 0; i < twin->port_count; i++) free(twin->ports[i].name);
  free(twin->ports);
  free(twin->state);
  free(twin);
}

const char *warpstep_twin_port(const warpstep_twin_t *twin, int index) {
  return index >= 0 && (size_t)index < twin->port_count ? twin->ports[index].name : NULL;
}

static const ws_port_t *find_port(const warpstep_twin_t *twin, const char *name) {
  for (size_t i = 0; i < twin->port_count; i++)
    if (strcmp(twin->ports[i].name, name) == 0) return &twin->ports[i];
  ws_library_fail("%s has no port %s; warpstep_twin_port lists them", twin->block->name, name);
  return NULL;
}

bool warpstep_twin_set(warpstep_twin_t *twin, const char *name, uint64_t value) {
  const ws_port_t *port = find_port(twin, name);
  if (!port) return false;
  if (!port->is_input) return ws_library_fail("%s is an output of %s", name, twin->block->name);
  if (value > port->most)
    return ws_library_fail("%s of %s holds at most %" PRIu64 ", not %" PRIu64, name,
                           twin->block->name, port->most, value);
  *port->value = value;
  return true;
}

bool warpstep_twin_get(warpstep_twin_t *twin, const char *name, uint64_t *value) {
  const ws_port_t *port = find_port(twin, name);
  if (!port || !twin->block->eval(twin)) return false;
  *value = *port->value;
  return true;
}

void warpstep_twin_tick(warpstep_twin_t *twin) {
  if (twin->block->tick && twin->block->eval(twin)) twin->block->tick(twin);
}

bool warpstep_encode(const char *instruction, uint32_t *opcode, uint32_t *mods) {
  char *text = ws_format(".code; %s", instruction);
  ws_program_t program = {0};
  ws_asm_error_t error = {"give one instruction"};
  bool one =
      ws_assemble(text, strlen(text), "instruction", &program, &error) && program.code_count == 1;
  if (one) {
    ws_insn_t insn = ws_isa_decode(program.code[0]);
    *opcode = insn.opcode;
    *mods = insn.mods;
  }
  ws_program_free(&program);
  free(text);
  return one || ws_library_fail("%s", error.text);
}
