#include <math.h>

#include "host.h"

enum { BLOCKS = 32, THREADS = 256, N = BLOCKS * THREADS, TAPS = 16 };

int main(void) {
  static float expected[N];
  float *in = shared_words(N + TAPS), *weights = shared_words(TAPS), *out = shared_words(N);
  for (int k = 0; k < TAPS; k++) weights[k] = (float)(random_word() % 1000) / 1000;
  for (int i = 0; i < N + TAPS; i++) in[i] = (float)(random_word() % 1000);
  for (int i = 0; i < N; i++)
    for (int k = 0; k < TAPS; k++) expected[i] = fmaf(weights[k], in[i + k], expected[i]);
  launch("filter", along_x(BLOCKS), along_x(THREADS), 0, (void *[]){&in, &weights, &out});
  return compare(out, expected, N);
}
