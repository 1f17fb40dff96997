"""Writes who the customers are: accounts, contacts, facts, keys and further tables. The caller holds the locks."""

from collections.abc import Sequence

from countersign.company.accounts import read_customers
from countersign.company.directory import contacts
from countersign.company.directory.keys import Key, contact_keys, customer_keys
from countersign.company.files.tables.records import FactRecord
from countersign.company.sources.bulk import as_records
from countersign.company.sources.snapshots import NO_PLAN, Snapshot
from countersign.domain.ledger import Standing
from countersign.postgres.pools import Connection, fetch_all

# For a new customer whose own could not be read. They can then be found, and their tickets go to a person.
_UNKNOWN = Standing(NO_PLAN, "suspended")

_CUSTOMERS = """
    INSERT INTO customers AS c (id, name, email, company, plan, status, monthly_minor, monthly_currency, stripe_id)
    SELECT id, name, email, company, plan, status, monthly_minor, monthly_currency, stripe_id
    FROM jsonb_populate_recordset(NULL::customers, %s) AS new
    WHERE NOT EXISTS (
        SELECT FROM customers old WHERE old.id = new.id
        AND (old.name, old.email, old.company, old.plan, old.status, old.monthly_minor, old.monthly_currency,
             old.stripe_id) IS NOT DISTINCT FROM
            (new.name, new.email, new.company, new.plan, new.status, new.monthly_minor, new.monthly_currency,
             new.stripe_id)
    )
    ON CONFLICT (id) DO UPDATE SET
        name = excluded.name, email = excluded.email, company = excluded.company, plan = excluded.plan,
        status = excluded.status, monthly_minor = excluded.monthly_minor,
        monthly_currency = excluded.monthly_currency, stripe_id = excluded.stripe_id
"""
_CONTACTS = """
    WITH new AS (SELECT customer_id, name, email, role FROM jsonb_populate_recordset(NULL::contacts, %(rows)s)),
    vanished AS (
        DELETE FROM contacts WHERE customer_id = ANY(%(ids)s) AND mirrored
        AND (customer_id, name, email) NOT IN (SELECT customer_id, name, email FROM new)
    )
    INSERT INTO contacts (customer_id, name, email, role, mirrored)
    SELECT *, true FROM (
        TABLE new
        EXCEPT SELECT customer_id, name, email, role FROM contacts WHERE customer_id = ANY(%(ids)s) AND mirrored
    ) AS added
    ON CONFLICT (customer_id, email, name) DO UPDATE SET mirrored = true, role = excluded.role
"""
_STORED_FACTS = "SELECT customer_id, label, value, audience FROM facts WHERE customer_id = ANY(%s)"
_ADD_FACTS = """
    INSERT INTO facts (customer_id, label, value, audience)
    SELECT customer_id, label, value, audience
    FROM jsonb_populate_recordset(NULL::facts, %s) WITH ORDINALITY ORDER BY ordinality
"""
_TABLES = """
    WITH new AS (SELECT * FROM jsonb_populate_recordset(NULL::source_rows, %(rows)s)),
    vanished AS (
        DELETE FROM source_rows
        WHERE customer_id = ANY(%(ids)s) AND (customer_id, table_name) NOT IN (SELECT customer_id, table_name FROM new)
    )
    INSERT INTO source_rows TABLE new EXCEPT SELECT * FROM source_rows WHERE customer_id = ANY(%(ids)s)
    ON CONFLICT (customer_id, table_name) DO UPDATE SET rows = excluded.rows
"""
_REMOVE_KEYS = """
    DELETE FROM customer_keys k USING jsonb_populate_recordset(NULL::customer_keys, %s) AS old
    WHERE k.customer_id = old.customer_id
      AND (k.key, k.kind, k.contact_email) IS NOT DISTINCT FROM (old.key, old.kind, old.contact_email)
"""
_ADD_KEYS = "INSERT INTO customer_keys SELECT * FROM jsonb_populate_recordset(NULL::customer_keys, %s)"


async def write_accounts(conn: Connection, snapshots: Sequence[Snapshot], erased: set[str]) -> None:
    """A customer who is gone keeps their row, since tickets and actions refer to it, but can no longer be found."""
    ids, present = [each.id for each in snapshots], [each for each in snapshots if not each.gone]
    unread = [each.id for each in present if each.standing is None]
    stored = {customer.id: customer.standing for customer in await read_customers(conn, unread)} if unread else {}
    customers = (_customer(each, each.standing or stored.get(each.id, _UNKNOWN)) for each in present)
    await conn.execute(_CUSTOMERS, (as_records(customers),))
    listed = (contact._asdict() for each in present for contact in each.contacts)
    await conn.execute(_CONTACTS, {"ids": ids, "rows": as_records(listed)})
    tables = (
        {"customer_id": each.id, "table_name": name, "rows": rows}
        for each in present
        for name, rows in each.tables.items()
    )
    await conn.execute(_TABLES, {"ids": ids, "rows": as_records(tables)})
    if with_facts := [each for each in present if each.facts is not None]:
        await _write_facts(conn, with_facts)
    await _write_keys(conn, ids, [each for each in present if each.id not in erased])


def _customer(found: Snapshot, standing: Standing) -> dict[str, object]:
    monthly = standing.monthly_amount
    return {
        **{column: getattr(found, column) for column in ("id", "name", "email", "company", "stripe_id")},
        "plan": standing.plan,
        "status": standing.status,
        "monthly_minor": monthly and monthly.minor,
        "monthly_currency": monthly and monthly.currency,
    }


async def _write_facts(conn: Connection, snapshots: Sequence[Snapshot]) -> None:
    stored = {FactRecord(**row) for row in await fetch_all(conn, _STORED_FACTS, ([each.id for each in snapshots],))}
    wanted = [fact for each in snapshots for fact in each.facts or ()]
    if changed := {fact.customer_id for fact in stored.symmetric_difference(wanted)}:
        await conn.execute("DELETE FROM facts WHERE customer_id = ANY(%s)", (list(changed),))
        await conn.execute(_ADD_FACTS, (as_records(fact._asdict() for fact in wanted if fact.customer_id in changed),))


async def _write_keys(conn: Connection, ids: list[str], findable: Sequence[Snapshot]) -> None:
    # Keys before contacts: staff save a contact without the customer's lock, and its keys must not look stray.
    query = "SELECT key, kind, customer_id, contact_email FROM customer_keys WHERE customer_id = ANY(%s)"
    stored = {Key(**row) for row in await fetch_all(conn, query, (ids,))}
    wanted = {key for each in findable for key in customer_keys(each.id, each.name, each.email, each.company)}
    for contact in await contacts.of(conn, [each.id for each in findable]):
        wanted.update(contact_keys(contact.customer_id, contact.name, contact.email))
    for statement, keys in ((_REMOVE_KEYS, stored - wanted), (_ADD_KEYS, wanted - stored)):
        if keys:
            await conn.execute(statement, (as_records(key._asdict() for key in keys),))
