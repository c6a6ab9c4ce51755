name: snakejudge
description: Installs a release of snakejudge and runs it.

inputs:
  version:
    description: The version to install, such as 0.4.0.
    required: true
  args:
    description: The arguments to pass to `snakejudge`. Set it to an empty string to install without running.
    default: run cases
  sha256:
    description: The expected SHA-256 checksum of the archive. By default it is read from the release's SHA256SUMS file.
    default: ""

runs:
  using: composite
  steps:
    - shell: bash
      env:
        VERSION: ${{ inputs.version }}
        SHA256: ${{ inputs.sha256 }}
        # `action_repository` is empty when the action is used from its own repository.
        REPOSITORY: ${{ github.action_repository || github.repository }}
      run: bash "$GITHUB_ACTION_PATH/install"
    - shell: bash
      if: inputs.args != ''
      env:
        ARGS: ${{ inputs.args }}
      # xargs splits the arguments. It honours quotes, but unlike a shell it does not expand
      # variables or run commands.
      run: |
        lines=$(xargs printf '%s\n' <<<"$ARGS")
        while IFS= read -r word; do set -- "$@" "$word"; done <<<"$lines"
        snakejudge "$@"
