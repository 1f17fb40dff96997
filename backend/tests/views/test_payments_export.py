"""Finance's export, from payments that were proposed, signed and carried out."""

import csv
import io
import random
from collections import Counter
from decimal import Decimal

import pytest

from countersign.records import actions
from countersign.views.insights import start_of_period
from countersign.views.payments_export import export_payments
from tests.builders import charge
from tests.service import COMPLAINT, charged_twice

RATES = '[rates]\nJPY = "0.01"\nKWD = "3"\n\n[refunds]'
AMOUNTS = {"USD": ("40.00", "0.01", "12.34"), "JPY": ("4000", "1", "755"), "KWD": ("9.125", "0.001", "3.500")}


async def exported(owner, days=30):
    response = (await owner.get("insights/export", days=days)).raise_for_status()
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"), newline="")))


async def rows_for(owner, customer):
    return [row for row in await exported(owner) if row["customer_id"] == customer]


async def proposed(desk, customer, **terms):
    ticket = await desk.manual.ask(COMPLAINT, customer)
    waiting = ticket["proposal"]["id"] if ticket["status"] == "awaiting_approval" else None
    return await desk.app.owner.do(ticket, "proposals", replaces=waiting, **terms)


async def approved(desk, ticket, by=None, **fields):
    return (await (by or desk.app.owner).decide(ticket, **fields)).raise_for_status().json()


async def reversed_in_part(desk, ticket, amount):
    (credit,) = await desk.app.sql("SELECT id FROM actions WHERE ticket_id = %s AND kind = 'credit'", ticket["id"])
    reversal = await desk.app.owner.do(ticket, f"actions/{credit['id']}/revert")
    await desk.manual.conclude(await approved(desk, reversal, amount=amount))
    return str(credit["id"])


async def test_a_row_says_who_was_paid_what_for_and_who_signed_that_sum(desk):
    app = desk.app
    customer = await app.customer(*charged_twice("400.00"), name='=HYPERLINK("x");@Zoë')
    await app.sql(
        "INSERT INTO invoices VALUES (%s, %s, 'paid', now(), 40000, 'USD', '+LM-7')", f"in-{customer}", customer
    )
    await app.sql("UPDATE billing SET invoice_id = %s WHERE customer_id = %s", f"in-{customer}", customer)
    outvoted, first, second = [await app.person(role) for role in ("lead", "admin", "lead")]
    await app.sql("UPDATE people SET name = 'Signed another sum' WHERE id = %s", outvoted.id)
    ticket = await desk.manual.ask(COMPLAINT, customer)
    await approved(desk, ticket, outvoted)
    await approved(desk, ticket, first, amount="300.00")
    await desk.manual.conclude(await approved(desk, ticket, second))

    (row,) = await rows_for(app.owner, customer)
    (paid,) = await app.sql("SELECT reference FROM actions WHERE customer_id = %s", customer)
    told = {
        "kind": "refund",
        "customer": "'=HYPERLINK(\"x\");'@Zoë",
        "invoice": "'+LM-7",
        "amount": "300.00",
        "currency": "USD",
        "reason": "Double charge",
        "approvers": "The admin, The lead",
        "reference": paid["reference"],
        "executor": "ledger",
        "ticket_number": str(ticket["number"]),
    }
    assert {name: row[name] for name in told} == told
    assert "It repeats charge" in row["details"]

    (await app.owner.post("erasure", customer_id=customer)).raise_for_status()
    erased = {"customer": "[erased]", "invoice": f"in-{customer}", "details": ""}
    assert await rows_for(app.owner, customer) == [row | erased]


async def test_each_payment_under_one_signature_has_a_row_and_a_reversal_is_negative(desk):
    customer = await desk.app.customer(*charged_twice())
    then = [{"action": "credit", "amount": "5.00"}, {"action": "suspend"}]
    ticket = await proposed(desk, customer, action="refund", charge_id=f"{customer}-again", then=then)
    assert (await desk.manual.conclude(await approved(desk, ticket)))["status"] == "executed"
    credit = await reversed_in_part(desk, ticket, "2.00")

    rows = await rows_for(desk.app.owner, customer)
    assert [(row["kind"], row["amount"], row["reverts_action_id"], row["approvers"]) for row in rows] == [
        ("refund", "40.00", "", "owner"),
        ("credit", "5.00", "", "owner"),
        ("credit_reversal", "-2.00", credit, "owner"),
    ]
    assert rows[1]["reason"] == "Goodwill credit"


async def happen(desk, fate, currency, amount):
    """Returns the customer, and the amounts that their rows must have."""
    app, manual = desk.app, desk.manual
    customer = await app.customer(charge("paid", AMOUNTS[currency][0], currency=currency))
    if fate == "reversed":
        ticket = await proposed(desk, customer := await app.customer(charge("paid")), action="credit", amount="9.00")
        await manual.conclude(await approved(desk, ticket))
        await reversed_in_part(desk, ticket, "0.99")
        return customer, ["9.00", "-0.99"]
    (await app.owner.post("modes", shadow=fate == "shadow")).raise_for_status()
    ticket = await proposed(desk, customer, action="refund", charge_id=f"{customer}-paid", amount=amount)
    ticket = await approved(desk, ticket, decision="deny" if fate == "denied" else "approve")
    (await app.owner.post("modes", shadow=False)).raise_for_status()
    if fate == "voided":
        await app.sql("UPDATE billing SET status = 'disputed' WHERE customer_id = %s", customer)
    if fate not in ("unsent", "denied", "shadow"):
        await manual.conclude(ticket)
    if fate == "returned":
        async with manual.executor.connection() as conn:
            (done,) = await actions.of_proposal(conn, ticket["proposal"]["id"])
            await actions.move(conn, done, "fail_late")
    if fate == "erased":
        (await app.owner.post("erasure", customer_id=customer)).raise_for_status()
    return customer, [amount] if fate in ("paid", "erased") else []


@pytest.mark.parametrize("seed", [1])
async def test_the_rows_add_up_to_the_screen_in_each_currency_and_period(desk, seed):
    chance, app = random.Random(seed), desk.app
    await desk.enact("[refunds]", RATES)
    fates = ["erased", "reversed", "denied", "shadow", "unsent", "voided", "returned"]
    cases = [(fate, chance.choice(list(AMOUNTS))) for fate in fates] + [("paid", each) for each in [*AMOUNTS] * 2]
    chance.shuffle(cases)
    expected = dict([await happen(desk, fate, each, chance.choice(AMOUNTS[each])) for fate, each in cases])
    # To the first moment of a period, or the last before it.
    for customer in expected:
        await app.sql(
            """UPDATE actions SET finished_at = %s - %s * interval '1 microsecond'
               WHERE customer_id = %s AND kind <> 'credit_reversal' AND state = 'done'""",
            *(start_of_period(chance.choice((1, 7, 30))), chance.randrange(2), customer),
        )

    for days in (1, 7, 30, 90):
        rows, sums = await exported(app.owner, days), Counter()
        for row in rows:
            sums[row["currency"]] += Decimal(row["amount"])
        totals = (await app.owner.read("insights", days=days))["totals"]
        assert {currency: str(net) for currency, net in sums.items()} == {row["currency"]: row["net"] for row in totals}
    assert {each: [row["amount"] for row in rows if row["customer_id"] == each] for each in expected} == expected

    in_pairs = export_payments(desk.watch.pool.connection, start_of_period(90), batch_rows=2)
    assert (
        "".join([each async for each in in_pairs]).encode() == (await app.owner.get("insights/export", days=90)).content
    )
