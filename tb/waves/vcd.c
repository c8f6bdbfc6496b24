#include "tb/waves/vcd.h"

#include <stdlib.h>

// A code is a number in base 94, with its lowest digit first.
static size_t number_of(ws_text_t code) {
  size_t number = 0;
  while (code.length) number = number * 94 + (size_t)(code.start[--code.length] - '!') + 1;
  return number;
}

static ws_signal_t *place_of(ws_vcd_t *vcd, ws_text_t code) {
  size_t number = number_of(code);
  while (vcd->signal_count <= number) WS_APPEND(vcd->signals, vcd->signal_count, 0);
  return &vcd->signals[number];
}

static ws_text_t next_word(ws_text_t *line) {
  *line = ws_text_trim(*line);
  return ws_text_split(line, ' ');
}

// "wire 8 #a name [7:0] $end". Only what lies inside the SM is kept, and none of its wrapper.
static void declare(ws_vcd_t *vcd, ws_text_t line) {
  static const char instance[] = ".u_sm.";
  const char *scope = (const char *)vcd->scope.data, *end = scope + vcd->scope.size;
  const char *inside = scope ? memmem(scope, vcd->scope.size, instance, strlen(instance)) : NULL;
  uint64_t bits;
  if (!inside || !ws_text_is(next_word(&line), "wire")) return;
  if (!ws_text_number(next_word(&line), &bits) || bits > WS_FST_MOST_BITS) return;
  ws_signal_t *signal = place_of(vcd, next_word(&line));
  ws_text_t name = ws_text_trim((ws_text_t){line.start, line.length - strlen("$end")});
  ws_text_t block = ws_text_skip((ws_text_t){inside, (size_t)(end - inside)}, strlen(instance));
  bool of_instance = block.length > 2 && block.start[1] == '_';
  if (!ws_blocks_has(vcd->blocks, of_instance ? block : ws_text(WS_PORTS_BLOCK))) return;

  char *path =
      ws_format("sm%u%.*s%.*s", vcd->sm, (int)(end - inside), inside, (int)name.length, name.start);
  if (ws_text_is(name, "clk_i"))
    ws_fst_declare(vcd->fst, path, 1, vcd->clock);
  else
    *signal = ws_fst_declare(vcd->fst, path, (uint32_t)bits, *signal);
  free(path);
}

static void take_command(ws_vcd_t *vcd, ws_text_t line) {
  ws_text_t command = next_word(&line);
  ws_bytes_t *scope = &vcd->scope;
  if (ws_text_is(command, "$var")) {
    declare(vcd, line);
  } else if (ws_text_is(command, "$scope")) {
    next_word(&line);
    ws_text_t name = next_word(&line);
    ws_bytes_add(scope, name.start, name.length);
    ws_bytes_add_byte(scope, '.');
  } else if (ws_text_is(command, "$upscope")) {
    for (scope->size--; scope->size && scope->data[scope->size - 1] != '.';) scope->size--;
  }
}

static void change(const ws_vcd_t *vcd, const char *digits, ws_text_t code) {
  size_t number = number_of(code);
  if (number < vcd->signal_count && vcd->signals[number])
    ws_fst_set_digits(vcd->fst, vcd->signals[number], vcd->tick, digits);
}

// A change is "1#a" or "b00101101 #a". Verilator writes every digit.
static void take_line(ws_vcd_t *vcd, ws_text_t line) {
  char first = line.length ? line.start[0] : '#';
  if (first == '0' || first == '1') {
    change(vcd, line.start, ws_text_skip(line, 1));
  } else if (first == 'b') {
    ws_text_t digits = ws_text_split(&line, ' ');
    change(vcd, digits.start + 1, line);
  } else if (first == '$' || first == ' ') {
    take_command(vcd, line);
  }
}

void ws_vcd_take(void *self, const char *text, size_t length) {
  ws_vcd_t *vcd = self;
  const char *end = text + length;
  for (const char *stop; (stop = memchr(text, '\n', (size_t)(end - text))); text = stop + 1) {
    ws_text_t line = {text, (size_t)(stop - text)};
    if (vcd->line.size) {
      ws_bytes_add(&vcd->line, line.start, line.length);
      line = (ws_text_t){(const char *)vcd->line.data, vcd->line.size};
      vcd->line.size = 0;
    }
    take_line(vcd, line);
  }
  ws_bytes_add(&vcd->line, text, (size_t)(end - text));
}

void ws_vcd_free(ws_vcd_t *vcd) {
  free(vcd->line.data);
  free(vcd->scope.data);
  free(vcd->signals);
}
