#include "cmodel/config/readout.h"

#include <string.h>

uint32_t ws_readout_count(void) {
  uint32_t count = 0;
  for (const ws_setting_t *s = ws_settings; s->key; s++) count += *s->parameter != '\0';
  return count;
}

uint32_t ws_readout_hash(void) {
  uint32_t hash = 0;
  for (const ws_setting_t *s = ws_settings; s->key; s++)
    for (const char *c = s->key; *s->parameter && *c; c++) hash = hash * 31 + (uint8_t)*c;
  return hash;
}

bool ws_readout_apply(ws_config_t *config, const uint32_t *values) {
  for (const ws_setting_t *s = ws_settings; s->key; s++) {
    if (!*s->parameter) continue;
    if (*values < s->least || *values > s->most) return false;
    memcpy((char *)config + s->offset, values++, sizeof *values);
  }
  return true;
}

void ws_readout_write_package(FILE *out) {
  fprintf(out,
          "// The configuration, by index, for a host to read. Generated from\n"
          "// cmodel/config/settings.def by `make generate`.\n"
          "package ws_settings_pkg;\n"
          "  import ws_config_pkg::*;\n\n"
          "  localparam logic [31:0] SettingsHash = 32'h%08x;  // of the keys, in this order\n\n"
          "  function automatic int unsigned setting(logic [7:0] index);\n"
          "    case (index)\n",
          ws_readout_hash());
  uint32_t index = 0;
  for (const ws_setting_t *s = ws_settings; s->key; s++)
    if (*s->parameter) fprintf(out, "      %u: return %s;\n", index++, s->parameter);
  fputs("      default: return 0;\n    endcase\n  endfunction\nendpackage\n", out);
}
