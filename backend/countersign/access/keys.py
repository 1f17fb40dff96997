"""API keys. An `intake` key submits tickets and follows its own; a `viewer` key reads. No key decides."""

import secrets
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from countersign.access.tokens import hash_of, new_token
from countersign.domain.authority import Actor
from countersign.errors import Invalid, NotFound
from countersign.oversight import audit
from countersign.postgres.pools import Connection, fetch_all, fetch_one, fetch_optional

KeyRole = Literal["intake", "viewer"]
PREFIX = "csk_"


class ApiKey(BaseModel):
    id: str
    name: str
    role: KeyRole
    token_end: str | None = Field(description="The last four characters of its token, if they were kept.")
    created_at: datetime
    revoked_at: datetime | None


async def list_keys(conn: Connection) -> list[ApiKey]:
    return [ApiKey(**row) for row in await fetch_all(conn, "SELECT * FROM api_keys ORDER BY created_at")]


async def create(
    conn: Connection, name: str, role: KeyRole, *, by: str, request_digest: bytes | None = None
) -> tuple[ApiKey, str]:
    """The key and its token, which cannot be shown again."""
    if not name.strip():
        raise Invalid("blank_name", "The name is blank.")
    token = new_token(PREFIX)
    async with conn.transaction():
        row = await fetch_one(
            conn,
            """INSERT INTO api_keys (id, name, role, token_hash, token_end, request_digest)
               VALUES (%s, %s, %s, %s, %s, %s) RETURNING *""",
            (f"key_{secrets.token_hex(8)}", name.strip(), role, hash_of(token), token[-4:], request_digest),
        )
        await audit.record(conn, by, "key.created", key_id=row["id"], role=role)
    return ApiKey(**row), token


async def made_by_request(conn: Connection, request_digest: bytes) -> ApiKey:
    query = "SELECT * FROM api_keys WHERE request_digest = %s ORDER BY created_at DESC LIMIT 1"
    return ApiKey(**await fetch_one(conn, query, (request_digest,)))


async def revoke(conn: Connection, key_id: str, *, by: str) -> ApiKey:
    async with conn.transaction():
        row = await fetch_optional(conn, "SELECT * FROM api_keys WHERE id = %s FOR UPDATE", (key_id,))
        if row is None:
            raise NotFound("key_not_found", "There is no key with that id.")
        if row["revoked_at"] is None:
            row = await fetch_one(conn, "UPDATE api_keys SET revoked_at = now() WHERE id = %s RETURNING *", (key_id,))
            await audit.record(conn, by, "key.revoked", key_id=key_id)
    return ApiKey(**row)


async def holder_of(conn: Connection, token: str) -> Actor | None:
    row = await fetch_optional(
        conn, "SELECT id, name, role FROM api_keys WHERE token_hash = %s AND revoked_at IS NULL", (hash_of(token),)
    )
    return Actor(**row) if row else None
