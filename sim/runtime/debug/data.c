// The commands that print values: print, x, display, and info registers and args.
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/runtime/debug/state.h"

enum { ROW_COLUMNS = 88, MOST_EXAMINED = 65536 };

#define FORMATS "duxtfca"

// ---- Formats ----

// With as few digits as give the same value back.
static void put_real(ws_value_text_t *out, ws_value_t value) {
  double real = ws_value_real(value);
  for (int digits = 6; digits <= 17; digits++) {
    snprintf(out->text, sizeof out->text, "%.*g", digits, real);
    double back = strtod(out->text, NULL);
    if (value.type.bytes == 4 ? (float)back == (float)real : back == real) return;
  }
}

// A format shows the bits in its own way, and converts nothing.
ws_value_text_t ws_value_text(ws_value_t value, char format) {
  ws_value_text_t out = {""};
  if (value.is_pointer) value.type = (ws_scalar_t){WS_UNSIGNED, 8};
  uint32_t bytes = value.type.bytes;
  if (!format) format = "duf"[value.type.kind];
  if (format == 'u' && value.type.kind == WS_UNSIGNED && bytes == 8 && value.bits >> 40)
    format = 'x';
  uint64_t bits = ws_value_of((ws_scalar_t){WS_UNSIGNED, bytes}, value.bits).bits;
  if (format == 'f' && bytes >= 4) {
    put_real(&out, ws_value_of((ws_scalar_t){WS_REAL, bytes}, bits));
  } else if (format == 'x' || format == 'a') {
    snprintf(out.text, sizeof out.text, "0x%" PRIx64, bits);
  } else if (format == 't') {
    for (uint32_t i = 0; i < 8 * bytes; i++)
      out.text[i] = (char)('0' + (bits >> (8 * bytes - 1 - i) & 1));
  } else if (format == 'c' && bits < 128 && isprint((int)bits)) {
    snprintf(out.text, sizeof out.text, "'%c'", (int)bits);
  } else if (format == 'u') {
    snprintf(out.text, sizeof out.text, "%" PRIu64, bits);
  } else {
    snprintf(out.text, sizeof out.text, "%" PRId64,
             (int64_t)ws_value_of((ws_scalar_t){WS_SIGNED, bytes}, bits).bits);
  }
  return out;
}

static void say_label(uint64_t label, bool is_address) {
  if (!is_address)
    ws_say("  [%2" PRIu64 "]", label);
  else if (ws_is_shared_address(label) || label >> 32 == WS_LOCAL_WINDOW)
    ws_say("$%s+0x%04x:", ws_is_shared_address(label) ? "shared" : "local", (uint32_t)label);
  else
    ws_say("0x%" PRIx64 ":", label);
}

// Rows of 8, 4, 2 or 1 cells, each after the label of its first: `first` plus `stride` for each
// cell.
static void say_rows(const ws_value_text_t *cells, uint32_t count, bool addresses, uint64_t first,
                     uint32_t stride) {
  int width = 0;
  for (uint32_t i = 0; i < count; i++)
    if ((int)strlen(cells[i].text) > width) width = (int)strlen(cells[i].text);
  uint32_t row = 8;
  while (row > 1 && (int)row * (width + 2) > ROW_COLUMNS) row /= 2;
  for (uint32_t i = 0; i < count; i++) {
    if (i % row == 0) say_label(first + (uint64_t)i * stride, addresses);
    ws_say("  %*s%s", width, cells[i].text, i % row == row - 1 || i == count - 1 ? "\n" : "");
  }
}

// ---- print ----

static ws_scope_t chosen_thread(ws_warp_t *warp) {
  return (ws_scope_t){ws_focus(warp) ? warp : NULL, .lane = ws_debug.lane};
}

static void warn_if_accessing(const ws_scope_t *scope) {
  if (scope->warp && ws_warp_is_accessing(scope->warp))
    ws_say("The warp has accesses in flight; a store shows here once it has landed.\n");
}

// Prints those before the first that cannot be read.
static bool say_memory(ws_scope_t *scope, ws_value_t first, uint32_t count, char format,
                       bool addresses) {
  ws_value_text_t *cells = ws_alloc(count, sizeof *cells);
  uint32_t size = first.type.bytes, read = 0;
  for (ws_value_t v;
       read < count && ws_peek(first.address + (uint64_t)read * size, first.type, scope, &v);)
    cells[read++] = ws_value_text(v, format);
  say_rows(cells, read, addresses, addresses ? first.address : 0, addresses ? size : 1);
  free(cells);
  if (read == count) warn_if_accessing(scope);
  return read == count;
}

