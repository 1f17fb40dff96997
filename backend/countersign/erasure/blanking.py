"""What becomes of each column that can hold a person's text. The caller holds the locks."""

import re
from collections.abc import Sequence
from functools import partial

from countersign.access.tokens import hash_of
from countersign.channels import deliveries
from countersign.channels.protocol import Channel, Erasure
from countersign.company.erased_rows import blank_facts_and_invoices
from countersign.erasure.action_fields import strike_fields
from countersign.erasure.finding import Findings, read_set_aside
from countersign.erasure.subjects import pattern_of
from countersign.language.cleaning import ERASED
from countersign.postgres.pools import Connection, fetch_all

_THEIR_MESSAGES = "SELECT id FROM messages WHERE ticket_id = ANY(%(tickets)s) UNION SELECT unnest(%(strays)s::bigint[])"
_THEIR_RUNS = "SELECT id::text FROM runs WHERE ticket_id = ANY(%(tickets)s)"
_THEIR_ACTIONS = "SELECT id FROM actions WHERE ticket_id = ANY(%(tickets)s)"

_ACCOUNT = (
    "INSERT INTO erased_customers VALUES (%(id)s) ON CONFLICT DO NOTHING",
    # Empty, as the mirror writes them.
    "UPDATE customers SET name = '', email = '', company = '' WHERE id = %(id)s",
    "UPDATE billing SET description = '' WHERE customer_id = %(id)s",
    "UPDATE mirrored_customers SET digest = NULL, problem = left(problem, 0) || %(erased)s WHERE customer_id = %(id)s",
    *(f"DELETE FROM {table} WHERE customer_id = %(id)s" for table in ("contacts", "customer_keys", "source_rows")),
)
_CONTACT = (
    """WITH gone AS (DELETE FROM contacts WHERE lower(email) = ANY(%(own)s) RETURNING customer_id, email)
       DELETE FROM customer_keys k USING gone
       WHERE (k.customer_id, k.contact_email) = (gone.customer_id, gone.email)""",
)

# `left(column, 0) || text` keeps a NULL, where it matters whether there was a text.
_TICKETS = (
    f"""UPDATE messages SET subject = NULL, body = %(erased)s, requester_email = NULL, idempotency_key = NULL,
               requester_customer_id = (SELECT id FROM customers WHERE id = requester_customer_id),
               set_aside = left(set_aside, 0) || %(erased)s
        WHERE id IN ({_THEIR_MESSAGES})""",
    """UPDATE events SET data = data - 'query' - 'failovers' || jsonb_build_object('message', %(erased)s::text)
       WHERE ticket_id = ANY(%(tickets)s)""",
    "UPDATE runs SET passages = '[]', paused = false WHERE ticket_id = ANY(%(tickets)s)",
    """UPDATE proposals SET summary = %(erased)s, reply = %(erased)s, reasons = '{}', warnings = '{}', guard = '[]',
              override_reason = left(override_reason, 0) || %(erased)s,
              void_reason = left(void_reason, 0) || %(erased)s, kept_reply = NULL, left_open = '{}', handover = NULL
       WHERE ticket_id = ANY(%(tickets)s)""",
    """UPDATE approvals SET reply = left(reply, 0) || %(erased)s, note = left(note, 0) || %(erased)s
       WHERE proposal_id IN (SELECT id FROM proposals WHERE ticket_id = ANY(%(tickets)s))""",
    # A provider's reference is an id. One that a person typed could be anything.
    """UPDATE actions SET problem = left(problem, 0) || %(erased)s,
              reference = nullif(reference, (SELECT reference FROM settlements WHERE action_id = actions.id))
       WHERE ticket_id = ANY(%(tickets)s)""",
    f"UPDATE settlements SET reference = NULL WHERE action_id IN ({_THEIR_ACTIONS})",
    "DELETE FROM eval_cases WHERE ticket_id = ANY(%(tickets)s)",
    """WITH gone AS (DELETE FROM unanswered WHERE ticket_id = ANY(%(tickets)s) RETURNING gap_id)
       UPDATE gaps SET vector = NULL WHERE id IN (SELECT gap_id FROM gone)""",
    # Also one from another's ticket that names them. Struck in part, it would no longer be what was accepted.
    "UPDATE lessons SET text = NULL, salt = NULL WHERE ticket_id = ANY(%(tickets)s) OR text ~* %(anything)s",
    """DELETE FROM notifications WHERE data ->> 'ticket_id' = ANY(%(tickets)s::uuid[]::text[])
       OR data ->> 'proposal_id' IN (SELECT id::text FROM proposals WHERE ticket_id = ANY(%(tickets)s))""",
    *(
        f"DELETE FROM {table} WHERE thread_id = ANY(ARRAY({_THEIR_RUNS}))"
        for table in ("checkpoints", "checkpoint_blobs", "checkpoint_writes")
    ),
    # With a new salt, nobody can test a guess against the digests in the audit log. The caller's key stays unless it
    # gives them away, so that a submission that is sent again is refused.
    """UPDATE tickets SET erased_at = now(), salt = gen_random_uuid(), body_digest = NULL, flags = '[]',
              external_id = NULL, external_url = NULL,
              identity = identity || jsonb_build_object('how', %(erased)s::text, 'candidates', '[]'::jsonb),
              idempotency_key = CASE WHEN strpos(idempotency_key, '@') = 0 AND idempotency_key !~* %(anything)s
                                     THEN idempotency_key END
       WHERE id = ANY(%(tickets)s)""",
)

