"""Signs in as the role that runs model-written SQL, and finds out what it can do with no allow-list in its way."""

import contextlib
from collections.abc import AsyncIterator
from uuid import uuid4

import psycopg
from psycopg import sql

from countersign.company.scoped_query import backend_pid, read_only
from countersign.evals.preflight.check import Check, listed
from countersign.postgres.pools import Connection, connect, fetch_all, fetch_optional
from countersign.postgres.roles import logins

_RESTART = "Restart `countersign serve`, which sets the role up afresh."
_REVOKE = "Revoke that, from the role and from PUBLIC."
_RESTORE_VIEWS = "Create the views in countersign_scoped again, as db/migrations defines them."
_TIMEOUT_SECONDS = 0.2

# Postgres is asked and no write is tried: that covers every table, and cannot do harm where the answer is yes.
_WAYS_TO_WRITE = """
    SELECT 'write to ' || nspname || '.' || relname AS power
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relkind IN ('r', 'p', 'v', 'f') AND nspname NOT IN ('pg_catalog', 'information_schema')
      AND (has_any_column_privilege(c.oid, 'INSERT, UPDATE') OR has_table_privilege(c.oid, 'DELETE, TRUNCATE, TRIGGER'))
    UNION ALL SELECT 'create in schema ' || nspname FROM pg_namespace WHERE has_schema_privilege(oid, 'CREATE')
    UNION ALL SELECT 'create in the database' WHERE has_database_privilege(current_database(), 'CREATE, TEMPORARY')
    UNION ALL SELECT 'act as ' || rolname FROM pg_roles WHERE rolname <> current_user AND pg_has_role(oid, 'MEMBER')
    UNION ALL SELECT 'administer the server' FROM pg_roles
              WHERE rolname = current_user AND (rolsuper OR rolcreaterole OR rolcreatedb OR rolreplication)
    ORDER BY 1
"""
_READABLE_TABLES = """
    SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE nspname = 'countersign' AND relkind IN ('r', 'p', 'v', 'm', 'f') AND has_any_column_privilege(c.oid, 'SELECT')
    ORDER BY 1
"""
# Incidents are the same for every customer. The definition is read too, since an empty table shows no leak.
_CUSTOMER_VIEWS = """
    SELECT relname, pg_get_viewdef(oid) LIKE '%query_scopes%' AND EXISTS (
        SELECT FROM pg_options_to_table(reloptions) WHERE option_name = 'security_barrier' AND option_value::boolean
    ) AS is_fenced
    FROM pg_class
    WHERE relnamespace = 'countersign_scoped'::regnamespace AND relkind IN ('r', 'p', 'v', 'm', 'f')
      AND relname <> 'incidents'
    ORDER BY 1
"""


async def check_query_role(owner: Connection, owner_conninfo: str) -> AsyncIterator[Check]:
    try:
        async with await connect((await logins(owner, owner_conninfo)).query) as query:
            yield await _cannot_write(query)
            yield await _cannot_read_the_products_tables(query)
            yield await _sees_one_customer(owner, query)
            yield await _is_cancelled_when_it_runs_away(query)
    except psycopg.Error as error:
        cause = error.diag.message_primary or "it cannot sign in"
        yield Check("Query role", "FAIL", f"It does not work: {cause}. {_RESTART}")


async def _cannot_write(query: Connection) -> Check:
    name = "Query role: writing"
    if powers := [row["power"] for row in await fetch_all(query, _WAYS_TO_WRITE)]:
        return Check(name, "FAIL", f"{query.info.user} can {listed(powers)}. {_REVOKE}")
    return Check(name, "ok", "It can write nothing.")


async def _cannot_read_the_products_tables(query: Connection) -> Check:
    name = "Query role: our tables"
    if tables := [row["relname"] for row in await fetch_all(query, _READABLE_TABLES)]:
        return Check(name, "FAIL", f"{query.info.user} can read {listed(tables)}. {_REVOKE}")
    return Check(name, "ok", "It can read none of Countersign's own tables.")


async def _sees_one_customer(owner: Connection, query: Connection) -> Check:
    name, views = "Query role: customers", await fetch_all(owner, _CUSTOMER_VIEWS)
    # To a customer who does not exist, every row is somebody else's.
    async with _scoped(owner, query, f"nobody-{uuid4()}"):
        leaky = [view["relname"] for view in views if not view["is_fenced"] or await _has_rows(query, view["relname"])]
    if leaky:
        return Check(name, "FAIL", f"It can read other customers' rows through {listed(leaky)}. {_RESTORE_VIEWS}")
    if customer := await fetch_optional(owner, "SELECT id FROM customers LIMIT 1"):
        async with _scoped(owner, query, customer["id"]):
            if await fetch_all(query, "SELECT id FROM customers LIMIT 2") != [customer]:
                return Check(name, "FAIL", f"It does not see just the ticket's customer. {_RESTORE_VIEWS}")
    return Check(name, "ok", "It sees the ticket's customer, and no other.")


async def _is_cancelled_when_it_runs_away(query: Connection) -> Check:
    name = "Runaway query"
    attempt = await read_only(query, f"SELECT pg_sleep({_TIMEOUT_SECONDS * 10})::text", _TIMEOUT_SECONDS)
    if attempt.error and attempt.error.startswith("The query ran for more than"):
        return Check(name, "ok", "It was cancelled.")
    fix = f"Let {query.info.user} set statement_timeout, and use no proxy that drops it."
    return Check(name, "FAIL", f"It was not cancelled: {attempt.error or 'it ran to its end'}. {fix}")


async def _has_rows(query: Connection, view: str) -> bool:
    cursor = await query.execute(sql.SQL("SELECT FROM {} LIMIT 1").format(sql.Identifier("countersign_scoped", view)))
    return cursor.rowcount > 0


@contextlib.asynccontextmanager
async def _scoped(owner: Connection, query: Connection, customer_id: str) -> AsyncIterator[None]:
    """The one row that preflight writes. It concerns only this connection, and is taken away again."""
    pid = await backend_pid(query)
    await owner.execute(
        """INSERT INTO query_scopes (backend_pid, customer_id) VALUES (%s, %s)
           ON CONFLICT (backend_pid) DO UPDATE SET customer_id = excluded.customer_id""",
        (pid, customer_id),
    )
    try:
        yield
    finally:
        await owner.execute("DELETE FROM query_scopes WHERE backend_pid = %s", (pid,))
