# Random programs and CUDA kernels (docs/fuzzing.md).
test-build: $(B)/tests/warpstep-planted $(call tools,parallel)

# The command, with a fault in its C model.
$(B)/tests/warpstep-planted: $(call objects,$(CLI_SOURCES) $(PLANTED) tb/tests/planted/always.c) $(LAYERS)
	$(link)

.PHONY: fuzz fuzz-cuda test-slurm
fuzz: ready $(call tools,parallel) ## 10,000 random programs in lockstep and against func; resumes if run again
	@scripts/regress.sh parallel --out build/regress/programs --plan tb/random/programs.plan

fuzz-cuda: ready $(call tools,parallel) ## 2,048 random CUDA kernels against the host's compiler
	@scripts/regress.sh parallel --out build/regress/cuda --shard 128 --seeds 0..2047 --cuda

test-slurm: all ## shards on a private one-node Slurm; needs root, and Debian's slurmctld, slurmd and munge
	@scripts/test.sh tb/tests/long_slurm.sh
