# Completion of warpstep's commands, for bash; in zsh, run `autoload bashcompinit; bashcompinit` first.
# It reads the words from warpstep's own help.
# shellcheck shell=bash

# _warpstep_words PROGRAM: what may stand at the cursor. Nothing means a file.
_warpstep_words() {
  local command=${COMP_WORDS[1]} word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
  if ((COMP_CWORD == 1)); then
    "$1" --help | awk '/^  [a-z]/ { print $1 }'
  elif [[ $word == -* ]]; then
    {
      "$1" "$command" --help
      [[ $command != debug && $command != sweep ]] || "$1" run --help
    } | grep -oE '^  -[-a-z]+|, --[-a-z]+' | tr -d ' ,'
  elif [[ $before == --engine ]]; then
    echo func model rtl lockstep board
  elif [[ $before == --config || $before == config ]]; then
    "$1" config --help | sed -n 's/.*Presets: //p'
  elif [[ $before == --set ]]; then
    "$1" config | awk '$2 == "=" && $1 != "format" { print $1 "=" }'
  elif [[ $command == lab && ($before == start || $before == --lab) ]]; then
    "$1" lab list | cut -d' ' -f1
  elif ((COMP_CWORD == 2)); then
    "$1" "$command" --help | awk '/^  [a-z]+   / { print $1 }'
  fi
}

_warpstep() {
  # shellcheck disable=SC2207 # the words have no blanks
  COMPREPLY=($(compgen -W "$(_warpstep_words "${1/#\~/$HOME}" 2>/dev/null)" -- "${COMP_WORDS[COMP_CWORD]}" || true))
  [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null || true
}

complete -o default -F _warpstep warpstep
