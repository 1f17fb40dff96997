"""Fills in the terms that only the account can settle: which plan, line, invoice or fact is meant."""

import re
from dataclasses import dataclass, replace

from countersign.company.docs.keywords import stems_of
from countersign.domain.facts import Facts
from countersign.domain.requests import CHANGES, NotUnderstood, Request
from countersign.engines.builtin.features import mask, passages
from countersign.engines.builtin.invoice_matching import invoices_meant, lines_described
from countersign.engines.builtin.ledger_matching import ASKS_FOR_MONEY, names_the_id
from countersign.engines.builtin.plans_and_amounts import plan_asked_for, plan_by_rank
from countersign.engines.builtin.request_terms import not_understood
from countersign.integrations.embedder import Embedder
from countersign.language.cleaning import sentences_about

# A label's fit is its cosine similarity to a sentence, plus this much of the share of its words that are said.
_SHARED_WORDS_WEIGHT = 0.4
_MIN_FIT_OF_A_LABEL = 0.55
_MIN_LEAD_OF_A_LABEL = 0.1
_MAX_LABELS = 40

_UNUSED_TIME = re.compile(
    r"pro-? ?rat|\b(?:unused|remaining|rest of (?:the|our|my)) (?:part|portion|days|time|months?|year|term|period)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class AccountTerms:
    """It may run the embedder for a question about a fact."""

    embedder: Embedder

    def filled(self, request: Request, facts: Facts) -> Request:
        if request.kind in CHANGES:
            return _change(request, facts)
        if request.kind == "refund":
            return _refund(request, facts)
        if request.kind == "keep_subscription" and facts.standing.status != "active":
            # It has already stopped, so what they ask for is to have it back.
            return replace(request, kind="reactivate")
        if request.kind == "suspend" and not facts.lists_subscriptions:
            # With no renewal to miss, a pause for a while is a suspension, and the customer writes again to end it.
            return replace(
                request, not_understood=tuple(each for each in request.not_understood if each.what != "other")
            )
        if request.question == "fact":
            if any(names_the_id(request.words, each.name) for each in facts.account.invoices):
                return not_understood(request, "other")  # A fact is of today, and not of that invoice's period.
            return replace(request, fact=self._label_meant(request.words, facts))
        if (
            request.kind == "charge_query"
            and not (request.question or facts.duplicates)
            and any(each.lines for each in facts.account.invoices)
        ):
            # The invoice says all that its charge does, and what that was for.
            request = replace(request, question="invoice_lines")
        return _question(request, facts) if request.question else request

    def _label_meant(self, words: str, facts: Facts) -> str | None:
        """Private labels compete too, or a question about one would get the nearest public fact."""
        known = facts.account.facts
        if not any(each.is_public for each in known) or len(known) > _MAX_LABELS:
            return None
        asked = [mask(each, {}) for each in passages(words)]
        likeness = (self.embedder.embed([each.label for each in known]) @ self.embedder.embed(asked).T).max(axis=1)
        said = set(stems_of(words))
        fits = [
            float(like) + _SHARED_WORDS_WEIGHT * len(said & stems) / max(1, len(stems))
            for like, stems in zip(likeness, (set(stems_of(each.label)) for each in known), strict=True)
        ]
        best, runner_up = sorted([*fits, 0], reverse=True)[:2]
        fact = known[fits.index(best)] if best >= max(_MIN_FIT_OF_A_LABEL, runner_up + _MIN_LEAD_OF_A_LABEL) else None
        return fact.label if fact and fact.is_public else None


def _change(request: Request, facts: Facts) -> Request:
    held = [each.item for each in facts.standing.running if each.parent_id is None]
    if len(held) != 1:
        return request
    current = held[0]
    if request.kind == "tier_change" and request.plan is None:
        named = [plan for plan in plan_asked_for(request.words, facts.policy) if plan != current.plan]
        plans = named or plan_by_rank(request.words, facts.policy, current.plan)
        if len(plans) != 1 or facts.policy.plans[plans[0]].addon:
            return not_understood(request, "other")
        request = replace(request, plan=plans[0])
    # To ask for what one already has is rare. More likely, what they are leaving was read as what they want.
    terms = ((request.plan, current.plan), (request.interval, current.interval), (request.quantity, current.quantity))
    if not request.quantity_change and all(wanted in (None, has) for wanted, has in terms):
        return not_understood(request, "other")
    if request.quantity is not None and request.quantity_change is not None:
        if current.quantity + request.quantity_change != request.quantity:
            return not_understood(request, "other")
        return replace(request, quantity_change=None)
    return request


def _refund(request: Request, facts: Facts) -> Request:
    if request.meant_to_leave and request.not_understood == (NotUnderstood("other"),) and not facts.lists_subscriptions:
        # The doubt is whether they meant to leave, and there is no subscription to end.
        request = replace(request, meant_to_leave=False, not_understood=())
    if request.part == "tax" or (request.about and facts.policy.plans[request.about].addon):
        return request
    if not any(invoice.lines for invoice in facts.account.invoices):
        # The part may be a charge of its own, or a sum. Choosing the charge settles that.
        return not_understood(request, "part") if request.quantity else replace(request, part=None)
    asked_for = lines_described(sentences_about(request.words, ASKS_FOR_MONEY), facts)
    lines = asked_for or lines_described(request.words, facts)
    if any(line.kind != "plan" for line in lines):
        # A line that is only mentioned may be the reason for a refund of the whole.
        if len(lines) == 1 and (asked_for or request.part) and not request.meant_to_leave:
            return replace(request, part="line", line=lines[0].description)
        return not_understood(request, "part") if asked_for or not request.meant_to_leave else request
    if request.quantity:
        return request
    if request.part is None or request.amount:
        return replace(request, part=None)
    return (
        replace(request, part="unused_time") if _UNUSED_TIME.search(request.words) else not_understood(request, "part")
    )


def _question(request: Request, facts: Facts) -> Request:
    if request.question not in ("invoice_link", "invoice_lines", "invoice_difference") or not facts.account.invoices:
        return request
    # "Higher than last month" dates the invoice before the one that is meant.
    meant = invoices_meant(request.words, facts, any_time=request.question == "invoice_difference")
    return replace(request, invoice=meant[0].name) if meant else not_understood(request, "other")
