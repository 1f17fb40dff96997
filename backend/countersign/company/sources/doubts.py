"""A mirrored ledger can be whole and still not show what a customer paid. Only a person can tell then."""

from datetime import datetime

from countersign.company.files.source_file import Source
from countersign.company.sources.own_entries import why_one_may_count_twice
from countersign.integrations.source_rows import Doubt
from countersign.postgres.pools import Connection, fetch_optional

_SHARES_A_STRIPE_ID = """
    SELECT FROM customers this JOIN customers other ON other.stripe_id = this.stripe_id AND other.id <> this.id
    JOIN mirrored_customers m ON m.customer_id = other.id AND NOT m.gone
    WHERE this.id = %s LIMIT 1
"""


async def why_the_ledger_is_in_doubt(conn: Connection, source: Source, customer_id: str) -> str | None:
    if source.stripe.billing and await fetch_optional(conn, _SHARES_A_STRIPE_ID, (customer_id,)) is not None:
        return "Another account has the same stripe_id, so these payments may be either's. Give each its own."
    return await why_one_may_count_twice(conn, customer_id)


async def read_doubts(conn: Connection, customer_id: str) -> list[Doubt]:
    """Those that bear only on refunds, or on what is said of the account."""
    row = await fetch_optional(conn, "SELECT doubts FROM mirrored_customers WHERE customer_id = %s", (customer_id,))
    return [Doubt(**each) for each in row["doubts"]] if row else []


async def why_refunds_are_newly_in_doubt(conn: Connection, customer_id: str, since: datetime) -> str | None:
    """Staff may propose a refund in spite of a doubt, but only of one that there was to see."""
    query = "SELECT doubts FROM mirrored_customers WHERE customer_id = %s AND doubted_at > %s"
    row = await fetch_optional(conn, query, (customer_id, since))
    return " ".join(each["why"] for each in (row["doubts"] if row else ()) if each["stops"] == "refunds") or None
