"""After the first pass, Stripe's events say whom to read, so that reads stay within Stripe's ration."""

import pytest

from countersign.company.files.source_file import parse_source
from countersign.company.sources.passes import run_pass
from countersign.company.sources.systems import Systems
from countersign.postgres.pools import connect
from standins.stripe import DAY
from tests.stripe_company import JOINED, NARROW_KEY, STRIPE_ALONE, stripe_company

ONE_LOOK, ONE_CUSTOMER = 1, 4


@pytest.fixture(scope="module")
async def shared(new_database, tmp_path_factory):
    async with stripe_company(new_database, tmp_path_factory.mktemp("company"), JOINED) as company:
        yield company


@pytest.fixture
async def company(shared):
    return await shared.emptied()


async def subscribers(company, count):
    """After the first pass. Each is an account's id, its Stripe id and its subscription's."""
    price, found = company.stripe.add_price("Maps", 4000, lookup_key="studio")["id"], []
    company.stripe.keeps_events = False
    for _ in range(count):
        customer, at_stripe = await company.account()
        found.append((customer, at_stripe, company.subscribe(at_stripe, price)["id"]))
    company.stripe.keeps_events = True
    await company.next_pass()
    return found


def read_everything(company):
    return "GET /v1/customers" in company.stripe.requests


async def test_the_first_pass_reads_by_the_hundred_and_later_ones_only_who_has_changed(company):
    (customer, _, subscription), *_ = await subscribers(company, 120)
    # Two pages each of customers, subscriptions, charges and invoices, and one each of credit notes and events.
    assert company.stripe.reads == 10
    assert await company.next_pass() == ONE_LOOK
    company.stripe.renew(subscription)
    assert await company.next_pass() == ONE_LOOK + ONE_CUSTOMER
    assert len(await company.ledger(customer)) == 2
    assert [await company.next_pass() for _ in range(2)] == [ONE_LOOK, ONE_LOOK]

    for each in list(company.stripe.customers.values()):
        company.stripe.edit(each, description="Moved")
    assert await company.next_pass() < 20
    assert read_everything(company)


async def test_an_event_that_is_listed_late_is_not_missed_and_its_payload_is_not_believed(company):
    ((early, early_id, _), (_, other_id, _)), stripe = await subscribers(company, 2), company.stripe
    charge = stripe.add_charge(early_id, 700, status="pending")
    _, late = stripe.events.popitem()
    charge["status"] = "succeeded"
    stripe.add_charge(other_id, 800)
    await company.next_pass()
    assert charge["id"] not in await company.ledger(early)
    stripe.events[late["id"]] = late | {"created": late["created"] - 60}
    stripe.events["evt_repeat"] = late | {"id": "evt_repeat", "created": late["created"] - 60}
    assert await company.next_pass() == ONE_LOOK + ONE_CUSTOMER
    assert (await company.ledger(early))[charge["id"]][1] == "completed"


async def test_an_event_that_names_only_a_charge_finds_its_customer(company):
    ((customer, at_stripe, _),), stripe = await subscribers(company, 1), company.stripe
    charge = stripe.add_charge(at_stripe, 900)["id"]
    dispute = stripe.add_dispute(charge)["id"]
    await company.next_pass()
    assert (await company.ledger(customer))[charge][1] == "disputed"
    stripe.settle_dispute(dispute, "won")
    await company.next_pass()
    assert (await company.ledger(customer))[charge][1] == "completed"


async def test_events_are_kept_until_their_customers_are_written(company):
    ((customer, at_stripe, _),), stripe = await subscribers(company, 1), company.stripe
    charge = stripe.add_charge(at_stripe, 900)["id"]
    stripe.permissions = {"events": "read"}
    await company.next_pass()
    assert await company.app.sql("SELECT failed FROM mirror") == [{"failed": True}]
    stripe.permissions = None
    assert await company.next_pass() == ONE_LOOK + ONE_CUSTOMER
    assert charge in await company.ledger(customer)


async def test_everything_is_read_again_once_events_may_have_lapsed(company):
    ((customer, at_stripe, _),), stripe = await subscribers(company, 1), company.stripe
    charge = stripe.add_charge(at_stripe, 900)["id"]
    stripe.ahead = 31 * DAY
    await company.next_pass("31 days")
    assert charge in await company.ledger(customer)
    assert await company.next_pass() == ONE_LOOK


