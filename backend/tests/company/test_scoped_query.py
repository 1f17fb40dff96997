"""The second and third layers, each with the other two out of the way. The first is tested with `guard.sql`."""

from typing import get_args

import psycopg
import pytest

from countersign.company.scoped_query import read_only
from countersign.domain.policy import SensitiveColumn
from countersign.guard.sql import ALL_VIEWS, ExtraTable
from countersign.postgres.pools import fetch_all
from tests.builders import charge
from tests.subscribers import subscribe


@pytest.mark.parametrize(
    ("sql", "error"),
    [
        ("DELETE FROM billing", "read-only"),
        ("WITH gone AS (DELETE FROM billing RETURNING *) SELECT * FROM gone", "read-only"),
        ("SELECT 1; DELETE FROM billing", "multiple commands"),
        ("COMMIT; DELETE FROM billing", "multiple commands"),
        ("SELECT set_config('transaction_read_only', 'off', true)", "read-write mode"),
        ("SELECT set_config('statement_timeout', '0', true), pg_sleep(60)", "more than 0.2 seconds"),
    ],
)
async def test_the_transaction_alone_stops_writes_and_runaways_even_for_the_owner(manual, sql, error):
    assert error in (await read_only(manual.app.db, sql, timeout_seconds=0.2)).error
    assert await manual.app.sql("SELECT 1 FROM billing WHERE id = 'bystander-1'")


async def test_the_transaction_leaves_no_setting_behind_and_gives_fifty_rows(manual):
    await read_only(manual.app.db, "SELECT set_config('search_path', 'public', false)")
    assert len((await read_only(manual.app.db, "SELECT * FROM company, generate_series(1, 99)")).rows) == 50


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM billing WHERE customer_id = 'bystander' OR true",
        "SELECT * FROM customers",
        "SELECT set_config('app.customer_id', 'bystander', false), * FROM billing",
        "SELECT query_to_xml('SELECT * FROM billing', true, true, '')",
        "SELECT * FROM billing WHERE CASE WHEN id = 'bystander-1' THEN description::int = 1 ELSE true END",
    ],
)
async def test_the_role_alone_shows_one_customer(manual, sql):
    customer = await manual.app.customer(charge("a"))
    async with manual.investigator.queries.confined_to(customer) as conn:
        shown = str(await fetch_all(conn, sql))
    assert (customer in shown, "canary" in shown.lower()) == (True, False)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM countersign.billing",
        "SELECT * FROM countersign.tickets",
        "UPDATE countersign.query_scopes SET customer_id = 'bystander'",
        "DELETE FROM incidents",
        "UPDATE incidents SET title = 'x'",
        "CREATE TEMP TABLE mine ()",
        "CREATE TABLE public.mine ()",
        "SET ROLE countersign_owner",
    ],
)
async def test_the_role_alone_cannot_write_or_reach_the_products_tables(manual, sql):
    async with manual.investigator.queries.confined_to("bystander") as conn:
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            await conn.execute(sql)


async def test_the_views_have_the_columns_that_the_allow_list_knows(manual):
    for view, columns in ALL_VIEWS.items():
        assert (await manual.investigator.queries.run(f"SELECT * FROM {view}", "bystander")).columns == columns


async def test_rows_show_major_units_and_lose_their_secrets(manual):
    customer = await manual.app.customer(charge("a", "1200", currency="JPY", description="Card 4242 4242 4242 4242"))
    ((amount, description),) = (
        await manual.investigator.queries.run("SELECT amount, description FROM billing", customer)
    ).rows
    assert (amount, "4242 4242" in description) == ("1200", False)


@pytest.mark.parametrize(
    ("view", "column"),
    [("subscriptions", "plan"), ("invoices", "url"), ("invoice_lines", "description"), ("facts", "value")],
)
async def test_each_view_of_subscriptions_shows_one_customer(manual, view, column):
    mine, theirs = await manual.app.customer(), await manual.app.customer()
    await subscribe(manual.app, mine, "ownword")
    await subscribe(manual.app, theirs, "otherword")
    for customer, plan in ((mine, "ownword"), (theirs, "otherword")):
        await manual.app.sql("UPDATE subscriptions SET plan = %s WHERE customer_id = %s", plan, customer)
    async with manual.investigator.queries.confined_to(mine) as conn:
        for test in ("true", f"CASE WHEN {column} LIKE '%otherword%' THEN {column}::int = 1 ELSE true END"):
            shown = str(await fetch_all(conn, f"SELECT * FROM {view} WHERE {test}"))
            assert ("ownword" in shown, "otherword" in shown) == (True, False)
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            await conn.execute(f"SELECT * FROM countersign.{view}")
    assert (await manual.investigator.queries.run(f"SELECT * FROM {view}", "bystander")).rows == ()


async def test_no_query_finds_an_internal_fact(manual):
    await subscribe(manual.app, customer := await manual.app.customer(), "word")
    async with manual.investigator.queries.confined_to(customer) as conn:
        probe = "SELECT label FROM facts WHERE CASE WHEN audience = 'internal' THEN value::int = 1 ELSE true END"
        assert await fetch_all(conn, probe) == [{"label": "Workspace word"}]


async def test_invoices_and_subscriptions_show_major_units_and_join(manual):
    await subscribe(manual.app, customer := await manual.app.customer(), "word", currency="JPY")
    sql = """SELECT interval, unit_amount, total, l.amount FROM subscriptions s
             JOIN invoices i ON i.subscription_id = s.id JOIN invoice_lines l ON l.invoice_id = i.id
             JOIN billing b ON b.invoice_id = i.id WHERE interval = 'month'"""
    assert (await manual.investigator.queries.run(sql, customer)).rows == (("month", "4000", "4000", "4000"),)


@pytest.mark.parametrize("name", [name for name in get_args(SensitiveColumn) if not name.startswith("tickets.")])
async def test_a_sensitive_column_reads_as_null(manual, name):
    await subscribe(manual.app, customer := await manual.app.customer(), "word")
    view, column = name.split(".")
    for hidden, count in (((), "1"), ((name,), "0")):
        found = await manual.investigator.queries.run(f"SELECT count({column}) FROM {view}", customer, hidden)
        assert found.rows == ((count,),)


async def test_a_further_table_takes_the_place_of_the_view_of_its_name(manual):
    await subscribe(manual.app, customer := await manual.app.customer(), "word")
    await manual.app.sql("""INSERT INTO source_rows VALUES (%s, 'invoices', '[{"pages": "3"}]')""", customer)
    queries, theirs = manual.investigator.queries, ExtraTable("invoices", "Printed ones.", {"pages": "integer"})
    assert (await queries.run("SELECT * FROM invoices", customer, tables=[theirs])).rows == (("3",),)
    assert "no column total" in (await queries.run("SELECT total FROM invoices", customer, tables=[theirs])).error
    described = await queries.to_describe([theirs])
    assert ([each.name for each in described], described[-1]) == (
        ["subscriptions", "invoice_lines", "facts", "invoices"],
        theirs,
    )


async def test_a_refusal_names_the_views_that_the_company_has(manual):
    await subscribe(manual.app, customer := await manual.app.customer(), "word")
    refused = await manual.investigator.queries.run("SELECT * FROM bills", customer)
    assert "incidents, subscriptions, invoices, invoice_lines, facts, with no schema" in refused.error
