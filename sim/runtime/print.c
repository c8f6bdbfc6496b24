#include "sim/runtime/print.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/compiler/device_abi.h"
#include "sim/runtime/progress.h"

// Our records hold their strings, where CUDA's hold pointers, so they need more room.
enum { ROOM_FACTOR = 8, MOST_ROOM = 1 << 30, ITEM = 8, MOST_HELD = 16 << 20 };

static uint64_t spares[WS_MAX(concurrent_kernels)];
static size_t spare_count;
static FILE *held; // what has been collected and not yet passed on
static char *held_text;
static size_t held_size;

uint64_t ws_print_take_buffer(void) {
  if (spare_count) return spares[--spare_count];
  size_t limit = ws_runtime.context.print_bytes;
  uint64_t spare = (ws_runtime.memory->capacity - ws_runtime.memory->used) / 2;
  uint64_t capacity = limit < MOST_ROOM / ROOM_FACTOR ? limit * ROOM_FACTOR : MOST_ROOM;
  if (capacity > spare) capacity = spare;
  ws_print_buffer_t header = {.capacity = capacity};
  uint64_t address = ws_must_allocate(WS_ALLOC_INTERNAL, sizeof header + capacity);
  ws_store_write(ws_runtime.memory, address, &header, sizeof header);
  return address;
}

void ws_print_discard_buffer(void) {
  while (spare_count) ws_store_free(ws_runtime.memory, spares[--spare_count]);
}

// The items of a record. A faulty kernel may have written anything, so reading never leaves it.
typedef struct {
  const char *next, *end;
} items_t;

static uint64_t take_number(items_t *items) {
  uint64_t number = 0;
  if (items->end - items->next < ITEM) return 0;
  memcpy(&number, items->next, ITEM);
  items->next += ITEM;
  return number;
}

static const char *take_string(items_t *items) {
  const char *string = items->next;
  size_t room = (size_t)(items->end - string), length = strnlen(string, room);
  if (length == room) return "";
  items->next += (length / ITEM + 1) * ITEM;
  return string;
}

// Rewrites a conversion's flags, width and precision for the host's printf, with each * filled in
// and the length letters left out. Returns how much of the format they were.
static size_t read_flags(const char *format, items_t *items, char *spec, size_t room) {
  size_t count = strspn(format, "-+ #0123456789.*hlLjzt"), length = 1;
  spec[0] = '%';
  for (size_t i = 0; i < count && length + 16 < room; i++) {
    if (format[i] != '*') {
      if (!strchr("hlLjzt", format[i])) spec[length++] = format[i];
      continue;
    }
    int32_t value = (int32_t)take_number(items);
    if (value < 0 && spec[length - 1] == '.')
      length--; // as if there were no precision
    else
      length += (size_t)snprintf(spec + length, room - length, "%" PRId32, value);
  }
  spec[length] = '\0';
  return count;
}

static unsigned bits_of(const char *flags, size_t count) {
  unsigned bits = 32;
  for (size_t i = 0; i < count; i++) {
    if (strchr("lLjzt", flags[i])) return 64;
    if (flags[i] == 'h' && bits > 8) bits /= 2;
  }
  return bits;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" // the conversion is checked against its item
static bool print_item(FILE *out, const char *flags, char letter, unsigned bits, items_t *items) {
  if (!strchr("sdiouxXcpaAeEfFgG", letter)) return false;
  char *spec = ws_format("%s%s%c", flags, strchr("diouxX", letter) ? "ll" : "", letter);
  if (letter == 's') {
    fprintf(out, spec, take_string(items));
  } else {
    union {
      uint64_t bits;
      double real;
      void *pointer;
    } item = {take_number(items)};
    uint64_t high = item.bits << (64 - bits);
    if (strchr("di", letter))
      fprintf(out, spec, (long long)high >> (64 - bits));
    else if (strchr("ouxX", letter))
      fprintf(out, spec, (unsigned long long)high >> (64 - bits));
    else if (letter == 'c')
      fprintf(out, spec, (int)item.bits);
    else if (letter == 'p')
      fprintf(out, spec, item.pointer);
    else
      fprintf(out, spec, item.real);
  }
  free(spec);
  return true;
}
#pragma GCC diagnostic pop

static void print_formatted(FILE *out, items_t items) {
  for (const char *format = take_string(&items); *format; format++) {
    if (*format != '%') {
      fputc(*format, out);
      continue;
    }
    char flags[80];
    size_t count = read_flags(format + 1, &items, flags, sizeof flags);
    char letter = format[1 + count];
    if (letter == '\0') return;
    if (letter == '%')
      fputc('%', out);
    else if (!print_item(out, flags, letter, bits_of(format + 1, count), &items))
      fwrite(format, 1, count + 2, out);
    format += count + 1;
  }
}

static void print_assertion(items_t items) {
  uint32_t n[7]; // the line, the block and the thread
  for (size_t i = 0; i < 7; i++) n[i] = (uint32_t)take_number(&items);
  const char *expression = take_string(&items);
  const char *file = take_string(&items);
  const char *function = take_string(&items);
  fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file,
          n[0], function, n[1], n[2], n[3], n[4], n[5], n[6], expression);
}

static void print_records(const char *records, uint64_t size) {
  if (!held) held = open_memstream(&held_text, &held_size);
  ws_record_t record;
  for (uint64_t at = 0; size - at >= sizeof record; at += record.size) {
    memcpy(&record, records + at, sizeof record);
    if (record.size < sizeof record || record.size % ITEM || record.size > size - at) return;
    items_t items = {records + at + sizeof record, records + at + record.size};
    if (record.kind == WS_RECORD_PRINTF) print_formatted(held ? held : stdout, items);
    if (record.kind == WS_RECORD_ASSERT) print_assertion(items);
  }
}

void ws_print_collect(uint64_t buffer) {
  spares[spare_count++] = buffer;
  const ws_allocation_t *whole = ws_store_find(ws_runtime.memory, buffer);
  ws_print_buffer_t *header = (ws_print_buffer_t *)whole->host;
  if (header->used == 0) return;
  uint64_t capacity = whole->size - sizeof *header; // a faulty kernel may have changed the header's
  uint64_t size = header->used < capacity ? header->used : capacity;
  print_records((const char *)(header + 1), size);
  if (header->used > capacity)
    fputs("warning: a kernel printed more than its buffer holds, and the rest is lost; "
          "cudaDeviceSetLimit(cudaLimitPrintfFifoSize, ...) enlarges it\n",
          stderr);
  memset(header + 1, 0, size);
  header->used = 0;
  if (held && ftell(held) > MOST_HELD) ws_print_flush();
}

void ws_print_flush(void) {
  ws_progress_hide();
  if (!held) return;
  if (fclose(held) == 0) fwrite(held_text, 1, held_size, stdout);
  fflush(stdout);
  free(held_text);
  held = NULL;
}
