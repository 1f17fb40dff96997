GRANT SELECT, INSERT, UPDATE ON stripe_progress TO {executor};
GRANT SELECT (doubts) ON mirrored_customers TO {investigator};
