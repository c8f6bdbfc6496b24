# The checked-in files that come from the tables: two RTL packages and two reference pages.
.PHONY: generate
generate: $(B)/generate $(B)/bin/warpstep ## rewrite the packages and reference pages after changing a .def table
	@$<
	@$(B)/bin/warpstep supported >docs/supported.md
	@$(B)/bin/warpstep counters >docs/counters.md

all: $(B)/generate

$(B)/generate: $(call objects,$(call sources,cmodel/generate cmodel/config cmodel/isa cmodel/util))
	$(link)

# The assembler's .incbin reads these, so the compiler's list of dependencies lacks them.
$(call objects,cmodel/config/presets.c): $(wildcard sim/configs/*.cfg)
