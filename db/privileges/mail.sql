-- Mail comes in through the API and the executor. The investigator, and so every model, can read none of this.
GRANT SELECT, INSERT ON letters, set_aside_mail TO {api}, {executor};
GRANT INSERT ON attachments TO {api}, {executor};
GRANT SELECT ON attachments TO {api};
GRANT SELECT, INSERT ON letter_keys TO {api};
GRANT UPDATE (content) ON set_aside_mail TO {api};
GRANT SELECT, INSERT, UPDATE, DELETE ON mail_cursors TO {executor};

-- Only the trigger on `messages` adds to the outbox. The executor sends, and the API lets a person try again.
GRANT SELECT, UPDATE (state, problem, attempts, next_attempt_at) ON outbox TO {api}, {executor};
GRANT UPDATE (header_id, sent_at) ON outbox TO {executor};
GRANT UPDATE (released, address) ON outbox TO {api};
GRANT UPDATE (follows_ticket_id) ON tickets TO {executor};
GRANT UPDATE (has_unread_text) ON messages TO {api}, {executor};
