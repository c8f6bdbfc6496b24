# What the tests of the presets share.
# shellcheck shell=bash
source tb/tests/programs.sh

generations=(tesla fermi kepler maxwell pascal volta turing ampere ada hopper blackwell)

# programs_for PRESET: small programs that use each of its units.
programs_for() {
  echo core/reduce_tree core/matmul_tiled math/jacobi_f64
  grep -q '^tensor_dots *= 0 ' <<<"$(warpstep config "$1")" || echo core/mma_single
}

# each_generation COMMAND...: checks it with each preset's name as its last argument.
each_generation() {
  local preset
  for preset in ${PRESETS:-${generations[*]}}; do check "$@" "$preset"; done
}

# runs_programs ENGINE PRESET
runs_programs() {
  local name
  for name in $(programs_for "$2"); do agrees "$name" "$1" --config "$2"; done
}
