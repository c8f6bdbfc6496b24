// Lists that choose launches, as in "2,5-7,10-,reduce": their numbers, from 1 in the order that the
// program issues them, and the names of kernels.
#ifndef WS_LAUNCH_LIST_H
#define WS_LAUNCH_LIST_H

#include "tb/kernel_name.h"

typedef struct {
  ws_text_t name; // empty for a range
  uint64_t first, last;
} ws_launch_item_t;

// Takes the next item off a list. False at its end, or if the item is malformed; then it stays.
bool ws_launch_list_next(ws_text_t *list, ws_launch_item_t *item);
// Exits with status 125 if the list is malformed.
void ws_launch_list_check(const char *option, const char *list);
bool ws_launch_list_has(const char *list, uint64_t number, const char *kernel);

#endif
