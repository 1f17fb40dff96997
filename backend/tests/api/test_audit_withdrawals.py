"""A withdrawn approval reads as withdrawn, and the export adds up to what still stands."""

import csv
import io
from decimal import Decimal

import pytest

from tests.overseen import overseen
from tests.service import COMPLAINT, charged_twice

# As the entries were before they held an action's terms.
ONLY_IDS = """
    UPDATE audit SET data = jsonb_strip_nulls(jsonb_build_object(
        'proposal_id', data -> 'proposal_id', 'action_id', CASE event WHEN 'action.undone' THEN data -> 'action_id' END
    )) WHERE event IN ('action.undone', 'proposal.voided') AND ticket_id = %s
"""


@pytest.fixture(scope="module")
async def desk(new_database, engines, tmp_path_factory):
    """A service of its own, since rewriting entries breaks the chain."""
    async with overseen(new_database(), tmp_path_factory.mktemp("company"), engines) as service:
        yield service


async def keep_only_ids(app, ticket):
    await app.sql(ONLY_IDS, ticket["id"])
    await app.sql("UPDATE proposals SET void_reason = NULL WHERE ticket_id = %s", ticket["id"])
    # Voiding was one step, which gave the reason.
    await app.sql(
        """DELETE FROM events WHERE ticket_id = %s
           AND id > (SELECT min(id) FROM events e WHERE e.ticket_id = events.ticket_id AND data ->> 'step' = 'void')""",
        ticket["id"],
    )


async def exported(app, **scope):
    return list(csv.DictReader(io.StringIO((await app.owner.get("audit/export", **scope)).text)))


@pytest.mark.parametrize("only_ids", [False, True], ids=["with terms", "with only ids"])
async def test_undone_and_voided_approvals_net_to_nothing_under_the_customer_filter(desk, only_ids):
    app, owner = desk.app, desk.app.owner
    await desk.enact("undo_seconds = 0", "undo_seconds = 600")
    customer, ticket = await desk.manual.approved(amount="12.50")
    ticket = await owner.do(ticket, "undo", proposal_id=ticket["proposal"]["id"])
    await desk.enact("undo_seconds = 600", "undo_seconds = 0")
    ticket = (await owner.decide(ticket, amount="30.00")).json()
    await app.sql("UPDATE billing SET status = 'disputed' WHERE customer_id = %s", customer)
    await desk.manual.conclude(ticket)
    if only_ids:
        await keep_only_ids(app, ticket)

    rows = await exported(app, customer_id=customer)
    assert [(row["event"], row["amount"], row["withdrawn"], row["net_approved"]) for row in rows] == [
        ("proposal.approved", "12.50", "undone", "12.50"),
        ("action.undone", "12.50", "undone", "-12.50"),
        ("proposal.approved", "30.00", "voided", "30.00"),
        ("proposal.voided", "30.00", "voided", "-30.00"),
    ]
    assert {(row["customer_id"], row["action"], row["currency"]) for row in rows} == {(customer, "refund", "USD")}
    assert "disputed" in rows[-1]["reason"]


async def test_a_voided_proposal_that_nobody_approved_takes_nothing_off(desk):
    customer = await desk.app.customer(*charged_twice())
    ticket = await desk.manual.ask(COMPLAINT, customer)
    await desk.app.sql("UPDATE billing SET status = 'disputed' WHERE customer_id = %s", customer)
    assert (await desk.app.owner.decide(ticket)).status_code == 409
    await keep_only_ids(desk.app, ticket)
    (row,) = await exported(desk.app, customer_id=customer)
    assert (row["event"], row["amount"], row["withdrawn"], row["net_approved"]) == ("proposal.voided", "40.00", "", "")
    assert "disputed" in row["reason"]


async def test_the_export_adds_up_to_what_was_given_less_what_was_taken_back(app):
    customer, ticket = await app.waiting_refund()
    await app.owner.approve(ticket)
    credit = await app.owner.do(ticket, "proposals", action="credit", amount="9.00")
    await app.owner.approve(credit)
    (action,) = await app.sql("SELECT id FROM actions WHERE proposal_id = %s", credit["proposal"]["id"])
    await app.owner.approve(await app.owner.do(ticket, f"actions/{action['id']}/revert"), amount="4.00")
    assert sum(Decimal(row["net_approved"] or 0) for row in await exported(app, customer_id=customer)) == 45
