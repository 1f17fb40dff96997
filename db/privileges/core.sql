-- The company's data, tickets, decisions and oversight.

-- Model-written SQL: the views of one customer, and nothing else.
GRANT USAGE ON SCHEMA countersign_scoped TO {query};
GRANT SELECT ON ALL TABLES IN SCHEMA countersign_scoped TO {query};

-- What the other three share: reading the company and the desk, telling a ticket's story, and jobs.
GRANT USAGE ON SCHEMA countersign TO {api}, {investigator}, {executor};
GRANT USAGE ON ALL SEQUENCES IN SCHEMA countersign TO {api}, {investigator}, {executor};
GRANT SELECT ON
    company, policy_versions, customers, contacts, customer_keys, billing, past_tickets, incidents,
    tickets, messages, events, runs, proposals, approvals, actions
    TO {api}, {investigator}, {executor};
GRANT INSERT ON events TO {api}, {investigator}, {executor};
GRANT SELECT, INSERT, UPDATE, DELETE ON
    procrastinate_jobs, procrastinate_events, procrastinate_workers, procrastinate_periodic_defers
    TO {api}, {investigator}, {executor};
GRANT SELECT, INSERT, UPDATE, DELETE ON checkpoints, checkpoint_blobs, checkpoint_writes TO {investigator}, {executor};

-- The API alone records decisions. It cannot carry them out.
GRANT SELECT, INSERT, UPDATE, DELETE ON links, sessions, sign_in_attempts, eval_cases TO {api};
GRANT SELECT, INSERT, UPDATE ON people, api_keys TO {api};
GRANT SELECT ON actors, audit TO {api};
GRANT INSERT, DELETE ON contacts, customer_keys TO {api};
GRANT INSERT ON tickets, messages, runs, proposals, approvals, actions, audit TO {api};
GRANT UPDATE ON tickets TO {api};
GRANT UPDATE (vouched_by) ON messages TO {api};
GRANT UPDATE (state) ON proposals TO {api};
GRANT UPDATE (state, finished_at) ON actions TO {api};

-- The investigator reads tickets with a model, so it is trusted least: it proposes, and that is all.
GRANT SELECT, INSERT, UPDATE ON query_scopes TO {investigator};
GRANT UPDATE (
    status, last_event, intent, request, identity, flags, proposal_id, engine, cost_usd, updated_at, first_published_at,
    reply_language
) ON tickets TO {investigator};
GRANT UPDATE (failures, passages, failed_over, published_at) ON runs TO {investigator};
GRANT INSERT (ticket_id, kind, body, recipient) ON messages TO {investigator};
GRANT INSERT (
    ticket_id, run_id, state, kind, customer_id, actions, targets, bases,
    summary, reasons, warnings, reply, uses_account, policy_version, expires_at
) ON proposals TO {investigator};

-- The executor alone writes billing and accounts. It cannot approve.
GRANT INSERT ON billing, runs, audit TO {executor};
GRANT INSERT (ticket_id, kind, body, recipient) ON messages TO {executor};
GRANT UPDATE (plan, status, monthly_minor, monthly_currency) ON customers TO {executor};
GRANT UPDATE (status, revision, last_event, proposal_id, updated_at) ON tickets TO {executor};
GRANT UPDATE (state) ON proposals TO {executor};
GRANT UPDATE (state, reference, problem, finished_at) ON actions TO {executor};

-- Oversight. Only the API accepts a policy or moves the stop switch.
GRANT SELECT ON policy_standing, stop_switch, workers TO {api}, {investigator}, {executor};
GRANT INSERT ON policy_versions TO {api};
GRANT SELECT, INSERT, UPDATE, DELETE ON policy_changes TO {api};
GRANT UPDATE ON stop_switch TO {api};
GRANT INSERT ON workers TO {investigator}, {executor};
GRANT SELECT, UPDATE (replay, replay_version, replay_started_at) ON policy_changes TO {investigator};
GRANT UPDATE (paused) ON runs TO {investigator};
GRANT UPDATE (sent_at, held_for) ON actions TO {executor};

-- Only a decision raises trust. The investigator can lower it, through `lower_trust`.
GRANT SELECT ON trust TO {api}, {investigator}, {executor};
GRANT INSERT ON trust TO {api};
GRANT INSERT (engine, guard) ON proposals TO {investigator};
GRANT SELECT ON migrations TO {investigator}, {executor};
