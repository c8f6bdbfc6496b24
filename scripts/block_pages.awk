# Writes a page for each module of the RTL, and their index, into the folder $out. A page has the
# module's opening comment, a drawing of its ports, and its neighbours in the hierarchy.
BEGIN {
  out = ENVIRON["out"]
  topic["sm"] = "The SM"; topic["partition"] = "A partition"; topic["exec"] = "The units"
  topic["memory"] = "Memory"; topic["cells"] = "Cells"
  more["sm"] = more["partition"] = more["cells"] = "[architecture](../architecture.md)"
  more["exec"] = "[lane units](../lane-units.md), [tensor core](../tensor-core.md)"
  more["memory"] = "[memory](../memory.md), [clusters](../clusters.md)"
}

function trim(text) { gsub(/^ +| +$/, "", text); return text }
function link(module) { return "[" module "](" module ".md)" }
function listed(list, item) { return list == "" ? item : list ", " item }
function exists(path,   line, found) { found = (getline line <path) > 0; close(path); return found }

FNR == 1 { comment = name = ""; in_ports = 0 }
name == "" && /^\/\// { comment = comment substr($0, 4) "\n" }

/^module / {
  name = modules[++count] = $2
  file[name] = FILENAME; about[name] = comment; in_ports = 1
}

in_ports && /^\);/ { in_ports = 0 }
in_ports && $1 ~ /^(input|output)$/ {
  note = $0 ~ /\/\// ? trim(substr($0, index($0, "//") + 2)) : ""
  text = $0; sub(/\/\/.*/, "", text); gsub(/\[[^]]*\]/, "", text)
  n = split(text, words, /[ ,]+/)
  for (i = 1; i <= n; i++) {
    if (words[i] !~ /_n?[io]$/ || words[i] ~ /^(clk_i|rst_ni)$/) continue
    p = ++ports[name]
    port[name, p] = words[i]; is_input[name, p] = $1 == "input"; notes[name, p] = note; note = ""
  }
}

!in_ports && $1 ~ /^ws_[a-z0-9_]+$/ && ($2 ~ /^(u_|#\()/) && !((name, $1) in holds) {
  holds[name, $1]
  parts[name] = listed(parts[name], link($1)); owners[$1] = listed(owners[$1], link(name))
}

match($0, /`WS_(ALWAYS|NEXT)\([A-Za-z0-9]+/) {
  text = substr($0, RSTART, RLENGTH); sub(/.*\(/, "", text)
  assertions[name] = listed(assertions[name], "`" text "`")
}

function draw(m, page,   p, left, right, edge, row) {
  for (p = 1; p <= ports[m]; p++) {
    if (is_input[m, p] && length(port[m, p]) > left) left = length(port[m, p])
    if (!is_input[m, p] && length(port[m, p]) > right) right = length(port[m, p])
  }
  edge = m; gsub(/./, "-", edge)
  printf "```text\n%" (left + 5) "s+-%s-+\n", "", m >page
  for (p = 1; p <= ports[m]; p++) {
    row = sprintf("%" (left + 5) "s| %" length(m) "s |%-" (right + 5) "s  %s", is_input[m, p] ? port[m, p] " --> " : "",
                  "", is_input[m, p] ? "" : " --> " port[m, p], notes[m, p])
    sub(/ +$/, "", row); print row >page
  }
  printf "%" (left + 5) "s+-%s-+\n```\n\n", "", edge >page
}

function source(path) { return "[" path "](../../" path ")" }

function write_page(m, folder,   page, twin) {
  page = out "/" m ".md"
  printf "# %s\n\n%s\n", m, about[m] >page
  draw(m, page)
  print "- RTL: " source(file[m]) >page
  twin = file[m]; sub(/^rtl/, "cmodel", twin); sub(/sv$/, "h", twin)
  if (exists(twin)) print "- C twin: " source(twin) >page
  if (owners[m] != "") print "- Part of: " owners[m] >page
  if (parts[m] != "") print "- Holds: " parts[m] >page
  if (assertions[m] != "") print "- Asserts: " assertions[m] >page
  print "- Timing and limits: " more[folder] >page
  close(page)
}

END {
  index_page = out "/README.md"
  print "# The blocks\n\n`make generate` writes these pages from the RTL. [Architecture](../architecture.md) shows how they fit together." >index_page
  for (k = 1; k <= count; k++) {
    m = modules[k]; split(file[m], path, "/")
    if (path[2] != section) printf "\n## %s\n\n", topic[section = path[2]] >index_page
    first = about[m]; gsub(/\n/, " ", first); sub(/\. .*/, ".", first)
    print "- " link(m) ": " first >index_page
    write_page(m, path[2])
  }
}
