-- A refund that has its row counts as that row says, since the mirror can move it to its charge's new id, or fail it.
CREATE OR REPLACE FUNCTION check_new_action() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    paid bigint;
    spoken_for bigint;
BEGIN
    IF NEW.state <> 'approved' OR NOT EXISTS (
        SELECT FROM proposals p JOIN approvals a ON a.proposal_id = p.id
        WHERE p.id = NEW.proposal_id AND p.state = 'approved' AND a.final AND a.decision = 'approve'
          AND (p.kind, p.customer_id, p.charge_id, p.incident_id, p.currency, a.amount_minor) IS NOT DISTINCT FROM
              (NEW.kind, NEW.customer_id, NEW.charge_id, NEW.incident_id, NEW.currency, NEW.amount_minor)
          AND coalesce(NEW.amount_minor, 0) <= coalesce(p.amount_minor, 0)
    ) THEN
        RAISE check_violation USING MESSAGE = 'an action needs an approval of exactly that action';
    END IF;

    IF NEW.kind = 'refund' THEN
        PERFORM lock_customer(NEW.customer_id);
        SELECT amount_minor INTO paid FROM billing
        WHERE (id, customer_id, kind, status, currency)
            = (NEW.charge_id, NEW.customer_id, 'charge', 'completed', NEW.currency);
        SELECT coalesce(sum(amount_minor), 0) INTO spoken_for FROM (
            SELECT amount_minor FROM billing
            WHERE (customer_id, kind, refunds_id) = (NEW.customer_id, 'refund', NEW.charge_id)
              AND status IN ('completed', 'pending')
            UNION ALL
            SELECT amount_minor FROM actions
            WHERE (customer_id, kind, charge_id) = (NEW.customer_id, 'refund', NEW.charge_id) AND is_live
              AND NOT EXISTS (SELECT FROM billing WHERE action_id = actions.id)
        ) AS refunds;
        IF spoken_for + NEW.amount_minor > coalesce(paid, 0) THEN
            RAISE check_violation USING MESSAGE = 'a refund cannot exceed what is left of a completed charge';
        END IF;
    END IF;
    RETURN NEW;
END $$;
