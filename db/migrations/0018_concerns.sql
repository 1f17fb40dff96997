-- What bears on a decision besides the proposal itself, and what is kept when an approval is taken back.

ALTER TABLE proposals
    ADD asked_at timestamptz, -- When the customer made the request. Time limits are judged as of then.
    ADD last_message_id bigint, -- The newest message on its own ticket that it takes into account.
    ADD void_reason text,
    ADD kept_reply text; -- The reply of an approval that was undone or voided. The next approver starts from it.
UPDATE proposals p SET (asked_at, last_message_id) = (
    SELECT coalesce(max(created_at) FILTER (WHERE reopens), min(created_at), p.created_at), coalesce(max(id), 0)
    FROM messages WHERE ticket_id = p.ticket_id AND kind = 'inbound' AND created_at <= p.created_at
);
ALTER TABLE proposals ALTER asked_at SET NOT NULL, ALTER last_message_id SET NOT NULL;
CREATE INDEX proposals_of_customer ON proposals (customer_id) WHERE state IN ('open', 'denied');
CREATE INDEX messages_of_customer ON messages (requester_customer_id, created_at)
WHERE kind = 'inbound' AND requester_customer_id IS NOT NULL;

-- Fixed words to an unverified requester that are the same whether or not the account that they named exists.
ALTER TABLE messages ADD acknowledges boolean NOT NULL DEFAULT false;

ALTER TABLE actions
    ADD seen_messages bigint[] NOT NULL DEFAULT '{}', -- The later messages that its approver was warned of.
    -- An attempt is counted before its call, so a call that is under way makes this false.
    ADD has_had_no_effect boolean GENERATED ALWAYS AS (
        state = 'approved' OR (state = 'sent' AND attempts = harmless_attempts AND NOT with_a_person)
    ) STORED;

CREATE OR REPLACE FUNCTION check_action_step() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (OLD.state, NEW.state) IN (
        ('approved', 'sent'), ('sent', 'done'), ('sent', 'failed'), ('sent', 'unknown'),
        ('unknown', 'done'), ('unknown', 'failed')
    )
    OR (NEW.state IN ('void', 'undone') AND OLD.has_had_no_effect)
    -- A bank can return a refund weeks after it was paid.
    OR (OLD.kind, OLD.state, NEW.state) = ('refund', 'done', 'failed') THEN
        RETURN NEW;
    END IF;
    RAISE check_violation USING MESSAGE = format('an action cannot go from %s to %s', OLD.state, NEW.state);
END $$;

-- A credit can be taken back in parts. A change to the account is reverted once.
DROP INDEX actions_one_revert;
CREATE UNIQUE INDEX actions_one_revert ON actions (reverts_action_id)
WHERE is_live AND reverts_action_id IS NOT NULL AND amount_minor IS NULL;

CREATE FUNCTION check_new_reversal() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM lock_customer(NEW.customer_id);
    IF NEW.amount_minor + (
        SELECT coalesce(sum(amount_minor), 0) FROM actions
        WHERE (customer_id, reverts_action_id) = (NEW.customer_id, NEW.reverts_action_id) AND is_live
    ) > coalesce((SELECT amount_minor FROM actions WHERE id = NEW.reverts_action_id), 0) THEN
        RAISE check_violation USING MESSAGE = 'a reversal cannot exceed what is left of its credit';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER check_new_reversal BEFORE INSERT ON actions FOR EACH ROW
WHEN (NEW.kind = 'credit_reversal') EXECUTE FUNCTION check_new_reversal();

-- The writes that staff sent with an Idempotency-Key. The key is not stored, so it salts the digest of the request.
CREATE TABLE staff_writes (
    key_digest bytea PRIMARY KEY,
    request_digest bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX staff_writes_by_age ON staff_writes (created_at);

-- Set on a ticket whose first message answers or forwards the mail of another.
ALTER TABLE tickets ADD follows_ticket_id uuid REFERENCES tickets;
CREATE INDEX tickets_following ON tickets (follows_ticket_id) WHERE follows_ticket_id IS NOT NULL;
