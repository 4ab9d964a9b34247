# A tag such as v0.1.0 makes a draft release with an archive for each system. Publish it by hand.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
env:
  GH_TOKEN: ${{ github.token }}
jobs:
  draft:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the crate's version
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file CHANGELOG.md
  archive:
    needs: draft
    strategy:
      # An archive that fails its trial is left out, and the others still come.
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/archive
      - run: gh release upload "$GITHUB_REF_NAME" target/archives/*
