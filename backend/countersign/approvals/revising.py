"""Drops one action of a waiting proposal, or changes its terms. What is left is worked out again, and waits anew."""

from collections.abc import Mapping
from uuid import UUID

from countersign.approvals.decisions import lock_proposal
from countersign.approvals.staff_proposals import put_at_the_gate, require_distinct
from countersign.company.accounts import read_facts
from countersign.company.handbook import in_force
from countersign.domain.actions import Action, public_terms
from countersign.domain.authority import Actor
from countersign.domain.facts import Facts
from countersign.domain.policy import Policy
from countersign.domain.remedies import Remedy, arranged
from countersign.errors import Conflict, Invalid
from countersign.postgres.pools import Connection
from countersign.records import proposals
from countersign.records.proposals import ProposalRecord
from countersign.tickets import permissions


async def revise(
    conn: Connection, ticket_id: UUID, proposal_id: UUID, place: int, terms: Mapping[str, object] | None, actor: Actor
) -> None:
    """With no `terms`, the action at `place` is dropped."""
    async with conn.transaction():
        ticket, record = await lock_proposal(conn, ticket_id, proposal_id)
        record.require_open()
        permissions.require("propose", ticket, actor)
        rules = await in_force(conn)
        remedy, facts = await revised(conn, record, place, terms, rules.policy)
        reason = record.override_reason if any(found.obstacle for found in remedy.assess(facts)) else None
        if reason:
            permissions.require("override", ticket, actor)
        await put_at_the_gate(conn, ticket, remedy, None, actor, rules, facts, override_reason=reason, revises=record)


async def revised(
    conn: Connection, record: ProposalRecord, place: int, terms: Mapping[str, object] | None, policy: Policy
) -> tuple[Remedy, Facts]:
    """What a revision would propose, and the facts to judge it on."""
    edits = await proposals.last_edits(conn, record) or record.as_signed(None)
    actions = list(edits.remedy.actions)
    if place >= len(actions):
        raise Invalid("no_such_action", "The proposal has no action at that place.")
    if record.reverts_action_id:
        raise Conflict("not_revisable", "A revert has no terms to change. Approve it, or deny it.")
    facts = await read_facts(conn, str(record.customer_id), policy, asked_at=record.asked_at)
    actions[place : place + 1] = [] if terms is None else [_with_terms(actions[place], terms, facts)]
    if not actions:
        raise Invalid("last_action", "That is its only action. To do nothing, deny the proposal.")
    remedy = arranged(actions, facts)
    require_distinct(remedy)
    return remedy, facts


def _with_terms(action: Action, terms: Mapping[str, object], facts: Facts) -> Action:
    """A term that is not given stays as the action's form shows it. Only what the form shows can be changed."""
    form = {each.name: each.value or None for each in action.form(facts)}
    if unknown := terms.keys() - form.keys() - ({"amount"} if action.money else set()):
        raise Invalid("bad_term", f'The term "{min(unknown)[:60]}" of this action cannot be changed.')
    return type(action).from_terms({**public_terms(action), "amount": None, **form, **terms}, facts)
