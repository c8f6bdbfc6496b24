# Turns Verilator's coverage files into points for coverage.sh, merged over instances, SMs and runs.
#
# A line is hit when a block on it has run, and a branch is an arm of an `if`, a `case` or a `?:`.
# The last field is 0, or 1, or for a toggle the way that its bit has gone.
BEGIN { FS = "\047"; OFS = "\t" }

/^C / {
  # Without the instance's name, which comes last.
  counts[substr($0, 4, index($0, "\001h\002") - 4)] += $NF
}

function note(kind, line, name, count) { hit[kind OFS file OFS line OFS name] += count }

END {
  for (point in counts) {
    split("", field)
    n = split(point, parts, "\001")
    for (i = 2; i <= n; i++) {
      at = index(parts[i], "\002")
      field[substr(parts[i], 1, at - 1)] = substr(parts[i], at + 1)
    }
    file = field["f"]
    sub(/^\.\//, "", file)
    if (field["t"] == "user") {
      file = "tb/signoff/cover_points.sv"
      sub(/___05F/, ": ", field["o"]) # Verilator's spelling of __
      note("point", field["l"], field["o"], counts[point])
    } else if (file !~ /^rtl\// || file ~ /cover_points/) {
      continue
    } else if (field["t"] == "toggle") {
      direction = substr(field["o"], length(field["o"]) - 3)
      bit = "toggle" OFS file OFS field["l"] OFS substr(field["o"], 1, length(field["o"]) - 5)
      toggles[bit OFS (counts[point] ? direction : 0)]
    } else {
      if (field["o"] != "block") note("branch", field["l"], field["o"] " at column " field["n"], counts[point])
      for (s = split(field["S"], spans, ","); s > 0; s--) {
        last = ends[split(spans[s], ends, "-")]
        for (line = ends[1] + 0; line <= last + 0; line++) note("line", line, "", counts[point])
      }
    }
  }
  for (point in hit) print point, (hit[point] > 0)
  for (point in toggles) print point
}
