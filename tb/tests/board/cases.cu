// What test_board.sh tries on a board. The argument names the case.
#include <cassert>
#include <cstdio>
#include <cstring>

#include <cuda_fp16.h>

__device__ int total = 5;
__constant__ int factor;

__global__ void greet(int *managed, int *pinned) {
    int *block = (int *)malloc(sizeof(int));
    *block = managed[threadIdx.x] * factor + pinned[threadIdx.x];
    managed[threadIdx.x] = pinned[threadIdx.x] = *block;
    atomicAdd(&total, *block);
    if (threadIdx.x == 1) printf("thread %d has %d\n", threadIdx.x, *block);
    free(block);
}

__global__ void add_one(int *data) { data[blockIdx.x * blockDim.x + threadIdx.x]++; }
__global__ void store(int *data, int at) { data[at] = 1; }
__global__ void insist(int block) { assert(blockIdx.y != block || blockIdx.x != 1 || threadIdx.x != 3); }
__global__ void spin(volatile int *data) { while (!*data) continue; }
__global__ void add_halves(__half2 *data) { atomicAdd(data, data[1]); }

__global__ void wait_for_each_other() {
    if (threadIdx.x < 32) asm volatile("bar.sync 1, 64;");
    else asm volatile("bar.sync 2, 64;");
}

static void use_every_kind_of_memory() {
    int *managed, *pinned, three = 3, sum;
    cudaMallocManaged(&managed, 2 * sizeof(int));
    cudaMallocHost(&pinned, 2 * sizeof(int));
    cudaMemcpyToSymbol(factor, &three, sizeof three);
    for (int round = 0; round < 2; round++) {
        managed[round] += 10;
        pinned[1] += 7;
        greet<<<1, 2>>>(managed, pinned);
        cudaDeviceSynchronize();
    }
    cudaMemcpyFromSymbol(&sum, total, sizeof sum);
    printf("%d %d %d %d %d\n", managed[0], managed[1], pinned[0], pinned[1], sum);
}

// The host overwrites a part of what only the board holds, and reads a little of the rest.
static void change_a_part(int *data) {
    int some[3] = {100, 200};
    for (int round = 0; round < 3; round++) {
        add_one<<<8, 128>>>(data);
        if (round == 1) cudaMemcpy(data + 63, some, 2 * sizeof(int), cudaMemcpyHostToDevice);
    }
    cudaMemcpy(some, data + 62, sizeof some, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", some[0], some[1], some[2]);
}

static void recover_from_a_stray_store(int *data) {
    store<<<1, 1>>>(data, 1030);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    cudaDeviceReset();
    cudaMalloc(&data, 4096);
    change_a_part(data);
}

int main(int, char **argv) {
    auto is = [=](const char *name) { return strcmp(argv[1], name) == 0; };
    int *data;
    cudaMalloc(&data, 4096);
    if (is("memory")) use_every_kind_of_memory();
    if (is("part")) change_a_part(data);
    if (is("stray")) recover_from_a_stray_store(data);
    if (is("assert")) insist<<<dim3(2, 3), 32>>>(2);
    if (is("spin")) spin<<<1, 1>>>(data);
    if (is("deadlock")) wait_for_each_other<<<1, 64>>>();
    if (is("halves")) add_halves<<<1, 1>>>((__half2 *)data);
    if (is("large")) puts(cudaGetErrorName(cudaMalloc(&data, 64 << 20)));
    return cudaDeviceSynchronize() != cudaSuccess;
}
