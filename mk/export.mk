# The RTL for other tools, and the netlist's own test (docs/synthesis.md).
.PHONY: export xilinx test-netlist

export xilinx: CHOICES = $(call fpga_option,config,CONFIG) $(if $(TOP),"$$TOP")

export: all $(call tools,yosys) ## a file list and one plain Verilog file, in build/export; takes CONFIG and TOP
	@scripts/export.sh $(CHOICES)

xilinx: all $(call tools,yosys) ## synthesize for Xilinx 7-series, into build/xilinx; takes CONFIG and TOP
	@scripts/xilinx.sh $(CHOICES)

test-build: $(call tools,iverilog)

test-netlist: ready $(call tools,yosys) ## run programs on the synthesized netlist of make fpga
	@TEST_SECONDS=86400 scripts/test.sh tb/tests/long_netlist.sh
