# What a user runs: the command, and the library that stands in for NVIDIA's runtime.
LAUNCHER_SOURCES := $(call sources,sim/cli/launcher)
CLI_SOURCES := $(filter-out $(LAUNCHER_SOURCES),$(call sources,sim/cli))
RUNTIME_SOURCES := $(call sources,sim/runtime)
RUNTIME := $(B)/lib/libwarpstep_runtime.so

.PHONY: all
all: $(B)/bin/warpstep ## build the command, build/bin/warpstep
all: $(B)/bin/warpstep-cc $(RUNTIME) $(B)/libexec/warpstep-launch

$(B)/bin/warpstep: $(call objects,$(CLI_SOURCES)) $(LAYERS)
	$(link)

$(B)/bin/warpstep-cc: | $(B)/bin/warpstep
	$(call say,LN) ln -sf warpstep $@

# It is never unloaded, because it ends the run when the process ends.
$(RUNTIME): private override LDFLAGS += -shared -Wl,--no-undefined -Wl,-z,nodelete \
                                        -Wl,--version-script=sim/runtime/exports.map \
                                        -Wl,-rpath,'$$ORIGIN/../tools/lib'
$(RUNTIME): $(call objects,$(RUNTIME_SOURCES)) $(INLINED_TWIN) $(LAYERS) sim/runtime/exports.map
	$(link)

$(B)/libexec/warpstep-launch: private LDLIBS += -L$(B)/lib -lwarpstep_runtime \
                                                -Wl,-rpath,'$$ORIGIN/../lib'
$(B)/libexec/warpstep-launch: $(call objects,$(LAUNCHER_SOURCES)) $(LAYERS) $(RUNTIME)
	$(link)
