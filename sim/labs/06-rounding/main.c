// Compares the two kernels on random tiles. Given pairs of f16 values in hex, it prints the tensor
// core's sum of their products instead.
#include "host.h"

enum { TILES = 16, ELEMENTS = TILES * 128 };

// A normal number with this many bits of fraction, within 2^±6 of 1.
static uint32_t random_float(int fraction_bits, int exponent_bits) {
  uint32_t exponent = (1u << (exponent_bits - 1)) - 7 + random_word() % 13;
  uint32_t sign = random_word() % 2, fraction = random_word() % (1u << fraction_bits);
  return (sign << exponent_bits | exponent) << fraction_bits | fraction;
}

int main(int argc, char **argv) {
  uint16_t *a = shared_words(ELEMENTS), *b = shared_words(ELEMENTS / 2);
  uint32_t *c = shared_words(ELEMENTS), *d = shared_words(ELEMENTS), *mine = shared_words(ELEMENTS);
  if (argc > 1) {
    for (int i = 1; i < argc && i <= 32; i++)
      (i % 2 ? a : b)[(i - 1) / 2] = (uint16_t)strtoul(argv[i], NULL, 16);
    launch("on_tensor_core", along_x(1), along_x(32), 0, (void *[]){&a, &b, &c, &d});
    printf("0x%08x\n", d[0]);
    return 0;
  }
  for (int i = 0; i < ELEMENTS * 2; i++) a[i] = (uint16_t)random_float(10, 5);
  for (int i = 0; i < ELEMENTS; i++) b[i] = (uint16_t)random_float(10, 5);
  for (int i = 0; i < ELEMENTS; i++) c[i] = random_float(23, 8);
  launch("by_hand", along_x(TILES), along_x(128), 0, (void *[]){&a, &b, &c, &mine});
  launch("on_tensor_core", along_x(TILES), along_x(32), 0, (void *[]){&a, &b, &c, &d});
  return compare(mine, d, ELEMENTS);
}