// A lane without a thread shows "-", and one in which the expression has no value "?".
static void say_lanes(const char *text, const ws_warp_t *warp, char format) {
  ws_value_text_t cells[WS_WARP_SIZE];
  thread_mask_t live = ws_warp_live(warp) ? ws_warp_live(warp) : ws_bit(ws_debug.lane);
  bool same = true, ahead = false;
  for (uint32_t lane = 0; lane < WS_WARP_SIZE; lane++) {
    ws_scope_t scope = {warp, .lane = lane};
    ws_value_t value;
    cells[lane] = (ws_value_text_t){"-"};
    if (!ws_has(live, lane)) continue;
    cells[lane] = ws_evaluate(text, &scope, &value, NULL) ? ws_value_text(value, format)
                                                          : (ws_value_text_t){"?"};
    same &= strcmp(cells[lane].text, cells[ws_lowest(live)].text) == 0;
    ahead |= scope.ahead;
  }
  const char *note = ahead ? "  (on its way to the register file)" : "";
  if (same) {
    ws_say("%s = %s in every lane%s\n", text, cells[ws_lowest(live)].text, note);
    return;
  }
  ws_say("%s =%s\n", text, note);
  say_rows(cells, WS_WARP_SIZE, false, 0, 1);
}

static void warn_if_incomplete(const ws_warp_t *warp) {
  if (ws_warp_in_flight(warp) && !ws_registers_of(warp)->complete)
    ws_say("The history ends before some results arrive; `info scoreboard` lists them.\n");
}

static bool check_format(const char *format) {
  return (strlen(format) <= 1 && strchr(FORMATS, *format)) ||
         ws_reject("/%s is no format; they are d, u, x, t, f and c", format);
}

static bool print(const char *text, char format) {
  ws_warp_t warp;
  ws_scope_t scope = chosen_thread(&warp);
  ws_value_t value;
  uint32_t count;
  if (!ws_evaluate(text, &scope, &value, &count)) return false;
  if (strchr(text, '@')) {
    ws_say("%s =\n", text);
    return say_memory(&scope, value, count, format, false);
  }
  if (scope.by_lane && scope.warp) {
    say_lanes(text, &warp, format);
    warn_if_incomplete(&warp);
  } else {
    ws_say("%s = %s\n", text, ws_value_text(value, format).text);
  }
  if (value.in_memory) warn_if_accessing(&scope);
  return true;
}

bool ws_do_print(const ws_request_t *request) {
  return check_format(request->format) && print(request->argument, *request->format);
}

// ---- x ----

static bool examine_code(const char *text, uint32_t count) {
  ws_location_t location;
  char *place = ws_format("*%s", *text ? text : "$pc");
  bool good = ws_location_parse(place, &location);
  free(place);
  if (good) ws_say_code((pc_t)location.number, (pc_t)location.number + count);
  return good;
}

// As in gdb, the format and size stay for the next time, which may go on from where this one ends.
bool ws_do_examine(const ws_request_t *request) {
  static char format = 'x';
  static ws_value_t next = {.type = {WS_UNSIGNED, 4}};
  static const char sizes[] = "bhwg";
  char *letters;
  unsigned long count = strtoul(request->format, &letters, 10);
  if (letters == request->format) count = 1;
  if (count < 1 || count > MOST_EXAMINED)
    return ws_reject("the count must be from 1 to %d", MOST_EXAMINED);
  if (strchr(letters, 'i')) return examine_code(request->argument, (uint32_t)count);
  if (letters[strspn(letters, FORMATS "bhwg")])
    return ws_reject("/%s is no format; give a count, one of d u x t f c i, and one of b h w g",
                     request->format);
  if (strchr(letters, 'f') && next.type.bytes < 4) next.type.bytes = 4;
  for (; *letters; letters++) {
    if (strchr(sizes, *letters))
      next.type.bytes = ws_bit((uint32_t)(strchr(sizes, *letters) - sizes));
    else
      format = *letters;
  }
  bool goes_on = request->repeated || !*request->argument;
  if (goes_on && !next.in_memory) return ws_reject("say where, as in `x/8fw $arg0`");
  if (!goes_on && !ws_evaluate_number(request->argument, 0, UINT64_MAX, &next.address))
    return false;
  ws_warp_t warp;
  ws_scope_t scope = chosen_thread(&warp);
  next.in_memory = say_memory(&scope, next, (uint32_t)count, format, true);
  next.address += count * next.type.bytes;
  return next.in_memory;
}

