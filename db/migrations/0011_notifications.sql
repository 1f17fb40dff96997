-- Outgoing webhooks and Slack messages. They hold ids and statuses, never a person's text.

-- Only the execute workers hold the addresses, so they say here which channels exist.
CREATE TABLE notification_channels (
    name text PRIMARY KEY CHECK (name IN ('webhook', 'slack')),
    target_digest text NOT NULL, -- Of its address and secret, to tell when they change.
    remind_after interval,
    seen_at timestamptz NOT NULL DEFAULT now(), -- Kept fresh by every worker that has its settings.
    disabled boolean NOT NULL DEFAULT false,
    quiet_until timestamptz NOT NULL DEFAULT now(),
    pause interval NOT NULL DEFAULT '0', -- The last pause between two Slack messages.
    worked_at timestamptz,
    problem text
);

-- A row is deleted once it is delivered, or given up. Its id is the `webhook-id`.
CREATE TABLE notifications (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    channel text NOT NULL,
    type text NOT NULL,
    data jsonb NOT NULL,
    attempts integer NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    due_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX notifications_due ON notifications (channel, due_at);

-- So that the queue stops growing when the settings are gone and nobody says so.
CREATE VIEW listening_channels AS
SELECT name, remind_after FROM notification_channels WHERE NOT disabled AND seen_at > now() - interval '3 days';

CREATE FUNCTION queue_webhook(_type text, ticket tickets) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO notifications (channel, type, data)
    SELECT name, _type, jsonb_build_object(
        'ticket_id', ticket.id, 'number', ticket.number, 'status', ticket.status, 'proposal_id', ticket.proposal_id,
        'action', (SELECT kind FROM proposals WHERE id = ticket.proposal_id)
    )
    FROM listening_channels WHERE name = 'webhook' AND NOT ticket.shadow;
END $$;

-- These run as the owner, so that no role needs the right to write a notification of its own.
CREATE FUNCTION notify_of_ticket() RETURNS trigger LANGUAGE plpgsql
SECURITY DEFINER SET search_path = countersign, pg_temp AS $$
BEGIN
    PERFORM queue_webhook('ticket.' || CASE TG_OP WHEN 'INSERT' THEN 'created' ELSE NEW.status END, NEW);
    IF NEW.status = 'awaiting_approval' AND NOT NEW.shadow THEN
        INSERT INTO notifications (channel, type, data, due_at)
        SELECT name, type, jsonb_build_object('proposal_id', NEW.proposal_id), clock_timestamp() + delay
        FROM listening_channels, LATERAL (VALUES ('waiting', interval '0'), ('old', remind_after)) AS news (type, delay)
        WHERE name = 'slack' AND delay IS NOT NULL;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER notify_of_new AFTER INSERT ON tickets FOR EACH ROW EXECUTE FUNCTION notify_of_ticket();
CREATE TRIGGER notify_of_change AFTER UPDATE OF status, proposal_id ON tickets FOR EACH ROW
WHEN (NEW.status <> 'working' AND (OLD.status, OLD.proposal_id) IS DISTINCT FROM (NEW.status, NEW.proposal_id))
EXECUTE FUNCTION notify_of_ticket();

CREATE FUNCTION notify_of_message() RETURNS trigger LANGUAGE plpgsql
SECURITY DEFINER SET search_path = countersign, pg_temp AS $$
BEGIN
    PERFORM queue_webhook(CASE NEW.kind WHEN 'reply' THEN 'ticket.replied' ELSE 'ticket.followed_up' END, t)
    FROM tickets t WHERE id = NEW.ticket_id;
    RETURN NULL;
END $$;
-- At the commit, when the ticket has the status that the message gave it. Only a follow-up has an author.
CREATE CONSTRAINT TRIGGER notify AFTER INSERT ON messages DEFERRABLE INITIALLY DEFERRED FOR EACH ROW
WHEN (NEW.kind = 'reply' OR (NEW.kind = 'inbound' AND NEW.author_id IS NOT NULL))
EXECUTE FUNCTION notify_of_message();
