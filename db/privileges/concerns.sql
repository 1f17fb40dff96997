GRANT INSERT (asked_at, last_message_id, kept_actions, kept_reply) ON proposals TO {investigator};
GRANT INSERT (acknowledges) ON messages TO {investigator}, {executor};
GRANT UPDATE (void_reason) ON proposals TO {api}, {executor};

-- The executor puts a proposal back at the gate when the customer has written since its approval.
GRANT INSERT ON proposals TO {executor};

GRANT SELECT, INSERT, DELETE ON staff_writes TO {api};
