# The checked-in files that come from the tables: RTL packages and reference pages.
.PHONY: generate
generate: $(B)/generate $(B)/bin/warpstep ## rewrite the packages and reference pages after changing a .def table, a --help or a block's ports
	@$<
	@scripts/manual.sh pages docs

all: $(B)/share/warpstep.1

$(B)/share/warpstep.1: $(B)/bin/warpstep scripts/manual.sh
	$(call say,MAN) scripts/manual.sh man $< >$@

all: $(B)/generate

$(B)/generate: $(call objects,$(call sources,cmodel/generate cmodel/config cmodel/isa cmodel/util))
	$(link)

# The assembler's .incbin reads these, so the compiler's list of dependencies lacks them.
$(call objects,cmodel/config/presets.c): $(wildcard sim/configs/*.cfg)
