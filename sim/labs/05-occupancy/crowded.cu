// Each thread keeps 24 sums alive at once. This is only to try --max-registers on; it is not handed in.
enum { SUMS = 24, THREADS = 256 };

__global__ void crowded(float *out, int trips) {
  float sums[SUMS];
  for (int k = 0; k < SUMS; k++) sums[k] = threadIdx.x + k;
#pragma unroll 1
  for (int trip = 0; trip < trips; trip++)
    for (int k = 0; k < SUMS; k++) sums[k] = sums[k] * 0.5f + trip;
  for (int k = 0; k < SUMS; k++) out[k * THREADS + threadIdx.x] = sums[k];
}

int main() {
  float *out;
  cudaMalloc(&out, SUMS * THREADS * sizeof *out);
  crowded<<<1, THREADS>>>(out, 50);
  return cudaDeviceSynchronize();
}
