"""Recomputes the audit log's hash chain. It hashes in Python, since whoever can edit the log can edit its trigger."""

import contextlib
import hashlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Literal

from psycopg.rows import class_row

from countersign.postgres.pools import Connection

HASH_PATTERN = "^[0-9a-fA-F]{64}$"
HASHED_TIME = """to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')"""

_ENTRIES_PER_FETCH = 1_000
# A longer run of removed entries, with the rest renumbered to hide it, is reported as an alteration.
_LONGEST_HIDDEN_GAP = 10_000


@dataclass(frozen=True)
class ChainFault:
    kind: Literal["altered", "removed", "reordered", "head_missing"]
    position: int | None
    message: str


@dataclass(frozen=True)
class Verification:
    intact: bool
    entries: int  # How many held, counting from the first.
    head: str | None  # The hash to save. None when there is a fault, or no entry.
    saved_head_position: int | None
    fault: ChainFault | None


@dataclass(frozen=True)
class _Entry:
    position: int
    at: str | None
    actor_id: str
    event: str
    ticket_id: str | None
    data: str
    hash: bytes

    def follows(self, previous_hash: bytes, *, as_position: int) -> bool:
        """The same hash as `chain_audit_entry` in the database."""
        fields = (str(as_position), self.at, self.actor_id, self.event, self.ticket_id, self.data)
        text = "\n".join(field or "" for field in fields)
        return hashlib.sha256(previous_hash + text.encode()).digest() == self.hash


async def verify(conn: Connection, saved_head: str | None = None) -> Verification:
    """Stops at the first fault. Entries that are added meanwhile are left for the next time."""
    saved = bytes.fromhex(saved_head) if saved_head else None
    held, head, saved_position = 0, b"", None
    async with conn.transaction():
        await conn.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        async with _entries(conn) as entries:
            async for entry in entries:
                if entry.position != held + 1 or not entry.follows(head, as_position=entry.position):
                    fault = await _diagnose(conn, entry, await anext(entries, None), held + 1, head)
                    return Verification(False, held, None, saved_position, fault)
                held, head = entry.position, entry.hash
                if head == saved:
                    saved_position = held
    if saved and saved_position is None:
        message = "No entry has the saved hash. The log's end was cut off, it was rewritten, or it is another log."
        return Verification(False, held, None, None, ChainFault("head_missing", None, message))
    return Verification(True, held, head.hex() or None, saved_position, None)


async def _diagnose(
    conn: Connection, found: _Entry, following: _Entry | None, position: int, previous_hash: bytes
) -> ChainFault:
    """Why `found` is not the entry that was written at `position`."""
    async with _entries(conn, name="audit_search") as entries:
        async for entry in entries:
            if entry.position != position and entry.follows(previous_hash, as_position=position):
                return ChainFault("reordered", position, f"Entry {position} was moved to position {entry.position}.")
    if found.position < position:
        return ChainFault("altered", found.position, f"An entry was put at position {found.position}, out of turn.")
    if missing := found.position - position or _hidden_gap(found, following):
        what = f"Entry {position} was" if missing == 1 else f"Entries {position} to {position + missing - 1} were"
        return ChainFault("removed", position, f"{what} removed.")
    message = f"Entry {position} was altered, or the entry before it was altered and given a new hash."
    return ChainFault("altered", position, message if position > 1 else "Entry 1 was altered.")


def _hidden_gap(found: _Entry, following: _Entry | None) -> int:
    """Entries that were renumbered to close a gap still follow each other under their old positions."""
    if following is None:
        return 0
    gaps = range(_LONGEST_HIDDEN_GAP + 1)
    return next((gap for gap in gaps if following.follows(found.hash, as_position=following.position + gap)), 0)


@contextlib.asynccontextmanager
async def _entries(conn: Connection, name: str = "audit_chain") -> AsyncIterator[AsyncIterator[_Entry]]:
    # A named cursor stays on the server, so memory does not grow with the log.
    async with conn.cursor(name, row_factory=class_row(_Entry)) as cursor:
        cursor.itersize = _ENTRIES_PER_FETCH
        await cursor.execute(
            f"""SELECT position, {HASHED_TIME} AS at, actor_id, event, ticket_id::text, data::text, hash
                FROM audit ORDER BY position"""
        )
        yield aiter(cursor)
