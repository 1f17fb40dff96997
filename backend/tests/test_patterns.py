import re
from pathlib import Path

import countersign


def test_no_group_is_possessive():
    """Before Python 3.11.5, `(?:...)*+` also takes a part of its last, failed turn. `(?>(?:...)*)` does not."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{[0-9,]+\})\+")
    sources = Path(countersign.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if possessive.search(path.read_text())] == []
