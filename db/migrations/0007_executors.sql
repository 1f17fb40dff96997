-- Carrying an action out through a provider, a backend or a person.

ALTER TABLE actions
    ADD executor text CHECK (executor IN ('ledger', 'stripe', 'webhook', 'manual')), -- Chosen when it is sent.
    ADD ledger_mark bigint; -- The last ledger position when it was sent. An earlier row cannot be its effect.
UPDATE actions SET executor = 'ledger' WHERE state IN ('sent', 'unknown', 'done', 'failed');
