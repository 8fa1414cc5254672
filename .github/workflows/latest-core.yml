# Fails when the newest Core on npm differs, beyond cosmetics, from the newest release we know.
name: Latest Core

on:
  schedule:
    - cron: 17 5 * * 1
  workflow_dispatch:

permissions:
  contents: read

jobs:
  diff:
    runs-on: ubuntu-22.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/rust
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: cargo install --locked --debug --path harness
      - name: Find the two versions
        run: |
          known=$(basename --suffix .json matrix/data/releases/*.json | sort --version-sort | tail -n 1)
          latest=$(npm view @revazi/career version)
          printf 'KNOWN=%s\nLATEST=%s\n' "$known" "$latest" >>"$GITHUB_ENV"
      - run: career-conformance diff "$KNOWN" "npm:$LATEST" --json reports/diff.json
      - if: ${{ !cancelled() }}
        run: >-
          career-conformance run core/ package/ --core "npm:$LATEST"
          --expect-target linux-x64-gnu --html reports/core.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: latest-core
          path: reports/