// ---- display ----

// Each is kept as its format's letter or a space, and then its expression.
static void show_display(size_t index) {
  const char *display = ws_debug.displays.items[index];
  if (!*display) return;
  ws_say("%zu: ", index + 1);
  if (!print(display + 1, *display == ' ' ? '\0' : *display))
    ws_say("%s: %s\n", display + 1, ws_debug.error);
}

void ws_show_displays(void) {
  for (size_t i = 0; i < ws_debug.displays.count; i++) show_display(i);
}

bool ws_do_display(const ws_request_t *request) {
  ws_value_t value;
  uint32_t count;
  if (!*request->argument) {
    ws_show_displays();
    return true;
  }
  if (!check_format(request->format) ||
      !ws_evaluate(request->argument, &(ws_scope_t){.dry = true}, &value, &count))
    return false;
  ws_words_addf(&ws_debug.displays, "%c%s", *request->format ? *request->format : ' ',
                request->argument);
  show_display(ws_debug.displays.count - 1);
  return true;
}

bool ws_do_undisplay(const ws_request_t *request) {
  uint64_t number = 0;
  if (!ws_debug.displays.count) return ws_reject("nothing is displayed");
  if (!ws_evaluate_number(request->argument, 1, ws_debug.displays.count, &number)) return false;
  if (number)
    *ws_debug.displays.items[number - 1] = '\0';
  else
    ws_words_free(&ws_debug.displays);
  return true;
}

// ---- info ----

static bool print_each(const char *names) {
  ws_words_t words = {0};
  bool good = ws_words_split(&words, names, WS_BLANKS ",") || ws_reject("a quote is not closed");
  for (size_t i = 0; good && i < words.count; i++) good = print(words.items[i], '\0');
  ws_words_free(&words);
  return good;
}

bool ws_info_registers(const ws_request_t *request) {
  ws_warp_t warp;
  if (*request->argument) return print_each(request->argument);
  if (!ws_need_focus(&warp)) return false;
  const ws_registers_t *registers = ws_registers_of(&warp);
  ws_say("Lane %u of warp %u; `print $r0` shows every lane.\n", ws_debug.lane, warp.slot);
  for (uint32_t i = 0; i < ws_launch_of(&warp)->launch.registers; i++) {
    uint32_t word = registers->r[i][ws_debug.lane];
    ws_value_t value = ws_value_of((ws_scalar_t){WS_SIGNED, 4}, word);
    ws_say("r%-3u 0x%08x %12s %15s\n", i, word, ws_value_text(value, 'd').text,
           ws_value_text(value, 'f').text);
  }
  for (uint32_t i = 0; i < WS_PT; i++)
    ws_say("p%-3u %-10u holds in lanes 0x%08x\n", i, ws_has(registers->p[i], ws_debug.lane),
           registers->p[i] & ws_warp_live(&warp));
  warn_if_incomplete(&warp);
  return true;
}

bool ws_info_args(const ws_request_t *request) {
  (void)request;
  ws_warp_t warp;
  ws_scope_t scope = chosen_thread(&warp);
  const ws_kernel_t *kernel = &ws_function_symbol(ws_launch_of(scope.warp)->function)->kernel;
  if (!kernel->param_count) ws_say("The kernel has no parameters.\n");
  for (uint32_t i = 0; i < kernel->param_count; i++) {
    char name[16];
    ws_value_t value;
    snprintf(name, sizeof name, "$arg%u", i);
    if (!ws_look_up(ws_text(name), &scope, &value)) return false;
    uint32_t size = kernel->params[i].size;
    const ws_allocation_t *target =
        ws_store_find(ws_runtime.memory, value.bits - ws_runtime.memory->window_base);
    ws_say("%s = %s", name, ws_value_text(value, 0).text);
    if (size != value.type.bytes)
      ws_say("  (the address of its %u bytes)", size);
    else if (target)
      ws_say("  (in an allocation of %" PRIu64 " bytes)", target->size);
    else if (size >= 4 && (uint64_t)llabs((int64_t)value.bits) >> (8 * size - 8))
      ws_say("  (as a %s, %s)", size == 4 ? "float" : "double", ws_value_text(value, 'f').text);
    ws_say("\n");
  }
  return true;
}
