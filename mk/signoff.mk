# How good the checks are: unit benches, proofs, coverage and mutation (docs/verification.md).
.PHONY: unit formal coverage mutate

BENCH_SOURCES := $(call sources,tb/tests/unit)
$(call objects,$(BENCH_SOURCES)): | $(call tools,cmocka)
$(B)/tests/test_units: $(call objects,$(BENCH_SOURCES))
$(B)/tests/test_arith_mpfr: $(call objects,tb/tests/unit/bench.c tb/tests/unit/lane_rig.c)

unit: $(call tools,verilator) ## one RTL block against its twin, in seconds: BLOCK=scoreboard; else all
	@$(MAKE) $(PARALLEL) $(B)/tests/test_units
	@$(B)/tests/test_units $(BLOCK)

formal: $(call tools,yosys) ## prove the queues, arbiters, scoreboard, collector, barriers and miss table; PROOFS=... picks some
	@scripts/formal.sh $(PROOFS)

coverage: ready $(call tools,cmocka mpfr) ## what the regression reaches, into build/coverage/index.html
	@scripts/coverage.sh

test-build: $(B)/signoff/plant
$(B)/signoff/plant: $(call objects,$(call sources,tb/signoff/plant)) $(LAYERS)
	$(link)

mutate: ready $(B)/signoff/plant $(call tools,cmocka mpfr) ## plant faults, and count those caught; MUTANTS=N MUTANT_SEED=N
	@scripts/mutate.sh
