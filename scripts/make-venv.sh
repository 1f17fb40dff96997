#!/bin/sh
# Make .venv with a Python of 3.11 or newer: the machine's, or else conda-forge's.
set -eu

uv() { sh scripts/uv.sh "$@"; }

uv --version
if ! python=$(uv python find --system --no-project '>=3.11' 2>/dev/null); then
    if ! uv run --no-project --no-python-downloads --with py-rattler scripts/conda_forge.py python 3.12; then
        echo "Countersign needs Python 3.11 or newer. None was found, and none could be downloaded." >&2
        echo "Install one, put it on PATH, and run make again." >&2
        exit 1
    fi
    python=.tools/python/bin/python
fi
rm -rf .venv # What is left of one whose Python is gone.
uv venv --python "$python" .venv
