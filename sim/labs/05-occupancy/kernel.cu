// A filter: out[i] is the sum of weights[k] * in[i + k], added in the order of k. Blocks have 256 threads.
enum { TAPS = 16 };

extern "C" __global__ void filter(const float *in, const float *weights, float *out) {
  __shared__ float tile[10000];
  int first = blockIdx.x * 256;
  for (int i = threadIdx.x; i < 256 + TAPS; i += 256) tile[i] = in[first + i];
  __syncthreads();

  float window[TAPS], sum = 0;
#pragma unroll 1
  for (int k = 0; k < TAPS; k++) window[k] = tile[threadIdx.x + k];
#pragma unroll 1
  for (int k = 0; k < TAPS; k++) sum = fmaf(weights[k], window[k], sum);
  out[first + threadIdx.x] = sum;
}
