"""Reads a TOML file into a model. Each mistake is reported with its line, its key and the fix."""

import bisect
import contextlib
import difflib
import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from countersign.errors import SetupError

Model = TypeVar("Model", bound=BaseModel)
KeyPath = tuple[str | int, ...]
Mistake = tuple[KeyPath, str]

_SYNTAX_ERROR = re.compile(r"(?P<cause>.*?)(?: \(at (?:line (?P<line>\d+), column \d+|end of document)\))?", re.DOTALL)
_TYPO_SIMILARITY = 0.9
_ODD_SPACE = re.compile(r"[\xa0\u2000-\u200b\u202f\u2060\u3000]")
_NUMBER = 'Write a plain number, such as "49.00", with no sign for the currency or for thousands.'
_WHOLE_NUMBER = "Write a whole number, such as 30."
_FIXES = {
    "decimal_parsing": _NUMBER,
    "decimal_type": _NUMBER,
    "int_parsing": _WHOLE_NUMBER,
    "int_from_float": _WHOLE_NUMBER,
    "int_type": _WHOLE_NUMBER,
    "bool_parsing": "Write true or false.",
    "bool_type": "Write true or false.",
    "string_type": "Write text in double quotes.",
    "string_too_short": "Write some text.",
    "zoneinfo_str": 'Write a time zone by region and city, such as "Europe/Berlin", or "UTC".',
    "tuple_type": "Write a list: [...] for values, or a [[double-bracketed]] heading for each table.",
    "model_type": "Write a table: a [heading] with keys under it.",
    "dict_type": "Write a table: a [heading] with keys under it.",
}
_PATTERN_FIXES = {
    "^[A-Z]{3}$": 'Write a currency code of three capital letters, such as "USD".',
    "^[a-z]{2}$": "Write a language's code of two small letters, such as de.",
}
_OR_A_LIST = ', or a list of allowed values, such as ["a", "b"]'
_NAME_FIX = "Write a name of letters, digits, _ and -, starting with a letter."
# What pydantic adds to a key's path, to say which of its types was tried.
_LABEL = re.compile(r"\[key\]|(literal|tuple)\[.*\]")


class Mistakes(SetupError):
    """Values that are wrong, with their keys, so that a form can show each beside its field."""

    def __init__(self, message: str, mistakes: list[Mistake]) -> None:
        super().__init__(message)
        self.mistakes = mistakes


