"""An action's row. This, and not a checkpoint, says whether it ran. Its customer's lock stands for its own."""

from collections.abc import Sequence
from dataclasses import dataclass, is_dataclass
from datetime import datetime, timedelta
from typing import Literal, TypedDict, Unpack
from uuid import UUID

from psycopg.abc import Params
from psycopg.rows import DictRow
from psycopg.types.json import Jsonb

from countersign.domain.actions import Action, MoneyAction, from_stored, to_stored
from countersign.domain.execution import ExecutorName, Order
from countersign.domain.ledger import Standing
from countersign.domain.lifecycles import ACTION, ActionEvent, ActionState, IllegalMove
from countersign.domain.money import Money
from countersign.domain.plain_data import from_plain, to_plain
from countersign.domain.remedies import Remedy
from countersign.errors import NotFound
from countersign.postgres.pools import Connection, fetch_all, fetch_one
from countersign.records import tickets
from countersign.records.columns import assignments
from countersign.records.proposals import ProposalRecord

HoldCause = Literal["stopped", "shadow", "tampered", "daily_limit", "no_rate", "source_down", "no_executor"]
News = Literal["done", "failed", "task", "unsettled"]
WaitsFor = Literal["task", "settlement", "answer", "payment"]

_ENDINGS: tuple[ActionEvent, ...] = ("finish", "fail", "void", "undo")


@dataclass(frozen=True)
class ActionRecord:
    id: UUID  # Also its idempotency key.
    position: int  # Among all actions.
    place: int  # In its proposal, from 0.
    proposal_id: UUID
    ticket_id: UUID
    customer_id: str
    state: ActionState
    action: Action
    reverts_action_id: UUID | None
    standing_before: Standing
    seen_messages: list[int]  # The later messages that its approver was warned of.

    # Before it is sent
    not_before: datetime  # The end of the undo window.
    held_for: HoldCause | None

    # Once it is sent
    executor: ExecutorName | None
    sent_order: Order | None
    sent_at: datetime | None
    attempts: int  # Counted before each call.
    harmless_attempts: int  # Those that are known to have had no effect.
    has_had_no_effect: bool
    look_only: bool  # It is never sent again, only looked for.
    with_a_person: bool  # A task, or an outcome that only a person can settle.
    is_settled: bool  # That person has given their word.
    check_at: datetime | None  # When it is next tried, or looked for.

    # How it ended
    pending: bool  # The provider has taken the refund, and not yet paid it.
    reference: str | None
    problem: str | None
    proration: Money | None  # What it put on the next invoice.
    finished_at: datetime | None
    done_late_at: datetime | None  # When it went through, after it was recorded as failed.
    told: News | None  # The last news of it that its ticket had.

    read_at: datetime  # By the database's clock.

    @property
    def is_due(self) -> bool:
        return self.not_before <= self.read_at

    @property
    def age(self) -> timedelta:
        return self.read_at - (self.sent_at or self.read_at)

    @property
    def is_out(self) -> bool:
        return self.state in ("sent", "unknown")

    @property
    def is_held(self) -> bool:
        return self.state == "approved" and self.held_for is not None

    @property
    def is_watched(self) -> bool:
        """Whether it can still fail once it is done."""
        return isinstance(self.action, MoneyAction) and self.action.can_fail_once_done and self.executor != "ledger"

    @property
    def waits_for(self) -> WaitsFor | None:
        if self.with_a_person:
            return "task" if self.executor == "manual" else "settlement"
        if self.pending:
            return "payment"
        return "answer" if self.is_out else None

    @property
    def order(self) -> Order:
        assert self.sent_order, "Only an action that was sent beyond the local ledger has an order."
        return self.sent_order


class Changes(TypedDict, total=False):
    """The columns that can be set. The state is not among them."""

    held_for: HoldCause
    executor: ExecutorName
    sent_order: Order | None
    attempts: int
    harmless_attempts: int
    look_only: bool
    with_a_person: bool
    check_at: datetime | None
    pending: bool
    reference: str | None
    problem: str | None
    proration: Money | None
    done_late_at: datetime
    told: News


def _record_from(row: DictRow) -> ActionRecord:
    return from_plain(ActionRecord, row | {"action": from_stored(row["terms"])})


async def select(conn: Connection, where: str, values: Params | None = None) -> list[ActionRecord]:
    """`where` is SQL of our own about the row `a`, and may end with an order and a limit."""
    query = f"""SELECT a.*, EXISTS (SELECT FROM settlements WHERE action_id = a.id) AS is_settled,
                       clock_timestamp() AS read_at
                FROM actions a WHERE {where}"""
    return [_record_from(row) for row in await fetch_all(conn, query, values)]


async def of_proposal(conn: Connection, proposal_id: UUID | None) -> list[ActionRecord]:
    return await select(conn, "proposal_id = %s ORDER BY place", (proposal_id,))


async def read(conn: Connection, action_id: UUID) -> ActionRecord:
    found = await select(conn, "id = %s", (action_id,))
    if not found:
        raise NotFound("no_such_action", "There is no such action.")
    return found[0]


async def lock(conn: Connection, record: ActionRecord, *states: ActionState) -> ActionRecord | None:
    """The action as it is now, if it is in one of these states."""
    await tickets.lock_customer(conn, record.customer_id)
    now = await read(conn, record.id)
    return now if now.state in states else None


async def insert_all(
    conn: Connection, proposal: ProposalRecord, signed: Remedy, standing: Standing, seen: Sequence[int], undo: timedelta
) -> datetime:
    """Reserve each action of an approval. Returns the end of the undo window."""
    for place, action in enumerate(signed.actions):
        row = await fetch_one(
            conn,
            """INSERT INTO actions (
                   proposal_id, ticket_id, customer_id, reverts_action_id, place, terms,
                   description, standing_before, seen_messages, not_before
               )
               SELECT id, ticket_id, customer_id, reverts_action_id, %s, %s, %s, %s, %s, now() + %s
               FROM proposals WHERE id = %s RETURNING not_before, approved_at""",
            (place, Jsonb(to_stored(action)), action.description, Jsonb(to_plain(standing)), seen, undo, proposal.id),
        )
        standing = action.applied_to(standing, row["approved_at"])
    due: datetime = row["not_before"]
    return due


async def update(conn: Connection, record: ActionRecord, **changes: Unpack[Changes]) -> None:
    await _write(conn, record, assignments(changes), changes)


async def move(conn: Connection, record: ActionRecord, event: ActionEvent, **changes: Unpack[Changes]) -> None:
    """Change the state of a locked action as `ACTION` says."""
    state = ACTION.moves(event).get(record.state)
    if state is None:
        raise IllegalMove(f"An action that is {record.state} cannot {event}.")
    columns = [*assignments(changes), f"state = '{state}'"]
    if event in _ENDINGS:
        columns.append("finished_at = now()")
    if event == "send":
        last_row = "(SELECT coalesce(max(position), 0) FROM billing WHERE customer_id = actions.customer_id)"
        columns += ["sent_at = clock_timestamp()", f"ledger_mark = {last_row}"]
    await _write(conn, record, columns, changes)


async def _write(conn: Connection, record: ActionRecord, columns: list[str], changes: Changes) -> None:
    as_json = {name: Jsonb(to_plain(value)) for name, value in changes.items() if is_dataclass(value)}
    values = {**changes, **as_json, "id": record.id, "state": record.state}
    query = f"UPDATE actions SET {', '.join(columns)} WHERE id = %(id)s AND state = %(state)s"
    if not (await conn.execute(query, values)).rowcount:
        raise IllegalMove(f"The action is no longer {record.state}.")
