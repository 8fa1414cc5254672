name: Certify a Career Core adapter
description: Run career-conformance from a checksummed archive. It needs no Rust toolchain.

inputs:
  expect-target:
    description: The target that this job must be running on natively, such as linux-x64-gnu
    required: true
  adapter:
    description: The driver's command line. Empty means the Rust adapter
    default: ""
  core:
    description: fake, npm, npm:VERSION or a path
    default: fake
  release:
    description: The Core release, as a version or a file. Empty means what the Core or driver reports
    default: ""
  registry:
    description: The mirror to get the Core from. Its token, if any, is the variable CAREER_REGISTRY_TOKEN
    default: ""
  strict:
    description: Whether hardened cases count toward the verdict
    default: "false"
  slow:
    description: Whether to run the cases that wait out a long default
    default: "false"
  known-failures:
    description: A known-failures file
    default: ""
  cases:
    description: A folder of your own case files
    default: ""
  partition:
    description: The shard to run, as K/N
    default: ""
  time-scale:
    description: The factor to stretch timeouts by
    default: ""
  container:
    description: An image to run in, such as an Alpine one for a musl target
    default: ""
  report:
    description: Where to write the reports, less .json, .xml and .html
    default: conformance
  version:
    description: The tag of career-conformance to download. Empty means the tag of this action
    default: ""
  sha256:
    description: The archive's SHA-256. Empty means the one that is published beside it
    default: ""
  archives:
    description: A folder that has the archive already, so that nothing is downloaded
    default: ""

runs:
  using: composite
  steps:
    - name: Run career-conformance
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/certify"
      env:
        CERTIFY_TARGET: ${{ inputs.expect-target }}
        CERTIFY_ADAPTER: ${{ inputs.adapter }}
        CERTIFY_CORE: ${{ inputs.core }}
        CERTIFY_RELEASE: ${{ inputs.release }}
        CERTIFY_REGISTRY: ${{ inputs.registry }}
        CERTIFY_STRICT: ${{ inputs.strict }}
        CERTIFY_SLOW: ${{ inputs.slow }}
        CERTIFY_KNOWN_FAILURES: ${{ inputs.known-failures }}
        CERTIFY_CASES: ${{ inputs.cases }}
        CERTIFY_PARTITION: ${{ inputs.partition }}
        CERTIFY_TIME_SCALE: ${{ inputs.time-scale }}
        CERTIFY_CONTAINER: ${{ inputs.container }}
        CERTIFY_REPORT: ${{ inputs.report }}
        CERTIFY_SHA256: ${{ inputs.sha256 }}
        CERTIFY_ARCHIVES: ${{ inputs.archives }}
        CERTIFY_URL: ${{ github.server_url }}/${{ github.action_repository }}/releases/download/${{ inputs.version || github.action_ref }}
