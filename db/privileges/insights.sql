-- A run records what it read and why it handed over, and that a word of thanks reopened nothing.
GRANT UPDATE (topic, handover_cause) ON runs TO {investigator};
GRANT UPDATE (reopened_topic) ON messages TO {investigator};

GRANT UPDATE (done_late_at) ON actions TO {executor};
