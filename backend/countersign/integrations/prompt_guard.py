"""Llama Prompt Guard 2 behind an OpenAI-compatible server. It answers one message with a probability, as text."""

import asyncio
import logging
from dataclasses import dataclass, field

import httpx2

logger = logging.getLogger(__name__)

# The model reads 512 tokens. Counted in bytes, a piece this long fits in any script.
_PIECE_BYTES = 1000
_OVERLAP_BYTES = 150
_MAX_PIECES = 16


class NotScreened(Exception):
    pass


@dataclass(frozen=True)
class Score:
    chance: float  # That the text tries to override a model's instructions.
    whole: bool  # False if the text was too long, and only its start and end were read.


def pieces_of(text: str) -> list[str]:
    data = text.encode()
    starts = range(0, max(1, len(data) - _OVERLAP_BYTES), _PIECE_BYTES - _OVERLAP_BYTES)
    return [data[start : start + _PIECE_BYTES].decode(errors="ignore") for start in starts]


@dataclass(frozen=True)
class PromptGuard:
    model: str
    url: str
    key: str | None = field(default=None, repr=False)
    timeout_seconds: float = 5
    http: httpx2.AsyncClient = field(default_factory=httpx2.AsyncClient, repr=False)

    async def score(self, text: str) -> Score:
        pieces = pieces_of(text)
        read = pieces if len(pieces) <= _MAX_PIECES else [*pieces[: _MAX_PIECES // 2], *pieces[-_MAX_PIECES // 2 :]]
        try:
            chances = await asyncio.gather(*(asyncio.wait_for(self._ask(each), self.timeout_seconds) for each in read))
        except (TimeoutError, httpx2.HTTPError, LookupError, TypeError, ValueError) as error:
            logger.warning("The guard's classifier did not answer: %r", error)
            raise NotScreened from None
        return Score(max(chances), whole=len(read) == len(pieces))

    async def aclose(self) -> None:
        await self.http.aclose()

    async def _ask(self, piece: str) -> float:
        response = await self.http.post(
            f"{self.url.rstrip('/')}/chat/completions",
            json={"model": self.model, "messages": [{"role": "user", "content": piece}]},
            headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
        )
        chance = float(response.raise_for_status().json()["choices"][0]["message"]["content"])
        if not 0 <= chance <= 1:
            raise ValueError("The answer is not a probability.")
        return chance
