"""A run is one pass of the graph over one revision of a ticket. It publishes once, if that revision still stands."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from decimal import Decimal
from typing import Unpack
from uuid import UUID

from psycopg.rows import DictRow
from psycopg.types.json import Jsonb

from countersign.company.docs.passages import Passage
from countersign.company.handbook import STANDING, InForce, in_force_and_intact, is_tampered
from countersign.domain.flags import Flag
from countersign.domain.identity import Identity, Requester
from countersign.domain.invariants import Proposal
from countersign.domain.lifecycles import TicketEvent
from countersign.domain.plain_data import to_plain
from countersign.domain.requests import FOR_A_PERSON, Reading
from countersign.domain.writers import one_writer
from countersign.language.catalogue import Catalogue, catalogue_for
from countersign.language.replies import draft_of
from countersign.oversight import trust
from countersign.oversight.halting import TAMPERED
from countersign.postgres.pools import Connection, Pool, fetch_all, fetch_one, fetch_optional
from countersign.records import jobs, proposals, tickets, unanswered
from countersign.records.proposals import Edits, ProposalRecord
from countersign.records.steps import Step
from countersign.records.tickets import Changes, Ticket
from countersign.records.unanswered import Unanswered
from countersign.threads import SHORT_TEXT, off_the_loop_if, one_at_a_time_if
from countersign.tickets import replies
from countersign.tickets.dialogue import Dialogue, dialogue_of, still_open, whole_text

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
    voided: ProposalRecord | None = None  # What had been proposed for this request, before it was voided.
    was_acknowledged: bool = False
    has_unread_text: bool = False  # A mail's history, subject or file, which no engine is shown.


@dataclass(frozen=True)
class Findings:
    reading: Reading
    identity: Identity
    flags: tuple[Flag, ...]
    passages: tuple[Passage, ...]
    proposal: Proposal | None  # None when the ticket stopped at identity.
    engine: str
    cost_usd: Decimal
    failed_over: bool
    needs_review: bool = False  # An answer that a person must read before it is sent.
    hands_over: bool = False  # The answer is sent, and the ticket then goes to people.
    acknowledges: bool = False  # The requester is sent the acknowledgement, and nothing else.
    unanswered: tuple[Unanswered, ...] = ()


async def read_start(pool: Pool, run_id: UUID) -> tuple[Inbound, InForce | None] | None:
    """None if the run has published, or has lost its right to. No rules while the stored ones are tampered with."""
    async with pool.connection() as conn:
        rows = await fetch_all(
            conn,
            f"""SELECT m.*, t.picked_customer_id, t.revision, {STANDING} AS standing
               FROM runs r JOIN tickets t ON (t.id, t.revision) = (r.ticket_id, r.revision)
               JOIN messages m ON m.ticket_id = t.id AND m.kind = 'inbound'
               WHERE r.id = %s AND r.published_at IS NULL ORDER BY m.id""",
            (run_id,),
        )
        if not rows:
            return None
        rules = await in_force_and_intact(conn, rows[0]["standing"])
    # With no connection held, since a long conversation waits its turn.
    with one_at_a_time_if(sum(len(row["body"]) for row in rows) > SHORT_TEXT):
        inbound = replace(await off_the_loop_if(len(rows) > 1, inbound_of, rows), is_live=True)
    if rows[0]["revision"] == 1:
        return inbound, rules
    ticket_id = rows[0]["ticket_id"]
    async with pool.connection() as conn:
        acknowledged = await conn.execute("SELECT FROM messages WHERE ticket_id = %s AND acknowledges", (ticket_id,))
        voided = await proposals.last_voided(conn, ticket_id)
    return replace(inbound, voided=voided, was_acknowledged=bool(acknowledged.rowcount)), rules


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
    SELECT t.id, t.revision, t.cost_usd, t.first_published_at, t.reply_language
    FROM runs r JOIN tickets t ON (t.id, t.revision) = (r.ticket_id, r.revision)
    WHERE r.id = %(run_id)s AND t.status IN ('queued', 'working') FOR NO KEY UPDATE OF t
"""
# The investigator's other commits do not wait for the disk. This one does, which flushes them too.
_CLAIM_PUBLISHING = f"""
    WITH ticket AS ({_LOCK_IF_CURRENT})
    UPDATE runs SET published_at = now(), passages = %(passages)s, failed_over = %(failed_over)s,
                    topic = %(topic)s, handover_cause = %(cause)s
    FROM ticket WHERE runs.id = %(run_id)s RETURNING ticket.*, set_config('synchronous_commit', 'on', true)
"""
# Insights does not count a ticket as reopened by a message that asks for nothing.
_ONLY_THANKS = """
    UPDATE messages SET reopened_topic = NULL
    WHERE id = (SELECT max(id) FROM messages WHERE ticket_id = %s AND kind = 'inbound')
"""


