name: systems

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: The demo
        run: go run ./cmd/gutcheck --demo
      - name: A JavaScript, a Python and a Go case
        if: ${{ !cancelled() }}
        env:
          # Elsewhere, confinement must hold.
          GUTCHECK_UNCONFINED: ${{ runner.os == 'Windows' }}
        run: go test ./e2e/conformance -run 'TestConformance/^(vitest|py|go)-fake-and-sound$'
      - name: The short tests
        if: ${{ !cancelled() }}
        run: go test -short ./...
