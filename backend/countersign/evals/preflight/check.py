"""The result of one check."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

_MAX_NAMES_LISTED = 5


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "FAIL", "skip"]
    detail: str  # After a failure: the cause, then the fix.


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MAX_NAMES_LISTED
    return ", ".join(names[:_MAX_NAMES_LISTED]) + (f" and {more} more" if more > 0 else "")
