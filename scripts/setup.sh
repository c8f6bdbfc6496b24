#!/usr/bin/env bash
# Makes tools and libraries appear under build/tools: scripts/setup.sh NAME...
#
# One that is installed, and suitable, is used as it is. Any other is fetched from conda-forge, at
# a pinned version, into the user's cache. Nothing here needs root, but the two viewers that some
# tests open are the system's packages: root gets them, and anyone else is told how to.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/build/tools
cache=${WARPSTEP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/warpstep}
# Look past the wrappers that an earlier run made.
PATH=${PATH//"$tools/bin:"/}

declare -A packages=(
  [cc]="gcc=13 gxx=13 binutils"
  [verilator]="verilator=5.052"
  [yosys]="yosys=0.69"
  [nvcc]="cuda-version=13.0 cuda-nvcc-tools cuda-nvcc-dev_linux-64 cuda-nvvm-tools cuda-nvvm-impl
          cuda-cudart-dev cuda-cccl cuda-profiler-api cuda-nvtx-dev"
  [cmocka]="cmocka=2.0.1"
  [mpfr]="mpfr=4.2"
  [zlib]="zlib=1.3"
  [clang-format]="clang-format=14"
  [clang-tidy]="clang-tools=14 clang=14"
  [shellcheck]="shellcheck=0.10"
  [iverilog]="iverilog=13_0"
  [jq]="jq=1.7"
  [parallel]="parallel"
  [pkg-config]="pkg-config"
)
declare -A viewers=(
  [gtkwave]="gtkwave xvfb xauth"
  [chromium]="chromium fonts-dejavu-core"
)

die() {
  printf 'setup: %s\n' "$@" >&2
  exit 125
}

# ---- Is the installed one suitable? ----

# version_in LEAST MOST COMMAND...: the first version number that it prints is in that range.
version_in() {
  local version
  version=$("${@:3}" 2>/dev/null | grep -oE '[0-9]+\.[0-9]+' | sed -n 1p) || return 1
  printf '%s\n' "$1" "$version" "$2" | sort --check=quiet --version-sort
}

# links HEADER LIBRARY
links() {
  printf '#include <%s>\n' setjmp.h stdarg.h stddef.h stdint.h "$1" |
    cat - <(echo 'int main(void) { return 0; }') |
    PATH=$tools/bin:$PATH "${CC:-cc}" -x c - "-l$2" -o "$tools/probe.$$" 2>/dev/null &&
    rm "$tools/probe.$$"
}

installed() {
  case $1 in
    cc) version_in 10.0 99 "${CC:-cc}" --version && version_in 10.0 15.99 g++ --version ;;
    verilator) version_in 5.052 5.999 verilator --version ;;
    yosys) yosys -p 'help read_slang' 2>/dev/null | grep -- --top >/dev/null && command -v yosys-abc >/dev/null ;;
    # Its headers refuse a host compiler that is too new for it.
    nvcc)
      version_in 12.0 13.99 nvcc --version && PATH=$tools/bin:$PATH nvcc -E -x cu /dev/null &>/dev/null
      ;;
    cmocka) links cmocka.h cmocka ;;
    mpfr) links mpfr.h mpfr ;;
    zlib) links zlib.h z ;;
    # Other releases format and warn differently.
    clang-format | clang-tidy) version_in 14.0 14.99 "$1" --version ;;
    shellcheck) version_in 0.9 0.10 shellcheck --version ;;
    iverilog) version_in 11.0 99 iverilog -V ;;
    jq) version_in 1.6 99 jq --version ;;
    parallel) parallel --version 2>/dev/null | grep GNU >/dev/null ;;
    gtkwave) type -P gtkwave xvfb-run xauth >/dev/null ;;
    chromium | pkg-config) type -P "$1" >/dev/null ;;
  esac
}

# ---- Fetching ----

find_installer() {
  local name
  for name in "${MAMBA_EXE:-}" micromamba mamba conda "${CONDA_EXE:-}"; do
    command -v "$name" && return
  done
  die "$1 is missing or unsuitable, and there is no micromamba, mamba or conda to fetch it." \
    "micromamba is one file and needs no root. Install it as described at" \
    "  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" \
    "and run this again; or install these yourself: ${specs[*]}"
}

