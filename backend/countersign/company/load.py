"""Fills an empty database from a company folder."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from countersign.company.keys import contact_keys, customer_keys
from countersign.domain.money import Money
from countersign.domain.policy import Policy
from countersign.errors import SetupError
from countersign.guard.secrets import redact
from countersign.postgres.pools import Connection, fetch_optional


async def load_company(owner: Connection, folder: Path, policy: Policy) -> bool:
    if held := await fetch_optional(owner, "SELECT name FROM company"):
        if held["name"] != policy.company:
            raise SetupError(f"This database holds {held['name']}. Set COUNTERSIGN_HOME to a new folder.")
        return False
    now = datetime.now(UTC)

    def rows(name: str) -> Iterator[dict[str, str]]:
        if (path := folder / f"{name}.csv").exists():
            with path.open(encoding="utf-8-sig", newline="") as file:
                yield from csv.DictReader(file)

    def time(text: str) -> datetime | None:
        if text.endswith(" ago"):
            count, unit, _ = text.split()
            return now - timedelta(**{unit.rstrip("s") + "s": float(count)})
        return datetime.fromisoformat(text) if text else None

    def monthly(text: str | None) -> tuple[int | None, str | None]:
        return (Money.parse(text, policy.currency).minor, policy.currency) if text else (None, None)

    tables: dict[str, Iterable[Sequence[object]]] = {
        "customers": (
            (r["id"], r["name"], r["email"], r["company"], r["plan"], r["status"], *monthly(r.get("monthly_amount")))
            for r in rows("customers")
        ),
        "contacts": ((r["customer_id"], r["name"], r["email"]) for r in rows("contacts")),
        "customer_keys": (
            key for r in rows("customers") for key in customer_keys(r["id"], r["name"], r["email"], r["company"])
        ),
        "customer_keys ": (k for r in rows("contacts") for k in contact_keys(r["customer_id"], r["name"], r["email"])),
        "billing (id, customer_id, kind, status, amount_minor, currency, description, occurred_at, refunds_id)": (
            (r["id"], r["customer_id"], r["kind"], r["status"], Money.parse(r["amount"], r["currency"]).minor,
             r["currency"], r["description"], time(r["occurred_at"]), r["refunds_id"] or None)
            for r in rows("billing")
        ),
        "past_tickets": (
            (r["id"], r["customer_id"] or None, redact(r["subject"]).text, redact(r["body"]).text, r["status"],
             time(r["opened_at"]))
            for r in rows("tickets")
        ),
        "incidents": ((r["id"], r["title"], time(r["started_at"]), time(r["ended_at"])) for r in rows("incidents")),
    }  # fmt: skip
    async with owner.transaction():
        for table, records in tables.items():
            async with owner.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                for record in records:
                    await copy.write_row(record)
        await owner.execute(
            "INSERT INTO company (name, lists_incidents) VALUES (%s, %s)",
            (policy.company, (folder / "incidents.csv").exists()),
        )
    await owner.execute("ANALYZE customers, customer_keys, billing")
    return True
