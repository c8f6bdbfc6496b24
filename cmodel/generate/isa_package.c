// Writes rtl/pkg/ws_isa_pkg.sv: the instruction set, as the RTL sees it.
#include <ctype.h>

#include "cmodel/generate/generate.h"
#include "cmodel/isa/isa.h"
#include "cmodel/util/alloc.h"

typedef struct {
  char text[64];
} name_t;

static name_t lower_case(const char *name) {
  name_t out = {""};
  for (size_t i = 0; name[i] && i + 1 < sizeof out.text; i++) out.text[i] = (char)tolower(name[i]);
  return out;
}

// An enum is written as its opening, its members and its closing.
static void open_enum(FILE *out, int bits) {
  fprintf(out, "\n  typedef enum logic [%d:0] {", bits - 1);
}

static void member(FILE *out, bool first, const char *prefix, const char *name, uint32_t value) {
  fprintf(out, "%s\n    %s_%s = %u", first ? "" : ",", prefix, name, value);
}

static void close_enum(FILE *out, const char *name) { fprintf(out, "\n  } %s_e;\n", name); }

static void write_opcodes(FILE *out) {
  open_enum(out, 8);
  fputs("\n    OP_NONE = 8'h00", out);
  for (unsigned opcode = 0; opcode <= UINT8_MAX; opcode++) {
    const char *name = ws_isa_info((uint8_t)opcode)->name;
    if (name) fprintf(out, ",\n    OP_%s = 8'h%02x", name, opcode);
  }
  close_enum(out, "opcode");

  open_enum(out, 4);
  for (uint32_t unit = 0; unit < WS_UNIT_COUNT; unit++)
    member(out, unit == 0, "UNIT", ws_isa_unit_names[unit], unit);
  close_enum(out, "unit");
}

static void write_choices(FILE *out, ws_mod_e field) {
  const ws_mod_info_t *mod = &ws_isa_mods[field];
  bool first = true;
  open_enum(out, mod->bits);
  for (const ws_choice_t *choice = ws_isa_choices; choice->name; choice++) {
    if (choice->field != field) continue;
    member(out, first, mod->name, choice->name, choice->value);
    first = false;
  }
  close_enum(out, lower_case(mod->name).text);
}

static void write_field(FILE *out, ws_mod_e field) {
  const ws_mod_info_t *mod = &ws_isa_mods[field];
  name_t name = lower_case(mod->name);
  bool choices = mod->style == WS_STYLE_SUFFIX;
  if (choices) write_choices(out, field);
  fprintf(out, "\n  // %s\n  function automatic ", mod->meaning);
  if (choices)
    fprintf(out, "%s_e", name.text);
  else if (mod->bits > 1)
    fprintf(out, "logic [%d:0]", mod->bits - 1);
  else
    fputs("logic", out);
  fprintf(out, " mod_%s(mods_t mods);\n    return ", name.text);
  if (choices)
    fprintf(out, "%s_e'(%d'(mods >> %d));", name.text, mod->bits, mod->lsb);
  else
    fprintf(out, "%d'(mods >> %d);", mod->bits, mod->lsb);
  fputs("\n  endfunction\n", out);
}

static void write_stalls(FILE *out) {
  static const char *const names[] = {
#define STALL(name, ...) #name,
#include "cmodel/sm/stalls.def"
  };
  open_enum(out, 4);
  for (uint32_t i = 0; i < WS_COUNT_OF(names); i++) member(out, i == 0, "STALL", names[i], i);
  close_enum(out, "stall");
  fprintf(out, "  localparam int unsigned Stalls = %zu;\n", WS_COUNT_OF(names));
}

static void write_counters(FILE *out) {
  static const char *const names[] = {
#define COUNTER(name, ...) #name,
#include "cmodel/sm/counters.def"
  };
  open_enum(out, 8);
  for (uint32_t i = 0; i < WS_COUNT_OF(names); i++) member(out, i == 0, "COUNTER", names[i], i);
  close_enum(out, "counter");
  fprintf(out, "  localparam int unsigned Counters = %zu;\n", WS_COUNT_OF(names));
}

