# How good the checks are: unit benches, proofs, coverage and mutation (docs/verification.md).
.PHONY: unit formal

BENCH_SOURCES := $(call sources,tb/tests/unit)
$(call objects,$(BENCH_SOURCES)): | $(call tools,cmocka)
$(B)/tests/test_units: $(call objects,$(BENCH_SOURCES))
$(B)/tests/test_arith_mpfr: $(call objects,tb/tests/unit/bench.c tb/tests/unit/lane_rig.c)

unit: $(call tools,verilator) ## one RTL block against its twin, in seconds: BLOCK=scoreboard; else all
	@$(MAKE) $(PARALLEL) $(B)/tests/test_units
	@$(B)/tests/test_units $(BLOCK)

formal: $(call tools,yosys) ## prove the queues, arbiters and five more blocks; PROOFS=... picks some
	@scripts/formal.sh $(PROOFS)
