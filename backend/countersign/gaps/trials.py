"""Tries a draft article on a gap. Only the investigate workers run the engine, so the API asks one and waits."""

import asyncio
import time
from datetime import timedelta
from uuid import UUID

from psycopg.types.json import Jsonb

from countersign.agent.context import Investigator
from countersign.company.files.merging import with_texts
from countersign.company.handbook import Handbook, in_force
from countersign.errors import Conflict
from countersign.gaps.answering import try_articles
from countersign.oversight.policy_edits import Texts
from countersign.postgres.pools import Pool, fetch_one, fetch_optional
from countersign.records import jobs, unanswered
from countersign.views.gaps import Trial, TriedQuestion

_LONGEST_WAIT = timedelta(seconds=30)
_POLL_SECONDS = 0.05


async def ask_for(pool: Pool, gap_id: int, files: Texts) -> Trial:
    async with pool.connection() as conn, conn.transaction():
        insert = "INSERT INTO article_trials (gap_id, files) VALUES (%s, %s) RETURNING id"
        trial_id = (await fetch_one(conn, insert, (gap_id, Jsonb(files))))["id"]
        await jobs.try_article(conn, trial_id)
    try:
        deadline = time.monotonic() + _LONGEST_WAIT.total_seconds()
        while time.monotonic() < deadline:
            await asyncio.sleep(_POLL_SECONDS)
            async with pool.connection() as conn:
                row = await fetch_optional(conn, "SELECT result FROM article_trials WHERE id = %s", (trial_id,))
            if row is None:
                raise Conflict("trial_not_made", "Records were erased meanwhile. Try again.")
            if row["result"]:
                return Trial.model_validate(row["result"])
        raise Conflict("trial_not_made", "No worker tried the article in time. Check that one is running.")
    finally:
        async with pool.connection() as conn:
            # Also those of a process that died while it waited.
            delete = "DELETE FROM article_trials WHERE id = %s OR created_at < now() - %s"
            await conn.execute(delete, (trial_id, 2 * _LONGEST_WAIT))


async def make(investigator: Investigator, trial_id: UUID) -> None:
    async with investigator.pool.connection() as conn:
        trial = await fetch_optional(conn, "SELECT * FROM article_trials WHERE id = %s", (trial_id,))
        if trial is None:
            return
        questions = await unanswered.sample_of(conn, trial["gap_id"])
        files = with_texts(dict((await in_force(conn)).handbook.files), trial["files"])
    index = await investigator.indexes.complete(await asyncio.to_thread(Handbook.of, files))
    tried = await try_articles(trial["files"], questions, index, investigator.builtin)
    quoted = {key: passage.text for key, passage in tried.answers.items()}
    result = Trial(
        questions=[TriedQuestion(id=key, answer=quoted.get(key)) for key in questions],
        closes_the_gap=tried.answers_the_gap and not tried.left_open,
    )
    async with investigator.pool.connection() as conn:
        await conn.execute("UPDATE article_trials SET result = %s WHERE id = %s", (result.model_dump_json(), trial_id))
