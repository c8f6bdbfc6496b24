#!/usr/bin/env bash
# The manual's links lead somewhere, and the README reaches every page.
source tb/tests/lib.sh

# links_of PAGE: the targets of its links to other files, outside code.
links_of() {
  # shellcheck disable=SC2016 # the backquotes are Markdown's
  sed '/^```/,/^```/d; s/`[^`]*`//g' "$1" | { grep -oE '\]\([^):]+\)' || true; } | sed 's/^](//; s/)$//'
}

anchors_of() { sed -n 's/^#\+ //p' "$1" | tr '[:upper:] ' '[:lower:]-' | tr -cd '[:alnum:]_\n-'; }

every_link_has_its_target() {
  local page link file
  for page in README.md docs/*.md docs/*/*.md; do
    for link in $(links_of "$page"); do
      file=$(dirname "$page")/${link%%#*}
      [[ $link != '#'* ]] || file=$page
      [[ -e $file ]] || fail "$page links to $link, which does not exist"
      [[ $link != *'#'* ]] || grep -qxF -- "${link#*#}" <<<"$(anchors_of "$file")" ||
        fail "$page links to $link, which has no such heading"
    done
  done
}

the_readme_lists_every_page() {
  local page
  for page in docs/*.md; do grep -qF "($page" README.md || fail "README.md does not list $page"; done
  for page in docs/*/[!R]*.md; do
    grep -qF "(${page##*/}" "${page%/*}/README.md" || fail "${page%/*}/README.md does not list $page"
  done
}

check every_link_has_its_target
check the_readme_lists_every_page
