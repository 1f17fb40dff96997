"""Reads a customer and their ledger, with fixed SQL. These are the only rows that amounts are worked out from."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import TypeVar

from psycopg.rows import DictRow

from countersign.company import subscriptions
from countersign.company.trial import is_a_trial
from countersign.domain.facts import Facts
from countersign.domain.invoices import Part
from countersign.domain.ledger import Account, AccountFact, Customer, Entry, Incident, Standing
from countersign.domain.money import Money
from countersign.domain.plain_data import from_plain
from countersign.domain.policy import Policy
from countersign.errors import NotFound
from countersign.postgres.pools import Connection, fetch_all, fetch_one, fetch_optional
from countersign.threads import FEW_ROWS, off_the_loop_if, one_at_a_time_if

T = TypeVar("T")

# One statement, so that an action that finishes meanwhile is seen as a reservation or as a row, never as neither.
_ENTRIES = """
    SELECT b.id, b.kind, b.status, b.amount_minor, b.currency, b.description, b.occurred_at, b.refunds_id, b.position,
           b.invoice_id, b.part, a.executor IS NOT DISTINCT FROM 'ledger' AS is_local
    FROM billing b LEFT JOIN actions a ON a.id = b.action_id
    WHERE b.customer_id = %(customer_id)s AND coalesce(a.position, 0) < %(before)s
    UNION ALL
    SELECT id::text, kind, 'approved', amount_minor, currency, description, approved_at, charge_id, NULL,
           NULL, terms -> 'part', false
    FROM actions
    WHERE customer_id = %(customer_id)s AND position < %(before)s
      AND state IN ('approved', 'sent', 'unknown') AND amount_minor IS NOT NULL
    ORDER BY occurred_at, position
"""
_ROWS_PER_FETCH = 1000
_LONG_LEDGER_ROWS = 5000
# A long ledger has few different amounts, and every object lengthens the pauses of the garbage collector.
_shared_money = lru_cache(maxsize=4096)(Money)
_EVERY_ACTION = 2**63 - 1
_CUSTOMERS = "SELECT *, EXISTS (SELECT FROM erased_customers WHERE customer_id = id) AS erased FROM customers"
# NULL if the company keeps no list, which is not the same as an empty one.
_INCIDENTS = "(SELECT ARRAY(SELECT to_jsonb(i) FROM incidents i) FROM company WHERE lists_incidents) AS incidents"
# All but the ledger and the invoices, which can be long.
_ACCOUNT = f"""
    SELECT c.*, {_INCIDENTS}, (SELECT lists_subscriptions FROM company), {subscriptions.OF_CUSTOMER} AS subscriptions,
           EXISTS (SELECT FROM invoices WHERE customer_id = c.id) AS has_invoices,
           (SELECT json_agg(json_build_array(label, value, audience = 'public') ORDER BY position)
            FROM facts WHERE customer_id = c.id) AS facts,
           (SELECT json_agg(json_build_array(terms ->> 'subscription_id', terms -> 'days', state = 'done'))
            FROM actions WHERE customer_id = c.id AND is_live AND position < %(before)s AND terms ? 'subscription_id'
           ) AS changes
    FROM ({_CUSTOMERS}) AS c