@dataclass(frozen=True)
class TomlFile(Generic[Model]):
    name: str
    model: type[Model]
    text: str

    def parse(self, contradictions: Callable[[Model], Iterable[Mistake]]) -> Model:
        """`contradictions` finds the values that are valid one by one, but cannot be what was meant."""
        try:
            # A float would turn 0.1 into a slightly different amount of money.
            parsed = self.model.model_validate(tomllib.loads(self.text, parse_float=Decimal))
        except ValidationError as error:
            raise self._error([*map(self._describe, self._causes(error))]) from None
        except (ValueError, RecursionError) as error:
            raise SetupError(self._describe_syntax(str(error))) from None
        if mistakes := list(contradictions(parsed)):
            raise self._error(mistakes)
        return parsed

    def _error(self, mistakes: list[Mistake]) -> Mistakes:
        return Mistakes("\n".join(self.located(path, cause) for path, cause in mistakes), mistakes)

    def located(self, path: KeyPath, cause: str) -> str:
        return f"{self.name}, line {_line_of(path, self.text)}, {_dotted(path)}: {cause}"

    def _describe_syntax(self, message: str) -> str:
        parts = _SYNTAX_ERROR.fullmatch(message)
        assert parts
        line = parts["line"] or self.text.rstrip().count("\n") + 1
        fix = 'Write each setting once, as key = "value", with straight quotes around text.'
        if re.fullmatch(r"Cannot declare .* twice", parts["cause"]):
            fix = "The file has this table further up. Move these settings there, and remove this heading."
        if _ODD_SPACE.search("".join(self.text.split("\n")[int(line) - 1 : int(line)])):
            fix = "The line holds a non-breaking or invisible space, as pasted text can. Type a plain one."
        return f"{self.name}, line {line}: {parts['cause']}. {fix}"

    def _causes(self, error: ValidationError) -> list[ErrorDetails]:
        """A mistyped key is also reported as missing, which would only be noise."""
        mistakes = self._one_for_each_key(error.errors())
        unknown = [mistake["loc"] for mistake in mistakes if mistake["type"] == "extra_forbidden"]
        meant = {(*path[:-1], self._closest_key(path)) for path in unknown}
        return [mistake for mistake in mistakes if not (mistake["type"] == "missing" and mistake["loc"] in meant)]

    def _one_for_each_key(self, mistakes: list[ErrorDetails]) -> list[ErrorDetails]:
        by_key: dict[KeyPath, ErrorDetails] = {}
        for mistake in mistakes:
            path = tuple(takewhile(lambda part: not _LABEL.fullmatch(str(part)), mistake["loc"]))
            mistake["loc"] = path
            if (first := by_key.setdefault(path, mistake)) is mistake:
                continue
            if first["type"] == "string_pattern_mismatch" and self._keys_at(path[:-1]):
                # Neither one of the table's keys, nor like the further ones that it may have.
                first["type"] = "extra_forbidden"
            elif first["type"] == "literal_error" and not first["msg"].endswith(_OR_A_LIST):
                first["msg"] += _OR_A_LIST
        return list(by_key.values())

    def _describe(self, mistake: ErrorDetails) -> Mistake:
        path, cause = mistake["loc"], mistake["msg"].removeprefix("Value error, ")
        if not path:
            # A rule about the whole file starts its message with the key that breaks it.
            key, _, cause = cause.partition(" ")
            path, cause = tuple(key.split(".")), f"it {cause}"
        if mistake["type"] == "missing":
            cause = f"this is missing. Add it{f' under [{_dotted(path[:-1])}]' if path[:-1] else ''}."
        elif mistake["type"] == "extra_forbidden":
            cause = f"there is no such key. {self._advice_on_unknown_key(path)}"
        elif mistake["type"] == "string_pattern_mismatch":
            fix = _PATTERN_FIXES.get(mistake["ctx"]["pattern"], _NAME_FIX)
            cause = f"{str(mistake['input'])[:40]!r} does not fit here. {fix}"
        elif mistake["type"] in _FIXES:
            cause = f"{str(mistake['input'])[:40]!r} does not fit here. {_FIXES[mistake['type']]}"
        else:
            cause = f"{cause.replace('Input should', 'it must').rstrip('.')}."
        return path, cause

    def _advice_on_unknown_key(self, path: KeyPath) -> str:
        # `[refund]` is a slip for `[refunds]`, though another table has a key of that very name.
        if closest := self._closest_key(path, _TYPO_SIMILARITY):
            return f"Did you mean {closest}?"
        for table in ((), *((name,) for name in self._keys_at(()))):
            if table != path[:-1] and path[-1] in self._keys_at(table):
                return f"Move it under [{table[0]}]." if table else "Move it above the first [heading]."
        if closest := self._closest_key(path):
            return f"Did you mean {closest}?"
        return f"The keys here are {', '.join(self._keys_at(path[:-1]))}."

    def _closest_key(self, path: KeyPath, likeness: float = 0.6) -> str | None:
        return next(iter(difflib.get_close_matches(str(path[-1]).lower(), self._keys_at(path[:-1]), 1, likeness)), None)

    def _keys_at(self, path: KeyPath) -> list[str]:
        node = schema = self.model.model_json_schema()
        for part in path:
            others = node.get("items"), *node.get("patternProperties", {}).values(), node.get("additionalProperties")
            node = next(filter(None, (node.get("properties", {}).get(part), *others)), {})
            if "$ref" in node:
                node = schema["$defs"][node["$ref"].rpartition("/")[2]]
        return list(node.get("properties", ()))


def _dotted(path: KeyPath) -> str:
    return ".".join(part for part in path if isinstance(part, str))


def _line_of(path: KeyPath, text: str) -> int:
    """`tomllib` keeps no positions, so this finds the shortest start of the file that holds the key, or its table."""
    lines = text.split("\n")

    def depth_reached(line_count: int) -> int:
        node: Any = _parse_start(lines, line_count)
        for depth, part in enumerate(path):
            try:
                node = node[part]
            except (LookupError, TypeError):
                return depth
        return len(path)

    return max(1, bisect.bisect_left(range(len(lines)), depth_reached(len(lines)), key=depth_reached))


def _parse_start(lines: list[str], line_count: int) -> dict[str, Any]:
    """The first lines of a valid file, and as many more as it takes to finish a value that they cut short."""
    for end in range(line_count, len(lines)):
        with contextlib.suppress(tomllib.TOMLDecodeError):
            return tomllib.loads("\n".join(lines[:end]) + "\n")
    return tomllib.loads("\n".join(lines))
