"""Where the files that ship with the product are, in a wheel and in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_DB = _PACKAGE / "db" if (_PACKAGE / "db").is_dir() else _PACKAGE.parents[1] / "db"

MIGRATIONS = _DB / "migrations"
PRIVILEGES = _DB / "privileges"
DEMO_COMPANY = _DB / "demo"
CONSOLE = _PACKAGE / "console"
