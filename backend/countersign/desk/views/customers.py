"""A customer with their ledger."""

from datetime import datetime

from pydantic import Field

from countersign.company import contacts
from countersign.desk.views.base import View
from countersign.domain.ledger import AccountStatus, Customer, Entry, EntryKind, EntryStatus
from countersign.domain.owed import Facts
from countersign.postgres.pools import Connection, fetch_all


class CustomerSummary(View):
    id: str
    name: str
    email: str
    company: str
    plan: str
    status: AccountStatus

    @classmethod
    def of(cls, customer: Customer) -> "CustomerSummary":
        return cls.model_validate(vars(customer) | vars(customer.standing))


class EntryView(View):
    id: str
    kind: EntryKind
    status: EntryStatus
    amount: str
    currency: str
    description: str
    occurred_at: datetime
    refunds_id: str | None
    refunded: str | None = Field(description="On a charge: how much of it has gone back or is approved to.")
    is_duplicate: bool
    duplicate_of: str | None


class ContactView(View):
    name: str
    email: str


class PastTicket(View):
    id: str
    subject: str
    body: str
    status: str
    opened_at: datetime


class CustomerView(CustomerSummary):
    monthly_amount: str
    currency: str
    billing: list[EntryView] = Field(description="Newest first.")
    reserved: list[EntryView] = Field(description="Approved, and not carried out yet.")
    contacts: list[ContactView]
    past_tickets: list[PastTicket] = Field(description="The newest 50 of those that were imported.")


def _entry_view(entry: Entry, facts: Facts) -> EntryView:
    original = facts.original_of(entry)
    return EntryView.model_validate(
        vars(entry)
        | {
            "amount": entry.amount.decimal,
            "currency": entry.amount.currency,
            "refunded": facts.account.refunded(entry).decimal if entry.kind == "charge" else None,
            "is_duplicate": entry.id in facts.duplicates,
            "duplicate_of": original and original.id,
        }
    )


async def customer_view(conn: Connection, facts: Facts) -> CustomerView:
    customer = facts.account.customer
    entries = [_entry_view(entry, facts) for entry in reversed(facts.account.entries)]
    past = await fetch_all(
        conn, "SELECT * FROM past_tickets WHERE customer_id = %s ORDER BY opened_at DESC LIMIT 50", (customer.id,)
    )
    return CustomerView(
        **CustomerSummary.of(customer).model_dump(),
        monthly_amount=facts.monthly_amount.decimal,
        currency=facts.monthly_amount.currency,
        billing=[entry for entry in entries if entry.status != "approved"],
        reserved=[entry for entry in entries if entry.status == "approved"],
        contacts=[ContactView.model_validate(contact) for contact in await contacts.of(conn, [customer.id])],
        past_tickets=[PastTicket(**row) for row in past],
    )
