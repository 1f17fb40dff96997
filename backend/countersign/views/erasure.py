"""What an erasure removes and leaves, in the words that the command and the console both show."""

from collections.abc import Iterator, Sequence

from pydantic import Field

from countersign.domain.lifecycles import DONE
from countersign.erasure.finding import Findings
from countersign.views.base import View

_MAX_ITEMS_LISTED = 20


class ErasureView(View):
    goes: list[str] = Field(description="Empty if there is nothing to erase.")
    stays: list[str] = Field(description="Besides ids, amounts, dates and who signed, which always stay.")
    other_writers: list[str] = Field(description="Addresses that wrote on the tickets, and are not known to be theirs.")


def erasure_view(found: Findings) -> ErasureView:
    return ErasureView(goes=list(_goes(found)), stays=list(_stays(found)), other_writers=found.other_writers)


def _stays(found: Findings) -> Iterator[str]:
    if sharers := sorted({each for accounts in found.subject.shared.values() for each in accounts}):
        yield f"These accounts share an address with them, and keep it: {listed(sharers)}."
    if numbers := [f"#{number}" for number in found.as_a_candidate]:
        yield f"These tickets stay, without their name, since they were only a candidate: {listed(numbers)}."


def _goes(found: Findings) -> Iterator[str]:
    customer_id = found.subject.customer_id
    if found.has_details:
        details = (
            f"The details, contacts and facts of customer {customer_id}, and the text of their ledger and invoices"
        )
        yield details if customer_id else "A contact"
    tickets = {
        "Tickets": found.tickets,
        "Of these, unfinished and so closed, with nothing more paid or sent": [
            ticket for ticket in found.tickets if ticket["status"] not in DONE
        ],
        "Of these, about another customer": [
            ticket for ticket in found.tickets if ticket["customer_id"] not in (None, customer_id)
        ],
    }
    for label, rows in tickets.items():
        if rows:
            numbers = [f"#{row['number']}" for row in rows]
            yield f"{label}: {len(rows):,} ({listed(numbers)})"
    counts = {
        "Past tickets": len(found.past_tickets),
        "In backtests": found.in_backtests,
        "Their messages on other people's tickets": len(found.stray_messages),
        "Set-aside mail": len(found.set_aside),
        "Their name or address, on other people's tickets and mail": len(found.mentioning)
        + len(found.set_aside_mentioning),
    }
    yield from (f"{label}: {count:,}" for label, count in counts.items() if count)


def listed(items: Sequence[str]) -> str:
    more = len(items) - _MAX_ITEMS_LISTED
    return ", ".join(items[:_MAX_ITEMS_LISTED]) + (f" and {more:,} more" if more > 0 else "")
