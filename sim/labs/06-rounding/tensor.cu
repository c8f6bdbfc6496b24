// The same tiles on the tensor core, with one warp for each. A word of a or b has two values.
extern "C" __global__ void on_tensor_core(const unsigned *a, const unsigned *b, const float *c, float *d) {
  int g = threadIdx.x / 4, t = threadIdx.x % 4, element = blockIdx.x * 128 + g * 8 + 2 * t;
  a += blockIdx.x * 128 + g * 8 + t;
  b += blockIdx.x * 64 + g * 8 + t;
  c += element;
  d += element;
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%10,%11,%12,%13};"
      : "=f"(d[0]), "=f"(d[1]), "=f"(d[64]), "=f"(d[65])
      : "r"(a[0]), "r"(a[64]), "r"(a[4]), "r"(a[68]), "r"(b[0]), "r"(b[4]), "f"(c[0]), "f"(c[1]), "f"(c[64]), "f"(c[65]));
}
