name: Bowline
description: Validates and tests alerts and dashboards, and comments on what a pull request would change or delete
inputs:
  path:
    description: The folder or the file with the manifests
    required: true
  tests:
    description: The folder or the file with unit tests. promtool is installed if it is missing.
  namespace:
    description: The namespace of manifests that name none
  cluster-id:
    description: The operator's cluster id, which a diff without a cluster needs
  strict:
    description: Fail on warnings too, and on a conflict or a refusal in the diff
    default: "true"
  diff:
    description: Compare with the backend, whose variables or kubeconfig must be in the environment
    default: "false"
  diff-flags:
    description: More flags for bowline diff, such as --backtest --series
  base:
    description: The commit before the change
    default: ${{ github.event.pull_request.base.sha }}
  comment:
    description: Keep one comment on the pull request up to date
    default: "true"
  version:
    description: The release to install unless bowline is on PATH. By default the action's own tag.
  token:
    description: A token that may comment on the pull request
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/install.sh"'
      env:
        GH_TOKEN: ${{ inputs.token }}
        REPOSITORY: ${{ github.action_repository }}
        VERSION: ${{ inputs.version || github.action_ref }}
        INPUT_TESTS: ${{ inputs.tests }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/gate.sh"'
      env:
        REPORT: ${{ runner.temp }}/bowline-report.md
        INPUT_PATH: ${{ inputs.path }}
        INPUT_TESTS: ${{ inputs.tests }}
        INPUT_NAMESPACE: ${{ inputs.namespace }}
        INPUT_CLUSTER_ID: ${{ inputs.cluster-id }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_DIFF: ${{ inputs.diff }}
        INPUT_DIFF_FLAGS: ${{ inputs.diff-flags }}
        INPUT_BASE: ${{ inputs.base }}
    - if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request.number }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/comment.sh"'
      env:
        GH_TOKEN: ${{ inputs.token }}
        REPORT: ${{ runner.temp }}/bowline-report.md
        NUMBER: ${{ github.event.pull_request.number }}
        KEY: ${{ inputs.path }} ${{ inputs.cluster-id }} ${{ inputs.namespace }}
