-- An approved action waits while its currency has no rate.
ALTER TABLE actions
    DROP CONSTRAINT actions_held_for_check,
    ADD CONSTRAINT actions_held_for_check CHECK (
        held_for IN ('stopped', 'tampered', 'daily_limit', 'shadow', 'source_down', 'no_executor', 'no_rate')
    );

-- Whether the local ledger may stand in for an executor. Each start of `serve` sets it.
ALTER TABLE company ADD local_ledger boolean NOT NULL DEFAULT false;
