"""Compares what was signed for each subscriber with what Stripe and the backend did, and with what the ticket says."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from chaos.operations import OPERATIONS, Items
from chaos.subscribers import Subscriber
from countersign.postgres.pools import Connection, fetch_all, fetch_one

_DONE = re.compile(r"On \d+ \w+ \d{4} we ")
_PRORATED = re.compile(r"prorated difference of (\d+)\.(\d\d) USD")
_NOT_THE_REST = "The rest of your request has not been carried out"


@dataclass(frozen=True)
class Records:
    """What Countersign holds about one subscriber."""

    actions: Sequence[tuple[str, str]]  # The id and state of each that was signed, in order.
    status: str
    replies: str
    ledger: Sequence[tuple[str, int]]  # The kind and amount of all but the charges.
    items: Items


async def read_records(conn: Connection, customer_id: str) -> Records:
    async def rows(query: str) -> list[Any]:
        return [tuple(row.values()) for row in await fetch_all(conn, query, (customer_id,))]

    ticket = await fetch_one(
        conn,
        """SELECT status, (SELECT coalesce(string_agg(body, ' ' ORDER BY id), '') FROM messages
                           WHERE ticket_id = t.id AND kind = 'reply') AS replies
           FROM tickets t WHERE customer_id = %s""",
        (customer_id,),
    )
    actions = await rows("SELECT id::text, state FROM actions WHERE customer_id = %s ORDER BY position")
    ledger = await rows("SELECT kind, amount_minor FROM billing WHERE customer_id = %s AND kind <> 'charge'")
    items = await rows("SELECT plan, quantity FROM subscriptions WHERE customer_id = %s AND status <> 'cancelled'")
    return Records(actions, ticket["status"], " ".join(ticket["replies"].split()), ledger, tuple(sorted(items)))


def breaches(subscribers: Sequence[tuple[Subscriber, Records]]) -> dict[str, list[str]]:
    checks = {
        "Each signed action had its effect once, in order, and nothing else changed a subscriber.": _effects,
        "An action that could not be done stopped the rest, and its ticket says so.": _stops,
        "No subscriber was charged or billed, or given a second subscription or a spare schedule.": _extras,
        "The replies to subscribers say what was done, once, and nothing more.": _replies,
        "The ledger and the mirror hold what Stripe holds for each subscriber.": _books,
    }
    found = {
        promise: [f"{each.id}: {breach}" for each, records in subscribers for breach in check(each, records)]
        for promise, check in checks.items()
    }
    return found | {"Every operation was carried out.": sorted(OPERATIONS - carried_out(subscribers).keys())}


def carried_out(subscribers: Sequence[tuple[Subscriber, Records]]) -> Counter[str]:
    return Counter(
        operation.name
        for subscriber, records in subscribers
        for operation, (action_id, _) in zip(subscriber.script.operations, records.actions, strict=False)
        if any(write.key == action_id for write in subscriber.changes())
    )


def _effects(subscriber: Subscriber, records: Records) -> Iterator[str]:
    wanted = subscriber.script.to_be_done
    _, *accounts = accumulate(wanted, lambda was, operation: operation.does(was), initial=subscriber.at_first)
    if (happened := [write.leaves for write in subscriber.changes()]) != accounts:
        yield f"it should have gone through {accounts}, and went through {happened}"
    if subscriber.account() != accounts[-1]:
        yield f"it should be {accounts[-1]}, and is {subscriber.account()}"
    # A second write of the same terms changes nothing, so it shows only by its key.
    signed = [action_id for action_id, _ in records.actions]
    keys = [write.key for write in subscriber.writes if write.key in signed]
    if not signed[: len(wanted)] == keys == [write.key for write in subscriber.changes()]:
        yield f"{signed} were signed, and {[write.key for write in subscriber.writes]} were written"


def _stops(subscriber: Subscriber, records: Records) -> Iterator[str]:
    done = len(subscriber.script.to_be_done)
    left = len(subscriber.script.operations) - done
    states = ["stopped" if state in ("failed", "void") else state for _, state in records.actions]
    wanted = (["done"] * done + ["stopped"] * left, "needs_attention" if left else "executed", int(left > 0))
    if (found := (states, records.status, records.replies.count(_NOT_THE_REST))) != wanted:
        yield f"{found} in place of {wanted}"


def _extras(subscriber: Subscriber, records: Records) -> Iterator[str]:
    if subscriber.billed() != subscriber.billed_at_first:
        yield f"it had {subscriber.billed_at_first}, and has {subscriber.billed()}"
    if (made := len(subscriber.schedules())) > sum(each.needs_a_schedule for each in subscriber.script.to_be_done):
        yield f"{made} schedules were made"


def _replies(subscriber: Subscriber, records: Records) -> Iterator[str]:
    said, done = _DONE.split(records.replies)[1:], subscriber.script.operations[: len(subscriber.changes())]
    if len(said) != len(done) or not all(re.match(each.says, text) for each, text in zip(done, said, strict=True)):
        yield f"{[each.name for each in done]} were done, and it was told {said}"
    told = sum(int(whole + cents) for whole, cents in _PRORATED.findall(records.replies))
    if told != sum(subscriber.prorations()):
        yield f"Stripe prorated {subscriber.prorations()}, and it was told {told}"


def _books(subscriber: Subscriber, records: Records) -> Iterator[str]:
    account = subscriber.account()
    paid = [("refund", each) for each in account.refunds] + [("credit", each) for each in account.credits]
    if (sorted(records.ledger), records.items) != (sorted(paid), account.items):
        yield f"Stripe has {paid} and {account.items}, and we have {records.ledger} and {records.items}"
