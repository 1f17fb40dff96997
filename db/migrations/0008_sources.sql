-- The mirror of a company's own systems.

CREATE TABLE mirror (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    mapping text, -- The digest of what the last pass was told to read.
    passed_at timestamptz,
    failed boolean NOT NULL DEFAULT false,
    incidents_read_at timestamptz
);
INSERT INTO mirror DEFAULT VALUES;

CREATE TABLE mirrored_customers (
    customer_id text PRIMARY KEY REFERENCES customers ON DELETE CASCADE,
    digest text, -- Of the source's rows as they were last written, so that a pass can skip them.
    standing text NOT NULL, -- As it was written. An action changes it here, and the source has the last word.
    fresh_at timestamptz, -- When the last read of this customer alone began. No read that began before it is written.
    gone boolean NOT NULL,
    problem text -- Why nothing may be paid on these rows.
);

-- Staff's contacts and those of contacts.csv are not the mirror's to remove.
ALTER TABLE contacts ADD mirrored boolean NOT NULL DEFAULT false;

CREATE INDEX customer_keys_of_customer ON customer_keys (customer_id);

-- The mirror writes nothing personal for these.
CREATE TABLE erased_customers (
    customer_id text PRIMARY KEY
);

-- The further tables of source.toml. Workers run no DDL, so they share this one.
CREATE TABLE source_rows (
    customer_id text NOT NULL REFERENCES customers ON DELETE CASCADE,
    table_name text NOT NULL,
    rows jsonb NOT NULL, -- An array, with an object for each row.
    PRIMARY KEY (customer_id, table_name)
);

CREATE VIEW countersign_scoped.source_rows WITH (security_barrier) AS
SELECT table_name,
       cells - ARRAY(
           SELECT split_part(name, '.', 2) FROM unnest(hidden) AS name WHERE split_part(name, '.', 1) = table_name
       ) AS cells
FROM query_scopes JOIN source_rows USING (customer_id), jsonb_array_elements(rows) AS cells
WHERE backend_pid = pg_backend_pid();

-- The investigator has no credentials, so it asks the execute workers to read a customer afresh. A row lives seconds.
CREATE UNLOGGED TABLE read_requests (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    customer_ids text[] NOT NULL CHECK (cardinality(customer_ids) <= 2),
    email text,
    asked_at timestamptz NOT NULL DEFAULT now(),
    taken boolean NOT NULL DEFAULT false,
    read_ids text[], -- Set with the answer.
    problem text
);
