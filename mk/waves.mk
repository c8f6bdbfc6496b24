.PHONY: test-waves-long
test-waves-long: ready $(call tools,gtkwave) ## a mismatch ten million cycles in, and RTL that lacks a probe
	@TEST_SECONDS=86400 scripts/test.sh tb/tests/long_waves.sh
