"""Folds text into plain words, for comparing."""

import re

from anyascii import anyascii


def words(text: str) -> list[str]:
    """Lower-case ASCII words, so that "Søren O'Neill" and "soren oneill" are the same."""
    return re.findall(r"[a-z0-9]+", anyascii(text).lower().replace("'", "").replace("`", ""))
