"""Run the rules over a ticket, a query, a proposal or a reply."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from countersign.guard.matching import Matcher, Rule, Severity, Target, View, views_of

_LONGEST_REMEMBERED = 500

_Matchers = dict[Target, list[tuple[View, Matcher]]]


@dataclass(frozen=True)
class Hit:
    rule: str
    severity: Severity
    message: str
    """For support staff. It never quotes the text, so it is safe to store and to show to a model."""


class Screen:
    """Build one and keep it: it gets faster with use, and may be shared between threads."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._rules = sorted(rules, key=lambda rule: rule.severity != "block")
        self._matchers: _Matchers | None = None
        self._remembered = lru_cache(maxsize=4096)(self.check)

    def compile(self) -> _Matchers:
        """Put off, since some processes never screen. The first check does it too."""
        if self._matchers is None:
            groups: defaultdict[tuple[Target, View], list[Rule]] = defaultdict(list)
            for rule in self._rules:
                for target in rule.targets:
                    groups[target, rule.view].append(rule)
            matchers: _Matchers = {}
            for (target, view), group in groups.items():
                matchers.setdefault(target, []).append((view, Matcher(group)))
            self._matchers = matchers
        return self._matchers

    def check_recurring(self, text: str, target: Target = "ticket") -> list[Hit]:
        """For what comes again and again, such as a ledger's descriptions or a stock query."""
        return list((self._remembered if len(text) <= _LONGEST_REMEMBERED else self.check)(text, target))

    def check(self, text: str, target: Target = "ticket") -> list[Hit]:
        """One hit for each rule that matches, those that block first."""
        views = views_of(text)
        matched: set[str] = set()
        for view, matcher in self.compile().get(target, ()):
            if views[view]:
                matched |= matcher.matching(views[view])
        if not matched:
            return []
        return [Hit(rule.id, rule.severity, rule.message) for rule in self._rules if rule.id in matched]
