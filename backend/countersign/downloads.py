"""Where downloads are kept. Every home on the machine shares them."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("COUNTERSIGN_CACHE"):
        return Path(chosen).expanduser().resolve()
    if os.geteuid() == 0:
        # Postgres runs as another user, who cannot enter /root.
        return Path("/var/cache/countersign")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "countersign"