# The installer writes $prefix into GCC's specs, where a space needs a backslash.
escape_gcc_specs() {
  local file text
  for file in "$prefix"/lib/gcc/*/*/*specs; do
    [[ $prefix == *" "* && -f $file ]] || continue
    text=$(<"$file")
    printf '%s\n\n' "${text//"$prefix"/"${prefix// /\\ }"}" >"$file.new" && mv "$file.new" "$file"
  done
}

# Fetches $specs into $prefix. The mark is made last, so a killed fetch starts again.
fetch() {
  local installer
  [[ -e $prefix/.complete ]] && return
  installer=$(find_installer "$1")
  echo "setup: fetching ${specs[*]} from conda-forge into $prefix" >&2
  [[ $1 != nvcc ]] || echo "setup: the CUDA compiler is not open source; using it means accepting" \
    "NVIDIA's licence, https://docs.nvidia.com/cuda/eula/" >&2
  rm -rf "$prefix"
  "$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    "${specs[@]}" >"$prefix.log" 2>&1 ||
    die "could not fetch $1:" "$(tail -n 5 "$prefix.log")" "The whole log is in $prefix.log."
  escape_gcc_specs
  touch "$prefix/.complete"
}

# Not to have one is no error.
install_viewer() {
  local names log=$cache/tools/$1.log
  read -ra names <<<"${viewers[$1]}"
  if ((EUID == 0)) && type -P apt-get >/dev/null; then
    echo "setup: installing ${names[*]} with apt-get" >&2
    { apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      "${names[@]}"; } >"$log" 2>&1 && return
    echo "setup: that failed; see $log" >&2
  fi
  echo "setup: the tests that open $1 are left out. For them: apt-get install ${names[*]}" >&2
}

# ---- Making it appear under build/tools ----

# wrap NAME [PROGRAM]. Not a link, because some tools find their files from their own path.
wrap() {
  # The tool's own helpers come after any that are installed.
  # shellcheck disable=SC2016
  printf '#!/usr/bin/env bash\nPATH=%q:$PATH:%q exec %q "$@"\n' \
    "$tools/bin" "$prefix/bin" "$prefix/bin/${2:-$1}" >"$tools/bin/$1"
  chmod +x "$tools/bin/$1"
}

# A base system has only a part of Perl, and no Python. The tool's own then stand in.
lend_perl() { perl -MFindBin -MPod::Usage -e '' 2>/dev/null || wrap perl; }
lend_python() { python3 -c '' 2>/dev/null || wrap python3; }

# Verilator's own launcher fails where its path has a space, so there this does the same.
wrap_verilator() {
  wrap verilator
  [[ $prefix == *[[:space:]]* ]] || return 0
  wrap verilator verilator_bin
  printf '%s\n' "ulimit -s unlimited 2>/dev/null" "export VERILATOR_ROOT=$(printf %q "$prefix/share/verilator")" |
    sed -i '1r /dev/stdin' "$tools/bin/verilator"
}

# library NAME HEADER...
library() {
  local header
  ln -sf "$prefix/lib/lib$1".so* "$tools/lib/"
  for header in "${@:2}"; do ln -sf "$prefix/include/$header" "$tools/include/"; done
}

expose() {
  case $1 in
    cc) wrap cc gcc && wrap gcc && wrap g++ && wrap ar && wrap nm && wrap gcov ;;
    verilator) wrap_verilator && lend_perl && lend_python ;;
    parallel) wrap parallel && lend_perl ;;
    yosys) wrap yosys && wrap yosys-abc ;;
    cmocka) library cmocka cmocka.h ;;
    mpfr) library mpfr mpfr.h && library gmp gmp.h ;;
    zlib) library z zlib.h zconf.h ;;
    iverilog) wrap iverilog && wrap vvp ;;
    *) wrap "$1" ;;
  esac
}

provide() {
  local specs prefix
  [[ -v packages[$1] || -v viewers[$1] ]] ||
    die "no such tool: $1" "The tools are: ${!packages[*]} ${!viewers[*]}"
  installed "$1" && return
  mkdir -p "$cache/tools"
  if [[ -v viewers[$1] ]]; then
    (flock 9 && install_viewer "$1") 9>"$cache/tools/lock"
    return
  fi
  read -rd '' -a specs <<<"${packages[$1]}" || true
  prefix=$cache/tools/$1-$(cksum <<<"${specs[*]}" | cut -d' ' -f1)
  (flock 9 && fetch "$1") 9>"$cache/tools/lock"
  expose "$1"
}

(($# > 0)) || set -- cc zlib verilator nvcc
mkdir -p "$tools"/{bin,include,lib}
for tool; do provide "$tool"; done
