"""`countersign config`: the settings in force, in a form that is safe to paste into a bug report."""

import difflib
import json
import os
import re

import typer

from countersign.cli.output import print_table, printable

MASK = "********"
# Read by the modules that need them, which run before there are any settings.
_OUTSIDE_SETTINGS = ("CACHE", "POSTGRES_BIN", "MODELS_DIR")


def config() -> None:
    """Show the settings in force, with secrets masked."""
    from countersign.cli.live import home_of
    from countersign.downloads import cache_folder
    from countersign.settings import PREFIX, Settings, load_settings

    given = {name.upper().removeprefix(PREFIX) for name in os.environ if name.upper().startswith(PREFIX)}
    known = [*map(str.upper, Settings.model_fields), *_OUTSIDE_SETTINGS]
    # First, since a mistyped name may be why the settings do not load.
    for name in sorted(given.difference(known)):
        nearest = "".join(f" Did you mean {PREFIX}{near}?" for near in difflib.get_close_matches(name, known, n=1))
        typer.echo(printable(f"Warning: {PREFIX}{name} is not a setting, and is ignored.{nearest}"), err=True)

    settings = load_settings()
    values = {name.upper(): value for name, value in settings}
    values |= {name: os.environ.get(PREFIX + name) for name in _OUTSIDE_SETTINGS}
    values |= {"HOME": home_of(settings), "CACHE": cache_folder()}
    chosen = {name.upper() for name in settings.model_fields_set}
    chosen |= {name for name in _OUTSIDE_SETTINGS if os.environ.get(PREFIX + name)}
    print_table(
        ("Setting", "Value", "From"),
        [
            (PREFIX + name, _shown(value), "environment" if name in chosen else "default")
            for name, value in values.items()
        ],
    )


def _shown(value: object) -> str:
    from pydantic import AnyUrl, SecretStr

    match value:
        case None | "":
            return "-"
        case SecretStr():
            return MASK
        case AnyUrl():
            # A key can stand in place of the user's name, or in the query.
            return re.sub(r"(?<=[?#]).+", MASK, re.sub(r"(?<=//).*@", f"{MASK}@", str(value)))
        case bool() | dict():
            return json.dumps(value, default=float)
        case _:
            return str(value)
