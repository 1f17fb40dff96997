"""How many tickets and messages one caller, and one requester, may send."""

import math

from countersign.domain.authority import OWNER_ID, Actor
from countersign.domain.identity import Requester
from countersign.errors import Throttled
from countersign.integrations.shared_redis import SharedRedis, digest
from countersign.integrations.sliding_windows import Window, Windows
from countersign.postgres.pools import Connection, fetch_optional
from countersign.settings.limits import LimitSettings


class RateLimits:
    def __init__(self, settings: LimitSettings, redis: SharedRedis | None = None) -> None:
        self._settings = settings
        self._windows = Windows(redis)

    async def admit(self, caller: Actor, requester: Requester | None) -> None:
        """Count one ticket or message, or raise `Throttled`."""
        if caller.id == OWNER_ID:
            return
        if full := await self._windows.enter([window for window in self._windows_of(caller, requester) if window.most]):
            window, wait = full.window, max(1, math.ceil(full.wait_seconds))
            raise Throttled(
                f"This {window.name} has reached its limit of {window.most:,} in {window.seconds:,} seconds. "
                f"Try again in {wait:,} second{'' if wait == 1 else 's'}.",
                retry_after=wait,
            )

    def _windows_of(self, caller: Actor, requester: Requester | None) -> list[Window]:
        limits, windows = self._settings, []
        if requester and (who := (requester.email or "").strip().casefold() or requester.customer_id):
            # Anyone can type another's address, which must not use up what its proven owner may send.
            subject = digest(who, requester.verified)
            windows.append(Window("requester", subject, limits.requester_limit, limits.requester_limit_seconds))
        return [*windows, Window("caller", digest(caller.id), limits.key_limit, limits.key_limit_seconds)]


async def is_resend(conn: Connection, caller: Actor, idempotency_key: str | None) -> bool:
    """A ticket that is stored already makes no more work, so it is neither counted nor refused."""
    if not idempotency_key:
        return False
    query = "SELECT id FROM tickets WHERE submitted_by = %s AND idempotency_key = %s"
    return await fetch_optional(conn, query, (caller.id, idempotency_key)) is not None
