// Counts n keys into 32768 bins: 128 KiB, which is more than one SM's shared memory. The launch has 8
// blocks of 256 threads, each with 32 KiB of dynamic shared memory.
extern "C" __global__ void histogram(const unsigned *keys, unsigned *bins, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[keys[i]], 1);
}
