# Targets that run the product.
.PHONY: ready engines demo bench

ready: ## set up the tools that the engines need, and build
	@$(MAKE) $(PARALLEL) engines

engines: all $(SIMULATION_TOOLS)
	@:

demo: ready ## run a CUDA program in lockstep, and write a waveform
	@mkdir -p build/demo
	build/bin/warpstep run --engine lockstep --wave build/demo/vector_add.fst --wave-probes \
	  tb/programs/core/vector_add.cu
	@echo "To see it cycle by cycle: gtkwave build/demo/vector_add.gtkw"

bench: ready ## speed and memory, into build/bench.json; PARTS=targets and others pick some
	@scripts/bench.sh

.PHONY: kernels
kernels: ready ## whole programs' cycles on 132 SMs of hopper beside an H100's; ROWS=... picks some
	@scripts/kernels.sh $(if $(ROWS),'$(ROWS)')

.PHONY: timing
timing: ready ## hopper's latencies and rates beside an H100's; PROGRAMS=... picks some
	@scripts/timing.sh $(PROGRAMS)
