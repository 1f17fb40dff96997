-- A proposal is an ordered list of actions. An action's terms are JSON, so a new kind needs no change here.

CREATE FUNCTION terms_of(p proposals, minor bigint) RETURNS jsonb LANGUAGE sql AS $$
    SELECT CASE WHEN p.kind IN ('escalate', 'resolve') THEN '[]' ELSE jsonb_build_array(
        jsonb_strip_nulls(jsonb_build_object(
            'kind', p.kind,
            'amount', CASE WHEN minor IS NOT NULL THEN jsonb_build_object('minor', minor, 'currency', p.currency) END,
            'charge_id', p.charge_id, 'plan', p.plan, 'incident_id', p.incident_id, 'outage_hours', p.outage_hours::text
        )) || CASE WHEN p.restores IS NULL THEN '{}' ELSE jsonb_build_object('restores', p.restores) END
    ) END
$$;

ALTER TABLE proposals
    ADD actions jsonb,
    ADD targets text[], -- For each action: what it is done to, whatever its amount.
    ADD bases text[], -- For each action: the facts that it rests on.
    ADD kept_actions jsonb; -- With `kept_reply`: as the approver left them, where an approval was taken back.
UPDATE proposals p SET
    actions = terms_of(p, amount_minor),
    targets = ARRAY(SELECT kind || ':' || coalesce(charge_id, plan, incident_id, '') WHERE kind NOT IN ('escalate', 'resolve')),
    bases = ARRAY(SELECT basis WHERE kind NOT IN ('escalate', 'resolve'));

ALTER TABLE approvals ADD actions jsonb; -- As they were signed. Null on a denial.
UPDATE approvals a SET actions = terms_of(p, a.amount_minor)
FROM proposals p WHERE p.id = a.proposal_id AND a.decision = 'approve';

ALTER TABLE actions ADD place integer NOT NULL DEFAULT 0 CHECK (place >= 0), ADD terms jsonb;
UPDATE actions a SET terms = terms_of(p, a.amount_minor) -> 0 FROM proposals p WHERE p.id = a.proposal_id;
DROP FUNCTION terms_of;

ALTER TABLE proposals
    DROP amount_minor, DROP currency, DROP charge_id, DROP plan, DROP incident_id, DROP outage_hours, DROP restores,
    DROP basis, DROP CONSTRAINT proposals_kind_check,
    ALTER actions SET NOT NULL, ALTER targets SET NOT NULL, ALTER bases SET NOT NULL,
    ADD CHECK (CASE WHEN actions = '[]' THEN kind IN ('escalate', 'resolve') ELSE kind = actions -> 0 ->> 'kind' END),
    ADD CHECK (cardinality(bases) = jsonb_array_length(actions));
ALTER TABLE approvals DROP amount_minor;
ALTER TABLE actions ALTER terms SET NOT NULL, DROP CONSTRAINT actions_proposal_id_key, ADD UNIQUE (proposal_id, place);

-- The code checks all of this first. Here it holds even when the code is wrong.
CREATE OR REPLACE FUNCTION check_new_action() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    paid bigint;
    spoken_for bigint;
BEGIN
    -- The money columns are taken from the terms, so the two cannot differ.
    NEW.kind := NEW.terms ->> 'kind';
    NEW.amount_minor := NEW.terms #>> '{amount,minor}';
    NEW.currency := NEW.terms #>> '{amount,currency}';
    NEW.charge_id := NEW.terms ->> 'charge_id';
    NEW.incident_id := NEW.terms ->> 'incident_id';

    -- Every term is as it was signed, and as it was proposed but for a lower amount.
    IF NEW.state <> 'approved' OR NOT EXISTS (
        SELECT FROM proposals p JOIN approvals a ON a.proposal_id = p.id
        WHERE p.id = NEW.proposal_id AND p.state = 'approved' AND a.final AND a.decision = 'approve'
          AND (p.ticket_id, p.customer_id, p.reverts_action_id)
              IS NOT DISTINCT FROM (NEW.ticket_id, NEW.customer_id, NEW.reverts_action_id)
          AND a.actions -> NEW.place = NEW.terms
          AND (p.actions -> NEW.place) #- '{amount,minor}' = NEW.terms #- '{amount,minor}'
          AND coalesce(NEW.amount_minor, 0) <= coalesce((p.actions -> NEW.place #>> '{amount,minor}')::bigint, 0)
    ) THEN
        RAISE check_violation USING MESSAGE = 'an action needs an approval of exactly that action';
    END IF;

    IF NEW.kind = 'refund' THEN
        PERFORM lock_customer(NEW.customer_id);
        SELECT amount_minor INTO paid FROM billing
        WHERE (id, customer_id, kind, status, currency)
            = (NEW.charge_id, NEW.customer_id, 'charge', 'completed', NEW.currency);
        -- A refund that has its row counts as that row says, since the mirror can move it or fail it.
        SELECT coalesce(sum(amount_minor), 0) INTO spoken_for FROM (
            SELECT amount_minor FROM billing
            WHERE (customer_id, kind, refunds_id) = (NEW.customer_id, 'refund', NEW.charge_id)
              AND status IN ('completed', 'pending')
            UNION ALL
            SELECT amount_minor FROM actions
            WHERE (customer_id, kind, charge_id) = (NEW.customer_id, 'refund', NEW.charge_id) AND is_live
              AND NOT EXISTS (SELECT FROM billing WHERE action_id = actions.id)
        ) AS refunds;
        IF NEW.amount_minor IS NULL OR spoken_for + NEW.amount_minor > coalesce(paid, 0) THEN
            RAISE check_violation USING MESSAGE = 'a refund cannot exceed what is left of a completed charge';
        END IF;
    END IF;
    RETURN NEW;
END $$;

CREATE FUNCTION check_action_order() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT count(*) FROM actions WHERE proposal_id = NEW.proposal_id AND place < NEW.place AND state = 'done') < NEW.place
    THEN
        RAISE check_violation USING MESSAGE = 'an action is sent only once those before it are done';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER check_order BEFORE UPDATE OF state ON actions FOR EACH ROW
WHEN (NEW.state = 'sent' AND NEW.place > 0) EXECUTE FUNCTION check_action_order();

-- The catalogue from which code writes to the customer.
ALTER TABLE tickets ADD reply_language text NOT NULL DEFAULT 'en';
