# `make help` lists the targets. Everything that is generated goes to build/.
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules --no-print-directory

# A copy's own choices, such as CFLAGS.
-include local.mk

include mk/tools.mk
include mk/c.mk
include mk/product.mk
include mk/library.mk
include mk/install.mk
include mk/labs.mk
include mk/report.mk
include mk/generate.mk
include mk/run.mk
include mk/test.mk
include mk/sampling.mk
include mk/compiler.mk
include mk/fpga.mk
include mk/export.mk
include mk/fuzz.mk
include mk/random.mk
include mk/waves.mk
include mk/signoff.mk
include mk/sanitize.mk

.PHONY: clean help

clean: ## remove build/; fetched tools and built simulators stay in the user's cache
	rm -rf build

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile mk/*.mk | expand -t 18
