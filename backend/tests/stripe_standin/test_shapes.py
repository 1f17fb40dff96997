"""Every field that the stand-in gives, and every parameter that it takes, is one that the installed SDK has."""

from typing import ForwardRef, Literal, Union, get_args, get_origin

import pytest
import stripe as sdk

from standins.stripe import DAY

CLASSES = {
    kind.OBJECT_NAME: kind
    for name in """Charge Coupon CreditNote CreditNoteLineItem Customer CustomerBalanceTransaction Discount Dispute
    Event Invoice InvoiceLineItem InvoicePayment PaymentIntent Plan Price Product Refund Subscription SubscriptionItem
    SubscriptionSchedule TaxRate""".split()
    if (kind := getattr(sdk, name))
}


def misfits(value, kind, path, seen):
    kind = ForwardRef(kind) if isinstance(kind, str) else kind
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Union:
        # Beside a list of words, `str` only stands for those that a later version may add.
        has_words = any(get_origin(each) is Literal for each in inner)
        tries = [misfits(value, each, path, seen) for each in inner if not (has_words and each is str)]
        return [] if [] in tries else max(tries, key=lambda found: len(found[0]))
    if isinstance(value, list) and origin is list:
        return [found for each in value for found in misfits(each, inner[0], f"{path}[]", seen)]
    if not isinstance(value, dict):
        fits = value in inner if origin is Literal else type(value) in (kind, int if kind is float else None)
        return [] if fits else [f"{path}={value!r}"]
    if origin is sdk.ListObject:
        return misfits(value["data"], list[inner[0]], path, seen)
    if origin and origin.__name__ == "UntypedStripeObject":
        return misfits(value, CLASSES[value["object"]], path, seen) if "object" in value else []
    if isinstance(kind, ForwardRef) and (named := CLASSES.get(value.get("object"))):
        kind = named if kind.__forward_arg__.removesuffix("Resource") == named.__name__ else None
    if not (isinstance(kind, type) and issubclass(kind, sdk.StripeObject)):
        return [f"{path}={{}}"]
    seen.add(kind)
    fields = {name: each for name, each in kind.__annotations__.items() if name.islower() and name[0] != "_"}
    required = {name for name, each in fields.items() if type(None) not in get_args(each)}
    return [
        *(f"{path}.{name} is unknown" for name in value.keys() - fields.keys()),
        *(f"{path}.{name} is missing" for name in required - value.keys()),
        *(
            m
            for name in value.keys() & fields.keys()
            for m in misfits(value[name], fields[name], f"{path}.{name}", seen)
        ),
    ]


def a_little_of_everything(stripe):
    customer, other = stripe.add_customer(name="Ines")["id"], stripe.add_customer()["id"]
    seats, yearly = stripe.add_price("Team", 1500)["id"], stripe.add_price("Team", 15000, "year")["id"]
    extras = [stripe.add_price("Calls", None, usage_type="metered")["id"], stripe.add_price("Payroll", 4900)["id"]]
    half, rate = stripe.add_coupon(50)["id"], stripe.add_tax_rate(20)["id"]
    stripe.discount_customer(other, half)
    start = stripe.now() - 10 * DAY
    made = stripe.add_subscription(customer, (seats, 5), *extras, start=start, coupon=half, tax_rates=[rate])
    stripe.discount_item(made["id"], 2, stripe.add_coupon(amount_off=500, currency="usd")["id"])
    stripe.update_subscription(made["id"], items=[{"id": made["items"][0]["id"], "quantity": 7}])
    stripe.add_schedule(made["id"], (yearly, 7))
    bill = stripe.renew(made["id"])
    line = {"type": "invoice_line_item", "invoice_line_item": bill["lines"][-1]["id"], "quantity": 1}
    stripe.add_credit_note(bill["id"], lines=[line], refund_amount=8000, credit_amount=1000)
    stripe.add_credit_note(bill["id"], 100, out_of_band_amount=100)
    stripe.settle_dispute(stripe.add_dispute(stripe.charges_of(bill["id"])[0]["id"])["id"], "won")
    stripe.settle_refund(next(iter(stripe.refunds)), "failed", failure_reason="declined")
    stripe.release_hold(stripe.add_hold(customer, 300)["id"])
    stripe.declining.add(other)
    trial = stripe.add_subscription(other, seats, trial_days=14)["id"]
    unpaid = stripe.renew(trial)["id"]
    stripe.void_credit_note(stripe.add_credit_note(unpaid, 100)["id"])
    stripe.close_invoice(unpaid, "void")
    stripe.update_subscription(trial, cancel_at_period_end=True, pause_collection={"behavior": "void"})
    stripe.cancel_subscription(trial)
    stripe.add_invoice(other, ("Training", 9000), tax_rates=[stripe.add_tax_rate(19, inclusive=True)["id"]])
    return customer, made["id"]


def test_every_field_is_one_that_the_sdk_has_with_its_type(stripe, api):
    customer, subscription = a_little_of_everything(stripe)
    expanding = {
        api.customers: ["data.subscriptions"],
        api.charges: ["data.refunds", "data.payment_intent"],
        api.invoices: ["data.payments", "data.discounts.source.coupon"],
        api.prices: ["data.product"],
        api.credit_notes: ["data.refunds.refund", "data.customer_balance_transaction"],
        api.invoice_payments: ["data.payment.payment_intent.latest_charge"],
        api.subscriptions: ["data.schedule", "data.latest_invoice", "data.items.data.discounts"],
        api.subscription_schedules: [],
        api.disputes: [],
        api.events: [],
    }
    pages = [service.list({"expand": paths}) for service, paths in expanding.items()]
    given = [
        each for page in (*pages, api.customers.balance_transactions.list(customer)) for each in page.auto_paging_iter()
    ]
    given.append(api.invoices.create_preview({"subscription": subscription}))
    seen = set()
    assert {found for each in given for found in misfits(each.to_dict(), type(each), each.object, seen)} == set()
    assert seen >= set(CLASSES.values())


def test_a_wrong_shape_would_be_noticed(stripe):
    charge = stripe.add_charge("cus_1", 100, invoice="in_1", status="paid")
    del charge["captured"]
    assert sorted(misfits(charge, sdk.Charge, "charge", set())) == [
        "charge.captured is missing",
        "charge.invoice is unknown",
        "charge.status='paid'",
    ]


@pytest.mark.parametrize(
    "params",
    [
        {"prorate": True},
        {"billing_cycle_anchor": "now"},
        {"proration_behavior": "sometimes"},
        {"items": [{"quantity": "some"}]},
        {"items": [{"seats": 3}]},
    ],
)
def test_a_parameter_that_the_sdk_does_not_have_is_refused_so_every_test_checks_what_we_send(stripe, api, params):
    made = stripe.add_subscription(stripe.add_customer()["id"], stripe.add_price("Team", 1500)["id"])
    with pytest.raises(sdk.InvalidRequestError, match=r"Invalid|unknown parameter"):
        api.subscriptions.update(made["id"], params)
