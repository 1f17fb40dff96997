"""A write that staff repeat under one `Idempotency-Key` happens once."""

import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, Request

from countersign.api.callers import Agent
from countersign.api.context import Conn
from countersign.errors import Refusal
from countersign.postgres.pools import Connection, fetch_one
from countersign.records.messages import key_reused


@dataclass(frozen=True)
class StaffWrite:
    conn: Connection
    key_digest: bytes | None  # None when the request has no key.
    request_digest: bytes

    async def once(self, write: Callable[[], Awaitable[object]]) -> bool:
        """Call `write`, unless this key has had its effect already. Says whether it was called."""
        if self.key_digest is None:
            await write()
            return True
        await self.conn.execute("DELETE FROM staff_writes WHERE created_at < now() - interval '7 days'")
        async with self.conn.transaction():
            if not await self._claim_key():
                return False
            try:
                await write()
                return True
            except Refusal as refused:
                # Committed and not rolled back, since a refusal can have an effect, such as voiding a proposal.
                await self.conn.execute("DELETE FROM staff_writes WHERE key_digest = %s", (self.key_digest,))
                refusal = refused
        raise refusal

    async def _claim_key(self) -> bool:
        """A repeat that comes while the first is under way waits here for it to end."""
        claim = "INSERT INTO staff_writes VALUES (%s, %s) ON CONFLICT DO NOTHING"
        if (await self.conn.execute(claim, (self.key_digest, self.request_digest))).rowcount:
            return True
        first = await fetch_one(self.conn, "SELECT * FROM staff_writes WHERE key_digest = %s", (self.key_digest,))
        if first["request_digest"] != self.request_digest:
            raise key_reused()
        return False


async def _staff_write(
    request: Request, caller: Agent, conn: Conn, idempotency_key: Annotated[str | None, Header(max_length=255)] = None
) -> StaffWrite:
    key = f"{caller.id}\n{idempotency_key}".encode()
    content = b"\n".join((key, request.url.path.encode(), await request.body()))
    return StaffWrite(conn, hashlib.sha256(key).digest() if idempotency_key else None, hashlib.sha256(content).digest())


Write = Annotated[StaffWrite, Depends(_staff_write, scope="function")]
