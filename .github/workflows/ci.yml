name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Build the dev container
        run: docker build --tag warpstep-dev .devcontainer
      - name: make demo, and make test
        run: docker run --rm --volume "$PWD:/warpstep" --workdir /warpstep warpstep-dev make demo test
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-logs
          path: build/test-logs
