// out is the transpose of in, which is n by n. A block of 32 by 8 threads has a tile of 32 by 32.
extern "C" __global__ void transpose(const unsigned *in, unsigned *out, int n) {
  int x = blockIdx.x * 32 + threadIdx.x;
  for (int row = threadIdx.y; row < 32; row += 8) {
    int y = blockIdx.y * 32 + row;
    out[x * n + y] = in[y * n + x];
  }
}
