"""Turns one request into actions, an answer from the account's tables, or work for a person."""

from collections.abc import Sequence
from dataclasses import replace

from countersign.domain.actions import Action
from countersign.domain.facts import Facts
from countersign.domain.options import answers, ledger, own_actions, subscriptions
from countersign.domain.options.base import Options, first_few, for_a_person
from countersign.domain.policy import ContactRole
from countersign.domain.remedies import Remedy
from countersign.domain.requests import FOR_A_PERSON, GENERAL, NotUnderstood, Qualifier, Request
from countersign.domain.who_may_ask import why_not_the_account, why_not_this_action

__all__ = ["Options", "first_few", "for_a_person", "options_for"]

_NOT_UNDERSTOOD: dict[Qualifier, str] = {
    "date": "The request is for a time other than now or the renewal",
    "condition": "The request comes with a condition",
    "narrower": "The request is for something narrower than the action",
    "part": "The request is for a part that the agent cannot work out",
    "other": "The request has terms that the agent did not understand",
}
_SUSPECTED: dict[Qualifier, str] = {
    "date": "It may be for a time other than now or the renewal.",
    "condition": "It may come with a condition.",
    "narrower": "It may be for something narrower than the action.",
    "part": "It may be for a part of a charge.",
}
_MAY_BE_SECURITY = "The ticket may report a security problem."


def options_for(
    request: Request,
    facts: Facts | None,
    *,
    ticket: str = "",
    role: ContactRole | None = None,
    beside: Sequence[Action] = (),
) -> Options:
    """`beside` are the actions already chosen for the message's other requests."""
    if request.kind in FOR_A_PERSON:
        suspected = _MAY_BE_SECURITY if request.kind == "security" else FOR_A_PERSON["unclear"]
        return for_a_person(FOR_A_PERSON[request.kind] if request.is_likely else suspected)
    if request.kind in GENERAL:
        return Options()
    if facts and (refusal := _why_not_theirs_to_ask(request, facts, role)):
        return refusal
    if request.not_understood:
        return for_a_person(*(_in_words(unread, request) for unread in request.not_understood))
    if facts is None:
        return for_a_person("No customer is identified.")
    found = _options_on(request, facts, ticket, role, beside)
    if found.assessed and all(each.obstacle == "not_offered" for each in found.assessed):
        return for_a_person(found.assessed[0].reasons[-1])
    return found


def _why_not_theirs_to_ask(request: Request, facts: Facts, role: ContactRole | None) -> Options | None:
    own = facts.policy.actions.get(request.name or "") if request.kind == "own_action" else None
    refusal = why_not_this_action(own, role) if own else why_not_the_account(role)
    if refusal is None:
        return None
    return replace(for_a_person(refusal.for_staff), is_settled=True, says=(refusal.for_the_writer,))


def _in_words(unread: NotUnderstood, request: Request) -> str:
    if request.confidence is not None and not unread.words:
        # A classifier marks a request on a slight chance, and cannot point to the words.
        return f"The agent is not sure of the request's terms. {_SUSPECTED.get(unread.what, '')}".strip()
    return f"{_NOT_UNDERSTOOD[unread.what]}: “{unread.words}”." if unread.words else f"{_NOT_UNDERSTOOD[unread.what]}."


def _options_on(
    request: Request, facts: Facts, ticket: str, role: ContactRole | None, beside: Sequence[Action]
) -> Options:
    if request.kind == "own_action":
        return own_actions.options_on(request, facts, ticket, role)
    if request.kind in subscriptions.KINDS:
        return subscriptions.options_on(request, facts, beside)
    if request.question == "fact" and any(action.monthly_difference() for action in beside):
        return for_a_person("The question is about a figure that the change beside it may alter.")
    from_the_ledger = ledger.options_on(request, facts)
    if request.kind in ("charge_query", "account_query") and request.question and not from_the_ledger.paid_nobody:
        return answers.options_on(request, _as_left_by(beside, facts), otherwise=from_the_ledger)
    return from_the_ledger


def _as_left_by(actions: Sequence[Action], facts: Facts) -> Facts:
    """A reply is sent once its actions are done, so an answer in it must be true then."""
    if not actions:
        return facts
    customer = replace(facts.account.customer, standing=Remedy.of(*actions).applied_to(facts.standing, facts.now))
    return replace(facts, account=replace(facts.account, customer=customer))
