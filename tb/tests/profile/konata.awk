# Checks a Kanata log, and prints how many instructions it retires and flushes, and its dependences.
function fail(why) {
  printf "%s, in line %d: %s\n", why, NR, $0
  failed = 1
  exit 1
}

BEGIN {
  FS = "\t"
  split("F D Buf Is Col X Wb", names, " ")
  for (i in names) order[names[i]] = i + 0
  started = 0
}

NR == 1 { if ($0 != "Kanata\t0004") fail("not the header"); next }
$1 == "C=" { next }
$1 == "C" { if ($2 < 1) fail("time does not advance"); next }
$1 !~ /^[ILSERW]$/ || NF != 4 { fail("not a command") }
$1 == "I" { if ($2 != started++) fail("not the next id"); stage[$2] = 0; alive++; next }
!($2 in stage) { fail("the instruction is not under way") }
$1 == "W" { if ($3 >= $2) fail("the producer is not older"); dependences++ }
$1 == "S" {
  if (open[$2, $3] != "") fail("the last stage has not ended")
  open[$2, $3] = $4
  if ($3 == 0 && stage[$2] && order[$4] != stage[$2] + 1) fail("a stage is skipped")
  if ($3 == 0) stage[$2] = order[$4]
}
$1 == "E" { if (open[$2, $3] != $4) fail("another stage has begun"); delete open[$2, $3] }
$1 == "R" {
  if (open[$2, 0] != "" || open[$2, 1] != "") fail("a stage is still open")
  if ($4 == 0 && stage[$2] < order["X"]) fail("it retires before it has executed")
  if ($4 == 0 && $3 != retired++) fail("not the next retirement")
  flushed += $4
  alive--
  delete stage[$2]
  delete open[$2, 0]
  delete open[$2, 1]
}

END {
  if (!failed && alive) fail(alive " instructions never end")
  if (!failed) print retired + 0, flushed + 0, dependences + 0
}
