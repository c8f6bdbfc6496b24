// atomicAdd of floats against FADD with .ftz, on operands that the kernel makes up: every distance
// between exponents, the ends of their range, and sparse fractions for ties and cancellation.
#include <cstdio>
#include <cstdlib>

__device__ unsigned next(unsigned long long &state) {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return state >> 32;
}

__device__ float operand(unsigned long long &state, int exponent) {
    unsigned bits = next(state), kind = next(state) % 4, sparse = 3u << bits % 23 | bits >> 30;
    unsigned fraction = kind == 0 ? bits : kind == 1 ? sparse : kind == 2 ? ~sparse : 0;
    return __uint_as_float(next(state) << 31 | min(max(exponent, 0), 255) << 23 | fraction & 0x7fffff);
}

__global__ void sums(float *cells, int rounds, unsigned *wrong) {
    unsigned long long state = threadIdx.x * 0x9e3779b97f4a7c15ull;
    for (int i = 0; i < rounds; i++) {
        int exponent = next(state) % 2 ? next(state) % 256 : (next(state) % 8 + 252) % 256;
        int reach = next(state) % 2 ? 2 : 28;
        float a = operand(state, exponent), sum;
        float b = operand(state, exponent + next(state) % (2 * reach + 1) - reach);
        asm("add.rn.ftz.f32 %0, %1, %2;" : "=f"(sum) : "f"(a), "f"(b));
        float *cell = cells + threadIdx.x;
        atomicExch(cell, a);
        atomicAdd(cell, b);
        if (__float_as_uint(*(volatile float *)cell) != __float_as_uint(sum)) atomicAdd(wrong, 1);
    }
}

int main(int, char **argv) {
    float *cells;
    unsigned *wrong;
    cudaMalloc(&cells, 64 * sizeof(float));
    cudaMallocManaged(&wrong, sizeof *wrong);
    *wrong = 0;
    sums<<<1, 64>>>(cells, atoi(argv[1]), wrong);
    cudaDeviceSynchronize();
    printf("%u wrong\n", *wrong);
}