async def test_the_database_is_still_read_each_time_and_stripe_only_for_a_new_stripe_id(company):
    ((renamed, _, _), (moved, _, _)), stripe = await subscribers(company, 2), company.stripe
    stripe.keeps_events = False
    charges = [stripe.add_charge(stripe.add_customer()["id"], 900) for _ in range(2)]
    before = await company.ledger(renamed)
    await company.theirs.sql("UPDATE accounts SET holder = 'New Name' WHERE no = %s", int(renamed))
    await company.theirs.sql("UPDATE accounts SET stripe = %s WHERE no = %s", charges[0]["customer"], int(moved))
    new, free = await company.theirs.account(stripe=charges[1]["customer"]), await company.theirs.account()
    assert await company.next_pass() == ONE_LOOK + 2 * ONE_CUSTOMER
    names = await company.app.sql("SELECT name FROM customers WHERE id IN (%s, %s) ORDER BY name", renamed, free)
    assert [row["name"] for row in names] == ["New Name", "Some Body"]
    assert await company.ledger(renamed) == before != {}
    assert [list(await company.ledger(each)) for each in (moved, new)] == [[charge["id"]] for charge in charges]


async def test_a_problem_at_stripe_stays_until_stripe_is_read_and_one_is_tried_each_pass(company):
    for number in range(3):
        await company.theirs.account(stripe=f"cus_unknown{number}")
    await company.next_pass()
    troubled = "SELECT FROM mirrored_customers WHERE problem IS NOT NULL AND NOT gone"
    assert await company.next_pass() == ONE_LOOK + 1
    assert len(await company.app.sql(troubled)) == 3
    company.stripe.keeps_events = False
    for number in range(3):
        company.stripe.add_customer(f"cus_unknown{number}")
    for left in (2, 1, 0):
        await company.next_pass()
        assert len(await company.app.sql(troubled)) == left
    assert await company.app.sql("SELECT problem FROM connections WHERE name = 'source'") == [{"problem": None}]


async def test_a_key_that_may_not_read_events_reads_everything_only_as_often_as_the_ration_allows(company):
    company.stripe.permissions = NARROW_KEY
    ((customer, at_stripe, _),) = await subscribers(company, 1)
    for _ in range(30):
        company.stripe.add_balance_transaction(company.stripe.add_customer()["id"], -100)
    await company.sync()
    charge = company.stripe.add_charge(at_stripe, 900)["id"]
    a_day = [await company.next_pass() for _ in range(24)]
    assert 0 < 30 * sum(a_day) <= 5_000 < 30 * 24 * max(a_day)
    assert charge in await company.ledger(customer)


@pytest.mark.parametrize("contacts", [False, True])
async def test_customers_from_stripe_come_change_and_go_by_events(company, contacts):
    select = f"SELECT 'cus_stays{contacts}' AS customer_id, mail AS email FROM accounts"
    source = parse_source(STRIPE_ALONE + (f'[postgres]\ncontacts = "{select}"' if contacts else ""))
    systems, stripe = Systems(source, (await company.mirror.systems()).policy, company.mirror.settings), company.stripe

    async def listed():
        async with await connect(company.app.roles.executor) as conn:
            await run_pass(conn, systems, everything=False)
        query = """SELECT name, monthly_minor, (SELECT count(*) FROM contacts WHERE customer_id = c.id) FROM customers c
                   JOIN mirrored_customers ON customer_id = id WHERE NOT gone ORDER BY name"""
        return [tuple(row.values()) for row in await company.app.sql(query)]

    stripe.add_customer(f"cus_stays{contacts}", name="Stays", metadata={"monthly_amount": "12.50"})
    leaves = stripe.add_customer(name="Leaves")["id"]
    assert await listed() == [("Leaves", None, 0), ("Stays", 1250, 0)]
    stripe.requests.clear()
    stripe.delete_customer(leaves)
    stripe.add_customer(name="Arrives")
    await company.theirs.account(mail="colleague@stays.example")
    assert await listed() == [("Arrives", None, 0), ("Stays", 1250, int(contacts))]
    # As an action does. Stripe has the last word, though it raises no event.
    await company.app.sql("UPDATE customers SET monthly_minor = 1 WHERE name = 'Stays'")
    assert (await listed())[1][:2] == ("Stays", 1250)
    assert not read_everything(company)
