name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
  PIAZZA_UPDATE_FEED: ${{ github.server_url }}/${{ github.repository }}/releases/latest/download/feed.json

jobs:
  packages:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux, since a binary needs the glibc that it was built with.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: The tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid piazza | sed 's/.*[#@]//')"
      - if: matrix.os == 'ubuntu-22.04'
        run: make release && echo BINARY=target/release/piazza >>"$GITHUB_ENV"
      - run: node packaging/dist.mjs
      - name: The archive starts Pi
        run: |
          tar -xzf dist/*.tar.gz
          cd piazza-*/ && ./piazza doctor
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/piazza-*

  publish:
    needs: packages
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Write the feed and the checksums
        run: |
          releases=$REPOSITORY/releases
          node packaging/feed.mjs "$REPOSITORY" "$releases/tag/$GITHUB_REF_NAME" "$releases/download/$GITHUB_REF_NAME" >dist/feed.json
          cd dist && sha256sum piazza-* >SHA256SUMS
      - name: Draft the release
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
