"""A refund goes through a credit note where its charge paid an invoice."""

import pytest

from countersign.domain.actions.refund import Refund
from countersign.domain.invoices import Part
from tests.builders import usd
from tests.domain.subscribed import lines
from tests.stripe_executor.shop import moment


def billed(shop):
    """Four seats and an add-on, at half price and with 20% tax: 36.00 and 5.40."""
    made = shop.subscribe("terrain", percent=50, tax_rates=[shop.stripe.add_tax_rate(20)["id"]])
    invoice = shop.stripe.invoices[made["latest_invoice"]]
    return invoice, shop.stripe.charges_of(invoice["id"])[0]["id"]


def refund(shop, charge, amount="41.40", part=None, **fields):
    return shop.order(Refund(amount=usd(amount), charge_id=charge, part=part), charge_id=charge, **fields)


def made(shop):
    """The credit notes' totals, and the refunds' amounts."""
    stripe = shop.stripe
    return [note["total"] for note in stripe.credit_notes.values()], [r["amount"] for r in stripe.refunds.values()]


@pytest.mark.parametrize("fault", ["none", "drop", "error_after", "hang_up", "busy"])
async def test_one_note_and_one_refund_are_made_whatever_the_fault(shop, fault):
    invoice, charge = billed(shop)
    order = refund(shop, charge, "10.00")
    shop.stripe.faults.append(fault)
    await shop.executor.send(order)
    assert (await shop.executor.look(order)).result == ("no_effect" if fault in ("hang_up", "busy") else "done")
    shop.stripe.keys.clear()
    outcome = await shop.executor.send(order)
    assert (outcome.result, [outcome.reference], made(shop)) == ("done", [*shop.stripe.refunds], ([1000], [1000]))
    assert invoice["post_payment_credit_notes_amount"] == 1000
    paid = [(each.action_id, each.reference) async for each in shop.executor.refunds_since(moment(shop.now))]
    assert paid == [(order.id, outcome.reference)]


@pytest.mark.parametrize("credited_by_amount", [False, True])
async def test_some_units_of_a_line_are_credited_on_that_line_with_their_tax(shop, credited_by_amount):
    invoice, charge = billed(shop)
    seats = invoice["lines"][0]["id"]
    if credited_by_amount:
        earlier = {"type": "invoice_line_item", "invoice_line_item": seats, "amount": 100}
        shop.stripe.add_credit_note(invoice["id"], lines=[earlier], credit_amount=60)
    await shop.executor.send(refund(shop, charge, "18.00", lines((seats, 2))))
    (line,) = [*shop.stripe.credit_notes.values()][-1]["lines"]
    assert (line["invoice_line_item"], line["amount"], line["taxes"][0]["amount"]) == (seats, 3000, 300)
    assert made(shop)[1] == [1800]


@pytest.mark.parametrize("part", ["tax", "lowered", "unknown"])
async def test_a_part_that_no_line_adds_up_to_is_credited_as_an_amount(shop, part):
    invoice, charge = billed(shop)
    parts = {"tax": Part(tax=True), "lowered": lines((invoice["lines"][0]["id"], 2)), "unknown": lines("row-7")}
    await shop.executor.send(refund(shop, charge, "6.90", parts[part]))
    assert made(shop) == ([690], [690])


@pytest.mark.parametrize(
    ("more", "is_remarked"),
    [({}, False), ({"invoices": "read"}, True), ({"invoices": "read", "credit_notes": "read"}, True)],
)
async def test_a_key_that_cannot_make_a_note_makes_a_plain_refund(shop, more, is_remarked):
    order = refund(shop, billed(shop)[1])
    shop.stripe.permissions = {"charges": "write"} | more
    outcome = await shop.executor.send(order)
    assert (outcome.result, "No credit note" in str(outcome.problem)) == ("done", is_remarked)
    assert ((await shop.executor.send(order)).reference, made(shop)) == (outcome.reference, ([], [4140]))


async def test_a_note_is_not_paid_again_by_a_key_that_can_no_longer_see_it(shop):
    order = refund(shop, billed(shop)[1], "10.00")
    shop.stripe.faults.append("drop")
    await shop.executor.send(order)
    shop.stripe.permissions = {"charges": "write"}
    shop.stripe.keys.clear()
    assert ((await shop.executor.send(order)).result, made(shop)) == ("undecided", ([1000], [1000]))


@pytest.mark.parametrize("how", ["credit_amount", "out_of_band_amount"])
async def test_what_a_note_has_already_returned_is_not_refunded(shop, how):
    invoice, charge = billed(shop)
    shop.stripe.add_credit_note(invoice["id"], 4140, **{how: 4140})
    assert "left to credit" in await shop.refusal(refund(shop, charge))


async def test_the_second_payment_of_one_invoice_goes_back_without_a_note(shop):
    again = shop.stripe.pay_invoice(billed(shop)[0]["id"])
    assert (await shop.executor.send(refund(shop, again["id"]))).result == "done"
    assert (made(shop), again["refunded"]) == (([], [4140]), True)


async def test_a_notes_refund_is_watched_and_once_it_has_failed_is_paid_without_a_second_note(shop):
    charge = billed(shop)[1]
    order = refund(shop, charge)
    shop.stripe.refund_status = "pending"
    outcome = await shop.executor.send(order)
    shop.stripe.settle_refund(outcome.reference, "failed")
    assert (outcome.result, (await shop.executor.look(order)).result) == ("pending", "failed")
    await shop.executor.send(refund(shop, charge))
    assert made(shop) == ([4140], [4140, 4140])


@pytest.mark.parametrize("status", ["won", "lost", "needs_response", "warning_needs_response"])
async def test_a_disputed_charge_is_refunded_only_once_the_dispute_is_won(shop, status):
    charge = billed(shop)[1]
    shop.stripe.add_dispute(charge, status)
    assert (await shop.executor.send(refund(shop, charge))).result == ("done" if status == "won" else "failed")


async def test_an_old_charge_with_no_payment_intent_is_noted_on_the_invoice_that_we_know(shop):
    invoice, charge = billed(shop)
    shop.stripe.charges[charge]["payment_intent"] = None
    await shop.executor.send(refund(shop, charge, invoice_id=invoice["id"]))
    assert made(shop) == ([4140], [4140])
