name: loopjury
description: Find races and wrong results in OpenMP directives
inputs:
  arguments:
    description: What follows `loopjury check`, quoted as in a shell, such as `-p build --baseline known.json`
    default: .
  working-directory:
    description: Where to run it
    default: .
  upload:
    description: Whether to send the findings to code scanning, which needs the permission to write security-events
    default: 'false'
  category:
    description: Tells several uploads for one commit apart
    default: loopjury
outputs:
  status:
    description: The exit status of `loopjury check`
    value: ${{ steps.check.outputs.status }}
  sarif-file:
    description: The findings as SARIF; empty if nothing could be checked
    value: ${{ steps.check.outputs.sarif-file }}
runs:
  using: composite
  steps:
    - name: Build loopjury
      shell: bash
      run: '"$GITHUB_ACTION_PATH/dev" build'
    - name: Check
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGUMENTS: ${{ inputs.arguments }}
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" "$GITHUB_ACTION_PATH/build/loopjury"'
    - name: Upload
      if: inputs.upload == 'true' && steps.check.outputs.sarif-file != ''
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        category: ${{ inputs.category }}
    - name: Pass or fail
      shell: bash
      env:
        STATUS: ${{ steps.check.outputs.status }}
      run: exit "$STATUS"
