// The same in CUDA. nvcc knows the instruction as PTX, which warpstep's compiler lowers.
extern "C" __global__ void apply(uint4 *words) {
  uint4 &w = words[threadIdx.x];
  asm("MNEMONIC %0, %1, %2, %3;" : "=r"(w.w) : "r"(w.x), "r"(w.y), "r"(w.z));
}
