# Each tb/tests/test_X.c is a cmocka program, build/tests/test_X. It may use tb/tests/support, and
# extra prerequisites (objects) and LDLIBS given to it here.
UNIT_SOURCES := $(wildcard tb/tests/test_*.c)
UNIT_TESTS := $(UNIT_SOURCES:tb/tests/%.c=$(B)/tests/%)
SUPPORT_SOURCES := $(call sources,tb/tests/support)

$(call objects,$(UNIT_SOURCES) $(SUPPORT_SOURCES)): | $(call tools,cmocka mpfr)

$(B)/lib/libws_support.a: $(call objects,$(SUPPORT_SOURCES))

$(UNIT_TESTS): override LDFLAGS += -Lbuild/tools/lib -Wl,-rpath,"$(CURDIR)/build/tools/lib" -Wl,--as-needed
$(UNIT_TESTS): LDLIBS += -lcmocka -lmpfr -lgmp
$(UNIT_TESTS): $(B)/tests/%: $(B)/obj/tb/tests/%.o $(B)/lib/libws_support.a $(LAYERS)
	$(link)

# It passes aligned lanes by value, on which GCC would remark.
$(call objects,tb/tests/test_memory.c): WARNINGS += -Wno-psabi

# Copies of files of the C model with faults planted in them. They take the originals' place.
PLANTED := $(patsubst tb/tests/%.sed,$(B)/%.c,$(wildcard tb/tests/planted/*/*.sed))

$(B)/tests/test_checker: $(call objects,$(PLANTED))

$(B)/planted/%.c: tb/tests/planted/%.sed cmodel/%.c
	$(call say,SED) sed -e '1i #include "tb/tests/planted/planted.h"' -f $^ >$@

# ---- Running ----

# The slowest start first, so that the others fill in beside them.
SLOW_TESTS := $(wildcard $(patsubst %,tb/tests/test_%.sh,programs_core synthesis programs manual labs clusters lint))
TESTS = $(SLOW_TESTS) $(filter-out $(SLOW_TESTS),$(wildcard tb/tests/test_*.sh)) $(UNIT_TESTS)
LINTERS := $(call tools,clang-format clang-tidy shellcheck verilator cmocka mpfr)

.PHONY: test test-build test-long lint format
test-build: all $(UNIT_TESTS) $(SIMULATION_TOOLS) $(LINTERS) $(call tools,yosys jq pkg-config gtkwave chromium)

test: ## set up, build, lint and run the tests; TESTS=... picks some
	@$(MAKE) $(PARALLEL) test-build
	@scripts/test.sh $(TESTS)

test-long: ready ## every acceptance program on every engine, also with -G; takes hours
	@TEST_SECONDS=86400 scripts/test.sh tb/tests/long_toolkit.sh tb/tests/long_programs.sh

.PHONY: test-clusters
test-clusters: ready $(call tools,yosys) ## clusters in lockstep on hopper and on a narrow SM, and through Yosys
	@TEST_SECONDS=86400 scripts/test.sh tb/tests/long_clusters.sh

.PHONY: test-chip-long
test-chip-long: ready ## every acceptance program on 1, 2, 7 and 18 SMs, and 18 RTL SMs in lockstep
	@TEST_SECONDS=86400 scripts/test.sh tb/tests/long_chip.sh

lint: $(LINTERS) ## clang-format, clang-tidy, shellcheck and verilator -Wall
	@scripts/test.sh tb/tests/test_lint.sh

format: $(call tools,clang-format) ## format the C
	@scripts/sources.sh c h cpp | xargs clang-format -i

.PHONY: test-arith-long
ARITH_TESTS := $(filter $(B)/tests/test_arith_% %/test_ptx_vectors,$(UNIT_TESTS))
LANE_BENCH := $(call objects,tb/tests/benches/lane_units_bench.c)
test-build: $(LANE_BENCH)

test-arith-long: ready $(ARITH_TESTS) $(LANE_BENCH) ## the scalar arithmetic and lane units, on more cases
	@WARPSTEP_TEST_SCALE=16 scripts/test.sh tb/tests/test_lane_units_rtl.sh $(ARITH_TESTS)

.PHONY: test-tensor-long
TENSOR_BENCH := $(call objects,tb/tests/benches/tensor_bench.c) $(B)/lib/libws_support.a
test-build: $(TENSOR_BENCH)

test-tensor-long: ready $(TENSOR_BENCH) ## the tensor core, on a million dot products for each format
	@WARPSTEP_TEST_SCALE=50 scripts/test.sh tb/tests/test_tensor_rtl.sh

.PHONY: test-presets
test-presets: ready ## every generation's preset in lockstep; builds the RTL of each; PRESETS=... picks some
	@TEST_SECONDS=86400 scripts/test.sh tb/tests/long_presets.sh
