name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  archive:
    strategy:
      matrix:
        # The oldest Linux, so that the archive needs the oldest glibc.
        os: [ubuntu-22.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --no-self-update --target wasm32-unknown-unknown && rustup default 1.95.0
        shell: bash
      # For the examples' pictures.
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes mesa-vulkan-drivers
      - run: cargo xtask dist --out archives
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: archives/*

  publish:
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: archives
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" archives/* --repo "$GITHUB_REPOSITORY" --verify-tag --notes "See CHANGELOG.md in the archive."
        env:
          GH_TOKEN: ${{ github.token }}
