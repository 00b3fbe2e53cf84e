# Builds the command and the addon on each platform, and packs one tarball that carries every addon.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux images, since a binary needs a C library no older than its builder's.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: npm ci --no-audit --no-fund
      - run: cargo build --release --locked
      - name: Try the command and the addon
        run: |
          target/release/extsim run examples/read-later
          node --test examples/quotes/test/node.mjs
      - uses: actions/upload-artifact@v4
        with:
          name: addon-${{ runner.os }}-${{ runner.arch }}
          path: js/addon/*.node
          if-no-files-found: error
      - name: Archive the command, which keeps it executable
        run: |
          mkdir extsim
          cp LICENSE-* target/release/extsim${{ runner.os == 'Windows' && '.exe' || '' }} extsim
          tar -czf "extsim-$RUNNER_OS-$RUNNER_ARCH.tar.gz" extsim
      - uses: actions/upload-artifact@v4
        with:
          name: command-${{ runner.os }}-${{ runner.arch }}
          path: extsim-*.tar.gz

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/download-artifact@v4
        with:
          pattern: addon-*
          path: js/addon
          merge-multiple: true
      - uses: actions/download-artifact@v4
        with:
          pattern: command-*
          path: release
          merge-multiple: true
      - run: npm ci --ignore-scripts --no-audit --no-fund && npm run build:js
      - run: EXTSIM_SKIP_BUILD=1 npm pack --pack-destination release
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" --draft release/*
        env:
          GH_TOKEN: ${{ github.token }}
