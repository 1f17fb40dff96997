"""What staff are shown of subscriptions, invoices and facts."""

from tests.builders import charge
from tests.service import COMPLAINT, refusal


async def subscribe(app, customer, name, plan="studio", parent=None, **columns):
    row = {"id": f"{customer}-{name}", "customer_id": customer, "plan": plan, "status": "active", "interval": "month"}
    row |= {"period_start": "2020-01-01Z", "period_end": "2100-01-01Z", "currency": "USD"} | columns
    row["parent_id"] = parent and f"{customer}-{parent}"
    names, blanks = ", ".join(f'"{name}"' for name in row), ", ".join(["%s"] * len(row))
    await app.sql(f"INSERT INTO subscriptions ({names}) VALUES ({blanks})", *row.values())


async def invoice(app, customer, count):
    """The first is the newest. Each has four lines."""
    await app.sql(
        """WITH added AS (
               INSERT INTO invoices (id, customer_id, status, issued_at, total_minor, currency)
               SELECT %s || n, %s, 'paid', now() - n * interval '1 day', 400, 'USD' FROM generate_series(1, %s::int) n
               RETURNING id
           )
           INSERT INTO invoice_lines (invoice_id, id, position, kind, description, amount_minor)
           SELECT id, 'line' || n, n, 'usage', 'Tiles', 100 FROM added, generate_series(1, 4) n""",
        *(f"{customer}-in", customer, count),
    )


async def test_a_customer_with_none_of_it_has_empty_lists(app):
    shown = await app.owner.read(f"customers/{await app.customer(charge('a'))}")
    assert [shown[name] for name in ("subscriptions", "renewals", "invoices", "facts")] == [[], [], [], []]
    assert (shown["next_invoice_cursor"], shown["billing"][0]["invoice_id"]) == (None, None)


async def test_a_subscription_has_its_files_columns_and_the_change_that_waits(app):
    customer = await app.customer()
    waiting = '{"plan": "studio", "quantity": 2, "interval": "year", "unit_minor": 10000}'
    await subscribe(app, customer, "plan", quantity=4, unit_minor=1250, discount_percent="10.0", scheduled=waiting)
    assert (await app.owner.read(f"customers/{customer}"))["subscriptions"] == [
        {
            "id": f"{customer}-plan",
            "customer_id": customer,
            "plan": "studio",
            "status": "active",
            "interval": "month",
            "period_start": "2020-01-01T00:00:00Z",
            "period_end": "2100-01-01T00:00:00Z",
            "quantity": 4,
            "unit_amount": "12.50",
            "currency": "USD",
            "discount_percent": "10",
            "trial_end": None,
            "cancel_at": None,
            "parent_id": None,
            "scheduled": {"plan": "studio", "quantity": 2, "interval": "year"},
        }
    ]


async def test_a_renewal_counts_the_change_that_waits_and_only_the_add_ons_that_go_on(app):
    customer = await app.customer()
    waiting = '{"plan": "studio", "quantity": 2, "interval": "month", "unit_minor": 1000}'
    await subscribe(app, customer, "plan", quantity=4, unit_minor=1000, discount_percent=25, scheduled=waiting)
    await subscribe(app, customer, "stays", "kiln", "plan", unit_minor=300)
    await subscribe(app, customer, "goes", "glaze", "plan", unit_minor=700, cancel_at="2100-01-01Z")
    await subscribe(app, customer, "ending", unit_minor=900, cancel_at="2100-01-01Z")
    await subscribe(app, customer, "ends-with-it", "kiln", "ending", unit_minor=300)
    await subscribe(app, customer, "paused", status="paused")
    await subscribe(app, customer, "trial", status="trialing", unit_minor=0)
    await subscribe(app, customer, "unlisted", currency="CHF")
    await subscribe(app, customer, "tiered", unit_minor=100, unsupported="Its price has tiers.")
    renewals = (await app.owner.read(f"customers/{customer}"))["renewals"]
    assert {each["subscription_id"]: each["amount"] or each["why_unknown"] for each in renewals} == {
        f"{customer}-plan": "18.00",
        f"{customer}-trial": "0.00",
        f"{customer}-unlisted": "No price is given or listed in this currency.",
        f"{customer}-tiered": "Its price has tiers.",
    }


async def test_facts_say_who_may_hear_them_and_contacts_have_roles(app):
    customer = await app.customer()
    await app.sql("INSERT INTO facts VALUES (%s, 1, 'Firings', '3 of 10', 'public')", customer)
    await app.sql("INSERT INTO facts VALUES (%s, 2, 'Risk', 'High', 'internal')", customer)
    contact = customer, "Ola Berg", "ola@firm.example", "member"
    await app.sql("INSERT INTO contacts (customer_id, name, email, role) VALUES (%s, %s, %s, %s)", *contact)
    shown = await app.owner.read(f"customers/{customer}")
    assert shown["facts"] == [
        {"customer_id": customer, "label": "Firings", "value": "3 of 10", "audience": "public"},
        {"customer_id": customer, "label": "Risk", "value": "High", "audience": "internal"},
    ]
    assert shown["contacts"] == [{"name": "Ola Berg", "email": "ola@firm.example", "role": "member"}]


async def test_invoices_come_in_pages_that_hold_each_once_with_all_its_lines(app):
    customer = await app.customer()
    await invoice(app, customer, 250)
    first = await app.owner.read(f"customers/{customer}")
    second = await app.owner.read(f"customers/{customer}", invoice_cursor=first["next_invoice_cursor"])
    assert (len(first["invoices"]), first["invoice_count"], second["next_invoice_cursor"]) == (200, 250, None)
    both = first["invoices"] + second["invoices"]
    assert [each["id"] for each in both] == [f"{customer}-in{n}" for n in range(1, 251)]
    assert {(each["total"], *(line["amount"] for line in each["lines"])) for each in both} == {("4.00", *["1.00"] * 4)}
    assert refusal(await app.owner.get(f"customers/{customer}", invoice_cursor="nothing")) == (422, "bad_cursor")


async def test_a_ticket_shows_one_page_and_however_old_the_invoices_that_are_unpaid_or_in_question(app):
    customer = await app.customer(charge("fee", "4.00", 2))
    await invoice(app, customer, 60)
    await app.sql("UPDATE invoices SET status = 'open' WHERE id = %s", f"{customer}-in50")
    await app.sql("UPDATE billing SET invoice_id = %s WHERE customer_id = %s", f"{customer}-in55", customer)
    ticket = await app.owner.ask(COMPLAINT, customer)
    waiting = ticket["proposal"]["id"] if ticket["status"] == "awaiting_approval" else None
    await app.owner.do(ticket, "proposals", action="refund", charge_id=f"{customer}-fee", replaces=waiting)
    invoices = (await app.owner.evidence(ticket))["customer"]["invoices"]
    assert [each["id"] for each in invoices[40:]] == [f"{customer}-in50", f"{customer}-in55"]
