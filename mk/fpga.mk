# The board (docs/board.md). scripts/fpga.sh has the variables' defaults.
.PHONY: fpga flash

PLACER := $(B)/libexec/warpstep-place

# $(call fpga_option,NAME,VARIABLE): the shell expands the value, so any character may be in it.
fpga_option = $(if $($(2)),--$(1) "$$$(2)")

fpga: ## a bitstream for the ULX3S, in build/fpga; takes CONFIG, DEVICE, MHZ, SEED, BAUD, PHASE and DESIGN
	@$(MAKE) $(PARALLEL) $(B)/bin/warpstep $(PLACER) $(call tools,yosys)
	@scripts/fpga.sh $(call fpga_option,design,DESIGN) $(call fpga_option,config,CONFIG) \
	  $(call fpga_option,device,DEVICE) $(call fpga_option,mhz,MHZ) $(call fpga_option,seed,SEED) \
	  $(call fpga_option,baud,BAUD) $(call fpga_option,phase,PHASE)

flash: ## load that bitstream into the board; takes DESIGN, and KEEP=1 for its flash memory
	@scripts/flash.sh $(if $(filter 1 yes,$(KEEP)),--keep) "build/fpga/$(if $(filter-out gpu,$(DESIGN)),$$DESIGN/)warpstep.bit"

all: $(PLACER)

$(PLACER): $(call objects,$(call sources,sim/place)) $(LAYERS)
	$(link)

.PHONY: test-board
test-board: ready $(call tools,yosys) ## every core program on the virtual board, the AXI wrapper and the bring-up tests
	@TEST_SECONDS=86400 scripts/test.sh tb/tests/long_board.sh
