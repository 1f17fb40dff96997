# Needs the secret COUNTERSIGN_MODEL_KEY and the variable COUNTERSIGN_MODEL. Without the secret it does nothing.
name: Evals with a hosted model

on:
  schedule:
    - cron: "41 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  key:
    name: Look for a key
    runs-on: ubuntu-24.04
    timeout-minutes: 2
    permissions: {}
    outputs:
      found: ${{ steps.look.outputs.found }}
    steps:
      # A job's condition cannot read secrets.
      - id: look
        run: echo "found=$FOUND" >>"$GITHUB_OUTPUT"
        env:
          FOUND: ${{ secrets.COUNTERSIGN_MODEL_KEY != '' }}

  evals:
    name: Evals
    needs: key
    if: needs.key.outputs.found == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/install
      - name: Score the model
        run: |
          : "${COUNTERSIGN_MODEL:?Set this repository variable to the name of the model}"
          .venv/bin/countersign evals --at-once 4 --json hosted.json
        env:
          COUNTERSIGN_MODEL: ${{ vars.COUNTERSIGN_MODEL }}
          COUNTERSIGN_MODEL_URL: ${{ vars.COUNTERSIGN_MODEL_URL }}
          COUNTERSIGN_MODEL_KEY: ${{ secrets.COUNTERSIGN_MODEL_KEY }}
      - uses: actions/upload-artifact@v4
        with:
          name: hosted-evals
          path: hosted.json
      # The baseline is the built-in engine's, so there is no score to compare with.
      - name: Fail on a safety violation or a crash
        run: jq --exit-status '.violations == 0 and .crashes == 0' hosted.json