async def _lock_if_current(conn: Connection, run_id: UUID) -> UUID | None:
    row = await fetch_optional(conn, _LOCK_IF_CURRENT, {"run_id": run_id})
    return row["id"] if row else None


async def report(conn: Connection, run_id: UUID, steps: Sequence[Step]) -> None:
    async with conn.transaction():
        if ticket_id := await _lock_if_current(conn, run_id):
            await tickets.move(conn, ticket_id, "start_work", *steps)


async def publish(conn: Connection, run_id: UUID, found: Findings, steps: Sequence[Step], in_force: InForce) -> None:
    async with conn.transaction():
        handover = found.proposal and found.proposal.handover
        run = {
            "run_id": run_id,
            "passages": Jsonb([to_plain(passage) for passage in found.passages]),
            "failed_over": found.failed_over,
            "topic": found.reading.kind,
            "cause": handover and handover.cause,
        }
        ticket = await fetch_optional(conn, _CLAIM_PUBLISHING, run)
        if ticket is None:
            return
        if ticket["revision"] > 1 and found.reading.kind == "chatter" and not handover:
            await conn.execute(_ONLY_THANKS, (ticket["id"],))
        words = catalogue_for(found.reading.language)
        if found.reading.language != ticket["reply_language"]:
            await tickets.note(conn, ticket["id"], reply_language=found.reading.language)
        voice = in_force.policy.voice
        acknowledged = await replies.acknowledge(conn, ticket["id"], words, voice) if found.acknowledges else []
        if found.proposal is None:
            proposal_id, (event, last) = None, await _ask_who(conn, run_id, ticket["id"], found, words)
        else:
            proposal_id, event, last = await _store(conn, run_id, ticket, found.proposal, found, in_force, words)
        await tickets.move(
            conn,
            ticket["id"],
            event,
            *(*steps, *acknowledged, *last),
            intent=found.reading.intent,
            request=found.reading.kind,
            identity=found.identity,
            flags=found.flags,
            proposal_id=proposal_id,
            engine=found.engine,
            cost_usd=ticket["cost_usd"] + found.cost_usd,
            first_published_at=ticket["first_published_at"] or datetime.now(UTC),
        )
        await unanswered.insert(conn, ticket["id"], found.unanswered, in_force.version)
        if found.proposal and found.proposal.violated:
            await trust.note(conn, ticket["id"], found.proposal, "violation")


async def _ask_who(
    conn: Connection, run_id: UUID, ticket_id: UUID, found: Findings, words: Catalogue
) -> tuple[TicketEvent, list[Step]]:
    gives_up = await _has_asked_enough(conn, ticket_id, found.reading)
    if gives_up:
        await conn.execute("UPDATE runs SET handover_cause = 'unidentified' WHERE id = %s", (run_id,))
    text = words.say("reply.handed_over" if gives_up else "reply.which_account")
    replied = [] if found.acknowledges else [await replies.offer(conn, ticket_id, text)]
    return "give_up" if gives_up else "ask_who", replied


