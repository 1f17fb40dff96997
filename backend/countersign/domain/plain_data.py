"""The domain's dataclasses as plain JSON data, and back. Their field names are a stored format."""

import functools
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

T = TypeVar("T")


@functools.cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def to_plain(value: object) -> Any:
    return _adapter(cast(Any, type(value))).dump_python(value, mode="json")


def from_plain(shape: type[T], data: object) -> T:
    return cast(T, _adapter(cast(Any, shape)).validate_python(data))
