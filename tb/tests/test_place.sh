#!/usr/bin/env bash
# The placer, on a design written as nextpnr writes one. `make test-board` has nextpnr check it too.
source tb/tests/lib.sh

place=build/libexec/warpstep-place

# cell NAME TYPE MODE PIN=NET...
cell() {
  local pin
  printf '        "%s": {\n          "type": "%s",\n' "$1" "$2"
  printf '          "parameters": {\n            "MODE": "%s"\n          },\n' "$3"
  printf '          "attributes": {\n          },\n          "connections": {\n'
  for pin in "${@:4}"; do printf '            "%s": [ %s ],\n' "${pin%=*}" "${pin#*=}"; done
  printf '          }\n        },\n'
}

# A ring of 200 LUTs, each with a flip-flop on one of two resets, and a carry chain of ten.
design() {
  local i
  echo '      "cells": {'
  for ((i = 0; i < 200; i++)); do
    cell "lut$i" TRELLIS_COMB LOGIC A=$((1000 + (i + 199) % 200)) F=$((2000 + i))
    cell "ff$i" TRELLIS_FF - DI=$((2000 + i)) Q=$((1000 + i)) LSR=$((10 + i % 2))
  done
  for ((i = 0; i < 10; i++)); do
    cell "carry$i" TRELLIS_COMB CCU2 A=1000 FCI=$((3000 + i)) FCO=$((3001 + i))
  done
}

# Prints "NAME X Y SLOT" for each cell.
sites() { awk -F'["/]' '/^        "/ { name = $2 } /"BEL"/ { print name, substr($4, 2), substr($5, 2), $6 }' "$1"; }

the_chips_rules_hold_and_wires_are_short() {
  design >"$tmp/packed.json"
  expect_status 0 $place 25F 1 "$tmp/packed.json"
  sites "$tmp/out" >"$tmp/sites"
  expect_equal "different sites" "$(cut -d' ' -f2- "$tmp/sites" | sort -u | wc -l)" 410
  awk '
    function abs(n) { return n < 0 ? -n : n }
    function refuse(why) { print why; failed = 1 }
    { x[$1] = $2; y[$1] = $3; slot[$1] = $4 }
    END {
      for (i = 0; i < 200; i++) {
        lut = "lut" i; ff = "ff" i; after = "lut" (i + 1) % 200; tile = x[ff] " " y[ff]
        beside = slot[lut]; sub(/K/, "FF", beside)
        if (x[lut] " " y[lut] != tile || slot[ff] != beside) refuse(ff " is not beside its LUT")
        if (tile in reset && reset[tile] != i % 2) refuse("two resets in tile " tile)
        reset[tile] = i % 2
        wire += abs(x[lut] - x[after]) + abs(y[lut] - y[after])
      }
      if (wire > 400) refuse("the ring has " wire " tiles of wire")
      if (slot["carry0"] != "SLICEA.K0" || slot["carry9"] != "SLICEA.K1" ||
          x["carry9"] != x["carry0"] + 1 || y["carry9"] != y["carry0"]) refuse("the chain is broken")
      exit failed
    }' "$tmp/sites"
  $place 25F 1 "$tmp/packed.json" 2>/dev/null | cmp - "$tmp/out"
}

what_cannot_be_placed_is_refused() {
  { design && for i in {0..56}; do cell "ram$i" DP16KD - ADA0=1000; done; } >"$tmp/packed.json"
  expect_status 125 $place 25F 1 "$tmp/packed.json"
  expect_err "there is no room for ram56" "DEVICE="
  expect_status 125 $place 25F 1 Makefile
  expect_err "no cells"
}

check the_chips_rules_hold_and_wires_are_short
check what_cannot_be_placed_is_refused
