"""Erases a person from the letters and their files."""

from countersign.desk.channels.protocol import Erasure
from countersign.postgres.pools import Connection

_THEIRS = "message_id = ANY(%(message_ids)s)"


def _without_them(column: str) -> str:
    return f"{column} = ARRAY(SELECT each FROM unnest({column}) AS each WHERE lower(each) <> ALL(%(addresses)s))"


def _struck(column: str) -> str:
    return f"{column} = regexp_replace({column}, %(pattern)s, %(erased)s, 'gi')"


_STATEMENTS = (
    # Whoever answers their mail repeats its subject and quotes it. This comes first, while their Message-IDs are known.
    f"""WITH theirs AS (
            SELECT ARRAY(
                SELECT header_id FROM letters WHERE {_THEIRS} AND header_id IS NOT NULL
                UNION SELECT reference FROM deliveries WHERE ticket_id = ANY(%(ticket_ids)s) AND reference IS NOT NULL
            ) AS ids
        ), answers AS (
            UPDATE letters SET subject = %(erased)s, quoted = '', header_references = ARRAY(
                SELECT id FROM unnest(header_references) AS id WHERE id <> ALL(ids)
            ) FROM theirs WHERE header_references && ids RETURNING message_id, ticket_id
        ), cases AS (
            DELETE FROM eval_cases WHERE ticket_id IN (SELECT ticket_id FROM answers)
        ), history AS (
            DELETE FROM attachments WHERE message_id IN (SELECT message_id FROM answers) AND name = 'whole-history.txt'
        )
        UPDATE messages SET subject = NULL WHERE id IN (SELECT message_id FROM answers)""",
    f"DELETE FROM letter_keys WHERE fingerprint IN (SELECT fingerprint FROM letters WHERE {_THEIRS})",
    f"DELETE FROM attachments WHERE {_THEIRS}",
    # The fingerprint stays, or a rescan of the mailbox would bring the mail back.
    f"""UPDATE letters SET header_id = NULL, header_references = '{{}}', sender = '', sender_name = '', subject = '',
               to_addresses = '{{}}', cc_addresses = '{{}}', quoted = '', automatic = left(automatic, 0) || %(erased)s
        WHERE {_THEIRS}""",
    f"""UPDATE letters SET {_without_them("to_addresses")}, {_without_them("cc_addresses")},
               {_struck("subject")}, {_struck("quoted")}
        WHERE ticket_id = ANY(%(mentioning)s)""",
)


async def erase(conn: Connection, erasure: Erasure) -> None:
    for statement in _STATEMENTS:
        await conn.execute(statement, vars(erasure))
