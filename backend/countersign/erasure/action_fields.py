"""The `fields` of a company's own action are a person's words. Every copy keeps its shape, so that it still opens."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from psycopg.types.json import Jsonb

from countersign.domain.actions import from_stored
from countersign.postgres.pools import Connection, fetch_all

Strike = Callable[[str], str]

_PROPOSALS = """
    SELECT id, actions, kept_actions, targets FROM proposals
    WHERE ticket_id = ANY(%s) AND (actions @? '$[*].fields.*' OR kept_actions @? '$[*].fields.*')
"""
_APPROVALS = """
    SELECT a.id, a.actions FROM approvals a JOIN proposals p ON p.id = a.proposal_id
    WHERE p.ticket_id = ANY(%s) AND a.actions @? '$[*].fields.*'
"""
_ACTIONS = """
    SELECT id, terms, sent_order, description, reference FROM actions
    WHERE ticket_id = ANY(%s) AND terms @? '$.fields.*'
"""


async def strike_fields(conn: Connection, ticket_ids: list[UUID], strike: Strike) -> None:
    for row in await fetch_all(conn, _PROPOSALS, (ticket_ids,)):
        # A target holds a digest of the fields, against which a guess could be tested.
        targets = [
            from_stored(struck).target if (struck := _struck(each, strike)) != each else target
            for each, target in zip(row["actions"], row["targets"], strict=True)
        ]
        await conn.execute(
            "UPDATE proposals SET actions = %s, kept_actions = %s, targets = %s WHERE id = %s",
            (_column(row["actions"], strike), _column(row["kept_actions"], strike), targets, row["id"]),
        )
    for row in await fetch_all(conn, _APPROVALS, (ticket_ids,)):
        await conn.execute(
            "UPDATE approvals SET actions = %s WHERE id = %s", (_column(row["actions"], strike), row["id"])
        )
    for row in await fetch_all(conn, _ACTIONS, (ticket_ids,)):
        order = row["sent_order"] and row["sent_order"] | {"description": strike(row["sent_order"]["description"])}
        # A backend may answer with one of the fields as its reference.
        texts = (strike(row["description"]), row["reference"] and strike(row["reference"]))
        await conn.execute(
            "UPDATE actions SET terms = %s, sent_order = %s, description = %s, reference = %s WHERE id = %s",
            (_column(row["terms"], strike), _column(order, strike), *texts, row["id"]),
        )


def _column(stored: object, strike: Strike) -> Jsonb | None:
    return None if stored is None else Jsonb(_struck(stored, strike))


def _struck(stored: Any, strike: Strike) -> Any:
    """The same JSON, with the values of `fields` struck at any depth."""
    if isinstance(stored, list):
        return [_struck(each, strike) for each in stored]
    if not isinstance(stored, dict):
        return stored
    found = {key: _struck(value, strike) for key, value in stored.items()}
    for name, value in (stored.get("fields") or {}).items():
        if (text := strike(str(value))) != str(value):
            found["fields"][name] = text
    return found
