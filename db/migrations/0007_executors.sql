-- Carrying an action out through a provider, a backend or a person.

ALTER TABLE tickets DROP CONSTRAINT tickets_status_check, ADD CONSTRAINT tickets_status_check CHECK (status IN (
    'queued', 'working', 'needs_identity', 'awaiting_approval', 'executing', 'awaiting_task',
    'resolved', 'executed', 'denied', 'escalated', 'needs_attention', 'closed'
));

ALTER TABLE actions
    -- These three are stored as it is sent, so that every attempt asks the same executor for the same thing.
    ADD executor text CHECK (executor IN ('ledger', 'stripe', 'webhook', 'manual')),
    ADD sent_order jsonb,
    ADD ledger_mark bigint, -- The customer's last ledger position. An earlier row cannot be its effect.
    ADD attempts integer NOT NULL DEFAULT 0, -- Counted before each call.
    ADD harmless_attempts integer NOT NULL DEFAULT 0, -- Those that are known to have had no effect.
    ADD look_only boolean NOT NULL DEFAULT false, -- It is never sent again, only looked for.
    ADD with_a_person boolean NOT NULL DEFAULT false, -- A task, or an outcome that only a person can settle.
    ADD pending boolean NOT NULL DEFAULT false, -- The provider has taken the refund, and not yet paid it.
    ADD check_at timestamptz, -- When it is next tried, or looked for.
    ADD told text CHECK (told IN ('done', 'failed', 'task', 'unsettled')), -- The last news that its ticket had.
    DROP CONSTRAINT actions_held_for_check,
    ADD CONSTRAINT actions_held_for_check
        CHECK (held_for IN ('stopped', 'tampered', 'daily_limit', 'shadow', 'source_down', 'no_executor'));
UPDATE actions SET executor = 'ledger' WHERE state IN ('sent', 'unknown', 'done', 'failed');
UPDATE actions SET told = state WHERE state IN ('done', 'failed')
    AND proposal_id NOT IN (SELECT proposal_id FROM tickets WHERE status = 'executing' AND proposal_id IS NOT NULL);
CREATE INDEX actions_to_check ON actions (check_at) WHERE check_at IS NOT NULL;
CREATE INDEX actions_open ON actions (position) WHERE state IN ('sent', 'unknown') OR pending;

-- A bank can return a refund weeks after it was paid.
CREATE OR REPLACE FUNCTION check_action_step() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (OLD.state, NEW.state) NOT IN (
        ('approved', 'sent'), ('approved', 'void'), ('approved', 'undone'),
        ('sent', 'done'), ('sent', 'failed'), ('sent', 'unknown'),
        ('unknown', 'done'), ('unknown', 'failed')
    ) AND (OLD.kind, OLD.state, NEW.state) <> ('refund', 'done', 'failed') THEN
        RAISE check_violation USING MESSAGE = format('an action cannot go from %s to %s', OLD.state, NEW.state);
    END IF;
    RETURN NEW;
END $$;

-- A person's word on a task or an unknown outcome. The API records it, and an execute worker acts on it.
CREATE TABLE settlements (
    action_id uuid PRIMARY KEY REFERENCES actions,
    person_id text NOT NULL REFERENCES people,
    done boolean NOT NULL,
    reference text,
    created_at timestamptz NOT NULL DEFAULT now()
);
