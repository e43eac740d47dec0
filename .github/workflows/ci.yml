name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        node: [20, 22, 24]
        # The job below has this one.
        exclude:
          - { os: ubuntu-latest, node: 20 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - run: npm test

  check:
    runs-on: ubuntu-latest
    container: node:20-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      # The checkout belongs to the runner's user, and the install checks clone it.
      - run: git config --global --add safe.directory '*'
      - run: .ci/run programs
      - run: .ci/run test
      - run: .ci/run lint types format
      - run: .ci/run install
      - run: .ci/run editors
      - run: .ci/run conformance
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: extension-and-screenshots
          include-hidden-files: true
          path: |
            mir-lsp.vsix
            .cache/screenshots
