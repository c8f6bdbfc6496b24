// Places in the program's code: from a pc to its line, and from what the user types to pcs.
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/common/files.h"
#include "sim/common/launch_list.h"
#include "sim/runtime/debug/state.h"

// The image after this one, or for NULL the first. The kernels of a module are registered together.
static const ws_image_t *next_image(const ws_image_t *image) {
  if (image && image->next) return image->next;
  const ws_module_t *passed = NULL;
  const ws_function_t *function;
  for (size_t i = 0; (function = ws_function_at(i)); i++) {
    const ws_image_t *last = &function->module->image;
    while (last->next) last = last->next;
    if (last == image)
      passed = function->module;
    else if (!image || passed)
      return &function->module->image;
  }
  return NULL;
}

static pc_t pc_in(const ws_image_t *image, uint32_t offset) {
  return (pc_t)((image->code + offset) / WS_INSN_BYTES);
}

static ws_spot_t spot_in(const ws_image_t *image, uint32_t offset) {
  const ws_program_t *program = &image->program;
  const ws_line_t *line = ws_program_line_at(program, offset);
  bool known = line && line->line;
  return (ws_spot_t){pc_in(image, offset),
                     image,
                     offset,
                     ws_program_symbol_at(program, offset),
                     known ? program->files[line->file] : NULL,
                     known ? line->line : 0};
}

ws_spot_t ws_spot_at(pc_t pc) {
  for (const ws_image_t *image = NULL; (image = next_image(image));)
    if (pc - pc_in(image, 0) < image->program.code_count)
      return spot_in(image, (pc - pc_in(image, 0)) * WS_INSN_BYTES);
  return (ws_spot_t){.pc = pc};
}

static ws_spot_t start_of_kernel(const ws_warp_t *warp) {
  return ws_spot_at((pc_t)(ws_launch_of(warp)->launch.pc / WS_INSN_BYTES));
}

ws_spot_t ws_spot_here(void) {
  ws_warp_t warp;
  return ws_focus(&warp) ? ws_spot_at(ws_warp_pc(&warp)) : start_of_kernel(NULL);
}

ws_spot_t ws_spot_with_line(void) {
  ws_warp_t warp;
  ws_spot_t spot = ws_spot_here();
  if (!spot.file) spot = start_of_kernel(ws_focus(&warp) ? &warp : NULL);
  while (!spot.file && spot.image) spot = ws_spot_at(spot.pc + 1);
  return spot;
}

// ---- From locations to pcs ----

static bool is_named(const ws_symbol_t *symbol, const char *name) {
  if (!ws_symbol_is_code(symbol)) return false;
  char *plain = ws_demangle(symbol->name);
  bool named = strcmp(symbol->name, name) == 0 || ws_names_kernel(ws_text(name), plain);
  free(plain);
  return named;
}

// A flag for each instruction that starts a basic block.
static bool *find_leaders(const ws_program_t *program) {
  bool *leads = ws_alloc(program->code_count + 1, sizeof *leads);
  for (uint32_t i = 0; i < program->code_count; i++) {
    ws_insn_t insn = ws_isa_decode(program->code[i]);
    uint32_t target = (i * WS_INSN_BYTES + insn.imm) / WS_INSN_BYTES;
    if (insn.opcode == WS_OP_BRA && target < program->code_count) leads[target] = true;
    leads[i + 1] |= insn.opcode == WS_OP_BRA || insn.opcode == WS_OP_BRX ||
                    (insn.opcode == WS_OP_EXIT && insn.guard == WS_PT);
  }
  return leads;
}

// The compiler mixes the lines of a basic block, and moves parts of a line out of loops.
static void add_line(const ws_image_t *image, const ws_location_t *location, pc_t **pcs,
                     size_t *count) {
  const ws_program_t *program = &image->program;
  bool *leads = find_leaders(program), seen = false;
  for (uint32_t i = 0; i < program->code_count; i++) {
    const ws_line_t *line = ws_program_line_at(program, i * WS_INSN_BYTES);
    if (leads[i]) seen = false;
    if (seen || !line || line->line != location->number ||
        strcmp(program->files[line->file], location->name) != 0)
      continue;
    WS_APPEND(*pcs, *count, pc_in(image, i * WS_INSN_BYTES));
    seen = true;
  }
  free(leads);
}

size_t ws_location_pcs(const ws_location_t *location, pc_t **pcs) {
  size_t count = 0;
  *pcs = NULL;
  if (location->kind == WS_AT_ADDRESS) WS_APPEND(*pcs, count, (pc_t)location->number);
  for (const ws_image_t *image = NULL; (image = next_image(image));) {
    const ws_program_t *program = &image->program;
    if (location->kind == WS_AT_LINE) add_line(image, location, pcs, &count);
    for (uint32_t i = 0; location->kind == WS_AT_SYMBOL && i < program->symbol_count; i++)
      if (is_named(&program->symbols[i], location->name))
        WS_APPEND(*pcs, count, pc_in(image, program->symbols[i].offset));
  }
  return count;
}

