// warpstep-place: chooses a site for each cell of a design that nextpnr has packed, so that nextpnr
// has only to check and route it. docs/synthesis.md says why it does not place them itself.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "sim/common/status.h"
#include "sim/place/anneal.h"
#include "sim/place/spread.h"

int main(int argc, char **argv) {
  static ws_chip_t chip;
  static ws_netlist_t netlist;
  static ws_floor_t floor;
  static ws_pulls_t pulls;
  if (argc != 4 || !ws_chip_init(&chip, argv[1]))
    ws_die(WS_STATUS_USAGE, "usage: warpstep-place 25F|45F|85F SEED PACKED.json >PLACED.json");
  FILE *packed = fopen(argv[3], "r");
  if (!packed) ws_die(WS_STATUS_USAGE, "cannot read %s: %s", argv[3], strerror(errno));

  ws_netlist_read(&netlist, packed);
  ws_floor_init(&floor, &chip, &netlist);
  ws_pulls_init(&pulls, &floor);
  uint64_t seed = strtoull(argv[2], NULL, 10);
  ws_spread(&pulls, seed, stderr);
  ws_anneal(&pulls, seed, stderr);
  rewind(packed);
  ws_netlist_write(&netlist, &chip, packed, stdout);
  if (fflush(stdout) != 0 || ferror(stdout)) ws_die(WS_STATUS_USAGE, "cannot write the output");
  return 0;
}
