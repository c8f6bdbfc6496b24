// The work of this lab, which the kernels and the host both do. The check has its own copy.
#ifdef __CUDACC__
#define WORK static __device__ __noinline__
#else
#define WORK static
#endif

enum { ITEMS = 384, WAYS = 4, ROUNDS = 200, CONTENDERS = 64 };

// Item i takes way i % WAYS.
WORK unsigned work(unsigned way, unsigned x) {
  if (way == 0)
    for (int i = 0; i < ROUNDS; i++) x = x * x + 1;
  else if (way == 1)
    for (int i = 0; i < ROUNDS; i++) x += x * x + 7;
  else if (way == 2)
    for (int i = 0; i < ROUNDS; i++) x = x * (x | 5) + 3;
  else
    for (int i = 0; i < ROUNDS; i++) x = x * (x ^ 9) + 5;
  return x;
}

// What a thread does to the total while it holds the lock. The order of the threads matters.
WORK unsigned next_total(unsigned total, unsigned thread) { return total * 31 + thread; }
