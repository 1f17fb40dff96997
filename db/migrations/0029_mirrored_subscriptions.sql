-- Subscriptions, invoices and facts in the mirror.

-- Which of `subscriptions` and `invoices` hold the mirror's rows. The rows of any other came from a CSV file.
ALTER TABLE mirror ADD fills text[] NOT NULL DEFAULT '{}';
