-- Whoever stores a proposal asks for its quotes. Only the executor can answer.
GRANT INSERT (proposal_id, place) ON quotes TO {api}, {investigator}, {executor};
GRANT SELECT ON quotes TO {api}, {executor};
GRANT UPDATE (answered_at, proration, problem, ask_again_at) ON quotes TO {executor};
