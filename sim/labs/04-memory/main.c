#include "host.h"

enum { N = 128 };

int main(void) {
  static unsigned expected[N * N];
  unsigned *in = shared_words(N * N), *out = shared_words(N * N);
  int n = N;
  for (int i = 0; i < N * N; i++) expected[i % N * N + i / N] = in[i] = random_word();
  launch("transpose", (dim3){N / 32, N / 32, 1}, (dim3){32, 8, 1}, 0, (void *[]){&in, &out, &n});
  return compare(out, expected, N * N);
}
