-- What the guard's layers need: their findings on each proposal, trust, and the counts behind anomalies.

ALTER TABLE proposals ADD engine text, ADD guard jsonb NOT NULL DEFAULT '[]';

CREATE INDEX messages_of_requester ON messages (coalesce(lower(requester_email), requester_customer_id), created_at)
WHERE kind = 'inbound';
CREATE INDEX actions_money_by_age ON actions (approved_at) WHERE is_live AND kind IN ('refund', 'credit');

-- The newest row for an engine and action holds its score.
CREATE TABLE trust (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    engine text NOT NULL,
    action text NOT NULL,
    reason text NOT NULL,
    score integer NOT NULL CHECK (score >= 0),
    ticket_id uuid,
    at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX trust_newest ON trust (engine, action, id);

-- Capped, so that a long good record cannot hide a run of bad proposals.
CREATE FUNCTION move_trust(_engine text, _action text, _reason text, _change integer, _ticket_id uuid) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(3, hashtext(_engine || _action));
    INSERT INTO trust (engine, action, reason, score, ticket_id)
    SELECT _engine, _action, _reason, least(250, greatest(0, _change + coalesce(
        (SELECT score FROM trust WHERE (engine, action) = (_engine, _action) ORDER BY id DESC LIMIT 1), 0
    ))), _ticket_id;
END $$;

-- The one way in which the investigator can touch trust, and it only goes down.
CREATE FUNCTION lower_trust(_engine text, _action text, _reason text, _by integer, _ticket_id uuid) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = countersign, pg_temp
RETURN move_trust(_engine, _action, _reason, -abs(_by), _ticket_id);

-- A sensitive column is NULL inside the view, so no expression over it can give its value away.
ALTER TABLE query_scopes ADD hidden text[] NOT NULL DEFAULT '{}';

CREATE OR REPLACE VIEW countersign_scoped.customers WITH (security_barrier) AS
SELECT id,
       CASE WHEN 'customers.name' <> ALL (hidden) THEN name END AS name,
       CASE WHEN 'customers.email' <> ALL (hidden) THEN email END AS email,
       CASE WHEN 'customers.company' <> ALL (hidden) THEN company END AS company,
       plan, status,
       round(monthly_minor / 10::numeric ^ coalesce(exponent, 2), coalesce(exponent, 2)) AS monthly_amount
FROM query_scopes JOIN customers ON id = customer_id LEFT JOIN currency_exponents ON currency = monthly_currency
WHERE backend_pid = pg_backend_pid();

CREATE OR REPLACE VIEW countersign_scoped.billing WITH (security_barrier) AS
SELECT id, b.customer_id, kind, status,
       round(amount_minor / 10::numeric ^ coalesce(exponent, 2), coalesce(exponent, 2)) AS amount,
       currency,
       CASE WHEN 'billing.description' <> ALL (hidden) THEN description END AS description,
       occurred_at, refunds_id
FROM query_scopes JOIN billing b USING (customer_id) LEFT JOIN currency_exponents USING (currency)
WHERE backend_pid = pg_backend_pid();

CREATE OR REPLACE VIEW countersign_scoped.tickets WITH (security_barrier) AS
SELECT id, t.customer_id,
       CASE WHEN 'tickets.subject' <> ALL (hidden) THEN subject END AS subject,
       CASE WHEN 'tickets.body' <> ALL (hidden) THEN body END AS body,
       status, opened_at
FROM query_scopes JOIN past_tickets t USING (customer_id)
WHERE backend_pid = pg_backend_pid();
