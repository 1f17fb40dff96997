name: Install
description: Python, Node, their packages and the built console.
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.11"
    - uses: actions/setup-node@v5
      with:
        node-version: 24
        cache: npm
        cache-dependency-path: frontend/package-lock.json
    # The embedding model, and Postgres if the runner's will not do.
    - uses: actions/cache@v4
      with:
        path: ~/.cache/countersign
        key: downloads-${{ runner.os }}-${{ github.job }}-${{ hashFiles('backend/countersign/integrations/embedder.py') }}
    - run: make install
      shell: bash
