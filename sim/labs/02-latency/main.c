#include <math.h>

#include "host.h"

enum { VALUES = 256, STEPS = 512 };

int main(void) {
  float *values = shared_words(VALUES), expected[VALUES], a = 0.999f, b = 0.25f;
  int steps = STEPS;
  for (int i = 0; i < VALUES; i++) {
    expected[i] = values[i] = (float)(random_word() % 100000);
    for (int step = 0; step < steps; step++) expected[i] = fmaf(expected[i], a, b);
  }
  launch("iterate", along_x(1), along_x(32), 0, (void *[]){&values, &a, &b, &steps});
  return compare(values, expected, VALUES);
}
