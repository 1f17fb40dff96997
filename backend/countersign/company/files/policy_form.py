"""Writes what was typed into a form to `policy.toml`."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from countersign.company.files.merging import changed_keys
from countersign.company.files.policy_file import parse_policy
from countersign.company.files.toml_edit import Key, value_at, values_of, with_values
from countersign.company.files.toml_file import KeyPath, Mistake, Mistakes

# The rest names the company, or ties it to its systems. That is for whoever keeps the folder.
EDITABLE = (
    *("plans", "refunds", "credits", "subscriptions", "approval", "rates", "guard"),
    *("voice", "teams", "actions", "never_propose"),
)
_NOT_MONEY = ("from_hours", "percent")
_WITH_AN_EXPONENT = re.compile(r"\s*[+-]?[\d._]+[eE][+-]?[\d_]+\s*")  # It could stand for a billion digits.
_ADVICE_FOR_A_FILE = re.compile(r" Add it( under \[.*\])?\.$")


def with_settings(text: str, settings: Mapping[Key, object]) -> str:
    """Each value may be text, as a form has it. None removes a key. Raises `Mistakes`, worded for a form."""
    if fixed := [key for key in settings if key[0] not in EDITABLE]:
        raise _for_a_form([(key, "this can be changed only in policy.toml itself.") for key in fixed])
    typed = with_values(text, {key: _as_typed(key, value) for key, value in settings.items()})
    try:
        policy = parse_policy(typed).model_dump()
    except Mistakes as error:
        raise _for_a_form(error.mistakes) from None
    was, written, meant = parse_policy(text).model_dump(), values_of(text), values_of(typed)
    # Only what now means something else is written, so "30" for 30, or a default, leaves the file as it is.
    keys = [key for key in changed_keys(written, meant) if value_at(was, key) != value_at(policy, key)]
    return with_values(
        text,
        {
            key: _as_written(key[-1], value_at(meant, key), value_at(policy, key), value_at(written, key))
            for key in keys
        },
    )


def _for_a_form(mistakes: list[Mistake]) -> Mistakes:
    causes = [(key, _ADVICE_FOR_A_FILE.sub(" Fill it in.", cause)) for key, cause in mistakes]
    sentences = [(key, re.sub(r"^[a-z]+\b(?!_)", lambda word: word[0].capitalize(), cause)) for key, cause in causes]
    return Mistakes(" ".join(f"{'.'.join(map(str, key))}: {cause}" for key, cause in sentences), sentences)


def _as_typed(key: KeyPath, value: object) -> object:
    """Each value as text. Or else `true` would pass for one day."""
    if isinstance(value, dict):
        return {name: _as_typed((*key, name), each) for name, each in value.items() if each is not None}
    if isinstance(value, list):
        return [_as_typed((*key, index), each) for index, each in enumerate(value) if each is not None]
    text = None if value is None else str(value)
    if text and _WITH_AN_EXPONENT.fullmatch(text):
        raise _for_a_form([(key, "write the number out, with no exponent.")])
    return text


def _as_written(name: str, typed: Any, parsed: Any, earlier: Any) -> object:
    """With the type that the policy gives it. Money is in quotes, unless the file had it without."""
    if typed is None:
        return None
    if isinstance(typed, dict):
        return {key: _as_written(key, each, parsed[key], value_at(earlier, (key,))) for key, each in typed.items()}
    if isinstance(typed, list):
        before = dict(enumerate(earlier if isinstance(earlier, list) else []))
        return [_as_written(name, each, parsed[index], before.get(index)) for index, each in enumerate(typed)]
    if isinstance(parsed, float):
        return int(parsed) if parsed.is_integer() else Decimal(repr(parsed))
    if isinstance(parsed, Decimal):
        in_quotes = name not in _NOT_MONEY if earlier is None else isinstance(earlier, str)
        return f"{parsed:f}" if in_quotes else parsed
    return parsed
