"""A sentence for a customer, before it is put into their language."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Sentence:
    key: str  # Its place in each catalogue, such as "done.refund".
    values: Mapping[str, object] = field(default_factory=dict)
