# shellcheck shell=bash disable=SC2154
fill latency $(($(number_after "fp32_depth =" my.cfg) + 1))
for warps in {16..1}; do
  run chain.wsa --block $((32 * warps))
  ((10 * $(json_number stats.json warp_instructions) < 8 * $(json_number stats.json cycles))) || fewest=$warps
done
fill warps "$fewest"
cat >kernel.cu <<'EOF'
extern "C" __global__ void iterate(float *values, float a, float b, int steps) {
  float v[8];
  for (int i = 0; i < 8; i++) v[i] = values[32 * i + threadIdx.x];
  for (int step = 0; step < steps; step++)
    for (int i = 0; i < 8; i++) v[i] = fmaf(v[i], a, b);
  for (int i = 0; i < 8; i++) values[32 * i + threadIdx.x] = v[i];
}
EOF
