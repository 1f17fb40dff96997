-- Past tickets that a lead tries the agent on. They are kept apart from the desk's, and nothing acts on them.
CREATE TABLE backtests (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    name text NOT NULL, -- Of the file, or of the helpdesk and the days.
    author_id text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    state text NOT NULL CHECK (state IN ('reading', 'queued', 'estimated', 'running', 'paused', 'done')),
    problem text, -- Why it is paused, unless a person paused it.
    helpdesk text, -- Set, with its range, until all the tickets have been read from it.
    opened_from timestamptz,
    opened_before timestamptz,
    skipped jsonb NOT NULL DEFAULT '[]',
    skipped_count integer NOT NULL DEFAULT 0,
    notes jsonb NOT NULL DEFAULT '[]',
    estimate jsonb,
    engine text CHECK (engine IN ('builtin', 'llm')),
    policy_version bigint,
    report jsonb -- Counts and sums only.
);

CREATE TABLE backtest_tickets (
    backtest_id uuid NOT NULL REFERENCES backtests ON DELETE CASCADE,
    position integer NOT NULL,
    ticket jsonb, -- Null once it is judged, since the result repeats it, or erased.
    result jsonb,
    PRIMARY KEY (backtest_id, position)
);
CREATE INDEX backtest_tickets_to_judge ON backtest_tickets (backtest_id, position) WHERE ticket IS NOT NULL;

-- A past ticket's query sees no row that is dated after it.
ALTER TABLE query_scopes ADD as_of timestamptz NOT NULL DEFAULT 'infinity';

CREATE OR REPLACE VIEW countersign_scoped.billing WITH (security_barrier) AS
SELECT id, b.customer_id, kind, status,
       round(amount_minor / 10::numeric ^ coalesce(exponent, 2), coalesce(exponent, 2)) AS amount,
       currency,
       CASE WHEN 'billing.description' <> ALL (hidden) THEN description END AS description,
       occurred_at, refunds_id, invoice_id
FROM query_scopes JOIN billing b USING (customer_id) LEFT JOIN currency_exponents USING (currency)
WHERE backend_pid = pg_backend_pid() AND occurred_at <= as_of;

CREATE OR REPLACE VIEW countersign_scoped.tickets WITH (security_barrier) AS
SELECT id, t.customer_id,
       CASE WHEN 'tickets.subject' <> ALL (hidden) THEN subject END AS subject,
       CASE WHEN 'tickets.body' <> ALL (hidden) THEN body END AS body,
       status, opened_at
FROM query_scopes JOIN past_tickets t USING (customer_id)
WHERE backend_pid = pg_backend_pid() AND opened_at < as_of;

CREATE OR REPLACE VIEW countersign_scoped.incidents WITH (security_barrier) AS
SELECT id, title, started_at,
       CASE WHEN ended_at <= ALL (SELECT as_of FROM query_scopes WHERE backend_pid = pg_backend_pid())
            THEN ended_at END AS ended_at
FROM incidents
WHERE started_at <= ALL (SELECT as_of FROM query_scopes WHERE backend_pid = pg_backend_pid());

CREATE OR REPLACE VIEW countersign_scoped.invoices WITH (security_barrier) AS
SELECT id, i.customer_id, status, issued_at,
       round(total_minor / 10::numeric ^ coalesce(exponent, 2), coalesce(exponent, 2)) AS total,
       CASE WHEN 'invoices.number' <> ALL (hidden) THEN number END AS number,
       subscription_id, currency, due_at,
       CASE WHEN 'invoices.url' <> ALL (hidden) THEN url END AS url,
       CASE WHEN 'invoices.failure_reason' <> ALL (hidden) THEN failure_reason END AS failure_reason,
       next_attempt_at, period_start, period_end
FROM query_scopes JOIN invoices i USING (customer_id) LEFT JOIN currency_exponents USING (currency)
WHERE backend_pid = pg_backend_pid() AND issued_at <= as_of;

CREATE OR REPLACE VIEW countersign_scoped.invoice_lines WITH (security_barrier) AS
SELECT l.id, invoice_id, kind,
       CASE WHEN 'invoice_lines.description' <> ALL (hidden) THEN description END AS description,
       round(amount_minor / 10::numeric ^ coalesce(exponent, 2), coalesce(exponent, 2)) AS amount,
       quantity
FROM query_scopes JOIN invoices i USING (customer_id) JOIN invoice_lines l ON l.invoice_id = i.id
LEFT JOIN currency_exponents USING (currency)
WHERE backend_pid = pg_backend_pid() AND issued_at <= as_of;
