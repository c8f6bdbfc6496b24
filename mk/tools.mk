# A target that needs a tool depends on $(call tools,NAME...). scripts/setup.sh finds or fetches
# it, and makes it appear under build/tools.
tools = $(1:%=build/tools/%.found)

export PATH := $(CURDIR)/build/tools/bin:$(PATH)

build/tools/%.found: scripts/setup.sh
	@scripts/setup.sh $*
	@touch $@

# These are found by compiling against them.
$(call tools,cmocka mpfr zlib): $(call tools,cc)

SIMULATION_TOOLS := $(call tools,nvcc verilator)

# For the targets that a new user starts with: use every core, unless told how many.
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
