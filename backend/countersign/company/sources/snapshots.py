"""Checks one customer's rows. What bears on money must be whole; anything else that is wrong is only left out."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple, Self
from uuid import UUID

from countersign.company.files.source_file import Source
from countersign.company.files.tables.billing import KIND, parse_status
from countersign.company.files.tables.cells import BadCell, parse_email, quoted
from countersign.company.files.tables.customers import STATUS
from countersign.company.files.tables.records import (
    ContactRecord,
    FactRecord,
    IncidentRecord,
    InvoiceRecord,
    LineRecord,
    SubscriptionRecord,
)
from countersign.company.files.tables.words import AUDIENCE, ROLE
from countersign.company.sources.cells import (
    free_text,
    parse_action_id_cell,
    parse_id_cell,
    parse_name_cell,
    parse_time_cell,
    read,
    read_amount,
    read_currency,
    read_optional,
    typed,
)
from countersign.company.sources.subscription_rows import SubscriptionReader
from countersign.company.sources.systems import MAX_BILLING_ROWS_PER_CUSTOMER, MAX_ROWS, Rows
from countersign.domain.ledger import Standing
from countersign.domain.policy import Policy
from countersign.guard.text import storable
from countersign.integrations.source_rows import DOUBTS, UNREADABLE, Row, SourceFailed

NO_PLAN = "none"
_REVERSAL = "credit_reversal"
_ROLES_DOWNWARDS = ("owner", "billing", "member")


class Entry(NamedTuple):
    """A row of `billing`."""

    id: str
    customer_id: str
    kind: str
    status: str
    amount_minor: int
    currency: str
    description: str
    occurred_at: datetime
    refunds_id: str | None
    reference: str | None
    claims_action: UUID | None
    invoice_id: str | None
    part: dict[str, object] | None


@dataclass
class Snapshot:
    id: str
    gone: bool = False
    name: str = ""
    email: str = ""
    company: str = ""
    stripe_id: str | None = None
    standing: Standing | None = None  # None, here and for `entries`: it could not be read, so what is stored stays.
    entries: list[Entry] | None = None
    # These four are also None where the source does not give their table.
    subscriptions: list[SubscriptionRecord] | None = None
    invoices: list[InvoiceRecord] | None = None
    lines: list[LineRecord] | None = None
    facts: list[FactRecord] | None = None
    doubts: list[Row] | None = None
    unasked: frozenset[str] = frozenset()  # Tables that came with the payments, though source.toml does not name them.
    unsaid: frozenset[str] = frozenset()  # Of `cancel_at` and `scheduled`, those that the source has no column for.
    contacts: list[ContactRecord] = field(default_factory=list)
    tables: dict[str, list[Row]] = field(default_factory=dict)
    problem: str | None = None
    left_out: set[str] = field(default_factory=set)  # In words that quote nothing.
    digest: str | None = None

    def erased(self) -> Self:
        entries = self.entries and [entry._replace(description="") for entry in self.entries]
        problem = self.problem and "Its cause is not kept, since the customer is erased."  # It can quote a cell.
        invoices = self.invoices and [
            each._replace(number=None, url=None, failure_reason=None) for each in self.invoices
        ]
        lines = self.lines and [line._replace(description="") for line in self.lines]
        nameless = replace(self, name="", email="", company="", contacts=[], tables={}, facts=self.facts and [])
        return replace(nameless, entries=entries, invoices=invoices, lines=lines, problem=problem, digest=None)


@dataclass(frozen=True)
class Reader:
    source: Source
    policy: Policy

    def snapshot(self, customer_id: str, rows: Rows) -> Snapshot:
        if not rows["customers"]:
            return Snapshot(customer_id, gone=True)
        row = rows["customers"][0]
        found = Snapshot(customer_id, name=parse_name_cell(row["name"]), company=parse_name_cell(row.get("company")))
        found.stripe_id = parse_name_cell(row.get("stripe_id")) or None
        found.email = _address(row, found, "a customer's address that is not one")
        found.contacts = self._contacts(rows.get("contacts", []), found)
        found.facts = sorted(set(_facts(rows["facts"], found))) if "facts" in rows else None
        further = self.source.further.items()
        found.tables = {name: self._extra(key, rows[key], found) for key, name in further if rows[key]}
        try:
            found.standing = self.standing(rows["customers"])
            return self._with_money(found, rows)
        except BadCell as error:
            return replace(found, problem=free_text(str(error)))

    def _with_money(self, found: Snapshot, rows: Rows) -> Snapshot:
        """All of these tables or none, since they refer to each other."""
        whole, reader = replace(found), self.subscription_reader
        if "billing" in rows:
            whole.entries = self.ledger(found.id, rows["billing"])
        if "subscriptions" in rows:
            whole.subscriptions = reader.subscriptions(found.id, rows["subscriptions"])
            whole.unsaid = frozenset({"cancel_at", "scheduled"}.difference(*rows["subscriptions"]))
        if "invoices" in rows:
            whole.invoices = reader.invoices(found.id, rows["invoices"])
            if "invoice_lines" in rows:
                whole.lines = reader.lines(whole.invoices, rows["invoice_lines"])
        whole.doubts = rows.get(DOUBTS)
        whole.unasked = frozenset(rows.keys() - self.source.origins.keys())
        self._check_references(whole)
        return whole

    def _check_references(self, found: Snapshot) -> None:
        """Only between SELECTs, which see one moment. Other systems are read a list at a time, or have other ids."""
        selects, invoices = self.source.selects.keys(), found.invoices or ()
        if selects >= {"billing", "invoices"}:
            currencies = {invoice.id: invoice.currency for invoice in invoices}
            for entry in found.entries or ():
                if entry.invoice_id and currencies.get(entry.invoice_id) != entry.currency:
                    raise BadCell(
                        f"Billing row {quoted(entry.id)} is for invoice {quoted(entry.invoice_id)}, which is not among "
                        "this customer's invoices in that currency."
                    )
        if selects >= {"invoices", "subscriptions"}:
            known = {each.id for each in found.subscriptions or ()}
            for invoice in invoices:
                if invoice.subscription_id and invoice.subscription_id not in known:
                    raise BadCell(
                        f"Invoice {quoted(invoice.id)} is for subscription {quoted(invoice.subscription_id)}, which "
                        "is not among this customer's. Return those that have ended too."
                    )

    @cached_property
    def subscription_reader(self) -> SubscriptionReader:
        zone, from_stripe = self.source.postgres.time_zone, "subscriptions" not in self.source.selects
        return SubscriptionReader(self.policy, zone, self._plans, add_ons_stand_alone=from_stripe)

    def standing(self, rows: list[Row]) -> Standing:
        row = rows[0]
        if any(other != row for other in rows):
            raise BadCell("The SELECT for customers returns differing rows with this id. Check its joins.")
        try:
            monthly = None
            if row.get("monthly_amount"):
                monthly = read_amount(row, "monthly_amount", read_currency(row, self.policy.currency))
            return Standing(self._plan(parse_name_cell(row["plan"])), read(row, "status", STATUS), monthly)
        except BadCell as error:
            raise BadCell(f"The account, {error}") from None

    @cached_property
    def _plans(self) -> dict[str, str]:
        names = self.policy.plan_names()
        free = [name for name, plan in self.policy.plans.items() if plan.price == 0]
        default = names.get((self.policy.csv.default_plan or "").casefold())
        return names | {"": default or (free[0] if len(free) == 1 else NO_PLAN)}

    def _plan(self, written: str) -> str:
        """One that the policy lacks keeps its name. Its price is then unknown, and refunds need none."""
        return self._plans.get(written.casefold(), written)

    def ledger(self, customer_id: str, rows: list[Row]) -> list[Entry]:
        if len(rows) > MAX_BILLING_ROWS_PER_CUSTOMER:
            raise BadCell(
                f"The ledger has more than {MAX_BILLING_ROWS_PER_CUSTOMER:,} rows. Leave old ones out of the SELECT."
            )
        entries: dict[str, Entry] = {}
        for entry in (self.entry(customer_id, row) for row in rows):
            if entries.setdefault(entry.id, entry) is not entry:
                raise BadCell(f"Two billing rows have the id {quoted(entry.id)}. Give each its own.")
        for entry in entries.values():
            undone, kind = entries.get(entry.refunds_id or ""), "credit" if entry.kind == _REVERSAL else "charge"
            # It would count against no charge, and the one that it did return could be refunded again.
            if entry.refunds_id and not (undone and (undone.kind, undone.currency) == (kind, entry.currency)):
                raise BadCell(
                    f"Billing row {quoted(entry.id)} refunds {quoted(entry.refunds_id)}, which is not among this "
                    f"customer's {kind}s in that currency."
                )
        # Of two rows with one time, 10 comes after 9.
        return sorted(entries.values(), key=lambda entry: (entry.occurred_at, len(entry.id), entry.id))

    def entry(self, customer_id: str, row: Row) -> Entry:
        if why := row.get(UNREADABLE):
            raise BadCell(why)
        try:
            kind = _REVERSAL if self.source.stripe.billing and row["kind"] == _REVERSAL else read(row, "kind", KIND)
            amount = read_amount(row, "amount", read_currency(row, self.policy.currency))
            if kind == "charge" and row.get("refunds_id"):
                raise BadCell("column refunds_id: a charge refunds nothing. Return NULL, or the kind refund.")
            return Entry(
                read(row, "id", parse_id_cell),
                customer_id,
                kind,
                read(row, "status", parse_status),
                amount.minor,
                amount.currency,
                free_text(row.get("description")),
                read(row, "occurred_at", self._time),
                read_optional(row, "refunds_id", parse_id_cell),
                read_optional(row, "reference", parse_id_cell),
                parse_action_id_cell(row.get("countersign_action")),
                read_optional(row, "invoice_id", parse_id_cell),
                read_optional(row, "part", json.loads),
            )
        except BadCell as error:
            raise BadCell(f"Billing row {quoted(row['id'] or '')}, {error}") from None

    def _time(self, text: str) -> datetime:
        return parse_time_cell(text, self.source.postgres.time_zone)

    def _contacts(self, rows: list[Row], found: Snapshot) -> list[ContactRecord]:
        listed = [
            ContactRecord(found.id, parse_name_cell(row.get("name")), email, _role(row, found))
            for row in _capped("contacts", rows, found)
            if (email := _address(row, found, "a contact whose address is not one"))
        ]
        # Of two roles for one person, the lesser stands.
        listed.sort(key=lambda contact: _ROLES_DOWNWARDS.index(contact.role))
        return sorted({(contact.name, contact.email): contact for contact in listed}.values())

    def _extra(self, key: str, rows: list[Row], found: Snapshot) -> list[Row]:
        name = self.source.further[key]

        def cells(row: Row) -> Iterator[tuple[str, str]]:
            for column, kind in self.source.tables[name].columns.items():
                try:
                    if (text := row.get(column)) is not None:
                        yield column, typed(text, kind, self.source.postgres.time_zone)
                except BadCell:
                    found.left_out.add(f"a value of {name}.{column} that is not {kind}")

        return sorted((dict(cells(row)) for row in _capped(name, rows, found)), key=json.dumps)

    def left_out_of(self, table: str, rows: list[Row]) -> set[str]:
        """For a sample of a table that does not bear on money."""
        if table == "incidents":
            return self.incidents(rows)[1]
        sample = Snapshot("")
        if table == "contacts":
            sample.contacts = self._contacts(rows, sample)
        elif table == "facts":
            sample.facts = list(_facts(rows, sample))
        else:
            sample.tables[table] = self._extra(table, rows, sample)
        return sample.left_out

    def incidents(self, rows: list[Row]) -> tuple[list[IncidentRecord], set[str]]:
        """With what was left out. An outage that is not listed earns nothing, so leaving one out is safe."""
        if len(rows) > MAX_ROWS:
            raise SourceFailed(f"The SELECT for incidents returns more than {MAX_ROWS:,} rows. Leave old ones out.")
        found: dict[str, set[IncidentRecord]] = {}
        left_out = set()
        for row in rows:
            try:
                started_at = read(row, "started_at", self._time)
                ended_at = read(row, "ended_at", self._time) if row["ended_at"] else None
                if ended_at and ended_at < started_at:
                    raise BadCell
                only_for = free_text(row.get("only_for")).strip() or None
                if only_for and not all(map(str.strip, only_for.partition("="))):
                    left_out.add("an incident whose only_for is not a label and a value, as in Region=EU")
                    continue
                incident_id = read(row, "id", parse_id_cell)
                incident = IncidentRecord(incident_id, free_text(row["title"]), started_at, ended_at, only_for)
                found.setdefault(incident.id, set()).add(incident)
            except BadCell:
                left_out.add("an incident whose id or times cannot be read")
        if any(len(alike) > 1 for alike in found.values()):
            left_out.add("incidents that share an id")
        return [alike.pop() for alike in found.values() if len(alike) == 1], left_out


def _capped(table: str, rows: list[Row], found: Snapshot) -> list[Row]:
    if len(rows) > MAX_ROWS:
        found.left_out.add(f"one customer's rows of {table} after the first {MAX_ROWS:,}")
    return rows[:MAX_ROWS]


def _facts(rows: list[Row], found: Snapshot) -> Iterator[FactRecord]:
    for row in _capped("facts", rows, found):
        label, value = parse_name_cell(free_text(row["label"])), free_text(row["value"]).strip()
        try:
            audience = read_optional(row, "audience", AUDIENCE) or "internal"
        except BadCell:
            audience = "internal"
            found.left_out.add("an audience that is not public or internal, so that fact is internal")
        if label and value:
            yield FactRecord(found.id, label, value, audience)
        elif value:
            found.left_out.add("a fact with no label")


def _role(row: Row, found: Snapshot) -> str:
    try:
        return read_optional(row, "role", ROLE) or "billing"
    except BadCell:
        found.left_out.add("a role that is not owner, billing or member, so that contact is a member")
        return "member"


def _address(row: Row, found: Snapshot, otherwise: str) -> str:
    try:
        return parse_email(written) if (written := storable(row["email"] or "").strip()) else ""
    except BadCell:
        found.left_out.add(otherwise)
        return ""
