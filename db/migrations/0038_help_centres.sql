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
