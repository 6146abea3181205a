name: release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  # The parsers need cgo, so each system builds its own package.
  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      GOFLAGS: -trimpath
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: scripts/package "$GITHUB_REF_NAME"
      - name: Run the demo from the archive
        run: |
          cd "$RUNNER_TEMP"
          if [ "$RUNNER_OS" = Windows ]; then
            7z x "$GITHUB_WORKSPACE"/dist/*.zip
          else
            tar -xzf "$GITHUB_WORKSPACE"/dist/*.tar.gz
          fi
          ./gutcheck_*/gutcheck --demo
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ matrix.os }}
          path: dist/

  release:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum gutcheck_* >checksums.txt
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes gutcheck_* checksums.txt
