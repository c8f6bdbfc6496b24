# What formal.sh, coverage.sh and mutate.sh share.
# shellcheck shell=bash
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/../.."
root=$PWD
source scripts/edit.sh
PATH=$root/build/tools/bin:$PATH
jobs=${JOBS:-$(nproc)}
export LC_ALL=C

die() {
  printf '%s\n' "${0##*/}: $1" "${@:2}" >&2
  exit 125
}

[[ $jobs =~ ^[1-9][0-9]*$ ]] || die "JOBS is \"$jobs\", not a number of processes"

# The calling script's opening comment is its help.
if [[ ${1:-} == --help ]]; then
  sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
  exit 0
fi

# in_parallel FUNCTION ITEM...: one call for each item, $jobs at once. Each leaves its result in a file.
in_parallel() {
  local item
  for item in "${@:2}"; do
    while (($(jobs -rp | wc -l) >= jobs)); do wait -n || true; done
    "$1" "$item" &
  done
  wait
}

# write_whole FILE: from stdin.
write_whole() { cat >"$1.part" && mv "$1.part" "$1"; }
