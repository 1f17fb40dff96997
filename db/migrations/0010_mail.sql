-- Mail that came in, mail that could not be read, and mail that is to go out.

-- What an e-mail holds besides the text in `messages`. Its secrets are removed, as they are there.
CREATE TABLE letters (
    message_id bigint PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    ticket_id uuid NOT NULL REFERENCES tickets ON DELETE CASCADE,
    fingerprint text NOT NULL,
    outgoing boolean NOT NULL, -- A colleague's, from the Sent folder.
    header_id text, -- Its Message-ID, which the sender chose.
    header_references text[] NOT NULL,
    sender text NOT NULL,
    sender_name text NOT NULL,
    to_addresses text[] NOT NULL,
    cc_addresses text[] NOT NULL,
    subject text NOT NULL,
    quoted text NOT NULL,
    automatic text,
    arrived_at timestamptz NOT NULL,
    UNIQUE (fingerprint, outgoing)
);
CREATE INDEX letters_of_ticket ON letters (ticket_id, message_id);
CREATE INDEX letters_by_header_id ON letters (header_id);

CREATE TABLE attachments (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    message_id bigint NOT NULL REFERENCES letters ON DELETE CASCADE,
    position integer NOT NULL,
    name text NOT NULL,
    media_type text NOT NULL,
    content bytea NOT NULL,
    UNIQUE (message_id, position)
);

-- The Idempotency-Key of each mail that was posted with one.
CREATE TABLE letter_keys (
    caller_id text NOT NULL,
    idempotency_key text NOT NULL,
    fingerprint text NOT NULL,
    PRIMARY KEY (caller_id, idempotency_key)
);

-- Dismissing one drops its content. The digest stays, so that it does not come back.
CREATE TABLE set_aside_mail (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    number bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    digest bytea NOT NULL UNIQUE,
    why text NOT NULL,
    came_by text NOT NULL CHECK (came_by IN ('imap', 'api')),
    size bigint NOT NULL,
    whole boolean NOT NULL,
    content bytea,
    arrived_at timestamptz NOT NULL
);
CREATE INDEX set_aside_mail_waiting ON set_aside_mail (number) WHERE content IS NOT NULL;

-- How far each IMAP folder has been read.
CREATE TABLE mail_cursors (
    mailbox text NOT NULL,
    folder text NOT NULL,
    uidvalidity bigint NOT NULL,
    last_uid bigint NOT NULL,
    had_backlog boolean NOT NULL,
    failures integer NOT NULL DEFAULT 0, -- In a row, at fetching the next message.
    renumbered_to bigint NOT NULL DEFAULT 0, -- Up to this UID, the messages may be old ones under new numbers.
    new_since timestamptz NOT NULL DEFAULT now(), -- Among those, what arrived earlier is old.
    restamped boolean NOT NULL DEFAULT false, -- Their times of arrival are new too.
    started_at timestamptz NOT NULL DEFAULT now(),
    caught_up_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (mailbox, folder)
);

CREATE TABLE outbox (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(), -- Its Message-ID is made of this.
    message_id bigint NOT NULL UNIQUE REFERENCES messages ON DELETE CASCADE,
    ticket_id uuid NOT NULL REFERENCES tickets ON DELETE CASCADE,
    holder_id text, -- The customer, where it is for the account holder.
    address text NOT NULL,
    -- Some responders write from a new +tag each time.
    mailbox text NOT NULL GENERATED ALWAYS AS (regexp_replace(lower(address), '\+[^@]*', '')) STORED,
    cc_addresses text[] NOT NULL,
    parent_id bigint REFERENCES letters ON DELETE SET NULL,
    header_id text, -- Committed before the first attempt, by a worker, since only they know our domain.
    state text NOT NULL DEFAULT 'queued'
        CHECK (state IN ('queued', 'sent', 'held', 'failed', 'bounced', 'dismissed')),
    released boolean NOT NULL DEFAULT false, -- A person said to send it, so nothing holds it back.
    attempts integer NOT NULL DEFAULT 0,
    next_attempt_at timestamptz NOT NULL DEFAULT now(),
    problem text,
    sent_at timestamptz
);
CREATE INDEX outbox_of_ticket ON outbox (ticket_id);
CREATE INDEX outbox_queued ON outbox (mailbox, message_id) WHERE state = 'queued';
CREATE INDEX outbox_undelivered ON outbox (message_id) WHERE state NOT IN ('sent', 'dismissed');
CREATE INDEX outbox_sent ON outbox (mailbox, sent_at) WHERE sent_at IS NOT NULL;

-- Whoever writes a reply queues its mail, and none of them chooses the address.
CREATE FUNCTION queue_mail() RETURNS trigger LANGUAGE plpgsql
SECURITY DEFINER SET search_path = countersign, pg_temp AS $$
DECLARE
    ticket tickets;
    parent letters;
    addressee text;
    copies text[] := '{}';
BEGIN
    SELECT * INTO ticket FROM tickets WHERE id = NEW.ticket_id;
    IF ticket.id IS NULL OR ticket.shadow OR NOT EXISTS (SELECT FROM connections WHERE name = 'smtp') THEN
        RETURN NULL;
    END IF;

    IF NEW.recipient = 'account_holder' THEN
        addressee := coalesce((SELECT email FROM customers WHERE id = ticket.customer_id), '');
    ELSE
        SELECT requester_email INTO addressee FROM messages
        WHERE ticket_id = ticket.id AND kind = 'inbound' ORDER BY id LIMIT 1;
    END IF;
    SELECT * INTO parent FROM letters
    WHERE ticket_id = ticket.id AND NOT outgoing AND sender = lower(addressee)
    ORDER BY automatic IS NULL DESC, message_id DESC LIMIT 1;

    IF NEW.recipient = 'requester' THEN
        IF parent.message_id IS NULL THEN
            RETURN NULL; -- They never wrote by mail, so whoever submitted the ticket passes the reply on.
        END IF;
        IF ticket.identity ->> 'proof' = 'verified' THEN
            copies := ARRAY(
                SELECT lower(email) FROM (
                    SELECT email FROM customers WHERE id = ticket.customer_id
                    UNION SELECT email FROM contacts WHERE customer_id = ticket.customer_id
                ) AS on_the_account
                INTERSECT SELECT unnest(parent.to_addresses || parent.cc_addresses)
                EXCEPT SELECT parent.sender
                ORDER BY 1
            );
        END IF;
    END IF;

    INSERT INTO outbox (message_id, ticket_id, holder_id, address, cc_addresses, parent_id)
    VALUES (
        NEW.id, ticket.id, CASE WHEN NEW.recipient = 'account_holder' THEN ticket.customer_id END,
        addressee, copies, parent.message_id
    );
    RETURN NULL;
END $$;
-- At the commit, because a run writes its reply before it says on the ticket who the customer is.
CREATE CONSTRAINT TRIGGER queue_mail AFTER INSERT ON messages DEFERRABLE INITIALLY DEFERRED
FOR EACH ROW WHEN (NEW.kind = 'reply' AND NOT NEW.sent_elsewhere) EXECUTE FUNCTION queue_mail();
