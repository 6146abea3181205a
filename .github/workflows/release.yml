name: release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2
          install-only: true
      - run: pipx install ziglang==0.15.2
      - run: go run ./packaging --out release "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v6
        with:
          name: release
          path: release/

  # Each binary runs the demo on its own system before there is a draft.
  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest, windows-11-arm]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: release
          path: release
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: |
          binary=$(echo ./release/*-"$(node -p 'process.platform + "-" + process.arch')"-*.tgz)
          launcher=${binary/-$(node -p 'process.platform + "-" + process.arch')/}
          npx --yes --package="$launcher" --package="$binary" gutcheck --demo

  draft:
    needs: try
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: release
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*
