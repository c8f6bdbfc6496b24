#include "tb/kernel_name.h"

#include <string.h>

static bool is_part(ws_text_t name, const char *from, size_t length) {
  return name.length == length && strncmp(name.start, from, length) == 0;
}

bool ws_names_kernel(ws_text_t name, const char *kernel) {
  size_t end = strcspn(kernel, "<");
  for (size_t start = 0; start < end; start++)
    if ((start == 0 || kernel[start - 1] == ':') &&
        (is_part(name, kernel + start, end - start) ||
         is_part(name, kernel + start, strlen(kernel + start))))
      return true;
  return false;
}
