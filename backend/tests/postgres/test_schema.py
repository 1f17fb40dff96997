"""What the database enforces even when the code is wrong."""

import psycopg
import pytest
from psycopg.types.json import Jsonb

from countersign.domain.money import UNUSUAL_CURRENCIES, exponent
from countersign.errors import SetupError
from countersign.postgres.migrate import migrated
from countersign.postgres.pools import connect
from tests.builders import charge, refund
from tests.execution.test_dispatch import OUTAGE
from tests.service import COMPLAINT, charged_twice

APPROVE = "INSERT INTO approvals (proposal_id) VALUES (NULL)"
RESERVE = "INSERT INTO actions (proposal_id) VALUES (NULL)"
PAY = "INSERT INTO billing (id) VALUES ('x')"
CHANGE_AMOUNT = "UPDATE billing SET amount_minor = 1"
CHANGE_ACCOUNT = "UPDATE customers SET plan = 'agency'"
NOBODY_MAY = [
    "UPDATE audit SET actor_id = 'x'",
    "DELETE FROM audit",
    "TRUNCATE audit",
    "UPDATE billing SET action_id = NULL",
    "UPDATE billing SET customer_id = 'x'",
    "UPDATE proposals SET actions = '[]'",
    "UPDATE approvals SET actions = '[]'",
    "UPDATE actions SET terms = '{}'",
    "UPDATE actions SET amount_minor = 1",
    "SELECT * FROM role_passwords",
    "CREATE TABLE mine ()",
]
FORBIDDEN = {
    "api": [PAY, CHANGE_AMOUNT, CHANGE_ACCOUNT],
    "investigator": [
        *(APPROVE, RESERVE, PAY, CHANGE_AMOUNT, CHANGE_ACCOUNT),
        "UPDATE actions SET state = 'sent'",
        "UPDATE proposals SET state = 'approved'",
        "INSERT INTO proposals (override_reason) VALUES ('x')",
        "INSERT INTO contacts VALUES ('x', 'x', 'x')",
        "INSERT INTO messages (verified) VALUES (true)",
        "INSERT INTO audit (event) VALUES ('x')",
        "SELECT * FROM people",
        "SELECT * FROM sessions",
        "INSERT INTO api_keys (id) VALUES ('x')",
    ],
    "executor": [APPROVE, RESERVE, "SELECT * FROM people"],
}


@pytest.mark.parametrize("role", FORBIDDEN)
async def test_each_role_can_do_only_its_own_part(manual, role):
    async with await connect(getattr(manual.app.roles, role)) as conn:
        for statement in (*FORBIDDEN[role], *NOBODY_MAY):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                await conn.execute(statement)


async def force_action(manual, ticket, *, approved_minor, minor, signed=None, done=None, place=0):
    """What wrong code would do: skip every check, and write the rows. `signed` and `done` change other terms."""
    proposal_id = ticket["proposal"]["id"]
    ((terms,),) = [row["actions"] for row in await manual.app.sql("SELECT * FROM proposals WHERE id = %s", proposal_id)]

    def changed(minor, others):
        return terms | ({"amount": terms["amount"] | {"minor": minor}} if minor else {}) | (others or {})

    async with await connect(manual.app.roles.api) as conn, conn.transaction():
        await conn.execute("UPDATE proposals SET state = 'approved' WHERE id = %s", (proposal_id,))
        if approved_minor != 0:
            await conn.execute(
                """INSERT INTO approvals (proposal_id, person_id, decision, actions, edited, final)
                   VALUES (%s, 'owner', 'approve', %s, false, true)""",
                (proposal_id, Jsonb([changed(approved_minor, signed)])),
            )
        await conn.execute(
            """INSERT INTO actions (
                   proposal_id, ticket_id, customer_id, place, terms, description, standing_before, not_before
               ) SELECT id, ticket_id, customer_id, %s, %s, '', '{}', now() FROM proposals WHERE id = %s""",
            (place, Jsonb(changed(minor, done)), proposal_id),
        )


@pytest.mark.parametrize(
    "wrong",
    [
        {"done": {"plan": "hobby"}},
        {"done": {"plan": "hobby"}, "signed": {"plan": "hobby"}},
        {"done": {"a_term_that_sql_has_never_heard_of": 3}},
        {"done": {"kind": "suspend"}},
        {"place": 1},
    ],
    ids=str,
)
async def test_every_term_of_an_action_is_as_it_was_proposed_and_signed(manual, wrong):
    ticket = await manual.ask("Please upgrade us to the Agency plan.", await manual.app.customer())
    with pytest.raises(psycopg.errors.CheckViolation, match="needs an approval"):
        await force_action(manual, ticket, approved_minor=None, minor=None, **wrong)
    await force_action(manual, ticket, approved_minor=None, minor=None)


@pytest.mark.parametrize(("approved_minor", "minor"), [(0, 4000), (1000, 4000), (4001, 4001)])
async def test_an_action_needs_an_approval_of_exactly_that_action(manual, approved_minor, minor):
    ticket = await manual.ask(COMPLAINT, await manual.app.customer(*charged_twice()))
    with pytest.raises(psycopg.errors.CheckViolation, match="needs an approval"):
        await force_action(manual, ticket, approved_minor=approved_minor, minor=minor)


async def test_actions_cannot_refund_more_than_their_charge_but_an_import_can(manual):
    customer = await manual.app.customer(*charged_twice())
    first, second = [await manual.ask(COMPLAINT, customer) for _ in range(2)]
    await manual.app.record(customer, refund("imported", "10.00", of="again"))
    await force_action(manual, first, approved_minor=3000, minor=3000)
    with pytest.raises(psycopg.errors.CheckViolation, match="cannot exceed"):
        await force_action(manual, second, approved_minor=1, minor=1)
    await manual.app.record(customer, refund("imported-too", "99.00", of="again"))


async def test_an_outage_cannot_be_credited_twice(manual):
    customer = await manual.app.customer(charge("paid", days=20))
    first, second = [await manual.ask(OUTAGE, customer) for _ in range(2)]
    await force_action(manual, first, approved_minor=1, minor=1)
    with pytest.raises(psycopg.errors.UniqueViolation, match="one_credit_per_outage"):
        await force_action(manual, second, approved_minor=1, minor=1)


@pytest.mark.parametrize(
    "path",
    [["done"], ["sent", "approved"], ["sent", "unknown", "void"], ["sent", "unknown", "undone"], ["void", "sent"]],
)
async def test_an_action_moves_only_forward(manual, path):
    _, ticket = await manual.approved()
    move = "UPDATE actions SET state = %s WHERE ticket_id = %s"
    for state in path[:-1]:
        await manual.app.sql(move, state, ticket["id"])
    with pytest.raises(psycopg.errors.CheckViolation, match="cannot go from"):
        await manual.app.sql(move, path[-1], ticket["id"])


async def test_the_database_and_the_code_agree_on_every_currencys_exponent(manual):
    rows = await manual.app.sql("SELECT * FROM currency_exponents")
    assert {row["currency"]: row["exponent"] for row in rows} == {code: exponent(code) for code in UNUSUAL_CURRENCIES}


async def test_a_database_from_a_newer_release_is_refused(empty_database):
    async with migrated(empty_database) as owner:
        await owner.execute("INSERT INTO migrations (version) VALUES (9999)")
    with pytest.raises(SetupError, match="newer Countersign"):
        await migrated(empty_database).__aenter__()
