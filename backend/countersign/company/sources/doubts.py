"""A mirrored ledger can be whole and still not show what a customer paid. Only a person can tell then."""

from countersign.company.files.source_file import Source
from countersign.company.sources.own_entries import why_one_may_count_twice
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
