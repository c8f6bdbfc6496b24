#!/usr/bin/env bash
# Measures what the regression reaches in the RTL and in the C model (docs/verification.md).
#
#   scripts/coverage.sh          a run that was stopped goes on where it was
#
# JOBS sets how many steps run at once. The report is build/coverage/index.html.
# shellcheck source=scripts/signoff/regression.sh
source "$(dirname "$0")/signoff/regression.sh"

out=${OUT:-build/coverage}
(($# == 0)) || die "it takes no arguments" "See $0 --help."
command -v gcov >/dev/null || die "gcov is missing" "It comes with gcc; run scripts/setup.sh cc."

shopt -s nullglob
rm -f "$out/summary.json"
copy_sources
cp tb/signoff/cover_points.sv "$out/sources/rtl/pkg"
echo rtl/pkg/cover_points.sv >>"$out/sources/rtl/files.f"
echo --coverage-line --coverage-toggle --coverage-user >"$out/sources/rtl/verilator.f"
# shellcheck disable=SC2016 # these are make's
echo '$(B)/obj/cmodel/%.o: override CFLAGS += -O1 -g0 --coverage' >>"$out/sources/Makefile"
build_tree LDFLAGS=--coverage
keep_results_if_unchanged
# One cover point needs a warp to be a single beat. A third SM has that, and counts nothing but the points.
rm -rf "$out/points_only" && cp -r "$out/tree/rtl" "$out/points_only"
echo --coverage-user >"$out/points_only/verilator.f"
configs[quick]=tb/random/quick.cfg
steps+=("fuzz quick 1..4 --sms 1 --rtl ../points_only")
compgen -G "$out/results/*.passed" >/dev/null || find "$out/tree/build" -name '*.gcda' -delete
run_clean

# Each prints points: KIND, FILE, LINE, NAME and whether it was hit. A toggle takes a rise and a fall.
rtl_points() {
  local step result
  for step in "${steps[@]}"; do
    result=$out/results/$(step_name "$step")
    if [[ ! -e $result.points ]]; then
      awk -f scripts/signoff/rtl_points.awk /dev/null "$result".*.dat >"$result.part"
      mv "$result.part" "$result.points"
      rm -f "$result".*.dat
    fi
    cat "$result.points"
  done | awk -F'\t' -v OFS='\t' '{ point = $1 OFS $2 OFS $3 OFS $4; points[point]; if ($5) seen[point, $5] }
    END { for (p in points) print p, ((p, 1) in seen || ((p, "0->1") in seen && (p, "1->0") in seen)) }'
}

c_points() {
  (cd "$out/tree" && find build/obj/cmodel -name '*.gcno' -print0 | xargs -0 gcov --stdout 2>/dev/null) |
    awk -F: -v OFS='\t' '$3 == "Source" { file = $4; sub(/^\.\//, "", file) }
      file ~ /^cmodel\/(arith|cells|exec|func|memory|partition|pkg|sm)\// && $1 ~ /[0-9#]\*?$/ && $2 > 0 {
        count[file OFS $2 + 0] += $1 }
      END { for (line in count) print "c", line, "", (count[line] > 0) }'
}

{ rtl_points && c_points; } | sort -t$'\t' -k2,2 -k3,3n -k1,1 -k4,4V >"$out/points.tsv"
rm -rf "$out/files" && mkdir "$out/files"
awk -F'\t' -v out="$out" -f scripts/signoff/html.awk -f scripts/signoff/coverage.awk \
  tb/signoff/exclusions.txt "$out/points.tsv"
