GRANT SELECT ON subscriptions, invoices, invoice_lines, facts TO {api}, {investigator}, {executor};

-- The executor changes subscriptions, and the mirror runs in its workers.
GRANT INSERT, UPDATE, DELETE ON subscriptions, invoices, invoice_lines, facts TO {executor};
GRANT UPDATE (invoice_id, part) ON billing TO {executor};
GRANT UPDATE (role) ON contacts TO {executor};
GRANT UPDATE (lists_subscriptions) ON company TO {executor};
GRANT UPDATE (proration) ON actions TO {executor};
