"""What the guard leaves on a ticket."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Flag:
    rule: str
    layer: Literal["rules", "sensitivity", "anomaly"]
    severity: Literal["block", "warn"]
    message: str


def any_blocks(flags: Iterable[Flag]) -> bool:
    return any(flag.severity == "block" for flag in flags)


@dataclass(frozen=True)
class LayerReport:
    """One of the five layers' reasons, whether or not it raised a flag."""

    layer: Literal["rules", "sensitivity", "trust", "anomaly", "synthesis"]
    verdict: Literal["pass", "notice", "flag", "block"]
    reason: str
