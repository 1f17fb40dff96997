-- What a person is given with an escalation, or with what a proposal leaves open.
ALTER TABLE proposals ADD handover jsonb;
