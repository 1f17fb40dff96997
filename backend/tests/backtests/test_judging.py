"""A ticket is judged as of its own date, on a real database."""

from datetime import UTC, datetime, timedelta

import pytest

from countersign.backtests.exported import exported
from countersign.backtests.judging import judge
from countersign.backtests.report import Tally
from countersign.company.handbook import in_force
from countersign.company.past import read_facts_at
from countersign.domain.identity import Requester
from tests.builders import POLICY, charge, credit, refund
from tests.service import COMPLAINT
from tests.subscribers import subscribe

REFUND = "Please refund my last charge of $40."


def ago(days):
    return datetime.now(UTC) - timedelta(days=days)


@pytest.fixture
async def judged(manual):
    handbook = (await in_force(manual.app.db)).handbook

    async def judged(text, customer, days):
        ticket = exported("1", ago(days), None, text, Requester(customer_id=customer, verified=True))
        return await judge(manual.investigator, handbook, ticket)

    return judged


async def test_later_rows_are_unseen_and_then_set_beside_the_proposal(manual, judged):
    rows = charge("first", days=92), charge("again", days=91), refund("back", days=88, of="again")
    customer = await manual.app.customer(*rows)
    too_early, in_time, too_late = [await judged(COMPLAINT, customer, days) for days in (91.5, 90, 80)]

    assert (too_early.would_pay, too_late.would_pay, too_late.team_paid) == ([], [], [])
    assert (in_time.outcome, in_time.proposal.charge_id) == ("proposed", f"{customer}-again")
    assert (in_time.comparison, [each.key for each in in_time.team_paid]) == ("same", [f"{customer}-back"])


async def test_a_window_counts_from_the_ticket_and_one_refund_asked_for_twice_counts_once(manual, judged):
    customer = await manual.app.customer(charge("only", days=100), credit("sorry", "5.00", days=60))
    first, second, late = [await judged(REFUND, customer, days) for days in (90, 85, 65)]
    assert [(each.proposal.amount, each.comparison) for each in (first, second)] == [("40.00", "paid_nothing")] * 2
    assert late.proposal.action != "refund"

    tally = Tally()
    for result in (first, second, late):
        tally.add(result)
    sums = [(each.kind, each.would_pay.amount, each.team_paid.amount) for each in tally.report().money]
    assert sums == [("credit", "0.00", "5.00"), ("refund", "40.00", "0.00")]


async def test_a_past_tickets_query_sees_no_later_row_and_the_next_query_sees_them_all(manual):
    customer = await manual.app.customer(charge("old", days=9))
    await subscribe(manual.app, customer, "Quince")
    await manual.app.sql("INSERT INTO past_tickets VALUES (%s, %s, '', '', 'open', now())", customer, customer)
    views = ("billing", "invoices", "invoice_lines", "tickets", "incidents", "incidents WHERE ended_at IS NOT NULL")
    query = "SELECT " + ", ".join(f"(SELECT count(*) FROM {view}) AS n{place}" for place, view in enumerate(views))

    async def counts(as_of):
        attempt = await manual.investigator.queries.run(query, customer, as_of=as_of)
        return attempt.error or "".join(attempt.rows[0])

    assert [await counts(each) for each in (ago(5), ago(2.3), None)] == ["100000", "100010", "211111"]


async def test_a_change_that_was_made_here_since_is_taken_back(manual):
    customer = await manual.app.customer(charge("paid"))
    before = datetime.now(UTC)
    _, ticket = await manual.approved("Please upgrade us to the agency plan.", customer)
    await manual.conclude(ticket)

    plans = [(await read_facts_at(manual.app.db, customer, POLICY, at)).standing.plan for at in (before, ago(0))]
    assert plans == ["studio", "agency"]
