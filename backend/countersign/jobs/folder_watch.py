"""Notices when the company folder, with the help centres' articles, differs from the policy version in force."""

import asyncio
import logging
from dataclasses import dataclass
from pathlib import Path

from countersign.company.files.candidate import Candidate
from countersign.company.handbook import Tampered, is_tampered
from countersign.company.help_centre import stored as help_centres
from countersign.oversight import policy_versions
from countersign.postgres.pools import Pool

logger = logging.getLogger(__name__)


@dataclass
class FolderWatch:
    """Reads the files each time: mounted volumes send no events, and a copy can keep a file's times."""

    pool: Pool
    folder: Path
    _digest: str | None = None
    _alert: str | None = None

    async def look(self) -> None:
        found = await asyncio.to_thread(Candidate.read, self.folder)
        async with self.pool.connection() as conn:
            found = await help_centres.laid_over(conn, found)
            digest_on_disk = await asyncio.to_thread(lambda: found.digest)
            await policy_versions.record_files_on_disk(conn, found, replaces=self._digest)
            self._digest = digest_on_disk
            if await is_tampered(conn):
                alert = f"The agent and execution are paused. {Tampered()}"
            elif digest := await policy_versions.pending_digest(conn):
                alert = f"Change {digest[:12]} is not in force until it is accepted. See `countersign policy diff`."
            else:
                alert = None
        if alert and alert != self._alert:
            logger.warning(alert)
        self._alert = alert
