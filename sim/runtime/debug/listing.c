// Source text and machine code, for `list` and `disassemble` and for every stop.
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cmodel/isa/disassemble.h"
#include "sim/common/files.h"
#include "sim/runtime/debug/state.h"

enum { LISTED_LINES = 10, MOST_SOURCE_BYTES = 64 << 20 };

// ---- Source text ----

// False if the file cannot be read, or is shorter. The last file is kept.
static bool source_line(const char *path, uint64_t number, ws_text_t *line) {
  static const char *kept_path;
  static char *kept;
  static size_t length;
  if (path != kept_path) {
    struct stat status;
    free(kept);
    kept_path = path;
    bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    kept = is_file ? ws_read_file(path, MOST_SOURCE_BYTES, &length) : NULL;
  }
  ws_text_t rest = ws_text_without_bom((ws_text_t){kept ? kept : "", kept ? length : 0});
  for (; number > 0 && rest.length; number--) *line = ws_text_line(&rest);
  return number == 0;
}

void ws_say_line(const char *indent, const ws_spot_t *spot) {
  if (!spot->file) return;
  ws_text_t text = ws_text("");
  text = source_line(spot->file, spot->line, &text) ? ws_text_trim(text) : ws_text("");
  ws_say("%s%s:%u%s%.*s\n", indent, ws_base_name(spot->file), spot->line, text.length ? "  " : "",
         (int)text.length, text.start);
}

static struct {
  const char *file; // NULL until something has been listed since the last stop
  uint64_t next;
} listing;

void ws_forget_listing(void) { listing.file = NULL; }

static bool first_spot(const char *text, ws_spot_t *spot) {
  ws_location_t location;
  if (!ws_location_parse(text, &location)) return false;
  pc_t *pcs;
  size_t count = ws_location_pcs(&location, &pcs);
  if (count) *spot = ws_spot_at(pcs[0]);
  free(pcs);
  free(location.name);
  return count || ws_reject("%s is no place in the code", text);
}

static bool find_line(const char *text, const char **file, uint64_t *line) {
  const char *colon = strrchr(text, ':');
  if (isdigit((unsigned char)*(colon ? colon + 1 : text)) && !ws_starts_with(text, "0x"))
    return ws_line_parse(text, file, line);
  ws_spot_t spot = ws_spot_with_line();
  if (*text && !first_spot(text, &spot)) return false;
  while (!spot.file && spot.image) spot = ws_spot_at(spot.pc + 1);
  *file = spot.file;
  *line = spot.line;
  return spot.file || ws_reject("this code has no source lines; `disassemble` shows it");
}

// Returns a copy of what comes before the last comma. A template's arguments are not split.
static char *split_range(const char *text, const char **last) {
  const char *comma = strrchr(text, ',');
  if (comma && strchr(comma, '>')) comma = NULL;
  *last = comma ? comma + 1 + strspn(comma + 1, " \t") : NULL;
  return ws_copy_text(text, comma ? (size_t)(comma - text) : strlen(text));
}

bool ws_do_list(const ws_request_t *request) {
  const char *end, *file = listing.file;
  char *start = split_range(request->repeated ? "" : request->argument, &end);
  uint64_t first = listing.next;
  bool goes_on = file && !*start, good = goes_on || find_line(start, &file, &first);
  free(start);
  uint64_t named = first;
  if (!goes_on && !end) first = first > LISTED_LINES / 2 ? first - LISTED_LINES / 2 : 1;
  uint64_t last = first + LISTED_LINES - 1;
  if (!good || (end && !ws_evaluate_number(end, first, UINT32_MAX, &last))) return false;

  ws_text_t text;
  if (!source_line(file, 1, &text)) return ws_reject("cannot read %s; has it moved?", file);
  if (!named || !source_line(file, named, &text))
    return ws_reject("%s has no line %" PRIu64, ws_base_name(file), named);
  ws_spot_t here = ws_spot_here();
  for (; first <= last && source_line(file, first, &text); first++)
    ws_say("%s%4" PRIu64 "  %.*s\n", here.file == file && here.line == first ? "=>" : "  ", first,
           (int)text.length, text.start);
  listing.file = file;
  listing.next = first;
  return true;
}

// ---- Machine code ----

void ws_say_instruction(pc_t pc) {
  ws_spot_t spot = ws_spot_at(pc);
  if (spot.image)
    ws_say("0x%04x  %s", spot.offset,
           ws_disassemble(spot.image->program.code[spot.offset / WS_INSN_BYTES], spot.offset).text);
  else
    ws_say("0x%" PRIx64 ", outside the program's code", (uint64_t)pc * WS_INSN_BYTES);
}

void ws_say_code(pc_t first, pc_t end) {
  ws_warp_t warp;
  pc_t here = ws_focus(&warp) ? ws_warp_pc(&warp) : 0;
  ws_spot_t last = {0};
  for (pc_t pc = first; pc < end; pc++) {
    ws_spot_t spot = ws_spot_at(pc);
    if (!spot.image) return;
    if (spot.file != last.file || spot.line != last.line) ws_say_line("", &spot);
    ws_say("  %s ", pc == here ? "=>" : "  ");
    ws_say_instruction(pc);
    ws_say("\n");
    last = spot;
  }
}

// Without an end, the whole of the kernel or function.
bool ws_do_disassemble(const ws_request_t *request) {
  const char *end;
  char *start = split_range(request->argument, &end);
  ws_spot_t spot;
  bool good = first_spot(start, &spot);
  free(start);
  if (!good) return false;
  uint64_t from = spot.offset, to = from + WS_INSN_BYTES;
  if (end && !ws_evaluate_number(end + (*end == '+'), 0, UINT32_MAX, &to)) return false;
  if (end && *end == '+') to += from;
  if (!end && spot.symbol) {
    from = spot.symbol->offset;
    to = from + spot.symbol->size;
  }
  pc_t base = spot.pc - spot.offset / WS_INSN_BYTES;
  ws_say_code(base + (pc_t)(from / WS_INSN_BYTES),
              base + (pc_t)((to + WS_INSN_BYTES - 1) / WS_INSN_BYTES));
  return true;
}
