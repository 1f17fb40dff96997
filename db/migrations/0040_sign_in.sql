-- Signing in through an OpenID Connect provider, one-time codes, and an admin's rules for both.

-- The account at the provider. Unlike an e-mail address, this pair never passes to someone else.
ALTER TABLE people ADD issuer text, ADD subject text, ADD CHECK ((issuer IS NULL) = (subject IS NULL));
CREATE UNIQUE INDEX people_by_subject ON people (issuer, subject) WHERE subject IS NOT NULL;

ALTER TABLE sessions ADD method text NOT NULL DEFAULT 'password' CHECK (method IN ('password', 'link', 'provider'));

-- A browser that was sent to the provider. Its return deletes the row.
CREATE TABLE provider_visits (
    state_hash bytea PRIMARY KEY,
    browser_hash bytea NOT NULL,
    nonce text NOT NULL,
    verifier text NOT NULL,
    redirect_uri text NOT NULL,
    -- The link or the session whose person the account is to be connected to.
    link_hash bytea,
    session_hash bytea,
    expires_at timestamptz NOT NULL
);
CREATE INDEX provider_visits_by_expiry ON provider_visits (expires_at);

CREATE TABLE authenticators (
    person_id text PRIMARY KEY REFERENCES people,
    sealed_secret bytea NOT NULL, -- Encrypted with a key that is not in the database.
    confirmed boolean NOT NULL DEFAULT false,
    last_step bigint NOT NULL DEFAULT 0 -- The half-minute of the last code that was accepted.
);

CREATE TABLE sign_in_rules (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    passwords boolean NOT NULL DEFAULT true,
    code_required boolean NOT NULL DEFAULT false
);
INSERT INTO sign_in_rules DEFAULT VALUES;

CREATE TRIGGER announce AFTER UPDATE OF confirmed OR DELETE ON authenticators EXECUTE FUNCTION announce_everything();
CREATE TRIGGER announce AFTER UPDATE ON sign_in_rules EXECUTE FUNCTION announce_everything();
