"""Tells a Slack channel that proposals wait. All that are due share one message, so a backlog is no flood."""

from collections.abc import Sequence
from datetime import timedelta
from http import HTTPStatus

from psycopg.rows import DictRow

from countersign.desk import proposals
from countersign.desk.notifications import channels, outbox
from countersign.integrations.signed_post import NoAnswer
from countersign.integrations.slack import Slack, escaped, link
from countersign.postgres.pools import Connection, Pool, fetch_all

_MOST_COUNTED, _MOST_LISTED = 5000, 5
# The pause doubles for as long as messages keep coming.
_SHORTEST_PAUSE, _LONGEST_PAUSE = timedelta(seconds=2), timedelta(minutes=5)
_HEADINGS = {"waiting": "Waiting for approval", "old": "Still waiting for approval"}


async def announce_due(pool: Pool, slack: Slack, console_url: str) -> None:
    async with pool.connection() as conn, conn.transaction():
        # One worker at a time, or each would find that the pause is over.
        await conn.execute("SELECT FROM notification_channels WHERE name = 'slack' FOR UPDATE")
        due = await outbox.take(conn, "slack", _MOST_COUNTED)
        if not due:
            return
        if not (text := await _message(conn, due, console_url.rstrip("/"))):
            await outbox.remove(conn, due)
            return
        await _pause(conn)

    wait, is_settled, may_have_arrived = timedelta(), False, False
    try:
        answer = await slack.post(text)
    except NoAnswer as silence:
        problem: str | None = str(silence)
        may_have_arrived = silence.may_have_arrived
    else:
        problem = None if answer.status == HTTPStatus.OK else f"It answered {answer.status}."
        wait = outbox.asked_to_wait(answer.retry_after)
        is_settled = answer.status != HTTPStatus.TOO_MANY_REQUESTS and answer.status < HTTPStatus.INTERNAL_SERVER_ERROR
    async with pool.connection() as conn:
        await channels.report(conn, "slack", problem, quiet=wait)
        if is_settled:
            await outbox.remove(conn, due)
        else:
            await outbox.retry(conn, due, at_least=wait, may_have_arrived=may_have_arrived)


async def _pause(conn: Connection) -> None:
    await conn.execute(
        """UPDATE notification_channels SET (pause, quiet_until) = (
               SELECT next, now() + next FROM (
                   SELECT CASE WHEN now() < quiet_until + pause + %(shortest)s
                               THEN least(greatest(2 * pause, %(shortest)s), %(longest)s) ELSE %(shortest)s END
               ) AS chosen (next)
           ) WHERE name = 'slack'""",
        {"shortest": _SHORTEST_PAUSE, "longest": _LONGEST_PAUSE},
    )


async def _message(conn: Connection, due: Sequence[DictRow], console_url: str) -> str:
    """Empty if all of them have been decided meanwhile. It holds nothing that a customer wrote."""
    # A reminder comes later in the list, and takes the place of a first message that was never sent.
    news = {row["data"]["proposal_id"]: row["type"] for row in sorted(due, key=lambda row: row["type"] == "old")}
    waiting = await fetch_all(
        conn,
        """SELECT p.*, t.number FROM proposals p JOIN tickets t ON t.id = p.ticket_id
           WHERE p.id = ANY(%s::uuid[]) AND p.state = 'open' ORDER BY t.number""",
        (list(news),),
    )
    lines = []
    for kind, heading in _HEADINGS.items():
        rows = [row for row in waiting if news[str(row["id"])] == kind]
        lines += [f"{heading}:"] if rows else []
        for row in rows[:_MOST_LISTED]:
            ticket = link(f"{console_url}/tickets/{row['ticket_id']}", f"Ticket #{row['number']}")
            lines.append(f"• {ticket}: {escaped(str(proposals.stored_from(row).action))}")
        if len(rows) > _MOST_LISTED:
            lines.append(f"• {link(f'{console_url}/', f'and {len(rows) - _MOST_LISTED:,} more')}")
    return "\n".join(lines)
