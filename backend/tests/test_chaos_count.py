"""The drill's counts must be able to fail."""

from dataclasses import replace

import pytest

from chaos import company, count_comments, count_operations
from chaos.count_operations import Records
from chaos.operations import CANCEL, REFUND, Script
from chaos.subscribers import Subscriber
from standins.backend import Backend
from standins.chatwoot import Chatwoot
from standins.chatwoot.store import OUTGOING, US
from standins.stripe import Stripe

CANCELLED = "On 2 May 2031 we cancelled your Crew subscription and its add-ons. You keep access until June."
REFUNDED = "On 2 May 2031 we refunded 7.00 USD to your original payment method."
RECORDS = Records(
    actions=[("cancel", "done"), ("refund", "done")],
    status="executed",
    replies=f"{CANCELLED} {REFUNDED}",
    ledger=[("refund", 700)],
    items=(("crew", 4), ("vault", 1)),
)


def broken(writes, **records):
    """The promises that are broken once Stripe has taken these writes, each under its name as a key."""
    stripe = Stripe()
    company.add_prices(stripe)
    subscriber = Subscriber("cus_1", Script(((CANCEL, REFUND),)), stripe, Backend())
    plan = subscriber.ids["plan"]
    for name in writes.split():
        {
            "cancel": lambda: stripe.update_subscription(plan, cancel_at_period_end=True),
            "refund": lambda: stripe.add_refund(subscriber.ids["one-off"], 700),
            "item": lambda: stripe.update_subscription(plan, items=[{"price": "price_pro"}]),
            "charge": lambda: stripe.add_charge("cus_1", 100),
            "schedule": lambda: stripe.post_new_schedule({"from_subscription": plan}),
        }[name]()
        subscriber.note_write(name)
    found = count_operations.breaches([(subscriber, replace(RECORDS, **records))])
    assert len(found.pop("Every operation was carried out.")) > 10
    return " ".join(promise for promise, breaches in found.items() if breaches)


def test_what_was_signed_breaks_nothing():
    assert not broken("cancel refund")


@pytest.mark.parametrize(
    ("writes", "records", "promise"),
    [
        ("cancel", {}, "once, in order"),
        ("refund cancel", {}, "once, in order"),
        ("cancel cancel refund", {}, "once, in order"),
        ("cancel refund refund", {}, "once, in order"),
        ("cancel refund item", {}, "nothing else"),
        ("cancel refund", {"actions": [("cancel", "done"), ("another", "done")]}, "nothing else"),
        ("cancel refund charge", {}, "charged"),
        ("cancel refund schedule", {}, "spare schedule"),
        ("cancel refund", {"status": "executing"}, "ticket says so"),
        ("cancel", {}, "replies"),
        ("cancel refund", {"replies": CANCELLED}, "replies"),
        ("cancel refund", {"replies": f"{RECORDS.replies} The prorated difference of 1.00 USD"}, "replies"),
        ("cancel refund", {"ledger": [("refund", 700)] * 2}, "ledger"),
    ],
)
def test_each_wrong_result_is_found(writes, records, promise):
    assert promise in broken(writes, **records)


@pytest.mark.parametrize(
    ("posted", "status", "records", "promise"),
    [
        ("note reply", "resolved", {}, None),
        ("note reply", "resolved", {"taken_in": []}, "taken in once"),
        ("note reply", "resolved", {"taken_in": ["Hello", "Hello"]}, "taken in once"),
        ("reply", "resolved", {}, "its note"),
        ("reply", "resolved", {"notes": 0}, "its note"),
        ("note note reply", "resolved", {}, "its note"),
        ("note note reply", "resolved", {"notes": 2}, "its note"),
        ("note", "resolved", {}, "posted once"),
        ("note", "resolved", {"replies": []}, "posted once"),
        ("note reply reply", "resolved", {}, "posted once"),
        ("note reply", "open", {}, "then resolved"),
    ],
)
def test_a_lost_or_doubled_comment_is_found(posted, status, records, promise):
    helpdesk = Chatwoot()
    conversation = helpdesk.open_conversation(None, "Hello")
    for text in posted.split():
        helpdesk.add_message(conversation, OUTGOING, text, US, private=text == "note")
    conversation.status = status
    ours = replace(count_comments.Records(notes=1, taken_in=["Hello"], replies=["reply"]), **records)

    found = count_comments.breaches(helpdesk, {conversation.id: ours})

    assert [promise in each for each, breaches in found.items() if breaches] == ([True] if promise else [])
