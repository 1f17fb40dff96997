"""A proposal's row. Once written, only its state changes, so what a person read is what they sign."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, TypedDict, Unpack
from uuid import UUID

from psycopg.rows import DictRow
from psycopg.types.json import Jsonb

from countersign.company.handbook import InForce
from countersign.domain.invariants import Proposal
from countersign.domain.lifecycles import PROPOSAL, ProposalEvent, ProposalState
from countersign.domain.plain_data import from_plain, to_plain
from countersign.domain.remedies import Remedy
from countersign.errors import Conflict
from countersign.language.catalogue import Catalogue
from countersign.language.replies import draft_of
from countersign.postgres.pools import Connection, fetch_one, fetch_optional
from countersign.records import quotes
from countersign.records.columns import insertion

_WHY_CLOSED: dict[ProposalState, str] = {
    "answered": "This ticket was answered, and there is nothing to decide.",
    "approved": "This proposal has already been approved.",
    "denied": "This proposal has already been denied.",
    "void": "This proposal is void, because the facts changed or it expired. Reload the ticket.",
    "replaced": "This proposal has been replaced. Reload the ticket.",
    "undone": "This approval was undone. Reload the ticket and decide again.",
}

# The proposal of the ticket `t` that would have changed something, if it was voided and nothing was decided since.
LAST_VOIDED = """
    SELECT * FROM (
        SELECT * FROM proposals
        WHERE ticket_id = t.id AND (state IN ('approved', 'denied') OR (state = 'void' AND actions <> '[]'))
        ORDER BY created_at DESC LIMIT 1
    ) latest
    WHERE state = 'void'
      AND NOT EXISTS (SELECT FROM messages WHERE ticket_id = t.id AND id > latest.last_message_id AND reopens)
"""


@dataclass(frozen=True)
class Edits:
    """A proposal as an approver left it."""

    remedy: Remedy
    reply: str


@dataclass(frozen=True)
class ProposalRecord:
    id: UUID
    ticket_id: UUID
    state: ProposalState
    proposal: Proposal
    reply: str
    customer_id: str | None
    run_id: UUID | None
    author_id: str | None  # None for the agent.
    override_reason: str | None
    reverts_action_id: UUID | None
    policy_version: int
    created_at: datetime
    expires_at: datetime
    asked_at: datetime  # When the customer made the request.
    last_message_id: int
    kept: Edits | None  # From an approval that was taken back.

    @property
    def remedy(self) -> Remedy:
        return self.proposal.remedy

    @property
    def overridden(self) -> bool:
        return self.override_reason is not None

    def as_signed(self, approval: DictRow | None) -> Edits:
        """As this row of `approvals` left it, or as it stands before any."""
        if approval is None:
            return self.kept or Edits(self.remedy, self.reply)
        return Edits(Remedy.from_stored(self.remedy.kind, approval["actions"]), approval["reply"])

    def require_open(self) -> None:
        if self.state != "open":
            raise Conflict("proposal_closed", _WHY_CLOSED[self.state])


class Origin(TypedDict, total=False):
    """Who made a proposal. The investigator's role may set only `run_id`."""

    run_id: UUID | None
    author_id: str | None
    override_reason: str | None
    reverts_action_id: UUID | None


def record_from(row: DictRow) -> ProposalRecord:
    proposal = from_plain(Proposal, row | {"remedy": Remedy.from_stored(row["kind"], row["actions"])})
    has_edits = row["kept_actions"] is not None
    kept = Edits(Remedy.from_stored(row["kind"], row["kept_actions"]), row["kept_reply"]) if has_edits else None
    return from_plain(ProposalRecord, row | {"proposal": proposal, "kept": kept})


async def read(conn: Connection, proposal_id: UUID) -> ProposalRecord:
    row = await fetch_optional(conn, "SELECT * FROM proposals WHERE id = %s", (proposal_id,))
    if row is None:
        raise not_this_tickets()
    return record_from(row)


async def read_open(conn: Connection, ticket_id: UUID, proposal_id: UUID) -> ProposalRecord:
    """Without a lock, for working out what a decision or a revision would do."""
    record = await read(conn, proposal_id)
    if record.ticket_id != ticket_id:
        raise not_this_tickets()
    record.require_open()
    return record


def not_this_tickets() -> Conflict:
    return Conflict("wrong_proposal", "That proposal is not this ticket's. Reload the ticket.")


