"""Says in plain words what is wrong with a request's fields. The console shows these sentences to staff."""

from collections.abc import Mapping, Sequence
from typing import Any

_MAX_ERRORS_EXPLAINED = 5
_MAX_FIELD_NAME_LENGTH = 80
_PLACES = {"body": "field", "header": "header", "cookie": "cookie"}
_WHOLE_NUMBER, _NUMBER = "must be a whole number", "must be a number, such as 2.5"
# By Pydantic's type of error, or else by the first word of that type.
_CAUSES = {
    "missing": "is missing",
    "extra_forbidden": "is not known here",
    "string_too_short": "must have at least {min_length} characters",
    "string_too_long": "must have at most {max_length:,} characters",
    "string_type": "must be text",
    "too_short": "must have at least {min_length} items",
    "too_long": "must have at most {max_length:,} items",
    "greater_than": "must be above {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be below {lt}",
    "less_than_equal": "must be at most {le}",
    "decimal_max_places": "must have at most {decimal_places} decimal places",
    "literal_error": "must be {expected}",
    "enum": "must be {expected}",
    "value_error": "is refused: {error}",
    "int": _WHOLE_NUMBER,
    "float": _NUMBER,
    "decimal": _NUMBER,
    "finite": _NUMBER,
    "bool": "must be true or false",
    "uuid": "must be an id in the form of a UUID",
    "date": "must be a date, such as 2026-01-31",
    "datetime": "must be a time, such as 2026-01-31T09:00:00Z",
    "timezone": "must be a time with its zone, such as 2026-01-31T09:00:00Z",
    "list": "must be a list",
    "dict": "must be an object",
    "model": "must be an object",
}


def explain(errors: Sequence[Mapping[str, Any]]) -> str:
    """Never repeats a value: it may be huge, or a secret."""
    return " ".join(f"{_subject(error)} {_cause(error).rstrip('.')}." for error in errors[:_MAX_ERRORS_EXPLAINED])


def _subject(error: Mapping[str, Any]) -> str:
    place, *path = error["loc"]
    name = ".".join(map(str, path))[:_MAX_FIELD_NAME_LENGTH]
    return f'The {_PLACES.get(place, "parameter")} "{name}"' if name else "The request"


def _cause(error: Mapping[str, Any]) -> str:
    kind: str = error["type"]
    limits = error.get("ctx", {})
    if limits.get("min_length") == 1:
        return "must not be empty"
    cause = _CAUSES.get(kind) or _CAUSES.get(kind.partition("_")[0], "does not have the right form")
    return cause.format_map(limits)
