#include "host.h"

enum { KEYS = 131072, BINS = 32768 };

int main(void) {
  static unsigned expected[BINS];
  unsigned *keys = shared_words(KEYS), *bins = shared_words(BINS);
  int n = KEYS;
  for (int i = 0; i < KEYS; i++) expected[keys[i] = random_word() % BINS]++;
  launch("histogram", along_x(8), along_x(256), 32768, (void *[]){&keys, &bins, &n});
  return compare(bins, expected, BINS);
}
