name: Checks

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: checks-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  lint:
    name: Lint and types
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/install
      - run: make lint

  tests:
    name: Tests
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/install
      - run: make test

  browser:
    name: Browser, Redis and mail tests
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/install
      - run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends redis-server dovecot-imapd
      - run: make e2e
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: screenshots
          path: frontend/test-results
          retention-days: 7

  chaos:
    name: Chaos drill
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/install
      - run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends redis-server
      - run: make chaos ARGS="--rounds 3 --customers 9"

  evals:
    name: Eval gate
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/install
      - run: make evals ARGS=--check
      - run: make evals ARGS="--check --company evals/inbox/company --cases evals/inbox/cases.jsonl --baseline evals/inbox/baseline.json"

  image:
    name: Image and compose
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Make passwords
        run: printf '%s=%s\n' POSTGRES_PASSWORD "$(openssl rand -hex 24)" REDIS_PASSWORD "$(openssl rand -hex 24)" >.env
      - run: docker compose build
      - run: docker compose up --wait --wait-timeout 300
      - name: Take a ticket through to executed
        run: docker compose exec -T api cat /var/lib/countersign/token | python3 .github/smoke_test.py http://127.0.0.1:8000
      - if: failure()
        run: docker compose logs
