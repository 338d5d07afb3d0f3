name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0
  CARGO_PROFILE_DEV_DEBUG: 0

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            command: .ci/run
          - os: macos-15
            command: cargo xtask test
          # The tests of commands stop the game with signals, which Windows lacks.
          - os: windows-2025
            command: cargo xtask quick && cargo xtask test --test engine --test gameplay --test sandbox --test graphics
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --no-self-update --component clippy,rustfmt && rustup default 1.95.0
        shell: bash
      - run: ${{ matrix.command }}
        shell: bash
