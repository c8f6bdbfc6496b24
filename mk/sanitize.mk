# The product and some unit tests under the sanitizers, in trees of objects of their own.
SANITIZED_TESTS := $(patsubst %,tests/test_%,asm config device distributor divergence fabric func \
                     library memory occupancy ptx_language random_kernels store)
THREAD_TESTS := build/thread/tests/test_pool build/thread/tests/test_batches

# Instrumented code draws false warnings.
sanitized = $(MAKE) $(PARALLEL) B=$(1) CFLAGS="-O0 -g1 $(2)" LDFLAGS="$(2)" WARNINGS=-w INLINED_TWIN=

.PHONY: sanitize sanitize-address sanitize-thread
sanitize: sanitize-address sanitize-thread ## a sample of everything under the address, undefined-behaviour and thread sanitizers

# The parsers' fuzzer has the same flags, so the two share their objects.
sanitize-address: ready
	@+$(call sanitized,build/fuzz,$(SANITIZERS)) all $(SANITIZED_TESTS:%=build/fuzz/%)
	@LSAN_OPTIONS=suppressions=tb/tests/leaks.supp TEST_SECONDS=86400 \
	  scripts/test.sh tb/tests/long_address_sanitizer.sh $(SANITIZED_TESTS:%=build/fuzz/%)

sanitize-thread: ready
	@+$(call sanitized,build/thread,-fsanitize=thread) all $(THREAD_TESTS)
	@TEST_SECONDS=86400 scripts/test.sh tb/tests/long_thread_sanitizer.sh $(THREAD_TESTS)
