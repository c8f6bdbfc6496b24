// Allocation that cannot fail.
#include "cmodel/util/alloc.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { STATUS_TOOL = 125, FIRST_CAPACITY = 8 };

static void *checked(void *items, size_t count, size_t size) {
  if (items) return items;
  fprintf(stderr, "error: the host has no memory for %zu items of %zu bytes\n", count, size);
  exit(STATUS_TOOL);
}

void *ws_alloc(size_t count, size_t size) {
  return checked(calloc(count ? count : 1, size), count, size);
}

void *ws_alloc_aligned(size_t count, size_t size) {
  size_t bytes = (count * size / WS_HOST_LINE_BYTES + 1) * WS_HOST_LINE_BYTES;
  void *items = count > SIZE_MAX / 2 / size ? NULL : aligned_alloc(WS_HOST_LINE_BYTES, bytes);
  return memset(checked(items, count, size), 0, bytes);
}

void *ws_alloc_pages(size_t count, size_t size) {
  void *items =
      mmap(NULL, count * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return checked(items == MAP_FAILED ? NULL : items, count, size);
}

void ws_free_pages(void *items, size_t count, size_t size) { munmap(items, count * size); }

void *ws_resize(void *items, size_t count, size_t size) {
  return checked(count > SIZE_MAX / size ? NULL : realloc(items, count ? count * size : 1), count,
                 size);
}

char *ws_copy_text(const char *text, size_t length) {
  return memcpy(ws_alloc(length + 1, 1), text, length);
}

char *ws_vformat(const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(NULL, 0, format, again);
  va_end(again);
  size_t room = length < 0 ? 1 : (size_t)length + 1;
  char *text = ws_alloc(room, 1);
  vsnprintf(text, room, format, arguments);
  return text;
}

char *ws_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = ws_vformat(format, arguments);
  va_end(arguments);
  return text;
}

void *ws_grow(void *items, size_t count, size_t size) {
  if (count == 0) return ws_resize(items, FIRST_CAPACITY, size);
  if (count < FIRST_CAPACITY || (count & (count - 1))) return items;
  return ws_resize(items, 2 * count, size);
}