async def last_voided(conn: Connection, ticket_id: UUID) -> ProposalRecord | None:
    query = f"SELECT p.* FROM tickets t, LATERAL ({LAST_VOIDED}) p WHERE t.id = %s"
    row = await fetch_optional(conn, query, (ticket_id,))
    return record_from(row) if row else None


async def last_edits(conn: Connection, record: ProposalRecord) -> Edits | None:
    """None if nobody has ever approved it."""
    query = "SELECT * FROM approvals WHERE proposal_id = %s AND decision = 'approve' ORDER BY id DESC LIMIT 1"
    approval = await fetch_optional(conn, query, (record.id,))
    return record.as_signed(approval) if approval else record.kept


# Of what the customer has written on a ticket since it was last finished.
_OPEN_REQUEST = "FROM messages WHERE ticket_id = %(ticket_id)s AND kind = 'inbound'"
_ASKED_AT = f"(SELECT coalesce(max(created_at) FILTER (WHERE reopens), min(created_at)) {_OPEN_REQUEST})"
_LAST_MESSAGE_ID = f"(SELECT max(id) {_OPEN_REQUEST})"


async def asked_at(conn: Connection, ticket_id: UUID) -> datetime:
    moment: datetime = (await fetch_one(conn, f"SELECT {_ASKED_AT} AS moment", {"ticket_id": ticket_id}))["moment"]
    return moment


async def insert(
    conn: Connection,
    ticket_id: UUID,
    proposal: Proposal,
    in_force: InForce,
    words: Catalogue,
    *,
    state: Literal["open", "answered"] = "open",
    kept: Edits | None = None,
    repeats: ProposalRecord | None = None,
    **origin: Unpack[Origin],
) -> UUID:
    """One that `repeats` another answers the same request, and has read no more of the conversation."""
    columns = {
        "ticket_id": ticket_id,
        "state": state,
        "kind": proposal.remedy.kind,
        "actions": Jsonb(proposal.remedy.to_stored()),
        "targets": [action.target for action in proposal.remedy.actions],
        "bases": list(proposal.bases),
        "customer_id": proposal.customer_id,
        "summary": proposal.summary,
        "reasons": list(proposal.reasons),
        "warnings": list(proposal.warnings),
        "left_open": list(proposal.left_open),
        "handover": proposal.handover and Jsonb(to_plain(proposal.handover)),
        "voice": Jsonb(in_force.policy.voice.model_dump(exclude_none=True, exclude={"guidance"})),
        "reply": draft_of(proposal, words),
        "uses_account": proposal.uses_account,
        "engine": proposal.engine,
        "guard": Jsonb([to_plain(report) for report in proposal.guard]),
        "policy_version": in_force.version,
        "kept_actions": kept and Jsonb(kept.remedy.to_stored()),
        "kept_reply": kept and kept.reply,
        **origin,
    }
    query = insertion(
        "proposals",
        columns,
        expires_at="now() + %(life)s",
        asked_at=f"coalesce(%(asked_at)s, {_ASKED_AT})",
        last_message_id=f"coalesce(%(last_message_id)s, {_LAST_MESSAGE_ID})",
    )
    values = columns | {
        "life": timedelta(hours=in_force.policy.approval.expire_hours),
        "asked_at": repeats and repeats.asked_at,
        "last_message_id": repeats and repeats.last_message_id,
    }
    proposal_id: UUID = (await fetch_one(conn, query, values))["id"]
    await quotes.ask_for(conn, proposal_id, proposal.remedy, in_force.policy)
    return proposal_id


async def reopen(conn: Connection, record: ProposalRecord, in_force: InForce, words: Catalogue) -> UUID:
    """A copy of a proposal whose approval was taken back, open again and with its approver's edits."""
    return await insert(
        conn,
        record.ticket_id,
        record.proposal,
        in_force,
        words,
        kept=await last_edits(conn, record),
        repeats=record,
        run_id=record.run_id,
        author_id=record.author_id,
        override_reason=record.override_reason,
        reverts_action_id=record.reverts_action_id,
    )


async def move(conn: Connection, proposal_id: UUID | None, event: ProposalEvent, *, why: str | None = None) -> bool:
    """Change the state as `PROPOSAL` says. False if it is in no state for that. `why` is the reason for voiding it."""
    moved = await conn.execute(
        """UPDATE proposals SET state = %(moves)s ->> state, void_reason = %(why)s
           WHERE id = %(id)s AND %(moves)s ? state""",
        {"id": proposal_id, "moves": Jsonb(PROPOSAL.moves(event)), "why": why},
    )
    return moved.rowcount == 1
