"""Choose the public passage that answers a ticket, or decide that none does."""

from collections.abc import Sequence
from typing import Self

from countersign.company.passages import Passage
from countersign.domain.requests import RequestKind
from countersign.integrations.embedder import Embedder

_LEAST_SCORE = 0.45


class Answerer:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    @classmethod
    def load(cls, embedder: Embedder) -> Self:
        return cls(embedder)

    def answer(self, ticket: str, kind: RequestKind, passages: Sequence[Passage]) -> Passage | None:
        best = max(passages, key=lambda passage: passage.score, default=None)
        return best if best and best.public and best.score >= _LEAST_SCORE else None
