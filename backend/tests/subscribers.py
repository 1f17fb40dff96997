"""Gives a stored customer one row of each table about subscriptions."""

_ROWS = (
    """INSERT INTO subscriptions (
           id, customer_id, plan, status, "interval", period_start, period_end, unit_minor, currency
       ) VALUES (%(subscription)s, %(customer)s, 'studio', 'active', 'month', now() - interval '2 days',
               now() + interval '28 days', 4000, %(currency)s)""",
    """INSERT INTO invoices (
           id, customer_id, status, issued_at, total_minor, currency, subscription_id, number, url, failure_reason
       ) VALUES (
           %(invoice)s, %(customer)s, 'paid', now() - interval '2 days', 4000, %(currency)s, %(subscription)s,
           'No. ' || %(word)s, 'https://pay.example/' || %(word)s, 'Declined for ' || %(word)s
       )""",
    """INSERT INTO invoice_lines (invoice_id, id, kind, description, amount_minor, quantity)
       VALUES (%(invoice)s, 'line', 'plan', 'Seat of ' || %(word)s, 4000, 1)""",
    """INSERT INTO billing (id, customer_id, kind, status, amount_minor, currency, description, occurred_at, invoice_id)
       VALUES (%(customer)s || '-paid', %(customer)s, 'charge', 'completed', 4000, %(currency)s, 'Studio plan',
               now() - interval '2 days', %(invoice)s)""",
    """INSERT INTO facts (customer_id, label, value, audience)
       VALUES (%(customer)s, 'Workspace ' || %(word)s, 'Named ' || %(word)s, 'public'),
              (%(customer)s, 'Churn risk', 'Staff only: ' || %(word)s, 'internal')""",
)


async def subscribe(app, customer, word, currency="USD"):
    """`word` is in each column that holds free text. The ids are `CUSTOMER-plan`, `-invoice` and `-paid`."""
    ids = {"subscription": f"{customer}-plan", "invoice": f"{customer}-invoice"}
    for statement in _ROWS:
        await app.db.execute(statement, {"customer": customer, "word": word, "currency": currency, **ids})


async def rows_about_subscriptions(app):
    tables = ("subscriptions", "invoices", "invoice_lines", "facts")
    return {table: await app.sql(f"SELECT * FROM {table} r ORDER BY r") for table in tables}
