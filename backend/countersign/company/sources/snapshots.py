"""Checks one customer's rows. What bears on money must be whole; anything else that is wrong is only left out."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property, partial
from typing import NamedTuple, Self
from uuid import UUID

from countersign.company.files.source_file import Source
from countersign.company.files.tables.billing import KIND, parse_status
from countersign.company.files.tables.cells import BadCell, parse_email, quoted
from countersign.company.files.tables.currencies import parse_currency
from countersign.company.files.tables.customers import STATUS
from countersign.company.files.tables.records import ContactRecord, IncidentRecord
from countersign.company.sources.cells import (
    free_text,
    parse_action_id_cell,
    parse_amount_cell,
    parse_id_cell,
    parse_name_cell,
    parse_time_cell,
    read,
    typed,
)
from countersign.company.sources.systems import MAX_BILLING_ROWS_PER_CUSTOMER, MAX_ROWS, Rows
from countersign.domain.ledger import Standing
from countersign.domain.policy import Policy
from countersign.guard.text import storable
from countersign.integrations.source_rows import UNREADABLE, Row, SourceFailed

NO_PLAN = "none"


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
    contacts: list[ContactRecord] = field(default_factory=list)
    tables: dict[str, list[Row]] = field(default_factory=dict)
    problem: str | None = None
    left_out: set[str] = field(default_factory=set)  # In words that quote nothing.
    digest: str | None = None

    def erased(self) -> Self:
        entries = self.entries and [entry._replace(description="") for entry in self.entries]
        problem = self.problem and "Its cause is not kept, since the customer is erased."  # It can quote a cell.
        nameless = replace(self, name="", email="", company="", contacts=[], tables={})
        return replace(nameless, entries=entries, problem=problem, digest=None)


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
        found.contacts = sorted(set(self._contacts(rows.get("contacts", []), found)))
        found.tables = {name: self._extra(name, rows[name], found) for name in self.source.tables if rows[name]}
        try:
            found.standing = self.standing(rows["customers"])
            found.entries = self.ledger(customer_id, rows["billing"])
        except BadCell as error:
            found.problem = free_text(str(error))
        return found

    def standing(self, rows: list[Row]) -> Standing:
        row = rows[0]
        if any(other != row for other in rows):
            raise BadCell("The SELECT for customers returns differing rows with this id. Check its joins.")
        try:
            monthly = None
            if row.get("monthly_amount"):
                monthly = read(row, "monthly_amount", partial(parse_amount_cell, currency=self._currency(row)))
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

    def _currency(self, row: Row) -> str:
        return read(row, "currency", parse_currency) if row.get("currency") else self.policy.currency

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
            charge = entries.get(entry.refunds_id or "")
            # It would count against no charge, and the one that it did return could be refunded again.
            if entry.refunds_id and not (charge and (charge.kind, charge.currency) == ("charge", entry.currency)):
                raise BadCell(
                    f"Billing row {quoted(entry.id)} refunds {quoted(entry.refunds_id)}, which is not among this "
                    "customer's charges in that currency."
                )
        # Of two rows with one time, 10 comes after 9.
        return sorted(entries.values(), key=lambda entry: (entry.occurred_at, len(entry.id), entry.id))

    def entry(self, customer_id: str, row: Row) -> Entry:
        if why := row.get(UNREADABLE):
            raise BadCell(why)
        try:
            minor, kind = "amount_minor" in row, read(row, "kind", KIND)
            parse_amount = partial(parse_amount_cell, currency=self._currency(row), minor=minor)
            amount = read(row, "amount_minor" if minor else "amount", parse_amount)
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
                read(row, "refunds_id", parse_id_cell) if row.get("refunds_id") else None,
                read(row, "reference", parse_id_cell) if row.get("reference") else None,
                parse_action_id_cell(row.get("countersign_action")),
            )
        except BadCell as error:
            raise BadCell(f"Billing row {quoted(row['id'] or '')}, {error}") from None

    def _time(self, text: str) -> datetime:
        return parse_time_cell(text, self.source.postgres.time_zone)

    def _contacts(self, rows: list[Row], found: Snapshot) -> Iterator[ContactRecord]:
        for row in _capped("contacts", rows, found):
            if email := _address(row, found, "a contact whose address is not one"):
                yield ContactRecord(found.id, parse_name_cell(row.get("name")), email)

    def _extra(self, name: str, rows: list[Row], found: Snapshot) -> list[Row]:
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
            sample.contacts += self._contacts(rows, sample)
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
                incident = IncidentRecord(read(row, "id", parse_id_cell), free_text(row["title"]), started_at, ended_at)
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


def _address(row: Row, found: Snapshot, otherwise: str) -> str:
    try:
        return parse_email(written) if (written := storable(row["email"] or "").strip()) else ""
    except BadCell:
        found.left_out.add(otherwise)
        return ""
