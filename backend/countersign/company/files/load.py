"""Fills an empty database from a company folder, all or nothing."""

import contextlib
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from pathlib import Path

from countersign.company.files import added_columns
from countersign.company.files.copying import (
    PROGRESS_EVERY_ROWS,
    TABLES,
    analyze,
    copy_records,
    loading,
    print_progress,
)
from countersign.company.files.folder import find, read_source
from countersign.company.files.problems import Problems
from countersign.company.files.tables.reading import read_records
from countersign.domain.policy import Policy
from countersign.errors import SetupError
from countersign.postgres.pools import Connection, fetch_all, fetch_optional

_INDEXES_AND_FOREIGN_KEYS = """
    SELECT 'DROP INDEX ' || indexrelid::regclass AS remove, pg_get_indexdef(indexrelid) AS restore
    FROM pg_index WHERE indrelid = ANY(%(tables)s::regclass[]) AND NOT indisunique
    UNION ALL
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
           format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE conrelid = ANY(%(tables)s::regclass[]) AND contype = 'f'
"""
# The files that a source does not replace may name customers whom it has yet to bring.
_PLACEHOLDERS = """
    INSERT INTO customers (id, name, email, company, plan, status)
    SELECT customer_id, '', '', '', '', 'cancelled'
    FROM (
        SELECT customer_id FROM contacts UNION SELECT customer_id FROM past_tickets UNION SELECT customer_id FROM facts
        UNION SELECT customer_id FROM subscriptions UNION SELECT customer_id FROM invoices
    ) AS named
    WHERE customer_id IS NOT NULL
"""


async def load_company(owner: Connection, folder: Path, policy: Policy) -> bool:
    """Returns False, and reads no file, if the database holds this company already."""
    if await holds_company(owner, policy):
        return False
    async with loading(owner) as problems:
        await _fill(owner, folder, policy, problems)
    await analyze(owner, TABLES.values())
    return True


async def holds_company(owner: Connection, policy: Policy) -> bool:
    """False for an empty database. One that holds another company is refused."""
    held = await fetch_optional(owner, "SELECT name FROM company")
    if held and held["name"] != policy.company:
        raise SetupError(
            f"This database holds the company {held['name']!r}, but policy.toml is for {policy.company!r}. "
            "Give each company its own database: set COUNTERSIGN_HOME to a new folder, or COUNTERSIGN_DATABASE_URL "
            f'to an empty database. If the two are one company, write company = "{held["name"]}" in policy.toml.'
        )
    return held is not None


async def _fill(owner: Connection, folder: Path, policy: Policy, problems: Problems) -> None:
    now, source = datetime.now(UTC), read_source(folder)
    mirrored = source.origins if source else {}
    async with _indexes_and_foreign_keys_set_aside(owner):
        with contextlib.closing(read_records(folder, policy, now, problems, mirrored)) as records:
            copied = await copy_records(owner, records)
        problems.raise_if_any(f"Nothing was loaded from {folder}. Mend these, and run `countersign check {folder}`:")
        if source:
            await owner.execute(_PLACEHOLDERS)
        if copied >= PROGRESS_EVERY_ROWS:
            print_progress(f"Indexing {copied:,} rows")
    lists_subscriptions = "subscriptions" not in mirrored and find(folder, "subscriptions.csv") is not None
    await owner.execute(
        "INSERT INTO company (name, lists_incidents, lists_subscriptions, loaded_at) VALUES (%s, %s, %s, %s)",
        (policy.company, find(folder, "incidents.csv") is not None, lists_subscriptions, now),
    )
    await added_columns.note_first_load(owner)


@contextlib.asynccontextmanager
async def _indexes_and_foreign_keys_set_aside(owner: Connection) -> AsyncIterator[None]:
    """Indexing and checking a whole table is much faster than row by row. After an error, the rollback restores."""
    statements = await fetch_all(owner, _INDEXES_AND_FOREIGN_KEYS, {"tables": list(TABLES.values())})
    for statement in statements:
        await owner.execute(statement["remove"])
    yield
    for statement in statements:
        await owner.execute(statement["restore"])
