-- Changes that people make in the console. Each waits, like files on disk, until someone decides it.
CREATE TABLE policy_edits (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    author_id text NOT NULL,
    proposed_at timestamptz NOT NULL DEFAULT now(),
    before jsonb NOT NULL, -- By path, the text that it was made from. Null adds the file.
    after jsonb NOT NULL, -- Null removes the file.
    undoes bigint, -- The version whose change it takes back.
    restores bigint, -- The version that it goes back to.
    state text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'accepted', 'rejected', 'withdrawn')),
    decided_by text,
    decided_at timestamptz,
    version bigint, -- The version that accepting it made.
    replay jsonb,
    replay_version bigint,
    replay_started_at timestamptz,
    CHECK ((state = 'pending') = (decided_by IS NULL))
);
CREATE INDEX policy_edits_pending ON policy_edits (id) WHERE state = 'pending';
CREATE TRIGGER announce AFTER INSERT OR UPDATE OF state ON policy_edits
FOR EACH ROW EXECUTE FUNCTION announce_everything();

-- The files that were edited in the console, with what tells a later edit on disk from a folder that is only behind.
CREATE TABLE console_files (
    path text PRIMARY KEY,
    on_disk text, -- As the folder last had it, when that was in force or merged in. Null if it had no such file.
    in_force text, -- A second copy, from which a version that was tampered with can be put together again.
    replaced jsonb NOT NULL -- Each key that the console set, with a digest of the value that it replaced.
);

ALTER TABLE policy_changes ADD checked_version bigint; -- The version in force when `problem` was worked out.
