"""What staff are shown of a ledger."""

from tests.builders import charge, refund
from tests.service import COMPLAINT, refusal


async def with_a_long_ledger(app, rows):
    """Its oldest rows are a pair, and a refund of a third charge."""
    old = charge("first", days=300), charge("again", days=299), charge("fee", "9.00", 298, "Set-up fee")
    customer = await app.customer(*old, refund("part", "2.00", 297, of="fee"))
    await app.sql(
        """INSERT INTO billing (id, customer_id, kind, status, amount_minor, currency, description, occurred_at)
           SELECT %s || n, %s, 'charge', 'completed', 100, 'USD', 'Tile pack ' || n, now() - n * interval '1 minute'
           FROM generate_series(1, %s::int) AS n""",
        *(f"{customer}-tiles", customer, rows - 4),
    )
    return customer


async def test_a_long_ledger_comes_in_pages_that_hold_each_row_once(app):
    customer = await with_a_long_ledger(app, 1500)
    first = await app.owner.read(f"customers/{customer}")
    second = await app.owner.read(f"customers/{customer}", cursor=first["next_cursor"])
    assert (len(first["billing"]), first["billing_count"], second["next_cursor"]) == (1000, 1500, None)
    assert len({row["id"] for row in first["billing"] + second["billing"]}) == 1500 == 1000 + len(second["billing"])
    assert refusal(await app.owner.get(f"customers/{customer}", cursor="nothing")) == (422, "bad_cursor")


async def test_a_ticket_shows_one_page_and_however_old_the_charges_that_it_is_about(app):
    customer = await with_a_long_ledger(app, 600)
    ticket = await app.owner.ask(COMPLAINT, customer)

    async def old_rows():
        rows = (await app.owner.evidence(ticket))["customer"]["billing"]
        return [row["id"].removeprefix(f"{customer}-") for row in rows[200:]]

    async def offered(**query):
        choices = await app.owner.read(f"tickets/{ticket['id']}/choices", **query)
        return [each["charge_id"].removeprefix(f"{customer}-") for each in choices if each["charge_id"]][200:]

    assert await old_rows() == await offered() == ["again", "first"]
    assert await offered(charge_id=f"{customer}-fee") == ["fee", "again", "first"]
    wish = {"action": "refund", "charge_id": f"{customer}-fee", "override_reason": "It was promised."}
    await app.owner.do(ticket, "proposals", replaces=ticket["proposal"]["id"], **wish)
    assert await old_rows() == ["part", "fee", "again", "first"]


async def test_an_account_that_is_charged_in_euros_is_not_shown_the_list_price_in_dollars(app):
    customer = await app.customer(charge("a", "37.00", 20, currency="EUR"))
    assert (await app.owner.read(f"customers/{customer}"))["monthly_amount"] is None
    await app.sql("UPDATE customers SET monthly_minor = 3700, monthly_currency = 'EUR' WHERE id = %s", customer)
    shown = await app.owner.read(f"customers/{customer}")
    assert (shown["monthly_amount"], shown["currency"]) == ("37.00", "EUR")
