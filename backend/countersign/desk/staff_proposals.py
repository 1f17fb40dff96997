"""Proposals that people write. They pass the same invariants and wait at the same gate as the agent's."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from uuid import UUID

from countersign.company.accounts import over_the_ledger, read_facts
from countersign.company.handbook import InForce, in_force
from countersign.desk import audit, permissions, proposals, tickets, trust
from countersign.desk.plain import from_plain
from countersign.desk.steps import by
from countersign.desk.tickets import Ticket
from countersign.domain import replies
from countersign.domain.actions import Action, ActionKind, compensation
from countersign.domain.authority import Actor
from countersign.domain.invariants import Case, Proposal, enforce
from countersign.domain.ledger import Entry, Standing
from countersign.domain.money import Money
from countersign.domain.options import Options
from countersign.domain.owed import OVERRIDABLE, Assessment, Facts, assess
from countersign.domain.policy import Policy
from countersign.errors import Conflict, Invalid, NotFound
from countersign.postgres.pools import Connection, fetch_optional


@dataclass(frozen=True)
class Wish:
    action: ActionKind
    replaces: UUID | None = None  # The open proposal that the person was looking at.
    amount: str | None = None
    charge_id: str | None = None
    plan: str | None = None
    incident_id: str | None = None
    outage_hours: Decimal | None = None
    reply: str | None = None
    override_reason: str | None = None


def choices(facts: Facts, charges: Iterable[Entry]) -> list[Assessment]:
    """Refunds of these charges, and all else that could be asked for, each with its obstacle if it has one."""
    actions = [
        *(Action("refund", charge_id=charge.id) for charge in charges),
        *(Action("credit", incident_id=incident.id) for incident in facts.incidents or ()),
        Action("credit"),
        *(Action("tier_change", plan=plan) for plan in facts.policy.plans),
        Action("suspend"),
        Action("reactivate"),
    ]
    return [assess(action, facts) for action in actions]


async def facts_of(conn: Connection, ticket_id: UUID, customer_id: str, policy: Policy) -> Facts:
    """With time limits counted from the ticket's open request."""
    request = await proposals.open_request(conn, ticket_id)
    return await read_facts(conn, customer_id, policy, asked_at=request["asked_at"])


async def propose(conn: Connection, ticket_id: UUID, wish: Wish, actor: Actor) -> None:
    async with conn.transaction():
        ticket = await tickets.lock(conn, ticket_id)
        permissions.require("override" if wish.override_reason else "propose", ticket, actor)
        if wish.replaces != (ticket.proposal_id if ticket.status == "awaiting_approval" else None):
            raise Conflict("proposal_changed", "`replaces` must name the proposal that is waiting, if one is. Reload.")
        rules = await in_force(conn)
        facts = await facts_of(conn, ticket.id, str(ticket.customer_id), rules.policy)
        action = _action(wish, facts)
        # An override is kept only where it lifts something, since it makes the proposal need a lead.
        reason = wish.override_reason if assess(action, facts).obstacle else None
        await _open(conn, ticket, action, wish.reply, actor, rules, facts, override_reason=reason)


async def revert(conn: Connection, ticket_id: UUID, action_id: UUID, actor: Actor) -> None:
    async with conn.transaction():
        ticket = await tickets.lock(conn, ticket_id)
        row = await fetch_optional(
            conn, "SELECT * FROM actions WHERE id = %s AND ticket_id = %s", (action_id, ticket_id)
        )
        if row is None:
            raise NotFound("action_not_found", "This ticket has no action with that id.")
        permissions.require("propose", ticket, actor)
        rules = await in_force(conn)
        facts = await read_facts(conn, row["customer_id"], rules.policy)
        opposite = await compensation_for(conn, action_id, ticket, facts)
        await _open(conn, ticket, opposite, None, actor, rules, facts, reverts_action_id=action_id)


