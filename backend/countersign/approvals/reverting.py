"""Reverts an action that was carried out, by proposing its opposite."""

from uuid import UUID

from countersign.approvals.staff_proposals import put_at_the_gate
from countersign.company.accounts import read_facts
from countersign.company.handbook import in_force
from countersign.domain.actions import Action, with_amount
from countersign.domain.authority import Actor
from countersign.domain.facts import Facts
from countersign.domain.money import Money
from countersign.domain.remedies import Remedy
from countersign.errors import Conflict, NotFound
from countersign.postgres.pools import Connection, fetch_one
from countersign.records import actions, tickets
from countersign.records.actions import ActionRecord
from countersign.records.tickets import Ticket
from countersign.tickets import permissions

_REVERTED_SO_FAR = """
    SELECT count(*) AS times, coalesce(sum(amount_minor), 0)::bigint AS minor,
           (SELECT id FROM billing WHERE action_id = %(id)s) AS entry_id
    FROM actions WHERE customer_id = %(customer_id)s AND reverts_action_id = %(id)s AND is_live
"""


async def revert(conn: Connection, ticket_id: UUID, action_id: UUID, actor: Actor) -> None:
    async with conn.transaction():
        ticket = await tickets.lock(conn, ticket_id)
        found = await actions.select(conn, "id = %s AND ticket_id = %s", (action_id, ticket_id))
        if not found:
            raise NotFound("action_not_found", "This ticket has no action with that id.")
        permissions.require("propose", ticket, actor)
        rules = await in_force(conn)
        facts = await read_facts(conn, found[0].customer_id, rules.policy)
        remedy = Remedy.of(await opposite_of(conn, found[0], ticket, facts))
        await put_at_the_gate(conn, ticket, remedy, None, actor, rules, facts, reverts_action_id=action_id)


async def opposite_of(conn: Connection, done: ActionRecord, ticket: Ticket, facts: Facts) -> Action:
    """The action that would revert this one now. Raises the refusal that says why there is none."""
    if done.state != "done":
        raise Conflict("not_revertible", "Only an action that was carried out can be reverted.")
    reverted = await fetch_one(conn, _REVERTED_SO_FAR, {"id": done.id, "customer_id": done.customer_id})
    action, before = done.action, done.standing_before
    opposite = action.opposite(before, reverted["entry_id"])
    if opposite is None:
        raise Conflict(
            "not_revertible", f"{'This' if action.reversible else 'A'} {action.title.lower()} cannot be taken back."
        )
    left = action.money and Money(action.money.minor - reverted["minor"], action.money.currency)
    if reverted["times"] and not (left and left.minor):
        raise Conflict("not_revertible", "This action has already been reverted.")
    if ticket.status == "awaiting_approval":
        raise Conflict("proposal_open", "A proposal is waiting. Decide it first.")
    if ticket.customer_id != done.customer_id:
        raise Conflict("not_revertible", "The ticket now belongs to another customer.")
    if not action.still_stands(before, done.finished_at or facts.now, facts.standing):
        raise Conflict("not_revertible", "The account has changed since. Propose the change that you want.")
    return with_amount(opposite, left)
