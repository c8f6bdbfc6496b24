# shellcheck shell=bash

# replace_once FILE OLD NEW: an edit that no longer fits its file is an error, never a pass.
replace_once() {
  local text
  text=$(<"$1")
  if [[ $text != *"$2"* || ${text#*"$2"} == *"$2"* ]]; then
    printf '%s\n' "$1 does not hold this exactly once: $2" "The file has changed; bring the edit up to date." >&2
    exit 125
  fi
  printf '%s\n' "${text%%"$2"*}$3${text#*"$2"}" >"$1"
}
