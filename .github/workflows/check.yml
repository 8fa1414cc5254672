# The quick check of every pull request. It uses only the fake Core.
name: Check

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/rust
      - run: cargo fmt --all --check
      - run: cargo clippy --locked --workspace --all-targets -- -D warnings
      # Tests fail runs on purpose, and those must not show up in this job's summary.
      - run: env -u GITHUB_ACTIONS -u GITHUB_STEP_SUMMARY cargo test --locked --workspace
      - run: cargo run --locked --package career-conformance -- run --strict --expect-target linux-x64-gnu
      - run: .ci/checks/packages

  audit:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: EmbarkStudios/cargo-deny-action@v2
      - uses: docker://rhysd/actionlint:1.7.7
