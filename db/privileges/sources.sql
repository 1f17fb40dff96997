-- The mirror runs in the execute workers.
GRANT SELECT, UPDATE ON mirror TO {executor};
GRANT SELECT, INSERT, UPDATE ON mirrored_customers TO {executor};
GRANT SELECT ON erased_customers TO {executor};
GRANT INSERT, UPDATE (name, email, company, stripe_id) ON customers TO {executor};
GRANT INSERT, UPDATE (mirrored), DELETE ON contacts TO {executor};
GRANT INSERT, DELETE ON customer_keys TO {executor};
GRANT UPDATE (
    kind, status, amount_minor, currency, description, occurred_at, refunds_id, reference, claims_action
), DELETE ON billing TO {executor};
GRANT INSERT, UPDATE, DELETE ON incidents TO {executor};
GRANT SELECT, INSERT, UPDATE, DELETE ON source_rows TO {executor};
GRANT UPDATE (lists_incidents) ON company TO {executor};
GRANT SELECT, UPDATE (taken, read_ids, problem), DELETE ON read_requests TO {executor};

-- The investigator can ask for a fresh read, and cannot answer.
GRANT SELECT (id, read_ids, problem), INSERT (customer_ids, email), DELETE ON read_requests TO {investigator};
GRANT SELECT (customer_id, gone, problem) ON mirrored_customers TO {api}, {investigator};