"""


def customer_from(row: DictRow) -> Customer:
    monthly = None if row["monthly_minor"] is None else Money(row["monthly_minor"], row["monthly_currency"])
    standing = Standing(row["plan"], row["status"], monthly)
    return Customer(row["id"], row["name"], row["email"], row["company"], standing, row["erased"])


async def read_customers(conn: Connection, ids: Sequence[str]) -> list[Customer]:
    rows = await fetch_all(conn, f"{_CUSTOMERS} WHERE id = ANY(%s) ORDER BY name, id", (list(ids),))
    return [customer_from(row) for row in rows]


async def read_customer(conn: Connection, customer_id: str) -> Customer:
    """Without their subscriptions."""
    return customer_from(await _customer_row(conn, _CUSTOMERS, customer_id))


async def read_standing(conn: Connection, customer_id: str, policy: Policy) -> Standing:
    """As it is stored, so without what has come due since."""
    query = f"SELECT c.*, {subscriptions.OF_CUSTOMER} AS subscriptions FROM ({_CUSTOMERS}) AS c"
    return _standing_from(await _customer_row(conn, query, customer_id), policy)


def _standing_from(row: DictRow, policy: Policy) -> Standing:
    found = tuple(subscriptions.subscription_from(each, policy) for each in row["subscriptions"] or ())
    return replace(customer_from(row).standing, subscriptions=found)


async def _customer_row(conn: Connection, customers: str, customer_id: str, **values: object) -> DictRow:
    row = await fetch_optional(conn, f"{customers} WHERE id = %(id)s", {"id": customer_id, **values})
    if row is None:
        raise NotFound("customer_not_found", "There is no customer with that id.")
    return row


async def read_incidents(conn: Connection) -> tuple[Incident, ...] | None:
    return _incidents_from(await fetch_one(conn, f"SELECT {_INCIDENTS}"))


def _incidents_from(row: DictRow) -> tuple[Incident, ...] | None:
    return None if row["incidents"] is None else tuple(from_plain(Incident, each) for each in row["incidents"])


async def read_facts(
    conn: Connection,
    customer_id: str,
    policy: Policy,
    *,
    before_action: int | None = None,
    asked_at: datetime | None = None,
    now: datetime | None = None,
) -> Facts:
    """`before_action` leaves out the action at that position and later ones, which were approved knowing of it."""
    before = before_action or _EVERY_ACTION
    found = await _customer_row(conn, _ACCOUNT, customer_id, before=before)
    cursor = await conn.execute(_ENTRIES, {"customer_id": customer_id, "before": before})
    entries: list[Entry] = []
    trial_is_over = None
    while rows := await cursor.fetchmany(_ROWS_PER_FETCH):
        if trial_is_over is None and any(row["is_local"] for row in rows):
            trial_is_over = not await is_a_trial(conn)
        entries += (_entry_from(row, paid_nobody=bool(row["is_local"] and trial_is_over)) for row in rows)
        # The rows have all arrived, so fetching them gives other tasks no turn.
        await asyncio.sleep(0)
    now, changes = now or datetime.now(UTC), found["changes"] or ()
    days_added: Counter[str] = Counter()
    for subscription_id, days, _ in changes:
        days_added[subscription_id] += days or 0
    account = Account(
        replace(customer_from(found), standing=_standing_from(found, policy).as_of(now)),
        tuple(entries),
        invoices=await subscriptions.read_invoices(conn, customer_id) if found["has_invoices"] else (),
        facts=tuple(AccountFact(*each) for each in found["facts"] or ()),
        trial_days_added=days_added,
        being_changed=frozenset(subscription_id for subscription_id, _, is_done in changes if not is_done),
    )
    facts = Facts(account, _incidents_from(found), policy, now, asked_at, bool(found["lists_subscriptions"]))
    await run_on_ledger(facts, facts.add_up)
    return facts


async def run_on_ledger(facts: Facts | None, work: Callable[..., T], *arguments: object) -> T:
    """Do work that reads every row of a ledger, off the event loop if there are many."""
    rows = len(facts.account.entries) if facts else 0
    with one_at_a_time_if(rows > _LONG_LEDGER_ROWS):
        return await off_the_loop_if(rows > FEW_ROWS, work, *arguments)


def _entry_from(row: DictRow, *, paid_nobody: bool) -> Entry:
    amount = _shared_money(row["amount_minor"], row["currency"])
    return Entry(
        row["id"],
        row["kind"],
        row["status"],
        amount,
        row["description"],
        row["occurred_at"],
        row["refunds_id"],
        paid_nobody,
        row["invoice_id"],
        row["part"] and from_plain(Part, row["part"]),
    )
