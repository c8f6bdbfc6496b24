// The kernels of `warpstep board test`, which runs them on a board and on the C model. Each takes
// the same awkward words, and a hash of what it leaves is printed. None has a race.
#include <cstdint>
#include <cstdio>

#include <cuda_fp16.h>

constexpr int THREADS = 64, ROWS = 8, WORDS = ROWS * THREADS;
using u64 = unsigned long long;

// Row r of the data has a word for each thread.
#define AT(r) data[(r) * THREADS + threadIdx.x]
#define FLOAT(r) __uint_as_float(AT(r))

__global__ void integers(unsigned *data) {
    unsigned a = AT(0), b = AT(1);
    AT(0) = a * b + __umulhi(a, b);
    AT(1) = a / (b | 1) + __popc(a) + __clz(b) + __funnelshift_l(a, b, b);
    AT(2) = max((int)a, (int)b) ^ __byte_perm(a, b, a);
}

__global__ void floats(unsigned *data) {
    float a = FLOAT(0), b = FLOAT(1);
    AT(0) = __float_as_uint(fmaf(a, b, FLOAT(2)));
    AT(1) = __float_as_uint(a / b);
    AT(2) = __float_as_uint(__expf(a)) ^ __float_as_uint(rsqrtf(b)) ^ (int)a;
#ifdef HAS_HALF
    __half2 *h = (__half2 *)&AT(3);
    *h = __hfma2(*h, h[THREADS], h[2 * THREADS]);
#endif
}

__global__ void together(unsigned *data) {
    __shared__ unsigned tile[THREADS], sum;
    unsigned x = AT(0), steps = 0;
    if (threadIdx.x == 0) sum = 0;
    for (unsigned left = x % 9; left; left--) steps += x >> left & 1 ? left : 3;
    tile[threadIdx.x] = steps;
    __syncthreads();
    atomicAdd(&sum, x);
    __syncthreads();
    AT(0) = tile[x % THREADS] + sum + __shfl_xor_sync(~0u, x, 5) + __ballot_sync(~0u, x & 4);
}

__global__ void bytes_and_stack(unsigned *data) {
    volatile unsigned stack[4];
    for (int i = 0; i < 4; i++) stack[i] = AT(i);
    unsigned x = stack[stack[0] % 4];
    ((uint8_t *)&AT(4))[x % 4] = x >> 8;
    ((uint16_t *)&AT(5))[x % 2] = x >> 16;
}

__global__ void grid(unsigned *data) {
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    data[block * 12 + thread] += block * 100 + thread;
}

__global__ void atomics(unsigned *data) {
    unsigned x = AT(1), *cell = &AT(0), old = 0;
    switch (threadIdx.x % 8) {
    case 0: old = atomicMin((int *)cell, (int)x); break;
    case 1: old = atomicMax((int *)cell, (int)x); break;
    case 2: old = atomicMin(cell, x); break;
    case 3: old = atomicMax(cell, x); break;
    case 4: old = atomicAnd(cell, x); break;
    case 5: old = atomicOr(cell, x); break;
    case 6: old = atomicXor(cell, x); break;
    case 7: old = atomicExch(cell, x); break;
    }
    AT(1) = old + atomicInc(&AT(2), x) + atomicDec(&AT(3), x) + atomicCAS(&AT(4), AT(5), x);
    atomicAdd(&data[6 * THREADS + x % 4], x);
}

__global__ void wide_atomics(unsigned *data) {
    u64 *cell = (u64 *)data + threadIdx.x, x = cell[THREADS], old = 0;
    switch (threadIdx.x % 8) {
    case 0: old = atomicMin((long long *)cell, (long long)x); break;
    case 1: old = atomicMax((long long *)cell, (long long)x); break;
    case 2: old = atomicMin(cell, x); break;
    case 3: old = atomicMax(cell, x); break;
    case 4: old = atomicAnd(cell, x); break;
    case 5: old = atomicOr(cell, x); break;
    case 6: old = atomicXor(cell, x); break;
    case 7: old = atomicExch(cell, x); break;
    }
    u64 expected = cell[2 * THREADS] ^ (threadIdx.x & 1) ^ (u64)(threadIdx.x & 2) << 40;
    cell[THREADS] = old + atomicCAS(cell + 2 * THREADS, expected, x);
    atomicAdd(cell + 3 * THREADS, x);
}

// The second sum cancels all but the last few bits, and the third is near a tie.
__global__ void float_atomics(unsigned *data) {
    AT(4) = __float_as_uint(atomicAdd((float *)&AT(0), FLOAT(1)));
    atomicAdd((float *)&AT(2), -__uint_as_float(AT(2) ^ AT(1) % 64));
    atomicAdd((float *)&AT(3), FLOAT(3) * 0x1p-24f);
    atomicAdd((float *)&AT(5), FLOAT(6));
}

#ifdef HAS_TENSOR
__global__ void tensor(unsigned *data) {
    const unsigned small = 0xbbffbbff; // no infinities or NaNs
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                 "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%10,%10,%10,%10};"
                 : "=r"(AT(0)), "=r"(AT(1)), "=r"(AT(2)), "=r"(AT(3))
                 : "r"(AT(0) & small), "r"(AT(1) & small), "r"(AT(2) & small), "r"(AT(3) & small),
                   "r"(AT(4) & small), "r"(AT(5) & small), "f"(1.0f));
}
#endif

static unsigned input[WORDS], *data;

// A third are corners of the number formats, a third are floats of like size, and a third noise.
static void make_input() {
    const unsigned corners[] = {0, 1, 0x80000000, 0x7f800000, 0xff800000, 0xffffffff, 0x7f7fffff,
                                0x00800000};
    u64 state = 1;
    for (unsigned &word : input) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        unsigned noise = state >> 32, kind = (state >> 20) % 3;
        word = kind == 0 ? corners[noise % 8] : kind == 1 ? (noise & 0x87ffffff) | 0x38000000 : noise;
    }
}

static bool run(const char *name, void (*kernel)(unsigned *), dim3 blocks = 1,
                dim3 threads = THREADS) {
    unsigned output[WORDS];
    cudaMemcpy(data, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<blocks, threads>>>(data);
    cudaMemcpy(output, data, sizeof output, cudaMemcpyDeviceToHost);
    u64 hash = 0;
    for (unsigned word : output) hash = (hash + word) * 0x100000001b3ull;
    printf("hash %016llx %s\n", hash, name);
    return cudaGetLastError() == cudaSuccess;
}

int main() {
    make_input();
    cudaMalloc(&data, sizeof input);
    bool ran = run("integers", integers) && run("floats", floats) &&
               run("branches, shared memory, barriers and shuffles", together) &&
               run("narrow stores and local memory", bytes_and_stack) &&
               run("a grid in three dimensions", grid, dim3(3, 2, 2), dim3(2, 3, 2)) &&
               run("32-bit atomics", atomics) && run("64-bit atomics", wide_atomics) &&
               run("float atomics", float_atomics);
#ifdef HAS_TENSOR
    ran = ran && run("the tensor core", tensor);
#endif
    return !ran;
}
