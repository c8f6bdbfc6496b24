// One warp takes each of 256 values through `steps` rounds of v = v * a + b.
extern "C" __global__ void iterate(float *values, float a, float b, int steps) {
#pragma unroll 1
  for (int i = threadIdx.x; i < 256; i += 32) {
    float v = values[i];
    for (int step = 0; step < steps; step++) v = fmaf(v, a, b);
    values[i] = v;
  }
}
