name: snakejudge
description: Install a release of snakejudge, and run it

inputs:
  version:
    description: The release, such as 0.2.0
    required: true
  args:
    description: The command line after `snakejudge`. Leave it empty only to install
    default: run cases
  sha256:
    description: The archive's checksum. By default it is taken from the release
    default: ""

runs:
  using: composite
  steps:
    - shell: bash
      env:
        VERSION: ${{ inputs.version }}
        SHA256: ${{ inputs.sha256 }}
        # The first is empty where the action is used from its own repository.
        REPOSITORY: ${{ github.action_repository || github.repository }}
      run: bash "$GITHUB_ACTION_PATH/install"
    - shell: bash
      if: inputs.args != ''
      env:
        ARGS: ${{ inputs.args }}
      # Quotes group words, and nothing is expanded or run.
      run: |
        lines=$(xargs printf '%s\n' <<<"$ARGS")
        while IFS= read -r word; do set -- "$@" "$word"; done <<<"$lines"
        snakejudge "$@"
