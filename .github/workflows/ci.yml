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
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - name: All checks and tests, with real VS Code
        if: runner.os == 'Linux'
        shell: bash -el {0}
        run: bash .ci/run
      - if: runner.os == 'macOS'
        run: brew install tmux
      - name: Checks, tests and packaging, without the VS Code rig
        if: runner.os != 'Linux'
        shell: bash
        run: |
          npm ci --ignore-scripts
          npm run check
          npm test -- --project product
          npm run package
