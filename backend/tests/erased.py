"""Erases someone, and searches the whole database for what may be left."""

from psycopg import sql

from countersign.erasure import erasing, subjects
from countersign.postgres.migrate import as_owner
from tests.service import NO_SETTINGS

_COLUMNS = """
    SELECT table_name, column_name, data_type FROM information_schema.columns
    JOIN information_schema.tables USING (table_schema, table_name)
    WHERE table_schema = 'countersign' AND table_type = 'BASE TABLE'
      AND data_type IN ('text', 'character varying', 'ARRAY', 'json', 'jsonb', 'bytea', 'tsvector')
"""


async def erase(app, customer=None, *, email=None, settings=NO_SETTINGS):
    async with as_owner(app.conninfo) as owner:
        subject = await (subjects.customer(owner, customer) if customer else subjects.writer(owner, email))
        return await erasing.erase(owner, subject, settings)


async def places_of(app, marker):
    """Each `table.column` that holds the marker, in whatever tables there are."""
    searches = [
        sql.SQL("SELECT {} AS place WHERE EXISTS (SELECT FROM {} WHERE strpos(lower({}), {}) > 0)").format(
            f"{column['table_name']}.{column['column_name']}",
            sql.Identifier(column["table_name"]),
            sql.SQL("encode({}, 'escape')" if column["data_type"] == "bytea" else "{}::text").format(
                sql.Identifier(column["column_name"])
            ),
            marker.lower(),
        )
        for column in await app.sql(_COLUMNS)
    ]
    return {row["place"] for row in await app.sql(sql.SQL(" UNION ALL ").join(searches))}
