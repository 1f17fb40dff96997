-- What Insights counts by topic. A ticket's `request` is only its latest, so each run keeps its own.

ALTER TABLE runs ADD topic text, ADD handover_cause text;
UPDATE runs SET topic = t.request, handover_cause = (
    SELECT 'unrecorded' FROM proposals p
    WHERE (p.ticket_id, p.run_id) = (t.id, runs.id) AND (p.kind = 'escalate' OR p.left_open <> '{}') LIMIT 1
) FROM tickets t WHERE t.id = runs.ticket_id AND runs.published_at IS NOT NULL;
CREATE INDEX runs_handed_over ON runs (published_at) INCLUDE (handover_cause, topic) WHERE handover_cause IS NOT NULL;

-- What a ticket was about at that moment. A word of thanks does not change it.
CREATE FUNCTION topic_of(ticket uuid, at timestamptz) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT topic FROM runs WHERE ticket_id = ticket AND published_at <= at AND topic <> 'chatter'
    ORDER BY revision DESC LIMIT 1
$$;

-- Set on a customer's message to a ticket that was done.
ALTER TABLE messages ADD reopened_topic text;
UPDATE messages SET reopened_topic = topic_of(ticket_id, created_at) WHERE reopens;
CREATE INDEX messages_reopening ON messages (created_at) INCLUDE (reopened_topic) WHERE reopened_topic IS NOT NULL;

CREATE FUNCTION note_reopened_topic() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT status IN ('resolved', 'executed', 'denied', 'closed') FROM tickets WHERE id = NEW.ticket_id) THEN
        NEW.reopened_topic := topic_of(NEW.ticket_id, clock_timestamp());
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER note_reopened_topic BEFORE INSERT ON messages FOR EACH ROW WHEN (NEW.reopens)
EXECUTE FUNCTION note_reopened_topic();

-- A verdict on the agent's proposal counts once under its action, and once under its topic.
CREATE FUNCTION tally_of_verdict(p proposals, at timestamptz, verdict text, sign integer) RETURNS SETOF tallies
LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN p.shadow THEN 'shadow_' ELSE '' END || measure,
           (at AT TIME ZONE 'UTC')::date, kind, verdict, sign::bigint, 0::numeric
    FROM (VALUES
        ('decisions', p.kind), ('topics', coalesce((SELECT topic FROM runs WHERE id = p.run_id), 'unclear'))
    ) AS m (measure, kind)
    WHERE p.author_id IS NULL
$$;

CREATE OR REPLACE FUNCTION tally_of(p proposals, a approvals, sign integer) RETURNS SETOF tallies
LANGUAGE sql STABLE AS $$
    SELECT * FROM tally_of_verdict(
        p, a.created_at, CASE WHEN p.state <> 'approved' THEN p.state WHEN a.edited THEN 'edited' ELSE 'unchanged' END, sign
    ) WHERE a.final AND p.state IN ('approved', 'denied', 'undone')
$$;

CREATE OR REPLACE FUNCTION tally_of(e audit, sign integer) RETURNS SETOF tallies LANGUAGE sql STABLE AS $$
    SELECT each.* FROM proposals p, tally_of_verdict(p, e.at, 'replaced', sign) AS each WHERE p.id = CASE
        WHEN e.event = 'proposal.written' THEN e.data ->> 'replaces'
        WHEN e.event IN ('ticket.taken', 'ticket.closed') THEN e.data ->> 'proposal_id'
    END::uuid
$$;

INSERT INTO tallies SELECT * FROM true_tallies WHERE measure IN ('topics', 'shadow_topics');

-- The order of the payments export.
CREATE INDEX actions_paid ON actions (finished_at, position) WHERE state = 'done' AND amount_minor IS NOT NULL;
