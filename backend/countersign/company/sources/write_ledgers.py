"""Writes the customers' billing rows, and never one that Countersign wrote. The caller holds the locks."""

from collections.abc import Sequence

from countersign.company.sources.owned_rows import OwnedRows
from countersign.company.sources.snapshots import Entry, Snapshot
from countersign.postgres.pools import Connection

BILLING = OwnedRows("billing", "Billing row", Entry, Entry._fields, theirs="t.action_id IS NULL")

_OF_THE_BALANCE = ("credit", "credit_reversal")


async def write_ledgers(
    conn: Connection, snapshots: Sequence[Snapshot], yielding: set[str], *, keep_credits: bool
) -> dict[str, str]:
    """Returns why, for each customer whose ledger lacks a row because another customer's has its id."""
    ids = {each.id for each in snapshots if each.entries is not None}
    entries = [entry for each in snapshots for entry in each.entries or ()]
    stored = await BILLING.stored(conn, ids)
    if keep_credits:
        listed = {entry.id for entry in entries}
        stored = {key: entry for key, entry in stored.items() if entry.kind not in _OF_THE_BALANCE or key in listed}
    return await BILLING.replace(conn, stored, entries, yielding - ids)
