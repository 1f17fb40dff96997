-- What people watch over: changes to the policy, the stop switch, the daily limit and the workers.

-- The newest stored version beside the newest acceptance, for roles that may not read the audit log.
-- Any write to a row changes its xmin, which tells a process that what it has cached needs checking again.
CREATE VIEW policy_standing AS
SELECT stored.id AS stored_version, stored.digest AS stored_digest, stored.xmin::text AS written_by,
       audited.version AS audited_version, audited.digest AS audited_digest
FROM (SELECT id, digest, xmin FROM policy_versions ORDER BY id DESC LIMIT 1) AS stored
FULL JOIN (
    SELECT data ->> 'version' AS version, data ->> 'digest' AS digest
    FROM audit WHERE event = 'policy.accepted' ORDER BY position DESC LIMIT 1
) AS audited ON true;

-- Files that a replica has on disk and that are not in force. Replicas may differ, so there can be several.
CREATE TABLE policy_changes (
    digest text PRIMARY KEY,
    files jsonb NOT NULL,
    problem text,
    rejected boolean NOT NULL DEFAULT false,
    noticed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    seen_at timestamptz NOT NULL DEFAULT now(), -- Kept fresh by every replica that has these files.
    replay jsonb,
    replay_version bigint, -- The version that the replay compares it with.
    replay_started_at timestamptz
);

CREATE TABLE stop_switch (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    stopped_by text,
    stopped_at timestamptz,
    CHECK ((stopped_by IS NULL) = (stopped_at IS NULL))
);
INSERT INTO stop_switch DEFAULT VALUES;

ALTER TABLE actions
    ADD sent_at timestamptz, -- The day on which it counts against the daily limit.
    ADD held_for text CHECK (held_for IN ('stopped', 'tampered', 'daily_limit'));
UPDATE actions SET sent_at = coalesce(finished_at, approved_at) WHERE state IN ('sent', 'unknown', 'done');
CREATE INDEX actions_by_day_sent ON actions (sent_at) WHERE sent_at IS NOT NULL;
CREATE INDEX actions_held ON actions (position) WHERE state = 'approved' AND held_for IS NOT NULL;

ALTER TABLE runs ADD paused boolean NOT NULL DEFAULT false;
CREATE INDEX runs_paused ON runs (created_at) WHERE paused;

-- Procrastinate keeps only a worker's heartbeat.
CREATE TABLE workers (
    id bigint PRIMARY KEY REFERENCES procrastinate_workers ON DELETE CASCADE,
    queue text NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now()
);
