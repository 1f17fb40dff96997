"""The queue: filtered, and paged by ticket number so that a deep page costs the same as the first."""

from typing import Annotated, Literal, get_args

from pydantic import BaseModel, Field

from countersign.company.directory.keys import domain_in, email_key, id_key, name_words
from countersign.domain.lifecycles import TicketStatus
from countersign.domain.remedies import RemedyKind
from countersign.domain.requests import Intent
from countersign.postgres.pools import Connection, fetch_all, fetch_one
from countersign.views.base import Page, View
from countersign.views.tickets import PREVIEW, SELECT_TICKETS, TicketView, ticket_views

Words = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]

TICKETS_BY_STATUS = (
    "SELECT kind AS status, sum(count)::bigint AS count FROM tallies WHERE measure = 'tickets' GROUP BY 1"
)

# As in the index `tickets_unfinished_of_assignee`.
_UNFINISHED = """(
    t.taken OR t.new_message OR t.assigned_when_done OR t.status NOT IN ('resolved', 'executed', 'denied', 'closed')
)"""

_PROPOSES = """EXISTS (
    SELECT FROM proposals WHERE id = t.proposal_id
      AND (kind = %(action)s OR actions @> jsonb_build_array(jsonb_build_object('kind', %(action)s::text)))
)"""

_SEARCH = """t.id IN (
    SELECT ticket_id FROM messages
    WHERE kind = 'inbound' AND message_words(subject, requester_email, body) @@ (
        SELECT (nullif(plainto_tsquery('simple', %(q)s)::text, '') || ':*')::tsquery
    )
    UNION SELECT ticket_id FROM messages
    WHERE kind = 'inbound' AND requester_email IS NOT NULL AND is_at_domain(lower(requester_email), %(domain)s::text)
    UNION SELECT id FROM tickets WHERE number = %(number)s
    UNION SELECT id FROM tickets WHERE customer_id IN (
        SELECT customer_id FROM customer_keys WHERE key = %(id_key)s AND kind IN ('id', 'company')
        UNION ALL
        SELECT customer_id FROM customer_keys
        WHERE kind = 'email' AND (key = %(email)s OR is_at_domain(key, %(domain)s::text))
        UNION ALL
        (SELECT customer_id FROM customer_keys WHERE kind = 'name' AND key LIKE %(name)s LIMIT 200)
    )
)"""


class QueueFilter(BaseModel):
    status: list[TicketStatus | Literal[""]] = Field([], description="Repeat it for several.")
    q: Words | None = Field(
        None, description="Words of the message, a ticket's number, a mail domain, or a customer's name, address or id."
    )
    assignee: Words | None = Field(None, description="A person's id, or `none`.")
    customer_id: Words | None = None
    external_id: Words | None = None
    intent: Intent | None = None
    action: RemedyKind | None = None
    flagged: bool | None = None
    taken: bool | None = None
    unfinished: bool | None = Field(None, description="Not done yet, or taken, assigned or written to since.")
    new_message: bool | None = None
    shadow: bool | None = None
    order: Literal["oldest", "newest"] = "oldest"
    cursor: Annotated[str, Field(pattern="^[0-9]{0,18}$")] = ""
    limit: Annotated[int, Field(ge=1, le=200)] = 50


class Counts(View):
    by_status: dict[TicketStatus, int]
    taken_by_me: int
    mine: int = Field(description="The unfinished tickets that are assigned to the caller.")


async def list_tickets(conn: Connection, wanted: QueueFilter) -> Page[TicketView]:
    q, statuses = (wanted.q or "").strip(), [status for status in wanted.status if status]
    number, name = q.removeprefix("#"), " ".join(name_words(q))
    conditions = {
        "t.status = ANY(%(statuses)s)": len(statuses) > 1,
        "t.status = %(status)s": len(statuses) == 1,
        _SEARCH: q,
        "t.assignee_id IS NULL" if wanted.assignee == "none" else "t.assignee_id = %(assignee)s": wanted.assignee,
        "t.customer_id = %(customer_id)s": wanted.customer_id,
        "t.external_id = %(external_id)s": wanted.external_id,
        "t.intent = %(intent)s": wanted.intent,
        _PROPOSES: wanted.action,
        "(t.flags <> '[]') = %(flagged)s": wanted.flagged is not None,
        "t.taken = %(taken)s": wanted.taken is not None,
        _UNFINISHED if wanted.unfinished else f"NOT {_UNFINISHED}": wanted.unfinished is not None,
        "t.new_message = %(new_message)s": wanted.new_message is not None,
        "t.shadow = %(shadow)s": wanted.shadow is not None,
        f"t.number {'>' if wanted.order == 'oldest' else '<'} %(cursor)s::bigint": wanted.cursor,
    }
    where = " AND ".join(condition for condition, applies in conditions.items() if applies) or "true"
    order = f"ORDER BY t.number {'ASC' if wanted.order == 'oldest' else 'DESC'}"
    page = f"(SELECT * FROM tickets t WHERE {where} {order} LIMIT %(limit)s + 1)"
    values = wanted.model_dump() | {
        "statuses": statuses,
        "status": statuses[0] if statuses else None,
        "q": q,
        "number": int(number) if number.isascii() and number.isdigit() and len(number) < 18 else None,
        "id_key": id_key(q),
        "email": email_key(q),
        "domain": domain_in(q),
        "name": f"%{name}%" if len(name) > 2 else None,
    }
    # Not prepared: the best plan depends on how rare the values are.
    query = SELECT_TICKETS.format(text=PREVIEW, tickets=page) + order
    rows = await (await conn.execute(query, values, prepare=False)).fetchall()
    items = await ticket_views(conn, rows[: wanted.limit])
    return Page(items=items, next_cursor=str(items[-1].number) if len(rows) > wanted.limit else None)


async def count_tickets(conn: Connection, person_id: str) -> Counts:
    rows = await fetch_all(conn, TICKETS_BY_STATUS)
    mine = await fetch_one(
        conn,
        f"""SELECT count(*) AS mine, count(*) FILTER (WHERE taken) AS taken_by_me
            FROM tickets t WHERE assignee_id = %s AND {_UNFINISHED}""",
        (person_id,),
    )
    by_status = dict.fromkeys(get_args(TicketStatus), 0) | {row["status"]: row["count"] for row in rows}
    return Counts(by_status=by_status, **mine)
