"""Requests to end, keep, change, pause or resume what a customer has."""

from collections import Counter
from collections.abc import Callable, Sequence

from countersign.domain.actions import (
    Action,
    Cancel,
    ExtendTrial,
    Reactivate,
    SubscriptionChange,
    Suspend,
    TierChange,
    assess,
)
from countersign.domain.facts import Facts
from countersign.domain.options import statements
from countersign.domain.options.base import Options, answered, first_few, for_a_person, to_do
from countersign.domain.requests import CHANGES, Request, RequestKind
from countersign.domain.sentences import Sentence
from countersign.domain.subscriptions import Subscription

KINDS: tuple[RequestKind, ...] = (*CHANGES, "cancel", "keep_subscription", "trial_extension", "suspend", "reactivate")
_WITHOUT_SUBSCRIPTIONS: dict[RequestKind, str] = {
    "cancel": "The customer asks to cancel, which a person handles.",
    "keep_subscription": "The customer withdraws a cancellation, which a person handles.",
    "trial_extension": "The customer asks for a longer trial, which a person handles.",
}


def options_on(request: Request, facts: Facts, beside: Sequence[Action]) -> Options:
    if request.kind in ("suspend", "reactivate") and request.when == "period_end":
        return for_a_person("The request is for the renewal, and the action can only be done now.")
    if not facts.lists_subscriptions:
        return _on_a_flat_price(request, facts)
    if request.kind == "suspend":
        return _pause(request, facts)
    if request.kind == "reactivate" and not _only_a_cancellation_stands(facts):
        return _resume(request, facts)

    meant = _meant(request, facts, beside)
    if len(meant) != 1:
        return _which(request, meant, facts)
    match request.kind:
        case "cancel":
            return _end(request, meant[0], facts, beside)
        case "keep_subscription" | "reactivate":
            return _keep(meant[0], facts)
        case "trial_extension":
            return _longer_trial(request, meant[0], facts)
        case _:
            return _change(request, meant[0], facts)


def _on_a_flat_price(request: Request, facts: Facts) -> Options:
    if request.kind in _WITHOUT_SUBSCRIPTIONS:
        return for_a_person(_WITHOUT_SUBSCRIPTIONS[request.kind])
    if request.kind in ("suspend", "reactivate"):
        return Options((assess(Suspend() if request.kind == "suspend" else Reactivate(), facts),))
    has_seats = request.quantity not in (None, 1) or request.quantity_change
    if request.kind != "tier_change" or has_seats or request.interval == "year" or request.when == "period_end":
        return for_a_person("A change of plan is made now, at the monthly list price. The ticket asks for another.")
    plans = [request.plan] if request.plan else facts.policy.plans
    return Options(tuple(assess(TierChange(plan), facts) for plan in plans))


def _only_a_cancellation_stands(facts: Facts) -> bool:
    running = facts.standing.running
    is_stopped = facts.standing.status != "active" or any(each.status == "paused" for each in running)
    return not is_stopped and any(each.cancel_at for each in running)


def _meant(request: Request, facts: Facts, beside: Sequence[Action]) -> list[Subscription]:
    """The running subscriptions that the request can be about. An add-on is meant only by name, or by elimination."""
    standing = facts.standing
    named = [each for each in standing.running if request.about in (None, each.item.plan)]
    plans = named if request.about else [each for each in named if each.parent_id is None]
    match request.kind:
        case "keep_subscription" | "reactivate":
            ending = [each for each in named if each.cancel_at]
            return [each for each in ending if each.parent_id not in {other.id for other in ending}] or plans
        case "cancel":
            return _narrowed(plans, lambda each: any(other.returns_the_period_of(each.id, facts) for other in beside))
        case "trial_extension":
            return _narrowed(plans, lambda each: each.status == "trialing")
        case "seat_change":
            by_the_seat = {name for name, plan in facts.policy.plans.items() if plan.per_seat}
            return _narrowed(plans, lambda each: each.item.plan in by_the_seat)
        case _:
            return plans


def _narrowed(subscriptions: list[Subscription], fits: Callable[[Subscription], bool]) -> list[Subscription]:
    return list(filter(fits, subscriptions)) or subscriptions


def _which(request: Request, meant: Sequence[Subscription], facts: Facts) -> Options:
    if meant:
        return for_a_person(*(alike(facts) or ("It is not clear which subscription is meant.", *_listed(meant))))
    ended = [each for each in facts.standing.subscriptions if request.about in (None, each.item.plan)]
    # Someone who cancels what has ended, and still pays for something, may mean that.
    if request.kind == "cancel" and ended and not facts.standing.running:
        return answered("The subscription has already ended.", statements.state_of(statements.last_to_end(ended)))
    what = facts.policy.title_of(request.about) if request.about else "subscription"
    return for_a_person(f"The account has no {what} that is running.", *_listed(facts.standing.running))


