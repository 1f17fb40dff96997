-- The executor reads the mailbox, so it takes in tickets and follow-ups as the API does.
GRANT INSERT (id, salt, submitted_by, idempotency_key, body_digest, status) ON tickets TO {executor};
GRANT INSERT (
    subject, requester_email, requester_customer_id, verified, redacted, held_credential, author_id,
    sent_elsewhere, set_aside, reopens, was_asked, idempotency_key, shadow
) ON messages TO {executor};
GRANT UPDATE (identity, new_message, shadow) ON tickets TO {executor};

-- A follow-up voids an action that has not been sent, and says why.
GRANT UPDATE (problem) ON actions TO {api};
