"""Sets values in the text of a TOML file, and keeps its comments and layout."""

import contextlib
import re
import tomllib
from collections.abc import Mapping
from decimal import Decimal
from typing import Any
from uuid import uuid4

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, InlineTable

Key = tuple[str, ...]

_COMMENTED_HEADING = re.compile(r"^((?:[ \t]*#.*\n)+)([ \t]*\[.*\n)", re.MULTILINE)
_HEADING_WITH_NO_GAP = re.compile(r"^([^#\n].*\n)((?:#.*\n)*)(\[.*\n)", re.MULTILINE)


def values_of(text: str) -> dict[str, Any]:
    return tomllib.loads(text, parse_float=Decimal)


def value_at(values: object, key: Key) -> Any:
    """None if it is not there. TOML has no null of its own."""
    for part in key:
        values = values.get(part) if isinstance(values, dict) else None
    return values


def with_values(text: str, values: Mapping[Key, object]) -> str:
    """None removes a key."""
    for key, value in values.items():
        text = _with_value(text.removesuffix("\n") + "\n", key, value)
    return text


def _with_value(text: str, key: Key, value: object) -> str:
    """tomlkit can misplace a value, as among dotted keys. So each way of writing it is read back."""
    meant = _replaced(values_of(text), key, value)
    for inline in (False, True):
        with contextlib.suppress(TOMLKitError, ValueError):
            edited = _edited(text, key, value, inline=inline)
            if _without_empty_tables(values_of(edited)) == _without_empty_tables(meant):
                return edited
    document = tomlkit.document()  # The values matter more than the layout, and the diff shows what is lost.
    _update(document, meant)
    return document.as_string()


def _replaced(values: Any, key: Key, value: object) -> Any:
    if not key:
        return value
    if not isinstance(values, dict):
        return values if value is None else _replaced({}, key, value)
    changed = values | {key[0]: _replaced(values.get(key[0]), key[1:], value)}
    return {name: each for name, each in changed.items() if each is not None}


def _without_empty_tables(values: object) -> object:
    if not isinstance(values, dict):
        return values
    return {name: kept for name, each in values.items() if (kept := _without_empty_tables(each)) != {}}


def _edited(text: str, key: Key, value: object, *, inline: bool) -> str:
    # To tomlkit, a comment above a heading ends the table before it. So for now it goes under its heading, marked.
    mark = f"#{uuid4().hex}"
    document = tomlkit.parse(
        _COMMENTED_HEADING.sub(lambda found: found[2] + re.sub(r"(?m)^(?=.)", mark, found[1]), text)
    )
    _set(document, key, value, inline=inline)
    edited = re.sub(rf"(?m)^(.*\n)((?:{mark}.*\n)+)", r"\2\1", document.as_string()).replace(mark, "")
    return _with_gaps(edited, text).rstrip("\n") + "\n"


def _with_gaps(edited: str, original: str) -> str:
    """tomlkit can put a new line where the blank one before a heading was."""
    had_none = {found[3] for found in _HEADING_WITH_NO_GAP.finditer(original)}
    spaced = _HEADING_WITH_NO_GAP.sub(
        lambda found: found[0] if found[3] in had_none else f"{found[1]}\n{found[2]}{found[3]}", edited
    )
    return spaced if values_of(spaced) == values_of(edited) else edited  # It may have been inside a string.


def _set(table: Any, key: Key, value: object, *, inline: bool) -> None:
    name, rest = key[0], key[1:]
    if rest and isinstance(table.get(name), dict):
        _set(table[name], rest, value, inline=inline)
    elif value is None:
        if not rest:
            table.pop(name, None)
    else:
        for part in reversed(rest):
            value = {part: value}
        _put(table, name, value, inline=inline)


def _put(table: Any, name: str, value: object, *, inline: bool = False) -> None:
    present = table.get(name)
    if isinstance(present, dict) and isinstance(value, dict):
        _update(present, value)
    elif isinstance(present, AoT) and value and isinstance(value, list) and all(isinstance(v, dict) for v in value):
        for index, each in enumerate(value):
            if index < len(present):
                _update(present[index], each)
            else:
                present.append(_item(each))
        del present[len(value) :]
    elif present is None or values_of(tomlkit.dumps({"v": _unwrapped(present)}))["v"] != value:
        is_small = name in ("fields", "prices") or _is_currency(name)  # As people write these by hand.
        is_inline = inline or is_small or isinstance(table, InlineTable) or isinstance(present, Array)
        table[name] = _item(value, inline=is_inline)


def _is_currency(name: str) -> bool:
    return len(name) == 3 and name.isupper()


def _unwrapped(present: Any) -> object:
    return present if isinstance(present, bool) else present.unwrap()


def _update(table: Any, values: dict[str, object]) -> None:
    for name in [name for name in table if name not in values]:
        del table[name]
    for name, value in values.items():
        _put(table, name, value)


def _item(value: object, *, inline: bool = False) -> Any:
    if isinstance(value, Decimal):
        return tomlkit.value(f"{value:f}")
    if isinstance(value, dict):
        only_tables = bool(value) and all(isinstance(each, dict) for each in value.values())
        table = tomlkit.inline_table() if inline else tomlkit.table(is_super_table=only_tables)
        _update(table, value)
        return table
    if isinstance(value, list):
        is_of_tables = bool(value) and not inline and all(isinstance(each, dict) for each in value)
        items = tomlkit.aot() if is_of_tables else tomlkit.array()
        for each in value:
            items.append(_item(each, inline=not is_of_tables))
        return items
    return tomlkit.item(value)