async def compensation_for(conn: Connection, action_id: UUID, ticket: Ticket, facts: Facts) -> Action:
    """The action that would revert this one now, or the refusal that says why there is none."""
    row = await fetch_optional(
        conn,
        """SELECT a.*, reverts.*, (SELECT id FROM billing WHERE action_id = a.id) AS entry_id
           FROM actions a, LATERAL (
               SELECT count(*) AS reverts, coalesce(sum(amount_minor), 0)::bigint AS reverted_minor
               FROM actions WHERE customer_id = a.customer_id AND reverts_action_id = a.id AND is_live
           ) AS reverts
           WHERE id = %s AND state = 'done'""",
        (action_id,),
    )
    if row is None:
        raise Conflict("not_revertible", "Only an action that was carried out can be reverted.")
    done = (await proposals.read(conn, row["proposal_id"])).action.for_amount(row["amount_minor"])
    before = from_plain(Standing, row["standing_before"])
    opposite = compensation(done, before=before, entry_id=row["entry_id"])
    if opposite is None:
        raise Conflict("not_revertible", f"A {done.kind.replace('_', ' ')} cannot be taken back.")
    left = done.amount.minor - row["reverted_minor"] if done.amount else None
    if row["reverts"] and not left:
        raise Conflict("not_revertible", "This action has already been reverted.")
    if ticket.status == "awaiting_approval":
        raise Conflict("proposal_open", "A proposal is waiting. Decide it first.")
    if ticket.customer_id != row["customer_id"]:
        raise Conflict("not_revertible", "The ticket now belongs to another customer.")
    if done.amount is None and facts.account.customer.standing != done.applied_to(before):
        raise Conflict("not_revertible", "The account has changed since. Propose the change that you want.")
    return opposite.for_amount(left)


def _action(wish: Wish, facts: Facts) -> Action:
    charge = facts.account.entry(wish.charge_id, "charge")
    match wish.action:
        case "refund":
            action = Action("refund", charge_id=wish.charge_id)
            currency = charge.amount.currency if charge else facts.policy.currency
        case "credit":
            hours = wish.outage_hours if wish.incident_id is None else None
            action = Action("credit", incident_id=wish.incident_id, outage_hours=hours)
            currency = facts.monthly_amount.currency if action.is_outage_credit else facts.policy.currency
            if wish.amount is None and not action.is_outage_credit:
                raise Invalid("amount_missing", "A goodwill credit needs an amount.")
        case _:
            return Action(wish.action, plan=wish.plan if wish.action == "tier_change" else None)
    return action if wish.amount is None else replace(action, amount=Money.parse(wish.amount, currency))


async def _open(
    conn: Connection,
    ticket: Ticket,
    action: Action,
    reply: str | None,
    actor: Actor,
    rules: InForce,
    facts: Facts,
    *,
    override_reason: str | None = None,
    reverts_action_id: UUID | None = None,
) -> None:
    found = assess(action, facts, override=override_reason is not None)
    if found.obstacle:
        hint = " A lead can override this, with a reason." if found.obstacle in OVERRIDABLE else ""
        raise Invalid(found.obstacle, " ".join(found.reasons) + hint)
    draft = Proposal(
        found.action,
        ticket.customer_id,
        f"{found.action}.",
        reply or replies.written_by_code(action),
        uses_account=action.mutates or reply is not None,
    )
    case = Case(
        facts,
        Options((found,)),
        rules.handbook.library,
        reports_breach=ticket.request == "security",
        blocked=ticket.blocked,
        by_staff=True,
    )
    replaced = ticket.proposal_id if await proposals.move(conn, ticket.proposal_id, to="replaced") else None
    if replaced:
        await trust.note(conn, ticket.id, (await proposals.read(conn, replaced)).proposal, "denied")
    proposal_id = await proposals.insert(
        conn,
        ticket.id,
        await over_the_ledger(facts, enforce, draft, case),
        rules,
        author_id=actor.id,
        override_reason=override_reason,
        reverts_action_id=reverts_action_id,
    )
    step = by(actor, "propose", f"Proposed{', overriding the policy' if override_reason else ''}: {found.action}.")
    await tickets.advance(
        conn,
        ticket.id,
        step,
        status="awaiting_approval",
        proposal_id=proposal_id,
        revision=ticket.revision + 1,
        new_message=False,
    )
    await audit.record(
        conn,
        actor.id,
        "proposal.written",
        ticket.id,
        proposal_id=proposal_id,
        replaces=replaced,
        reverts_action_id=reverts_action_id,
        override_digest=tickets.digest(ticket.salt, override_reason),
        **audit.terms(found.action, ticket.customer_id),
    )
