-- Counts and sums by UTC day, kept by triggers, so that the queue's counts and Insights never walk the tickets.
-- A change adds rows and updates none, so no two transactions wait for each other here. Readers add the rows up.

CREATE TABLE tallies (
    measure text NOT NULL,
    day date NOT NULL,
    kind text NOT NULL,
    variant text NOT NULL,
    count bigint NOT NULL,
    total numeric NOT NULL
);
CREATE INDEX tallies_by_day ON tallies (measure, day);

-- What one row adds to the tallies. `sign` is -1 to take it out again.

-- By status, with what they cost.
CREATE FUNCTION tally_of(t tickets, sign integer) RETURNS SETOF tallies LANGUAGE sql STABLE AS $$
    SELECT 'tickets', (t.created_at AT TIME ZONE 'UTC')::date, t.status, '', sign::bigint, sign * t.cost_usd
$$;

-- Money by kind and currency, in minor units: on the day of its approval while it stands, and on the day it was done.
CREATE FUNCTION tally_of(a actions, sign integer) RETURNS SETOF tallies LANGUAGE sql STABLE AS $$
    SELECT measure, (at AT TIME ZONE 'UTC')::date, a.kind, a.currency, sign::bigint, (sign * a.amount_minor)::numeric
    FROM (VALUES ('approved', a.approved_at, a.is_live), ('done', a.finished_at, a.state = 'done'))
        AS m (measure, at, counts)
    WHERE counts AND at IS NOT NULL AND a.amount_minor IS NOT NULL
$$;

-- Final decisions on the agent's proposals, while they stand.
CREATE FUNCTION tally_of(p proposals, a approvals, sign integer) RETURNS SETOF tallies LANGUAGE sql STABLE AS $$
    SELECT 'decisions', (a.created_at AT TIME ZONE 'UTC')::date, p.kind,
           CASE WHEN p.state = 'denied' THEN 'denied' WHEN a.edited THEN 'edited' ELSE 'unchanged' END,
           sign::bigint, 0::numeric
    WHERE a.final AND p.author_id IS NULL AND p.state IN ('approved', 'denied')
$$;

CREATE FUNCTION keep_tally() RETURNS trigger LANGUAGE plpgsql
SECURITY DEFINER SET search_path = countersign, pg_temp AS $$
BEGIN
    IF TG_TABLE_NAME = 'proposals' THEN
        INSERT INTO tallies SELECT change.* FROM approvals a,
            LATERAL (SELECT * FROM tally_of(OLD, a, -1) UNION ALL SELECT * FROM tally_of(NEW, a, 1)) AS change
        WHERE a.proposal_id = NEW.id;
    ELSIF TG_TABLE_NAME = 'approvals' THEN
        INSERT INTO tallies SELECT change.* FROM proposals p,
            LATERAL (SELECT * FROM tally_of(p, OLD, -1) UNION ALL SELECT * FROM tally_of(p, NEW, 1)) AS change
        WHERE p.id = NEW.proposal_id;
    ELSIF TG_OP = 'INSERT' THEN
        INSERT INTO tallies SELECT * FROM tally_of(NEW, 1);
    ELSE
        INSERT INTO tallies SELECT * FROM tally_of(OLD, -1) UNION ALL SELECT * FROM tally_of(NEW, 1);
    END IF;
    RETURN NULL;
END $$;

-- None of these rows is ever deleted.
CREATE TRIGGER tally AFTER INSERT OR UPDATE OF status, cost_usd, created_at ON tickets
FOR EACH ROW EXECUTE FUNCTION keep_tally();
CREATE TRIGGER tally AFTER INSERT OR UPDATE OF state, approved_at, finished_at ON actions
FOR EACH ROW EXECUTE FUNCTION keep_tally();
CREATE TRIGGER tally AFTER UPDATE OF state ON proposals FOR EACH ROW EXECUTE FUNCTION keep_tally();
CREATE TRIGGER tally AFTER INSERT OR UPDATE OF created_at ON approvals FOR EACH ROW EXECUTE FUNCTION keep_tally();

-- What the tallies must add up to.
CREATE VIEW true_tallies AS
SELECT measure, day, kind, variant, sum(count)::bigint AS count, sum(total) AS total FROM (
    SELECT each.* FROM tickets t, tally_of(t, 1) AS each
    UNION ALL SELECT each.* FROM actions a, tally_of(a, 1) AS each
    UNION ALL SELECT each.* FROM proposals p JOIN approvals a ON a.proposal_id = p.id, tally_of(p, a, 1) AS each
) AS every_row GROUP BY 1, 2, 3, 4;
INSERT INTO tallies SELECT * FROM true_tallies;

-- Replaces the rows of each sum by one. No sum changes, so any role may call it.
CREATE FUNCTION fold_tallies() RETURNS void LANGUAGE sql SECURITY DEFINER SET search_path = countersign, pg_temp AS $$
    WITH folded AS (
        DELETE FROM tallies WHERE (SELECT pg_try_advisory_xact_lock(17, 0)) AND (measure, day, kind, variant) IN (
            SELECT measure, day, kind, variant FROM tallies GROUP BY 1, 2, 3, 4 HAVING count(*) > 1
        ) RETURNING *
    )
    INSERT INTO tallies SELECT measure, day, kind, variant, sum(count), sum(total) FROM folded
    GROUP BY 1, 2, 3, 4 HAVING (sum(count), sum(total)) <> (0, 0)
$$;

DROP INDEX actions_money_by_age, actions_by_age;
