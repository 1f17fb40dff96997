"""A run is one pass of the graph over one revision of a ticket. It publishes once, if that revision still stands."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from decimal import Decimal
from uuid import UUID

from psycopg.rows import DictRow
from psycopg.types.json import Jsonb

from countersign.company.handbook import InForce
from countersign.company.passages import Passage
from countersign.desk import enqueue, proposals, replies, tickets, trust
from countersign.desk.dialogue import Dialogue, dialogue_of, still_open, whole_text
from countersign.desk.plain import to_plain
from countersign.desk.proposals import Stored
from countersign.desk.statuses import Status
from countersign.desk.steps import Step
from countersign.desk.tickets import Ticket
from countersign.domain.flags import Flag
from countersign.domain.identity import Identity, Requester
from countersign.domain.invariants import Proposal
from countersign.domain.replies import HANDED_OVER, WHICH_ACCOUNT
from countersign.domain.requests import FOR_A_PERSON, Request
from countersign.domain.writers import one_writer
from countersign.postgres.pools import Connection, Pool, fetch_all, fetch_one, fetch_optional
from countersign.threads import SHORT_TEXT, off_the_loop_if, one_at_a_time_if

# Exceptions only. A worker that dies counts nothing, so a crash alone never sends a ticket to a person.
MAX_FAILURES = 3


@dataclass(frozen=True)
class Inbound:
    """What the customer has sent, as a run reads it."""

    text: str  # All that an engine is shown.
    requester: Requester
    redacted: tuple[str, ...] = ()
    held_credential: bool = False
    picked_customer_id: str | None = None
    vouched: bool = False
    ticket_id: UUID | None = field(default=None, compare=False)  # None in a dry run.
    dialogue: Dialogue | None = None  # None until the customer writes again.
    asked_at: datetime | None = field(default=None, compare=False)  # None in a dry run.
    is_live: bool = field(default=False, compare=False)  # False in a dry run and in a replay.
    voided: Stored | None = None  # What had been proposed for this request, before it was voided.
    was_acknowledged: bool = False
    has_unread_text: bool = False  # A mail's history, subject or file, which no engine is shown.


@dataclass(frozen=True)
class Findings:
    request: Request
    identity: Identity
    flags: tuple[Flag, ...]
    passages: tuple[Passage, ...]
    proposal: Proposal | None  # None when the ticket stopped at identity.
    engine: str
    cost_usd: Decimal
    failed_over: bool
    needs_review: bool = False  # An answer that a person must read before it is sent.
    acknowledges: bool = False  # The requester is sent the acknowledgement, and nothing else.


async def read_inbound(pool: Pool, run_id: UUID) -> Inbound | None:
    """None if the run has published, or has lost its right to."""
    async with pool.connection() as conn:
        rows = await fetch_all(
            conn,
            """SELECT m.*, t.picked_customer_id, t.revision
               FROM runs r JOIN tickets t ON (t.id, t.revision) = (r.ticket_id, r.revision)
               JOIN messages m ON m.ticket_id = t.id AND m.kind = 'inbound'
               WHERE r.id = %s AND r.published_at IS NULL ORDER BY m.id""",
            (run_id,),
        )
    if not rows:
        return None
    # With no connection held, since a long conversation waits its turn.
    with one_at_a_time_if(sum(len(row["body"]) for row in rows) > SHORT_TEXT):
        inbound = replace(await off_the_loop_if(len(rows) > 1, inbound_of, rows), is_live=True)
    if rows[0]["revision"] == 1:
        return inbound
    ticket_id = rows[0]["ticket_id"]
    async with pool.connection() as conn:
        acknowledged = await conn.execute("SELECT FROM messages WHERE ticket_id = %s AND acknowledges", (ticket_id,))
        voided = await proposals.last_voided(conn, ticket_id)
    return replace(inbound, voided=voided, was_acknowledged=bool(acknowledged.rowcount))


def requester_of(message: DictRow) -> Requester:
    return Requester(message["requester_email"], message["requester_customer_id"], message["verified"])


def inbound_of(rows: Sequence[DictRow]) -> Inbound:
    """From a ticket's inbound messages, oldest first, each with the ticket's `picked_customer_id`."""
    first, current, talk = rows[0], still_open(rows), dialogue_of(rows) if len(rows) > 1 else None
    return Inbound(
        text=talk.text if talk else whole_text(first),
        dialogue=talk,
        requester=one_writer([requester_of(row) for row in rows]) or Requester(),
        redacted=tuple(sorted({kind for row in current for kind in row["redacted"]})),
        held_credential=any(row["held_credential"] for row in current),
        has_unread_text=any(row["has_unread_text"] for row in current),
        picked_customer_id=first["picked_customer_id"],
        vouched=all(row["vouched_by"] for row in rows),
        ticket_id=first["ticket_id"],
        asked_at=current[0]["created_at"],
    )


# Publishing always moves the status on, and only a new revision moves it back.
_LOCK_IF_CURRENT = """
    SELECT t.id, t.revision, t.cost_usd, t.first_published_at
    FROM runs r JOIN tickets t ON (t.id, t.revision) = (r.ticket_id, r.revision)
    WHERE r.id = %(run_id)s AND t.status IN ('queued', 'working') FOR NO KEY UPDATE OF t
