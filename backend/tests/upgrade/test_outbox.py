"""The released outbox becomes deliveries, whatever state its rows are in."""

from pathlib import Path

import psycopg

from tests.service import running, write_company
from tests.upgrade.make_dump import IN_COPY, POLICY

# For each state of a released row, that of its copy.
STATES = {state: state for state in ("queued", "sent", "held", "failed", "dismissed")} | {"bounced": "sent"}


async def test_every_row_keeps_its_id_its_state_and_its_copy(new_database, tmp_path):
    conninfo, before = new_database(), {}
    with psycopg.connect(conninfo, autocommit=True) as conn:
        conn.execute((Path(__file__).parent / "dumps" / "2b8fb6f.sql").read_bytes())
        conn.execute("SET search_path = countersign")
        ticket_id, address = conn.execute("SELECT ticket_id, address FROM outbox WHERE state = 'queued'").fetchone()
        for state in STATES:
            reply = "INSERT INTO messages (ticket_id, kind, body, recipient) VALUES (%s, 'reply', 'Hi', 'requester')"
            conn.execute(reply, (ticket_id,))
            (delivery_id,) = conn.execute(
                """UPDATE outbox SET state = %(state)s, attempts = 3, problem = %(state)s,
                          sent_at = CASE WHEN %(state)s IN ('sent', 'bounced') THEN now() END
                   WHERE message_id = (SELECT max(id) FROM messages) RETURNING id::text""",
                {"state": state},
            ).fetchone()
            before[delivery_id] = state

    async with running(conninfo, write_company(tmp_path, POLICY)) as app:
        after = {each["id"]: each for each in (await app.owner.read(f"tickets/{ticket_id}/mail"))["deliveries"]}
    for delivery_id, state in before.items():
        found = after[delivery_id]
        assert (found["state"], found["problem"], found["attempts"], found["to"]) == (state, state, 3, address)
        assert [(copy["to"], copy["state"]) for copy in found["copies"]] == [(IN_COPY, STATES[state])]
