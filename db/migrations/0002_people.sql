-- Who may call the API. Every token is stored as its SHA-256, and every password as an Argon2 hash.

CREATE TABLE people (
    id text PRIMARY KEY,
    name text NOT NULL,
    email text UNIQUE,
    role text NOT NULL CHECK (role IN ('viewer', 'agent', 'lead', 'admin')),
    password_hash text,
    disabled_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO people (id, name, role) VALUES ('owner', 'owner', 'admin');

-- An invitation, or the owner's sign-in link. Using one deletes it.
CREATE TABLE links (
    token_hash bytea PRIMARY KEY,
    person_id text NOT NULL REFERENCES people,
    expires_at timestamptz NOT NULL
);

CREATE TABLE sessions (
    token_hash bytea PRIMARY KEY,
    person_id text NOT NULL REFERENCES people,
    expires_at timestamptz NOT NULL
);
CREATE INDEX sessions_of_person ON sessions (person_id);

CREATE TABLE sign_in_attempts (
    subject bytea PRIMARY KEY, -- The hash of an e-mail address or of a network address.
    attempts integer NOT NULL,
    resets_at timestamptz NOT NULL
);

CREATE TABLE api_keys (
    id text PRIMARY KEY,
    name text NOT NULL,
    role text NOT NULL CHECK (role IN ('intake', 'viewer')),
    token_hash bytea NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz
);

-- The name to show for any id that can act.
CREATE VIEW actors AS
SELECT id, name FROM people UNION ALL SELECT id, name FROM api_keys;
