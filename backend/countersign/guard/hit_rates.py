"""How often rules hit tickets that are known to be fine. A rule that cries wolf teaches people to ignore flags."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from countersign.guard.matching import Rule
from countersign.guard.screen import Screen

MAX_PERCENT = 5


@dataclass(frozen=True)
class HitRate:
    hits: tuple[str, ...]
    tried: int

    @property
    def is_too_high(self) -> bool:
        return 100 * len(self.hits) > MAX_PERCENT * self.tried

    def __str__(self) -> str:
        return f"{len(self.hits):,} of {self.tried:,} ({len(self.hits) / self.tried:.1%})"


def hit_rates(rules: Sequence[Rule], tickets: Sequence[str]) -> dict[str, HitRate]:
    """By rule id. A rule that reads no tickets has no rate, and neither has any rule when there are no tickets."""
    tried = [rule for rule in rules if "ticket" in rule.targets]
    if not tried or not tickets:
        return {}
    screen, hits = Screen(tried), defaultdict(list)
    for ticket in tickets:
        for hit in screen.check(ticket):
            hits[hit.rule].append(ticket)
    return {rule.id: HitRate(tuple(hits[rule.id]), len(tickets)) for rule in tried}


def too_broad(rate: HitRate | None, kind_of_ticket: str) -> str | None:
    """Why a rule with this rate is refused, if it is."""
    if rate is None or not rate.is_too_high:
        return None
    return (
        f"it hits {rate} {kind_of_ticket} tickets, such as {min(rate.hits, key=len)[:200]!r}. "
        f"The limit is {MAX_PERCENT}%. Narrow its patterns, or add phrases under `unless:`."
    )
