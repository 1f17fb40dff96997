"""Tells when the disk under a private cluster is full. Postgres goes on answering reads, so no query would show it."""

import shutil
from pathlib import Path

# One segment of the write-ahead log. Postgres stops when it cannot make the next.
_LEAST_FREE_BYTES = 16 * 2**20


def is_full(folder: Path) -> bool:
    try:
        return shutil.disk_usage(folder).free < _LEAST_FREE_BYTES
    except OSError:
        return False
