"""Subscriptions, invoices, lines and facts from a company's own database."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

import pytest

from countersign.company.accounts import read_facts
from countersign.company.files.source_file import parse_source
from countersign.company.sources import refreshing, writing
from countersign.company.sources.passes import run_pass
from countersign.company.sources.refresher import SourceDown
from countersign.company.sources.snapshots import Reader
from countersign.company.sources.systems import Systems
from countersign.domain.invoices import LineUnits, Part
from countersign.domain.ledger import AccountFact
from countersign.evals.preflight.sources import check_sources
from countersign.jobs.mirroring import Mirror
from countersign.postgres.pools import Pool, open_pool
from tests.builders import POLICY_TEXT
from tests.erased import erase, places_of
from tests.service import Service, running
from tests.their_database import CUSTOMERS, SOURCE, WITH_SUBSCRIPTIONS, Theirs, their_database

FEWER_SEATS = {"plan": "studio", "quantity": 2, "interval": "month", "unit_minor": 4000}
FROM_STRIPE = f"{CUSTOMERS}[stripe]\nbilling = true"


@dataclass(frozen=True)
class Company:
    app: Service
    theirs: Theirs
    pool: Pool
    systems: Systems

    def reading(self, source):
        return replace(self, systems=replace(self.systems, source=parse_source(source)))

    async def sync(self):
        async with self.pool.connection() as conn:
            return await run_pass(conn, self.systems)

    async def refresh(self, customer):
        await refreshing.refresh(self.pool, self.systems, customer)

    async def hand_over(self, customer, **rows):
        """As a reader of Stripe does."""
        account = {"id": customer, "name": "Some Body", "email": "", "plan": "studio", "status": "active"}
        snapshot = Reader(self.systems.source, self.systems.policy).snapshot(customer, {"customers": [account], **rows})
        async with self.pool.connection() as conn:
            await writing.write_whether_it_lists_subscriptions(conn, self.systems.source)
            assert await writing.write_customers(conn, [snapshot], await writing.clock(conn), fresh=True) == {}

    async def facts(self, customer):
        return await read_facts(self.app.db, customer, self.systems.policy)

    async def sql(self, query, *params):
        return [tuple(row.values()) for row in await self.app.sql(query, *params)]

    async def subscriber(self):
        """With the subscription `s`, and invoice 1, which the charge `pay` paid."""
        customer = await self.theirs.account()
        await self.theirs.add("contracts", ref="s", account=customer, seats=5, price=40)
        await self.theirs.add("bills", no=1, account=customer, contract="s")
        await self.theirs.add("items", bill=1)
        await self.theirs.add("payments", ref="pay", account=customer, bill=1)
        await self.sync()
        return customer


@pytest.fixture(scope="module")
async def shared(new_database, tmp_path_factory):
    folder = tmp_path_factory.mktemp("company")
    (folder / "policy.toml").write_text(f'{POLICY_TEXT}\n[plans.archive]\nprice = "5.00"\naddon = true\n')
    (folder / "source.toml").write_text(WITH_SUBSCRIPTIONS)
    async with (
        running(new_database(), folder) as app,
        their_database(new_database()) as theirs,
        open_pool(app.roles.executor, size=2) as pool,
    ):
        yield Company(app, theirs, pool, await Mirror(pool, theirs.settings()).systems())


@pytest.fixture
async def company(shared):
    await shared.theirs.sql("TRUNCATE accounts, members, payments, outages, contracts, bills, items, remarks")
    await shared.app.sql(
        """DELETE FROM subscriptions; DELETE FROM invoices; DELETE FROM facts; DELETE FROM billing;
           UPDATE mirror SET fills = '{}'; UPDATE company SET lists_subscriptions = false"""
    )
    return shared


@pytest.mark.parametrize("way", ["pass", "fresh read"])
async def test_all_four_tables_reach_the_facts(company, way):
    theirs = company.theirs
    ana, other = await theirs.account(), await theirs.account()
    await theirs.add("contracts", ref="s", account=ana, term="annual", seats=6, price="399.50", off="12.5")
    await theirs.add("contracts", ref="a", account=ana, tier="Archive", under="s")
    await theirs.add("bills", no=1, account=ana, cents=4200, printed="R-7", contract="s", link="https://pay.example/7")
    await theirs.add("bills", no=2, account=other, cents=-500, link="javascript:alert(1)")
    for what, amount in (("plan", "40"), ("coupon", "-5.00"), ("VAT", "7")):
        await theirs.add("items", bill=1, what=what, amount=amount)
    await theirs.add("items", bill=2, what="proration", amount=-5)
    await theirs.add("payments", ref="pay", account=ana, cents=4200, bill=1)
    for about, said, shown in (("Region", "EU", "public"), ("Risk", "high", None), ("Tone", "curt", "all")):
        await theirs.add("remarks", account=ana, about=about, said=said, shown=shown)
    await theirs.add("outages", code="O-1", what="Down", since="2026-07-01 10:00Z", place="Region=EU")
    await theirs.add("outages", code="O-2", what="Down", since="2026-07-01 10:00Z", place="Europe")
    if way == "pass":
        await company.sync()
    else:
        await company.refresh(ana)
        await company.refresh(other)

    facts = await company.facts(ana)
    plan, add_on = facts.standing.subscriptions
    assert facts.lists_subscriptions
    assert (plan.item.plan, plan.item.interval, plan.price().minor) == ("studio", "year", 209738)
    assert (add_on.parent_id, add_on.item.quantity, add_on.price().minor) == ("s", 1, 500)
    invoice = facts.account.invoice_of(facts.account.charges[0])
    assert (invoice.number, invoice.subscription_id, invoice.url) == ("R-7", "s", "https://pay.example/7")
    assert [(line.kind, line.amount.minor) for line in invoice.lines] == [
        ("plan", 4000),
        ("discount", -500),
        ("tax", 700),
    ]
    assert facts.account.facts == (
        AccountFact("Region", "EU", True),
        AccountFact("Risk", "high"),
        AccountFact("Tone", "curt"),
    )
    assert [(each.id, each.only_for) for each in facts.incidents] == [("O-1", "Region=EU")]
    (credit,) = (await company.facts(other)).account.invoices
    assert (credit.total.minor, credit.url, len(credit.lines)) == (-500, None, 1)


async def test_a_role_follows_the_source_and_a_doubtful_one_is_the_least(company):
    customer = await company.theirs.account()
    for who, may in (("a", None), ("b", "Owner"), ("c", "boss"), ("d", "owner"), ("d", "member")):
        await company.theirs.add("members", account=customer, who=who, mail=f"{who}@x.example", may=may)
    roles = "SELECT role FROM contacts WHERE customer_id = %s ORDER BY name"
    await company.sync()
    assert await company.sql(roles, customer) == [("billing",), ("owner",), ("member",), ("member",)]
    await company.theirs.sql("UPDATE members SET may = 'member'")
    await company.sync()
    assert await company.sql(roles, customer) == [("member",)] * 4


async def test_changes_are_copied_and_what_vanishes_is_removed(company):
    customer = await company.subscriber()
    assert (await company.sync()).written == 0
    await company.theirs.sql("UPDATE items SET memo = 'Renamed'; UPDATE contracts SET seats = 9")
    await company.theirs.add("remarks", account=customer, about="Region", said="EU")
    await company.sync()
    facts = await company.facts(customer)
    assert (facts.standing.subscriptions[0].item.quantity, facts.account.invoices[0].lines[0].description) == (
        9,
        "Renamed",
    )
    await company.theirs.sql("TRUNCATE contracts, bills, remarks, payments")
    await company.sync()
    for table in ("subscriptions", "invoices", "invoice_lines", "facts"):
        assert await company.sql(f"TABLE {table}") == []


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("UPDATE items SET amount = 39", "invoice '1' add up to 39.00 USD, and its total is 40.00 USD"),
        ("UPDATE items SET what = 'gift'", "column kind: 'gift' is not a kind of line"),
        ("UPDATE items SET amount = 40.001", "finer than USD"),
        ("INSERT INTO items (no, bill, amount) SELECT no, 1, 0 FROM items", "Two lines of one invoice have the id"),
        ("INSERT INTO bills TABLE bills", "Two invoices have the id '1'"),
        ("INSERT INTO contracts TABLE contracts", "Two subscriptions have the id 's'"),
        ("UPDATE contracts SET tier = 'archive'", "'s' is an add-on with no plan"),
        ("UPDATE contracts SET under = 'gone'", "add-on to 'gone', which is not among this customer's plans"),
        ("UPDATE contracts SET under = 's'", "add-on to 's', which is not among this customer's plans"),
        ("UPDATE contracts SET term = 'week'", "Subscription 's', column interval"),
        ("UPDATE contracts SET until = since - interval '1 day'", "ends before it starts"),
        ("UPDATE contracts SET off = 101", "column discount_percent"),
        ("UPDATE contracts SET price = -1", "column unit_amount"),
        ("UPDATE contracts SET seats = 1.5", "column quantity"),
        ("UPDATE bills SET contract = 'other'", "is for subscription 'other', which is not among"),
        ("UPDATE payments SET bill = 2", "is for invoice '2', which is not among"),
    ],
)
async def test_rows_that_disagree_are_that_customers_problem_and_the_last_whole_ones_stay(company, damage, cause):
    customer, bystander = await company.subscriber(), await company.theirs.account()
    before = (await company.facts(customer)).account
    await company.theirs.sql(f"UPDATE payments SET cents = 1; {damage}")
    outcome = await company.sync()
    assert (outcome.unreadable, cause in outcome.first_problem) == (1, True)
    with pytest.raises(SourceDown, match=cause):
        await company.refresh(customer)
    await company.refresh(bystander)
    assert (await company.facts(customer)).account == before


async def test_an_id_stays_with_its_holder_until_they_give_it_up(company):
    holder, rival = await company.subscriber(), await company.theirs.account()
    await company.theirs.add("bills", no=1, account=rival)
    assert "Invoice '1' is also on another customer" in (await company.sync()).first_problem
    assert [len(each.lines) for each in (await company.facts(holder)).account.invoices] == [1]
    await company.theirs.sql("DELETE FROM accounts WHERE no = %s", holder)
    assert (await company.sync()).unreadable == 0
    assert [len(each.lines) for each in (await company.facts(rival)).account.invoices] == [1]


@pytest.mark.parametrize("change", ["quantity = 7", "status = 'cancelled'", "cancel_at = period_end"])
async def test_the_source_has_the_last_word_on_a_subscription(company, change):
    await company.subscriber()
    before = await company.sql("TABLE subscriptions")
    await company.sql(f"UPDATE subscriptions SET {change}")
    assert (await company.sync()).written == 1
    assert await company.sql("TABLE subscriptions") == before


@pytest.mark.parametrize(
    ("meanwhile", "waits"),
    [
        ("seats = seats", True),
        ("seats = 6", True),
        ("until = until + interval '5 days'", True),
        ("since = since - interval '30 days', until = since", True),
        ("seats = 2", False),
        ("state = 'cancelled'", False),
        ("since = until, until = until + interval '30 days'", False),
        ("since = since - interval '20 days', until = now()", False),
    ],
)
async def test_a_change_that_their_backend_accepted_waits_for_its_time(company, meanwhile, waits):
    customer = await company.subscriber()
    await company.sql("UPDATE subscriptions SET scheduled = %s", json.dumps(FEWER_SEATS))
    await company.theirs.sql(f"UPDATE contracts SET {meanwhile}")
    await company.sync()
    await company.refresh(customer)
    assert await company.sql("SELECT scheduled FROM subscriptions") == [(FEWER_SEATS if waits else None,)]
    assert bool((await company.facts(customer)).standing.subscriptions[0].scheduled) == waits


async def test_a_change_does_not_outlive_its_time_though_no_row_of_theirs_changes(company):
    customer = await company.subscriber()
    await company.theirs.sql("UPDATE contracts SET until = now() + interval '1.5 seconds'")
    await company.sql("UPDATE subscriptions SET scheduled = %s", json.dumps(FEWER_SEATS))
    await company.sync()
    await company.app.until("SELECT FROM subscriptions WHERE period_end < now()")
    await company.sync()
    assert await company.sql("SELECT scheduled FROM subscriptions") == [(None,)]
    assert (await company.facts(customer)).standing.subscriptions[0].item.quantity == 5


async def test_an_accepted_end_is_kept_where_the_select_cannot_show_one(company):
    company = company.reading(WITH_SUBSCRIPTIONS.replace("ends AS cancel_at, ", ""))
    await company.subscriber()
    await company.sql("UPDATE subscriptions SET cancel_at = period_end")
    await company.sync()
    assert await company.sql("SELECT cancel_at = period_end FROM subscriptions") == [(True,)]


async def test_a_table_that_the_source_does_not_give_is_left_alone(company):
    customer = await company.subscriber()
    await company.sql("INSERT INTO facts (customer_id, label, value) VALUES (%s, 'From', 'a file')", customer)
    before = await company.facts(customer)
    await company.reading(SOURCE).sync()
    await company.reading(SOURCE).refresh(customer)
    after = await company.facts(customer)
    assert (after.standing, after.account.invoices) == (before.standing, before.account.invoices)
    assert after.account.facts == (AccountFact("From", "a file"),)
    assert not after.lists_subscriptions


@pytest.mark.parametrize("name", ["subscriptions", "invoices", "invoice_lines", "facts"])
@pytest.mark.parametrize("source", [SOURCE.partition("[tables")[0], WITH_SUBSCRIPTIONS], ids=["alone", "beside ours"])
async def test_a_further_table_may_have_the_name_of_one_of_ours(company, name, source):
    further = """description = "Theirs."
        select = "SELECT account AS customer_id, printed FROM bills"
        columns = { printed = "text" }"""
    company = company.reading(f"{source}\n[tables.{name}]\n{further}")
    customer, stored = await company.subscriber(), "SELECT table_name, rows FROM source_rows WHERE customer_id = %s"
    assert await company.sql(stored, customer) == [(name, [{}])]
    await company.theirs.sql("UPDATE bills SET printed = 'yes'")
    await company.refresh(customer)
    assert await company.sql(stored, customer) == [(name, [{"printed": "yes"}])]
    facts, gives_ours = await company.facts(customer), source == WITH_SUBSCRIPTIONS
    assert (facts.lists_subscriptions, bool(facts.account.invoices)) == (gives_ours, gives_ours)
    assert (name in company.systems.source.origins) == gives_ours


async def test_no_read_brings_back_what_was_erased(company):
    customer = await company.subscriber()
    await company.theirs.sql(
        """UPDATE bills SET printed = 'ZORBL-1', link = 'https://pay.example/zorbl', why = 'zorbl';
           UPDATE items SET memo = 'zorbl'"""
    )
    await company.theirs.add("remarks", account=customer, about="zorbl", said="zorbl")
    await company.sync()
    assert len(await places_of(company.app, "zorbl")) == 6

    await erase(company.app, customer)
    assert await places_of(company.app, "zorbl") == set()
    await company.theirs.sql("UPDATE bills SET cents = 5000; UPDATE items SET amount = 50")
    for read in (company.sync, lambda: company.refresh(customer)):
        await read()
        assert await places_of(company.app, "zorbl") == set()
    (invoice,) = (await company.facts(customer)).account.invoices
    assert (invoice.total.minor, invoice.lines[0].amount.minor) == (5000, 5000)


def stripes_rows(**subscription):
    now = datetime.now(UTC)
    period = {"period_start": now.isoformat(), "period_end": (now + timedelta(days=30)).isoformat()}
    payment = {"status": "completed", "amount": "40.00", "occurred_at": now.isoformat()}
    return {
        "subscriptions": [
            {"id": "si_1", "plan": "archive", "status": "active", "interval": "month", **period, **subscription}
        ],
        "invoices": [{"id": "in_1", "status": "paid", "issued_at": now.isoformat(), "total": "40.00"}],
        "billing": [
            {"id": "ch_1", "kind": "charge", "invoice_id": "in_1", **payment},
            {
                "id": "cn_1",
                "kind": "credit",
                "refunds_id": "ch_1",
                "part": '{"lines": [{"line_id": "il_1"}]}',
                **payment,
            },
            {"id": "cn_2", "kind": "credit_reversal", "refunds_id": "cn_1", **payment},
        ],
    }


async def test_rows_that_come_unasked_inform_the_rules_and_offer_no_actions(company):
    company = company.reading(FROM_STRIPE)
    await company.hand_over("cus_1", **stripes_rows(reference="sub_1", scheduled=json.dumps(FEWER_SEATS)))
    facts = await company.facts("cus_1")
    (subscription,) = facts.standing.subscriptions
    assert (facts.lists_subscriptions, subscription.reference, subscription.scheduled.quantity) == (False, "sub_1", 2)
    assert facts.account.entry("cn_1", "credit").part == Part((LineUnits("il_1"),))

    await company.hand_over("cus_1", subscriptions=stripes_rows(scheduled=None)["subscriptions"])
    account = (await company.facts("cus_1")).account
    assert account.customer.standing.subscriptions[0].scheduled is None
    assert (len(account.entries), len(account.invoices)) == (3, 1)


async def test_rows_that_come_unasked_do_not_replace_those_of_a_file(company):
    customer = await company.subscriber()
    await company.sql("UPDATE mirror SET fills = '{}'")
    await company.reading(FROM_STRIPE).hand_over(customer, **stripes_rows())
    assert await company.sql("SELECT id FROM subscriptions UNION ALL SELECT id FROM invoices") == [("s",), ("1",)]
    assert (await company.facts(customer)).lists_subscriptions


async def test_preflight_tries_each_select(company):
    async def verdicts():
        checks = await check_sources(company.theirs.settings(), company.app.conninfo)
        return {check.name.removeprefix("Source: "): (check.status, check.detail) for check in checks}

    customer = await company.subscriber()
    found = await verdicts()
    assert [found[table][0] for table in ("subscriptions", "invoices", "invoice_lines", "facts")] == ["ok"] * 4
    await company.theirs.sql(
        "UPDATE contracts SET tier = 'Gold'; UPDATE bills SET state = 'draft'; UPDATE items SET what = ''"
    )
    await company.theirs.add("remarks", account=customer, said="no label")
    found = await verdicts()
    assert "lacks the plans Gold" in found["subscriptions"][1]
    assert (found["invoices"][0], found["invoice_lines"][0]) == ("FAIL", "FAIL")
    assert "a fact with no label" in found["facts"][1]
