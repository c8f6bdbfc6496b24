# `make help` lists the targets. Everything that is generated goes to build/.
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules --no-print-directory

include mk/tools.mk
include mk/c.mk
include mk/product.mk
include mk/report.mk
include mk/generate.mk
include mk/run.mk
include mk/test.mk
include mk/sampling.mk
include mk/compiler.mk
include mk/fpga.mk
include mk/export.mk
include mk/fuzz.mk
include mk/races.mk
include mk/random.mk
include mk/waves.mk
include mk/signoff.mk
include mk/sanitize.mk

.PHONY: clean help

clean: ## remove build/; fetched tools and built simulators stay in the user's cache
	rm -rf build

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile mk/*.mk | expand -t 18
