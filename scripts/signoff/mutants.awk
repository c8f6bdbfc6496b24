# Writes index.html and summary.json for mutate.sh, and fails if the mutants fall short.
# Reads survivors.txt, verdicts.tsv, twins.tsv and mutants.tsv.

FILENAME ~ /survivors/ {
  if ($0 ~ /^[0-9a-f]+ /) key = substr($0, 1, 8)
  else if (sub(/^ +/, "")) reason[key] = reason[key] $0 " "
  next
}

FILENAME ~ /verdicts/ { verdict[$1] = $2; step[$1] = $3; next }

FILENAME ~ /twins/ {
  twins++
  twins_hit += verdict[$1] == "caught"
  twin_rows = twin_rows row($1, $2, $3)
  next
}

{
  total++
  if (verdict[$1] == "caught") {
    hit++
    caught_rows = caught_rows row($1, $2 ":" $3, $5)
  } else {
    explained += verdict[$1] == "survived" && $1 in reason
    other_rows = other_rows row($1, $2 ":" $3, $5)
  }
}

function row(key, place, fault,    class, outcome) {
  if (verdict[key] == "caught") {
    class = "hit"; outcome = "caught by " step[key]
  } else if (verdict[key] == "survived" && key in reason) {
    class = "excluded"; outcome = "changes nothing: " reason[key]
  } else {
    class = "missed"; outcome = verdict[key] == "survived" ? "survives, with no reason given" : "did not finish"
    print key " " place " " fault "\n    " outcome
  }
  return "<tr class=" class "><td>" key "<td>" escaped(place) "<td><code>" escaped(fault) "</code><td>" escaped(outcome) "\n"
}

END {
  figures = sprintf("%d of %d mutants caught (%s); %d more change nothing, which makes %s; %d of %d faults of both twins caught",
                    hit, total, percent(hit, total), explained, percent(hit, total - explained), twins_hit, twins)
  page = out "/index.html"
  begin_page(page, "warpstep: mutation")
  print "<p>" figures ".<h2>Not caught</h2><table>" other_rows "</table>" >page
  print "<h2>In both twins</h2><table>" twin_rows "</table><h2>Caught</h2><table>" caught_rows "</table></html>" >page
  printf "{\n  \"format\": 1,\n  \"hit\": %d,\n  \"total\": %d,\n  \"equivalent\": %d,\n  \"not_built\": %d,\n  \"seed\": %d,\n" \
         "  \"twin_faults_caught\": %d,\n  \"twin_faults\": %d\n}\n",
         hit, total, explained, refused, seed, twins_hit, twins >(out "/summary.json")
  print figures "\nthe report is " page
  if (100 * hit < least * total) print "that is short of " least "% before the reasons are counted"
  exit hit + explained < total || twins_hit < twins
}
