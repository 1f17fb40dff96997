"""Keeps the refresh token that a provider gave in place of the configured one, so that it outlives a restart."""

from dataclasses import dataclass

from countersign.postgres.pools import Pool, fetch_optional


@dataclass(frozen=True)
class StoredTokens:
    pool: Pool

    async def load(self, configured_digest: str) -> str | None:
        async with self.pool.connection() as conn:
            query = "SELECT refresh_token FROM mail_tokens WHERE configured_digest = %s"
            row = await fetch_optional(conn, query, (configured_digest,))
        return row["refresh_token"] if row else None

    async def save(self, configured_digest: str, refresh_token: str) -> None:
        async with self.pool.connection() as conn:
            await conn.execute(
                """INSERT INTO mail_tokens VALUES (%s, %s) ON CONFLICT (configured_digest)
                   DO UPDATE SET refresh_token = excluded.refresh_token, renewed_at = now()""",
                (configured_digest, refresh_token),
            )
            # Not at once, since a worker with the earlier settings may still be running.
            await conn.execute("DELETE FROM mail_tokens WHERE renewed_at < now() - interval '1 day'")
