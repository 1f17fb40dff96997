"""What must hold between the stored rows and what really happened. `world.py` checks each effect as it comes about."""

import re
from collections import Counter
from decimal import Decimal

from tests.at_random.world import terms_in

BUSY = ("queued", "working", "executing")
BEFORE_PEOPLE = ("escalated", "needs_attention", "awaiting_task")

# How a reply says that each kind of action was done.
_SAID = {
    "refund": r"we (?:refunded|started a refund of) ([\d.]+\d)",
    "credit": r"we added a credit of ([\d.]+\d)",
    "credit_reversal": r"we took back a credit of ([\d.]+\d)",
    "tier_change": r"we moved your account()",
    "suspend": r"we (?:suspended your account|set your account back)()",
    "reactivate": r"we (?:reactivated your account|withdrew the cancellation)()",
    "cancel": r"we cancelled your()",
    "subscription_change": r"we (?:changed your subscription|arranged for your subscription|withdrew the change)()",
    "extend_trial": r"we (?:extended your trial|set the end of your trial back)()",
    "custom": r"we carried out your request()",
}
_RETURNED = r"a refund of ([\d.]+) USD. We are sorry: it did not go through"


def terms_stored(action):
    amount = action["amount_minor"] and str(Decimal(action["amount_minor"]).scaleb(-2))
    return terms_in(action["terms"] | {"action": action["kind"], "amount": amount, "currency": action["currency"]})


def always(world, stored):
    for action in stored.actions:
        _the_state_is_true(world, action)
        _a_failure_stops_the_rest(action, stored)
        _a_task_has_a_mandate(world, action)
    for ticket in stored.tickets:
        _something_will_move_it_on(ticket, stored)
        untrue = _said_on(ticket, stored, "reply") - _done_on(ticket, world)
        assert not untrue, f"A reply says what was not done, or says it again: {untrue}."


def at_rest(world, stored):
    assert not (left := unfinished(stored)), f"These never finish: {left}."
    tickets = {each["id"]: each for each in stored.tickets}
    for message in world.messages:
        is_worked = any(
            run["ticket_id"] == message.ticket_id and run["published"] and run["read_to"] >= message.id
            for run in stored.runs
        )
        assert is_worked or message.seen_to or tickets[message.ticket_id]["status"] in BEFORE_PEOPLE, (
            f"Lost: {message}."
        )
    for action in stored.actions:
        effect = world.effects.get(action["id"])
        if effect and action["executor"] != "manual":
            assert action["state"] == ("failed" if effect.returned else "done"), f"{effect} is {action['state']}."
    for ticket in stored.tickets:
        _the_customer_has_heard(world, ticket, stored)


def unfinished(stored):
    """What the workers have yet to do, without a person."""
    tickets = [f"a ticket that is {each['status']}" for each in stored.tickets if each["status"] in BUSY]
    waits_for_a_person = {each["proposal_id"] for each in stored.actions if each["with_a_person"]}
    return tickets + [
        f"a {each['kind']} that is {each['state']}"
        for each in stored.actions
        if each["state"] in ("approved", "sent", "unknown") and each["proposal_id"] not in waits_for_a_person
    ]


def _the_state_is_true(world, action):
    effect, state = world.effects.get(action["id"]), action["state"]
    assert action["proposal_id"] in world.approvals, f"A {action['kind']} is {state} with no final approval."
    if state == "done":
        assert effect, f"A {action['kind']} is done, and had no effect."
    elif state in ("approved", "void", "undone", "failed"):
        assert not effect or (effect.returned and state == "failed"), f"{effect} is stored as {state}."


def _a_failure_stops_the_rest(action, stored):
    if action["state"] == "approved":
        earlier = [each["state"] for each in stored.actions if each["proposal_id"] == action["proposal_id"]]
        assert not {"failed", "void", "undone"} & set(earlier), f"An action still waits among {earlier}."
        (proposal,) = [each for each in stored.proposals if each["id"] == action["proposal_id"]]
        assert proposal["state"] == "approved", f"An action still waits, and its proposal is {proposal['state']}."


def _a_task_has_a_mandate(world, action):
    if action["executor"] == "manual" and action["id"] not in world.tasks:
        world.tasks.add(action["id"])
        world.require_mandate(action, terms_stored(action))


def _something_will_move_it_on(ticket, stored):
    has_a_job = any(job["ticket_id"] == ticket["id"] for job in stored.jobs)
    actions = [each for each in stored.actions if each["proposal_id"] == ticket["proposal_id"]]
    if ticket["status"] in BUSY:
        will_be_queued = any(each["check_at"] or (each["held_for"] and each["state"] == "approved") for each in actions)
        assert has_a_job or will_be_queued, f"A ticket is {ticket['status']} with no job and no hold."
    elif ticket["status"] == "awaiting_task":
        assert has_a_job or any(each["with_a_person"] for each in actions), "A ticket waits for no task."
    is_open = [each["id"] for each in stored.proposals if (each["ticket_id"], each["state"]) == (ticket["id"], "open")]
    should_be = [ticket["proposal_id"]] if ticket["status"] == "awaiting_approval" else []
    assert is_open == should_be, f"A ticket that is {ticket['status']} has {len(is_open)} open proposals."


def _the_customer_has_heard(world, ticket, stored):
    """Of all that was done, and of each refund that came back. In review mode a draft stands for the reply."""
    actions = [each for each in stored.actions if each["ticket_id"] == ticket["id"]]
    if ticket["id"] in world.reassigned or any(each["with_a_person"] for each in actions):
        return
    stands = Counter(_sentence_for(terms_stored(each)) for each in actions if each["state"] == "done")
    heard = _said_on(ticket, stored, "reply", "draft")
    assert not stands - heard, f"The customer never heard of {stands - heard}."
    taken_back = re.findall(_RETURNED, _text_on(ticket, stored, "reply", "draft"))
    believed = _said_on(ticket, stored, "reply") - Counter(("refund", amount) for amount in taken_back)
    assert not believed - stands, f"The customer still believes in {believed - stands}."


def _sentence_for(terms):
    return terms["action"], terms["amount"] or ""


def _done_on(ticket, world):
    return Counter(
        _sentence_for(each.terms)
        for each in world.effects.values()
        if world.approvals[each.proposal_id].ticket_id == ticket["id"]
    )


def _text_on(ticket, stored, *kinds):
    return "\n".join(m["body"] for m in stored.messages if m["ticket_id"] == ticket["id"] and m["kind"] in kinds)


def _said_on(ticket, stored, *kinds):
    text = _text_on(ticket, stored, *kinds)
    return Counter((kind, amount) for kind, pattern in _SAID.items() for amount in re.findall(pattern, text))
