"""Keeps our copy of a help centre up to date. Only a whole listing shows that an article was removed."""

import asyncio
import contextlib
import hashlib
import logging
from dataclasses import dataclass, field

from countersign.company.files.folder import MAX_FILES, MAX_TOTAL_BYTES
from countersign.company.help_centre import pages, stored
from countersign.company.help_centre.protocol import Article, HelpCentre, NotListed
from countersign.errors import SetupError
from countersign.postgres.pools import Pool

logger = logging.getLogger(__name__)

_TOO_MUCH = f"It has more than {MAX_FILES:,} articles or {MAX_TOTAL_BYTES:,} bytes, and the rest are left out."


@dataclass
class _Listing:
    files: dict[str, str] = field(default_factory=dict)
    barred: set[str] = field(default_factory=set)  # Seen, and not to be quoted.
    texts: dict[bytes, str] = field(default_factory=dict)  # By a digest of the article that each was made from.
    size: int = 0
    problem: str | None = None


@dataclass
class Lister:
    pool: Pool
    centre: HelpCentre
    _texts: dict[bytes, str] = field(default_factory=dict)  # Of the last listing, since reading HTML is slow.

    async def list_again(self) -> None:
        name, listing, whole = self.centre.name, _Listing(), True
        try:
            async with contextlib.aclosing(self.centre.articles()) as articles:
                async for article in articles:
                    await self._add(listing, article)
            self._texts = listing.texts
        except NotListed as error:
            listing.problem, whole = str(error), False
        async with self.pool.connection() as conn:
            files = listing.files if whole else await stored.files_of(conn, name)
            files = {path: text for path, text in files.items() if path not in listing.barred}
            await stored.keep(conn, name, files, whole=whole, problem=listing.problem)
        if listing.problem:
            logger.warning("The help centre of %s: %s", name, listing.problem)

    async def _add(self, listing: _Listing, article: Article) -> None:
        path = pages.path_of(self.centre.name, article)
        if not article.public:
            listing.barred.add(path)
            return
        if len(listing.files) >= MAX_FILES or listing.size >= MAX_TOTAL_BYTES:
            listing.problem = _TOO_MUCH
            return
        digest = hashlib.sha256(ascii(article).encode()).digest()
        try:
            text = self._texts.get(digest) or await asyncio.to_thread(pages.text_of, self.centre.name, article)
        except SetupError as error:
            listing.barred.add(path)
            listing.problem = f"An article is left out. {error}"
        else:
            listing.files[path] = listing.texts[digest] = text
            listing.size += len(text.encode())
