-- Where replies go. The investigator, and so every model, can neither read nor write any of this.
GRANT SELECT ON channels TO {api};
GRANT SELECT, INSERT, UPDATE ON channels TO {executor};
GRANT SELECT, INSERT ON return_addresses TO {api}, {executor};

-- Only the trigger on `messages` adds a delivery. The executor sends, and the API lets a person try again.
GRANT SELECT, UPDATE (
    state, problem, attempts, next_attempt_at, sent_at, attempt_id, leased_until, handed_over
) ON deliveries TO {api}, {executor};
GRANT UPDATE (reference) ON deliveries TO {executor};
GRANT UPDATE (released_at, address) ON deliveries TO {api};
