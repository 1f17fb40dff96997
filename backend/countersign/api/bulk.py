"""One request that does the same to many things."""

from collections.abc import Awaitable, Callable, Iterable
from uuid import UUID

from countersign.errors import Refusal


async def try_each(ids: Iterable[UUID], do: Callable[[UUID], Awaitable[None]]) -> tuple[list[UUID], dict[UUID, str]]:
    """Those that were done, and why each of the others was refused. A refusal does not hold up the rest."""
    done, refused = [], {}
    for each in dict.fromkeys(ids):
        try:
            await do(each)
            done.append(each)
        except Refusal as refusal:
            refused[each] = refusal.detail
    return done, refused
