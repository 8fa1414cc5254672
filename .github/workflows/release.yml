# Publishes, for a tag, the very archives that passed the gate.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  matrix:
    uses: ./.github/workflows/matrix.yml

  publish:
    needs: matrix
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: archive-*
          merge-multiple: true
      - uses: actions/download-artifact@v4
        with:
          name: gate
      - name: Check the archives against their checksums and the tag
        run: |
          cat ./*.sha256 >SHA256SUMS
          sha256sum --check --strict SHA256SUMS
          tar -xzf career-conformance-linux-x64-gnu.tar.gz
          test "$(career-conformance-linux-x64-gnu/career-conformance --version)" = "career-conformance ${TAG#v}"
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$TAG" --verify-tag --generate-notes ./*.tar.gz ./*.sha256 SHA256SUMS matrix.html
