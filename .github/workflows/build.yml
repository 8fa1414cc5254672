# Builds the archive of each target on its own hardware, as the artifact archive-TARGET.
name: Build

on:
  workflow_call:
    inputs:
      release:
        description: The Core release whose targets to build for
        type: string
        default: ""
    outputs:
      runs:
        description: The matrix of runs that this release needs, with the fake and the real Core
        value: ${{ jobs.plan.outputs.runs }}

permissions:
  contents: read

jobs:
  plan:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    outputs:
      builds: ${{ steps.plan.outputs.builds }}
      runs: ${{ steps.plan.outputs.runs }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/rust
      - run: cargo build --locked --package career-conformance
      - id: plan
        env:
          RELEASE: ${{ inputs.release }}
        run: |
          builds=$(target/debug/career-conformance matrix plan ${RELEASE:+"--release=$RELEASE"})
          runs=$(target/debug/career-conformance matrix plan ${RELEASE:+"--release=$RELEASE"} --cores fake,real)
          printf 'builds=%s\nruns=%s\n' "$builds" "$runs" >>"$GITHUB_OUTPUT"

  build:
    name: ${{ matrix.target }}
    needs: plan
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.builds) }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/rust
        with:
          target: ${{ matrix.rust_target }}
      - shell: bash
        env:
          TARGET: ${{ matrix.target }}
          RUST_TARGET: ${{ matrix.rust_target }}
        run: |
          cargo build --locked --release --package career-conformance --target "$RUST_TARGET"
          .github/scripts/archive "$TARGET" "target/$RUST_TARGET/release" dist
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.target }}
          path: dist/
          if-no-files-found: error
