# Shares a flat netlist (Yosys's JSON) out among the blocks of the design, as a Markdown table.
# A register or RAM belongs to the block that declares it, and logic to the nearest one that it feeds.
BEGIN {
  block("Fetch, L0 and decode", "u_(fetch|decode|warp_table)\\.")
  block("Scoreboard, buffers and scheduler", "u_(scoreboard|ibuffer|scheduler|guard_link)\\.")
  block("Sequencer and predicates", "u_partition\\.u_sequencer\\.")
  block("Register banks and collector", "u_(register_file|collector|reservations)\\.")
  block("Integer unit", "u_lane_units\\.g_unit\\[0\\]")
  block("FP32 unit", "u_lane_units\\.g_unit\\[1\\]")
  block("FP16 unit", "u_lane_units\\.g_unit\\[2\\]")
  block("FP64 unit", "u_lane_units\\.g_unit\\[3\\]")
  block("Special functions", "u_lane_units\\.")
  block("Tensor core", "u_tensor\\.")
  block("Shuffles and special registers", "u_warp_(unit|link)\\.")
  block("Divergence", "u_partition\\.u_control\\.")
  block("Load/store unit", "u_lsu\\.")
  block("L1, shared memory and other caches", "(^|u_sm\\.)u_memory\\.")
  block("Block manager, barriers and counters", "(^|u_sm\\.)(u_(block|barrier|counter)|g_partition)")
  block("The rest: the board's shell, if any", "")
}

function block(label, pattern) { labels[++blocks] = label; patterns[blocks] = pattern }

function block_of(name,   b) {
  for (b = 1; name !~ patterns[b]; b++) {}
  return b
}

function unquoted(text) { gsub(/^"|"[:,]?$/, "", text); return text }

# The numbered nets of a line such as   "A": [ 12, "0", 13 ],
function nets_of(nets,   i, n) {
  for (i = 3; i < NF; i++) if ($i ~ /^[0-9]/) nets[++n] = $i + 0
  return n
}

/^    "/ { in_top = 0 }
/^        "top": / { in_top = 1 }
!in_top { next }
/^      "/ { section = unquoted($1) }
/^        "/ { name = unquoted($1) }
/^          "/ { part = unquoted($1) }

section == "cells" && $1 == "\"type\":" { type[++cells] = unquoted($2); cell_name[cells] = name }
section == "cells" && /^            "/ && part == "port_directions" { is_output[$1] = $2 ~ /output/ }
section == "cells" && /^            "/ && part == "connections" {
  for (i = nets_of(nets); i > 0; i--) {
    if (is_output[$1]) driver[nets[i]] = cells
    else inputs[cells] = inputs[cells] " " nets[i]
  }
}

# A register's net has a name in every module that it passes through. Its own ends in _q or _o.
section == "netnames" && $1 == "\"bits\":" && name !~ /\$/ {
  rank = (name ~ /_q(\[[0-9]+\])*$/ ? 200 : name ~ /_o(\[[0-9]+\])*$/ ? 100 : 1) + gsub(/\./, ".", name)
  for (i = nets_of(nets); i > 0; i--) {
    cell = driver[nets[i]]
    if (type[cell] == "TRELLIS_FF" && rank > best[cell]) { best[cell] = rank; cell_name[cell] = name }
  }
}

function add(b, column, n) { count[b, column] += n; count["all", column] += n }

function row(label, b) {
  printf "| %s | %d | %d | %d | %d |\n", label, count[b, 1], count[b, 2], count[b, 3], count[b, 4]
}

END {
  for (cell = 1; cell <= cells; cell++) {
    if (type[cell] ~ /_FF$|16KD$|DPR16X4$/ && cell_name[cell] !~ /^\$/) {
      owner[cell] = block_of(cell_name[cell])
      queue[++last] = cell
    }
  }
  for (first = 1; first <= last; first++) {
    for (i = split(inputs[queue[first]], nets); i > 0; i--) {
      cell = driver[nets[i]]
      if (cell && !(cell in owner)) { owner[cell] = owner[queue[first]]; queue[++last] = cell }
    }
  }
  luts["LUT4"] = 1; luts["CCU2C"] = 2; luts["TRELLIS_DPR16X4"] = 6
  for (cell = 1; cell <= cells; cell++) {
    b = cell in owner ? owner[cell] : blocks
    add(b, 1, luts[type[cell]])
    add(b, 2, type[cell] == "TRELLIS_FF")
    add(b, 3, type[cell] ~ /16KD$/)
    add(b, 4, type[cell] == "MULT18X18D")
  }
  print "| Block | LUT4 | Flip-flops | Block RAMs | DSPs |\n| --- | --- | --- | --- | --- |"
  for (b = 1; b <= blocks; b++) if (count[b, 1]) row(labels[b], b)
  row("All", "all")
}
