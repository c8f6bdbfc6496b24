# An installed copy, and the tarball of the sources (docs/install.md).

.PHONY: install uninstall dist test-install
install: ready ## a read-only copy with its tools, for all users; takes PREFIX and FPGA_TOOLS=no
	@scripts/install.sh "$${PREFIX-/usr/local}"

uninstall: ## remove that copy; takes PREFIX
	@scripts/install.sh --remove "$${PREFIX-/usr/local}"

dist: ## the sources, as build/warpstep-VERSION.tar.gz; SOLUTIONS=no leaves out the labs' solutions
	@scripts/dist.sh $(VERSION)

test-install: ready ## install from the tarball and from a clone, and use each with its sources deleted
	@TEST_SECONDS=86400 scripts/test.sh tb/tests/long_install.sh
