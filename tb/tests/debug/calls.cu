// Two launches side by side, with calls, local memory and variables.
__constant__ float weights[4] = {1.5f, 2, 3, 4};

__device__ __noinline__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

template <int N> __global__ void weigh(float *out) {
  int value = fibonacci(threadIdx.x % N);
  out[threadIdx.x] = value * weights[threadIdx.x % 4];
}

int main() {
  float *out;
  cudaStream_t streams[2];
  cudaMalloc(&out, 64 * sizeof(float));
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  weigh<3><<<1, 32, 0, streams[0]>>>(out);
  weigh<7><<<1, 32, 0, streams[1]>>>(out + 32);
  cudaDeviceSynchronize();
}
