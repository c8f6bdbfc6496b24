# For labs that change warpstep itself: a tree of today's sources, blocks cut out of it, and judging
# what a student has put in their place.
# shellcheck shell=bash disable=SC2154

# The copies keep their times, so that make reuses the objects, and builds only what has been edited.
give_tree() {
  local part parts=(Makefile cmodel docs mk rtl scripts sim tb)
  for part in build/obj/{cmodel,sim,tb}; do [[ ! -d $root/$part ]] || parts+=("$part"); done
  tar -C "$root" -c --mode=u+w --exclude=sim/labs --exclude=tb/tests/labs \
    --exclude=build/obj/tb/tests "${parts[@]}" | tar -x --no-same-owner
  mkdir -p build && ln -s "$root/build/tools" build/tools
  printf '%s\n' "# Quick builds, for a tree that is being edited." "CFLAGS = -O0 -g" "WERROR =" "INLINED_TWIN =" >local.mk
  cp --no-preserve=mode "$root/sim/labs/small.cfg" my.cfg
}

# cut_module FILE COMMENT BODY: keeps the module's ports.
cut_module() {
  local ports
  ports=$(sed -n '/^`include/p; /^module /,/^);/p' "$1")
  printf '%s\n' "// $2" "$ports" "$3" endmodule >"$1"
}

# cut_functions FILE.c: leaves an empty function for each that its header declares.
cut_functions() {
  awk -v header="${1%.c}.h" 'NR == 1 { printf "#include \"%s\"\n", header }
    /^[a-z_]+ ws_[a-z_]+\(/ { print ""; inside = 1; gives = $1 != "void" }
    inside && sub(/\);$/, ") {\n  // Write this.\n" (gives ? "  return 0;\n" : "") "}") { inside = 0; print }
    inside' "${1%.c}.h" >"$1"
}

# ---- Judging ----

# What could end a simulation early, reach the host, or make synthesis see another design.
refuse_tricks() {
  local file found allowed='[$](clog2|bits|size|countones|onehot0?|signed|unsigned|display)\b|`WS_[A-Z]+'
  local uncomment='s#("([^"\\]|\\.)*")|//.*|/\*([^*]|\*+[^*/])*\*+/#\1#g'
  for file in "${files[@]}"; do
    [[ $file == *.sv ]] || continue
    found=$(grep -noiE -m1 '(translate|synthesis)_off|/[/*]\s*verilator\s+\w+_\w+' "$file" ||
      sed -E "s/$allowed//g; s/\`include \"rtl\/[a-z]+\/ws_[a-z]+\.svh\"//; $uncomment" "$file" |
      grep -noE -m1 '[$`][a-zA-Z_]+|DPI|\b(bind|force|verilator)\b' || true)
    [[ -z $found ]] || fail "$file:${found%%:*}: a lab's RTL may not use ${found#*:}"
  done
}

# Leaves the student's RTL in judged/, with the lab's rule.sv bound into it if there is one.
# The arguments are NAME=VALUE, for the macros that the rule reads.
judged_rtl() {
  refuse_tricks
  rm -rf judged && cp -r rtl judged
  [[ -e $here/rule.sv ]] || return 0
  cp --no-preserve=mode "$here/rule.sv" judged/pkg
  echo rtl/pkg/rule.sv >>judged/files.f
  printf '+define+%s\n' "$@" >judged/verilator.f
}

# random_programs WARPSTEP ENGINE: on the RTL in judged/, into ENGINE.json.
random_programs() {
  "$1" fuzz --engine "$2" --rtl judged --config my.cfg --seeds 1..12 --sms 1 --stalls 10 --length 400 \
    --no-shrink --max-cycles 400000 --stats "$2.json" --out "$out"
}

# make_tree TARGET...
make_tree() {
  make -j"$(nproc)" -o scripts/setup.sh "$@" >make.log 2>&1 ||
    fail "Your C does not build:" "$(grep -m 5 -A 4 -E 'error|undefined' make.log || tail make.log)"
}

# The student's C runs only here, so its word is not enough: the cycles must be the RTL's own.
check_twin() {
  needs rule
  make_tree build/bin/warpstep
  random_programs build/bin/warpstep lockstep
  [[ $(grep -E '"(cycles|programs)"' lockstep.json) == "$(grep -E '"(cycles|programs)"' rtl.json)" ]] ||
    fail "The lockstep run did not take the cycles that the RTL takes alone."
}

# expect_luts MODULE MOST
expect_luts() {
  refuse_tricks
  [[ -x build/bin/warpstep ]] || { mkdir -p build/bin && ln -s "$root/build/bin/warpstep" build/bin; }
  scripts/synth.sh --config my.cfg --out synth "$1" >/dev/null
  expect_at_most "LUT4s of $1" "$(grep -oE '"lut4": [0-9]+' synth/summary.json | cut -d' ' -f2)" "$2"
}
