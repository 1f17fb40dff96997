"""Preflight names what the key lacks, and a key with just what it names can do everything."""

import re

import pytest

from countersign.domain.actions.cancel import Cancel
from countersign.domain.actions.extend_trial import ExtendTrial
from countersign.domain.actions.refund import Refund
from countersign.domain.actions.subscription_change import SubscriptionChange as Change
from countersign.execution.executors import INVOICES
from tests.builders import usd


async def grant_what_is_named(shop, uses):
    shop.stripe.permissions = {}
    named = re.findall(r"[:,] ([\w ]+) \((\w+)\)", await shop.executor.probe(uses))
    shop.stripe.permissions = {name.split(" and ")[0].lower().replace(" ", "_"): access for name, access in named}
    assert await shop.executor.probe(uses) is None


@pytest.mark.parametrize(
    ("uses", "lacking"),
    [
        ({"refund"}, "Charges and Refunds (write)"),
        ({"credit", INVOICES}, "Customers (write)"),
        ({"refund", INVOICES}, "Charges and Refunds (write), Credit notes (write)"),
        ({"cancel", "extend_trial"}, "Subscriptions (write)"),
    ],
)
async def test_a_key_that_only_reads_is_told_what_it_must_write(shop, uses, lacking):
    shop.subscribe()
    before = shop.snapshot()
    assert (await shop.executor.probe(uses), shop.snapshot(), shop.stripe.balance_transactions) == (None, before, {})
    readable = "charges customers subscriptions products invoices credit_notes disputes".split()
    shop.stripe.permissions = dict.fromkeys(readable, "read")
    assert await shop.executor.probe(uses) == f"The key lacks these permissions: {lacking}."


@pytest.mark.parametrize(
    "action",
    [Cancel("terrain"), ExtendTrial("s", 3), Change("s", "agency"), Change("s", "studio", when="period_end")],
    ids=str,
)
async def test_what_it_names_is_enough_for_a_subscription(shop, action):
    shop.subscribe("terrain", percent=20, trial_days=14)
    await grant_what_is_named(shop, {action.kind})
    await shop.do(action)


async def test_what_it_names_is_enough_for_a_credit_note(shop):
    charge = shop.stripe.charges_of(shop.subscribe()["latest_invoice"])[0]["id"]
    await grant_what_is_named(shop, {"refund", INVOICES})
    await shop.do(Refund(amount=usd("60.00"), charge_id=charge), charge_id=charge)
    assert len(shop.stripe.credit_notes) == 1
