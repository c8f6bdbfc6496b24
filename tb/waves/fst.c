// A file is a series of sections, each a kind, a length and a body: the header, blocks of changes,
// the signals' widths, and their names. Fixed numbers are big-endian, and the others are LEB128.
#include "tb/waves/fst.h"

#include <errno.h>
#include <stdlib.h>
#include <zlib.h>

#include "tb/output.h"
#include "tb/waves/bytes.h"

enum { SECTION_HEADER = 0, SECTION_WIDTHS = 3, SECTION_NAMES = 4, SECTION_CHANGES = 8 };
enum { NAME_OF_WIRE = 16, NAME_OF_TEXT = 21, NAME_OF_SCOPE = 254, END_OF_SCOPE = 255 };
enum { UNIT_EXPONENT = -10, UNITS_PER_TICK = WS_FST_TICK_PS / 100 };
enum {
  BLOCK_BYTES = 16 << 20, // of changes, before compression
  LEAST_BLOCK_BYTES = 64 << 10,
  BLOCK_TICKS = 1 << 20,
  TICKS_BETWEEN_WEIGHINGS = 128,
  LEAST_COMPRESSED = 48, // bytes; anything shorter would only grow
};

typedef enum { NEVER_SET, UNKNOWN, KNOWN } knowledge_e;

typedef struct {
  uint32_t bits;
  knowledge_e knowledge;
  uint32_t last;      // the tick of its latest change, from the block's start
  ws_bytes_t value;   // text, or bits from the most significant on
  ws_bytes_t changes; // in this block
} signal_t;

struct ws_fst {
  ws_output_t output;
  ws_fst_state_t state;
  uint64_t room; // in the file
  z_stream zlib;

  signal_t *signals;
  uint32_t signal_count;
  uint64_t scope_count, name_count, block_count;
  ws_bytes_t names, scope; // the latter as a path, with a dot after each part
  ws_bytes_t tail;         // the last two sections; empty until the declarations end

  uint64_t first_tick;       // of the file
  uint64_t start, weighed;   // of the block, and when its size was last added up
  bool advanced;             // since the block began
  ws_bytes_t initial_values; // of the block, as digits
};

// ---- Numbers and sections ----

static void add_fixed(ws_bytes_t *to, uint64_t number) {
  for (int shift = 56; shift >= 0; shift -= 8) ws_bytes_add_byte(to, (uint8_t)(number >> shift));
}

static void add_number(ws_bytes_t *to, uint64_t number) {
  for (; number >= 0x80; number >>= 7) ws_bytes_add_byte(to, (uint8_t)(number | 0x80));
  ws_bytes_add_byte(to, (uint8_t)number);
}

static void add_signed(ws_bytes_t *to, int64_t number) {
  for (; number < -0x40 || number >= 0x40; number >>= 7)
    ws_bytes_add_byte(to, (uint8_t)(number | 0x80));
  ws_bytes_add_byte(to, (uint8_t)(number & 0x7f));
}

static void add_padded(ws_bytes_t *to, const char *text, size_t size) {
  memcpy(memset(ws_bytes_extend(to, size), 0, size), text, strlen(text));
}

static void release(ws_bytes_t *bytes) {
  free(bytes->data);
  *bytes = (ws_bytes_t){0};
}

static void move_bytes(ws_bytes_t *to, ws_bytes_t *from) {
  ws_bytes_add(to, from->data, from->size);
  release(from);
}

static void move_section(ws_bytes_t *to, uint8_t kind, ws_bytes_t *body) {
  ws_bytes_add_byte(to, kind);
  add_fixed(to, sizeof(uint64_t) + body->size);
  move_bytes(to, body);
}

