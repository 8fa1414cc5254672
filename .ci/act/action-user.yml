# Another repository's use of the action, as docs/ci.md gives it. act runs it from this checkout.
name: Action user

on: push

jobs:
  certify:
    runs-on: ubuntu-24.04
    steps:
      - uses: example/career-conformance/.github/actions/certify@TAG
        with:
          expect-target: linux-x64-gnu
      - run: test -s conformance.json -a -s conformance.xml -a -s conformance.html

  wrong-checksum:
    runs-on: ubuntu-24.04
    steps:
      - uses: example/career-conformance/.github/actions/certify@TAG
        with:
          expect-target: linux-x64-gnu
          sha256: "0000000000000000000000000000000000000000000000000000000000000000"
