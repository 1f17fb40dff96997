-- The executor talks to a helpdesk. The API takes its webhooks, which only ask for a ticket to be read.
GRANT SELECT, INSERT, UPDATE, DELETE ON helpdesks, helpdesk_tickets TO {executor};
GRANT INSERT (external_id, external_url), UPDATE (external_id, external_url, taken) ON tickets TO {executor};
GRANT SELECT (name) ON helpdesks TO {api};
GRANT SELECT, INSERT (helpdesk, external_id), UPDATE (to_read, due_at) ON helpdesk_tickets TO {api};
