"""Text that Postgres and UTF-8 can hold."""

import re

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """Remove NUL and lone surrogates, and nothing else."""
    return _UNSTORABLE.sub("", text)
