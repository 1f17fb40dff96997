-- A ticket and all that happens to it. Every change to these rows is made with the ticket's row locked.

CREATE TABLE tickets (
    id uuid PRIMARY KEY,
    number bigint NOT NULL UNIQUE GENERATED ALWAYS AS IDENTITY,
    status text NOT NULL DEFAULT 'queued' CHECK (status IN (
        'queued', 'working', 'needs_identity', 'awaiting_approval', 'executing',
        'resolved', 'executed', 'denied', 'escalated', 'needs_attention', 'closed'
    )),
    revision integer NOT NULL DEFAULT 1, -- Raising it takes away a run's right to publish.
    last_event integer NOT NULL DEFAULT 0,
    submitted_by text NOT NULL,
    idempotency_key text,
    body_digest text,
    salt uuid NOT NULL DEFAULT gen_random_uuid(), -- For the digests of this ticket's text in the audit log.
    intent text,
    request text,
    identity jsonb,
    customer_id text GENERATED ALWAYS AS (identity ->> 'customer_id') STORED,
    picked_customer_id text REFERENCES customers,
    picked_at timestamptz, -- Earlier replies to the account holder were to another's.
    flags jsonb NOT NULL DEFAULT '[]',
    proposal_id uuid,
    engine text,
    cost_usd numeric NOT NULL DEFAULT 0,
    assignee_id text REFERENCES people,
    taken boolean NOT NULL DEFAULT false, -- A person has it in hand, and the agent keeps out until it is closed.
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    first_published_at timestamptz
);
CREATE UNIQUE INDEX tickets_idempotency ON tickets (submitted_by, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX tickets_by_status ON tickets (status, number);
CREATE INDEX tickets_by_age ON tickets (created_at);
CREATE INDEX tickets_of_customer ON tickets (customer_id, number) WHERE customer_id IS NOT NULL;
CREATE INDEX tickets_of_assignee ON tickets (assignee_id, number) WHERE assignee_id IS NOT NULL;
CREATE INDEX tickets_taken ON tickets (number) WHERE taken;

-- Only wakes readers. What changed is in the tables.
CREATE FUNCTION announce_ticket() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('countersign_tickets', NEW.id::text);
    RETURN NULL;
END $$;
CREATE TRIGGER announce AFTER INSERT OR UPDATE ON tickets FOR EACH ROW EXECUTE FUNCTION announce_ticket();

CREATE TABLE messages (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    ticket_id uuid NOT NULL REFERENCES tickets,
    kind text NOT NULL CHECK (kind IN ('inbound', 'reply', 'note')),
    subject text,
    body text NOT NULL,
    requester_email text,
    requester_customer_id text,
    verified boolean NOT NULL DEFAULT false,
    vouched_by text REFERENCES people,
    redacted text[] NOT NULL DEFAULT '{}', -- The kinds of secret that were removed before it was stored.
    held_credential boolean NOT NULL DEFAULT false,
    recipient text CHECK (recipient IN ('requester', 'account_holder')),
    author_id text,
    created_at timestamptz NOT NULL DEFAULT now(),
    CHECK ((kind = 'reply') = (recipient IS NOT NULL))
);
CREATE INDEX messages_of_ticket ON messages (ticket_id, id);

CREATE FUNCTION message_words(subject text, email text, body text) RETURNS tsvector
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN to_tsvector('simple', coalesce(subject, '') || ' ' || coalesce(email, '') || ' ' || left(body, 5000));
CREATE INDEX messages_search ON messages USING gin (message_words(subject, requester_email, body))
WHERE kind = 'inbound';

CREATE TABLE events (
    ticket_id uuid NOT NULL REFERENCES tickets,
    id integer NOT NULL,
    data jsonb NOT NULL,
    PRIMARY KEY (ticket_id, id)
);

-- One pass of the graph. Its id is its LangGraph thread.
CREATE TABLE runs (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    ticket_id uuid NOT NULL REFERENCES tickets,
    revision integer NOT NULL,
    failures integer NOT NULL DEFAULT 0,
    passages jsonb NOT NULL DEFAULT '[]',
    failed_over boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    published_at timestamptz,
    UNIQUE (ticket_id, revision)
);
CREATE INDEX runs_failed_over ON runs (published_at) WHERE failed_over;

-- Only its state ever changes, so what a person read is what they sign.
CREATE TABLE proposals (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    ticket_id uuid NOT NULL REFERENCES tickets,
    run_id uuid REFERENCES runs,
    author_id text REFERENCES people,
    state text NOT NULL CHECK (state IN ('open', 'answered', 'approved', 'denied', 'void', 'replaced', 'undone')),
    kind text NOT NULL CHECK (kind IN (
        'refund', 'credit', 'tier_change', 'suspend', 'reactivate', 'escalate', 'resolve', 'credit_reversal'
    )),
    customer_id text REFERENCES customers,
    amount_minor bigint CHECK (amount_minor > 0),
    currency text,
    charge_id text,
    plan text,
    incident_id text,
    outage_hours numeric,
    restores jsonb,
    reverts_action_id uuid,
    override_reason text,
    summary text NOT NULL,
    reasons text[] NOT NULL,
    warnings text[] NOT NULL,
    reply text NOT NULL,
    uses_account boolean NOT NULL,
    basis text NOT NULL,
    policy_version bigint NOT NULL REFERENCES policy_versions,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    expires_at timestamptz NOT NULL,
    CHECK (run_id IS NOT NULL OR author_id IS NOT NULL),
    CHECK (kind IN ('escalate', 'resolve') OR customer_id IS NOT NULL),
    CHECK ((kind IN ('refund', 'credit', 'credit_reversal')) = (amount_minor IS NOT NULL AND currency IS NOT NULL)),
    CHECK (state <> 'answered' OR kind = 'resolve')
);
CREATE INDEX proposals_of_ticket ON proposals (ticket_id);
CREATE UNIQUE INDEX proposals_one_open ON proposals (ticket_id) WHERE state = 'open';
CREATE INDEX proposals_expiring ON proposals (expires_at) WHERE state = 'open';
ALTER TABLE tickets ADD FOREIGN KEY (proposal_id) REFERENCES proposals;

CREATE TABLE approvals (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    proposal_id uuid NOT NULL REFERENCES proposals,
    person_id text NOT NULL REFERENCES people,
    decision text NOT NULL CHECK (decision IN ('approve', 'deny')),
    amount_minor bigint,
    reply text, -- The draft as they signed it.
    edited boolean NOT NULL, -- They changed the amount or the reply.
    final boolean NOT NULL, -- False while a second approver is needed.
    note text,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX approvals_of_proposal ON approvals (proposal_id);
CREATE UNIQUE INDEX approvals_one_final ON approvals (proposal_id) WHERE final;
CREATE INDEX approvals_by_age ON approvals (created_at) WHERE final;

-- This row, and not a checkpoint, says whether an action ran. Its id is the idempotency key.
CREATE TABLE actions (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    position bigint GENERATED ALWAYS AS IDENTITY,
    proposal_id uuid NOT NULL UNIQUE REFERENCES proposals,
    ticket_id uuid NOT NULL REFERENCES tickets,
    customer_id text NOT NULL REFERENCES customers,
    state text NOT NULL DEFAULT 'approved'
        CHECK (state IN ('approved', 'sent', 'done', 'failed', 'unknown', 'void', 'undone')),
    kind text NOT NULL,
    amount_minor bigint CHECK (amount_minor > 0),
    currency text,
    charge_id text,
    incident_id text,
    reverts_action_id uuid REFERENCES actions,
    description text NOT NULL,
    standing_before jsonb NOT NULL,
    reference text, -- What the executor calls it.
    problem text,
    approved_at timestamptz NOT NULL DEFAULT now(),
    not_before timestamptz NOT NULL,
    finished_at timestamptz,
    is_live boolean GENERATED ALWAYS AS (state IN ('approved', 'sent', 'unknown', 'done')) STORED
);
CREATE INDEX actions_of_customer ON actions (customer_id);
CREATE INDEX actions_of_ticket ON actions (ticket_id);
CREATE INDEX actions_by_age ON actions (finished_at) WHERE state = 'done';
CREATE UNIQUE INDEX actions_one_credit_per_outage ON actions (customer_id, incident_id)
WHERE is_live AND incident_id IS NOT NULL;
CREATE UNIQUE INDEX actions_one_revert ON actions (reverts_action_id) WHERE is_live AND reverts_action_id IS NOT NULL;
ALTER TABLE billing ADD FOREIGN KEY (action_id) REFERENCES actions;
ALTER TABLE proposals ADD FOREIGN KEY (reverts_action_id) REFERENCES actions;

CREATE FUNCTION lock_customer(customer_id text) RETURNS void LANGUAGE sql
RETURN pg_advisory_xact_lock(1, hashtext(customer_id));

-- The code checks all of this first. Here it holds even when the code is wrong.
CREATE FUNCTION check_new_action() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    paid bigint;
    spoken_for bigint;
BEGIN
    IF NEW.state <> 'approved' OR NOT EXISTS (
        SELECT FROM proposals p JOIN approvals a ON a.proposal_id = p.id
        WHERE p.id = NEW.proposal_id AND p.state = 'approved' AND a.final AND a.decision = 'approve'
          AND (p.kind, p.customer_id, p.charge_id, p.incident_id, p.currency, a.amount_minor) IS NOT DISTINCT FROM
              (NEW.kind, NEW.customer_id, NEW.charge_id, NEW.incident_id, NEW.currency, NEW.amount_minor)
          AND coalesce(NEW.amount_minor, 0) <= coalesce(p.amount_minor, 0)
    ) THEN
        RAISE check_violation USING MESSAGE = 'an action needs an approval of exactly that action';
    END IF;

    IF NEW.kind = 'refund' THEN
        PERFORM lock_customer(NEW.customer_id);
        SELECT amount_minor INTO paid FROM billing
        WHERE (id, customer_id, kind, status, currency)
            = (NEW.charge_id, NEW.customer_id, 'charge', 'completed', NEW.currency);
        SELECT coalesce(sum(amount_minor), 0) INTO spoken_for FROM (
            SELECT amount_minor FROM billing
            WHERE (customer_id, kind, refunds_id) = (NEW.customer_id, 'refund', NEW.charge_id)
              AND status IN ('completed', 'pending') AND action_id IS NULL
            UNION ALL
            SELECT amount_minor FROM actions
            WHERE (customer_id, kind, charge_id) = (NEW.customer_id, 'refund', NEW.charge_id) AND is_live
        ) AS refunds;
        IF spoken_for + NEW.amount_minor > coalesce(paid, 0) THEN
            RAISE check_violation USING MESSAGE = 'a refund cannot exceed what is left of a completed charge';
        END IF;
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER check_new BEFORE INSERT ON actions FOR EACH ROW EXECUTE FUNCTION check_new_action();

CREATE FUNCTION check_action_step() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (OLD.state, NEW.state) NOT IN (
        ('approved', 'sent'), ('approved', 'void'), ('approved', 'undone'),
        ('sent', 'done'), ('sent', 'failed'), ('sent', 'unknown'),
        ('unknown', 'done'), ('unknown', 'failed')
    ) THEN
        RAISE check_violation USING MESSAGE = format('an action cannot go from %s to %s', OLD.state, NEW.state);
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER check_step BEFORE UPDATE OF state ON actions FOR EACH ROW EXECUTE FUNCTION check_action_step();

CREATE TABLE eval_cases (
    ticket_id uuid PRIMARY KEY REFERENCES tickets,
    body jsonb NOT NULL,
    saved_at timestamptz NOT NULL DEFAULT now()
);

-- Ids, amounts and salted digests, never a person's text, so that erasing a person leaves the chain whole.
CREATE TABLE audit (
    position bigint PRIMARY KEY,
    at timestamptz NOT NULL,
    actor_id text NOT NULL,
    event text NOT NULL,
    ticket_id uuid,
    data jsonb NOT NULL,
    hash bytea NOT NULL
);
CREATE INDEX audit_of_ticket ON audit (ticket_id, position) WHERE ticket_id IS NOT NULL;
CREATE INDEX audit_of_actor ON audit (actor_id, position);
CREATE INDEX audit_of_event ON audit (event, position);

-- Each entry's hash covers the one before it. The lock is held to the commit, so write the entry last.
CREATE FUNCTION chain_audit_entry() RETURNS trigger LANGUAGE plpgsql
SECURITY DEFINER SET search_path = countersign, pg_temp AS $$
DECLARE
    head audit;
BEGIN
    PERFORM pg_advisory_xact_lock(2, 0);
    SELECT * INTO head FROM audit ORDER BY position DESC LIMIT 1;
    NEW.position := coalesce(head.position, 0) + 1;
    NEW.at := clock_timestamp();
    NEW.hash := sha256(coalesce(head.hash, '') || convert_to(concat_ws(E'\n',
        NEW.position, to_char(NEW.at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'),
        NEW.actor_id, NEW.event, coalesce(NEW.ticket_id::text, ''), NEW.data::text
    ), 'UTF8'));
    RETURN NEW;
END $$;
CREATE TRIGGER chain BEFORE INSERT ON audit FOR EACH ROW EXECUTE FUNCTION chain_audit_entry();