def _listed(subscriptions: Sequence[Subscription]) -> tuple[str, ...]:
    return first_few(
        [f"{each.id}: {each.in_words()}, {each.status}, until {each.period.end:%Y-%m-%d}." for each in subscriptions]
    )


def alike(facts: Facts) -> tuple[str, ...]:
    """Notes that show a person the subscriptions that are to one plan. Empty if no two are."""
    plans = [each for each in facts.standing.running if each.parent_id is None]
    counts = Counter(each.item.plan for each in plans)
    twins = [each for each in plans if counts[each.item.plan] > 1]
    return ("The account has two subscriptions to one plan, which may be a mistake.", *_listed(twins)) if twins else ()


def _end(request: Request, subscription: Subscription, facts: Facts, beside: Sequence[Action]) -> Options:
    found = assess(Cancel(subscription.id, request.when or "period_end").beside(beside, facts), facts)
    if found.is_already_done and subscription.renews_before_it_ends:
        return for_a_person(f"{found.reasons[-1]} It renews before that, on {subscription.period.end:%Y-%m-%d}.")
    if found.is_already_done:
        return answered(found.reasons[-1], statements.state_of(subscription))
    return to_do(found)


def _keep(subscription: Subscription, facts: Facts) -> Options:
    # One that is not due to end may have a cancellation on its way by another route, so a person looks.
    return to_do(assess(Reactivate(subscription.id), facts))


def _longer_trial(request: Request, subscription: Subscription, facts: Facts) -> Options:
    if request.days is None:
        return for_a_person("The customer asks for a longer trial, and does not say by how many days.")
    return to_do(assess(ExtendTrial(subscription.id, request.days), facts))


def _change(request: Request, was: Subscription, facts: Facts) -> Options:
    quantity = request.quantity
    if quantity is None and request.quantity_change:
        if was.scheduled:
            return for_a_person(f"A change to {was.scheduled} waits, so it is not clear how many seats are wanted.")
        quantity = was.item.quantity + request.quantity_change
    term, name = {
        "tier_change": (request.plan, "which plan"),
        "seat_change": (quantity, "how many seats"),
        "interval_change": (request.interval, "which interval"),
    }[request.kind]
    if term is None:
        return for_a_person(f"It is not clear {name} the customer wants.")
    if _would_undo_what_waits(request, was):
        return for_a_person(f"A change to {was.scheduled} waits, and the ticket does not say whether that still holds.")

    # Asking for "now" brings nothing forward: the policy says what must wait.
    when = request.when if request.when == "period_end" else None
    found = assess(SubscriptionChange(was.id, request.plan, quantity, request.interval, when), facts)
    if found.is_already_done and (says := statements.holdings([was])):
        return answered(found.reasons[-1], *says)
    must_wait = request.when == "now" and isinstance(found.action, SubscriptionChange) and found.action.when != "now"
    return to_do(found, *([Sentence("about.must_wait", {"date": was.period.end})] if must_wait else []))


def _would_undo_what_waits(request: Request, was: Subscription) -> bool:
    """A new change replaces the one that waits, and a term that it leaves out stays as it is today."""
    today, then = was.item, was.scheduled or was.item
    if then.interval != today.interval and request.interval is None:
        return True
    if then.plan != today.plan:
        return request.plan is None
    return then.quantity != today.quantity and request.quantity is None


def _is_for_less_than_the_account(request: Request, facts: Facts) -> bool:
    plans = [each.item.plan for each in facts.standing.running if each.parent_id is None]
    return request.about is not None and plans != [request.about]


def _pause(request: Request, facts: Facts) -> Options:
    if _is_for_less_than_the_account(request, facts):
        return for_a_person("The customer wants one plan or add-on paused, and only the whole account can be.")
    return to_do(assess(Suspend(), facts))


def _resume(request: Request, facts: Facts) -> Options:
    if _is_for_less_than_the_account(request, facts):
        return for_a_person("The customer wants one plan or add-on back, and only the whole account can be resumed.")
    found = assess(Reactivate(), facts)
    unpaid = facts.account.unpaid_invoices
    if found.obstacle == "invoice_unpaid" and all(each.url and each.adds_up for each in unpaid):
        says = (sentence for invoice in unpaid for sentence in statements.invoice_with_link(invoice))
        return answered(found.reasons[-1], Sentence("about.pay_first"), *says)
    return to_do(found)
