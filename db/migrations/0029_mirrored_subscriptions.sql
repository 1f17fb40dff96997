-- Subscriptions, invoices and facts in the mirror.

-- Which of `subscriptions` and `invoices` hold the mirror's rows. The rows of any other came from a CSV file.
ALTER TABLE mirror ADD fills text[] NOT NULL DEFAULT '{}';

-- One customer's views of them, for model-written SQL.
CREATE OR REPLACE VIEW countersign_scoped.billing WITH (security_barrier) AS
SELECT id, b.customer_id, kind, status,
       round(amount_minor / 10::numeric ^ coalesce(exponent, 2), coalesce(exponent, 2)) AS amount,
       currency,
       CASE WHEN 'billing.description' <> ALL (hidden) THEN description END AS description,
       occurred_at, refunds_id, invoice_id
FROM query_scopes JOIN billing b USING (customer_id) LEFT JOIN currency_exponents USING (currency)
WHERE backend_pid = pg_backend_pid();

CREATE VIEW countersign_scoped.subscriptions WITH (security_barrier) AS
SELECT id, s.customer_id, plan, status, "interval", period_start, period_end, quantity,
       round(unit_minor / 10::numeric ^ coalesce(exponent, 2), coalesce(exponent, 2)) AS unit_amount,
       currency, discount_percent, trial_end, cancel_at, parent_id
FROM query_scopes JOIN subscriptions s USING (customer_id) LEFT JOIN currency_exponents USING (currency)
WHERE backend_pid = pg_backend_pid();

CREATE VIEW countersign_scoped.invoices WITH (security_barrier) AS
SELECT id, i.customer_id, status, issued_at,
       round(total_minor / 10::numeric ^ coalesce(exponent, 2), coalesce(exponent, 2)) AS total,
       CASE WHEN 'invoices.number' <> ALL (hidden) THEN number END AS number,
       subscription_id, currency, due_at,
       CASE WHEN 'invoices.url' <> ALL (hidden) THEN url END AS url,
       CASE WHEN 'invoices.failure_reason' <> ALL (hidden) THEN failure_reason END AS failure_reason,
       next_attempt_at, period_start, period_end
FROM query_scopes JOIN invoices i USING (customer_id) LEFT JOIN currency_exponents USING (currency)
WHERE backend_pid = pg_backend_pid();

CREATE VIEW countersign_scoped.invoice_lines WITH (security_barrier) AS
SELECT l.id, invoice_id, kind,
       CASE WHEN 'invoice_lines.description' <> ALL (hidden) THEN description END AS description,
       round(amount_minor / 10::numeric ^ coalesce(exponent, 2), coalesce(exponent, 2)) AS amount,
       quantity
FROM query_scopes JOIN invoices i USING (customer_id) JOIN invoice_lines l ON l.invoice_id = i.id
LEFT JOIN currency_exponents USING (currency)
WHERE backend_pid = pg_backend_pid();

-- A query's rows go to the model that drafts the reply, so internal facts are not here.
CREATE VIEW countersign_scoped.facts WITH (security_barrier) AS
SELECT f.customer_id,
       CASE WHEN 'facts.label' <> ALL (hidden) THEN label END AS label,
       CASE WHEN 'facts.value' <> ALL (hidden) THEN value END AS value,
       audience
FROM query_scopes JOIN facts f USING (customer_id)
WHERE backend_pid = pg_backend_pid() AND audience = 'public';

-- Tells at once whether the company has any.
CREATE INDEX facts_that_are_public ON facts (customer_id) WHERE audience = 'public';