// zlib fails only for want of memory.
static void start_zlib(z_stream *zlib, bool as_gzip) {
  enum { LEVEL = 3, WINDOW_BITS = 15, GZIP = 16, MEMORY_LEVEL = 6 };
  *zlib = (z_stream){0};
  if (deflateInit2(zlib, LEVEL, Z_DEFLATED, WINDOW_BITS + (as_gzip ? GZIP : 0), MEMORY_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    abort();
}

static ws_bytes_t deflated(z_stream *zlib, const ws_bytes_t *plain) {
  ws_bytes_t result = {0};
  deflateReset(zlib);
  zlib->next_in = plain->data;
  zlib->avail_in = (uInt)plain->size;
  zlib->avail_out = (uInt)deflateBound(zlib, plain->size);
  zlib->next_out = ws_bytes_extend(&result, zlib->avail_out);
  deflate(zlib, Z_FINISH);
  result.size -= zlib->avail_out;
  return result;
}

// Compressed if that is shorter, and otherwise a copy. A reader tells them apart by the size.
static ws_bytes_t packed(ws_fst_t *fst, const ws_bytes_t *plain) {
  ws_bytes_t result = {0};
  if (plain->size >= LEAST_COMPRESSED) result = deflated(&fst->zlib, plain);
  if (result.size && result.size < plain->size) return result;
  result.size = 0;
  ws_bytes_add(&result, plain->data, plain->size);
  return result;
}

static void write_out(ws_fst_t *fst, ws_bytes_t *bytes) {
  FILE *file = fst->output.stream;
  if (!fst->state.error && (fwrite(bytes->data, bytes->size, 1, file) != 1 || fflush(file) != 0))
    fst->state.error = errno;
  release(bytes);
}

// ---- Declarations ----

// Leaves scopes until the open one holds this path.
static void leave_scopes(ws_fst_t *fst, const char *path) {
  ws_bytes_t *scope = &fst->scope;
  while (scope->size && strncmp(path, (const char *)scope->data, scope->size) != 0) {
    ws_bytes_add_byte(&fst->names, END_OF_SCOPE);
    for (scope->size--; scope->size && scope->data[scope->size - 1] != '.';) scope->size--;
  }
}

// Returns the last part of the path.
static const char *enter_scopes(ws_fst_t *fst, const char *path) {
  const char *part = path + fst->scope.size;
  for (const char *dot; (dot = strchr(part, '.')); part = dot + 1) {
    ws_bytes_add(&fst->names, (uint8_t[]){NAME_OF_SCOPE, 0}, 2);
    ws_bytes_add(&fst->names, part, (size_t)(dot - part));
    ws_bytes_add(&fst->names, "\0", 2); // the name's end, and an empty name for its module
    ws_bytes_add(&fst->scope, part, (size_t)(dot + 1 - part));
    fst->scope_count++;
  }
  return part;
}

ws_signal_t ws_fst_declare(ws_fst_t *fst, const char *path, uint32_t bits, ws_signal_t alias) {
  leave_scopes(fst, path);
  const char *name = enter_scopes(fst, path);
  ws_bytes_add(&fst->names, (uint8_t[]){bits == WS_FST_TEXT ? NAME_OF_TEXT : NAME_OF_WIRE, 0}, 2);
  ws_bytes_add(&fst->names, name, strlen(name) + 1);
  add_number(&fst->names, bits);
  add_number(&fst->names, alias);
  fst->name_count++;
  if (alias) return alias;
  WS_APPEND(fst->signals, fst->signal_count, (signal_t){.bits = bits});
  memset(ws_bytes_extend(&fst->initial_values, bits), 'x', bits);
  return fst->signal_count;
}

// The names go last in the file, but their room is set aside first.
static void end_declarations(ws_fst_t *fst) {
  ws_bytes_t widths = {0}, body = {0};
  for (const signal_t *s = fst->signals; s < fst->signals + fst->signal_count; s++)
    add_number(&widths, s->bits == WS_FST_TEXT ? UINT32_MAX : s->bits);
  ws_bytes_t data = packed(fst, &widths);
  add_fixed(&body, widths.size);
  add_fixed(&body, fst->signal_count);
  move_bytes(&body, &data);
  move_section(&fst->tail, SECTION_WIDTHS, &body);
  release(&widths);

  leave_scopes(fst, "");
  z_stream gzip;
  start_zlib(&gzip, true);
  data = deflated(&gzip, &fst->names);
  deflateEnd(&gzip);
  add_fixed(&body, fst->names.size);
  move_bytes(&body, &data);
  move_section(&fst->tail, SECTION_NAMES, &body);
  release(&fst->names);
  fst->room -= fst->tail.size < fst->room ? fst->tail.size : fst->room;
}

// ---- Changes. Each begins with the ticks since the signal's last, above a few bits of kind. ----

static uint64_t ticks_since_last(const ws_fst_t *fst, signal_t *s, uint64_t tick) {
  uint64_t ticks = tick > fst->start + s->last ? tick - fst->start - s->last : 0;
  s->last += (uint32_t)ticks;
  return ticks;
}

static void add_change(const ws_fst_t *fst, signal_t *s, uint64_t tick) {
  uint64_t ticks = ticks_since_last(fst, s, tick);
  bool known = s->knowledge == KNOWN;
  if (s->bits == 1) {
    add_number(&s->changes, known ? ticks << 2 | (s->value.data[0] ? 2 : 0) : ticks << 4 | 3);
    return;
  }
  add_number(&s->changes, ticks << 1 | (!known && s->bits != WS_FST_TEXT));
  if (s->bits == WS_FST_TEXT) add_number(&s->changes, s->value.size);
  if (known)
    ws_bytes_add(&s->changes, s->value.data, s->value.size);
  else
    memset(ws_bytes_extend(&s->changes, s->bits), 'z', s->bits);
}

static bool holds(const signal_t *s, const void *value, size_t size) {
  return s->knowledge == KNOWN && s->value.size == size &&
         (size == 0 || memcmp(s->value.data, value, size) == 0);
}

static void set(ws_fst_t *fst, ws_signal_t signal, uint64_t tick, const void *value, size_t size) {
  signal_t *s = &fst->signals[signal - 1];
  if (holds(s, value, size)) return;
  s->knowledge = KNOWN;
  s->value.size = 0;
  ws_bytes_add(&s->value, value, size);
  add_change(fst, s, tick);
}

void ws_fst_set_bits(ws_fst_t *fst, ws_signal_t signal, uint64_t tick, const void *bytes) {
  uint32_t bits = fst->signals[signal - 1].bits, size = (bits + 7) / 8, spare = 8 * size - bits;
  const uint8_t *from = bytes;
  uint8_t value[WS_FST_MOST_BITS / 8];
  for (uint32_t i = 0; i < size; i++)
    value[size - 1 - i] = (uint8_t)(from[i] << spare | (i ? from[i - 1] >> (8 - spare) : 0));
  set(fst, signal, tick, value, size);
}

void ws_fst_set_digits(ws_fst_t *fst, ws_signal_t signal, uint64_t tick, const char *digits) {
  uint32_t bits = fst->signals[signal - 1].bits, size = (bits + 7) / 8;
  uint8_t value[WS_FST_MOST_BITS / 8];
  memset(value, 0, size);
  for (uint32_t i = 0; i < bits; i++) value[i / 8] |= (uint8_t)((digits[i] & 1) << (7 - i % 8));
  set(fst, signal, tick, value, size);
}

void ws_fst_set_text(ws_fst_t *fst, ws_signal_t signal, uint64_t tick, const char *text) {
  set(fst, signal, tick, text, strlen(text));
}

void ws_fst_set_unknown(ws_fst_t *fst, ws_signal_t signal, uint64_t tick) {
  signal_t *s = &fst->signals[signal - 1];
  if (s->knowledge == UNKNOWN) return;
  s->knowledge = UNKNOWN;
  s->value.size = 0;
  add_change(fst, s, tick);
}

bool ws_fst_differ(const ws_fst_t *fst, ws_signal_t a, ws_signal_t b) {
  const signal_t *first = &fst->signals[a - 1], *second = &fst->signals[b - 1];
  return first->knowledge == KNOWN && second->knowledge == KNOWN &&
         !holds(first, second->value.data, second->value.size);
}

ws_text_t ws_fst_text(const ws_fst_t *fst, ws_signal_t signal) {
  const ws_bytes_t *value = &fst->signals[signal - 1].value;
  return (ws_text_t){value->size ? (const char *)value->data : "", value->size};
}

// ---- A block: the values at its start, each signal's changes, an index to those, its times ----

static void add_initial_values(ws_fst_t *fst, ws_bytes_t *block) {
  ws_bytes_t data = packed(fst, &fst->initial_values);
  add_number(block, fst->initial_values.size);
  add_number(block, data.size);
  add_number(block, fst->signal_count);
  move_bytes(block, &data);
}

// Many signals change alike, above all those of the twins. Returns an earlier one with the same
// changes, or else 0 after entering this one in the hash table.
static ws_signal_t find_alike(const ws_fst_t *fst, ws_signal_t *table, size_t places,
                              ws_signal_t signal) {
  const ws_bytes_t *changes = &fst->signals[signal - 1].changes;
  size_t i = crc32(0, changes->data, (uInt)changes->size) % places;
  for (; table[i]; i = (i + 1) % places) {
    const ws_bytes_t *other = &fst->signals[table[i] - 1].changes;
    if (other->size == changes->size && memcmp(other->data, changes->data, other->size) == 0)
      return table[i];
  }
  table[i] = signal;
  return 0;
}

// In the index, an even number counts signals with no changes. An odd one is the distance from the
// last signal's changes to this one's, or if negative names the signal that this one is like.
static void add_changes(ws_fst_t *fst, ws_bytes_t *block) {
  size_t places = 2 * (size_t)fst->signal_count + 1, unchanged = 0;
  ws_signal_t *table = ws_alloc(places, sizeof *table);
  ws_bytes_t index = {0};
  add_number(block, fst->signal_count);
  size_t previous = block->size;
  ws_bytes_add_byte(block, 'Z');
  for (ws_signal_t signal = 1; signal <= fst->signal_count; signal++) {
    const ws_bytes_t *changes = &fst->signals[signal - 1].changes;
    unchanged += !changes->size;
    if (!changes->size) continue;
    if (unchanged) add_number(&index, 2 * unchanged);
    unchanged = 0;
    ws_signal_t alike = find_alike(fst, table, places, signal);
    add_signed(&index, 2 * (alike ? -(int64_t)alike : (int64_t)(block->size - previous)) + 1);
    if (alike) continue;
    previous = block->size;
    ws_bytes_t data = packed(fst, changes);
    add_number(block, data.size < changes->size ? changes->size : 0);
    move_bytes(block, &data);
  }
  if (unchanged) add_number(&index, 2 * unchanged);
  size_t index_size = index.size;
  move_bytes(block, &index);
  add_fixed(block, index_size);
  free(table);
}

// Every tick is listed, so that signals need not agree on which ones have changes.
static void add_times(ws_fst_t *fst, ws_bytes_t *block, uint64_t ticks) {
  ws_bytes_t times = {0};
  add_number(&times, fst->start * UNITS_PER_TICK);
  memset(ws_bytes_extend(&times, ticks - 1), UNITS_PER_TICK, ticks - 1);
  ws_bytes_t data = packed(fst, &times);
  size_t data_size = data.size;
  move_bytes(block, &data);
  add_fixed(block, times.size);
  add_fixed(block, data_size);
  add_fixed(block, ticks);
  release(&times);
}

static size_t weigh_changes(const ws_fst_t *fst) {
  size_t size = 0;
  for (uint32_t i = 0; i < fst->signal_count; i++) size += fst->signals[i].changes.size;
  return size;
}

static void write_block(ws_fst_t *fst, uint64_t end) {
  ws_bytes_t block = {0}, section = {0};
  add_fixed(&block, fst->start * UNITS_PER_TICK);
  add_fixed(&block, (end - 1) * UNITS_PER_TICK);
  add_fixed(&block, weigh_changes(fst));
  add_initial_values(fst, &block);
  add_changes(fst, &block);
  add_times(fst, &block, end - fst->start);
  move_section(&section, SECTION_CHANGES, &block);

  // A file with no block could not be read, so the first is written whatever its size.
  fst->state.full = fst->block_count && section.size > fst->room;
  if (fst->state.full) {
    release(&section);
    return;
  }
  fst->room -= section.size < fst->room ? section.size : fst->room;
  if (!fst->block_count++) fst->first_tick = fst->start;
  fst->state.end_tick = end - 1;
  write_out(fst, &section);
}

static void begin_block(ws_fst_t *fst, uint64_t tick) {
  uint8_t *digit = fst->initial_values.data;
  for (signal_t *s = fst->signals; s < fst->signals + fst->signal_count; s++) {
    release(&s->changes);
    s->last = 0;
    for (uint32_t i = 0; i < s->bits; i++)
      *digit++ = s->knowledge != KNOWN ? 'z' : s->value.data[i / 8] << i % 8 & 0x80 ? '1' : '0';
  }
  fst->start = fst->weighed = tick;
}

// The block reaches at least up to `end`.
static void end_block(ws_fst_t *fst, uint64_t end) {
  if (!fst->tail.size) end_declarations(fst);
  for (const signal_t *s = fst->signals; s < fst->signals + fst->signal_count; s++)
    if (fst->start + s->last >= end) end = fst->start + s->last + 1;
  if (!fst->state.full && !fst->state.error) write_block(fst, end);
  begin_block(fst, end);
}

void ws_fst_advance(ws_fst_t *fst, uint64_t tick) {
  fst->advanced = true;
  if (tick < fst->weighed + TICKS_BETWEEN_WEIGHINGS) return;
  fst->weighed = tick;
  size_t size = weigh_changes(fst);
  bool heavy = size >= BLOCK_BYTES || (size >= fst->room && size >= LEAST_BLOCK_BYTES);
  if (heavy || tick - fst->start >= BLOCK_TICKS) end_block(fst, tick);
}

void ws_fst_jump(ws_fst_t *fst, uint64_t tick) {
  if (fst->advanced) end_block(fst, fst->start);
  fst->advanced = false;
  if (tick > fst->start) fst->start = fst->weighed = tick;
}

ws_fst_state_t ws_fst_state(const ws_fst_t *fst) { return fst->state; }

// ---- Opening and closing ----

static void write_header(ws_fst_t *fst) {
  enum { WRITER_BYTES = 128, DATE_BYTES = 119 };
  const double byte_order_mark = 2.7182818284590452354;
  ws_bytes_t body = {0}, section = {0};
  add_fixed(&body, fst->first_tick * UNITS_PER_TICK);
  add_fixed(&body, fst->state.end_tick * UNITS_PER_TICK);
  ws_bytes_add(&body, &byte_order_mark, sizeof byte_order_mark);
  add_fixed(&body, BLOCK_BYTES);
  add_fixed(&body, fst->scope_count);
  add_fixed(&body, fst->name_count);
  add_fixed(&body, fst->signal_count);
  add_fixed(&body, fst->block_count);
  ws_bytes_add_byte(&body, (uint8_t)UNIT_EXPONENT);
  add_padded(&body, "warpstep", WRITER_BYTES);
  add_padded(&body, "", DATE_BYTES); // none, so that the same run gives the same file
  ws_bytes_add_byte(&body, 0);       // the language is Verilog
  add_fixed(&body, 0);               // an offset for all times
  move_section(&section, SECTION_HEADER, &body);
  if (fseek(fst->output.stream, 0, SEEK_SET) != 0 && !fst->state.error) fst->state.error = errno;
  write_out(fst, &section);
}

ws_fst_t *ws_fst_open(const char *path, uint64_t most_bytes) {
  ws_output_t output;
  if (!ws_output_open(&output, path)) return NULL;
  ws_fst_t *fst = ws_alloc(1, sizeof *fst);
  fst->output = output;
  start_zlib(&fst->zlib, false);
  write_header(fst); // for its room; the numbers come at the end
  fst->room = most_bytes - (uint64_t)ftell(output.stream);
  if (!fst->state.error) return fst;
  ws_fst_discard(fst);
  return NULL;
}

static void destroy(ws_fst_t *fst) {
  int error = fst->state.error;
  for (signal_t *s = fst->signals; s < fst->signals + fst->signal_count; s++) {
    release(&s->value);
    release(&s->changes);
  }
  free(fst->signals);
  release(&fst->names);
  release(&fst->scope);
  release(&fst->tail);
  release(&fst->initial_values);
  deflateEnd(&fst->zlib);
  free(fst);
  errno = error;
}

void ws_fst_discard(ws_fst_t *fst) {
  ws_output_discard(&fst->output);
  destroy(fst);
}

bool ws_fst_close(ws_fst_t *fst, uint64_t last_tick) {
  if (fst->advanced || !fst->block_count) end_block(fst, last_tick + 1);
  write_out(fst, &fst->tail);
  write_header(fst);
  if (fst->state.error)
    ws_output_discard(&fst->output);
  else if (!ws_output_commit(&fst->output))
    fst->state.error = errno;
  destroy(fst);
  return errno == 0;
}
