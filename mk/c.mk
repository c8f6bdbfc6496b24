# Compiles C, into one static library for each layer. `make V=1` shows the commands.
CFLAGS ?= -O2 -g
WERROR ?= -Werror
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
            -Wformat=2 -Wundef -Wvla -Wwrite-strings
LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -isystem build/tools/include
# Contraction would fuse a multiply and an add that the model rounds separately.
CODEGEN := -fPIC -fno-semantic-interposition -ffp-contract=off -pthread
LDLIBS += -pthread -ldl -lm -Lbuild/tools/lib -lz

# A second tree of objects and tests, with other flags: make B=build/asan CFLAGS=... LDFLAGS=...
B := build

say = $(if $(V),,@printf '  %-6s %s\n' $(1) $@;) mkdir -p $(@D);
sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(1:%.c=$(B)/obj/%.o)

CMODEL_SOURCES := $(filter-out cmodel/generate/%,$(call sources,cmodel))
TB_SOURCES := $(filter-out tb/tests/% tb/programs/% tb/signoff/%,$(call sources,tb))
SIM_SOURCES := $(filter-out sim/cli/% sim/examples/% sim/labs/% sim/library/% sim/place/% sim/runtime/%,\
                 $(call sources,sim))

# In the order of linking: each may use those after it.
LAYERS := $(B)/lib/libws_sim.a $(B)/lib/libws_tb.a $(B)/lib/libws_cmodel.a

$(B)/lib/libws_cmodel.a: $(call objects,$(CMODEL_SOURCES))
$(B)/lib/libws_tb.a: $(call objects,$(TB_SOURCES))
$(B)/lib/libws_sim.a: $(call objects,$(SIM_SOURCES))

$(call objects,tb/waves/fst.c): | $(call tools,zlib)

$(B)/lib/%.a:
	$(call say,AR) rm -f $@ && $(AR) qcs $@ $^

compile = $(call say,CC) $(CC) $(LANGUAGE) $(CODEGEN) $(WARNINGS) $(WERROR) $(CPPFLAGS) $(CFLAGS) \
          -MMD -MP -c $< -o $@

$(B)/obj/%.o: %.c | $(call tools,cc)
	$(compile)

# The SM's twin is many small functions, so the product has a copy that is inlined across files.
# It is an object of its own, so that only a change to the twin pays for that.
INLINED_TWIN ?= $(B)/obj/lto/twin.o
TWIN_SOURCES := $(call sources,cmodel/partition cmodel/exec cmodel/memory cmodel/sm)
# Where the compiler has them: copy structs with the widest vectors that a function may use.
WIDE_COPIES = $(shell flags='-mmove-max=256 -mstore-max=256 -mprefer-vector-width=256'; \
                      $(CC) $$flags -E -xc /dev/null >/dev/null 2>&1 && echo $$flags)

# Its structs have many narrow fields: the compiler is to store those one by one and to copy a struct
# whole, and not the other way round. Following variables for a debugger would double the time.
TWIN_FLAGS = -flto -flto-partition=one -fno-store-merging -fno-tree-slp-vectorize \
             --param=sra-max-scalarization-size-Ospeed=0 -fno-var-tracking $(WIDE_COPIES)

$(B)/obj/lto/%.o: %.c | $(call tools,cc)
	$(compile) $(TWIN_FLAGS)

$(INLINED_TWIN): $(TWIN_SOURCES:%.c=$(B)/obj/lto/%.o)
	$(call say,LTO) $(CC) $(CODEGEN) $(CFLAGS) $(TWIN_FLAGS) -r -nostdlib \
	  -flinker-output=nolto-rel $^ -o $@

# The recipe for a program, from the objects and libraries among its prerequisites.
link = $(call say,LINK) $(CC) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(LDLIBS) -o $@

-include $(shell find $(B)/obj -name '*.d' 2>/dev/null)

# The assembler's .incbin reads the device library, so the compiler's list of dependencies lacks it.
$(call objects,sim/compiler/library/library.c): $(wildcard sim/compiler/library/*.ptx)
