"""Learns from Stripe's events whose records have changed.

An event only says whom to read again, so repeats and disorder among events do no harm.
"""

from dataclasses import dataclass, field

from countersign.integrations.source_rows import EventCursor
from countersign.integrations.stripe_source.reads import Object, Reads

# An event can be listed after one that is newer, so each look goes back this far before the newest that was seen.
LATE_SECONDS = 300

_OF_A_CUSTOMER = frozenset(
    "charge credit_note discount dispute invoice invoice_payment refund subscription subscription_schedule".split()
)
_NAMES_A_PLAN = frozenset(["lookup_key", "nickname", "name", "metadata"])


@dataclass
class Changes:
    cursor: EventCursor  # Where to go on from, once these have been read.
    customers: set[str] = field(default_factory=set)
    # For events that name no customer. A charge or an invoice that is new has its own event, which does.
    charges_and_invoices: set[str] = field(default_factory=set)
    everyone: bool = False  # A price or a product may now name another plan.

    def note(self, event: Object) -> None:
        about = event["data"]["object"]
        kind = about.get("object")
        if kind == "customer":
            self.customers.add(about["id"])
        elif kind in ("price", "product"):
            self.everyone |= bool(_NAMES_A_PLAN & (event["data"].get("previous_attributes") or {}).keys())
        elif kind == "invoice" and about.get("status") == "draft":
            return
        elif kind in _OF_A_CUSTOMER or event["type"] == "payment_intent.canceled":
            if about.get("customer"):
                self.customers.add(about["customer"])
            elif owner := about.get("charge") or about.get("invoice"):
                self.charges_and_invoices.add(owner)


async def present_cursor(reads: Reads) -> EventCursor:
    """Take it before reading everything. Raises `Denied`."""
    page = await reads.one("events", "Events", limit=100)
    return _after(EventCursor(0, {}), {event["id"]: event["created"] for event in page["data"]}, LATE_SECONDS)


async def changes_since(reads: Reads, cursor: EventCursor, *, none_can_be_late: bool) -> Changes:
    """`none_can_be_late`: the cursor was made over `LATE_SECONDS` ago. Raises `Denied`.

    Stripe filters on twenty types at most, which is too few, so every event is listed.
    """
    found, new = Changes(cursor), {}
    async for event in reads.each("events", "Events", created={"gte": cursor.since}):
        if event["id"] not in cursor.seen:
            new[event["id"]] = event["created"]
            found.note(event)
    # Or the last burst before a quiet time would be listed again at every look.
    found.cursor = _after(cursor, new, 0 if none_can_be_late and not new else LATE_SECONDS)
    return found


def _after(cursor: EventCursor, new: dict[str, int], overlap: int) -> EventCursor:
    seen = cursor.seen | new
    since = max(cursor.since, max(seen.values(), default=0) - overlap)
    return EventCursor(since, {event: created for event, created in seen.items() if created >= since})
