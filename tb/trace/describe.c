#include "tb/trace/describe.h"

#include <stdlib.h>
#include <string.h>

ws_description_t ws_describe_name(const char *text, ws_escape_e as) {
  char start[WS_TRACE_TEXT + 1];
  snprintf(start, sizeof start, "%s", text);
  char *escaped = ws_escaped(start, as);
  ws_description_t label;
  snprintf(label.text, sizeof label.text, "%s%s", escaped, text[strlen(start)] ? "..." : "");
  free(escaped);
  return label;
}

ws_description_t ws_describe_place(const ws_kernel_profile_t *kernel, pc_t pc, ws_escape_e as) {
  const ws_program_t *program = kernel->launch.program;
  uint64_t index = ws_profile_index(kernel, pc);
  if (index >= program->code_count) return ws_describe_name("outside the program", as);
  const ws_line_t *line = ws_program_line_at(program, (uint32_t)index * WS_INSN_BYTES);
  if (!line || !line->line) {
    const ws_symbol_t *symbol = ws_program_symbol_at(program, (uint32_t)index * WS_INSN_BYTES);
    return ws_describe_name(symbol ? symbol->name : "no source", as);
  }
  const char *path = program->files[line->file], *slash = strrchr(path, '/');
  ws_description_t label = ws_describe_name(slash ? slash + 1 : path, as);
  size_t used = strlen(label.text);
  snprintf(label.text + used, sizeof label.text - used, ":%u", line->line);
  return label;
}

ws_description_t ws_describe_instruction(const ws_kernel_profile_t *kernel, pc_t pc) {
  const ws_program_t *program = kernel->launch.program;
  uint64_t index = ws_profile_index(kernel, pc);
  ws_description_t label;
  strcpy(label.text, "no instruction");
  if (index >= program->code_count) return label;
  uint32_t offset = (uint32_t)index * WS_INSN_BYTES;
  snprintf(label.text, sizeof label.text, "0x%04x: %s", offset,
           ws_disassemble(program->code[index], offset).text);
  return label;
}
