#!/usr/bin/env bash
# Packs the sources into build/warpstep-VERSION.tar.gz: `make dist`.
# SOLUTIONS=no leaves out the labs' solutions, and the tests that need them.
set -euo pipefail
cd "$(dirname "$0")/.."

name=warpstep-$1
tarball=build/$name.tar.gz
without=()
[[ ${SOLUTIONS:-} != no ]] || without=(--exclude='tb/tests/*labs*')

list() {
  if [[ -e .git ]] && type -P git >/dev/null; then
    git ls-files -z
  else
    find . -mindepth 1 \( -path ./.git -o -path ./build -o -path ./warpstep-out -o -path ./local.mk \) -prune -o -type f -printf '%P\0' | sort -z
  fi
}

mkdir -p build
list | tar -cz --null "${without[@]}" --owner=0 --group=0 --mode=a+rX --transform="s|^|$name/|" -T - >"$tarball.part"
mv "$tarball.part" "$tarball"
echo "wrote $tarball"
