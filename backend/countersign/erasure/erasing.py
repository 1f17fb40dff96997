"""An erasure is one transaction of the database's owner: lock, end what is unfinished, blank, and audit."""

from uuid import UUID

from psycopg.errors import DeadlockDetected, LockNotAvailable

from countersign.channels.registry import all_channels
from countersign.domain.authority import Actor
from countersign.erasure import backtests, blanking, finding
from countersign.erasure.finding import Findings
from countersign.erasure.subjects import Subject
from countersign.errors import Conflict, SetupError
from countersign.execution import results
from countersign.integrations import answer_store
from countersign.oversight import audit
from countersign.postgres.pools import Connection, fetch_all
from countersign.records import actions, tickets
from countersign.records.steps import Step
from countersign.records.tickets import Ticket
from countersign.settings import Settings
from countersign.tickets import runs, voiding

_ATTEMPTS = 3

_RUNNING = """
    SELECT id FROM tickets
    WHERE status = 'working'
       OR (status = 'queued' AND 'investigate:' || id IN (SELECT lock FROM procrastinate_jobs WHERE status = 'doing'))
    ORDER BY id FOR NO KEY UPDATE
"""


class _Overtaken(Exception):
    """A ticket has turned out to be theirs since the search."""


async def preview(owner: Connection, subject: Subject) -> Findings:
    """What `erase` would remove now, or its refusal while an action is under way."""
    found = await finding.find(owner, subject)
    await finding.require_no_open_action(owner, found)
    return found


async def erase(owner: Connection, subject: Subject, settings: Settings, admin: Actor | None = None) -> Findings:
    """Without an `admin` it is the terminal's. Returns what it removed. If it raises, the database is as it was."""
    for _ in range(_ATTEMPTS):
        try:
            async with owner.transaction():
                return await _erase(owner, subject, settings, admin)
        except (DeadlockDetected, LockNotAvailable, _Overtaken):
            continue
    raise Conflict("busy", "Nothing was erased, because the service kept working on these rows. Try again.")


async def _erase(conn: Connection, subject: Subject, settings: Settings, admin: Actor | None) -> Findings:
    await conn.execute("SET LOCAL lock_timeout = '10s'; SET LOCAL statement_timeout = 0")
    await tickets.lock_customer(conn, subject.customer_id)
    # From here on no proposal can name them and nobody can pick them, so no ticket is missed.
    await conn.execute("SELECT FROM customers WHERE id = %s FOR UPDATE", (subject.customer_id,))
    found = await finding.find(conn, subject)
    concerned = await _lock(conn, [*found.ticket_ids, *found.named_by_an_action])
    await finding.require_no_open_action(conn, found)
    await _forget_answers({subject.customer_id, *concerned}, settings)
    if found.is_empty:
        return found

    for ticket_id in found.ticket_ids:
        await _void(conn, await tickets.read(conn, ticket_id), "The ticket is being erased.")
    for ticket_id in found.named_by_an_action:
        if await _void(conn, await tickets.read(conn, ticket_id), "It names a person who is being erased."):
            await tickets.move(conn, ticket_id, "hand_over", Step(step="void", message="A person takes it from here."))
    await blanking.blank(conn, found, all_channels(settings))
    await backtests.erase(conn, subject)
    actor_id, name = (admin.id, admin.name) if admin else (audit.TERMINAL, audit.TERMINAL)
    for ticket_id in found.ticket_ids:
        await _close(conn, ticket_id, name)
    if subject.customer_id:
        await _restart_runs(conn, subject.customer_id)

    for ticket_id in found.ticket_ids:
        await audit.record(conn, actor_id, "ticket.erased", ticket_id)
    event = "requester.erased" if subject.customer_id is None else "customer.erased"
    await audit.record(conn, actor_id, event, customer_id=subject.customer_id, tickets=len(found.tickets))
    return found


async def _lock(conn: Connection, ticket_ids: list[UUID]) -> list[str]:
    """In the order that everything else keeps. Returns each customer that a proposal on these tickets was for."""
    rows = await fetch_all(
        conn,
        """SELECT DISTINCT customer_id, hashtext(customer_id) FROM proposals
           WHERE ticket_id = ANY(%s) AND customer_id IS NOT NULL ORDER BY 2""",
        (ticket_ids,),
    )
    for row in rows:
        await tickets.lock_customer(conn, row["customer_id"])
    await conn.execute(
        "SELECT FROM deliveries WHERE ticket_id = ANY(%s) ORDER BY message_id, is_copy FOR UPDATE", (ticket_ids,)
    )
    await conn.execute("SELECT FROM tickets WHERE id = ANY(%s) ORDER BY id FOR NO KEY UPDATE", (ticket_ids,))
    return [row["customer_id"] for row in rows]


async def _forget_answers(customer_ids: set[str | None], settings: Settings) -> None:
    """Before the commit, since afterwards a second try could not tell whose answers to look for."""
    try:
        # An answer to a ticket that named nobody is kept under no customer.
        for customer_id in customer_ids | {None}:
            await answer_store.forget(customer_id, settings)
    except SetupError as error:
        raise SetupError(f"Nothing was erased. {error}") from None


async def _void(conn: Connection, ticket: Ticket, why: str) -> bool:
    """Whether the whole proposal was voided. If a part of it has been done, only the rest is."""
    if await voiding.void(conn, ticket, "erased", why):
        return True
    await results.stop(conn, await actions.of_proposal(conn, ticket.proposal_id), why)
    return False


async def _restart_runs(conn: Connection, customer_id: str) -> None:
    """A run that has yet to say whom it found may have read their rows."""
    running = [row["id"] for row in await fetch_all(conn, _RUNNING)]
    if await finding.any_found_them(conn, running, customer_id):
        raise _Overtaken
    for ticket_id in running:
        step = Step(step="message", message="Started again, because records were erased meanwhile.")
        await runs.start_afresh(conn, await tickets.read(conn, ticket_id), step)


async def _close(conn: Connection, ticket_id: UUID, actor_name: str) -> None:
    step = Step(step="erase", message="Erased its text and details.", actor=actor_name)
    await tickets.move(conn, ticket_id, "erase", step, taken=False, new_message=False)
