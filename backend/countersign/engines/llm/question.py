"""What is put to a model: instructions, a case, and the form that the answer must take."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Any, Generic

from pydantic import BaseModel

from countersign.engines.interface import T


@dataclass(frozen=True)
class Question(Generic[T]):
    name: str
    instructions: str  # The same for every ticket, and sent first, so that a server can cache it.
    case: str
    schema: dict[str, Any]
    read: Callable[[str], T]  # From the answer's JSON. Raises ValueError, since a server may ignore the schema.


@functools.cache
def prompt(name: str) -> str:
    return (resources.files(__package__) / "prompts" / name).read_text("utf-8").strip()


def strict_schema(
    form: type[BaseModel],
    choices: Mapping[str, Sequence[str]] | None = None,
    items: Mapping[str, dict[str, Any]] | None = None,
) -> dict[str, Any]:
    """The flat subset that every server takes. `choices` closes the lists that are known only at run time.

    `items` gives the schema of a list's records in place, since some servers cannot follow a reference.
    """
    fields = form.model_json_schema()["properties"]
    for name, field in fields.items():
        del field["title"]
        if items and name in items:
            field["items"] = items[name]
        if choices and choices.get(name):
            text, *_null = field.get("anyOf", [field])
            text["enum"] = list(choices[name])
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
