// Allocation that cannot fail: running out of host memory ends the process with a message.
#ifndef WS_ALLOC_H
#define WS_ALLOC_H

#include <stdarg.h>
#include <stddef.h>

enum { WS_HOST_LINE_BYTES = 64 };

// `count` zeroed elements; never NULL, even for none.
void *ws_alloc(size_t count, size_t size);
// The same, at the start of one of the host's cache lines.
void *ws_alloc_aligned(size_t count, size_t size);
// The same, in pages that cost nothing until they are touched. Only the next frees them.
void *ws_alloc_pages(size_t count, size_t size);
void ws_free_pages(void *items, size_t count, size_t size);
void *ws_resize(void *items, size_t count, size_t size);
char *ws_copy_text(const char *text, size_t length);
__attribute__((format(printf, 1, 2))) char *ws_format(const char *format, ...);
__attribute__((format(printf, 1, 0))) char *ws_vformat(const char *format, va_list arguments);

// Makes room for one more element in an array that has only ever grown through this function.
// Its capacity follows from `count`, so none is stored.
void *ws_grow(void *items, size_t count, size_t size);

// Appends an element: WS_APPEND(list->items, list->count, item).
#define WS_APPEND(items, count, ...)                                                               \
  ((items) = ws_grow(items, count, sizeof *(items)), (items)[count] = __VA_ARGS__, (count)++)

#define WS_COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
