# libwarpstep (docs/library.md). Its pkg-config file finds the rest from its own folder, so build/
# and an installed copy have the same one.
VERSION := $(shell sed -n 's/^.define WS_VERSION "\(.*\)"/\1/p' sim/common/status.h)
LIBRARY := $(B)/lib/libwarpstep.so.0

all: $(B)/lib/libwarpstep.so $(B)/include/libwarpstep.h $(B)/lib/pkgconfig/libwarpstep.pc

$(LIBRARY): private override LDFLAGS += -shared -Wl,--no-undefined -Wl,-soname,libwarpstep.so.0 \
                                        -Wl,--version-script=sim/library/exports.map \
                                        -Wl,-rpath,'$$ORIGIN/../tools/lib:$$ORIGIN/warpstep/build/tools/lib'
$(LIBRARY): $(call objects,$(call sources,sim/library)) $(INLINED_TWIN) $(LAYERS) sim/library/exports.map
	$(link)

$(B)/lib/libwarpstep.so: | $(LIBRARY)
	$(call say,LN) ln -sf libwarpstep.so.0 $@

$(B)/include/libwarpstep.h: sim/library/libwarpstep.h
	$(call say,CP) cp $< $@

$(B)/lib/pkgconfig/libwarpstep.pc: sim/library/libwarpstep.pc.in sim/common/status.h
	$(call say,SED) sed 's/@VERSION@/$(VERSION)/' $< >$@

$(B)/tests/test_library: $(call objects,$(call sources,sim/library))
