-- Channels, and one delivery for each recipient of a reply.

-- The channels that workers deliver on. Each worker registers its own. `api` is not here, since its callers fetch.
CREATE TABLE channels (
    name text PRIMARY KEY,
    outlet text NOT NULL, -- The connection that its replies leave by.
    writes_first boolean NOT NULL -- It can reach an account holder who has not written.
);
INSERT INTO channels VALUES ('mail', 'smtp', true);

-- Every connection but the data source may reach customers, so a new one starts in review mode.
ALTER TABLE connections DROP CONSTRAINT connections_name_check;
CREATE FUNCTION a_channel_is_connected() RETURNS boolean LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM connections WHERE name <> 'source');
CREATE OR REPLACE FUNCTION review_mode_is_on() RETURNS boolean LANGUAGE sql STABLE
RETURN (SELECT coalesce(review, a_channel_is_connected()) FROM modes);

-- How a message can be answered. Its channel writes this as it takes the message in.
CREATE TABLE return_addresses (
    message_id bigint PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    ticket_id uuid NOT NULL REFERENCES tickets ON DELETE CASCADE,
    channel text NOT NULL,
    address text NOT NULL, -- In lower case, as are the next.
    others text[] NOT NULL, -- Whom else the message went to.
    automatic boolean NOT NULL
);
CREATE INDEX return_addresses_of_ticket ON return_addresses (ticket_id);
INSERT INTO return_addresses
SELECT message_id, ticket_id, 'mail', sender, to_addresses || cc_addresses, automatic IS NOT NULL
FROM letters WHERE NOT outgoing AND sender <> '';

DROP TRIGGER queue_mail ON messages;
DROP FUNCTION queue_mail;
DROP INDEX outbox_of_ticket, outbox_queued, outbox_undelivered, outbox_sent;
ALTER TABLE outbox RENAME TO deliveries;
ALTER INDEX outbox_pkey RENAME TO deliveries_pkey;
ALTER TABLE deliveries RENAME header_id TO reference; -- What the channel calls the reply.
ALTER TABLE deliveries RENAME mailbox TO untagged_address;
ALTER TABLE deliveries
    DROP CONSTRAINT outbox_message_id_key,
    DROP CONSTRAINT outbox_parent_id_fkey,
    ADD FOREIGN KEY (parent_id) REFERENCES messages ON DELETE SET NULL,
    ADD channel text NOT NULL DEFAULT 'mail',
    ADD is_copy boolean NOT NULL DEFAULT false,
    ADD attempt_id uuid, -- The attempt whose end has not been recorded.
    ADD leased_until timestamptz, -- Its worker renews this for as long as it lives.
    ADD handed_over boolean NOT NULL DEFAULT false; -- That attempt has got so far that the reply may have arrived.

-- A bounce was not kept for each recipient, so it stays with the addressee.
INSERT INTO deliveries (
    message_id, ticket_id, is_copy, address, cc_addresses, parent_id, reference, state, released, attempts,
    next_attempt_at, sent_at
)
SELECT message_id, ticket_id, true, unnest(cc_addresses), '{}', parent_id, reference,
       CASE WHEN sent_at IS NULL THEN state ELSE 'sent' END, released, attempts, next_attempt_at, sent_at
FROM deliveries;
ALTER TABLE deliveries DROP cc_addresses, ALTER channel DROP DEFAULT;

-- Replies that were not mailed. Where the customer may have changed since, the holder's address is not known.
INSERT INTO deliveries (message_id, ticket_id, channel, state, sent_at, address)
SELECT m.id, t.id, 'api', 'sent', m.created_at, coalesce(CASE
    WHEN t.erased_at IS NOT NULL THEN NULL
    WHEN m.recipient = 'requester' THEN
        (SELECT requester_email FROM messages WHERE ticket_id = t.id AND kind = 'inbound' ORDER BY id LIMIT 1)
    WHEN coalesce(t.picked_at <= m.created_at, true)
         AND NOT EXISTS (SELECT FROM messages WHERE ticket_id = t.id AND kind = 'inbound' AND id > m.id) THEN
        (SELECT email FROM customers WHERE id = t.customer_id)
END, '')
FROM messages m JOIN tickets t ON t.id = m.ticket_id
WHERE m.kind = 'reply' AND NOT m.sent_elsewhere AND NOT EXISTS (SELECT FROM deliveries WHERE message_id = m.id);

CREATE UNIQUE INDEX deliveries_addressee ON deliveries (message_id) WHERE NOT is_copy;
CREATE INDEX deliveries_of_message ON deliveries (message_id);
CREATE INDEX deliveries_of_ticket ON deliveries (ticket_id);
CREATE INDEX deliveries_queued ON deliveries (untagged_address, message_id) WHERE state = 'queued';
CREATE INDEX deliveries_undelivered ON deliveries (message_id) WHERE state NOT IN ('sent', 'dismissed');
CREATE INDEX deliveries_sent ON deliveries (untagged_address, sent_at) WHERE sent_at IS NOT NULL AND channel <> 'api';

-- Where a reply would go now. It goes back the way that its addressee last wrote. An account holder who has not written
-- is reached by a channel that can write first. Any other reply is left for the API's caller to fetch.
CREATE FUNCTION route_of(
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

-- Whoever writes a reply queues its deliveries, and none of them chooses an address.
CREATE FUNCTION queue_deliveries() RETURNS trigger LANGUAGE plpgsql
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
    -- The account holder gets the real reply, and needs no acknowledgement beside it.
    IF NEW.acknowledges AND lower(route.address) = (SELECT lower(email) FROM customers WHERE id = ticket.customer_id) THEN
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
-- At the commit, because a run writes its reply before it says on the ticket who the customer is.
CREATE CONSTRAINT TRIGGER queue_deliveries AFTER INSERT ON messages DEFERRABLE INITIALLY DEFERRED
FOR EACH ROW WHEN (NEW.kind = 'reply' AND NOT NEW.sent_elsewhere) EXECUTE FUNCTION queue_deliveries();

-- The refresh token that a provider gave in place of the configured one.
CREATE TABLE mail_tokens (
    configured_digest text PRIMARY KEY, -- Of the settings that it descends from, so that new settings win.
    refresh_token text NOT NULL,
    renewed_at timestamptz NOT NULL DEFAULT now()
);

-- An attempt at a notification is counted before its call.
ALTER TABLE notifications
    ADD under_way boolean NOT NULL DEFAULT false,
    ADD unknown_ends integer NOT NULL DEFAULT 0; -- Attempts that may have arrived.
