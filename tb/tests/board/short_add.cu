// A vector add that is short enough for the simulated netlist: two blocks, the second partly full.
#include <cstdio>

__global__ void vector_add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

int main() {
    const int n = 40;
    float host[3][n], *device;
    for (int i = 0; i < n; i++) {
        host[0][i] = 1000.0f / (i + 3);
        host[1][i] = -0.37f * i * i;
    }
    cudaMalloc(&device, sizeof host);
    cudaMemcpy(device, host, 2 * sizeof host[0], cudaMemcpyHostToDevice);
    vector_add<<<2, 32>>>(device, device + n, device + 2 * n, n);
    cudaMemcpy(host[2], device + 2 * n, sizeof host[2], cudaMemcpyDeviceToHost);
    int right = 0;
    for (int i = 0; i < n; i++) right += host[2][i] == host[0][i] + host[1][i];
    printf("%d of %d sums are right\n", right, n);
}
