"""Removes the personal text from erased customers' facts and invoices."""

from countersign.postgres.pools import Connection

# An invoice's number can be made from a name, and its link opens a page that shows one.
_BLANK = """
    DELETE FROM facts WHERE customer_id IN (SELECT customer_id FROM erased_customers);
    UPDATE invoices SET number = NULL, url = NULL, failure_reason = NULL
    WHERE customer_id IN (SELECT customer_id FROM erased_customers) AND num_nonnulls(number, url, failure_reason) > 0;
    UPDATE invoice_lines SET description = ''
    WHERE invoice_id IN (SELECT id FROM invoices JOIN erased_customers USING (customer_id)) AND description <> ''
"""


async def blank_facts_and_invoices(owner: Connection) -> None:
    await owner.execute(_BLANK)