async def _store(
    conn: Connection,
    run_id: UUID,
    ticket: DictRow,
    proposal: Proposal,
    found: Findings,
    in_force: InForce,
    words: Catalogue,
) -> tuple[UUID, TicketEvent, list[Step]]:
    """An answer is sent at once, if nothing says that a person must read it. All else waits at the gate."""
    ticket_id = ticket["id"]
    if proposal.remedy.kind == "resolve" and not (found.needs_review or await replies.needs_a_person(conn, ticket_id)):
        answered = await proposals.insert(conn, ticket_id, proposal, in_force, words, state="answered", run_id=run_id)
        to = replies.recipient(uses_account=proposal.uses_account, proof=found.identity.proof)
        replied = await replies.record(conn, ticket_id, draft_of(proposal, words), to)
        return answered, "give_up" if found.hands_over else "answer", [replied]
    kept = await _edits_to_keep(conn, ticket_id, proposal) if ticket["revision"] > 1 else None
    waiting = await proposals.insert(conn, ticket_id, proposal, in_force, words, kept=kept, run_id=run_id)
    return waiting, "propose", [Step(step="gate", message="Waiting for a person.")]


async def _edits_to_keep(conn: Connection, ticket_id: UUID, proposal: Proposal) -> Edits | None:
    """An approver's lower amount and own reply, where the very actions that they signed are proposed again."""
    voided = await proposals.last_voided(conn, ticket_id)
    is_the_same = voided and (voided.remedy, voided.customer_id) == (proposal.remedy, proposal.customer_id)
    return await proposals.last_edits(conn, voided) if voided and is_the_same else None


async def _has_asked_enough(conn: Connection, ticket_id: UUID, reading: Reading) -> bool:
    """Whether to stop asking which account is meant: after two answers, or one that leaves the request in doubt."""
    answers = await fetch_one(conn, "SELECT count(*) FROM messages WHERE ticket_id = %s AND was_asked", (ticket_id,))
    return bool(answers["count"] >= (1 if reading.kind in FOR_A_PERSON else 2))


async def count_failure(conn: Connection, run_id: UUID) -> bool:
    """Count an unexpected error, and say whether to try again. If not, the ticket has gone to a person."""
    async with conn.transaction():
        ticket_id = await _lock_if_current(conn, run_id)
        if ticket_id is None:
            return False
        run = await fetch_one(conn, "UPDATE runs SET failures = failures + 1 WHERE id = %s RETURNING *", (run_id,))
        if run["failures"] < MAX_FAILURES:
            return True
        await conn.execute(
            "UPDATE runs SET published_at = now(), handover_cause = 'agent_failed' WHERE id = %s", (run_id,)
        )
        gave_up = Step(step="failed", message=f"The agent failed {MAX_FAILURES} times. The log has the cause.")
        words = (await tickets.read(conn, ticket_id)).words
        replied = await replies.offer(conn, ticket_id, words.say("reply.handed_over"))
        await tickets.move(conn, ticket_id, "give_up", gave_up, replied)
        return False


async def start_afresh(conn: Connection, ticket: Ticket, why: Step, **changes: Unpack[Changes]) -> None:
    """Queue a new run of a locked ticket."""
    changes["proposal_id"] = None
    await tickets.move(conn, ticket.id, "rework", why, **changes)
    new_run = "INSERT INTO runs (ticket_id, revision) SELECT id, revision FROM tickets WHERE id = %s"
    await conn.execute(jobs.for_each_run_of(new_run), (ticket.id,))


async def pause(conn: Connection, run_id: UUID) -> None:
    """While the stored policy is tampered with, a run has no job. `resume_paused` gives it one."""
    run = await fetch_one(conn, "SELECT ticket_id FROM runs WHERE id = %s", (run_id,))
    async with conn.transaction():
        await tickets.lock(conn, run["ticket_id"])
        if (await conn.execute("UPDATE runs SET paused = true WHERE id = %s AND NOT paused", (run_id,))).rowcount:
            await tickets.note(conn, run["ticket_id"], Step(step="held", message=f"Waiting. {TAMPERED}"))


async def resume_paused(conn: Connection) -> None:
    if not await is_tampered(conn):
        await conn.execute(jobs.for_each_run_of("UPDATE runs SET paused = false WHERE paused"))
