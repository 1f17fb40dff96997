"""A customer with their ledger, subscriptions, invoices and facts."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Literal

from pydantic import Field

from countersign.company.accounts import run_on_ledger
from countersign.company.directory import contacts
from countersign.domain.facts import Facts
from countersign.domain.ledger import AccountFact, AccountStatus, Customer, Entry, EntryKind, EntryStatus
from countersign.domain.policy import ContactRole
from countersign.errors import Invalid
from countersign.postgres.pools import Connection, fetch_all
from countersign.views.base import View
from countersign.views.invoices import InvoiceView, invoice_page
from countersign.views.subscriptions import RenewalView, SubscriptionView, renewals_of

ROWS_OF_A_CUSTOMER, ROWS_OF_A_TICKET = 1000, 200
# Of a charge's twins, and of each one's refunds.
_MOST_RELATED = 20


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
    invoice_id: str | None
    refunded: str | None = Field(description="On a charge: how much of it has gone back or is approved to.")
    is_duplicate: bool
    duplicate_of: str | None
    paid_nobody: bool = Field(description="The local ledger wrote it during a trial. It counts, and no money moved.")


class ContactView(View):
    name: str
    email: str
    role: ContactRole


class FactView(View):
    customer_id: str
    label: str
    value: str
    audience: Literal["public", "internal"] = Field(description="Only a public one may be told to the customer.")


class PastTicket(View):
    id: str
    subject: str
    body: str
    status: str
    opened_at: datetime


class CustomerView(CustomerSummary):
    erased: bool
    monthly_amount: str | None = Field(description="Null if it is unknown.")
    currency: str
    billing: list[EntryView] = Field(description="One page, newest first. On a ticket, also the rows that it is about.")
    billing_count: int = Field(description="The rows of all pages.")
    next_cursor: str | None = Field(description="Send it as `cursor` for older rows.")
    reserved: list[EntryView] = Field(description="Approved, and not carried out yet.")
    subscriptions: list[SubscriptionView] = Field(description="As many as a page of `billing`. Running ones first.")
    subscription_count: int
    renewals: list[RenewalView]
    plan_titles: dict[str, str] = Field(description="Each plan that is named here, as customers see it.")
    invoices: list[InvoiceView] = Field(description="One page, newest first. On a ticket, also those that bear on it.")
    invoice_count: int
    next_invoice_cursor: str | None = Field(description="Send it as `invoice_cursor` for older invoices.")
    facts: list[FactView] = Field(description="As many as a page of `billing`.")
    fact_count: int
    contacts: list[ContactView]
    past_tickets: list[PastTicket] = Field(description="The newest 50 of those that were imported.")


def _entry_view(entry: Entry, facts: Facts) -> EntryView:
    original = facts.original_of(entry)
    return EntryView.model_validate(
        asdict(entry)
        | {
            "amount": entry.amount.decimal,
            "currency": entry.amount.currency,
            "refunded": facts.account.refunded(entry).decimal if entry.kind == "charge" else None,
            "is_duplicate": entry.id in facts.duplicates,
            "duplicate_of": original and original.id,
        }
    )


def _fact_view(fact: AccountFact, customer_id: str) -> FactView:
    return FactView(
        customer_id=customer_id, label=fact.label, value=fact.value, audience="public" if fact.is_public else "internal"
    )


@dataclass(frozen=True)
class LedgerPage:
    entries: list[Entry]  # Newest first.
    count: int
    next_cursor: str | None


def ledger_page(facts: Facts, size: int, cursor: str | None = None, about: Iterable[str | None] = ()) -> LedgerPage:
    """`about` names charges and credits that are shown however old they are, with their twins and refunds."""
    rows = [entry for entry in reversed(facts.account.entries) if entry.status != "approved"]
    start = next((place + 1 for place, entry in enumerate(rows) if entry.id == cursor), None) if cursor else 0
    if start is None:
        raise Invalid("bad_cursor", "That cursor names no row of this ledger. Start again without one.")
    page = rows[start : start + size]
    shown = {entry.id for entry in page} | {entry.id for entry_id in about for entry in _related(entry_id, facts)}
    next_cursor = page[-1].id if start + size < len(rows) else None
    return LedgerPage([entry for entry in rows if entry.id in shown], len(rows), next_cursor)


def _related(entry_id: str | None, facts: Facts) -> Iterator[Entry]:
    if credit := facts.account.entry(entry_id, "credit"):
        yield credit
    if charge := facts.account.entry(entry_id, "charge"):
        for each in (charge, *facts.twins_of(charge)[-_MOST_RELATED:]):
            yield each
            yield from facts.account.refunds_of(each)[-_MOST_RELATED:]


async def customer_view(
    conn: Connection,
    facts: Facts,
    size: int,
    *,
    cursor: str | None = None,
    invoice_cursor: str | None = None,
    about: Collection[str | None] | None = None,
) -> CustomerView:
    """On a ticket, `about` names the ledger rows that its proposals are about."""
    account, customer = facts.account, facts.account.customer
    page = await run_on_ledger(facts, ledger_page, facts, size, cursor, about or ())
    invoiced = None if about is None else [entry.invoice_id for entry in page.entries if entry.id in about]
    invoices, next_invoice_cursor = invoice_page(account.invoices, size, invoice_cursor, invoiced)
    ended = [each for each in reversed(customer.standing.subscriptions) if each.has_ended]
    subscriptions = [*customer.standing.running, *ended][:size]
    plans = [item.plan for each in subscriptions for item in (each.item, each.scheduled) if item]
    past = await fetch_all(
        conn, "SELECT * FROM past_tickets WHERE customer_id = %s ORDER BY opened_at DESC LIMIT 50", (customer.id,)
    )
    return CustomerView(
        **CustomerSummary.of(customer).model_dump(),
        erased=customer.erased,
        monthly_amount=facts.monthly_amount.decimal if facts.knows_the_price else None,
        currency=facts.monthly_amount.currency,
        billing=[_entry_view(entry, facts) for entry in page.entries],
        billing_count=page.count,
        next_cursor=page.next_cursor,
        reserved=[_entry_view(entry, facts) for entry in reversed(account.entries) if entry.status == "approved"],
        subscriptions=[SubscriptionView.of(each, customer.id) for each in subscriptions],
        subscription_count=len(customer.standing.subscriptions),
        renewals=renewals_of(customer.standing)[:size],
        plan_titles={plan: facts.policy.title_of(plan) for plan in (customer.standing.plan, *plans)},
        invoices=[InvoiceView.of(each, customer.id) for each in invoices],
        invoice_count=len(account.invoices),
        next_invoice_cursor=next_invoice_cursor,
        facts=[_fact_view(each, customer.id) for each in account.facts[:size]],
        fact_count=len(account.facts),
        contacts=[ContactView.model_validate(contact) for contact in await contacts.of(conn, [customer.id])],
        past_tickets=[PastTicket(**row) for row in past],
    )
