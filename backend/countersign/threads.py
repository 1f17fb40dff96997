"""Keeps slow work off the event loop, without paying for a thread where the work is quick."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# Reading a text this long costs about as much as handing it to a thread.
SHORT_TEXT = 2000
# And so does working through a ledger of this many rows.
FEW_ROWS = 100


async def off_the_loop_if(is_slow: bool, work: Callable[..., T], *arguments: object) -> T:
    return await asyncio.to_thread(work, *arguments) if is_slow else work(*arguments)
