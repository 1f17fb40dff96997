"""Keeps slow work off the event loop, without paying for a thread where the work is quick."""

import asyncio
import contextlib
import contextvars
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

# Reading a text this long costs about as much as handing it to a thread.
SHORT_TEXT = 2000
# And so does working through a ledger of this many rows.
FEW_ROWS = 100


def give_way(process_id: int = 0) -> None:
    """Keep a process, or by default this thread, from taking the core of whoever wakes it.

    The event loop is what limits a busy service, and would otherwise lose its core at every query.
    """
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # A sandbox may forbid it, and only speed is lost.
            os.sched_setscheduler(process_id, os.SCHED_BATCH, os.sched_param(0))


_for_other_work = ThreadPoolExecutor(thread_name_prefix="work", initializer=give_way)
_for_costly_work = ThreadPoolExecutor(1, thread_name_prefix="costly", initializer=give_way)
_is_costly = contextvars.ContextVar("is_costly", default=False)


@contextlib.contextmanager
def one_at_a_time_if(is_costly: bool) -> Iterator[None]:
    """Costly tickets and ledgers share one thread, so that however many there are, the other threads stay free."""
    token = _is_costly.set(is_costly or _is_costly.get())
    try:
        yield
    finally:
        _is_costly.reset(token)


async def off_the_loop(work: Callable[..., T], *arguments: object) -> T:
    threads, context = _for_costly_work if _is_costly.get() else _for_other_work, contextvars.copy_context()
    return await asyncio.get_running_loop().run_in_executor(threads, lambda: context.run(work, *arguments))


async def off_the_loop_if(is_slow: bool, work: Callable[..., T], *arguments: object) -> T:
    return await off_the_loop(work, *arguments) if is_slow else work(*arguments)
