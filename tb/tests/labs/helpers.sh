# For the solutions here. Each does a student's work in the working copy that it is run in.
# shellcheck shell=bash disable=SC2154
source "$root/scripts/edit.sh"

run() { warpstep run --quiet --config my.cfg --stats stats.json "$@"; }
fill() { sed -i "s/^$1 =.*/$1 = $2/" answers.txt; }
number_after() { grep -oE "$1 [0-9]+" "$2" | grep -oE '[0-9]+$'; }
