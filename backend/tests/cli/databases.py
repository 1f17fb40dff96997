"""All that a database holds, to show that a command changed nothing."""

import psycopg


def contents(conninfo):
    with psycopg.connect(conninfo) as conn:
        tables = conn.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'countersign'").fetchall()
        return {name: conn.execute(f"SELECT t::text FROM countersign.{name} t").fetchall() for (name,) in tables}
