"""A company's own database, with a schema of its own, and the `source.toml` that maps it."""

import contextlib
from dataclasses import dataclass

from pydantic import SecretStr

from countersign.postgres.pools import Connection, connect
from countersign.settings import Settings

SCHEMA = """
    CREATE TABLE accounts (
        no serial PRIMARY KEY, holder text, mail text, firm text, tier text DEFAULT 'Team Plan',
        state text DEFAULT 'trialing', stripe text
    );
    CREATE TABLE members (account int, who text, mail text, may text);
    CREATE TABLE payments (
        ref text, account int, what text DEFAULT 'payment', state text DEFAULT 'paid', cents numeric DEFAULT 4000,
        memo text DEFAULT 'Studio plan', at timestamp DEFAULT now() - interval '2 days', undoes text, note text,
        bill int
    );
    CREATE TABLE outages (code text, what text, since timestamptz, until timestamptz, place text);
    CREATE TABLE meters (account int, day date, calls text, remark text, address text, unlisted text);
    CREATE TABLE contracts (
        ref text, account int, tier text DEFAULT 'Team Plan', state text DEFAULT 'active', term text DEFAULT 'monthly',
        since timestamptz DEFAULT now() - interval '10 days', until timestamptz DEFAULT now() + interval '20 days',
        seats numeric, price numeric, money text, off numeric, ends timestamptz, under text
    );
    CREATE TABLE bills (
        no int, account int, state text DEFAULT 'paid', at timestamptz DEFAULT now() - interval '2 days',
        cents numeric DEFAULT 4000, printed text, contract text, link text, why text
    );
    CREATE TABLE items (
        no serial, bill int, what text DEFAULT 'plan', memo text DEFAULT 'Studio plan', amount numeric DEFAULT 40
    );
    CREATE TABLE remarks (account int, about text, said text, shown text);
"""
CUSTOMERS = '''[postgres]
time_zone = "Europe/Berlin"
customers = """
    SELECT no AS id, holder AS name, mail AS email, firm AS company, tier AS plan, state AS status, stripe AS stripe_id
    FROM accounts WHERE coalesce(mail, '') NOT LIKE '%@staff.example'; -- Not our own people.
"""
'''
SOURCE = f'''{CUSTOMERS}contacts = "SELECT account AS customer_id, who AS name, mail AS email FROM members"
billing = """
    SELECT ref AS id, account AS customer_id, what AS kind, state AS status, cents AS amount_minor,
           memo AS description, at AS occurred_at, undoes AS refunds_id, note AS countersign_action
    FROM payments
"""
incidents = "SELECT code AS id, what AS title, since AS started_at, until AS ended_at FROM outages"

[tables.usage]
description = "Calls to the API, by day."
select = "SELECT account AS customer_id, * FROM meters"
columns = {{ day = "date", calls = "integer", remark = "text", address = "text" }}
sensitive = ["address"]
'''
WITH_SUBSCRIPTIONS = f'''{CUSTOMERS}
contacts = "SELECT account AS customer_id, who AS name, mail AS email, may AS role FROM members"
billing = """
    SELECT ref AS id, account AS customer_id, what AS kind, state AS status, cents AS amount_minor,
           memo AS description, at AS occurred_at, undoes AS refunds_id, bill AS invoice_id
    FROM payments
"""
incidents = "SELECT code AS id, what AS title, since AS started_at, until AS ended_at, place AS only_for FROM outages"
subscriptions = """
    SELECT ref AS id, account AS customer_id, tier AS plan, state AS status, term AS interval, since AS period_start,
           until AS period_end, seats AS quantity, price AS unit_amount, money AS currency, off AS discount_percent,
           ends AS cancel_at, under AS parent_id
    FROM contracts
"""
invoices = """
    SELECT no AS id, account AS customer_id, state AS status, at AS issued_at, cents AS total_minor, printed AS number,
           contract AS subscription_id, link AS url, why AS failure_reason
    FROM bills
"""
invoice_lines = "SELECT no AS id, bill AS invoice_id, what AS kind, memo AS description, amount FROM items ORDER BY no"
facts = "SELECT account AS customer_id, about AS label, said AS value, shown AS audience FROM remarks"
'''


@dataclass(frozen=True)
class Theirs:
    conninfo: str
    db: Connection

    def settings(self, **others):
        return Settings.model_construct(**{"source_database_url": SecretStr(self.conninfo), **others})

    async def sql(self, query, *params):
        cursor = await self.db.execute(query, params or None)
        return await cursor.fetchall() if cursor.description is not None else []

    async def add(self, table, **cells):
        query = f"INSERT INTO {table} ({', '.join(cells)}) VALUES ({', '.join(['%s'] * len(cells))})"
        return await self.sql(f"{query} RETURNING no" if table == "accounts" else query, *cells.values())

    async def account(self, charges=0, **cells):
        """Returns its id. Its charges are alike, and have ids such as `7-1`."""
        number = (await self.add("accounts", **{"holder": "Some Body", **cells}))[0]["no"]
        for place in range(1, charges + 1):
            await self.add("payments", ref=f"{number}-{place}", account=number)
        return str(number)


@contextlib.asynccontextmanager
async def their_database(conninfo):
    async with await connect(conninfo) as db:
        await db.execute(SCHEMA)
        yield Theirs(conninfo, db)
