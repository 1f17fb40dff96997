"""The gaps in the help articles, each with the tickets that asked."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from uuid import UUID

from psycopg.rows import DictRow
from psycopg.types.json import Jsonb
from pydantic import Field

from countersign.company.handbook import in_force
from countersign.errors import NotFound
from countersign.language.catalogue import DEFAULT_LANGUAGE
from countersign.postgres.pools import Connection, fetch_all, fetch_optional
from countersign.records.unanswered import SAMPLE
from countersign.views.base import Page, View

_PAGE = 50
_EXAMPLES = 5
_FEWEST_WORDS_IN_A_TITLE = 4
_MOST_NEAR_ARTICLES = 3
_LEAST_FIT_TO_BE_NEAR = 0.3

_GAPS = """
    SELECT gap_id AS id, count(DISTINCT ticket_id), min(asked_at) AS first_asked_at, max(asked_at) AS last_asked_at
    FROM unanswered WHERE is_open AND {which} GROUP BY gap_id
"""
_NEWEST = """
    SELECT u.gap_id, u.id AS question_id, u.ticket_id AS id, t.number, u.quote AS question, u.language, u.asked_at,
           nullif(u.in_english, '') AS in_english,
           (SELECT jsonb_path_query_array(passages, '$[*] ? (@.score >= $least).source', %(fit)s) FROM runs
            WHERE ticket_id = t.id AND published_at >= u.asked_at ORDER BY revision LIMIT 1) AS sources
    FROM unnest(%(gaps)s::bigint[]) AS wanted,
         LATERAL (SELECT * FROM unanswered WHERE gap_id = wanted AND is_open ORDER BY id DESC LIMIT %(most)s) u
         JOIN tickets t ON t.id = u.ticket_id
    ORDER BY u.id DESC
"""


class AskingTicket(View):
    id: UUID
    number: int
    question_id: int
    question: str = Field(description="In the customer's words, kept short.")
    in_english: str | None = Field(description="As a language model put it.")
    language: str
    asked_at: datetime


class NearArticle(View):
    source: str
    title: str


class Gap(View):
    id: int
    question: str = Field(description="One wording that stands for the rest.")
    count: int = Field(description="How many tickets asked.")
    first_asked_at: datetime
    last_asked_at: datetime
    needs_a_model: bool = Field(description="It is in a language that the built-in engine does not answer.")
    tickets: list[AskingTicket] = Field(description="The newest.")
    near_articles: list[NearArticle] = Field(
        description="Public articles that the agent found and was not sure of, likeliest first. One may answer it."
    )


class Gaps(Page[Gap]):
    is_current: bool = Field(description="False while new questions or articles are still being worked through.")


class TriedQuestion(View):
    id: int = Field(description="A ticket's `question_id`.")
    answer: str | None = Field(description="What would be quoted of the article. Null if it is still unanswered.")


class Trial(View):
    questions: list[TriedQuestion]
    closes_the_gap: bool


async def list_gaps(conn: Connection, skip: int, *, is_current: bool) -> Gaps:
    query = f"{_GAPS.format(which='gap_id IS NOT NULL')} ORDER BY 2 DESC, 4 DESC, 1 LIMIT %s OFFSET %s"
    rows = await fetch_all(conn, query, (_PAGE + 1, skip))
    next_cursor = str(skip + _PAGE) if len(rows) > _PAGE else None
    items = await _with_tickets(conn, rows[:_PAGE], _EXAMPLES)
    return Gaps(items=items, next_cursor=next_cursor, is_current=is_current)


async def gap_view(conn: Connection, gap_id: int) -> Gap:
    row = await fetch_optional(conn, _GAPS.format(which="gap_id = %s"), (gap_id,))
    gaps = await _with_tickets(conn, [row] if row else [], SAMPLE)
    if not gaps:
        raise no_such_gap()
    return gaps[0]


def no_such_gap() -> NotFound:
    return NotFound("gap_not_found", "There is no such gap. An article may answer it now, or it was dismissed.")


async def _with_tickets(conn: Connection, gaps: list[DictRow], most: int) -> list[Gap]:
    values = {"gaps": [gap["id"] for gap in gaps], "most": most, "fit": Jsonb({"least": _LEAST_FIT_TO_BE_NEAR})}
    asking: dict[int, list[DictRow]] = {gap["id"]: [] for gap in gaps}
    for row in await fetch_all(conn, _NEWEST, values):
        asking[row["gap_id"]].append(row)
    titles = {doc.source: doc.title for doc in (await in_force(conn)).handbook.docs if doc.public}
    return [_gap(gap, asking[gap["id"]], titles) for gap in gaps if asking[gap["id"]]]


def _near_articles(asking: list[DictRow], titles: Mapping[str, str]) -> list[NearArticle]:
    """Each ticket's sources are in the order of their fit."""
    votes: defaultdict[str, float] = defaultdict(float)
    for row in asking[:_EXAMPLES]:
        for place, source in enumerate(dict.fromkeys(each for each in row["sources"] or () if each in titles), start=1):
            votes[source] += 1 / place
    best = sorted(votes, key=lambda source: -votes[source])[:_MOST_NEAR_ARTICLES]
    return [NearArticle(source=source, title=titles[source]) for source in best]


def _gap(row: DictRow, asking: list[DictRow], titles: Mapping[str, str]) -> Gap:
    tickets = [AskingTicket(**each) for each in asking]
    wordings = [ticket.in_english or ticket.question for ticket in tickets[:_EXAMPLES]]
    # The shortest has the least about its writer in it.
    question = min(wordings, key=lambda text: (len(text.split()) < _FEWEST_WORDS_IN_A_TITLE, len(text)))
    needs_a_model = tickets[0].language != DEFAULT_LANGUAGE and not tickets[0].in_english
    near = _near_articles(asking, titles)
    return Gap(**row, question=question, needs_a_model=needs_a_model, tickets=tickets, near_articles=near)