// ---- From text to locations ----

// The file whose path ends so, or NULL.
static const char *find_source(ws_text_t name) {
  while (name.length > 2 && ws_starts_with(name.start, "./")) name = ws_text_skip(name, 2);
  for (const ws_image_t *image = NULL; (image = next_image(image));) {
    for (uint32_t i = 0; i < image->program.file_count; i++) {
      const char *path = image->program.files[i];
      size_t rest = strlen(path) - name.length;
      if (strlen(path) >= name.length && strncmp(path + rest, name.start, name.length) == 0 &&
          (rest == 0 || path[rest - 1] == '/'))
        return path;
    }
  }
  return NULL;
}

bool ws_line_parse(const char *text, const char **file, uint64_t *line) {
  const char *colon = strrchr(text, ':');
  if (!ws_text_number(ws_text_trim(ws_text(colon ? colon + 1 : text)), line) || *line > UINT32_MAX)
    return ws_reject("%s is not a line; give one as 12 or saxpy.cu:12", text);
  ws_text_t name = {text, colon ? (size_t)(colon - text) : 0};
  if (name.length > 2 && strchr("'\"", *text)) name = (ws_text_t){text + 1, name.length - 2};
  *file = colon ? find_source(name) : ws_spot_with_line().file;
  if (!*file && colon) return ws_reject("no kernel has code from a file %.*s", WS_TEXT_ARG(name));
  return *file || ws_reject("this kernel has no source lines; name an instruction, as in *0x40");
}

// As in gdb, a line without code stands for the next that has some.
static bool parse_line(const char *text, ws_location_t *location) {
  const char *file;
  uint64_t wanted, best = UINT64_MAX;
  if (!ws_line_parse(text, &file, &wanted)) return false;
  for (const ws_image_t *image = NULL; (image = next_image(image));) {
    const ws_program_t *program = &image->program;
    for (const ws_line_t *l = program->lines; l < program->lines + program->line_count; l++)
      if (l->line && l->line >= wanted && l->line < best &&
          strcmp(program->files[l->file], file) == 0)
        best = l->line;
  }
  if (best == UINT64_MAX)
    return ws_reject("%s has no device code at or after line %" PRIu64 "; host code is for gdb",
                     ws_base_name(file), wanted);
  *location = (ws_location_t){WS_AT_LINE, ws_format("%s", file), best};
  return true;
}

static bool parse_address(const char *text, ws_location_t *location) {
  ws_warp_t warp;
  const ws_image_t *image = start_of_kernel(ws_focus(&warp) ? &warp : NULL).image;
  uint64_t offset = 0, last = (image->program.code_count - 1) * (uint64_t)WS_INSN_BYTES;
  if (!*text) return ws_reject("an address must follow the *");
  if (!ws_evaluate_number(text, 0, UINT64_MAX, &offset)) return false;
  if (offset > last || offset % WS_INSN_BYTES)
    return ws_reject("no instruction is at 0x%" PRIx64
                     "; they are 16 bytes apart, up to 0x%" PRIx64,
                     offset, last);
  *location = (ws_location_t){WS_AT_ADDRESS, .number = pc_in(image, (uint32_t)offset)};
  return true;
}

static bool parse_symbol(const char *text, ws_location_t *location) {
  pc_t *pcs;
  *location = (ws_location_t){WS_AT_SYMBOL, .name = ws_format("%s", text)};
  size_t count = ws_location_pcs(location, &pcs);
  free(pcs);
  if (count) return true;
  free(location->name);
  ws_spelling_t spelling = {.word = ws_text(text)};
  ws_function_t *function;
  for (size_t i = 0; (function = ws_function_at(i)); i++)
    ws_spelling_offer(&spelling, ws_function_name(function));
  if (spelling.best)
    return ws_reject("there is no kernel %s; did you mean %s?", text, spelling.best);
  return ws_reject("there is no kernel or device function %s; if it is inlined, give its line",
                   text);
}

bool ws_location_parse(const char *text, ws_location_t *location) {
  const char *colon = strrchr(text, ':');
  if (!*text) return parse_address("$pc", location);
  if (ws_starts_with(text, "cycle ") || ws_starts_with(text, "cycle\t")) {
    *location = (ws_location_t){.kind = WS_AT_CYCLE};
    return ws_evaluate_number(text + strlen("cycle "), 0, INT64_MAX, &location->number);
  }
  if (*text == '*' || *text == '$' || (ws_starts_with(text, "0x") && !colon))
    return parse_address(text + (*text == '*'), location);
  bool is_line = isdigit((unsigned char)*text) || (colon && colon > text && colon[-1] != ':');
  return is_line ? parse_line(text, location) : parse_symbol(text, location);
}
