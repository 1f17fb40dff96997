"""All that a hand-over is written from."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from countersign.domain.amounts import find_amounts
from countersign.domain.facts import Facts
from countersign.domain.handover import Article
from countersign.domain.identity import Identity
from countersign.domain.invariants import Case, Proposal
from countersign.domain.ledger import Entry, Incident
from countersign.domain.policy import Policy
from countersign.domain.requests import CHANGES, Request, RequestKind

ABOUT_A_CHARGE: frozenset[RequestKind] = frozenset({"duplicate", "refund", "refund_status", "charge_query"})
ABOUT_A_CREDIT: frozenset[RequestKind] = frozenset({"outage_credit", "goodwill_credit"})
ABOUT_A_SUBSCRIPTION: frozenset[RequestKind] = frozenset(
    {*CHANGES, "trial_extension", "suspend", "reactivate", "cancel", "keep_subscription", "account_query"}
)
ABOUT_MONEY = ABOUT_A_CHARGE | ABOUT_A_CREDIT | ABOUT_A_SUBSCRIPTION

_SOME_CHANCE = 0.25
_MOST_CHARGES = 2


@dataclass(frozen=True)
class Ask:
    """One request that is left to the person."""

    request: Request
    quote: str  # The customer's own words for it, kept short.
    is_sure: bool

    @property
    def kind(self) -> RequestKind:
        """What may be told to staff or acted on in a draft."""
        return self.request.kind if self.is_sure else "unclear"

    @property
    def possible_kinds(self) -> set[RequestKind]:
        """Enough to choose facts by, since those are true whatever is asked."""
        likely = {kind for kind, chance in self.request.chances if chance >= _SOME_CHANCE and not self.is_sure}
        return likely | {self.request.kind}


@dataclass(frozen=True)
class Situation:
    proposal: Proposal  # After every check.
    case: Case
    policy: Policy
    identity: Identity
    asks: tuple[Ask, ...]  # Empty where code itself left something open.
    found: tuple[tuple[Article, float], ...] = ()  # Public passages, best first, with how well each fits.
    by_a_model: bool = False
    language: str | None = None  # Its name in English, unless it is English.
    latest: str | None = None  # In a conversation, a quote from the customer's last message.
    is_doubted: bool = False  # A check of the records, the conversation or the risk objected afterwards.

    @property
    def facts(self) -> Facts | None:
        return self.case.facts

    @cached_property
    def kinds(self) -> set[RequestKind]:
        return {ask.kind for ask in self.asks}

    @cached_property
    def possible_kinds(self) -> set[RequestKind]:
        return {kind for ask in self.asks for kind in ask.possible_kinds}

    @cached_property
    def words(self) -> str:
        return " ".join(ask.quote for ask in self.asks)

    @cached_property
    def named_charges(self) -> list[Entry]:
        """The newest of those whose sum or invoice the customer gives."""
        if self.facts is None:
            return []
        account, sums = self.facts.account, list(find_amounts(self.words))
        said = set(re.findall(r"\w+(?:[-/]\w+)*", self.words))
        invoices = {invoice.id for invoice in account.invoices if invoice.name in said}
        named = (
            charge
            for charge in reversed(account.charges)
            if charge.invoice_id in invoices or any(each.can_be(charge.amount) for each in sums)
        )
        return list(islice(named, _MOST_CHARGES))

    @property
    def charges(self) -> list[Entry]:
        """Those that are named, or else the newest. Two, where one may repeat the other."""
        count = _MOST_CHARGES if "duplicate" in self.possible_kinds else 1
        return self.named_charges or list(reversed(self.facts.account.charges[-count:] if self.facts else ()))

    @property
    def has_a_disputed_charge(self) -> bool:
        return bool(self.possible_kinds & ABOUT_MONEY) and any(each.status == "disputed" for each in self.charges)

    @cached_property
    def incidents(self) -> list[Incident]:
        """Newest first."""
        listed = (self.facts and self.facts.incidents) or ()
        return sorted(listed, key=lambda incident: incident.started_at, reverse=True)

    def cannot_read(self, ask: Ask) -> bool:
        """Whether it is in a language that the engine does not read."""
        return bool(self.language) and not (self.by_a_model or ask.request.words)

    def was_hit_by(self, incident: Incident) -> bool:
        return not incident.only_for or bool(self.facts and self.facts.account.has_fact(incident.only_for))

    @property
    def is_in_an_outage(self) -> bool:
        return any(each.ended_at is None and self.was_hit_by(each) for each in self.incidents)
