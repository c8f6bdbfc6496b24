# Checks of the whole chip, which test_chip.sh runs small and long_chip.sh runs large.
# shellcheck shell=bash
source tb/tests/programs.sh

# built FILE: prints the path of the program, which it builds only once.
built() {
  local program=$scratch/${1//\//-}.out
  [[ -e $program ]] || warpstep cc -O3 -lineinfo -arch=sm_90 "$1" -o "$program" >&2 || return
  echo "$program"
}

# measure FILE ARGUMENT OPTION...: runs it, and leaves $tmp/stats.json.
measure() {
  expect_status 0 warpstep run --stats "$tmp/stats.json" --out "$tmp" "${@:3}" "$(built "$1")" -- "$2"
}
measured() { json_number "$tmp/stats.json" "$1"; }

any_number_of_sms_gives_the_same_output() {
  local sms
  for sms in 1 2 7 18; do agrees "$1" model --sms $sms; done
}

# ENGINE SEED STALLS OPTION...
fences_forbid_what_the_fabric_reorders() {
  local name weak met
  measure tb/tests/chip/litmus.cu '' --engine "$1" --seed "$2" --stalls "$3" --sms 4 "${@:4}"
  cat "$tmp/out"
  expect_equal "litmus tests" "$(wc -l <"$tmp/out")" 6
  while read -r name weak met; do
    if [[ $name == *.unfenced ]]; then
      ((weak > 0)) || fail "$name saw no reordering, so the fenced forms prove nothing"
    else
      ((weak == 0)) || fail "$name saw a forbidden outcome $weak times"
      ((met > 0)) || fail "the two sides of $name never overlapped"
    fi
  done <"$tmp/out"
}

# SIZE OPTION...
sgemm_is_14_times_as_fast_on_16_sms() {
  local one sixteen
  measure tb/programs/bench/sgemm.cu "$1" --sms 1 "${@:2}"
  one=$(measured cycles)
  cp "$tmp/out" "$tmp/first"
  measure tb/programs/bench/sgemm.cu "$1" --sms 16 "${@:2}"
  sixteen=$(measured cycles)
  expect_output "$tmp/first"
  echo "sgemm $*: $one cycles on 1 SM, $sixteen on 16"
  ((one >= 14 * sixteen)) || fail "that is less than 14-fold"
}

# SIZE "SMS..." OPTION...: what DRAM moved, less what no SM asked for, over what it could have.
triad_levels_off_near_the_dram_bandwidth() {
  local sms moved percent
  for sms in $2; do
    measure tb/programs/bench/triad.cu "$1" --sms "$sms" --cold "${@:3}"
    moved=$((8 * $1 + $(measured dram__bytes_write)))
    (($(measured dram__bytes_read) >= 8 * $1)) || fail "DRAM did not supply both inputs"
    percent=$((100 * moved / ($(measured cycles) * $(measured dram_bandwidth))))
    echo "triad $1 on $sms SMs, ${*:3}: $percent% of dram_bandwidth"
    ((percent >= 85 && percent <= 100)) || fail "that is not from 85% to 100%"
  done
}