_THE_REST = (
    "UPDATE past_tickets SET subject = '', body = '' WHERE id = ANY(%(past_tickets)s)",
    "UPDATE set_aside_mail SET content = NULL, why = %(erased)s WHERE id = ANY(%(set_aside)s)",
    "DELETE FROM read_requests WHERE %(id)s = ANY(customer_ids) OR lower(trim(email)) = ANY(%(addresses)s)",
    "DELETE FROM sign_in_attempts WHERE subject = ANY(%(sign_ins)s)",
    # It is made again without them, and one that is being made now will not be stored.
    "UPDATE policy_changes SET replay = NULL, replay_version = NULL",
    "UPDATE policy_edits SET replay = NULL, replay_version = NULL WHERE state = 'pending'",
    "DELETE FROM article_trials",
)


def _struck(table: str, rows: str, *columns: str, kind: str = "text") -> str:
    """Strikes their addresses and names from these columns, and leaves the rest as it is."""
    changes = ", ".join(f"{c} = regexp_replace({c}::text, %(anything)s, %(erased)s, 'gi')::{kind}" for c in columns)
    return f"UPDATE {table} SET {changes} WHERE {rows} AND concat_ws(' ', {', '.join(columns)}) ~* %(anything)s"


_OTHERS = "ticket_id = ANY(%(mentioning)s)"
_MENTIONS = (
    """UPDATE tickets SET identity = jsonb_set(identity, '{candidates}', (identity -> 'candidates') - %(id)s::text)
       WHERE id = ANY(%(mentioning)s) AND identity -> 'candidates' ? %(id)s""",
    _struck("messages", _OTHERS, "subject", "body"),
    _struck("proposals", _OTHERS, "summary", "reply", "override_reason", "void_reason", "kept_reply"),
    _struck("proposals", _OTHERS, "left_open", "reasons", "warnings", kind="text[]"),
    _struck("proposals", _OTHERS, "handover", kind="jsonb"),
    _struck("actions", _OTHERS, "problem"),
    _struck("approvals", f"proposal_id IN (SELECT id FROM proposals WHERE {_OTHERS})", "reply", "note"),
    _struck("unanswered", _OTHERS, "words", "in_english", "quote"),
    f"UPDATE gaps SET vector = NULL WHERE id IN (SELECT gap_id FROM unanswered WHERE {_OTHERS})",
    _struck("events", _OTHERS, "data", kind="jsonb"),
    _struck("eval_cases", _OTHERS, "body", kind="jsonb"),
    _struck(
        "past_tickets", "strpos(subject || body, '@') > 0 AND subject || ' ' || body ~* %(address)s", "subject", "body"
    ),
    _struck("connections", "true", "problem"),
    _struck("policy_edits", "state <> 'accepted'", "after", kind="jsonb"),
)


async def blank(conn: Connection, found: Findings, channels: Sequence[Channel]) -> None:
    subject = found.subject
    staff = {row["email"] for row in await fetch_all(conn, "SELECT lower(email) AS email FROM people")}
    values = {
        "erased": ERASED,
        "id": subject.customer_id,
        "addresses": subject.addresses,
        "own": subject.own_addresses,
        "address": pattern_of(subject.own_addresses),
        "anything": pattern_of([*subject.own_addresses, *subject.full_names]),
        "tickets": found.ticket_ids,
        "strays": found.stray_messages,
        "mentioning": found.mentioning,
        "past_tickets": found.past_tickets,
        "set_aside": found.set_aside,
        "sign_ins": [hash_of(f"email:{address}") for address in subject.addresses if address not in staff],
    }
    erasure = Erasure(
        ticket_ids=found.ticket_ids,
        message_ids=[row["id"] for row in await fetch_all(conn, _THEIR_MESSAGES, values)],
        mentioning=found.mentioning,
        addresses=subject.own_addresses,
        pattern=str(values["anything"]),
        erased=ERASED,
    )
    for channel in channels:
        await channel.erase(conn, erasure)
    await deliveries.erase(conn, erasure)

    details = _CONTACT if subject.customer_id is None else _ACCOUNT
    for statement in (*details, *_TICKETS, *_THE_REST, *_MENTIONS):
        await conn.execute(statement, values)
    await blank_facts_and_invoices(conn)

    anything = re.compile(str(values["anything"]), re.IGNORECASE)
    await strike_fields(conn, found.ticket_ids, lambda _: ERASED)
    await strike_fields(conn, found.mentioning, partial(anything.sub, ERASED))
    for mail_id in found.set_aside_mentioning:
        if text := (await read_set_aside(conn, mail_id)).decode(errors="surrogateescape"):
            content = anything.sub(ERASED, text).encode(errors="surrogateescape")
            await conn.execute("UPDATE set_aside_mail SET content = %b WHERE id = %s", (content, mail_id))
