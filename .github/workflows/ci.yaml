name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        # numba reads bytecode, so a kernel can compile on one Python and not on another.
        python: ["3.11", "3.14"]
    # Debian's SLURM and Chromium packages are the ones that the tests are written for.
    container: python:${{ matrix.python }}-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
