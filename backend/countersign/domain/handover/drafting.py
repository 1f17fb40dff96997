"""A reply for a person to send, of the catalogue's sentences. It claims and promises nothing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from countersign.domain.facts import Facts
from countersign.domain.handover.situation import ABOUT_A_CHARGE, ABOUT_A_SUBSCRIPTION, ABOUT_MONEY, Ask, Situation
from countersign.domain.identity import needs_an_account
from countersign.domain.invariants import a_draft_for_a_person_is_backed
from countersign.domain.options import statements
from countersign.domain.requests import GRAVE, RequestKind
from countersign.domain.sentences import Sentence
from countersign.domain.who_may_ask import may_see_the_account, why_not_the_account

Say = Callable[[Sentence], str]

# A passage that fits less is listed for the person, and not put in their mouth.
_LEAST_FIT_TO_QUOTE = 0.38
_MOST_LISTED = 3
_ALWAYS_SAID: dict[RequestKind, str] = {
    "security": "draft.security",
    "legal": "draft.legal",
    "erasure": "draft.what_to_erase",
    "ownership": "draft.owner_confirms",
    "other_account": "draft.holder_only",
    "fault": "draft.fault_details",
}


def draft_for(situation: Situation, say: Say) -> str:
    """A model's own, or else the fullest that passes the reply check."""
    if situation.proposal.draft:
        return situation.proposal.draft
    thanks, looking = [Sentence("answer.thanks")], [Sentence("draft.looking")]
    if not situation.case.blocked:
        figures, article = list(_figures(situation)), list(_article(situation))
        asked = (_asked_back(ask, situation) for ask in situation.asks)
        closing = list({said.key: said for said in asked if said}.values())
        closing = closing or ([Sentence("draft.does_it_help")] if article else looking)
        for parts in ((figures, article, closing), (article, closing), (figures, looking)):
            draft = _letter((thanks, *parts), say)
            if a_draft_for_a_person_is_backed(replace(situation.proposal, draft=draft), situation.case).draft:
                return draft
    return _letter((thanks, looking), say)


def _letter(paragraphs: Sequence[Sequence[Sentence]], say: Say) -> str:
    return "\n\n".join("\n".join(map(say, sentences)) for sentences in paragraphs if sentences)


def _article(situation: Situation) -> Iterator[Sentence]:
    if not (situation.found and situation.possible_kinds & {"question", "fault"}):
        return
    article, fit = situation.found[0]
    if fit >= _LEAST_FIT_TO_QUOTE:
        yield Sentence("draft.article", {"title": article.title, "text": article.passage})
        if article.url:
            yield Sentence("draft.article_link", {"url": article.url})


def _may_give_figures(situation: Situation, facts: Facts) -> bool:
    """Not where they are in doubt, are about to change, or may be taken for another account's."""
    identity, account = situation.identity, facts.account
    is_sound = all(each.adds_up for each in account.invoices) and not any(e.paid_nobody for e in account.payouts)
    is_delicate = situation.case.reports_breach or identity.mentions_another_account or situation.kinds & set(GRAVE)
    is_settled = not (situation.is_doubted or situation.proposal.remedy.mutates)
    return is_sound and is_settled and may_see_the_account(identity.role) and not is_delicate


def _figures(situation: Situation) -> Iterator[Sentence]:
    facts, kinds = situation.facts, situation.kinds
    if facts is None or not _may_give_figures(situation, facts):
        return
    if kinds & ABOUT_A_CHARGE:
        for charge in situation.charges:
            values = {"amount": charge.amount, "date": charge.occurred_at, "description": charge.description}
            named = Sentence("charge.described" if charge.description else "charge.plain", values)
            key = "draft.charge" if charge.status == "completed" else f"charge.{charge.status}"
            yield Sentence(key, {"charge": named})
            invoice = facts.account.invoice_of(charge)
            if invoice and invoice.url and "charge_query" in kinds and not invoice.is_unpaid:
                yield Sentence("draft.invoice_link", {"name": invoice.name, "url": invoice.url})
    running = facts.standing.running
    # A row whose period has passed is out of date.
    is_current = len(running) <= _MOST_LISTED and all(each.period.end > facts.now for each in running)
    may_mean_the_next = "charge_query" in kinds and not (situation.named_charges or facts.account.unpaid_invoices)
    if is_current and (kinds & ABOUT_A_SUBSCRIPTION or may_mean_the_next):
        yield from statements.holdings(running)
        yield from (statements.state_of(each) for each in running if each.parent_id is None)
    if kinds & {"charge_query", "reactivate"}:
        for unpaid in facts.account.unpaid_invoices[-_MOST_LISTED:]:
            yield from statements.why_unpaid(unpaid, facts.now)


def _asked_back(ask: Ask, situation: Situation) -> Sentence | None:
    facts, kind = situation.facts, "security" if situation.case.reports_breach else ask.kind
    if kind in _ALWAYS_SAID:
        return Sentence(_ALWAYS_SAID[kind])
    if kind in ("unclear", "manual", "several") or not needs_an_account(kind):
        return None
    if facts is None:
        return Sentence("draft.which_account")
    if kind in ABOUT_MONEY and (refusal := why_not_the_account(situation.identity.role)):
        return refusal.for_the_writer
    key = _missing_term(ask, situation, facts)
    return Sentence(f"draft.{key}") if key else None


def _missing_term(ask: Ask, situation: Situation, facts: Facts) -> str | None:
    request = ask.request
    if request.not_understood or situation.is_doubted:
        # They have said something more, and asking for the plain term would show that nobody read it.
        return None
    plans = [each for each in facts.standing.running if each.parent_id is None]
    own, given = facts.policy.actions.get(request.name or ""), dict(request.fields)
    lacking = [kind for name, kind in own.fields.items() if not given.get(name)] if own else []
    is_missing = {
        "which_subscription": ask.kind in ABOUT_A_SUBSCRIPTION and len(plans) > 1 and request.about is None,
        "which_plan": ask.kind == "tier_change" and request.plan is None,
        "how_many_seats": ask.kind == "seat_change" and request.quantity is None and not request.quantity_change,
        "how_many_days": ask.kind == "trial_extension" and request.days is None,
        "which_charge": ask.kind == "refund" and not situation.named_charges and len(facts.account.charges) != 1,
        "both_charges": ask.kind == "duplicate" and not facts.duplicates and len(situation.named_charges) < 2,
        "which_outage": ask.kind == "outage_credit" and len(situation.incidents) != 1,
        "which_person": "email" in lacking and "@" not in situation.words,
        "which_details": bool(lacking),
    }
    return next((key for key, missing in is_missing.items() if missing), None)
