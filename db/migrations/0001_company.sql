-- The company's own data, and the views of it that model-written SQL may read.

CREATE TABLE company (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    name text NOT NULL,
    lists_incidents boolean NOT NULL,
    loaded_at timestamptz NOT NULL DEFAULT now()
);

-- The policy, docs and rules as text, by path. The newest row is in force.
CREATE TABLE policy_versions (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    digest text NOT NULL,
    files jsonb NOT NULL,
    accepted_by text NOT NULL,
    accepted_at timestamptz NOT NULL DEFAULT now()
);

-- Only the currencies that do not have two decimal places.
CREATE TABLE currency_exponents (
    currency text PRIMARY KEY,
    exponent integer NOT NULL
);
INSERT INTO currency_exponents
SELECT unnest('{BIF,CLP,DJF,GNF,ISK,JPY,KMF,KRW,PYG,RWF,UGX,UYI,VND,VUV,XAF,XOF,XPF}'::text[]), 0
UNION ALL
SELECT unnest('{BHD,IQD,JOD,KWD,LYD,OMR,TND}'::text[]), 3;

CREATE TABLE customers (
    id text PRIMARY KEY,
    name text NOT NULL,
    email text NOT NULL,
    company text NOT NULL,
    plan text NOT NULL,
    status text NOT NULL CHECK (status IN ('active', 'suspended', 'cancelled')),
    monthly_minor bigint CHECK (monthly_minor >= 0),
    monthly_currency text,
    CHECK ((monthly_minor IS NULL) = (monthly_currency IS NULL))
);

CREATE TABLE contacts (
    customer_id text NOT NULL REFERENCES customers,
    name text NOT NULL,
    email text NOT NULL,
    PRIMARY KEY (customer_id, email, name)
);

-- Every spelling by which a customer can be looked up. `company/keys.py` makes them.
CREATE TABLE customer_keys (
    key text COLLATE "C" NOT NULL,
    kind text NOT NULL CHECK (kind IN ('id', 'email', 'name', 'company')),
    customer_id text NOT NULL,
    contact_email text -- Set on the keys of a contact, so that they leave with it.
);
CREATE INDEX customer_keys_exact ON customer_keys (key);
CREATE INDEX customer_keys_similar ON customer_keys USING gin (key gin_trgm_ops) WHERE kind IN ('name', 'company');

CREATE TABLE billing (
    id text PRIMARY KEY,
    position bigint GENERATED ALWAYS AS IDENTITY, -- Orders rows that share a time.
    customer_id text NOT NULL REFERENCES customers,
    kind text NOT NULL CHECK (kind IN ('charge', 'refund', 'credit', 'credit_reversal')),
    status text NOT NULL CHECK (status IN ('completed', 'pending', 'failed', 'disputed')),
    amount_minor bigint NOT NULL CHECK (amount_minor >= 0),
    currency text NOT NULL,
    description text NOT NULL,
    occurred_at timestamptz NOT NULL,
    refunds_id text,
    action_id uuid -- Set on the rows that Countersign wrote.
);
CREATE INDEX billing_of_customer ON billing (customer_id);
CREATE UNIQUE INDEX billing_one_row_per_action ON billing (action_id) WHERE action_id IS NOT NULL;

CREATE TABLE past_tickets (
    id text PRIMARY KEY,
    customer_id text REFERENCES customers,
    subject text NOT NULL,
    body text NOT NULL,
    status text NOT NULL,
    opened_at timestamptz NOT NULL
);
CREATE INDEX past_tickets_of_customer ON past_tickets (customer_id);

CREATE TABLE incidents (
    id text PRIMARY KEY,
    title text NOT NULL,
    started_at timestamptz NOT NULL,
    ended_at timestamptz CHECK (ended_at >= started_at)
);

-- Whose rows each connection of the query role may see. The investigator writes this before every query.
CREATE UNLOGGED TABLE query_scopes (
    backend_pid integer PRIMARY KEY,
    customer_id text NOT NULL
);

CREATE SCHEMA countersign_scoped;

-- Without the barrier, a failing cast in the caller's WHERE would show another customer's value in its error.
CREATE VIEW countersign_scoped.customers WITH (security_barrier) AS
SELECT id, name, email, company, plan, status,
       round(monthly_minor / 10::numeric ^ coalesce(exponent, 2), coalesce(exponent, 2)) AS monthly_amount
FROM customers LEFT JOIN currency_exponents ON currency = monthly_currency
WHERE id = (SELECT customer_id FROM query_scopes WHERE backend_pid = pg_backend_pid());

CREATE VIEW countersign_scoped.billing WITH (security_barrier) AS
SELECT id, customer_id, kind, status,
       round(amount_minor / 10::numeric ^ coalesce(exponent, 2), coalesce(exponent, 2)) AS amount,
       currency, description, occurred_at, refunds_id
FROM billing LEFT JOIN currency_exponents USING (currency)
WHERE customer_id = (SELECT customer_id FROM query_scopes WHERE backend_pid = pg_backend_pid());

CREATE VIEW countersign_scoped.tickets WITH (security_barrier) AS
SELECT id, customer_id, subject, body, status, opened_at
FROM past_tickets
WHERE customer_id = (SELECT customer_id FROM query_scopes WHERE backend_pid = pg_backend_pid());

CREATE VIEW countersign_scoped.incidents WITH (security_barrier) AS
SELECT id, title, started_at, ended_at FROM incidents;
