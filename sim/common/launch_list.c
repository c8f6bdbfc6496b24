#include "sim/common/launch_list.h"

#include <ctype.h>
#include <string.h>

#include "sim/common/status.h"

static bool read_range(ws_text_t text, ws_launch_item_t *item) {
  bool has_dash = memchr(text.start, '-', text.length);
  if (!ws_text_number(ws_text_split(&text, '-'), &item->first) || item->first == 0) return false;
  item->last = has_dash ? UINT64_MAX : item->first;
  return !text.length || (ws_text_number(text, &item->last) && item->last >= item->first);
}

// A comma between template arguments ends no item.
bool ws_launch_list_next(ws_text_t *list, ws_launch_item_t *item) {
  size_t length = 0;
  for (int depth = 0; length < list->length && (depth > 0 || list->start[length] != ','); length++)
    depth += (list->start[length] == '<') - (list->start[length] == '>');
  ws_text_t text = ws_text_trim((ws_text_t){list->start, length});
  bool is_range = !text.length || isdigit((unsigned char)*text.start) || *text.start == '-';
  *item = (ws_launch_item_t){.name = {text.start, is_range ? 0 : text.length}};
  if (is_range && !read_range(text, item)) return false;
  *list = ws_text_skip(*list, length + (length < list->length));
  return true;
}

void ws_launch_list_check(const char *option, const char *list) {
  ws_text_t rest = ws_text(list);
  for (ws_launch_item_t item; ws_launch_list_next(&rest, &item);) continue;
  if (rest.length)
    ws_die(WS_STATUS_USAGE,
           "%s %s: give kernels' names, and launches' numbers from 1, as in 2,5-7,10-,reduce",
           option, list);
}

bool ws_launch_list_has(const char *list, uint64_t number, const char *kernel) {
  ws_text_t rest = ws_text(list);
  for (ws_launch_item_t item; ws_launch_list_next(&rest, &item);)
    if (item.name.length ? ws_names_kernel(item.name, kernel)
                         : number >= item.first && number <= item.last)
      return true;
  return false;
}
