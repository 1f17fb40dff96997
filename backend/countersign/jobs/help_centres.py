"""The execute workers list each help centre. The API, which alone can make a version, withdraws articles."""

import contextlib
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial

from countersign.company.help_centre import stored
from countersign.company.help_centre.listing import Lister
from countersign.company.help_centre.protocol import HelpCentre
from countersign.jobs.chores import repeating
from countersign.oversight import withdrawn_articles
from countersign.oversight.withdrawn_articles import Withdrawal
from countersign.postgres.pools import Pool
from countersign.tickets.quoted_articles import void_what_quotes

# A run that began before a withdrawal may publish its proposal this long after it.
_LONGEST_RUN_SECONDS = 300


@contextlib.asynccontextmanager
async def listing_help_centres(pool: Pool, centres: Sequence[HelpCentre], seconds: float) -> AsyncIterator[None]:
    async with pool.connection() as conn:
        await stored.connect_only(conn, [centre.name for centre in centres])
    chores = [partial(_list_if_due, Lister(pool, centre), timedelta(seconds=seconds)) for centre in centres]
    async with repeating(*chores, interval=seconds / 10):
        yield


async def _list_if_due(lister: Lister, every: timedelta) -> None:
    async with lister.pool.connection() as conn:
        is_due = await stored.take_turn(conn, lister.centre.name, every)
    if is_due:
        await lister.list_again()


@dataclass
class ArticleWatch:
    pool: Pool
    _recent: list[tuple[float, Withdrawal]] = field(default_factory=list)

    async def look(self) -> None:
        async with self.pool.connection() as conn:
            if withdrawal := await withdrawn_articles.withdraw(conn):
                self._recent.append((time.monotonic() + _LONGEST_RUN_SECONDS, withdrawal))
            for _, each in self._recent:
                await void_what_quotes(conn, each.docs, last_version=each.last_version)
        self._recent = [(until, each) for until, each in self._recent if until > time.monotonic()]
