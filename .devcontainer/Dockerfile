# The base system. `make demo` and `make test` fetch the other tools, as they do anywhere.
FROM debian:12

RUN apt-get update && apt-get install -y --no-install-recommends \
      ca-certificates cmake g++ git gtkwave make man-db perl pkg-config procps \
    && rm -rf /var/lib/apt/lists/*
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/micromamba
RUN git config --system safe.directory '*'
