# What the runs under the sanitizers share. `tree` is the sanitized build, and `flags` what it was
# compiled with, which a CUDA program needs too.
# shellcheck shell=bash disable=SC2154
source tb/tests/lib.sh
PATH=$PWD/$tree/bin:$PATH

# clean STATUS ARGUMENTS OF warpstep. A report counts whichever process made it, and whatever the
# status is.
clean() {
  local options="log_path=$tmp/report" status=0
  ASAN_OPTIONS=$options UBSAN_OPTIONS=$options \
    TSAN_OPTIONS="$options suppressions=tb/tests/races.supp" \
    warpstep "${@:2}" >"$tmp/out" 2>"$tmp/err" </dev/null || status=$?
  ! compgen -G "$tmp/report.*" >/dev/null || fail "$(head -n 40 "$tmp"/report.*)"
  ! grep -E 'Sanitizer|runtime error:' "$tmp/err" || fail "$(head -n 40 "$tmp/err")"
  ((status == $1)) || fail "status $status, not $1" "$(tail "$tmp/err")"
}

# runs STATUS FILE OPTIONS... [-- ARGUMENTS]. Each file is compiled once.
runs() {
  local program=$scratch/${2//\//-}.out
  [[ -e $program ]] || clean 0 cc "$2" -Xcompiler "$flags" -o "$program"
  clean "$1" "${command:-run}" "$program" --out "$tmp" "${@:3}"
}

leaves_every_output() {
  runs "$@" --stats "$tmp/s.json" --wave "$tmp/w.fst" --wave-probes --report "$tmp/r.html" \
    --konata "$tmp/k.log" --perfetto "$tmp/p.json"
  [[ -s $tmp/s.json && -s $tmp/w.fst && -s $tmp/r.html && -s $tmp/k.log && -s $tmp/p.json ]]
}

# Without it, everything here would pass.
the_build_has_its_sanitizer() {
  grep -q "$1" "$tree/bin/warpstep"
  grep -q "$1" "$tree/lib/libwarpstep_runtime.so"
}
