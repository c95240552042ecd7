name: Tests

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
        os: [ubuntu-24.04, macos-15, windows-2025]
        python: ["3.10", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - name: Install actionlint, which checks the workflows in handouts
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >> "$GITHUB_PATH"
      - name: Put Chrome on the path, for the tests of pages
        if: runner.os != 'Linux'
        env:
          FOLDER: ${{ runner.os == 'macOS' && '/Applications/Google Chrome.app/Contents/MacOS' || 'C:\Program Files\Google\Chrome\Application' }}
        run: echo "$FOLDER" >> "$GITHUB_PATH"
      - name: Lint
        if: runner.os == 'Linux'
        run: python run.py lint
      - name: Test
        run: python run.py test -rs
