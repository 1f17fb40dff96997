-- What the console's screens for the queue, the policy, people and Insights need.

-- Each edit to a file that a person rejected, so that it is marked if it comes again.
CREATE TABLE policy_rejections (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    path text NOT NULL,
    before text, -- Null if the edit adds the file.
    after text, -- Null if the edit removes it.
    rejected_by text NOT NULL,
    rejected_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO policy_rejections (path, before, after, rejected_by, rejected_at)
SELECT file.*, entry.actor_id, entry.at
FROM policy_changes c, (SELECT files FROM policy_versions ORDER BY id DESC LIMIT 1) v, LATERAL (
    SELECT actor_id, at FROM audit WHERE event = 'policy.rejected' AND data ->> 'digest' = c.digest
    ORDER BY position DESC LIMIT 1
) entry, LATERAL (
    SELECT key, was.value, is_now.value
    FROM jsonb_each_text(v.files) was FULL JOIN jsonb_each_text(c.files) is_now USING (key)
    WHERE was.value IS DISTINCT FROM is_now.value
) file
WHERE c.rejected AND jsonb_typeof(v.files) = 'object';

ALTER TABLE api_keys
    ADD token_end text, -- Its last characters, by which whoever holds the token can tell which key it is.
    ADD request_digest bytea; -- Set if it was made under an Idempotency-Key.

-- Open pages read everything again.
CREATE FUNCTION announce_everything() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('countersign_tickets', '*');
    RETURN NULL;
END $$;
CREATE TRIGGER announce AFTER INSERT OR UPDATE ON people EXECUTE FUNCTION announce_everything();
CREATE TRIGGER announce AFTER INSERT OR UPDATE ON api_keys EXECUTE FUNCTION announce_everything();
CREATE TRIGGER announce AFTER INSERT ON policy_versions EXECUTE FUNCTION announce_everything();

-- A ticket is its assignee's work until it is done. One that is assigned afterwards is their work too.
ALTER TABLE tickets ADD assigned_when_done boolean NOT NULL DEFAULT false;

CREATE FUNCTION note_late_assignment() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.assigned_when_done := NEW.assignee_id IS NOT NULL AND NEW.status = OLD.status
        AND NEW.status IN ('resolved', 'executed', 'denied', 'closed');
    RETURN NEW;
END $$;
CREATE TRIGGER note_late_assignment BEFORE UPDATE OF status, assignee_id ON tickets FOR EACH ROW
WHEN (NEW.assignee_id IS DISTINCT FROM OLD.assignee_id OR (OLD.assigned_when_done AND NEW.status <> OLD.status))
EXECUTE FUNCTION note_late_assignment();
CREATE INDEX tickets_unfinished_of_assignee ON tickets (assignee_id, number) WHERE assignee_id IS NOT NULL
    AND (taken OR new_message OR assigned_when_done OR status NOT IN ('resolved', 'executed', 'denied', 'closed'));

-- Whether a lower-case address is at a domain or one of its subdomains. Reversed, each case is a range of an index.
CREATE FUNCTION is_at_domain(address text, domain text) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN reverse(address COLLATE "C") BETWEEN reverse(domain) || '@' AND reverse(domain) || '@' || chr(1114111)
    OR reverse(address COLLATE "C") BETWEEN reverse(domain) || '.' AND reverse(domain) || '.' || chr(1114111);
CREATE INDEX customer_keys_by_domain ON customer_keys (reverse(key COLLATE "C")) WHERE kind = 'email';
CREATE INDEX messages_by_domain ON messages (reverse(lower(requester_email) COLLATE "C"))
WHERE kind = 'inbound' AND requester_email IS NOT NULL;

-- A ticket can enter and leave shadow mode, so a proposal keeps the mode in which it stopped being open.
ALTER TABLE proposals ADD shadow boolean NOT NULL DEFAULT false;
UPDATE proposals p SET shadow = true FROM tickets t
WHERE t.id = p.ticket_id AND p.state <> 'open' AND NOT EXISTS (SELECT FROM actions WHERE proposal_id = p.id) AND (
    (p.state = 'approved' AND p.kind NOT IN ('escalate', 'resolve'))
    OR (t.shadow AND NOT EXISTS (
        SELECT FROM messages
        WHERE ticket_id = t.id AND kind = 'reply' AND NOT sent_elsewhere AND created_at >= p.created_at
    ))
);

CREATE FUNCTION note_shadow() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.shadow := (SELECT shadow FROM tickets WHERE id = NEW.ticket_id);
    RETURN NEW;
END $$;
CREATE TRIGGER note_shadow BEFORE UPDATE OF state ON proposals FOR EACH ROW WHEN (OLD.state = 'open')
EXECUTE FUNCTION note_shadow();

-- Final decisions on the agent's proposals.
CREATE OR REPLACE FUNCTION tally_of(p proposals, a approvals, sign integer) RETURNS SETOF tallies
LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN p.shadow THEN 'shadow_decisions' ELSE 'decisions' END,
           (a.created_at AT TIME ZONE 'UTC')::date, p.kind,
           CASE WHEN p.state <> 'approved' THEN p.state WHEN a.edited THEN 'edited' ELSE 'unchanged' END,
           sign::bigint, 0::numeric
    WHERE a.final AND p.author_id IS NULL AND p.state IN ('approved', 'denied', 'undone')
$$;

-- The agent's proposals that a person set aside. Only the audit log tells these from those that a follow-up replaced.
CREATE FUNCTION tally_of(e audit, sign integer) RETURNS SETOF tallies LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN p.shadow THEN 'shadow_decisions' ELSE 'decisions' END,
           (e.at AT TIME ZONE 'UTC')::date, p.kind, 'replaced', sign::bigint, 0::numeric
    FROM proposals p WHERE p.author_id IS NULL AND p.id = CASE
        WHEN e.event = 'proposal.written' THEN e.data ->> 'replaces'
        WHEN e.event IN ('ticket.taken', 'ticket.closed') THEN e.data ->> 'proposal_id'
    END::uuid
$$;

CREATE FUNCTION tally_replacement() RETURNS trigger LANGUAGE plpgsql
SECURITY DEFINER SET search_path = countersign, pg_temp AS $$
BEGIN
    INSERT INTO tallies SELECT * FROM tally_of(NEW, 1);
    RETURN NULL;
END $$;
CREATE TRIGGER tally AFTER INSERT ON audit FOR EACH ROW
WHEN (NEW.event IN ('proposal.written', 'ticket.taken', 'ticket.closed')) EXECUTE FUNCTION tally_replacement();

CREATE OR REPLACE VIEW true_tallies AS
SELECT measure, day, kind, variant, sum(count)::bigint AS count, sum(total) AS total FROM (
    SELECT each.* FROM tickets t, tally_of(t, 1) AS each
    UNION ALL SELECT each.* FROM actions a, tally_of(a, 1) AS each
    UNION ALL SELECT each.* FROM proposals p JOIN approvals a ON a.proposal_id = p.id, tally_of(p, a, 1) AS each
    UNION ALL SELECT each.* FROM audit e, tally_of(e, 1) AS each
) AS every_row GROUP BY 1, 2, 3, 4;
DELETE FROM tallies WHERE measure = 'decisions';
INSERT INTO tallies SELECT * FROM true_tallies WHERE measure IN ('decisions', 'shadow_decisions');

CREATE INDEX actions_reverting ON actions (finished_at) WHERE reverts_action_id IS NOT NULL AND state = 'done';
