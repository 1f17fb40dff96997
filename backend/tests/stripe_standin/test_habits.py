"""The stand-in has the habits that would catch a careless caller out."""

import pytest
import stripe as sdk

from standins.stripe import DAY


def subscribed(stripe, **fields):
    price = stripe.add_price("Team", 1500)["id"]
    return stripe.add_subscription(stripe.add_customer()["id"], (price, 4), start=stripe.now() - 10 * DAY, **fields)


def test_an_item_without_its_id_is_added_and_a_price_without_its_quantity_resets_it(stripe, api):
    made, dearer, extra = subscribed(stripe), stripe.add_price("Scale", 2500), stripe.add_price("Payroll", 4900)
    items = [{"id": made["items"][0]["id"], "price": dearer["id"]}, {"price": extra["id"], "quantity": 2}]
    api.subscriptions.update(made["id"], {"items": items})
    assert [(item["price"], item["quantity"]) for item in made["items"]] == [(dearer["id"], 1), (extra["id"], 2)]


@pytest.mark.parametrize(("mode", "charges"), [("classic", 2), ("flexible", 1)])
def test_classic_mode_charges_at_once_for_a_new_interval(stripe, api, mode, charges):
    made, yearly = subscribed(stripe, mode=mode), stripe.add_price("Team", 15000, "year")["id"]
    api.subscriptions.update(made["id"], {"items": [{"id": made["items"][0]["id"], "price": yearly, "quantity": 4}]})
    assert len(stripe.charges) == charges


def test_a_preview_changes_nothing_and_its_total_has_the_next_renewal(stripe, api):
    made = subscribed(stripe)
    (item,) = made["items"]
    halfway = (item["current_period_start"] + item["current_period_end"]) // 2
    details = {"items": [{"id": item["id"], "quantity": 6}], "proration_date": halfway}
    preview = api.invoices.create_preview({"subscription": made["id"], "subscription_details": details})
    assert [line.amount for line in preview.lines] == [-3000, 4500, 9000]
    assert (stripe.renew(made["id"])["total"], item["quantity"]) == (6000, 4)


def test_a_schedule_erases_what_a_phase_leaves_out_and_blocks_cancelling(stripe, api):
    made = subscribed(stripe, coupon=stripe.add_coupon(50)["id"], tax_rates=[stripe.add_tax_rate(20)["id"]])
    with pytest.raises(sdk.InvalidRequestError):
        api.subscription_schedules.create({"from_subscription": made["id"], "metadata": {"by": "us"}})
    schedule = api.subscription_schedules.create({"from_subscription": made["id"]})
    bare = schedule.current_phase.to_dict() | {"items": [{"price": made["items"][0]["price"]}]}
    api.subscription_schedules.update(schedule.id, {"phases": [bare]})
    assert (made["discounts"], made["default_tax_rates"], made["items"][0]["quantity"]) == ([], [], 1)
    with pytest.raises(sdk.InvalidRequestError):
        api.subscriptions.update(made["id"], {"cancel_at_period_end": True})
    api.subscription_schedules.cancel(schedule.id)
    assert made["status"] == "canceled"


def test_a_cancelled_subscription_is_listed_only_on_request_and_cannot_be_cancelled_again(stripe, api):
    made = api.subscriptions.cancel(subscribed(stripe)["id"], options={"idempotency_key": "one"})
    assert [len(api.subscriptions.list(only).data) for only in ({}, {"status": "all"})] == [0, 1]
    with pytest.raises(sdk.InvalidRequestError):
        api.subscriptions.cancel(made.id, options={"idempotency_key": "one"})


def test_an_embedded_list_is_cut_short_and_reads_are_counted(stripe, api):
    bill = stripe.add_invoice(stripe.add_customer()["id"], *[(f"Day {n}", 100) for n in range(25)])
    lines = api.invoices.retrieve(bill["id"]).lines
    assert (len(lines.data), lines.has_more) == (10, True)
    assert len(list(api.invoices.line_items.list(bill["id"]).auto_paging_iter())) == 25
    assert stripe.reads == 4


def test_a_restricted_key_is_refused_before_the_object_is_looked_for_and_for_what_it_expands(stripe, api):
    stripe.permissions = {"customers": "read", "subscriptions": "read"}
    assert api.customers.list({"expand": ["data.subscriptions"]}).data == []
    with pytest.raises(sdk.PermissionError):
        api.subscriptions.update("sub_none")
    with pytest.raises(sdk.PermissionError):
        api.subscriptions.list({"expand": ["data.latest_invoice"]})


def test_a_plain_refund_lowers_what_a_credit_note_can_return_unless_it_is_linked(stripe, api):
    bill = stripe.add_invoice(stripe.add_customer()["id"], ("Training", 9000))
    refund = stripe.add_refund(stripe.charges_of(bill["id"])[0]["id"], 9000)
    with pytest.raises(sdk.InvalidRequestError):
        api.credit_notes.create({"invoice": bill["id"], "amount": 9000, "credit_amount": 9000})
    api.credit_notes.create({"invoice": bill["id"], "amount": 9000, "refunds": [{"refund": refund["id"]}]})
    assert (bill["post_payment_credit_notes_amount"], len(stripe.refunds)) == (9000, 1)


def test_an_event_names_the_key_of_its_request_and_lapses(stripe, api):
    api.subscriptions.update(subscribed(stripe)["id"], {"cancel_at_period_end": True}, {"idempotency_key": "ours"})
    (event,) = api.events.list({"types": ["customer.subscription.updated"]}).data
    assert event.request.idempotency_key == "ours"
    stripe.ahead = 31 * DAY
    assert api.events.list().data == []
