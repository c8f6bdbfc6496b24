// Works for as many rounds as stdin says, and then block 1 ends as argument 1 says: pass, fault,
// deadlock, shift or magic. The last two trip the faults of planted.sh. With stuck-early, block 1
// is in deadlock from the start. Before all that, it prints a line and appends one to argument 2.
#include <cstdio>
#include <cstring>

enum Ending { PASS, FAULT, DEADLOCK, STUCK_EARLY, SHIFT, MAGIC };

__device__ void deadlock() {
  if (threadIdx.x < 32) asm volatile("bar.sync 1;");
  else asm volatile("bar.sync 2;");
}

template <int N> __global__ void warm_up(float *f) { f[threadIdx.x] = threadIdx.x * 1.5f + N; }

__global__ void late(int *x, int rounds, Ending ending, int big) {
  int *mine = &x[blockIdx.x * blockDim.x + threadIdx.x], sum = 0;
  if (blockIdx.x == 1 && ending == STUCK_EARLY) deadlock();
#pragma unroll 1
  for (int i = 0; i < rounds; i++) sum += __ldcg(mine) + i;
  if (blockIdx.x == 1) {
    if (ending == FAULT) x[1 << 20] = sum; // <b>"quoted" & {braced} $(text)</b>
    if (ending == DEADLOCK) deadlock();
    if (ending == SHIFT) sum = big >> (threadIdx.x & 3);
    if (ending == MAGIC) __stcg(mine, sum ^ 0x0bad0bad);
  }
  *mine = sum;
}

int main(int argc, char **argv) {
  static const char *const names[] = {"pass", "fault", "deadlock", "stuck-early", "shift", "magic"};
  int rounds = 0, ending = 0, *x;
  if (argc != 3 || scanf("%d", &rounds) != 1) return 2;
  while (ending < MAGIC && strcmp(argv[1], names[ending]) != 0) ending++;
  printf("%d rounds\n", rounds);
  FILE *log = fopen(argv[2], "a");
  if (!log) return 2;
  fprintf(log, "started\n");
  fflush(log);

  cudaMalloc(&x, 128 * sizeof *x);
  warm_up<2><<<1, 64>>>((float *)x);
  late<<<2, 64>>>(x, rounds, Ending(ending), -2000000000);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
