# Fuzzing of the parsers, in a tree of objects of its own that has the sanitizers.
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZED := cmodel/arith cmodel/config cmodel/func cmodel/isa cmodel/util sim/asm sim/compiler

.PHONY: fuzzer fuzz-parsers
test-build: fuzzer

fuzzer:
	@$(MAKE) B=build/fuzz CFLAGS="-O0 -g1 $(SANITIZERS)" LDFLAGS="$(SANITIZERS)" build/fuzz/parsers

$(B)/parsers: $(call objects,$(call sources,tb/tests/fuzz $(FUZZED)))
	$(link)

fuzz-parsers: fuzzer $(call tools,nvcc) ## garbled input for every parser, for some minutes; SEED=N SCALE=N
	@FUZZ_SCALE=$(or $(SCALE),100) FUZZ_SEED=$(or $(SEED),1000000) TEST_SECONDS=86400 scripts/test.sh tb/tests/test_parser_fuzz.sh
