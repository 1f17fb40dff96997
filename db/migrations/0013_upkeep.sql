-- Set by a restore. Until it is cleared, providers may know of actions that this database has forgotten.
ALTER TABLE stop_switch ADD restored_at timestamptz;
