.PHONY: sampling
sampling: ready ## the error and the saving of --sample on a few programs; ROWS=... picks some
	@scripts/sampling.sh $(if $(ROWS),'$(ROWS)')
