name: Nothing
description: Stands in for an action that needs Docker or a download.
runs:
  using: composite
  steps:
    - shell: bash
      run: echo skipped