static const char types[] =
    "\n"
    "  typedef enum logic [1:0] {IMM_NONE, IMM_VALUE, IMM_CONST0, IMM_CONST1} imm_kind_e;\n"
    "  typedef logic [31:0] mods_t;\n"
    "\n"
    "  // The 128-bit word. cmodel/isa/isa.h describes the fields, here and below.\n"
    "  typedef struct packed {\n"
    "    mods_t           mods;\n"
    "    logic [31:0]     imm;\n"
    "    logic [7:0]      re;\n"
    "    logic [2:0][7:0] rs;  // [0] is a\n"
    "    logic [7:0]      rd;\n"
    "    logic [1:0]      imm_source;\n"
    "    imm_kind_e       imm_kind;\n"
    "    logic            ps_not;\n"
    "    logic [2:0]      ps;\n"
    "    logic            reserved;\n"
    "    logic [2:0]      pd;\n"
    "    logic            guard_not;\n"
    "    logic [2:0]      guard;\n"
    "    opcode_e         opcode;\n"
    "  } insn_t;\n"
    "\n"
    "  typedef struct packed {\n"
    "    logic ordered, hold, fence, redirect, target, offset, e, pq, ps, pd;\n"
    "  } traits_t;\n"
    "\n"
    "  typedef struct packed {\n"
    "    logic            known;\n"
    "    unit_e           unit;\n"
    "    traits_t         traits;\n"
    "    logic [2:0]      d;  // registers in the result\n"
    "    logic [2:0][2:0] s;  // and in each source; [0] is a\n"
    "  } op_info_t;\n";

static const char *size_text(uint8_t size) {
  static const char *const texts[] = {
      "3'd0",
      "3'd1",
      "3'd2",
      "3'd3",
      "3'd4",
      [WS_SIZE_W] = "wide",
      [WS_SIZE_TO] = "to",
      [WS_SIZE_FROM] = "from",
  };
  return texts[size];
}

static void write_op_info(FILE *out) {
  fputs("\n"
        "  function automatic op_info_t op_info(opcode_e opcode, mods_t mods);\n"
        "    logic [2:0] wide, to, from;\n"
        "    wide = mod_width(mods) == WIDTH_B128 ? 3'd4 :"
        " mod_width(mods) == WIDTH_B64 ? 3'd2 : 3'd1;\n"
        "    to = mod_to(mods) >= TO_U64 ? 3'd2 : 3'd1;\n"
        "    from = mod_from(mods) >= FROM_U64 ? 3'd2 : 3'd1;\n"
        "    // The columns: known, unit, traits, d, c, b, a.\n"
        "    case (opcode)\n",
        out);
  for (unsigned opcode = 0; opcode <= UINT8_MAX; opcode++) {
    const ws_op_info_t *info = ws_isa_info((uint8_t)opcode);
    if (!info->name) continue;
    fprintf(out, "      OP_%s: return {1'b1, UNIT_%s, 10'h%03x, %s, %s, %s, %s};\n", info->name,
            ws_isa_unit_names[info->unit], info->traits, size_text(info->sizes.d),
            size_text(info->sizes.s[2]), size_text(info->sizes.s[1]), size_text(info->sizes.s[0]));
  }
  fputs("      default: return '0;\n    endcase\n  endfunction\n", out);
}

void ws_write_isa_package(FILE *out) {
  fputs("// The instruction set. `make generate` writes this file from the tables in cmodel/isa\n"
        "// and from cmodel/sm/*.def; change those, and not this.\n"
        "package ws_isa_pkg;\n",
        out);
  write_opcodes(out);
  fputs(types, out);
  for (ws_mod_e field = 0; field < WS_MOD_COUNT; field++) write_field(out, field);
  write_op_info(out);
  write_stalls(out);
  write_counters(out);
  fputs("endpackage\n", out);
}
