"""Hashing and checking passwords. Both are slow on purpose, so they run off the event loop."""

import asyncio
import functools

from pwdlib import PasswordHash

from countersign.access.tokens import new_token
from countersign.errors import Invalid

MIN_PASSWORD_LENGTH = 12

hasher = PasswordHash.recommended()


async def hash_new(password: str) -> str:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise Invalid("weak_password", f"Choose a password of at least {MIN_PASSWORD_LENGTH} characters.")
    return await asyncio.to_thread(hasher.hash, password)


async def matches(password: str, stored_hash: str | None) -> bool:
    """With no hash it checks a decoy, so that an unknown address takes as long as a known one."""
    verified = await asyncio.to_thread(lambda: hasher.verify(password, stored_hash or _decoy_hash()))
    return verified and stored_hash is not None


@functools.cache
def _decoy_hash() -> str:
    return hasher.hash(new_token())
