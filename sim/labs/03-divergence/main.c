// Its argument is the kernel to run: paths, or take_turns.
#include "host.h"
#include "work.h"

static int paths(void) {
  unsigned *items = shared_words(ITEMS), expected[ITEMS];
  for (unsigned i = 0; i < ITEMS; i++) expected[i] = work(i % WAYS, items[i] = random_word());
  launch("paths", along_x(1), along_x(ITEMS), 0, (void *[]){&items});
  return compare(items, expected, ITEMS);
}

static int take_turns(void) {
  unsigned *lock = shared_words(1), *total = shared_words(1), *count = shared_words(1);
  unsigned *list = shared_words(CONTENDERS), expected = *total = random_word();
  launch("take_turns", along_x(1), along_x(CONTENDERS), 0,
         (void *[]){&lock, &total, &count, &list});
  uint64_t seen = 0;
  for (unsigned i = 0; i < CONTENDERS; i++) {
    expected = next_total(expected, list[i]);
    if (list[i] < CONTENDERS) seen |= UINT64_C(1) << list[i];
  }
  if (seen == UINT64_MAX && *count == CONTENDERS) return compare(total, &expected, 1);
  puts("Not every thread signed the list once.");
  return 1;
}

int main(int argc, char **argv) {
  return argc > 1 && strcmp(argv[1], "take_turns") == 0 ? take_turns() : paths();
}
