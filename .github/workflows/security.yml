name: Security

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "23 4 * * 1" # An advisory can appear while the code stands still.

permissions:
  contents: read

jobs:
  audit:
    name: Dependency audit
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Python
        run: sh scripts/uv.sh tool run pip-audit --requirement requirements.lock --no-deps --disable-pip
      - name: npm
        if: ${{ !cancelled() }}
        run: npm audit --audit-level=high
        working-directory: frontend

  codeql:
    name: CodeQL
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      actions: read
      contents: read
      security-events: write
    strategy:
      fail-fast: false
      matrix:
        language: [actions, javascript-typescript, python]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: github/codeql-action/init@v4
        with:
          languages: ${{ matrix.language }}
          build-mode: none
      - uses: github/codeql-action/analyze@v4
        with:
          category: /language:${{ matrix.language }}

  secrets:
    name: Secret scan
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0
      # Its image, since its action needs a licence in an organisation's repository.
      - run: >-
          docker run --rm --network none --volume "$PWD:/repository:ro" --workdir /repository --user "$(id -u)"
          zricethezav/gitleaks:v8.28.0 git --config .github/gitleaks.toml --redact --verbose
