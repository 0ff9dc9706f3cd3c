name: tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 1 * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  locked:
    if: github.event_name != 'schedule'
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python run.py test --all
      - name: Lint and check types
        if: runner.os == 'Linux'
        run: .venv/bin/ruff check . && .venv/bin/ruff format --check . && .venv/bin/mypy

  # Monthly: does the course still hold on the newest Python and packages?
  newest:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - run: python -m pip install uv && uv lock --upgrade
      - run: python run.py test --all
        env:
          COURSEKIT_ALL_DECKS: 1 # every lesson's deck, in every language
          COURSEKIT_ALL_PAGES: 1 # every cell of every lesson, on the site
