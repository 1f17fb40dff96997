"""A backtest holds copies of tickets. One that names the person loses all its words, and stays in the counts."""

import re

from countersign.erasure.subjects import Subject, pattern_of
from countersign.language.cleaning import ERASED
from countersign.postgres.pools import Connection, fetch_one

_TEXT = "coalesce(result, ticket)::text"
# The plain search comes first, since the pattern is the slow part. An erased result has no id.
_THEIRS = f"""
    result ->> 'id' IS DISTINCT FROM ''
    AND (result ->> 'customer_id' = %(id)s OR CASE WHEN {_TEXT} ~* %(plain)s THEN {_TEXT} ~* %(anything)s END)
"""
_MENTIONS_THEM = "concat_ws(' ', name, skipped, notes) ~* %(anything)s"
_ERASE = (
    f"DELETE FROM backtest_tickets WHERE result IS NULL AND {_THEIRS}",
    f"""UPDATE backtest_tickets SET result = result - '{{email,subject,proposal,reply,why,flags}}'::text[]
                                          || jsonb_build_object('id', '', 'text', %(erased)s::text)
        WHERE {_THEIRS}""",
    # The cause of a skipped row quotes a cell of it.
    f"""UPDATE backtests SET name = regexp_replace(name, %(anything)s, %(erased)s, 'gi'),
               skipped = regexp_replace(skipped::text, %(anything)s, %(erased)s, 'gi')::jsonb,
               notes = regexp_replace(notes::text, %(anything)s, %(erased)s, 'gi')::jsonb
        WHERE {_MENTIONS_THEM}""",
)


def _values(subject: Subject) -> dict[str, str | None]:
    phrases = [*subject.own_addresses, *subject.full_names]
    plain = "|".join(map(re.escape, phrases))
    return {"id": subject.customer_id, "plain": plain, "anything": pattern_of(phrases), "erased": ERASED}


async def count(conn: Connection, subject: Subject) -> int:
    query = f"""SELECT (SELECT count(*) FROM backtest_tickets WHERE {_THEIRS})
                     + (SELECT count(*) FROM backtests WHERE {_MENTIONS_THEM}) AS found"""
    return int((await fetch_one(conn, query, _values(subject)))["found"])


async def erase(conn: Connection, subject: Subject) -> None:
    for statement in _ERASE:
        await conn.execute(statement, _values(subject))
