-- A ticket is a conversation, and shadow mode keeps a ticket from reaching anyone.

-- `attached` came in and is only noted, such as an auto-reply. `draft` is a reply that was not sent.
ALTER TABLE messages
    DROP CONSTRAINT messages_kind_check,
    ADD CHECK (kind IN ('inbound', 'reply', 'note', 'attached', 'draft')),
    ADD sent_elsewhere boolean NOT NULL DEFAULT false, -- A colleague sent it from their own mail program.
    ADD set_aside text, -- Why the agent does not read it, in our words.
    ADD reopens boolean NOT NULL DEFAULT false, -- All that the customer wrote before it had been dealt with.
    ADD was_asked boolean NOT NULL DEFAULT false, -- It came while the ticket waited to learn whose account it is about.
    ADD idempotency_key text,
    ADD CHECK (kind = 'reply' OR NOT sent_elsewhere);
CREATE UNIQUE INDEX messages_idempotency ON messages (ticket_id, author_id, idempotency_key)
WHERE idempotency_key IS NOT NULL;

-- The customer has written again, and neither a run nor a person has taken that up.
ALTER TABLE tickets ADD new_message boolean NOT NULL DEFAULT false;

CREATE FUNCTION shadow_mode_is_on() RETURNS boolean LANGUAGE sql STABLE RETURN (SELECT shadow FROM modes);
CREATE FUNCTION review_mode_is_on() RETURNS boolean LANGUAGE sql STABLE
RETURN (SELECT coalesce(review, EXISTS (SELECT FROM connections WHERE name IN ('imap', 'smtp'))) FROM modes);

ALTER TABLE tickets ALTER shadow SET DEFAULT shadow_mode_is_on();
ALTER TABLE messages ADD shadow boolean NOT NULL DEFAULT false; -- A follow-up that came while the mode was on.

-- The code checks this first. Here it holds even when the code is wrong.
CREATE FUNCTION refuse_in_shadow() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT shadow FROM tickets WHERE id = NEW.ticket_id) THEN
        RAISE check_violation USING MESSAGE = 'a shadow ticket gets no reply and no action';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER refuse_in_shadow BEFORE INSERT ON actions FOR EACH ROW EXECUTE FUNCTION refuse_in_shadow();
CREATE TRIGGER refuse_in_shadow BEFORE INSERT ON messages FOR EACH ROW
WHEN (NEW.kind = 'reply' AND NOT NEW.sent_elsewhere) EXECUTE FUNCTION refuse_in_shadow();

-- The investigator, which is the one role that cannot write the audit log, has no person's word for what it says.
CREATE FUNCTION refuse_unreviewed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NOT has_table_privilege('countersign.audit', 'INSERT') AND (review_mode_is_on() OR shadow_mode_is_on()) THEN
        RAISE check_violation USING MESSAGE = 'in this mode the agent sends no reply by itself';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER refuse_unreviewed BEFORE INSERT ON messages FOR EACH ROW
WHEN (NEW.kind = 'reply') EXECUTE FUNCTION refuse_unreviewed();
