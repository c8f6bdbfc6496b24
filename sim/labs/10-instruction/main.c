// Its argument is the instruction's name.
#include "host.h"

enum { THREADS = 256 };

static uint32_t meaning(const char *name, uint32_t a, uint32_t b, uint32_t c) {
  if (strcmp(name, "ISAD") == 0) return c + (a > b ? a - b : b - a);
  if (strcmp(name, "IMAD24") == 0) return c + (a & 0xffffff) * (b & 0xffffff);
  for (int bit = 0; bit < 32; bit += 8) c += (a >> bit & 0xff) * (b >> bit & 0xff);
  return c;
}

static uint32_t operand(void) {
  static const uint32_t corners[] = {0, 1, 0x7fffffff, 0x80000000, 0xffffffff};
  return random_word() % 4 ? random_word() : corners[random_word() % 5];
}

int main(int argc, char **argv) {
  if (argc != 2) {
    puts("Name the instruction: ... main.c kernel.wsa -- NAME");
    return 1;
  }
  uint32_t(*words)[4] = shared_words(4 * THREADS), expected[THREADS], results[THREADS];
  for (int i = 0; i < THREADS; i++) {
    for (int s = 0; s < 3; s++) words[i][s] = operand();
    expected[i] = meaning(argv[1], words[i][0], words[i][1], words[i][2]);
  }
  launch("apply", along_x(1), along_x(THREADS), 0, (void *[]){&words});
  for (int i = 0; i < THREADS; i++) results[i] = words[i][3];
  return compare(results, expected, THREADS);
}
