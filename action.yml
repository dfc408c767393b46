name: Antecede
description: Checks that an AI agent cannot take a high-impact action before its evidence is in place.
branding:
  icon: shield
  color: blue

inputs:
  path:
    description: The folder or file to analyse.
    default: .
  config:
    description: The policy, in place of antecede.yaml in that folder.
  format:
    description: github (annotations), text, json, sarif or html.
    default: github
  output:
    description: A file to write the report to, in place of the log.
  fail-on:
    description: The mildest finding that fails the step. One of error, warning, note or never.
    default: error
  baseline:
    description: A file of accepted findings and gaps, written by --write-baseline.
  strict:
    description: Whether gaps and unknown verdicts fail the step too.
    default: 'false'
  pedantic:
    description: Whether the pedantic rules run too.
    default: 'false'

runs:
  using: composite
  steps:
    - name: Check
      shell: bash
      # Inputs pass through the environment, so that none is ever read as shell code.
      env:
        TARGET: ${{ inputs.path }}
        CONFIG: ${{ inputs.config }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASELINE: ${{ inputs.baseline }}
        STRICT: ${{ inputs.strict }}
        PEDANTIC: ${{ inputs.pedantic }}
      run: |
        options=(--format "$FORMAT" --fail-on "$FAIL_ON")
        if [ -n "$CONFIG" ]; then options+=(--config "$CONFIG"); fi
        if [ -n "$OUTPUT" ]; then options+=(--output "$OUTPUT"); fi
        if [ -n "$BASELINE" ]; then options+=(--baseline "$BASELINE"); fi
        if [ "$STRICT" = true ]; then options+=(--strict); fi
        if [ "$PEDANTIC" = true ]; then options+=(--pedantic); fi
        sh "$GITHUB_ACTION_PATH/scripts/run-from-clone.sh" check "${options[@]}" -- "$TARGET"
