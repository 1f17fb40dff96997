"""Decides which of a message's requests are worked, and in what order."""

import re
from collections.abc import Sequence
from dataclasses import replace

from countersign.domain.facts import Facts
from countersign.domain.requests import CHANGES, GRAVE, QUESTIONS, NotUnderstood, Reading, Request

# More than a person could follow in one reply, or than is worth a model call each.
MOST_REQUESTS = 6
_TERMS_OF_A_CHANGE = ("about", "when", "plan", "interval", "quantity", "quantity_change")


def agenda(reading: Reading, facts: Facts | None) -> tuple[Request, ...]:
    """Never empty. Cancellations come last, since a refund beside one decides when it takes effect."""
    asked = [request for request in dict.fromkeys(reading.requests) if request.kind != "chatter"]
    if reading.main.kind in (*GRAVE, "chatter"):
        return (reading.main,)
    has_subscriptions = facts is not None and facts.lists_subscriptions
    deeds = [request for request in asked if request.kind not in QUESTIONS]
    if len(asked) > MOST_REQUESTS or (len(deeds) > 1 and not has_subscriptions):
        return (Request("several", reading.intent),)
    if facts and has_subscriptions:
        asked = [_doubted_if_for_an_add_on(request, facts) for request in asked]
        asked = _with_leaving(_with_the_add_on_named(_with_changes_joined(asked), facts), facts)
    return tuple(sorted(asked, key=lambda request: request.kind == "cancel"))


def _with_changes_joined(asked: Sequence[Request]) -> list[Request]:
    """Another plan and more seats are one change, which is priced as a whole."""
    rest, changes = (
        [each for each in asked if each.kind not in CHANGES],
        [each for each in asked if each.kind in CHANGES],
    )
    # "Six seats on Team" beside "move us to Team" names the plan that they will have, and not one that they have.
    wanted = {each.plan for each in changes if each.kind == "tier_change" and len(changes) > 1}
    changes = [replace(each, about=None) if each.about in wanted else each for each in changes]
    terms = {term: {getattr(each, term) for each in changes} - {None} for term in _TERMS_OF_A_CHANGE}
    if len(changes) < 2 or any(len(values) > 1 for values in terms.values()):
        return list(asked)
    one = replace(
        # Of the kind that needs a plan, if any does, so that a plan that was not read is missed.
        min(changes, key=lambda each: CHANGES.index(each.kind)),
        words=" ".join(each.words for each in changes).strip(),
        not_understood=tuple(unread for each in changes for unread in each.not_understood),
        **{term: values.pop() for term, values in terms.items() if values},
    )
    return [one, *rest]


def _doubted_if_for_an_add_on(request: Request, facts: Facts) -> Request:
    """Code adds the cancellation, so it checks that someone who has left one add-on does not lose their plan."""
    if not request.meant_to_leave or request.about:
        return request
    held, words = {each.item.plan for each in facts.standing.running}, request.words.casefold()
    named = {
        plan
        for name, plan in facts.policy.plan_names().items()
        if plan in held and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", words)
    }
    if named and all(map(facts.policy.is_an_add_on, named)):
        return replace(request, not_understood=(*request.not_understood, NotUnderstood("narrower")))
    return request


def _with_the_add_on_named(asked: list[Request], facts: Facts) -> list[Request]:
    """In "cancel the add-on and refund it", the plan's share of the charge stays, since the plan does."""
    ending = {request.about for request in asked if request.kind == "cancel"}
    if len(ending) != 1 or not facts.policy.is_an_add_on(add_on := ending.pop()):
        return asked
    return [
        replace(each, about=add_on)
        if each.kind == "refund" and not (each.about or each.line or each.quantity)
        else each
        for each in asked
    ]


def _with_leaving(asked: list[Request], facts: Facts) -> list[Request]:
    """Whoever wants a renewal back because they meant to leave is leaving, though they may not say "cancel"."""
    refunds = [request for request in asked if request.kind == "refund" and not request.not_understood]
    leaving = next((request for request in refunds if request.meant_to_leave), None)
    if leaving and not any(request.kind in ("cancel", "keep_subscription", "suspend", *CHANGES) for request in asked):
        # A part of the charge is one add-on or some seats, and only an add-on that is named can be ended.
        is_a_part = leaving.part in ("tax", "line") or leaving.quantity is not None
        if not is_a_part or facts.policy.is_an_add_on(leaving.about):
            asked = [*asked, Request("cancel", "account", leaving.words, about=leaving.about)]

    unused = [request for request in refunds if request.part == "unused_time"]
    endings = [request for request in asked if request.kind == "cancel"]
    if not endings and any(each.cancel_at is None for each in facts.standing.running):
        # Only someone who is leaving has unused time, so a cancellation may have gone unread.
        return [replace(each, not_understood=(NotUnderstood("other"),)) if each in unused else each for each in asked]
    if not (unused and facts.policy.subscriptions.refund_unused_time and len(endings) == 1):
        return asked
    if endings[0].when == "period_end" or endings[0].not_understood:
        return asked
    # Ending now brings the unused time with it.
    return [replace(each, when="now") if each is endings[0] else each for each in asked if each not in unused]
