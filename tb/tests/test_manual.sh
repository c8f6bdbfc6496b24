#!/usr/bin/env bash
# Runs the commands of the README and the tutorial, and tries the man page and the completion.
source tb/tests/lib.sh
root=$PWD
unset MAKEFLAGS MAKELEVEL

# These stand in for two commands of the pages: this is make test, and test_waves.sh opens GTKWave.
make() { [[ $1 == test ]] || command make -C "$root" "$@"; }
gtkwave() { [[ -s $1 && -s ${1%.gtkw}.fst ]]; }

# A line that ends in "# status N" must end with that status.
follow() {
  ln -s "$root"/{build,sim,tb} "$tmp"
  cp -r rtl "$tmp"
  # shellcheck disable=SC2016 # the backquotes are Markdown's
  sed -n '/^```sh$/,/^```$/{/^```/!p}' "$1" | sed -E 's/(.*) # status ([0-9]+)$/expect_status \2 \1/' >"$tmp/commands"
  cd "$tmp" || return
  # shellcheck disable=SC1091
  source commands >"$tmp/printed"
}

the_readme_works() {
  follow README.md
  [[ -s r.html ]]
}

the_tutorial_works() {
  follow docs/tutorial.md
  expect_in "$tmp/printed" -960000000
  expect_err "RTL and C model disagree" "hello.cu:3"
  [[ -s sweep.svg && -s lab-01-waveform/TASK.txt ]]
}

the_man_page_has_every_command() {
  expect_equal sections "$(grep -c '^.SH WARPSTEP' build/share/warpstep.1)" "$(warpstep --help | grep -c '^  [a-z]')"
  expect_in build/share/warpstep.1 '\-\-wave\-cycles A..B'
}

# completes EXPECTED WORD...: the last word is at the cursor.
completes() {
  source scripts/completion.sh
  COMP_WORDS=(warpstep "${@:2}") COMP_CWORD=$(($# - 1))
  _warpstep warpstep
  expect_equal completions "${COMPREPLY[*]}" "$1"
}

check the_readme_works
check the_tutorial_works
check the_man_page_has_every_command
check completes "cc compare config counters" c
check completes "--wave-cycles" debug --wave-c
check completes "toy tesla turing" run --config t
check completes "banks=" run --set ban
check completes "start" lab s
check completes "08-scheduler" lab start 08
check completes "" run prog
