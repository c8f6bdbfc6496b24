// Faults, resets the device, and faults again.
__global__ void stray(int *x) { x[1 << 28] = 1; }

int main() {
  for (int round = 0; round < 2; round++) {
    int *x;
    cudaMalloc(&x, sizeof *x);
    stray<<<1, 1>>>(x);
    cudaDeviceSynchronize();
    cudaDeviceReset();
  }
}
