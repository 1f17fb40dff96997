-- The public articles of each help centre as it was last listed, by path. They wait for acceptance like files on disk.
CREATE TABLE help_centres (
    name text PRIMARY KEY,
    files jsonb NOT NULL DEFAULT '{}',
    digest text,
    connected_at timestamptz NOT NULL DEFAULT now(),
    -- Null once no worker has its settings.
    next_listing_at timestamptz,
    worked_at timestamptz,
    problem text
);

-- A help centre reaches no customer, so it is not among `connections`. Staff see its problems beside theirs.
CREATE VIEW shown_connections AS
    SELECT name, connected_at, worked_at, problem FROM connections
    UNION ALL
    SELECT name || '_articles', connected_at, worked_at, problem FROM help_centres WHERE next_listing_at IS NOT NULL;
