// A program for the tests of the traces: awkward TRIPS [LAUNCHES [fault]]. It prints "launching", and
// at its end the most memory that it has had, in KiB. The test replaces MARKUP.
#include <cstdio>
#include <cstdlib>
#include <sys/resource.h>

template <class T> struct img {};

template <class T> __global__ void script(float *out, int trips) {
  float x = out[threadIdx.x];
  for (int k = 0; k < trips; k++) x = fmaf(x, x, 0.25f); // MARKUP
  out[threadIdx.x] = x;
}

int main(int argc, char **argv) {
  static float values[64];
  float *out;
  cudaStream_t streams[2];
  cudaMalloc(&out, 2 * sizeof values);
  cudaMemset(out, 0, 2 * sizeof values);
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  puts("launching");
  fflush(stdout);
  for (int i = 0; i < (argc > 2 ? atoi(argv[2]) : 1); i++)
    script<img<int>><<<2, 32, 0, streams[i % 2]>>>(argc > 3 ? nullptr : out + i % 2 * 64, atoi(argv[1]));
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%ld\n", usage.ru_maxrss);
}