"""
# The investigator's other commits do not wait for the disk. This one does, which flushes them too.
_CLAIM_PUBLISHING = f"""
    WITH ticket AS ({_LOCK_IF_CURRENT})
    UPDATE runs SET published_at = now(), passages = %(passages)s, failed_over = %(failed_over)s
    FROM ticket WHERE runs.id = %(run_id)s RETURNING ticket.*, set_config('synchronous_commit', 'on', true)
"""


async def _lock_if_current(conn: Connection, run_id: UUID) -> UUID | None:
    row = await fetch_optional(conn, _LOCK_IF_CURRENT, {"run_id": run_id})
    return row["id"] if row else None


async def report(conn: Connection, run_id: UUID, steps: Sequence[Step]) -> None:
    async with conn.transaction():
        if ticket_id := await _lock_if_current(conn, run_id):
            await tickets.advance(conn, ticket_id, *steps, status="working")


async def publish(conn: Connection, run_id: UUID, found: Findings, steps: Sequence[Step], in_force: InForce) -> None:
    async with conn.transaction():
        passages = Jsonb([to_plain(passage) for passage in found.passages])
        ticket = await fetch_optional(
            conn, _CLAIM_PUBLISHING, {"run_id": run_id, "passages": passages, "failed_over": found.failed_over}
        )
        if ticket is None:
            return
        ticket_id = ticket["id"]
        status: Status
        proposal, proposal_id = found.proposal, None
        last = await replies.acknowledge(conn, ticket_id) if found.acknowledges else []
        if proposal is None:
            gives_up = await _has_asked_enough(conn, ticket_id, found.request)
            status = "escalated" if gives_up else "needs_identity"
            if not found.acknowledges:
                last.append(await replies.offer(conn, ticket_id, HANDED_OVER if gives_up else WHICH_ACCOUNT))
        elif proposal.action.kind == "resolve" and not (
            found.needs_review or await replies.needs_a_person(conn, ticket_id)
        ):
            proposal_id = await proposals.insert(conn, ticket_id, proposal, in_force, "answered", run_id=run_id)
            to = replies.recipient(uses_account=proposal.uses_account, proof=found.identity.proof)
            status = "resolved"
            last.append(await replies.record(conn, ticket_id, proposal.reply, to))
        else:
            edits = await _edits_to_keep(conn, ticket_id, proposal) if ticket["revision"] > 1 else {}
            proposal_id = await proposals.insert(conn, ticket_id, proposal, in_force, "open", run_id=run_id, **edits)
            status = "awaiting_approval"
            last.append(Step(step="gate", message="Waiting for a person."))
        await tickets.advance(
            conn,
            ticket_id,
            *(*steps, *last),
            status=status,
            intent=found.request.intent,
            request=found.request.kind,
            identity=Jsonb(to_plain(found.identity)),
            flags=Jsonb([to_plain(flag) for flag in found.flags]),
            proposal_id=proposal_id,
            engine=found.engine,
            cost_usd=ticket["cost_usd"] + found.cost_usd,
            first_published_at=ticket["first_published_at"] or datetime.now(UTC),
        )
        if proposal and proposal.violated:
            await trust.note(conn, ticket_id, proposal, "violation")


async def _edits_to_keep(conn: Connection, ticket_id: UUID, proposal: Proposal) -> dict[str, object]:
    """An approver's lower amount and own reply, where the very action that they signed is proposed again."""
    voided = await proposals.last_voided(conn, ticket_id)
    is_the_same = voided and (voided.action, voided.proposal.customer_id) == (proposal.action, proposal.customer_id)
    return await proposals.last_edits(conn, voided) if voided and is_the_same else {}


async def _has_asked_enough(conn: Connection, ticket_id: UUID, request: Request) -> bool:
    """Whether to stop asking which account is meant: after two answers, or one that leaves the request in doubt."""
    answers = await fetch_one(conn, "SELECT count(*) FROM messages WHERE ticket_id = %s AND was_asked", (ticket_id,))
    return bool(answers["count"] >= (1 if request.kind in FOR_A_PERSON else 2))


async def count_failure(conn: Connection, run_id: UUID) -> bool:
    """Count an unexpected error, and say whether to try again. If not, the ticket has gone to a person."""
    async with conn.transaction():
        ticket_id = await _lock_if_current(conn, run_id)
        if ticket_id is None:
            return False
        run = await fetch_one(conn, "UPDATE runs SET failures = failures + 1 WHERE id = %s RETURNING *", (run_id,))
        if run["failures"] < MAX_FAILURES:
            return True
        await conn.execute("UPDATE runs SET published_at = now() WHERE id = %s", (run_id,))
        gave_up = Step(step="failed", message=f"The agent failed {MAX_FAILURES} times. The log has the cause.")
        replied = await replies.offer(conn, ticket_id, HANDED_OVER)
        await tickets.advance(conn, ticket_id, gave_up, replied, status="escalated")
        return False


async def start_afresh(conn: Connection, ticket: Ticket, why: Step, **columns: object) -> None:
    """Raise the revision of a locked ticket and queue a run for it."""
    revision = ticket.revision + 1
    await tickets.advance(conn, ticket.id, why, status="queued", revision=revision, proposal_id=None, **columns)
    run = await fetch_one(
        conn, "INSERT INTO runs (ticket_id, revision) VALUES (%s, %s) RETURNING id", (ticket.id, revision)
    )
    await enqueue.investigation(conn, run["id"])
