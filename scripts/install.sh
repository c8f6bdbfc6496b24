#!/usr/bin/env bash
# `make install` and `make uninstall` (docs/install.md).
#
#   scripts/install.sh [--remove] PREFIX
#
# Everything goes into PREFIX/lib/warpstep, laid out as a built checkout is. All else is a link to it.
set -euo pipefail
shopt -s extglob
umask 022

source_root=$(cd "$(dirname "$0")/.." && pwd)
cd "$source_root"

die() {
  printf '%s\n' "install: $1" "${@:2}" >&2
  exit 125
}

[[ -z ${DESTDIR:-} ]] || die "DESTDIR is not supported, because the fetched tools cannot be moved" "Give the final place as PREFIX."
[[ -n ${*: -1} ]] || die "PREFIX is empty" "Give one, as in: make install PREFIX=/opt/warpstep"
prefix=${*: -1}
prefix=$(realpath -m -- "${prefix/#\~\//$HOME/}")
home=$prefix/lib/warpstep

declare -A links=(
  [bin/warpstep]=build/bin/warpstep
  [bin/warpstep-cc]=build/bin/warpstep
  [include/libwarpstep.h]=build/include/libwarpstep.h
  [lib/libwarpstep.so]=build/lib/libwarpstep.so.0
  [lib/libwarpstep.so.0]=build/lib/libwarpstep.so.0
  [lib/pkgconfig/libwarpstep.pc]=build/lib/pkgconfig/libwarpstep.pc
  [share/man/man1/warpstep.1]=build/share/warpstep.1
  [share/bash-completion/completions/warpstep]=scripts/completion.sh
  [share/doc/warpstep]=docs
)

is_ours() { [[ $(readlink "$prefix/$1") == "$home"/* ]]; }

remove() {
  local link
  [[ -e $home/.installed ]] || die "$prefix holds no installed warpstep" "Give the PREFIX that make install had."
  for link in "${!links[@]}"; do ! is_ours "$link" || rm "$prefix/$link"; done
  rm -rf "$home"
  echo "removed warpstep from $prefix; each user's cache is theirs to remove"
}

claim() {
  local link
  [[ ! -e $home || -e $home/.installed ]] || die "$home exists, and is not an installed warpstep" "Choose another PREFIX."
  [[ $source_root != "$home" && $home != "$source_root"/@(cmodel|docs|mk|rtl|scripts|sim|tb)/* ]] ||
    die "$home is among the sources" "Choose another PREFIX."
  for link in "${!links[@]}"; do
    [[ ! -e $prefix/$link ]] || is_ours "$link" || die "$prefix/$link exists, and is not warpstep's" "Move it, or choose another PREFIX."
  done
  { mkdir -p "$home" && touch "$home/.installed"; } 2>/dev/null ||
    die "cannot write to $prefix" "Give a PREFIX that you can write, or use sudo."
}

# The objects are for the labs, whose working copies then build only what a student edits.
copy_files() {
  find "$home" -mindepth 1 -maxdepth 1 ! -name cache ! -name .installed -exec rm -rf {} +
  tar -c --exclude='tb/tests/*labs*' --exclude=build/obj/tb/tests --exclude='build/lib/*.a' \
    LICENSE Makefile README.md cmodel docs mk rtl scripts sim tb build/{bin,include,lib,libexec,share} build/obj/{cmodel,sim,tb} |
    tar -x --no-same-owner -C "$home"
  find "$home"/build/{bin,lib,libexec,obj} -type f ! -name '*.d' ! -name '*.pc' -exec strip -gp {} + || true
}

# A tool in the installer's home or in any checkout may not be there for the class, so it is fetched anew.
provide_tools() (
  local dir dirs tool path shared_path=''
  MAMBA_EXE=${MAMBA_EXE:-$(type -P micromamba mamba conda | head -n 1 || true)}
  IFS=: read -ra dirs <<<"$PATH"
  for dir in "${dirs[@]}"; do
    [[ $dir != /* || $dir == @("$source_root"/*|"${HOME:-/nowhere}"/*|*/build/tools/bin) ]] || shared_path+=:$dir
  done
  export MAMBA_EXE PATH=${shared_path#:} WARPSTEP_CACHE=$home/cache
  "$home/scripts/setup.sh" cc zlib verilator nvcc yosys
  touch "$home"/build/tools/{cc,zlib,verilator,nvcc,yosys}.found

  # The others need not be on a user's PATH. ccache would find its own wrapper, and call it for ever.
  for tool in cc g++ verilator nvcc yosys yosys-abc; do
    path=$(type -P $tool) || continue
    [[ ! -e $home/build/tools/bin/$tool && $path != @(/usr|)/bin/* && $(realpath "$path") != *ccache ]] || continue
    # shellcheck disable=SC2016
    printf '#!/usr/bin/env bash\nexec %q "$@"\n' "$path" >"$home/build/tools/bin/$tool"
    chmod +x "$home/build/tools/bin/$tool"
  done

  [[ ${FPGA_TOOLS:-} != no ]] || return 0
  # shellcheck disable=SC2016
  bash -c 'source "$0/lib.sh"; source "$0/nextpnr.sh"; find_tool nextpnr-ecp5; find_tool ecppack' "$home/scripts/fpga" ||
    echo "install: going on without them; only make fpga and the last lab need them" >&2
)

prebuild_rtl() {
  local config
  mkdir "$home/build/prebuilt"
  for config in toy lab; do
    echo "install: building the RTL of $config, unless your cache has it"
    WARPSTEP_OPTIONS='' WARPSTEP_PREBUILT=$home/build/prebuilt build/bin/warpstep run --quiet --engine lockstep \
      --config $config sim/examples/library/scale.wsa --arg 'f32[32]' --arg f32=1
  done
}

install() {
  local link
  claim
  copy_files
  provide_tools
  prebuild_rtl
  chmod -R a+rX,go-w "$home"
  for link in "${!links[@]}"; do
    mkdir -p "$(dirname "$prefix/$link")"
    ln -sfn "$home/${links[$link]}" "$prefix/$link"
  done
  echo "installed $prefix/bin/warpstep; as another user, try: warpstep doctor"
}

if [[ $1 == --remove ]]; then remove; else install; fi
