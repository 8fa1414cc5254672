# Runs the whole suite natively on each target, with the fake and the real Core, and gates on it.
name: Matrix

on:
  workflow_dispatch:
    inputs:
      release:
        description: The version of @revazi/career, or the path of a release file
        type: string
        default: 0.1.1
  workflow_call:
    inputs:
      release:
        description: The version of @revazi/career. Empty means the default release
        type: string
        default: ""

permissions:
  contents: read

jobs:
  build:
    uses: ./.github/workflows/build.yml
    with:
      release: ${{ inputs.release }}

  run:
    name: ${{ matrix.name }}
    needs: build
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.build.outputs.runs) }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        if: matrix.core != 'fake' && matrix.container == ''
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          name: archive-${{ matrix.target }}
          path: dist
      - uses: ./.github/actions/certify
        with:
          archives: dist
          expect-target: ${{ matrix.target }}
          container: ${{ matrix.container }}
          core: ${{ matrix.core }}
          release: ${{ inputs.release || matrix.release }}
          partition: ${{ matrix.partition }}
          strict: "true"
          slow: "true"
          report: reports/${{ matrix.name }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report-${{ matrix.name }}
          path: reports/
          overwrite: true

  gate:
    needs: run
    # A skipped job counts as a pass, so this one runs whatever became of the others.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: archive-linux-x64-gnu
      - uses: actions/download-artifact@v4
        with:
          pattern: report-*
          path: reports
          merge-multiple: true
      - run: |
          tar -xzf career-conformance-linux-x64-gnu.tar.gz --strip-components 1
          ./career-conformance matrix merge reports/*.json --cores fake,real \
            --json gate/matrix.json --junit gate/matrix.xml --html gate/matrix.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: gate/
          overwrite: true
