-- Tickets that live in a helpdesk. These tables hold ids, and nobody's text.

-- What another system calls the ticket, and where it shows it.
ALTER TABLE tickets ADD external_id text, ADD external_url text;
CREATE INDEX tickets_by_external_id ON tickets (external_id) WHERE external_id IS NOT NULL;

CREATE TABLE helpdesks (
    name text PRIMARY KEY REFERENCES connections ON DELETE CASCADE,
    account text NOT NULL,
    started_at timestamptz NOT NULL, -- Nothing that was written before this is worked.
    cursor text NOT NULL,
    next_poll_at timestamptz NOT NULL DEFAULT now(),
    problem text -- Of the last poll.
);

-- One row for each of their tickets. It is locked after our ticket.
CREATE TABLE helpdesk_tickets (
    helpdesk text NOT NULL REFERENCES helpdesks ON DELETE CASCADE,
    external_id text NOT NULL,
    ticket_id uuid UNIQUE REFERENCES tickets ON DELETE SET NULL,

    -- Each request for a visit adds one, and a visit takes off what it found. So none is lost during a visit.
    to_read integer NOT NULL DEFAULT 1,
    to_write integer NOT NULL DEFAULT 0,
    due_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    failures integer NOT NULL DEFAULT 0,
    problem text,
    version text,

    -- As it was last read.
    read_at timestamptz,
    status text NOT NULL DEFAULT 'open',
    seen_comments bigint[] NOT NULL DEFAULT '{}',
    requester_id text, -- Whom our ticket is with.
    requester_changed boolean NOT NULL DEFAULT false,

    -- When one of their agents last answered it, ended it or changed its requester.
    stepped_in_at timestamptz,
    stepped_in_why text,
    overtaken_proposal_id uuid, -- It was being carried out then, and could no longer be voided.

    note_tried uuid, -- It may have been posted.
    notes_posted uuid[] NOT NULL DEFAULT '{}',
    status_set_after bigint, -- The reply that their status has followed.
    PRIMARY KEY (helpdesk, external_id)
);
CREATE INDEX helpdesk_tickets_due ON helpdesk_tickets (helpdesk, (to_write = 0), due_at) WHERE to_read + to_write > 0;
CREATE INDEX helpdesk_tickets_failing ON helpdesk_tickets (helpdesk) WHERE problem IS NOT NULL;

-- As the owner, so that the role which runs a model needs no right to these tables.
CREATE FUNCTION ask_to_tell_the_helpdesk() RETURNS trigger LANGUAGE plpgsql
SECURITY DEFINER SET search_path = countersign, pg_temp AS $$
DECLARE
    ours uuid;
BEGIN
    IF TG_TABLE_NAME = 'tickets' THEN ours := NEW.id; ELSE ours := NEW.ticket_id; END IF;
    UPDATE helpdesk_tickets SET to_write = to_write + 1 WHERE ticket_id = ours;
    RETURN NULL;
END $$;
-- At the commit, so that this row's lock is the last one taken.
CREATE CONSTRAINT TRIGGER tell_the_helpdesk AFTER UPDATE OF status, proposal_id ON tickets
DEFERRABLE INITIALLY DEFERRED FOR EACH ROW
WHEN (NEW.external_id IS NOT NULL AND NEW.status NOT IN ('queued', 'working', 'executing'))
EXECUTE FUNCTION ask_to_tell_the_helpdesk();
CREATE CONSTRAINT TRIGGER tell_the_helpdesk AFTER UPDATE OF state ON deliveries
DEFERRABLE INITIALLY DEFERRED FOR EACH ROW
WHEN (NEW.state = 'sent') EXECUTE FUNCTION ask_to_tell_the_helpdesk();

-- As before, except that a reply on a helpdesk's ticket goes to the helpdesk if it has no other way. No caller would
-- fetch it. The helpdesk's channel refuses one that must not be shown there, and so calls a person.
CREATE OR REPLACE FUNCTION route_of(
    ticket_id uuid, recipient text, OUT channel text, OUT address text, OUT copies text[], OUT parent_id bigint
) LANGUAGE plpgsql STABLE SET search_path = countersign, pg_temp AS $$
DECLARE
    ticket tickets;
    parent return_addresses;
BEGIN
    SELECT * INTO ticket FROM tickets WHERE id = route_of.ticket_id;
    IF recipient = 'account_holder' THEN
        SELECT email INTO address FROM customers WHERE id = ticket.customer_id;
    ELSE
        SELECT requester_email INTO address FROM messages m
        WHERE m.ticket_id = ticket.id AND kind = 'inbound' ORDER BY id LIMIT 1;
    END IF;
    address := coalesce(address, '');
    copies := '{}';

    SELECT r.* INTO parent FROM return_addresses r
    JOIN channels c ON c.name = r.channel JOIN connections ON connections.name = c.outlet
    WHERE r.ticket_id = ticket.id AND r.address = lower(route_of.address)
    ORDER BY r.automatic, r.message_id DESC LIMIT 1;
    channel := parent.channel;
    parent_id := parent.message_id;
    IF channel IS NULL AND recipient = 'account_holder' THEN
        SELECT min(c.name) INTO channel FROM channels c JOIN connections ON connections.name = c.outlet
        WHERE c.writes_first;
    END IF;
    IF channel IS NULL AND ticket.external_id IS NOT NULL THEN
        SELECT helpdesk INTO channel FROM helpdesk_tickets h WHERE h.ticket_id = ticket.id;
    END IF;
    channel := coalesce(channel, 'api');

    IF recipient = 'requester' AND parent_id IS NOT NULL AND ticket.identity ->> 'proof' = 'verified' THEN
        copies := ARRAY(
            SELECT lower(email) FROM (
                SELECT email FROM customers WHERE id = ticket.customer_id
                UNION SELECT email FROM contacts WHERE customer_id = ticket.customer_id
            ) AS on_the_account
            INTERSECT SELECT unnest(parent.others)
            EXCEPT SELECT parent.address
            ORDER BY 1
        );
    END IF;
END $$;

CREATE OR REPLACE FUNCTION queue_deliveries() RETURNS trigger LANGUAGE plpgsql
SECURITY DEFINER SET search_path = countersign, pg_temp AS $$
DECLARE
    ticket tickets;
    route record;
BEGIN
    SELECT * INTO ticket FROM tickets WHERE id = NEW.ticket_id;
    IF ticket.id IS NULL OR ticket.shadow THEN
        RETURN NULL;
    END IF;
    SELECT * INTO route FROM route_of(ticket.id, NEW.recipient);
    -- The account holder gets the real reply, and needs no acknowledgement beside it. A visitor who has only typed the
    -- holder's address has no return address, and does need one.
    IF NEW.acknowledges AND route.parent_id IS NOT NULL
       AND lower(route.address) = (SELECT lower(email) FROM customers WHERE id = ticket.customer_id) THEN
        route.channel := 'api';
    END IF;

    INSERT INTO deliveries (message_id, ticket_id, channel, holder_id, address, parent_id, state, sent_at)
    VALUES (
        NEW.id, ticket.id, route.channel, CASE WHEN NEW.recipient = 'account_holder' THEN ticket.customer_id END,
        route.address, route.parent_id,
        CASE route.channel WHEN 'api' THEN 'sent' ELSE 'queued' END, CASE route.channel WHEN 'api' THEN now() END
    );
    INSERT INTO deliveries (message_id, ticket_id, channel, is_copy, address, parent_id)
    SELECT NEW.id, ticket.id, route.channel, true, unnest(route.copies), route.parent_id WHERE route.channel <> 'api';
    RETURN NULL;
END $$;
