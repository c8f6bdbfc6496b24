# shellcheck shell=bash disable=SC2154 # $tmp is lib.sh's

# browse PAGE: opens it in Chromium, and leaves what it has become in $tmp/dom. The console must
# stay empty.
browse() {
  chromium --headless --no-sandbox --disable-background-networking --user-data-dir="$tmp/chromium" \
    --enable-logging=stderr --dump-dom "file://$1" >"$tmp/dom" 2>"$tmp/console"
  if grep CONSOLE "$tmp/console"; then fail "the browser's console is not empty"; fi
}
