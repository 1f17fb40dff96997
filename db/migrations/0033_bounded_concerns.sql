-- What bears on a proposal is found by time, so a customer's long history costs nothing to pass over.

-- No inbound message on the ticket is newer than this.
ALTER TABLE tickets ADD last_written_at timestamptz NOT NULL DEFAULT now();
UPDATE tickets t SET last_written_at = coalesce(
    (SELECT max(created_at) FROM messages WHERE ticket_id = t.id AND kind = 'inbound'), created_at
);

CREATE FUNCTION note_writing() RETURNS trigger LANGUAGE plpgsql
SECURITY DEFINER SET search_path = countersign, pg_temp AS $$
BEGIN
    UPDATE tickets SET last_written_at = NEW.created_at WHERE id = NEW.ticket_id AND last_written_at < NEW.created_at;
    RETURN NULL;
END $$;
CREATE TRIGGER note_writing AFTER INSERT OR UPDATE OF ticket_id, kind, created_at ON messages FOR EACH ROW
WHEN (NEW.kind = 'inbound') EXECUTE FUNCTION note_writing();

CREATE INDEX tickets_last_written ON tickets (customer_id, last_written_at) WHERE customer_id IS NOT NULL;
CREATE INDEX messages_of_domain ON messages (split_part(lower(requester_email) COLLATE "C", '@', -1), created_at)
WHERE kind = 'inbound' AND requester_email IS NOT NULL;

DROP INDEX proposals_of_customer, actions_of_customer;
CREATE INDEX proposals_of_customer ON proposals (customer_id, state, asked_at) WHERE state IN ('open', 'denied');
CREATE INDEX actions_of_customer ON actions (customer_id, approved_at);

-- Every ticket asks these. Postgres keeps the plans of PL/pgSQL, and plans a function in SQL at every statement.
CREATE OR REPLACE FUNCTION shadow_mode_is_on() RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT shadow FROM countersign.modes);
END $$;
CREATE OR REPLACE FUNCTION review_mode_is_on() RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce((SELECT review FROM countersign.modes), countersign.a_channel_is_connected());
END $$;
CREATE OR REPLACE FUNCTION a_channel_is_connected() RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM countersign.connections WHERE name <> 'source');
END $$;
