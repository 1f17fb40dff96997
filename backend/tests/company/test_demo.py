"""What a newcomer first sees."""

import json
import shutil

import pytest

from countersign.cli import wiring
from countersign.resources import DEMO_COMPANY
from tests.service import running

INBOX = {each["subject"]: each for each in map(json.loads, (DEMO_COMPANY / "inbox.jsonl").read_bytes().splitlines())}


@pytest.fixture(scope="module")
async def demo(new_database, engines):
    async with running(new_database(), DEMO_COMPANY, engines) as service:
        yield service


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("Charged twice this month", [("refund", "29.00", None)]),
        ("Forgot to cancel", [("cancel", None, "now"), ("refund", "98.28", None)]),
        ("Credit for the outage", [("credit", "19.75", None)]),
        ("Moving up to Grove", [("subscription_change", None, "now")]),
    ],
)
async def test_the_demo_opens_with_these_waiting(demo, subject, expected):
    ticket = await demo.owner.ask(**INBOX[subject])
    assert ticket["status"] == "awaiting_approval"
    assert [(each["action"], each["amount"], each["when"]) for each in ticket["proposal"]["actions"]] == expected


async def test_the_demo_answers_its_question_from_an_article(demo):
    ticket = await demo.owner.ask(**INBOX["Export link"])
    assert ticket["status"] == "resolved"
    assert "72 hours" in ticket["reply"]["text"]


async def test_a_demo_that_ran_without_subscriptions_gains_them_at_its_next_start(empty_database, tmp_path):
    added = shutil.ignore_patterns("subscriptions.csv", "invoice*.csv", "facts.csv")
    await wiring.prepare(
        empty_database, wiring.Company.read(shutil.copytree(DEMO_COMPANY, tmp_path / "a", ignore=added))
    )
    async with running(empty_database, DEMO_COMPANY) as service:
        customer = await service.owner.read("customers/C-1062")
    assert [(each["plan"], each["quantity"]) for each in customer["subscriptions"]] == [
        ("orchard", 8),
        ("signatures", 1),
    ]
    assert len(customer["invoices"]) == 3
