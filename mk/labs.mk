.PHONY: test-labs
test-labs: ready $(call tools,yosys jq gtkwave) ## every lab's starter fails and its solution passes; LABS=... picks some
	@TEST_SECONDS=86400 scripts/test.sh tb/tests/long_labs.sh
