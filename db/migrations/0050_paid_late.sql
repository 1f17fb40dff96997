-- A payment can go through after it was recorded as failed. Its action stays `failed`, and the money has moved.
ALTER TABLE actions ADD done_late_at timestamptz;
ALTER TABLE actions ADD paid_at timestamptz GENERATED ALWAYS AS (
    CASE WHEN amount_minor IS NULL THEN NULL WHEN state = 'done' THEN finished_at ELSE done_late_at END
) STORED;

CREATE OR REPLACE FUNCTION tally_of(a actions, sign integer) RETURNS SETOF tallies LANGUAGE sql STABLE AS $$
    SELECT measure, (at AT TIME ZONE 'UTC')::date, a.kind, a.currency, sign::bigint, (sign * a.amount_minor)::numeric
    FROM (VALUES ('approved', CASE WHEN a.is_live THEN a.approved_at END), ('done', a.paid_at)) AS m (measure, at)
    WHERE at IS NOT NULL AND a.amount_minor IS NOT NULL
$$;
DROP TRIGGER tally ON actions;
CREATE TRIGGER tally AFTER INSERT OR UPDATE OF state, approved_at, finished_at, done_late_at ON actions
FOR EACH ROW EXECUTE FUNCTION keep_tally();

DROP INDEX actions_paid;
CREATE INDEX actions_paid ON actions (paid_at, position) WHERE paid_at IS NOT NULL;

UPDATE actions SET done_late_at = late.at FROM (
    SELECT (data ->> 'action_id')::uuid AS id, min(at) AS at FROM audit WHERE event = 'action.done_late' GROUP BY 1
) AS late WHERE actions.id = late.id;
