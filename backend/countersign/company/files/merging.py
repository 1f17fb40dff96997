"""Carries an edit over to a file that someone else has changed meanwhile.

`policy.toml` is merged key by key. Any other file is one whole, with the empty key.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from countersign.company.files.policy_file import POLICY_FILE
from countersign.company.files.toml_edit import Key, value_at, values_of, with_values


@dataclass(frozen=True)
class Clash:
    """Both changed the same thing, each in their own way. None is a key or a file that is not there."""

    path: str
    key: Key
    edited: Any
    other: Any

    @property
    def name(self) -> str:
        return ".".join(self.key) or self.path


@dataclass(frozen=True)
class Merged:
    edit_wins: str | None
    other_wins: str | None
    clashes: tuple[Clash, ...] = ()


def content_of(path: str, text: str | None) -> Any:
    """What keys are looked up in. A policy that does not parse is one whole too."""
    try:
        return values_of(text) if path == POLICY_FILE and text is not None else text
    except (ValueError, RecursionError):
        return text


def changed_keys(before: object, after: object, key: Key = ()) -> Iterator[Key]:
    """A new table gives each of its keys, since two people may start the same one. A removed table is one key."""
    if isinstance(after, dict) and (isinstance(before, dict) or (before is None and after)):
        before = before or {}
        for name in {**before, **after}:
            yield from changed_keys(before.get(name), after.get(name), (*key, name))
    elif before != after:
        yield key


def changed_settings(before: str | None, after: str | None) -> list[str]:
    """The keys in which two texts of the policy differ, with dots between their parts."""
    return [".".join(key) for key in changed_keys(content_of(POLICY_FILE, before), content_of(POLICY_FILE, after))]


def merge(path: str, base: str | None, edited: str | None, other: str | None, held: Collection[Key] = ()) -> Merged:
    """Both `edited` and `other` come from `base`. The keys in `held` count as edited, even if they are as in `base`."""
    if other in (base, edited):
        return Merged(edited, edited)
    if edited == base and not held:
        return Merged(other, other)
    was, ours, theirs = (content_of(path, text) for text in (base, edited, other))
    if other is None or not all(isinstance(each, dict) for each in (was, ours, theirs)):
        return Merged(edited, other, (Clash(path, (), edited, other),))

    keys = dict.fromkeys(_or_its_removed_table(key, was, theirs) for key in (*changed_keys(was, ours), *held))
    wanted = {key: value_at(ours, key) for key in keys if value_at(ours, key) != value_at(theirs, key)}
    clashing = [key for key in wanted if value_at(theirs, key) != value_at(was, key)]
    return Merged(
        with_values(other, wanted),
        with_values(other, {key: value for key, value in wanted.items() if key not in clashing}),
        tuple(Clash(path, key, wanted[key], value_at(theirs, key)) for key in clashing),
    )


def _or_its_removed_table(key: Key, was: object, theirs: object) -> Key:
    tables = (key[:length] for length in range(1, len(key)))
    removed = (each for each in tables if value_at(was, each) and not isinstance(value_at(theirs, each), dict))
    return next(removed, key)


def with_texts(files: dict[str, str], texts: dict[str, str | None]) -> dict[str, str]:
    """None removes a file."""
    return {path: text for path, text in (files | texts).items() if text is not None}
