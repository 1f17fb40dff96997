"""Limits on guessing. They are counted in Postgres, so every replica shares them."""

import ipaddress
import math
from dataclasses import dataclass
from datetime import timedelta

from countersign.access.tokens import hash_of
from countersign.errors import Throttled
from countersign.postgres.pools import Connection, fetch_one

ATTEMPTS_FROM_AN_ADDRESS = 50


@dataclass(frozen=True)
class Limit:
    subject: str
    most: int = 5
    window: timedelta = timedelta(minutes=5)

    async def count(self, conn: Connection) -> None:
        """Call it before the check and outside a transaction, so that guesses sent at once all count."""
        await conn.execute("DELETE FROM sign_in_attempts WHERE resets_at <= now()")
        row = await fetch_one(
            conn,
            """INSERT INTO sign_in_attempts AS a VALUES (%s, 1, now() + %s)
               ON CONFLICT (subject) DO UPDATE SET attempts = a.attempts + 1
               RETURNING attempts, resets_at - now() AS wait""",
            (hash_of(self.subject), self.window),
        )
        if row["attempts"] > self.most:
            seconds = max(1, math.ceil(row["wait"].total_seconds()))
            raise Throttled(f"Too many sign-in attempts. Try again in {seconds} seconds.", retry_after=seconds)

    async def take_back(self, conn: Connection) -> None:
        query = "UPDATE sign_in_attempts SET attempts = attempts - 1 WHERE subject = %s"
        await conn.execute(query, (hash_of(self.subject),))

    async def forget(self, conn: Connection) -> None:
        await conn.execute("DELETE FROM sign_in_attempts WHERE subject = %s", (hash_of(self.subject),))


def for_email(email: str) -> Limit:
    return Limit(f"email:{email}")


def from_address(address: str) -> Limit:
    return Limit(f"address:{_network_of(address)}", ATTEMPTS_FROM_AN_ADDRESS)


def _network_of(address: str) -> str:
    """Whoever has one IPv6 address has its whole /64, and could guess from a new one each time."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
