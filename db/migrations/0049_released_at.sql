-- When a person said to send it. Only what a helpdesk's agent does after that holds it back again.
ALTER TABLE deliveries ADD released_at timestamptz;
UPDATE deliveries SET released_at = now() WHERE released;
ALTER TABLE deliveries DROP released;
