# For labs that measure: answers.txt, and runs of a student's kernel.
# shellcheck shell=bash disable=SC2154

# ---- answers.txt ----

# ask KEY QUESTION...
ask() { printf '# %s\n' "${@:2}" >>answers.txt && printf '%s = \n\n' "$1" >>answers.txt; }

# answer KEY: prints it as a decimal number. It may be written in hex, after 0x.
answer() {
  local text
  text=$(awk -F= -v key="$1" '{ sub(/#.*/, ""); gsub(/^[ \t]+|[ \t]+$/, ""); sub(/[ \t]*=[ \t]*/, "="); $0 = tolower($0) }
    $1 == key { value = $2 } END { print value }' answers.txt)
  [[ -n $text ]] || fail "answers.txt has no answer for $1."
  if [[ $text =~ ^0x[0-9a-f]{1,15}$ ]]; then
    echo $((text))
  elif [[ $text =~ ^([0-9]+\.?[0-9]*|\.[0-9]+)$ ]]; then
    echo "$text"
  else
    fail "answers.txt: $1 is not a number such as 12, 1.5 or 0x3f80."
  fi
}

# holds CONDITION: in awk's arithmetic.
holds() { awk "BEGIN { exit !($1) }"; }

# expect_answer KEY VALUE [PERCENT]: how far off it may be.
expect_answer() {
  local given
  given=$(answer "$1")
  [[ -n $2 ]] || fail "The lab's own measurement of $1 failed."
  holds "($given - $2) ^ 2 <= ($2 * ${3:-0} / 100) ^ 2" || fail "$1 is not what was measured."
}

# expect_at_most WHAT VALUE LIMIT
expect_at_most() {
  printf '%s: %s, where the limit is %s\n' "$1" "$2" "$3"
  holds "$2 <= $3"
}

# ---- Runs ----

# simulate ARGUMENT...: `warpstep run` on my.cfg, into stats.json.
simulate() {
  warpstep run --quiet --config my.cfg --max-cycles 5000000 --stats stats.json --out "$out" "$@"
}

# figure KEY: from stats.json. A counter is that of the first launch.
figure() { grep -oE -m1 "\"$1\": [0-9.]+" stats.json | sed -n '1s/.*: //p'; }

# run_kernel FILE [ARGUMENT...]: under the lab's own main.c, on new data. Only the device code of the
# file is kept, so none of it runs on the host.
run_kernel() {
  warpstep cc -ptx "$1" -o "${1%.cu}.ptx"
  DATA_SEED=$RANDOM simulate main.c "${1%.cu}.ptx" "${@:2}"
}

# dispatches MNEMONIC: the cycles in which such instructions were dispatched, from konata.log.
dispatches() {
  awk -F'\t' -v mnemonic=": $1 " '$1 == "C=" { cycle = $2 } $1 == "C" { cycle += $2 }
    $1 == "L" && $3 == 0 && index($4, mnemonic) { wanted[$2] }
    $1 == "S" && $4 == "X" && $2 in wanted { print cycle }' konata.log
}

# cycles_between MNEMONIC MNEMONIC: each is the only one of its kind.
cycles_between() { echo $(($(dispatches "$2") - $(dispatches "$1"))); }
