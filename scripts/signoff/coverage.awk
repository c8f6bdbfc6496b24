# Writes the pages and summary.json for coverage.sh, and fails if a target is missed.
# Reads exclusions.txt, and then the points, sorted by file and line.
BEGIN {
  kinds = split("line branch toggle point c", kind_at, " ")
  split("RTL lines,RTL branches,RTL toggles,Cover points,C lines", title, ",")
  split("98 98 90 100 0", target, " ")
  split("lines branches toggles cover_points c_lines", json_key, " ")
}

FILENAME ~ /exclusions/ {
  if (/^(line|branch|toggle) /) {
    split($0, words, " +")
    rule_kind[++rules] = words[1]
    rule_file[rules] = words[2]
    rule_text[rules] = $0
    sub(/^[^ ]+ +[^ ]+ +/, "", rule_text[rules])
    if (!open) open = ++reasons
    rule_reason[rules] = open
  } else if (sub(/^ +/, "")) {
    reason[reasons] = reason[reasons] $0 " "
    open = 0
  }
  next
}

$2 != file { end_file(); begin_file($2) }

{
  count($1, "total")
  if ($5) {
    count($1, "hit")
    if ($1 != "toggle") has_hit[$3]
  } else if ((rule = rule_for($1, $1 == "toggle" ? $4 : within[$3] ": " source[$3] " // " $4))) {
    count($1, "excluded")
    used[rule]++
    add_note($3, $1, $4, " <a href=\"../index.html#r" rule_reason[rule] "\">excluded</a>: " escaped(reason[rule_reason[rule]]))
  } else {
    has_miss[$3] = has_miss[$3] " " $1
    add_note($3, $1, $4, "")
  }
  if ($1 == "point") point_rows = point_rows "<tr class=" ($5 ? "hit" : "missed") "><td>" escaped($4) "<td>" ($5 ? "hit" : "missed") "\n"
}

function count(kind, what) { all[kind, what]++; here[kind, what]++ }

# Only a point that was missed is excluded. A line's rule covers its branches too.
function rule_for(kind, text,    r) {
  for (r = 1; r <= rules; r++)
    if ((rule_kind[r] == kind || (rule_kind[r] == "line" && kind == "branch")) && file ~ rule_file[r] && text ~ rule_text[r]) return r
  return 0
}

# A signal's bits share one note.
function add_note(line, kind, name, why,    bit) {
  if (kind == "toggle" && match(name, /\[[0-9]+\]$/)) {
    bit = substr(name, RSTART + 1, RLENGTH - 2)
    name = substr(name, 1, RSTART - 1)
  }
  name = kind == "toggle" ? "no toggle of " name : kind == "branch" ? "never took " name : "never reached"
  if (!((line, name, why) in note_at)) {
    note_at[line, name, why] = ++notes[line]
    note[line, notes[line]] = escaped(name)
    note_why[line, notes[line]] = why
  }
  if (bit != "") note[line, note_at[line, name, why]] = note[line, note_at[line, name, why]] " " bit
}

function begin_file(name,    text, routine) {
  file = name
  split("", source); split("", here); split("", notes); split("", note_at); split("", has_hit); split("", has_miss)
  for (lines = 0; (getline text <name) > 0;) {
    if (text ~ /^ *(function|task) / && match(text, /[a-z_0-9]+\(/)) routine = substr(text, RSTART, RLENGTH - 1)
    source[++lines] = text
    within[lines] = routine
    if (text ~ /end(function|task)/) routine = ""
  }
  close(name)
}

function cell(counts, kind,    hit, total) {
  hit = counts[kind, "hit"] + 0
  total = counts[kind, "total"] - counts[kind, "excluded"]
  return total ? "<td class=" (hit == total ? "hit" : "partly") ">" hit " / " total : "<td>"
}

function end_file(    name, page, line, class, n, k) {
  if (!file) return
  name = file
  gsub(/\//, "-", name)
  page = out "/files/" name ".html"
  begin_page(page, file)
  print "<p><a href=\"../index.html\">All files</a><table class=source>" >page
  for (line = 1; line <= lines; line++) {
    class = has_miss[line] ~ / (line|c|point)/ ? "missed" : has_miss[line] ? "partly" : notes[line] ? "excluded" : line in has_hit ? "hit" : "plain"
    printf "<tr id=l%d class=%s><td>%d<td><code>%s</code><td>", line, class, line, escaped(source[line]) >page
    if (notes[line]) printf "<details><summary>%d</summary>", notes[line] >page
    for (n = 1; n <= notes[line]; n++) printf "%s%s<br>", note[line, n], note_why[line, n] >page
    print notes[line] ? "</details>" : "" >page
  }
  print "</table></html>" >page
  close(page)
  file_rows = file_rows "<tr><td><a href=\"files/" name ".html\">" file "</a>"
  for (k = 1; k <= kinds; k++) file_rows = file_rows cell(here, kind_at[k])
  file_rows = file_rows "\n"
}

END {
  end_file()
  page = out "/index.html"
  json = out "/summary.json"
  begin_page(page, "warpstep: coverage")
  print "<table><tr><th><th>Hit<th>Total<th>Before exclusions<th>Excluded<th>After<th>Target" >page
  printf "{\n  \"format\": 1,\n  \"hit\": %d,\n  \"total\": %d", all["line", "hit"], all["line", "total"] >json
  for (k = 1; k <= kinds; k++) {
    hit = all[kind_at[k], "hit"]; total = all[kind_at[k], "total"]; excluded = all[kind_at[k], "excluded"]
    short = !total || 100 * hit < target[k] * (total - excluded)
    failed += short
    printf "<tr class=%s><td>%s<td>%d<td>%d<td>%s<td>%d<td>%s<td>%s\n", short ? "missed" : "hit", title[k], hit, total,
           percent(hit, total), excluded, percent(hit, total - excluded), target[k] ? target[k] "%" : "" >page
    printf "%-13s %6d of %6d  %6s; after %5d exclusions %6s%s\n", title[k], hit, total, percent(hit, total),
           excluded, percent(hit, total - excluded), short ? ", short of " target[k] "%" : ""
    printf ",\n  \"%s\": {\"reached\": %d, \"all\": %d, \"excluded\": %d}", json_key[k], hit, total, excluded >json
    heads = heads "<th>" title[k]
  }
  print "\n}" >json
  print "</table><h2>Files, after exclusions</h2><table><tr><th>" heads "\n" file_rows "</table>" >page
  print "<h2>Cover points</h2><table>" point_rows "</table><h2>Exclusions</h2><table><tr><th>Points<th>Kind<th>Files<th>Pattern<th>Reason" >page
  for (r = 1; r <= rules; r++) {
    printf "<tr id=r%d><td>%d<td>%s<td><code>%s</code><td><code>%s</code><td>%s\n", rule_reason[r], used[r], rule_kind[r],
           escaped(rule_file[r]), escaped(rule_text[r]), escaped(reason[rule_reason[r]]) >page
    if (!used[r]) print "this exclusion is no longer needed: " rule_kind[r] " " rule_file[r] " " rule_text[r]
    if (!reason[rule_reason[r]]) { print "this exclusion has no reason: " rule_text[r]; failed++ }
  }
  print "</table></html>" >page
  print "the report is " page
  exit failed > 0
}
