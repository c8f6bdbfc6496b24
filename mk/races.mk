# The host threads under ThreadSanitizer, in a tree of its own. Verilated RTL is not instrumented.
RACES := build/races

.PHONY: test-races
test-races: ready ## the tests of host threads, under ThreadSanitizer
	@$(MAKE) $(PARALLEL) B=$(RACES) CFLAGS='-O1 -g -fsanitize=thread' LDFLAGS=-fsanitize=thread \
	  $(RACES)/tests/test_pool $(RACES)/tests/test_batches
	@scripts/test.sh $(RACES)/tests/test_pool $(RACES)/tests/test_batches
