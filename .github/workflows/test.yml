name: Test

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
        # The oldest that package.json allows, and the current one.
        vscode: ['1.96.0', stable]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      AGENT_TRACE_VSCODE_VERSION: ${{ matrix.vscode }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: npm test
      - if: ${{ failure() }}
        uses: actions/upload-artifact@v4
        with:
          name: test-results-${{ matrix.os }}-${{ matrix.vscode }}
          path: test-results
          if-no-files-found: ignore
