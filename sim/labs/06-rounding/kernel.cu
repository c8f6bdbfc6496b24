#include <cuda_fp16.h>

// A block of 128 threads has one tile, D = A B + C, and each thread one element. A has 16 rows of 16
// values, and B 8 columns of 16. All values are normal numbers, and none is zero.
extern "C" __global__ void by_hand(const __half *a, const __half *b, const float *c, float *d) {
  int element = blockIdx.x * 128 + threadIdx.x;
  const __half *row = a + blockIdx.x * 256 + threadIdx.x / 8 * 16;
  const __half *column = b + blockIdx.x * 128 + threadIdx.x % 8 * 16;
  float sum = c[element];
  for (int k = 0; k < 16; k++) sum = fmaf(__half2float(row[k]), __half2float(column[k]), sum);
  d[element] = sum;
}
