-- Carrying actions out. A person's settlement is recorded by the API, like any other decision.
GRANT UPDATE (
    executor, sent_order, ledger_mark, attempts, harmless_attempts, look_only, with_a_person, pending, check_at, told
) ON actions TO {executor};
GRANT UPDATE (status, reference), DELETE ON billing TO {executor};
GRANT SELECT ON settlements TO {api}, {executor};
GRANT INSERT ON settlements TO {api};
