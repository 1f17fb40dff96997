-- Mail comes in through the API and the executor. The investigator, and so every model, can read none of this.
GRANT SELECT, INSERT ON letters, set_aside_mail TO {api}, {executor};
GRANT INSERT ON attachments TO {api}, {executor};
GRANT SELECT ON attachments TO {api};
GRANT SELECT, INSERT ON letter_keys TO {api};
GRANT UPDATE (content) ON set_aside_mail TO {api};
GRANT SELECT, INSERT, UPDATE, DELETE ON mail_cursors TO {executor};
GRANT UPDATE (follows_ticket_id) ON tickets TO {executor};
GRANT UPDATE (has_unread_text) ON messages TO {api}, {executor};

-- A refresh token opens the mailbox, so no other role may read it.
GRANT SELECT, INSERT, UPDATE, DELETE ON mail_tokens TO {executor};
