#include "cmodel/config/peaks.h"

#include "cmodel/isa/isa.h"
#include "cmodel/util/alloc.h"

enum {
  MMA_PRODUCTS = 16 * 8 * 16, // of f16, in one instruction
  MMA_STEPS = 4,              // in which its operands are read
  DMMA_PRODUCTS = 8 * 8,
};

static uint32_t lesser(uint32_t a, uint32_t b) { return a < b ? a : b; }
static uint32_t greater(uint32_t a, uint32_t b) { return a > b ? a : b; }

// The mma instructions that a partition can start in a cycle: the datapath, the interval or the
// reading of operands sets the pace.
static double mma_rate(const ws_config_t *c) {
  if (!c->tensor_dots) return 0;
  uint32_t cycles = MMA_PRODUCTS / (lesser(c->tensor_dots, c->lanes) * c->tensor_terms);
  return 1.0 / greater(greater(cycles, c->tensor_interval), MMA_STEPS * WS_WARP_SIZE / c->lanes);
}

void ws_config_print_peaks(FILE *out, const ws_config_t *c, uint32_t sms, uint32_t mhz) {
  double mma = mma_rate(c), f16 = mma * MMA_PRODUCTS;
  const struct {
    const char *name, *unit;
    double multiply_adds; // of one partition, in a cycle
  } peaks[] = {
      {"FP32", "FLOPS", c->fp32_lanes},
      {"FP64", "FLOPS", lesser(c->fp64_lanes, c->lanes / 2)}, // its operands take two steps
      {"f16 pairs", "FLOPS", 2 * c->half_lanes},
      {"integer", "OPS", c->int_lanes},
      {"f16 tensor", "FLOPS", f16},
      {"f16 tensor, sparse", "FLOPS", c->tensor_sparse * f16 * 2},
      {"tf32 tensor", "FLOPS", c->tensor_tf32 * f16 / 2},
      {"int8 tensor", "OPS", c->tensor_int8 * f16 * 2},
      {"f64 tensor", "FLOPS", c->tensor_f64 * mma * DMMA_PRODUCTS},
  };
  double hertz = mhz * 1e6, bandwidth = c->dram_bandwidth * hertz;
  fprintf(out, "\n# Peak rates of %u SM%s at %u MHz. A multiply-add is two operations.\n", sms,
          sms == 1 ? "" : "s", mhz);
  fputs("#                        the chip    multiply-adds      ridge point, in\n"
        "#                                    an SM a cycle    operations a byte\n",
        out);
  for (size_t i = 0; i < WS_COUNT_OF(peaks); i++) {
    double each = peaks[i].multiply_adds * c->partitions, rate = 2 * each * sms * hertz;
    if (each == 0) continue;
    bool tera = rate >= 50e9;
    double figure = rate / (tera ? 1e12 : 1e9);
    int decimals = figure >= 100 ? 0 : figure >= 5 ? 1 : 3;
    fprintf(out, "# %-18s %7.*f %c%-5s %16.0f %20.1f\n", peaks[i].name, decimals, figure,
            tera ? 'T' : 'G', peaks[i].unit, each, rate / bandwidth);
  }
  fprintf(out, "# %-18s %7.0f GB/s\n", "DRAM", bandwidth / 1e9);
}
