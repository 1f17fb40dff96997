SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA countersign;


CREATE SCHEMA countersign_scoped;


CREATE EXTENSION IF NOT EXISTS pg_trgm WITH SCHEMA countersign;


CREATE TYPE countersign.procrastinate_job_event_type AS ENUM (
    'deferred',
    'started',
    'deferred_for_retry',
    'failed',
    'succeeded',
    'cancelled',
    'abort_requested',
    'aborted',
    'scheduled',
    'retried'
);


CREATE TYPE countersign.procrastinate_job_status AS ENUM (
    'todo',
    'doing',
    'succeeded',
    'failed',
    'cancelled',
    'aborting',
    'aborted'
);


CREATE TYPE countersign.procrastinate_job_to_defer_v1 AS (
	queue_name character varying,
	task_name character varying,
	priority integer,
	lock text,
	queueing_lock text,
	args jsonb,
	scheduled_at timestamp with time zone
);


CREATE FUNCTION countersign.announce_ticket() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM pg_notify('countersign_tickets', NEW.id::text);
    RETURN NULL;
END $$;


CREATE FUNCTION countersign.chain_audit_entry() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'countersign', 'pg_temp'
    AS $$
DECLARE
    head audit;
BEGIN
    PERFORM pg_advisory_xact_lock(2, 0);
    SELECT * INTO head FROM audit ORDER BY position DESC LIMIT 1;
    NEW.position := coalesce(head.position, 0) + 1;
    NEW.at := clock_timestamp();
    NEW.hash := sha256(coalesce(head.hash, '') || convert_to(concat_ws(E'\n',
        NEW.position, to_char(NEW.at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'),
        NEW.actor_id, NEW.event, coalesce(NEW.ticket_id::text, ''), NEW.data::text
    ), 'UTF8'));
    RETURN NEW;
END $$;


CREATE FUNCTION countersign.check_action_step() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF (OLD.state, NEW.state) NOT IN (
        ('approved', 'sent'), ('approved', 'void'), ('approved', 'undone'),
        ('sent', 'done'), ('sent', 'failed'), ('sent', 'unknown'),
        ('unknown', 'done'), ('unknown', 'failed')
    ) AND (OLD.kind, OLD.state, NEW.state) <> ('refund', 'done', 'failed') THEN
        RAISE check_violation USING MESSAGE = format('an action cannot go from %s to %s', OLD.state, NEW.state);
    END IF;
    RETURN NEW;
END $$;


CREATE FUNCTION countersign.check_new_action() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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


CREATE FUNCTION countersign.fold_tallies() RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'countersign', 'pg_temp'
    AS $$
    WITH folded AS (
        DELETE FROM tallies WHERE (SELECT pg_try_advisory_xact_lock(17, 0)) AND (measure, day, kind, variant) IN (
            SELECT measure, day, kind, variant FROM tallies GROUP BY 1, 2, 3, 4 HAVING count(*) > 1
        ) RETURNING *
    )
    INSERT INTO tallies SELECT measure, day, kind, variant, sum(count), sum(total) FROM folded
    GROUP BY 1, 2, 3, 4 HAVING (sum(count), sum(total)) <> (0, 0)
$$;


CREATE FUNCTION countersign.keep_tally() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'countersign', 'pg_temp'
    AS $$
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


CREATE FUNCTION countersign.lock_customer(customer_id text) RETURNS void
    LANGUAGE sql
    RETURN pg_advisory_xact_lock(1, hashtext(customer_id));


CREATE FUNCTION countersign.move_trust(_engine text, _action text, _reason text, _change integer, _ticket_id uuid) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(3, hashtext(_engine || _action));
    INSERT INTO trust (engine, action, reason, score, ticket_id)
    SELECT _engine, _action, _reason, least(250, greatest(0, _change + coalesce(
        (SELECT score FROM trust WHERE (engine, action) = (_engine, _action) ORDER BY id DESC LIMIT 1), 0
    ))), _ticket_id;
END $$;


CREATE FUNCTION countersign.lower_trust(_engine text, _action text, _reason text, _by integer, _ticket_id uuid) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'countersign', 'pg_temp'
    RETURN countersign.move_trust(_engine, _action, _reason, (- abs(_by)), _ticket_id);


CREATE FUNCTION countersign.message_words(subject text, email text, body text) RETURNS tsvector
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN to_tsvector('simple'::regconfig, ((((COALESCE(subject, ''::text) || ' '::text) || COALESCE(email, ''::text)) || ' '::text) || "left"(body, 5000)));


CREATE FUNCTION countersign.notify_of_message() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'countersign', 'pg_temp'
    AS $$
BEGIN
    PERFORM queue_webhook(CASE NEW.kind WHEN 'reply' THEN 'ticket.replied' ELSE 'ticket.followed_up' END, t)
    FROM tickets t WHERE id = NEW.ticket_id;
    RETURN NULL;
END $$;


CREATE FUNCTION countersign.notify_of_ticket() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'countersign', 'pg_temp'
    AS $$
BEGIN
    PERFORM queue_webhook('ticket.' || CASE TG_OP WHEN 'INSERT' THEN 'created' ELSE NEW.status END, NEW);
    IF NEW.status = 'awaiting_approval' AND NOT NEW.shadow THEN
        INSERT INTO notifications (channel, type, data, due_at)
        SELECT name, type, jsonb_build_object('proposal_id', NEW.proposal_id), clock_timestamp() + delay
        FROM listening_channels, LATERAL (VALUES ('waiting', interval '0'), ('old', remind_after)) AS news (type, delay)
        WHERE name = 'slack' AND delay IS NOT NULL;
    END IF;
    RETURN NULL;
END $$;


CREATE FUNCTION countersign.procrastinate_cancel_job_v1(job_id bigint, abort boolean, delete_job boolean) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
BEGIN
    IF delete_job THEN
        DELETE FROM procrastinate_jobs
        WHERE id = job_id AND status = 'todo'
        RETURNING id INTO _job_id;
    END IF;
    IF _job_id IS NULL THEN
        IF abort THEN
            UPDATE procrastinate_jobs
            SET abort_requested = true,
                status = CASE status
                    WHEN 'todo' THEN 'cancelled'::procrastinate_job_status ELSE status
                END
            WHERE id = job_id AND status IN ('todo', 'doing')
            RETURNING id INTO _job_id;
        ELSE
            UPDATE procrastinate_jobs
            SET status = 'cancelled'::procrastinate_job_status
            WHERE id = job_id AND status = 'todo'
            RETURNING id INTO _job_id;
        END IF;
    END IF;
    RETURN _job_id;
END;
$$;


CREATE FUNCTION countersign.procrastinate_defer_jobs_v1(jobs countersign.procrastinate_job_to_defer_v1[]) RETURNS bigint[]
    LANGUAGE plpgsql
    AS $$
DECLARE
    job_ids bigint[];
BEGIN
    WITH inserted_jobs AS (
        INSERT INTO procrastinate_jobs (queue_name, task_name, priority, lock, queueing_lock, args, scheduled_at)
        SELECT (job).queue_name,
               (job).task_name,
               (job).priority,
               (job).lock,
               (job).queueing_lock,
               (job).args,
               (job).scheduled_at
        FROM unnest(jobs) AS job
        RETURNING id
    )
    SELECT array_agg(id) FROM inserted_jobs INTO job_ids;

    RETURN job_ids;
END;
$$;


CREATE FUNCTION countersign.procrastinate_defer_periodic_job_v2(_queue_name character varying, _lock character varying, _queueing_lock character varying, _task_name character varying, _priority integer, _periodic_id character varying, _defer_timestamp bigint, _args jsonb) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
	_job_id bigint;
	_defer_id bigint;
BEGIN
    INSERT
        INTO procrastinate_periodic_defers (task_name, periodic_id, defer_timestamp)
        VALUES (_task_name, _periodic_id, _defer_timestamp)
        ON CONFLICT DO NOTHING
        RETURNING id into _defer_id;

    IF _defer_id IS NULL THEN
        RETURN NULL;
    END IF;

    UPDATE procrastinate_periodic_defers
        SET job_id = (
            SELECT COALESCE((
                SELECT unnest(procrastinate_defer_jobs_v1(
                    ARRAY[
                        ROW(
                            _queue_name,
                            _task_name,
                            _priority,
                            _lock,
                            _queueing_lock,
                            _args,
                            NULL::timestamptz
                        )
                    ]::procrastinate_job_to_defer_v1[]
                ))
            ), NULL)
        )
        WHERE id = _defer_id
        RETURNING job_id INTO _job_id;

    DELETE
        FROM procrastinate_periodic_defers
        USING (
            SELECT id
            FROM procrastinate_periodic_defers
            WHERE procrastinate_periodic_defers.task_name = _task_name
            AND procrastinate_periodic_defers.periodic_id = _periodic_id
            AND procrastinate_periodic_defers.defer_timestamp < _defer_timestamp
            ORDER BY id
            FOR UPDATE
        ) to_delete
        WHERE procrastinate_periodic_defers.id = to_delete.id;

    RETURN _job_id;
END;
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE countersign.procrastinate_jobs (
    id bigint NOT NULL,
    queue_name character varying(128) NOT NULL,
    task_name character varying(128) NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    lock text,
    queueing_lock text,
    args jsonb DEFAULT '{}'::jsonb NOT NULL,
    status countersign.procrastinate_job_status DEFAULT 'todo'::countersign.procrastinate_job_status NOT NULL,
    scheduled_at timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    abort_requested boolean DEFAULT false NOT NULL,
    worker_id bigint,
    CONSTRAINT check_not_todo_abort_requested CHECK ((NOT ((status = 'todo'::countersign.procrastinate_job_status) AND (abort_requested = true))))
);


CREATE FUNCTION countersign.procrastinate_fetch_job_v2(target_queue_names character varying[], p_worker_id bigint) RETURNS countersign.procrastinate_jobs
    LANGUAGE plpgsql
    AS $$
DECLARE
	found_jobs procrastinate_jobs;
BEGIN
    WITH candidate AS (
        SELECT jobs.*
            FROM procrastinate_jobs AS jobs
            WHERE
                -- reject the job if its lock has earlier or higher priority jobs
                NOT EXISTS (
                    SELECT 1
                        FROM procrastinate_jobs AS other_jobs
                        WHERE
                            jobs.lock IS NOT NULL
                            AND other_jobs.lock = jobs.lock
                            AND (
                                -- job with same lock is already running
                                other_jobs.status = 'doing'
                                OR
                                -- job with same lock is waiting and has higher priority (or same priority but was queued first)
                                (
                                    other_jobs.status = 'todo'
                                    AND (
                                        other_jobs.priority > jobs.priority
                                        OR (
                                        other_jobs.priority = jobs.priority
                                        AND other_jobs.id < jobs.id
                                        )
                                    )
                                )
                            )
                )
                AND jobs.status = 'todo'
                AND (target_queue_names IS NULL OR jobs.queue_name = ANY( target_queue_names ))
                AND (jobs.scheduled_at IS NULL OR jobs.scheduled_at <= now())
            ORDER BY jobs.priority DESC, jobs.id ASC LIMIT 1
            FOR UPDATE OF jobs SKIP LOCKED
    )
    UPDATE procrastinate_jobs
        SET status = 'doing', worker_id = p_worker_id
        FROM candidate
        WHERE procrastinate_jobs.id = candidate.id
        RETURNING procrastinate_jobs.* INTO found_jobs;

 RETURN found_jobs;
END;
$$;


CREATE FUNCTION countersign.procrastinate_finish_job_v1(job_id bigint, end_status countersign.procrastinate_job_status, delete_job boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
BEGIN
    IF end_status NOT IN ('succeeded', 'failed', 'aborted') THEN
        RAISE 'End status should be either "succeeded", "failed" or "aborted" (job id: %)', job_id;
    END IF;
    IF delete_job THEN
        DELETE FROM procrastinate_jobs
        WHERE id = job_id AND status IN ('todo', 'doing')
        RETURNING id INTO _job_id;
    ELSE
        UPDATE procrastinate_jobs
        SET status = end_status,
            abort_requested = false,
            attempts = CASE status
                WHEN 'doing' THEN attempts + 1 ELSE attempts
            END
        WHERE id = job_id AND status IN ('todo', 'doing')
        RETURNING id INTO _job_id;
    END IF;
    IF _job_id IS NULL THEN
        RAISE 'Job was not found or not in "doing" or "todo" status (job id: %)', job_id;
    END IF;
END;
$$;


CREATE FUNCTION countersign.procrastinate_notify_queue_abort_job_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    payload TEXT;
BEGIN
    SELECT json_build_object('type', 'abort_job_requested', 'job_id', NEW.id)::text INTO payload;
	PERFORM pg_notify('procrastinate_queue_v1#' || NEW.queue_name, payload);
	PERFORM pg_notify('procrastinate_any_queue_v1', payload);
	RETURN NEW;
END;
$$;


CREATE FUNCTION countersign.procrastinate_notify_queue_job_inserted_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    payload TEXT;
BEGIN
    SELECT json_build_object('type', 'job_inserted', 'job_id', NEW.id)::text INTO payload;
	PERFORM pg_notify('procrastinate_queue_v1#' || NEW.queue_name, payload);
	PERFORM pg_notify('procrastinate_any_queue_v1', payload);
	RETURN NEW;
END;
$$;


CREATE FUNCTION countersign.procrastinate_prune_stalled_workers_v1(seconds_since_heartbeat double precision) RETURNS TABLE(worker_id bigint)
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN QUERY
    DELETE FROM procrastinate_workers
    WHERE last_heartbeat < NOW() - (seconds_since_heartbeat || 'SECOND')::INTERVAL
    RETURNING procrastinate_workers.id;
END;
$$;


CREATE FUNCTION countersign.procrastinate_register_worker_v1() RETURNS TABLE(worker_id bigint)
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN QUERY
    INSERT INTO procrastinate_workers DEFAULT VALUES
    RETURNING procrastinate_workers.id;
END;
$$;


CREATE FUNCTION countersign.procrastinate_retry_job_v1(job_id bigint, retry_at timestamp with time zone, new_priority integer, new_queue_name character varying, new_lock character varying) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
    _abort_requested boolean;
BEGIN
    SELECT abort_requested FROM procrastinate_jobs
    WHERE id = job_id AND status = 'doing'
    FOR UPDATE
    INTO _abort_requested;
    IF _abort_requested THEN
        UPDATE procrastinate_jobs
        SET status = 'failed'::procrastinate_job_status
        WHERE id = job_id AND status = 'doing'
        RETURNING id INTO _job_id;
    ELSE
        UPDATE procrastinate_jobs
        SET status = 'todo'::procrastinate_job_status,
            attempts = attempts + 1,
            scheduled_at = retry_at,
            priority = COALESCE(new_priority, priority),
            queue_name = COALESCE(new_queue_name, queue_name),
            lock = COALESCE(new_lock, lock)
        WHERE id = job_id AND status = 'doing'
        RETURNING id INTO _job_id;
    END IF;

    IF _job_id IS NULL THEN
        RAISE 'Job was not found or not in "doing" status (job id: %)', job_id;
    END IF;
END;
$$;


CREATE FUNCTION countersign.procrastinate_retry_job_v2(job_id bigint, retry_at timestamp with time zone, new_priority integer, new_queue_name character varying, new_lock character varying) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
    _abort_requested boolean;
    _current_status procrastinate_job_status;
BEGIN
    SELECT status, abort_requested FROM procrastinate_jobs
    WHERE id = job_id AND status IN ('doing', 'failed')
    FOR UPDATE
    INTO _current_status, _abort_requested;
    IF _current_status = 'doing' AND _abort_requested THEN
        UPDATE procrastinate_jobs
        SET status = 'failed'::procrastinate_job_status
        WHERE id = job_id AND status = 'doing'
        RETURNING id INTO _job_id;
    ELSE
        UPDATE procrastinate_jobs
        SET status = 'todo'::procrastinate_job_status,
            attempts = attempts + 1,
            scheduled_at = retry_at,
            priority = COALESCE(new_priority, priority),
            queue_name = COALESCE(new_queue_name, queue_name),
            lock = COALESCE(new_lock, lock)
        WHERE id = job_id AND status IN ('doing', 'failed')
        RETURNING id INTO _job_id;
    END IF;

    IF _job_id IS NULL THEN
        RAISE 'Job was not found or has an invalid status to retry (job id: %)', job_id;
    END IF;

END;
$$;


CREATE FUNCTION countersign.procrastinate_trigger_abort_requested_events_procedure_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO procrastinate_events(job_id, type)
        VALUES (NEW.id, 'abort_requested'::procrastinate_job_event_type);
    RETURN NEW;
END;
$$;


CREATE FUNCTION countersign.procrastinate_trigger_function_scheduled_events_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO procrastinate_events(job_id, type, at)
        VALUES (NEW.id, 'scheduled'::procrastinate_job_event_type, NEW.scheduled_at);

	RETURN NEW;
END;
$$;


CREATE FUNCTION countersign.procrastinate_trigger_function_status_events_insert_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO procrastinate_events(job_id, type)
        VALUES (NEW.id, 'deferred'::procrastinate_job_event_type);
	RETURN NEW;
END;
$$;


CREATE FUNCTION countersign.procrastinate_trigger_function_status_events_update_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    WITH t AS (
        SELECT CASE
            WHEN OLD.status = 'todo'::procrastinate_job_status
                AND NEW.status = 'doing'::procrastinate_job_status
                THEN 'started'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'todo'::procrastinate_job_status
                THEN 'deferred_for_retry'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'failed'::procrastinate_job_status
                THEN 'failed'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'succeeded'::procrastinate_job_status
                THEN 'succeeded'::procrastinate_job_event_type
            WHEN OLD.status = 'todo'::procrastinate_job_status
                AND (
                    NEW.status = 'cancelled'::procrastinate_job_status
                    OR NEW.status = 'failed'::procrastinate_job_status
                    OR NEW.status = 'succeeded'::procrastinate_job_status
                )
                THEN 'cancelled'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'aborted'::procrastinate_job_status
                THEN 'aborted'::procrastinate_job_event_type
            WHEN OLD.status = 'failed'::procrastinate_job_status
                AND NEW.status = 'todo'::procrastinate_job_status
                THEN 'retried'::procrastinate_job_event_type
            ELSE NULL
        END as event_type
    )
    INSERT INTO procrastinate_events(job_id, type)
        SELECT NEW.id, t.event_type
        FROM t
        WHERE t.event_type IS NOT NULL;
	RETURN NEW;
END;
$$;


CREATE FUNCTION countersign.procrastinate_unlink_periodic_defers_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE procrastinate_periodic_defers
    SET job_id = NULL
    WHERE job_id = OLD.id;
    RETURN OLD;
END;
$$;


CREATE FUNCTION countersign.procrastinate_unregister_worker_v1(worker_id bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    DELETE FROM procrastinate_workers
    WHERE id = worker_id;
END;
$$;


CREATE FUNCTION countersign.procrastinate_update_heartbeat_v1(worker_id bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE procrastinate_workers
    SET last_heartbeat = NOW()
    WHERE id = worker_id;
END;
$$;


CREATE FUNCTION countersign.queue_mail() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'countersign', 'pg_temp'
    AS $$
DECLARE
    ticket tickets;
    parent letters;
    addressee text;
    copies text[] := '{}';
BEGIN
    SELECT * INTO ticket FROM tickets WHERE id = NEW.ticket_id;
    IF ticket.id IS NULL OR ticket.shadow OR NOT EXISTS (SELECT FROM connections WHERE name = 'smtp') THEN
        RETURN NULL;
    END IF;

    IF NEW.recipient = 'account_holder' THEN
        addressee := coalesce((SELECT email FROM customers WHERE id = ticket.customer_id), '');
    ELSE
        SELECT requester_email INTO addressee FROM messages
        WHERE ticket_id = ticket.id AND kind = 'inbound' ORDER BY id LIMIT 1;
    END IF;
    SELECT * INTO parent FROM letters
    WHERE ticket_id = ticket.id AND NOT outgoing AND sender = lower(addressee)
    ORDER BY automatic IS NULL DESC, message_id DESC LIMIT 1;

    IF NEW.recipient = 'requester' THEN
        IF parent.message_id IS NULL THEN
            RETURN NULL; -- They never wrote by mail, so whoever submitted the ticket passes the reply on.
        END IF;
        IF ticket.identity ->> 'proof' = 'verified' THEN
            copies := ARRAY(
                SELECT lower(email) FROM (
                    SELECT email FROM customers WHERE id = ticket.customer_id
                    UNION SELECT email FROM contacts WHERE customer_id = ticket.customer_id
                ) AS on_the_account
                INTERSECT SELECT unnest(parent.to_addresses || parent.cc_addresses)
                EXCEPT SELECT parent.sender
                ORDER BY 1
            );
        END IF;
    END IF;

    INSERT INTO outbox (message_id, ticket_id, holder_id, address, cc_addresses, parent_id)
    VALUES (
        NEW.id, ticket.id, CASE WHEN NEW.recipient = 'account_holder' THEN ticket.customer_id END,
        addressee, copies, parent.message_id
    );
    RETURN NULL;
END $$;


CREATE TABLE countersign.modes (
    only_row boolean DEFAULT true NOT NULL,
    review boolean,
    shadow boolean DEFAULT false NOT NULL,
    CONSTRAINT modes_only_row_check CHECK (only_row)
);


CREATE FUNCTION countersign.shadow_mode_is_on() RETURNS boolean
    LANGUAGE sql STABLE
    RETURN (SELECT modes.shadow FROM countersign.modes);


CREATE TABLE countersign.tickets (
    id uuid NOT NULL,
    number bigint NOT NULL,
    status text DEFAULT 'queued'::text NOT NULL,
    revision integer DEFAULT 1 NOT NULL,
    last_event integer DEFAULT 0 NOT NULL,
    submitted_by text NOT NULL,
    idempotency_key text,
    body_digest text,
    salt uuid DEFAULT gen_random_uuid() NOT NULL,
    intent text,
    request text,
    identity jsonb,
    customer_id text GENERATED ALWAYS AS ((identity ->> 'customer_id'::text)) STORED,
    picked_customer_id text,
    picked_at timestamp with time zone,
    flags jsonb DEFAULT '[]'::jsonb NOT NULL,
    proposal_id uuid,
    engine text,
    cost_usd numeric DEFAULT 0 NOT NULL,
    assignee_id text,
    taken boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    first_published_at timestamp with time zone,
    shadow boolean DEFAULT countersign.shadow_mode_is_on() NOT NULL,
    new_message boolean DEFAULT false NOT NULL,
    erased_at timestamp with time zone,
    CONSTRAINT tickets_status_check CHECK ((status = ANY (ARRAY['queued'::text, 'working'::text, 'needs_identity'::text, 'awaiting_approval'::text, 'executing'::text, 'awaiting_task'::text, 'resolved'::text, 'executed'::text, 'denied'::text, 'escalated'::text, 'needs_attention'::text, 'closed'::text])))
);


CREATE FUNCTION countersign.queue_webhook(_type text, ticket countersign.tickets) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO notifications (channel, type, data)
    SELECT name, _type, jsonb_build_object(
        'ticket_id', ticket.id, 'number', ticket.number, 'status', ticket.status, 'proposal_id', ticket.proposal_id,
        'action', (SELECT kind FROM proposals WHERE id = ticket.proposal_id)
    )
    FROM listening_channels WHERE name = 'webhook' AND NOT ticket.shadow;
END $$;


CREATE FUNCTION countersign.refuse_for_erased_customer() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF EXISTS (SELECT FROM erased_customers WHERE customer_id = NEW.customer_id) THEN
        RAISE check_violation USING MESSAGE = 'nothing is proposed for an erased customer';
    END IF;
    RETURN NULL;
END $$;


CREATE FUNCTION countersign.refuse_in_shadow() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF (SELECT shadow FROM tickets WHERE id = NEW.ticket_id) THEN
        RAISE check_violation USING MESSAGE = 'a shadow ticket gets no reply and no action';
    END IF;
    RETURN NEW;
END $$;


CREATE FUNCTION countersign.refuse_on_erased_ticket() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF (SELECT erased_at IS NOT NULL FROM tickets WHERE id = NEW.ticket_id) THEN
        RAISE check_violation USING MESSAGE = 'an erased ticket takes no message';
    END IF;
    RETURN NEW;
END $$;


CREATE FUNCTION countersign.refuse_unreviewed() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF NOT has_table_privilege('countersign.audit', 'INSERT') AND (review_mode_is_on() OR shadow_mode_is_on()) THEN
        RAISE check_violation USING MESSAGE = 'in this mode the agent sends no reply by itself';
    END IF;
    RETURN NEW;
END $$;


CREATE TABLE countersign.connections (
    name text NOT NULL,
    connected_at timestamp with time zone DEFAULT now() NOT NULL,
    worked_at timestamp with time zone,
    problem text,
    CONSTRAINT connections_name_check CHECK ((name = ANY (ARRAY['source'::text, 'imap'::text, 'smtp'::text])))
);


CREATE FUNCTION countersign.review_mode_is_on() RETURNS boolean
    LANGUAGE sql STABLE
    RETURN (SELECT COALESCE(modes.review, (EXISTS (SELECT FROM countersign.connections WHERE (connections.name = ANY (ARRAY['imap'::text, 'smtp'::text]))))) AS "coalesce" FROM countersign.modes);


CREATE TABLE countersign.actions (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    "position" bigint NOT NULL,
    proposal_id uuid NOT NULL,
    ticket_id uuid NOT NULL,
    customer_id text NOT NULL,
    state text DEFAULT 'approved'::text NOT NULL,
    kind text NOT NULL,
    amount_minor bigint,
    currency text,
    charge_id text,
    incident_id text,
    reverts_action_id uuid,
    description text NOT NULL,
    standing_before jsonb NOT NULL,
    reference text,
    problem text,
    approved_at timestamp with time zone DEFAULT now() NOT NULL,
    not_before timestamp with time zone NOT NULL,
    finished_at timestamp with time zone,
    is_live boolean GENERATED ALWAYS AS ((state = ANY (ARRAY['approved'::text, 'sent'::text, 'unknown'::text, 'done'::text]))) STORED,
    sent_at timestamp with time zone,
    held_for text,
    executor text,
    sent_order jsonb,
    ledger_mark bigint,
    attempts integer DEFAULT 0 NOT NULL,
    harmless_attempts integer DEFAULT 0 NOT NULL,
    look_only boolean DEFAULT false NOT NULL,
    with_a_person boolean DEFAULT false NOT NULL,
    pending boolean DEFAULT false NOT NULL,
    check_at timestamp with time zone,
    told text,
    CONSTRAINT actions_amount_minor_check CHECK ((amount_minor > 0)),
    CONSTRAINT actions_executor_check CHECK ((executor = ANY (ARRAY['ledger'::text, 'stripe'::text, 'webhook'::text, 'manual'::text]))),
    CONSTRAINT actions_held_for_check CHECK ((held_for = ANY (ARRAY['stopped'::text, 'tampered'::text, 'daily_limit'::text, 'shadow'::text, 'source_down'::text, 'no_executor'::text]))),
    CONSTRAINT actions_state_check CHECK ((state = ANY (ARRAY['approved'::text, 'sent'::text, 'done'::text, 'failed'::text, 'unknown'::text, 'void'::text, 'undone'::text]))),
    CONSTRAINT actions_told_check CHECK ((told = ANY (ARRAY['done'::text, 'failed'::text, 'task'::text, 'unsettled'::text])))
);


CREATE TABLE countersign.tallies (
    measure text NOT NULL,
    day date NOT NULL,
    kind text NOT NULL,
    variant text NOT NULL,
    count bigint NOT NULL,
    total numeric NOT NULL
);


CREATE FUNCTION countersign.tally_of(a countersign.actions, sign integer) RETURNS SETOF countersign.tallies
    LANGUAGE sql STABLE
    AS $$
    SELECT measure, (at AT TIME ZONE 'UTC')::date, a.kind, a.currency, sign::bigint, (sign * a.amount_minor)::numeric
    FROM (VALUES ('approved', a.approved_at, a.is_live), ('done', a.finished_at, a.state = 'done'))
        AS m (measure, at, counts)
    WHERE counts AND at IS NOT NULL AND a.amount_minor IS NOT NULL
$$;


CREATE FUNCTION countersign.tally_of(t countersign.tickets, sign integer) RETURNS SETOF countersign.tallies
    LANGUAGE sql STABLE
    AS $$
    SELECT 'tickets', (t.created_at AT TIME ZONE 'UTC')::date, t.status, '', sign::bigint, sign * t.cost_usd
$$;


CREATE TABLE countersign.approvals (
    id bigint NOT NULL,
    proposal_id uuid NOT NULL,
    person_id text NOT NULL,
    decision text NOT NULL,
    amount_minor bigint,
    reply text,
    edited boolean NOT NULL,
    final boolean NOT NULL,
    note text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT approvals_decision_check CHECK ((decision = ANY (ARRAY['approve'::text, 'deny'::text])))
);


CREATE TABLE countersign.proposals (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    ticket_id uuid NOT NULL,
    run_id uuid,
    author_id text,
    state text NOT NULL,
    kind text NOT NULL,
    customer_id text,
    amount_minor bigint,
    currency text,
    charge_id text,
    plan text,
    incident_id text,
    outage_hours numeric,
    restores jsonb,
    reverts_action_id uuid,
    override_reason text,
    summary text NOT NULL,
    reasons text[] NOT NULL,
    warnings text[] NOT NULL,
    reply text NOT NULL,
    uses_account boolean NOT NULL,
    basis text NOT NULL,
    policy_version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    engine text,
    guard jsonb DEFAULT '[]'::jsonb NOT NULL,
    CONSTRAINT proposals_amount_minor_check CHECK ((amount_minor > 0)),
    CONSTRAINT proposals_check CHECK (((run_id IS NOT NULL) OR (author_id IS NOT NULL))),
    CONSTRAINT proposals_check1 CHECK (((kind = ANY (ARRAY['escalate'::text, 'resolve'::text])) OR (customer_id IS NOT NULL))),
    CONSTRAINT proposals_check2 CHECK (((kind = ANY (ARRAY['refund'::text, 'credit'::text, 'credit_reversal'::text])) = ((amount_minor IS NOT NULL) AND (currency IS NOT NULL)))),
    CONSTRAINT proposals_check3 CHECK (((state <> 'answered'::text) OR (kind = 'resolve'::text))),
    CONSTRAINT proposals_kind_check CHECK ((kind = ANY (ARRAY['refund'::text, 'credit'::text, 'tier_change'::text, 'suspend'::text, 'reactivate'::text, 'escalate'::text, 'resolve'::text, 'credit_reversal'::text]))),
    CONSTRAINT proposals_state_check CHECK ((state = ANY (ARRAY['open'::text, 'answered'::text, 'approved'::text, 'denied'::text, 'void'::text, 'replaced'::text, 'undone'::text])))
);


CREATE FUNCTION countersign.tally_of(p countersign.proposals, a countersign.approvals, sign integer) RETURNS SETOF countersign.tallies
    LANGUAGE sql STABLE
    AS $$
    SELECT 'decisions', (a.created_at AT TIME ZONE 'UTC')::date, p.kind,
           CASE WHEN p.state = 'denied' THEN 'denied' WHEN a.edited THEN 'edited' ELSE 'unchanged' END,
           sign::bigint, 0::numeric
    WHERE a.final AND p.author_id IS NULL AND p.state IN ('approved', 'denied')
$$;


ALTER TABLE countersign.actions ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME countersign.actions_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE countersign.api_keys (
    id text NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    token_hash bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    revoked_at timestamp with time zone,
    CONSTRAINT api_keys_role_check CHECK ((role = ANY (ARRAY['intake'::text, 'viewer'::text])))
);


CREATE TABLE countersign.people (
    id text NOT NULL,
    name text NOT NULL,
    email text,
    role text NOT NULL,
    password_hash text,
    disabled_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT people_role_check CHECK ((role = ANY (ARRAY['viewer'::text, 'agent'::text, 'lead'::text, 'admin'::text])))
);


CREATE VIEW countersign.actors AS
 SELECT people.id,
    people.name
   FROM countersign.people
UNION ALL
 SELECT api_keys.id,
    api_keys.name
   FROM countersign.api_keys;


ALTER TABLE countersign.approvals ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME countersign.approvals_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE countersign.attachments (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    message_id bigint NOT NULL,
    "position" integer NOT NULL,
    name text NOT NULL,
    media_type text NOT NULL,
    content bytea NOT NULL
);


CREATE TABLE countersign.audit (
    "position" bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    actor_id text NOT NULL,
    event text NOT NULL,
    ticket_id uuid,
    data jsonb NOT NULL,
    hash bytea NOT NULL
);


CREATE TABLE countersign.billing (
    id text NOT NULL,
    "position" bigint NOT NULL,
    customer_id text NOT NULL,
    kind text NOT NULL,
    status text NOT NULL,
    amount_minor bigint NOT NULL,
    currency text NOT NULL,
    description text NOT NULL,
    occurred_at timestamp with time zone NOT NULL,
    refunds_id text,
    action_id uuid,
    reference text,
    claims_action uuid,
    CONSTRAINT billing_amount_minor_check CHECK ((amount_minor >= 0)),
    CONSTRAINT billing_kind_check CHECK ((kind = ANY (ARRAY['charge'::text, 'refund'::text, 'credit'::text, 'credit_reversal'::text]))),
    CONSTRAINT billing_status_check CHECK ((status = ANY (ARRAY['completed'::text, 'pending'::text, 'failed'::text, 'disputed'::text])))
);


ALTER TABLE countersign.billing ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME countersign.billing_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE countersign.checkpoint_blobs (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    channel text NOT NULL,
    version text NOT NULL,
    type text NOT NULL,
    blob bytea
);


CREATE TABLE countersign.checkpoint_migrations (
    v integer NOT NULL
);


CREATE TABLE countersign.checkpoint_writes (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    checkpoint_id text NOT NULL,
    task_id text NOT NULL,
    idx integer NOT NULL,
    channel text NOT NULL,
    type text,
    blob bytea NOT NULL,
    task_path text DEFAULT ''::text NOT NULL
);


CREATE TABLE countersign.checkpoints (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    checkpoint_id text NOT NULL,
    parent_checkpoint_id text,
    type text,
    checkpoint jsonb NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL
);


CREATE TABLE countersign.company (
    only_row boolean DEFAULT true NOT NULL,
    name text NOT NULL,
    lists_incidents boolean NOT NULL,
    loaded_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT company_only_row_check CHECK (only_row)
);


CREATE TABLE countersign.contacts (
    customer_id text NOT NULL,
    name text NOT NULL,
    email text NOT NULL,
    mirrored boolean DEFAULT false NOT NULL
);


CREATE TABLE countersign.currency_exponents (
    currency text NOT NULL,
    exponent integer NOT NULL
);


CREATE TABLE countersign.customer_keys (
    key text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    customer_id text NOT NULL,
    contact_email text,
    CONSTRAINT customer_keys_kind_check CHECK ((kind = ANY (ARRAY['id'::text, 'email'::text, 'name'::text, 'company'::text])))
);


CREATE TABLE countersign.customers (
    id text NOT NULL,
    name text NOT NULL,
    email text NOT NULL,
    company text NOT NULL,
    plan text NOT NULL,
    status text NOT NULL,
    monthly_minor bigint,
    monthly_currency text,
    stripe_id text,
    CONSTRAINT customers_check CHECK (((monthly_minor IS NULL) = (monthly_currency IS NULL))),
    CONSTRAINT customers_monthly_minor_check CHECK ((monthly_minor >= 0)),
    CONSTRAINT customers_status_check CHECK ((status = ANY (ARRAY['active'::text, 'suspended'::text, 'cancelled'::text])))
);


CREATE TABLE countersign.erased_customers (
    customer_id text NOT NULL
);


CREATE TABLE countersign.eval_cases (
    ticket_id uuid NOT NULL,
    body jsonb NOT NULL,
    saved_at timestamp with time zone DEFAULT now() NOT NULL
);


CREATE TABLE countersign.events (
    ticket_id uuid NOT NULL,
    id integer NOT NULL,
    data jsonb NOT NULL
);


CREATE TABLE countersign.incidents (
    id text NOT NULL,
    title text NOT NULL,
    started_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    CONSTRAINT incidents_check CHECK ((ended_at >= started_at))
);


CREATE TABLE countersign.letter_keys (
    caller_id text NOT NULL,
    idempotency_key text NOT NULL,
    fingerprint text NOT NULL
);


CREATE TABLE countersign.letters (
    message_id bigint NOT NULL,
    ticket_id uuid NOT NULL,
    fingerprint text NOT NULL,
    outgoing boolean NOT NULL,
    header_id text,
    header_references text[] NOT NULL,
    sender text NOT NULL,
    sender_name text NOT NULL,
    to_addresses text[] NOT NULL,
    cc_addresses text[] NOT NULL,
    subject text NOT NULL,
    quoted text NOT NULL,
    automatic text,
    arrived_at timestamp with time zone NOT NULL
);


CREATE TABLE countersign.links (
    token_hash bytea NOT NULL,
    person_id text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


CREATE TABLE countersign.notification_channels (
    name text NOT NULL,
    target_digest text NOT NULL,
    remind_after interval,
    seen_at timestamp with time zone DEFAULT now() NOT NULL,
    disabled boolean DEFAULT false NOT NULL,
    quiet_until timestamp with time zone DEFAULT now() NOT NULL,
    pause interval DEFAULT '00:00:00'::interval NOT NULL,
    worked_at timestamp with time zone,
    problem text,
    CONSTRAINT notification_channels_name_check CHECK ((name = ANY (ARRAY['webhook'::text, 'slack'::text])))
);


CREATE VIEW countersign.listening_channels AS
 SELECT notification_channels.name,
    notification_channels.remind_after
   FROM countersign.notification_channels
  WHERE ((NOT notification_channels.disabled) AND (notification_channels.seen_at > (now() - '3 days'::interval)));


CREATE TABLE countersign.mail_cursors (
    mailbox text NOT NULL,
    folder text NOT NULL,
    uidvalidity bigint NOT NULL,
    last_uid bigint NOT NULL,
    had_backlog boolean NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    renumbered_to bigint DEFAULT 0 NOT NULL,
    new_since timestamp with time zone DEFAULT now() NOT NULL,
    restamped boolean DEFAULT false NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    caught_up_at timestamp with time zone DEFAULT now() NOT NULL
);


CREATE TABLE countersign.messages (
    id bigint NOT NULL,
    ticket_id uuid NOT NULL,
    kind text NOT NULL,
    subject text,
    body text NOT NULL,
    requester_email text,
    requester_customer_id text,
    verified boolean DEFAULT false NOT NULL,
    vouched_by text,
    redacted text[] DEFAULT '{}'::text[] NOT NULL,
    held_credential boolean DEFAULT false NOT NULL,
    recipient text,
    author_id text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    sent_elsewhere boolean DEFAULT false NOT NULL,
    set_aside text,
    reopens boolean DEFAULT false NOT NULL,
    was_asked boolean DEFAULT false NOT NULL,
    idempotency_key text,
    shadow boolean DEFAULT false NOT NULL,
    CONSTRAINT messages_check CHECK (((kind = 'reply'::text) = (recipient IS NOT NULL))),
    CONSTRAINT messages_check1 CHECK (((kind = 'reply'::text) OR (NOT sent_elsewhere))),
    CONSTRAINT messages_kind_check CHECK ((kind = ANY (ARRAY['inbound'::text, 'reply'::text, 'note'::text, 'attached'::text, 'draft'::text]))),
    CONSTRAINT messages_recipient_check CHECK ((recipient = ANY (ARRAY['requester'::text, 'account_holder'::text])))
);


ALTER TABLE countersign.messages ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME countersign.messages_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE countersign.migrations (
    version integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now()
);


CREATE TABLE countersign.mirror (
    only_row boolean DEFAULT true NOT NULL,
    mapping text,
    passed_at timestamp with time zone,
    failed boolean DEFAULT false NOT NULL,
    incidents_read_at timestamp with time zone,
    CONSTRAINT mirror_only_row_check CHECK (only_row)
);


CREATE TABLE countersign.mirrored_customers (
    customer_id text NOT NULL,
    digest text,
    standing text NOT NULL,
    fresh_at timestamp with time zone,
    gone boolean NOT NULL,
    problem text
);


CREATE TABLE countersign.model_spending (
    day date DEFAULT ((now() AT TIME ZONE 'UTC'::text))::date NOT NULL,
    usd numeric NOT NULL,
    CONSTRAINT model_spending_usd_check CHECK ((usd >= (0)::numeric))
);


CREATE TABLE countersign.notifications (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    channel text NOT NULL,
    type text NOT NULL,
    data jsonb NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    due_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);


CREATE TABLE countersign.outbox (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    message_id bigint NOT NULL,
    ticket_id uuid NOT NULL,
    holder_id text,
    address text NOT NULL,
    mailbox text GENERATED ALWAYS AS (regexp_replace(lower(address), '\+[^@]*'::text, ''::text)) STORED NOT NULL,
    cc_addresses text[] NOT NULL,
    parent_id bigint,
    header_id text,
    state text DEFAULT 'queued'::text NOT NULL,
    released boolean DEFAULT false NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    next_attempt_at timestamp with time zone DEFAULT now() NOT NULL,
    problem text,
    sent_at timestamp with time zone,
    CONSTRAINT outbox_state_check CHECK ((state = ANY (ARRAY['queued'::text, 'sent'::text, 'held'::text, 'failed'::text, 'bounced'::text, 'dismissed'::text])))
);


CREATE TABLE countersign.past_tickets (
    id text NOT NULL,
    customer_id text,
    subject text NOT NULL,
    body text NOT NULL,
    status text NOT NULL,
    opened_at timestamp with time zone NOT NULL
);


CREATE TABLE countersign.policy_changes (
    digest text NOT NULL,
    files jsonb NOT NULL,
    problem text,
    rejected boolean DEFAULT false NOT NULL,
    noticed_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL,
    replay jsonb,
    replay_version bigint,
    replay_started_at timestamp with time zone
);


CREATE TABLE countersign.policy_versions (
    id bigint NOT NULL,
    digest text NOT NULL,
    files jsonb NOT NULL,
    accepted_by text NOT NULL,
    accepted_at timestamp with time zone DEFAULT now() NOT NULL
);


CREATE VIEW countersign.policy_standing AS
 SELECT stored.id AS stored_version,
    stored.digest AS stored_digest,
    (stored.xmin)::text AS written_by,
    audited.version AS audited_version,
    audited.digest AS audited_digest
   FROM (( SELECT policy_versions.id,
            policy_versions.digest,
            policy_versions.xmin
           FROM countersign.policy_versions
          ORDER BY policy_versions.id DESC
         LIMIT 1) stored
     FULL JOIN ( SELECT (audit.data ->> 'version'::text) AS version,
            (audit.data ->> 'digest'::text) AS digest
           FROM countersign.audit
          WHERE (audit.event = 'policy.accepted'::text)
          ORDER BY audit."position" DESC
         LIMIT 1) audited ON (true));


ALTER TABLE countersign.policy_versions ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME countersign.policy_versions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE countersign.procrastinate_events (
    id bigint NOT NULL,
    job_id bigint NOT NULL,
    type countersign.procrastinate_job_event_type,
    at timestamp with time zone DEFAULT now()
);


CREATE SEQUENCE countersign.procrastinate_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE countersign.procrastinate_events_id_seq OWNED BY countersign.procrastinate_events.id;


CREATE SEQUENCE countersign.procrastinate_jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE countersign.procrastinate_jobs_id_seq OWNED BY countersign.procrastinate_jobs.id;


CREATE TABLE countersign.procrastinate_periodic_defers (
    id bigint NOT NULL,
    task_name character varying(128) NOT NULL,
    defer_timestamp bigint,
    job_id bigint,
    periodic_id character varying(128) DEFAULT ''::character varying NOT NULL
);


CREATE SEQUENCE countersign.procrastinate_periodic_defers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE countersign.procrastinate_periodic_defers_id_seq OWNED BY countersign.procrastinate_periodic_defers.id;


CREATE TABLE countersign.procrastinate_workers (
    id bigint NOT NULL,
    last_heartbeat timestamp with time zone DEFAULT now() NOT NULL
);


ALTER TABLE countersign.procrastinate_workers ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME countersign.procrastinate_workers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE UNLOGGED TABLE countersign.query_scopes (
    backend_pid integer NOT NULL,
    customer_id text NOT NULL,
    hidden text[] DEFAULT '{}'::text[] NOT NULL
);


CREATE UNLOGGED TABLE countersign.read_requests (
    id bigint NOT NULL,
    customer_ids text[] NOT NULL,
    email text,
    asked_at timestamp with time zone DEFAULT now() NOT NULL,
    taken boolean DEFAULT false NOT NULL,
    read_ids text[],
    problem text,
    CONSTRAINT read_requests_customer_ids_check CHECK ((cardinality(customer_ids) <= 2))
);


ALTER TABLE countersign.read_requests ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME countersign.read_requests_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE countersign.role_passwords (
    role text NOT NULL,
    password text NOT NULL
);


CREATE TABLE countersign.runs (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    ticket_id uuid NOT NULL,
    revision integer NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    passages jsonb DEFAULT '[]'::jsonb NOT NULL,
    failed_over boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    published_at timestamp with time zone,
    paused boolean DEFAULT false NOT NULL
);


CREATE TABLE countersign.sessions (
    token_hash bytea NOT NULL,
    person_id text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


CREATE TABLE countersign.set_aside_mail (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    number bigint NOT NULL,
    digest bytea NOT NULL,
    why text NOT NULL,
    came_by text NOT NULL,
    size bigint NOT NULL,
    whole boolean NOT NULL,
    content bytea,
    arrived_at timestamp with time zone NOT NULL,
    CONSTRAINT set_aside_mail_came_by_check CHECK ((came_by = ANY (ARRAY['imap'::text, 'api'::text])))
);


ALTER TABLE countersign.set_aside_mail ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME countersign.set_aside_mail_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE countersign.settlements (
    action_id uuid NOT NULL,
    person_id text NOT NULL,
    done boolean NOT NULL,
    reference text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);


CREATE TABLE countersign.sign_in_attempts (
    subject bytea NOT NULL,
    attempts integer NOT NULL,
    resets_at timestamp with time zone NOT NULL
);


CREATE TABLE countersign.source_rows (
    customer_id text NOT NULL,
    table_name text NOT NULL,
    rows jsonb NOT NULL
);


CREATE TABLE countersign.stop_switch (
    only_row boolean DEFAULT true NOT NULL,
    stopped_by text,
    stopped_at timestamp with time zone,
    restored_at timestamp with time zone,
    CONSTRAINT stop_switch_check CHECK (((stopped_by IS NULL) = (stopped_at IS NULL))),
    CONSTRAINT stop_switch_only_row_check CHECK (only_row)
);


ALTER TABLE countersign.tickets ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME countersign.tickets_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE VIEW countersign.true_tallies AS
 SELECT every_row.measure,
    every_row.day,
    every_row.kind,
    every_row.variant,
    (sum(every_row.count))::bigint AS count,
    sum(every_row.total) AS total
   FROM ( SELECT each.measure,
            each.day,
            each.kind,
            each.variant,
            each.count,
            each.total
           FROM countersign.tickets t,
            LATERAL countersign.tally_of(t.*, 1) each(measure, day, kind, variant, count, total)
        UNION ALL
         SELECT each.measure,
            each.day,
            each.kind,
            each.variant,
            each.count,
            each.total
           FROM countersign.actions a,
            LATERAL countersign.tally_of(a.*, 1) each(measure, day, kind, variant, count, total)
        UNION ALL
         SELECT each.measure,
            each.day,
            each.kind,
            each.variant,
            each.count,
            each.total
           FROM (countersign.proposals p
             JOIN countersign.approvals a ON ((a.proposal_id = p.id))),
            LATERAL countersign.tally_of(p.*, a.*, 1) each(measure, day, kind, variant, count, total)) every_row
  GROUP BY every_row.measure, every_row.day, every_row.kind, every_row.variant;


CREATE TABLE countersign.trust (
    id bigint NOT NULL,
    engine text NOT NULL,
    action text NOT NULL,
    reason text NOT NULL,
    score integer NOT NULL,
    ticket_id uuid,
    at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT trust_score_check CHECK ((score >= 0))
);


ALTER TABLE countersign.trust ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME countersign.trust_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE countersign.workers (
    id bigint NOT NULL,
    queue text NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL
);


CREATE VIEW countersign_scoped.billing WITH (security_barrier='true') AS
 SELECT b.id,
    b.customer_id,
    b.kind,
    b.status,
    round(((b.amount_minor)::numeric / ((10)::numeric ^ (COALESCE(currency_exponents.exponent, 2))::numeric)), COALESCE(currency_exponents.exponent, 2)) AS amount,
    b.currency,
        CASE
            WHEN ('billing.description'::text <> ALL (query_scopes.hidden)) THEN b.description
            ELSE NULL::text
        END AS description,
    b.occurred_at,
    b.refunds_id
   FROM ((countersign.query_scopes
     JOIN countersign.billing b USING (customer_id))
     LEFT JOIN countersign.currency_exponents USING (currency))
  WHERE (query_scopes.backend_pid = pg_backend_pid());


CREATE VIEW countersign_scoped.customers WITH (security_barrier='true') AS
 SELECT customers.id,
        CASE
            WHEN ('customers.name'::text <> ALL (query_scopes.hidden)) THEN customers.name
            ELSE NULL::text
        END AS name,
        CASE
            WHEN ('customers.email'::text <> ALL (query_scopes.hidden)) THEN customers.email
            ELSE NULL::text
        END AS email,
        CASE
            WHEN ('customers.company'::text <> ALL (query_scopes.hidden)) THEN customers.company
            ELSE NULL::text
        END AS company,
    customers.plan,
    customers.status,
    round(((customers.monthly_minor)::numeric / ((10)::numeric ^ (COALESCE(currency_exponents.exponent, 2))::numeric)), COALESCE(currency_exponents.exponent, 2)) AS monthly_amount
   FROM ((countersign.query_scopes
     JOIN countersign.customers ON ((customers.id = query_scopes.customer_id)))
     LEFT JOIN countersign.currency_exponents ON ((currency_exponents.currency = customers.monthly_currency)))
  WHERE (query_scopes.backend_pid = pg_backend_pid());


CREATE VIEW countersign_scoped.incidents WITH (security_barrier='true') AS
 SELECT incidents.id,
    incidents.title,
    incidents.started_at,
    incidents.ended_at
   FROM countersign.incidents;


CREATE VIEW countersign_scoped.source_rows WITH (security_barrier='true') AS
 SELECT source_rows.table_name,
    (cells.value - ARRAY( SELECT split_part(name.name, '.'::text, 2) AS split_part
           FROM unnest(query_scopes.hidden) name(name)
          WHERE (split_part(name.name, '.'::text, 1) = source_rows.table_name))) AS cells
   FROM (countersign.query_scopes
     JOIN countersign.source_rows USING (customer_id)),
    LATERAL jsonb_array_elements(source_rows.rows) cells(value)
  WHERE (query_scopes.backend_pid = pg_backend_pid());


CREATE VIEW countersign_scoped.tickets WITH (security_barrier='true') AS
 SELECT t.id,
    t.customer_id,
        CASE
            WHEN ('tickets.subject'::text <> ALL (query_scopes.hidden)) THEN t.subject
            ELSE NULL::text
        END AS subject,
        CASE
            WHEN ('tickets.body'::text <> ALL (query_scopes.hidden)) THEN t.body
            ELSE NULL::text
        END AS body,
    t.status,
    t.opened_at
   FROM (countersign.query_scopes
     JOIN countersign.past_tickets t USING (customer_id))
  WHERE (query_scopes.backend_pid = pg_backend_pid());


ALTER TABLE ONLY countersign.procrastinate_events ALTER COLUMN id SET DEFAULT nextval('countersign.procrastinate_events_id_seq'::regclass);


ALTER TABLE ONLY countersign.procrastinate_jobs ALTER COLUMN id SET DEFAULT nextval('countersign.procrastinate_jobs_id_seq'::regclass);


ALTER TABLE ONLY countersign.procrastinate_periodic_defers ALTER COLUMN id SET DEFAULT nextval('countersign.procrastinate_periodic_defers_id_seq'::regclass);


INSERT INTO countersign.actions OVERRIDING SYSTEM VALUE VALUES
	('999829e0-3462-4ce5-b7e8-280ef8b30886', 1, '90116f3b-75da-4451-a6bd-cfce439728da', 'bcff5343-6d49-46be-ae38-b7aa77566764', 'refunded-locally', 'done', 'refund', 4000, 'USD', 'refunded-locally-again', NULL, NULL, 'Refund of charge refunded-locally-again', '{"plan": "studio", "status": "active", "monthly_amount": null}', 'cs_999829e034624ce5b7e8', NULL, '2017-01-02 08:45:32.590646+00', '2017-01-02 08:45:32.590646+00', '2017-01-02 08:45:32.633134+00', DEFAULT, '2017-01-02 08:45:32.630911+00', NULL, 'ledger', NULL, 3, 0, 0, false, false, false, NULL, 'done'),
	('904b9ef3-d7a3-4d05-af8c-eeb28c9cb5b3', 2, '7234e168-6897-486b-9a8f-172b53a2ac13', '5375cf48-115c-42b9-87a1-9e35e93a39dd', 'credited-locally', 'done', 'credit', 2000, 'USD', NULL, 'INC-1', NULL, 'Outage credit for incident INC-1', '{"plan": "studio", "status": "active", "monthly_amount": null}', 'cs_904b9ef3d7a34d05af8c', NULL, '2017-01-02 08:45:32.704347+00', '2017-01-02 08:45:32.704347+00', '2017-01-02 08:45:32.733292+00', DEFAULT, '2017-01-02 08:45:32.73198+00', NULL, 'ledger', NULL, 6, 0, 0, false, false, false, NULL, 'done'),
	('35c72fe0-9fd3-469e-aa1c-7dfff054d538', 3, 'bcce70eb-2f09-4ae6-b575-656bb4e66ac2', 'afbfb3c2-ace1-4cc0-a690-22fd456dcead', 'upgraded-locally', 'done', 'tier_change', NULL, NULL, NULL, NULL, NULL, 'Goodwill credit', '{"plan": "studio", "status": "active", "monthly_amount": null}', NULL, NULL, '2017-01-02 08:45:32.798535+00', '2017-01-02 08:45:32.798535+00', '2017-01-02 08:45:32.825354+00', DEFAULT, '2017-01-02 08:45:32.824064+00', NULL, 'ledger', NULL, 9, 0, 0, false, false, false, NULL, 'done'),
	('999738af-f408-43eb-a07a-4f7c3a21d216', 4, '7278953c-324e-43c5-b976-c908a9d70c16', '8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 'refunded', 'done', 'refund', 4000, 'USD', 'refunded-again', NULL, NULL, 'Refund of charge refunded-again', '{"plan": "studio", "status": "active", "monthly_amount": null}', 'op-1', NULL, '2017-01-02 08:45:37.729892+00', '2017-01-02 08:45:37.729892+00', '2017-01-02 08:45:37.868577+00', DEFAULT, '2017-01-02 08:45:37.82852+00', NULL, 'webhook', '{"id": "999738af-f408-43eb-a07a-4f7c3a21d216", "kind": "refund", "after": {"plan": "studio", "status": "active", "monthly_amount": null}, "amount": {"minor": 4000, "currency": "USD"}, "before": {"plan": "studio", "status": "active", "monthly_amount": null}, "charge_id": "refunded-again", "ticket_id": "8143434f-8bb8-49dc-bb7b-9dbba99cf83e", "customer_id": "refunded", "description": "Refund of charge refunded-again", "incident_id": null, "charge_reference": null, "customer_reference": null}', 23, 1, 0, false, false, false, '2017-01-02 08:46:07.868577+00', 'done'),
	('6516411c-33f0-4a95-a3b0-4896d14a2c6f', 5, '02611710-c658-4987-be8d-0b190ad40dd4', '76a4a457-7709-4c3f-91c3-ecac8f7efbd8', 'task', 'sent', 'suspend', NULL, NULL, NULL, NULL, NULL, 'Goodwill credit', '{"plan": "studio", "status": "active", "monthly_amount": null}', NULL, NULL, '2017-01-02 08:45:38.028575+00', '2017-01-02 08:45:38.028575+00', NULL, DEFAULT, '2017-01-02 08:45:38.105045+00', NULL, 'manual', '{"id": "6516411c-33f0-4a95-a3b0-4896d14a2c6f", "kind": "suspend", "after": {"plan": "studio", "status": "suspended", "monthly_amount": null}, "amount": null, "before": {"plan": "studio", "status": "active", "monthly_amount": null}, "charge_id": null, "ticket_id": "76a4a457-7709-4c3f-91c3-ecac8f7efbd8", "customer_id": "task", "description": "Goodwill credit", "incident_id": null, "charge_reference": null, "customer_reference": null}', 26, 0, 0, false, true, false, '2017-01-02 08:46:08.117433+00', 'task'),
	('d6907d89-291a-4449-91ea-47b2e6730027', 8, 'e73f6561-e007-4b90-9882-2730188833d4', '3baf7507-a5dd-49e1-8e78-890d85dc315b', 'held', 'approved', 'refund', 4000, 'USD', 'held-again', NULL, NULL, 'Refund of charge held-again', '{"plan": "studio", "status": "active", "monthly_amount": null}', NULL, NULL, '2017-01-02 08:45:38.716845+00', '2017-01-02 08:45:38.716845+00', NULL, DEFAULT, NULL, 'stopped', NULL, NULL, NULL, 0, 0, false, false, false, NULL, NULL),
	('7441796b-5de1-4962-b5b6-da1390cd28df', 6, '53fa9370-b5e4-4029-9a0d-8f0e2a0f4a83', '8b8e5ab6-7f2b-4928-baad-c1621cd688db', 'sent', 'sent', 'refund', 4000, 'USD', 'sent-again', NULL, NULL, 'Refund of charge sent-again', '{"plan": "studio", "status": "active", "monthly_amount": null}', NULL, 'The backend answered 404.', '2017-01-02 08:45:38.261957+00', '2017-01-02 08:45:38.261957+00', NULL, DEFAULT, '2017-01-02 08:45:38.330519+00', NULL, 'webhook', '{"id": "7441796b-5de1-4962-b5b6-da1390cd28df", "kind": "refund", "after": {"plan": "studio", "status": "active", "monthly_amount": null}, "amount": {"minor": 4000, "currency": "USD"}, "before": {"plan": "studio", "status": "active", "monthly_amount": null}, "charge_id": "sent-again", "ticket_id": "8b8e5ab6-7f2b-4928-baad-c1621cd688db", "customer_id": "sent", "description": "Refund of charge sent-again", "incident_id": null, "charge_reference": null, "customer_reference": null}', 28, 1, 1, false, false, false, '2017-01-02 08:45:39.358057+00', NULL),
	('df1046be-5e2e-4c55-b7fc-e8cbe6e6285d', 7, '066d0d58-af99-45d6-ac80-e3c87976c6df', '555ca143-483e-4f59-bfdb-f0c3ab287bbb', 'unconfirmed', 'unknown', 'refund', 4000, 'USD', 'unconfirmed-again', NULL, NULL, 'Refund of charge unconfirmed-again', '{"plan": "studio", "status": "active", "monthly_amount": null}', NULL, 'The backend was asked. It gave no answer.', '2017-01-02 08:45:38.473774+00', '2017-01-02 08:45:38.473774+00', NULL, DEFAULT, '2017-01-02 08:45:38.541841+00', NULL, 'webhook', '{"id": "df1046be-5e2e-4c55-b7fc-e8cbe6e6285d", "kind": "refund", "after": {"plan": "studio", "status": "active", "monthly_amount": null}, "amount": {"minor": 4000, "currency": "USD"}, "before": {"plan": "studio", "status": "active", "monthly_amount": null}, "charge_id": "unconfirmed-again", "ticket_id": "555ca143-483e-4f59-bfdb-f0c3ab287bbb", "customer_id": "unconfirmed", "description": "Refund of charge unconfirmed-again", "incident_id": null, "charge_reference": null, "customer_reference": null}', 30, 1, 0, false, false, false, '2017-01-02 08:45:39.561767+00', NULL);


INSERT INTO countersign.api_keys VALUES
	('key_25207e5dd6f65092', 'Website', 'viewer', '\x59133c8b1ffb4306812aadcb5043b3d7485a0ca007ea35c703fdc12fac27c48a', '2017-01-02 08:45:31.451378+00', NULL);


INSERT INTO countersign.approvals OVERRIDING SYSTEM VALUE VALUES
	(1, '90116f3b-75da-4451-a6bd-cfce439728da', 'per_8da0a13cb172360c', 'approve', 4000, 'Thank you for writing to us.

The charge of 40.00 USD on 29 December 2026 (Studio plan) is a duplicate. We are sorry for the trouble.', false, true, NULL, '2017-01-02 08:45:32.590646+00'),
	(2, '7234e168-6897-486b-9a8f-172b53a2ac13', 'per_8da0a13cb172360c', 'approve', 2000, 'Thank you for writing to us.

We are sorry about the outage.', false, true, NULL, '2017-01-02 08:45:32.704347+00'),
	(3, 'bcce70eb-2f09-4ae6-b575-656bb4e66ac2', 'per_8da0a13cb172360c', 'approve', NULL, 'Thank you for writing to us.', false, true, NULL, '2017-01-02 08:45:32.798535+00'),
	(4, '926730ef-f676-40bc-b4b3-7b50d0145016', 'per_8da0a13cb172360c', 'deny', NULL, 'Thank you for writing to us. We have looked into your request. We are not able to go ahead with it, and nothing on your account has changed.', false, true, 'The second charge is for a second workspace.', '2017-01-02 08:45:32.881484+00'),
	(5, '0e9f0480-86c5-4efe-b3bb-b3e5d06f2f57', 'per_8da0a13cb172360c', 'approve', 30000, 'Thank you for writing to us. We have looked into your request.', true, false, NULL, '2017-01-02 08:45:33.008473+00'),
	(6, '7278953c-324e-43c5-b976-c908a9d70c16', 'owner', 'approve', 4000, 'Thank you for writing to us.

The charge of 40.00 USD on 29 December 2026 (Studio plan) is a duplicate. We are sorry for the trouble.', false, true, NULL, '2017-01-02 08:45:37.729892+00'),
	(7, '02611710-c658-4987-be8d-0b190ad40dd4', 'owner', 'approve', NULL, 'Thank you for writing to us.', false, true, NULL, '2017-01-02 08:45:38.028575+00'),
	(8, '53fa9370-b5e4-4029-9a0d-8f0e2a0f4a83', 'owner', 'approve', 4000, 'Thank you for writing to us.

The charge of 40.00 USD on 29 December 2026 (Studio plan) is a duplicate. We are sorry for the trouble.', false, true, NULL, '2017-01-02 08:45:38.261957+00'),
	(9, '066d0d58-af99-45d6-ac80-e3c87976c6df', 'owner', 'approve', 4000, 'Thank you for writing to us.

The charge of 40.00 USD on 29 December 2026 (Studio plan) is a duplicate. We are sorry for the trouble.', false, true, NULL, '2017-01-02 08:45:38.473774+00'),
	(10, 'e73f6561-e007-4b90-9882-2730188833d4', 'owner', 'approve', 4000, 'Thank you for writing to us.

The charge of 40.00 USD on 29 December 2026 (Studio plan) is a duplicate. We are sorry for the trouble.', false, true, NULL, '2017-01-02 08:45:38.716845+00');


INSERT INTO countersign.audit VALUES
	(1, '2026-12-31 08:45:31.223389+00', 'system', 'policy.accepted', NULL, '{"digest": "3dbb055e1cd2d2bd9d40b76c848f81efffe53b1d9ab6f6d5924f13d05d2f29b7", "version": 1}', '\xaaf7db3cdf4e320dc897b2e8849783308e39fa851d46a161e52ec1e0ac39f162'),
	(2, '2026-12-31 08:45:31.455609+00', 'owner', 'key.created', NULL, '{"role": "viewer", "key_id": "key_25207e5dd6f65092"}', '\xdf4bac4158963ca3ec3b09e19f1fae0cd1c81f900b8a4aeb26ff7badaaf15d0d'),
	(3, '2026-12-31 08:45:31.4643+00', 'owner', 'person.invited', NULL, '{"role": "lead", "person_id": "per_8da0a13cb172360c"}', '\xdc45cd64e5df45c8778db2444bab37060657a9d5091e6a6850a763ff5b61258c'),
	(4, '2026-12-31 08:45:31.585747+00', 'per_8da0a13cb172360c', 'session.started', NULL, '{"method": "link"}', '\x1bfc2f35c619ec0abc71c4e18363f8839f8684784434ca97c5917b0261ba96fd'),
	(5, '2026-12-31 08:45:32.607194+00', 'per_8da0a13cb172360c', 'proposal.approved', 'bcff5343-6d49-46be-ae38-b7aa77566764', '{"final": true, "proof": "verified", "action": "refund", "amount": "40.00", "edited": false, "currency": "USD", "in_batch": false, "charge_id": "refunded-locally-again", "overridden": false, "approval_id": 1, "customer_id": "refunded-locally", "proposal_id": "90116f3b-75da-4451-a6bd-cfce439728da", "reply_digest": "3d725e7dbe169d554767329da097bdc7a4e08c1b63d5e3ec393b950487d5363d", "policy_version": 1}', '\x8c9ed09b59044701ae9087cf0d742bc30856be5ba4dfa1bf6773109ac08cbd9b'),
	(6, '2026-12-31 08:45:32.638014+00', 'system', 'action.done', 'bcff5343-6d49-46be-ae38-b7aa77566764', '{"action": "refund", "amount": "40.00", "currency": "USD", "executor": "ledger", "action_id": "999829e0-3462-4ce5-b7e8-280ef8b30886", "charge_id": "refunded-locally-again", "reference": "cs_999829e034624ce5b7e8", "customer_id": "refunded-locally", "proposal_id": "90116f3b-75da-4451-a6bd-cfce439728da"}', '\x001a61bf28c568cfbf0b4871bcb6678e25067ea9081c49a96503f31aeda91bb4'),
	(7, '2026-12-31 08:45:32.714266+00', 'per_8da0a13cb172360c', 'proposal.approved', '5375cf48-115c-42b9-87a1-9e35e93a39dd', '{"final": true, "proof": "verified", "action": "credit", "amount": "20.00", "edited": false, "currency": "USD", "in_batch": false, "overridden": false, "approval_id": 2, "customer_id": "credited-locally", "incident_id": "INC-1", "proposal_id": "7234e168-6897-486b-9a8f-172b53a2ac13", "reply_digest": "e51b18f934d70fa361f562ab70675b6c8542a7b35c89836a93e9032f28dff0f7", "policy_version": 1}', '\xad932e2bf8f3d70f1738da1a400be239fe34fe71a4a55c3143c81ca12f1a6df1'),
	(8, '2026-12-31 08:45:32.737283+00', 'system', 'action.done', '5375cf48-115c-42b9-87a1-9e35e93a39dd', '{"action": "credit", "amount": "20.00", "currency": "USD", "executor": "ledger", "action_id": "904b9ef3-d7a3-4d05-af8c-eeb28c9cb5b3", "reference": "cs_904b9ef3d7a34d05af8c", "customer_id": "credited-locally", "incident_id": "INC-1", "proposal_id": "7234e168-6897-486b-9a8f-172b53a2ac13"}', '\xc4cc2fc2b295f72c2cfe7e968d59142f703434a4cd28136e8a23851aa7b4dd36'),
	(9, '2026-12-31 08:45:32.806064+00', 'per_8da0a13cb172360c', 'proposal.approved', 'afbfb3c2-ace1-4cc0-a690-22fd456dcead', '{"plan": "agency", "final": true, "proof": "verified", "action": "tier_change", "edited": false, "in_batch": false, "overridden": false, "approval_id": 3, "customer_id": "upgraded-locally", "proposal_id": "bcce70eb-2f09-4ae6-b575-656bb4e66ac2", "reply_digest": "4ff81ac36d33ad5aaa275f6ad478dc0342ebe3e0c61cbc9005b1b0ea1446b107", "policy_version": 1}', '\xc8bf1a7d13e43db7c10a9990fec128aa6c6520a85d97a8e6ae282787fbd1db5f'),
	(10, '2026-12-31 08:45:32.829713+00', 'system', 'action.done', 'afbfb3c2-ace1-4cc0-a690-22fd456dcead', '{"plan": "agency", "action": "tier_change", "executor": "ledger", "action_id": "35c72fe0-9fd3-469e-aa1c-7dfff054d538", "customer_id": "upgraded-locally", "proposal_id": "bcce70eb-2f09-4ae6-b575-656bb4e66ac2"}', '\x65ee1e6041c67235447ffb7c51958e6235583fb27e2cc73607a51eb50cf10e4c'),
	(11, '2026-12-31 08:45:32.887353+00', 'per_8da0a13cb172360c', 'proposal.denied', 'a1ddd804-6766-4237-a6da-a31db721d135', '{"action": "refund", "amount": "40.00", "currency": "USD", "charge_id": "denied-again", "approval_id": 4, "customer_id": "denied", "note_digest": "71775534ea2dede426b29211d4b44593e223ba021c966809f10ec1369e62b07a", "proposal_id": "926730ef-f676-40bc-b4b3-7b50d0145016"}', '\x8917a493cc74d06792bcccab370b3054cc0737f9b884a5aaaa82260775affcad'),
	(12, '2026-12-31 08:45:33.014376+00', 'per_8da0a13cb172360c', 'proposal.approved', '0ac13a6b-40d0-4f34-85e0-8abb0c4dee83', '{"final": false, "proof": "verified", "action": "refund", "amount": "300.00", "edited": true, "currency": "USD", "in_batch": false, "charge_id": "half-signed-again", "overridden": false, "approval_id": 5, "customer_id": "half-signed", "proposal_id": "0e9f0480-86c5-4efe-b3bb-b3e5d06f2f57", "reply_digest": "65fae4d3841f7ca82665c65fdb7b1990c6fd5fee931d6d4b94b7bbd8c940adbf", "policy_version": 1}', '\xae5434bea44d37956409f1be97c5a9350725502ef0b76acc33e72f1b8ad0e6e4'),
	(13, '2026-12-31 08:45:33.702533+00', 'owner', 'policy.accepted', NULL, '{"digest": "079005541b0978eb0795a36f0b0b9108ff36fce2b046cb8fe5889840f87fb895", "version": 2}', '\xd8e986e63fa0421632b98fdf6a70eaf685ae8f8ef1089962869e4dcb0de44ae5'),
	(14, '2026-12-31 08:45:33.715609+00', 'owner', 'modes.changed', NULL, '{"review": false}', '\x6917266315b9d3ea47fcd835d4d71dc7fa6ba7008d120b1c4ad6d920b2af1586'),
	(15, '2026-12-31 08:45:37.761976+00', 'owner', 'proposal.approved', '8143434f-8bb8-49dc-bb7b-9dbba99cf83e', '{"final": true, "proof": "verified", "action": "refund", "amount": "40.00", "edited": false, "currency": "USD", "in_batch": false, "charge_id": "refunded-again", "overridden": false, "approval_id": 6, "customer_id": "refunded", "proposal_id": "7278953c-324e-43c5-b976-c908a9d70c16", "reply_digest": "e474ff749154cb8cc7fd0e2312299ab8c77d4ca974300ba8680b23d17f57b3b0", "policy_version": 2}', '\x4f4e7dccf0b70f17666081dc2df183359f4dd40f5d5efdc6799ff166e9156bf0'),
	(16, '2026-12-31 08:45:37.832976+00', 'system', 'action.sent', '8143434f-8bb8-49dc-bb7b-9dbba99cf83e', '{"executor": "webhook", "action_id": "999738af-f408-43eb-a07a-4f7c3a21d216"}', '\xdf4c6ca71eeb43b41942ee42e0693626d25c1ab62181d10375d2375e57e04238'),
	(17, '2026-12-31 08:45:37.889015+00', 'system', 'action.done', '8143434f-8bb8-49dc-bb7b-9dbba99cf83e', '{"action": "refund", "amount": "40.00", "currency": "USD", "executor": "webhook", "action_id": "999738af-f408-43eb-a07a-4f7c3a21d216", "charge_id": "refunded-again", "reference": "op-1", "customer_id": "refunded", "proposal_id": "7278953c-324e-43c5-b976-c908a9d70c16"}', '\x3b496bc1fd4fc87b55c65277260e85a4222344c015ac0b55c12b578216451917'),
	(18, '2026-12-31 08:45:38.04928+00', 'owner', 'proposal.approved', '76a4a457-7709-4c3f-91c3-ecac8f7efbd8', '{"final": true, "proof": "verified", "action": "suspend", "edited": false, "in_batch": false, "overridden": false, "approval_id": 7, "customer_id": "task", "proposal_id": "02611710-c658-4987-be8d-0b190ad40dd4", "reply_digest": "08e6dd84672778691ff65b2c905b3727224f7ab831c13e4cbfe2319423b0d3f0", "policy_version": 2}', '\x2b597fd92c093252ca37b390f2655500dcb8eff42247ea3d02de9376d4c95aa0'),
	(19, '2026-12-31 08:45:38.109704+00', 'system', 'action.sent', '76a4a457-7709-4c3f-91c3-ecac8f7efbd8', '{"executor": "manual", "action_id": "6516411c-33f0-4a95-a3b0-4896d14a2c6f"}', '\x17b7b83d09d4d27bd46bbfdd7c548808a295c06375f151001f78de7ba1e51c66'),
	(20, '2026-12-31 08:45:38.284686+00', 'owner', 'proposal.approved', '8b8e5ab6-7f2b-4928-baad-c1621cd688db', '{"final": true, "proof": "verified", "action": "refund", "amount": "40.00", "edited": false, "currency": "USD", "in_batch": false, "charge_id": "sent-again", "overridden": false, "approval_id": 8, "customer_id": "sent", "proposal_id": "53fa9370-b5e4-4029-9a0d-8f0e2a0f4a83", "reply_digest": "72c9f0505eecd7e841dc1de549df15948bd106988b92ec550215e5ffc56e0f76", "policy_version": 2}', '\x009b7374531a06ee4794fb9db810527cf843d23df8f6c99d382424ae7037a0b3'),
	(21, '2026-12-31 08:45:38.332325+00', 'system', 'action.sent', '8b8e5ab6-7f2b-4928-baad-c1621cd688db', '{"executor": "webhook", "action_id": "7441796b-5de1-4962-b5b6-da1390cd28df"}', '\x76d2731349485e9c13c8e0bfd6968e155e7a65c2f7aba08f0c98bc7dcf9e0066'),
	(22, '2026-12-31 08:45:38.497418+00', 'owner', 'proposal.approved', '555ca143-483e-4f59-bfdb-f0c3ab287bbb', '{"final": true, "proof": "verified", "action": "refund", "amount": "40.00", "edited": false, "currency": "USD", "in_batch": false, "charge_id": "unconfirmed-again", "overridden": false, "approval_id": 9, "customer_id": "unconfirmed", "proposal_id": "066d0d58-af99-45d6-ac80-e3c87976c6df", "reply_digest": "19285257768b91ee555d6c0426cb8ac018a41a0b6420a033a0f322f54320ec96", "policy_version": 2}', '\x49e36d8af7f7a0ee91fcd279b0c068e3cb85765483ee4cb72e3d862e1f0ca134'),
	(23, '2026-12-31 08:45:38.544683+00', 'system', 'action.sent', '555ca143-483e-4f59-bfdb-f0c3ab287bbb', '{"executor": "webhook", "action_id": "df1046be-5e2e-4c55-b7fc-e8cbe6e6285d"}', '\xeab1bed8ef2b3b17639371491b734ff6aeb696e8759714f3735e3fb1e8d95aba'),
	(25, '2026-12-31 08:45:38.598904+00', 'owner', 'execution.stopped', NULL, '{}', '\x6f3a757eaba553ec274172591fca315c657f55bb57a084bdb907564d5cfd98b1'),
	(24, '2026-12-31 08:45:38.575363+00', 'system', 'action.unknown', '555ca143-483e-4f59-bfdb-f0c3ab287bbb', '{"action": "refund", "amount": "40.00", "currency": "USD", "executor": "webhook", "action_id": "df1046be-5e2e-4c55-b7fc-e8cbe6e6285d", "charge_id": "unconfirmed-again", "customer_id": "unconfirmed", "proposal_id": "066d0d58-af99-45d6-ac80-e3c87976c6df"}', '\x00aab484707c2d1b36662adacfbef2399461732e6a6ba47ddf22d08517f4bb26'),
	(26, '2026-12-31 08:45:38.741+00', 'owner', 'proposal.approved', '3baf7507-a5dd-49e1-8e78-890d85dc315b', '{"final": true, "proof": "verified", "action": "refund", "amount": "40.00", "edited": false, "currency": "USD", "in_batch": false, "charge_id": "held-again", "overridden": false, "approval_id": 10, "customer_id": "held", "proposal_id": "e73f6561-e007-4b90-9882-2730188833d4", "reply_digest": "691356b718dc5d1855a9aaaae5c32236bc026f369b29b6b0d19cbebb319e86fc", "policy_version": 2}', '\xfec243c1fd86d4fd8d06c6c366be7cd73419582246048656b542deb4f1c12d34');


INSERT INTO countersign.billing OVERRIDING SYSTEM VALUE VALUES
	('bystander-1', 1, 'bystander', 'charge', 'completed', 4000, 'USD', 'Canary plan', '2016-12-31 08:45:31.193559+00', NULL, NULL, NULL, NULL),
	('refunded-locally-first', 2, 'refunded-locally', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-30 08:45:31.593933+00', NULL, NULL, NULL, NULL),
	('refunded-locally-again', 3, 'refunded-locally', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-31 08:45:31.594808+00', NULL, NULL, NULL, NULL),
	('cs_999829e034624ce5b7e8', 4, 'refunded-locally', 'refund', 'completed', 4000, 'USD', 'Refund of charge refunded-locally-again', '2017-01-02 08:45:32.633134+00', 'refunded-locally-again', '999829e0-3462-4ce5-b7e8-280ef8b30886', NULL, NULL),
	('credited-locally-first', 5, 'credited-locally', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-30 08:45:32.655749+00', NULL, NULL, NULL, NULL),
	('credited-locally-again', 6, 'credited-locally', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-31 08:45:32.656088+00', NULL, NULL, NULL, NULL),
	('cs_904b9ef3d7a34d05af8c', 7, 'credited-locally', 'credit', 'completed', 2000, 'USD', 'Outage credit for incident INC-1', '2017-01-02 08:45:32.733292+00', NULL, '904b9ef3-d7a3-4d05-af8c-eeb28c9cb5b3', NULL, NULL),
	('upgraded-locally-first', 8, 'upgraded-locally', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-30 08:45:32.753343+00', NULL, NULL, NULL, NULL),
	('upgraded-locally-again', 9, 'upgraded-locally', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-31 08:45:32.753753+00', NULL, NULL, NULL, NULL),
	('denied-first', 10, 'denied', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-30 08:45:32.844069+00', NULL, NULL, NULL, NULL),
	('denied-again', 11, 'denied', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-31 08:45:32.844337+00', NULL, NULL, NULL, NULL),
	('waiting-first', 12, 'waiting', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-30 08:45:32.898479+00', NULL, NULL, NULL, NULL),
	('waiting-again', 13, 'waiting', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-31 08:45:32.898828+00', NULL, NULL, NULL, NULL),
	('waiting-in-euros-first', 14, 'waiting-in-euros', 'charge', 'completed', 4000, 'EUR', 'Studio plan', '2016-12-30 08:45:32.935089+00', NULL, NULL, NULL, NULL),
	('waiting-in-euros-again', 15, 'waiting-in-euros', 'charge', 'completed', 4000, 'EUR', 'Studio plan', '2016-12-31 08:45:32.935351+00', NULL, NULL, NULL, NULL),
	('half-signed-first', 16, 'half-signed', 'charge', 'completed', 40000, 'USD', 'Studio plan', '2016-12-30 08:45:32.971466+00', NULL, NULL, NULL, NULL),
	('half-signed-again', 17, 'half-signed', 'charge', 'completed', 40000, 'USD', 'Studio plan', '2016-12-31 08:45:32.971785+00', NULL, NULL, NULL, NULL),
	('namesake-1-first', 18, 'namesake-1', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-30 08:45:33.02062+00', NULL, NULL, NULL, NULL),
	('namesake-1-again', 19, 'namesake-1', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-31 08:45:33.02085+00', NULL, NULL, NULL, NULL),
	('namesake-2-first', 20, 'namesake-2', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-30 08:45:33.02174+00', NULL, NULL, NULL, NULL),
	('namesake-2-again', 21, 'namesake-2', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-31 08:45:33.021911+00', NULL, NULL, NULL, NULL),
	('refunded-first', 22, 'refunded', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-30 08:45:37.622756+00', NULL, NULL, NULL, NULL),
	('refunded-again', 23, 'refunded', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-31 08:45:37.628562+00', NULL, NULL, NULL, NULL),
	('cs_999738aff40843eba07a', 24, 'refunded', 'refund', 'completed', 4000, 'USD', 'Refund of charge refunded-again', '2017-01-02 08:45:37.868577+00', 'refunded-again', '999738af-f408-43eb-a07a-4f7c3a21d216', 'op-1', NULL),
	('task-first', 25, 'task', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-30 08:45:37.929427+00', NULL, NULL, NULL, NULL),
	('task-again', 26, 'task', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-31 08:45:37.929889+00', NULL, NULL, NULL, NULL),
	('sent-first', 27, 'sent', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-30 08:45:38.161532+00', NULL, NULL, NULL, NULL),
	('sent-again', 28, 'sent', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-31 08:45:38.164772+00', NULL, NULL, NULL, NULL),
	('unconfirmed-first', 29, 'unconfirmed', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-30 08:45:38.382278+00', NULL, NULL, NULL, NULL),
	('unconfirmed-again', 30, 'unconfirmed', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-31 08:45:38.384795+00', NULL, NULL, NULL, NULL),
	('held-first', 31, 'held', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-30 08:45:38.612759+00', NULL, NULL, NULL, NULL),
	('held-again', 32, 'held', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-31 08:45:38.61306+00', NULL, NULL, NULL, NULL);


INSERT INTO countersign.checkpoint_blobs VALUES
	('dc5a000d-0a3a-4e39-9a86-142bb365c98c', '', 'verdict', '00000000000000000000000000000011.0.33010139145876516', 'msgpack', '\x82ab70726f706f73616c5f6964d92437323738393533632d333234652d343363352d623937362d633930386139643730633136a963617272795f6f7574c3'),
	('58f8ca11-7df6-4463-9301-77ef4a848285', '', 'verdict', '00000000000000000000000000000011.0.040339005259807936', 'msgpack', '\x82ab70726f706f73616c5f6964d92430323631313731302d633635382d343938372d626538642d306231393061643430646434a963617272795f6f7574c3'),
	('409fc92f-f02b-48bc-b705-6fbc54638805', '', 'verdict', '00000000000000000000000000000011.0.020297932180027956', 'msgpack', '\x82ab70726f706f73616c5f6964d92435336661393337302d623565342d343032392d396130642d386630653261306634613833a963617272795f6f7574c3'),
	('51f10de0-2b66-4440-9987-08a0cfeea61a', '', 'verdict', '00000000000000000000000000000011.0.3018786909358284', 'msgpack', '\x82ab70726f706f73616c5f6964d92430363664306435382d616639392d343564362d616338302d653363383739373663366466a963617272795f6f7574c3'),
	('10bb36d7-9c0a-432a-8e2f-26f01d3e110d', '', 'verdict', '00000000000000000000000000000011.0.8968487486434051', 'msgpack', '\x82ab70726f706f73616c5f6964d92465373366363536312d653030372d346239302d393838322d323733303138383833336434a963617272795f6f7574c3');


INSERT INTO countersign.checkpoint_migrations VALUES
	(0),
	(1),
	(2),
	(3),
	(4),
	(5),
	(6),
	(7),
	(8),
	(9);


INSERT INTO countersign.checkpoint_writes VALUES
	('6d050e41-fcdc-4d3c-af39-1fda71fc73e4', '', '1f204f68-a376-6f0e-8008-721e37b93592', '35b896e9-0943-5be7-53e1-a2a401f8a04d', -3, '__interrupt__', 'msgpack', '\x91c7860293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756581a672756e5f6964d92436643035306534312d666364632d346433632d616633392d316664613731666337336534a26964d9206336636135626330616562363838353261636130396637396461393436343331af726573706f6e73655f736368656d61c0', '~__pregel_pull, gate'),
	('9a6a7116-40d5-46de-bd42-4c83d5a151ad', '', '1f204f68-a3d0-688f-8008-5ccc5f3fbc06', '74115733-5a32-abfa-4c93-bda483a496fa', -3, '__interrupt__', 'msgpack', '\x91c7860293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756581a672756e5f6964d92439613661373131362d343064352d343664652d626434322d346338336435613135316164a26964d9206339643232636663313430656466393664646565656136633862386330646231af726573706f6e73655f736368656d61c0', '~__pregel_pull, gate'),
	('027c0f1f-00a7-43ef-900f-c6df34a07e24', '', '1f204f68-a424-6f8e-8008-cfd804209719', '7e0e7e4b-1c36-d8f4-bae3-f9851900b0c8', -3, '__interrupt__', 'msgpack', '\x91c7860293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756581a672756e5f6964d92430323763306631662d303061372d343365662d393030662d633664663334613037653234a26964d9203366616365333930353861323562623230656163303438316533653039363637af726573706f6e73655f736368656d61c0', '~__pregel_pull, gate'),
	('dc5a000d-0a3a-4e39-9a86-142bb365c98c', '', '1f204f68-d106-6dd5-8008-83a005e4b367', 'cc20e29e-2e7c-cad1-cbfc-1fdb0880d8d7', -3, '__interrupt__', 'msgpack', '\x91c7860293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756581a672756e5f6964d92464633561303030642d306133612d346533392d396138362d313432626233363563393863a26964d9203834313735336230386438636166643038656261393134336663356533386435af726573706f6e73655f736368656d61c0', '~__pregel_pull, gate'),
	('58f8ca11-7df6-4463-9301-77ef4a848285', '', '1f204f68-d3ce-6f63-8008-130abd5bb688', '9ba3e014-c3bf-828d-aa43-d9e91b5102eb', -3, '__interrupt__', 'msgpack', '\x91c7860293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756581a672756e5f6964d92435386638636131312d376466362d343436332d393330312d373765663461383438323835a26964d9203131613731326662643565303136393766363436386334633437663461346262af726573706f6e73655f736368656d61c0', '~__pregel_pull, gate'),
	('409fc92f-f02b-48bc-b705-6fbc54638805', '', '1f204f68-d61e-6062-8008-6197f9186e9c', '4879dce4-8802-8bc8-9320-a1a274f3dcdf', -3, '__interrupt__', 'msgpack', '\x91c7860293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756581a672756e5f6964d92434303966633932662d663032622d343862632d623730352d366662633534363338383035a26964d9206262353664633061623031646366653064333165383332343865666561353533af726573706f6e73655f736368656d61c0', '~__pregel_pull, gate'),
	('51f10de0-2b66-4440-9987-08a0cfeea61a', '', '1f204f68-d823-6a0f-8008-d732bf4784a9', '764e2eb6-3845-96d1-615d-0d6be99b8830', -3, '__interrupt__', 'msgpack', '\x91c7860293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756581a672756e5f6964d92435316631306465302d326236362d343434302d393938372d303861306366656561363161a26964d9203539313931376263396164363935333761333332633934333937613261373434af726573706f6e73655f736368656d61c0', '~__pregel_pull, gate'),
	('10bb36d7-9c0a-432a-8e2f-26f01d3e110d', '', '1f204f68-da66-664c-8008-23cb2b9c71fd', '56b019dc-eb45-fc11-f640-8303e17ce533', -3, '__interrupt__', 'msgpack', '\x91c7860293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756581a672756e5f6964d92431306262333664372d396330612d343332612d386532662d323666303164336531313064a26964d9206534313466316533383265396463393039336533373839613834323035626130af726573706f6e73655f736368656d61c0', '~__pregel_pull, gate');


INSERT INTO countersign.checkpoints VALUES
	('6d050e41-fcdc-4d3c-af39-1fda71fc73e4', '', '1f204f68-a376-6f0e-8008-721e37b93592', NULL, NULL, '{"v": 4, "id": "1f204f68-a376-6f0e-8008-721e37b93592", "ts": "2026-12-31T08:45:32.926565+00:00", "versions_seen": {"intake": {"branch:to:intake": "00000000000000000000000000000002.0.38459623879116234"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.1136268504138569"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.7816515172102736"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.06472041126906491"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.36601074349421536"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.9340513821018773"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.8741858433532333"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.5387681438459503"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.8451733473370605"}}, "channel_values": {"run_id": "6d050e41-fcdc-4d3c-af39-1fda71fc73e4", "branch:to:gate": null}, "channel_versions": {"sql": "00000000000000000000000000000007.0.36601074349421536", "facts": "00000000000000000000000000000006.0.5387681438459503", "flags": "00000000000000000000000000000010.0.12397213003730478", "engine": "00000000000000000000000000000010.0.12397213003730478", "run_id": "00000000000000000000000000000002.0.38459623879116234", "request": "00000000000000000000000000000006.0.5387681438459503", "attempts": "00000000000000000000000000000008.0.8451733473370605", "identity": "00000000000000000000000000000006.0.5387681438459503", "passages": "00000000000000000000000000000009.0.06472041126906491", "proposal": "00000000000000000000000000000010.0.12397213003730478", "__start__": "00000000000000000000000000000002.0.38459623879116234", "early_sql": "00000000000000000000000000000005.0.9340513821018773", "screen_notice": "00000000000000000000000000000004.0.7816515172102736", "branch:to:gate": "00000000000000000000000000000010.0.12397213003730478", "branch:to:intake": "00000000000000000000000000000003.0.1136268504138569", "branch:to:screen": "00000000000000000000000000000004.0.7816515172102736", "branch:to:triage": "00000000000000000000000000000005.0.9340513821018773", "branch:to:propose": "00000000000000000000000000000010.0.12397213003730478", "branch:to:run_sql": "00000000000000000000000000000008.0.8451733473370605", "branch:to:identify": "00000000000000000000000000000006.0.5387681438459503", "branch:to:write_sql": "00000000000000000000000000000007.0.36601074349421536", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.06472041126906491"}, "updated_channels": ["branch:to:gate", "engine", "flags", "proposal"]}', '{"step": 8, "source": "loop", "parents": {}}'),
	('9a6a7116-40d5-46de-bd42-4c83d5a151ad', '', '1f204f68-a3d0-688f-8008-5ccc5f3fbc06', NULL, NULL, '{"v": 4, "id": "1f204f68-a3d0-688f-8008-5ccc5f3fbc06", "ts": "2026-12-31T08:45:32.963262+00:00", "versions_seen": {"intake": {"branch:to:intake": "00000000000000000000000000000002.0.3404797800863347"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.5699132566779802"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.22021502967003348"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.49207127459782907"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.18261468220060695"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.2833282153658474"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.9525195845396969"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.779809868169209"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.37571583145696075"}}, "channel_values": {"run_id": "9a6a7116-40d5-46de-bd42-4c83d5a151ad", "branch:to:gate": null}, "channel_versions": {"sql": "00000000000000000000000000000007.0.18261468220060695", "facts": "00000000000000000000000000000006.0.779809868169209", "flags": "00000000000000000000000000000010.0.6890014703568864", "engine": "00000000000000000000000000000010.0.6890014703568864", "run_id": "00000000000000000000000000000002.0.3404797800863347", "request": "00000000000000000000000000000006.0.779809868169209", "attempts": "00000000000000000000000000000008.0.37571583145696075", "identity": "00000000000000000000000000000006.0.779809868169209", "passages": "00000000000000000000000000000009.0.49207127459782907", "proposal": "00000000000000000000000000000010.0.6890014703568864", "__start__": "00000000000000000000000000000002.0.3404797800863347", "early_sql": "00000000000000000000000000000005.0.2833282153658474", "screen_notice": "00000000000000000000000000000004.0.22021502967003348", "branch:to:gate": "00000000000000000000000000000010.0.6890014703568864", "branch:to:intake": "00000000000000000000000000000003.0.5699132566779802", "branch:to:screen": "00000000000000000000000000000004.0.22021502967003348", "branch:to:triage": "00000000000000000000000000000005.0.2833282153658474", "branch:to:propose": "00000000000000000000000000000010.0.6890014703568864", "branch:to:run_sql": "00000000000000000000000000000008.0.37571583145696075", "branch:to:identify": "00000000000000000000000000000006.0.779809868169209", "branch:to:write_sql": "00000000000000000000000000000007.0.18261468220060695", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.49207127459782907"}, "updated_channels": ["branch:to:gate", "engine", "flags", "proposal"]}', '{"step": 8, "source": "loop", "parents": {}}'),
	('027c0f1f-00a7-43ef-900f-c6df34a07e24', '', '1f204f68-a424-6f8e-8008-cfd804209719', NULL, NULL, '{"v": 4, "id": "1f204f68-a424-6f8e-8008-cfd804209719", "ts": "2026-12-31T08:45:32.997824+00:00", "versions_seen": {"intake": {"branch:to:intake": "00000000000000000000000000000002.0.4408574767391005"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.4544476491486521"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.758274424159219"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.9479417357731069"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.8617532123431075"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.7273891568481708"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.7878302373249797"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.09909845190269317"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.09173687962327759"}}, "channel_values": {"run_id": "027c0f1f-00a7-43ef-900f-c6df34a07e24", "branch:to:gate": null}, "channel_versions": {"sql": "00000000000000000000000000000007.0.8617532123431075", "facts": "00000000000000000000000000000006.0.09909845190269317", "flags": "00000000000000000000000000000010.0.04279360144883748", "engine": "00000000000000000000000000000010.0.04279360144883748", "run_id": "00000000000000000000000000000002.0.4408574767391005", "request": "00000000000000000000000000000006.0.09909845190269317", "attempts": "00000000000000000000000000000008.0.09173687962327759", "identity": "00000000000000000000000000000006.0.09909845190269317", "passages": "00000000000000000000000000000009.0.9479417357731069", "proposal": "00000000000000000000000000000010.0.04279360144883748", "__start__": "00000000000000000000000000000002.0.4408574767391005", "early_sql": "00000000000000000000000000000005.0.7273891568481708", "screen_notice": "00000000000000000000000000000004.0.758274424159219", "branch:to:gate": "00000000000000000000000000000010.0.04279360144883748", "branch:to:intake": "00000000000000000000000000000003.0.4544476491486521", "branch:to:screen": "00000000000000000000000000000004.0.758274424159219", "branch:to:triage": "00000000000000000000000000000005.0.7273891568481708", "branch:to:propose": "00000000000000000000000000000010.0.04279360144883748", "branch:to:run_sql": "00000000000000000000000000000008.0.09173687962327759", "branch:to:identify": "00000000000000000000000000000006.0.09909845190269317", "branch:to:write_sql": "00000000000000000000000000000007.0.8617532123431075", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.9479417357731069"}, "updated_channels": ["branch:to:gate", "engine", "flags", "proposal"]}', '{"step": 8, "source": "loop", "parents": {}}'),
	('5f8431f6-1f07-43cc-b6f4-252ed77e76ad', '', '1f204f68-ad39-6891-8009-5443864a4387', NULL, NULL, '{"v": 4, "id": "1f204f68-ad39-6891-8009-5443864a4387", "ts": "2026-12-31T08:45:33.949696+00:00", "versions_seen": {"reply": {"branch:to:reply": "00000000000000000000000000000010.0.11347676166373244"}, "intake": {"branch:to:intake": "00000000000000000000000000000002.0.39302582843089273"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.9676764143219667"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.5883849577432986"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.9023935400477081"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.18921746159423602"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.09662748870726956"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.6348209262519514"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.7802088107711096"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.13403995017743697"}}, "channel_values": {"run_id": "5f8431f6-1f07-43cc-b6f4-252ed77e76ad"}, "channel_versions": {"sql": "00000000000000000000000000000007.0.18921746159423602", "facts": "00000000000000000000000000000006.0.7802088107711096", "flags": "00000000000000000000000000000010.0.11347676166373244", "engine": "00000000000000000000000000000010.0.11347676166373244", "run_id": "00000000000000000000000000000002.0.39302582843089273", "request": "00000000000000000000000000000006.0.7802088107711096", "attempts": "00000000000000000000000000000008.0.13403995017743697", "identity": "00000000000000000000000000000006.0.7802088107711096", "passages": "00000000000000000000000000000009.0.9023935400477081", "proposal": "00000000000000000000000000000010.0.11347676166373244", "__start__": "00000000000000000000000000000002.0.39302582843089273", "early_sql": "00000000000000000000000000000005.0.09662748870726956", "screen_notice": "00000000000000000000000000000004.0.5883849577432986", "branch:to:reply": "00000000000000000000000000000011.0.19121383151638882", "branch:to:intake": "00000000000000000000000000000003.0.9676764143219667", "branch:to:screen": "00000000000000000000000000000004.0.5883849577432986", "branch:to:triage": "00000000000000000000000000000005.0.09662748870726956", "branch:to:propose": "00000000000000000000000000000010.0.11347676166373244", "branch:to:run_sql": "00000000000000000000000000000008.0.13403995017743697", "branch:to:identify": "00000000000000000000000000000006.0.7802088107711096", "branch:to:write_sql": "00000000000000000000000000000007.0.18921746159423602", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.9023935400477081"}, "updated_channels": []}', '{"step": 9, "source": "loop", "parents": {}}'),
	('cbcfc68e-24be-4fe4-bb01-a032b9d9f5b7', '', '1f204f68-bdb4-66b4-8009-b95ca28d1cd0', NULL, NULL, '{"v": 4, "id": "1f204f68-bdb4-66b4-8009-b95ca28d1cd0", "ts": "2026-12-31T08:45:35.677725+00:00", "versions_seen": {"reply": {"branch:to:reply": "00000000000000000000000000000010.0.6803566779864422"}, "intake": {"branch:to:intake": "00000000000000000000000000000002.0.3350314223530798"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.9381938990800393"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.4873034705365471"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.14000276807431677"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.7964026836715679"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.8173420330851494"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.16681379498495408"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.20694766710291868"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.6964908335506385"}}, "channel_values": {"run_id": "cbcfc68e-24be-4fe4-bb01-a032b9d9f5b7"}, "channel_versions": {"sql": "00000000000000000000000000000007.0.7964026836715679", "facts": "00000000000000000000000000000006.0.20694766710291868", "flags": "00000000000000000000000000000010.0.6803566779864422", "engine": "00000000000000000000000000000010.0.6803566779864422", "run_id": "00000000000000000000000000000002.0.3350314223530798", "request": "00000000000000000000000000000006.0.20694766710291868", "attempts": "00000000000000000000000000000008.0.6964908335506385", "identity": "00000000000000000000000000000006.0.20694766710291868", "passages": "00000000000000000000000000000009.0.14000276807431677", "proposal": "00000000000000000000000000000010.0.6803566779864422", "__start__": "00000000000000000000000000000002.0.3350314223530798", "early_sql": "00000000000000000000000000000005.0.8173420330851494", "screen_notice": "00000000000000000000000000000004.0.4873034705365471", "branch:to:reply": "00000000000000000000000000000011.0.9735074662288604", "branch:to:intake": "00000000000000000000000000000003.0.9381938990800393", "branch:to:screen": "00000000000000000000000000000004.0.4873034705365471", "branch:to:triage": "00000000000000000000000000000005.0.8173420330851494", "branch:to:propose": "00000000000000000000000000000010.0.6803566779864422", "branch:to:run_sql": "00000000000000000000000000000008.0.6964908335506385", "branch:to:identify": "00000000000000000000000000000006.0.20694766710291868", "branch:to:write_sql": "00000000000000000000000000000007.0.7964026836715679", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.14000276807431677"}, "updated_channels": []}', '{"step": 9, "source": "loop", "parents": {}}'),
	('dc5a000d-0a3a-4e39-9a86-142bb365c98c', '', '1f204f68-d106-6dd5-8008-83a005e4b367', NULL, NULL, '{"v": 4, "id": "1f204f68-d106-6dd5-8008-83a005e4b367", "ts": "2026-12-31T08:45:37.704435+00:00", "versions_seen": {"intake": {"branch:to:intake": "00000000000000000000000000000002.0.24963829167457485"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.8757639297205689"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.2851795294600322"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.9036139834080523"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.3224243997909867"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.33169454144596755"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.4013912587297297"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.8499601635112844"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.42270314828050326"}}, "channel_values": {"run_id": "dc5a000d-0a3a-4e39-9a86-142bb365c98c", "branch:to:gate": null}, "channel_versions": {"sql": "00000000000000000000000000000007.0.3224243997909867", "facts": "00000000000000000000000000000006.0.8499601635112844", "flags": "00000000000000000000000000000010.0.5606488588524732", "engine": "00000000000000000000000000000010.0.5606488588524732", "run_id": "00000000000000000000000000000002.0.24963829167457485", "request": "00000000000000000000000000000006.0.8499601635112844", "attempts": "00000000000000000000000000000008.0.42270314828050326", "identity": "00000000000000000000000000000006.0.8499601635112844", "passages": "00000000000000000000000000000009.0.9036139834080523", "proposal": "00000000000000000000000000000010.0.5606488588524732", "__start__": "00000000000000000000000000000002.0.24963829167457485", "early_sql": "00000000000000000000000000000005.0.33169454144596755", "screen_notice": "00000000000000000000000000000004.0.2851795294600322", "branch:to:gate": "00000000000000000000000000000010.0.5606488588524732", "branch:to:intake": "00000000000000000000000000000003.0.8757639297205689", "branch:to:screen": "00000000000000000000000000000004.0.2851795294600322", "branch:to:triage": "00000000000000000000000000000005.0.33169454144596755", "branch:to:propose": "00000000000000000000000000000010.0.5606488588524732", "branch:to:run_sql": "00000000000000000000000000000008.0.42270314828050326", "branch:to:identify": "00000000000000000000000000000006.0.8499601635112844", "branch:to:write_sql": "00000000000000000000000000000007.0.3224243997909867", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.9036139834080523"}, "updated_channels": ["branch:to:gate", "engine", "flags", "proposal"]}', '{"step": 8, "source": "loop", "parents": {}}'),
	('dc5a000d-0a3a-4e39-9a86-142bb365c98c', '', '1f204f68-d310-6642-800b-f55083f18503', '1f204f68-d106-6dd5-8008-83a005e4b367', NULL, '{"v": 4, "id": "1f204f68-d310-6642-800b-f55083f18503", "ts": "2026-12-31T08:45:37.917445+00:00", "versions_seen": {"gate": {"branch:to:gate": "00000000000000000000000000000010.0.5606488588524732"}, "reply": {"branch:to:reply": "00000000000000000000000000000012.0.08188591440311488"}, "intake": {"branch:to:intake": "00000000000000000000000000000002.0.24963829167457485"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.8757639297205689"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.2851795294600322"}, "execute": {"branch:to:execute": "00000000000000000000000000000011.0.33010139145876516"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.9036139834080523"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.3224243997909867"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.33169454144596755"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.4013912587297297"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.8499601635112844"}, "__interrupt__": {"sql": "00000000000000000000000000000007.0.3224243997909867", "facts": "00000000000000000000000000000006.0.8499601635112844", "flags": "00000000000000000000000000000010.0.5606488588524732", "engine": "00000000000000000000000000000010.0.5606488588524732", "run_id": "00000000000000000000000000000002.0.24963829167457485", "request": "00000000000000000000000000000006.0.8499601635112844", "attempts": "00000000000000000000000000000008.0.42270314828050326", "identity": "00000000000000000000000000000006.0.8499601635112844", "passages": "00000000000000000000000000000009.0.9036139834080523", "proposal": "00000000000000000000000000000010.0.5606488588524732", "__start__": "00000000000000000000000000000002.0.24963829167457485", "early_sql": "00000000000000000000000000000005.0.33169454144596755", "screen_notice": "00000000000000000000000000000004.0.2851795294600322", "branch:to:gate": "00000000000000000000000000000010.0.5606488588524732", "branch:to:intake": "00000000000000000000000000000003.0.8757639297205689", "branch:to:screen": "00000000000000000000000000000004.0.2851795294600322", "branch:to:triage": "00000000000000000000000000000005.0.33169454144596755", "branch:to:propose": "00000000000000000000000000000010.0.5606488588524732", "branch:to:run_sql": "00000000000000000000000000000008.0.42270314828050326", "branch:to:identify": "00000000000000000000000000000006.0.8499601635112844", "branch:to:write_sql": "00000000000000000000000000000007.0.3224243997909867", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.9036139834080523"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.42270314828050326"}}, "channel_values": {"run_id": "dc5a000d-0a3a-4e39-9a86-142bb365c98c"}, "channel_versions": {"sql": "00000000000000000000000000000007.0.3224243997909867", "facts": "00000000000000000000000000000006.0.8499601635112844", "flags": "00000000000000000000000000000010.0.5606488588524732", "engine": "00000000000000000000000000000010.0.5606488588524732", "run_id": "00000000000000000000000000000002.0.24963829167457485", "request": "00000000000000000000000000000006.0.8499601635112844", "verdict": "00000000000000000000000000000011.0.33010139145876516", "attempts": "00000000000000000000000000000008.0.42270314828050326", "identity": "00000000000000000000000000000006.0.8499601635112844", "passages": "00000000000000000000000000000009.0.9036139834080523", "proposal": "00000000000000000000000000000010.0.5606488588524732", "__start__": "00000000000000000000000000000002.0.24963829167457485", "early_sql": "00000000000000000000000000000005.0.33169454144596755", "screen_notice": "00000000000000000000000000000004.0.2851795294600322", "branch:to:gate": "00000000000000000000000000000011.0.33010139145876516", "branch:to:reply": "00000000000000000000000000000013.0.55487275233107", "branch:to:intake": "00000000000000000000000000000003.0.8757639297205689", "branch:to:screen": "00000000000000000000000000000004.0.2851795294600322", "branch:to:triage": "00000000000000000000000000000005.0.33169454144596755", "branch:to:execute": "00000000000000000000000000000012.0.08188591440311488", "branch:to:propose": "00000000000000000000000000000010.0.5606488588524732", "branch:to:run_sql": "00000000000000000000000000000008.0.42270314828050326", "branch:to:identify": "00000000000000000000000000000006.0.8499601635112844", "branch:to:write_sql": "00000000000000000000000000000007.0.3224243997909867", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.9036139834080523"}, "updated_channels": []}', '{"step": 11, "source": "loop", "parents": {}}'),
	('58f8ca11-7df6-4463-9301-77ef4a848285', '', '1f204f68-d3ce-6f63-8008-130abd5bb688', NULL, NULL, '{"v": 4, "id": "1f204f68-d3ce-6f63-8008-130abd5bb688", "ts": "2026-12-31T08:45:38.001038+00:00", "versions_seen": {"intake": {"branch:to:intake": "00000000000000000000000000000002.0.35838411015256255"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.2554053243641673"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.09970334852758878"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.9644109962567258"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.1356543689628651"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.5413328522647836"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.7332268487641348"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.8550900701841867"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.4390877936009171"}}, "channel_values": {"run_id": "58f8ca11-7df6-4463-9301-77ef4a848285", "branch:to:gate": null}, "channel_versions": {"sql": "00000000000000000000000000000007.0.1356543689628651", "facts": "00000000000000000000000000000006.0.8550900701841867", "flags": "00000000000000000000000000000010.0.02240673616119937", "engine": "00000000000000000000000000000010.0.02240673616119937", "run_id": "00000000000000000000000000000002.0.35838411015256255", "request": "00000000000000000000000000000006.0.8550900701841867", "attempts": "00000000000000000000000000000008.0.4390877936009171", "identity": "00000000000000000000000000000006.0.8550900701841867", "passages": "00000000000000000000000000000009.0.9644109962567258", "proposal": "00000000000000000000000000000010.0.02240673616119937", "__start__": "00000000000000000000000000000002.0.35838411015256255", "early_sql": "00000000000000000000000000000005.0.5413328522647836", "screen_notice": "00000000000000000000000000000004.0.09970334852758878", "branch:to:gate": "00000000000000000000000000000010.0.02240673616119937", "branch:to:intake": "00000000000000000000000000000003.0.2554053243641673", "branch:to:screen": "00000000000000000000000000000004.0.09970334852758878", "branch:to:triage": "00000000000000000000000000000005.0.5413328522647836", "branch:to:propose": "00000000000000000000000000000010.0.02240673616119937", "branch:to:run_sql": "00000000000000000000000000000008.0.4390877936009171", "branch:to:identify": "00000000000000000000000000000006.0.8550900701841867", "branch:to:write_sql": "00000000000000000000000000000007.0.1356543689628651", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.9644109962567258"}, "updated_channels": ["branch:to:gate", "engine", "flags", "proposal"]}', '{"step": 8, "source": "loop", "parents": {}}'),
	('58f8ca11-7df6-4463-9301-77ef4a848285', '', '1f204f68-d547-6bd9-800b-9f76bbbde2dd', '1f204f68-d3ce-6f63-8008-130abd5bb688', NULL, '{"v": 4, "id": "1f204f68-d547-6bd9-800b-9f76bbbde2dd", "ts": "2026-12-31T08:45:38.149819+00:00", "versions_seen": {"gate": {"branch:to:gate": "00000000000000000000000000000010.0.02240673616119937"}, "reply": {"branch:to:reply": "00000000000000000000000000000012.0.19057951788152916"}, "intake": {"branch:to:intake": "00000000000000000000000000000002.0.35838411015256255"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.2554053243641673"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.09970334852758878"}, "execute": {"branch:to:execute": "00000000000000000000000000000011.0.040339005259807936"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.9644109962567258"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.1356543689628651"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.5413328522647836"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.7332268487641348"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.8550900701841867"}, "__interrupt__": {"sql": "00000000000000000000000000000007.0.1356543689628651", "facts": "00000000000000000000000000000006.0.8550900701841867", "flags": "00000000000000000000000000000010.0.02240673616119937", "engine": "00000000000000000000000000000010.0.02240673616119937", "run_id": "00000000000000000000000000000002.0.35838411015256255", "request": "00000000000000000000000000000006.0.8550900701841867", "attempts": "00000000000000000000000000000008.0.4390877936009171", "identity": "00000000000000000000000000000006.0.8550900701841867", "passages": "00000000000000000000000000000009.0.9644109962567258", "proposal": "00000000000000000000000000000010.0.02240673616119937", "__start__": "00000000000000000000000000000002.0.35838411015256255", "early_sql": "00000000000000000000000000000005.0.5413328522647836", "screen_notice": "00000000000000000000000000000004.0.09970334852758878", "branch:to:gate": "00000000000000000000000000000010.0.02240673616119937", "branch:to:intake": "00000000000000000000000000000003.0.2554053243641673", "branch:to:screen": "00000000000000000000000000000004.0.09970334852758878", "branch:to:triage": "00000000000000000000000000000005.0.5413328522647836", "branch:to:propose": "00000000000000000000000000000010.0.02240673616119937", "branch:to:run_sql": "00000000000000000000000000000008.0.4390877936009171", "branch:to:identify": "00000000000000000000000000000006.0.8550900701841867", "branch:to:write_sql": "00000000000000000000000000000007.0.1356543689628651", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.9644109962567258"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.4390877936009171"}}, "channel_values": {"run_id": "58f8ca11-7df6-4463-9301-77ef4a848285"}, "channel_versions": {"sql": "00000000000000000000000000000007.0.1356543689628651", "facts": "00000000000000000000000000000006.0.8550900701841867", "flags": "00000000000000000000000000000010.0.02240673616119937", "engine": "00000000000000000000000000000010.0.02240673616119937", "run_id": "00000000000000000000000000000002.0.35838411015256255", "request": "00000000000000000000000000000006.0.8550900701841867", "verdict": "00000000000000000000000000000011.0.040339005259807936", "attempts": "00000000000000000000000000000008.0.4390877936009171", "identity": "00000000000000000000000000000006.0.8550900701841867", "passages": "00000000000000000000000000000009.0.9644109962567258", "proposal": "00000000000000000000000000000010.0.02240673616119937", "__start__": "00000000000000000000000000000002.0.35838411015256255", "early_sql": "00000000000000000000000000000005.0.5413328522647836", "screen_notice": "00000000000000000000000000000004.0.09970334852758878", "branch:to:gate": "00000000000000000000000000000011.0.040339005259807936", "branch:to:reply": "00000000000000000000000000000013.0.5194043798723779", "branch:to:intake": "00000000000000000000000000000003.0.2554053243641673", "branch:to:screen": "00000000000000000000000000000004.0.09970334852758878", "branch:to:triage": "00000000000000000000000000000005.0.5413328522647836", "branch:to:execute": "00000000000000000000000000000012.0.19057951788152916", "branch:to:propose": "00000000000000000000000000000010.0.02240673616119937", "branch:to:run_sql": "00000000000000000000000000000008.0.4390877936009171", "branch:to:identify": "00000000000000000000000000000006.0.8550900701841867", "branch:to:write_sql": "00000000000000000000000000000007.0.1356543689628651", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.9644109962567258"}, "updated_channels": []}', '{"step": 11, "source": "loop", "parents": {}}'),
	('409fc92f-f02b-48bc-b705-6fbc54638805', '', '1f204f68-d61e-6062-8008-6197f9186e9c', NULL, NULL, '{"v": 4, "id": "1f204f68-d61e-6062-8008-6197f9186e9c", "ts": "2026-12-31T08:45:38.237956+00:00", "versions_seen": {"intake": {"branch:to:intake": "00000000000000000000000000000002.0.6176987175153391"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.7669363473372655"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.2688509515165698"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.43607474087523035"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.6916569286157142"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.4754859611633965"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.9230560422140894"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.8961799831848968"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.7066618007129841"}}, "channel_values": {"run_id": "409fc92f-f02b-48bc-b705-6fbc54638805", "branch:to:gate": null}, "channel_versions": {"sql": "00000000000000000000000000000007.0.6916569286157142", "facts": "00000000000000000000000000000006.0.8961799831848968", "flags": "00000000000000000000000000000010.0.2630949141017911", "engine": "00000000000000000000000000000010.0.2630949141017911", "run_id": "00000000000000000000000000000002.0.6176987175153391", "request": "00000000000000000000000000000006.0.8961799831848968", "attempts": "00000000000000000000000000000008.0.7066618007129841", "identity": "00000000000000000000000000000006.0.8961799831848968", "passages": "00000000000000000000000000000009.0.43607474087523035", "proposal": "00000000000000000000000000000010.0.2630949141017911", "__start__": "00000000000000000000000000000002.0.6176987175153391", "early_sql": "00000000000000000000000000000005.0.4754859611633965", "screen_notice": "00000000000000000000000000000004.0.2688509515165698", "branch:to:gate": "00000000000000000000000000000010.0.2630949141017911", "branch:to:intake": "00000000000000000000000000000003.0.7669363473372655", "branch:to:screen": "00000000000000000000000000000004.0.2688509515165698", "branch:to:triage": "00000000000000000000000000000005.0.4754859611633965", "branch:to:propose": "00000000000000000000000000000010.0.2630949141017911", "branch:to:run_sql": "00000000000000000000000000000008.0.7066618007129841", "branch:to:identify": "00000000000000000000000000000006.0.8961799831848968", "branch:to:write_sql": "00000000000000000000000000000007.0.6916569286157142", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.43607474087523035"}, "updated_channels": ["branch:to:gate", "engine", "flags", "proposal"]}', '{"step": 8, "source": "loop", "parents": {}}'),
	('409fc92f-f02b-48bc-b705-6fbc54638805', '', '1f204f68-d766-68f8-800b-8deee83cfe64', '1f204f68-d61e-6062-8008-6197f9186e9c', NULL, '{"v": 4, "id": "1f204f68-d766-68f8-800b-8deee83cfe64", "ts": "2026-12-31T08:45:38.372145+00:00", "versions_seen": {"gate": {"branch:to:gate": "00000000000000000000000000000010.0.2630949141017911"}, "reply": {"branch:to:reply": "00000000000000000000000000000012.0.07748843830587937"}, "intake": {"branch:to:intake": "00000000000000000000000000000002.0.6176987175153391"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.7669363473372655"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.2688509515165698"}, "execute": {"branch:to:execute": "00000000000000000000000000000011.0.020297932180027956"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.43607474087523035"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.6916569286157142"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.4754859611633965"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.9230560422140894"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.8961799831848968"}, "__interrupt__": {"sql": "00000000000000000000000000000007.0.6916569286157142", "facts": "00000000000000000000000000000006.0.8961799831848968", "flags": "00000000000000000000000000000010.0.2630949141017911", "engine": "00000000000000000000000000000010.0.2630949141017911", "run_id": "00000000000000000000000000000002.0.6176987175153391", "request": "00000000000000000000000000000006.0.8961799831848968", "attempts": "00000000000000000000000000000008.0.7066618007129841", "identity": "00000000000000000000000000000006.0.8961799831848968", "passages": "00000000000000000000000000000009.0.43607474087523035", "proposal": "00000000000000000000000000000010.0.2630949141017911", "__start__": "00000000000000000000000000000002.0.6176987175153391", "early_sql": "00000000000000000000000000000005.0.4754859611633965", "screen_notice": "00000000000000000000000000000004.0.2688509515165698", "branch:to:gate": "00000000000000000000000000000010.0.2630949141017911", "branch:to:intake": "00000000000000000000000000000003.0.7669363473372655", "branch:to:screen": "00000000000000000000000000000004.0.2688509515165698", "branch:to:triage": "00000000000000000000000000000005.0.4754859611633965", "branch:to:propose": "00000000000000000000000000000010.0.2630949141017911", "branch:to:run_sql": "00000000000000000000000000000008.0.7066618007129841", "branch:to:identify": "00000000000000000000000000000006.0.8961799831848968", "branch:to:write_sql": "00000000000000000000000000000007.0.6916569286157142", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.43607474087523035"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.7066618007129841"}}, "channel_values": {"run_id": "409fc92f-f02b-48bc-b705-6fbc54638805"}, "channel_versions": {"sql": "00000000000000000000000000000007.0.6916569286157142", "facts": "00000000000000000000000000000006.0.8961799831848968", "flags": "00000000000000000000000000000010.0.2630949141017911", "engine": "00000000000000000000000000000010.0.2630949141017911", "run_id": "00000000000000000000000000000002.0.6176987175153391", "request": "00000000000000000000000000000006.0.8961799831848968", "verdict": "00000000000000000000000000000011.0.020297932180027956", "attempts": "00000000000000000000000000000008.0.7066618007129841", "identity": "00000000000000000000000000000006.0.8961799831848968", "passages": "00000000000000000000000000000009.0.43607474087523035", "proposal": "00000000000000000000000000000010.0.2630949141017911", "__start__": "00000000000000000000000000000002.0.6176987175153391", "early_sql": "00000000000000000000000000000005.0.4754859611633965", "screen_notice": "00000000000000000000000000000004.0.2688509515165698", "branch:to:gate": "00000000000000000000000000000011.0.020297932180027956", "branch:to:reply": "00000000000000000000000000000013.0.022700922661219036", "branch:to:intake": "00000000000000000000000000000003.0.7669363473372655", "branch:to:screen": "00000000000000000000000000000004.0.2688509515165698", "branch:to:triage": "00000000000000000000000000000005.0.4754859611633965", "branch:to:execute": "00000000000000000000000000000012.0.07748843830587937", "branch:to:propose": "00000000000000000000000000000010.0.2630949141017911", "branch:to:run_sql": "00000000000000000000000000000008.0.7066618007129841", "branch:to:identify": "00000000000000000000000000000006.0.8961799831848968", "branch:to:write_sql": "00000000000000000000000000000007.0.6916569286157142", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.43607474087523035"}, "updated_channels": []}', '{"step": 11, "source": "loop", "parents": {}}'),
	('51f10de0-2b66-4440-9987-08a0cfeea61a', '', '1f204f68-d823-6a0f-8008-d732bf4784a9', NULL, NULL, '{"v": 4, "id": "1f204f68-d823-6a0f-8008-d732bf4784a9", "ts": "2026-12-31T08:45:38.449966+00:00", "versions_seen": {"intake": {"branch:to:intake": "00000000000000000000000000000002.0.9740320680896881"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.9542263833169561"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.6539740774287638"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.09044293763312472"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.4149107657728045"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.2556991297087875"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.346072720801726"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.5797919365318857"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.20762160650975037"}}, "channel_values": {"run_id": "51f10de0-2b66-4440-9987-08a0cfeea61a", "branch:to:gate": null}, "channel_versions": {"sql": "00000000000000000000000000000007.0.4149107657728045", "facts": "00000000000000000000000000000006.0.5797919365318857", "flags": "00000000000000000000000000000010.0.3919381803221754", "engine": "00000000000000000000000000000010.0.3919381803221754", "run_id": "00000000000000000000000000000002.0.9740320680896881", "request": "00000000000000000000000000000006.0.5797919365318857", "attempts": "00000000000000000000000000000008.0.20762160650975037", "identity": "00000000000000000000000000000006.0.5797919365318857", "passages": "00000000000000000000000000000009.0.09044293763312472", "proposal": "00000000000000000000000000000010.0.3919381803221754", "__start__": "00000000000000000000000000000002.0.9740320680896881", "early_sql": "00000000000000000000000000000005.0.2556991297087875", "screen_notice": "00000000000000000000000000000004.0.6539740774287638", "branch:to:gate": "00000000000000000000000000000010.0.3919381803221754", "branch:to:intake": "00000000000000000000000000000003.0.9542263833169561", "branch:to:screen": "00000000000000000000000000000004.0.6539740774287638", "branch:to:triage": "00000000000000000000000000000005.0.2556991297087875", "branch:to:propose": "00000000000000000000000000000010.0.3919381803221754", "branch:to:run_sql": "00000000000000000000000000000008.0.20762160650975037", "branch:to:identify": "00000000000000000000000000000006.0.5797919365318857", "branch:to:write_sql": "00000000000000000000000000000007.0.4149107657728045", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.09044293763312472"}, "updated_channels": ["branch:to:gate", "engine", "flags", "proposal"]}', '{"step": 8, "source": "loop", "parents": {}}'),
	('10bb36d7-9c0a-432a-8e2f-26f01d3e110d', '', '1f204f68-da66-664c-8008-23cb2b9c71fd', NULL, NULL, '{"v": 4, "id": "1f204f68-da66-664c-8008-23cb2b9c71fd", "ts": "2026-12-31T08:45:38.687025+00:00", "versions_seen": {"intake": {"branch:to:intake": "00000000000000000000000000000002.0.05885847477417616"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.31011513780453526"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.6617619098471273"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.5831588596901056"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.9052387717242223"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.745579252522347"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.9285811044469913"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.14339471850440755"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.10516697154262122"}}, "channel_values": {"run_id": "10bb36d7-9c0a-432a-8e2f-26f01d3e110d", "branch:to:gate": null}, "channel_versions": {"sql": "00000000000000000000000000000007.0.9052387717242223", "facts": "00000000000000000000000000000006.0.14339471850440755", "flags": "00000000000000000000000000000010.0.9304220344689655", "engine": "00000000000000000000000000000010.0.9304220344689655", "run_id": "00000000000000000000000000000002.0.05885847477417616", "request": "00000000000000000000000000000006.0.14339471850440755", "attempts": "00000000000000000000000000000008.0.10516697154262122", "identity": "00000000000000000000000000000006.0.14339471850440755", "passages": "00000000000000000000000000000009.0.5831588596901056", "proposal": "00000000000000000000000000000010.0.9304220344689655", "__start__": "00000000000000000000000000000002.0.05885847477417616", "early_sql": "00000000000000000000000000000005.0.745579252522347", "screen_notice": "00000000000000000000000000000004.0.6617619098471273", "branch:to:gate": "00000000000000000000000000000010.0.9304220344689655", "branch:to:intake": "00000000000000000000000000000003.0.31011513780453526", "branch:to:screen": "00000000000000000000000000000004.0.6617619098471273", "branch:to:triage": "00000000000000000000000000000005.0.745579252522347", "branch:to:propose": "00000000000000000000000000000010.0.9304220344689655", "branch:to:run_sql": "00000000000000000000000000000008.0.10516697154262122", "branch:to:identify": "00000000000000000000000000000006.0.14339471850440755", "branch:to:write_sql": "00000000000000000000000000000007.0.9052387717242223", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.5831588596901056"}, "updated_channels": ["branch:to:gate", "engine", "flags", "proposal"]}', '{"step": 8, "source": "loop", "parents": {}}'),
	('10bb36d7-9c0a-432a-8e2f-26f01d3e110d', '', '1f204f68-db56-6969-800b-bab595f18933', '1f204f68-da66-664c-8008-23cb2b9c71fd', NULL, '{"v": 4, "id": "1f204f68-db56-6969-800b-bab595f18933", "ts": "2026-12-31T08:45:38.785043+00:00", "versions_seen": {"gate": {"branch:to:gate": "00000000000000000000000000000010.0.9304220344689655"}, "reply": {"branch:to:reply": "00000000000000000000000000000012.0.5568720034356985"}, "intake": {"branch:to:intake": "00000000000000000000000000000002.0.05885847477417616"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.31011513780453526"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.6617619098471273"}, "execute": {"branch:to:execute": "00000000000000000000000000000011.0.8968487486434051"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.5831588596901056"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.9052387717242223"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.745579252522347"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.9285811044469913"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.14339471850440755"}, "__interrupt__": {"sql": "00000000000000000000000000000007.0.9052387717242223", "facts": "00000000000000000000000000000006.0.14339471850440755", "flags": "00000000000000000000000000000010.0.9304220344689655", "engine": "00000000000000000000000000000010.0.9304220344689655", "run_id": "00000000000000000000000000000002.0.05885847477417616", "request": "00000000000000000000000000000006.0.14339471850440755", "attempts": "00000000000000000000000000000008.0.10516697154262122", "identity": "00000000000000000000000000000006.0.14339471850440755", "passages": "00000000000000000000000000000009.0.5831588596901056", "proposal": "00000000000000000000000000000010.0.9304220344689655", "__start__": "00000000000000000000000000000002.0.05885847477417616", "early_sql": "00000000000000000000000000000005.0.745579252522347", "screen_notice": "00000000000000000000000000000004.0.6617619098471273", "branch:to:gate": "00000000000000000000000000000010.0.9304220344689655", "branch:to:intake": "00000000000000000000000000000003.0.31011513780453526", "branch:to:screen": "00000000000000000000000000000004.0.6617619098471273", "branch:to:triage": "00000000000000000000000000000005.0.745579252522347", "branch:to:propose": "00000000000000000000000000000010.0.9304220344689655", "branch:to:run_sql": "00000000000000000000000000000008.0.10516697154262122", "branch:to:identify": "00000000000000000000000000000006.0.14339471850440755", "branch:to:write_sql": "00000000000000000000000000000007.0.9052387717242223", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.5831588596901056"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.10516697154262122"}}, "channel_values": {"run_id": "10bb36d7-9c0a-432a-8e2f-26f01d3e110d"}, "channel_versions": {"sql": "00000000000000000000000000000007.0.9052387717242223", "facts": "00000000000000000000000000000006.0.14339471850440755", "flags": "00000000000000000000000000000010.0.9304220344689655", "engine": "00000000000000000000000000000010.0.9304220344689655", "run_id": "00000000000000000000000000000002.0.05885847477417616", "request": "00000000000000000000000000000006.0.14339471850440755", "verdict": "00000000000000000000000000000011.0.8968487486434051", "attempts": "00000000000000000000000000000008.0.10516697154262122", "identity": "00000000000000000000000000000006.0.14339471850440755", "passages": "00000000000000000000000000000009.0.5831588596901056", "proposal": "00000000000000000000000000000010.0.9304220344689655", "__start__": "00000000000000000000000000000002.0.05885847477417616", "early_sql": "00000000000000000000000000000005.0.745579252522347", "screen_notice": "00000000000000000000000000000004.0.6617619098471273", "branch:to:gate": "00000000000000000000000000000011.0.8968487486434051", "branch:to:reply": "00000000000000000000000000000013.0.6914294705456114", "branch:to:intake": "00000000000000000000000000000003.0.31011513780453526", "branch:to:screen": "00000000000000000000000000000004.0.6617619098471273", "branch:to:triage": "00000000000000000000000000000005.0.745579252522347", "branch:to:execute": "00000000000000000000000000000012.0.5568720034356985", "branch:to:propose": "00000000000000000000000000000010.0.9304220344689655", "branch:to:run_sql": "00000000000000000000000000000008.0.10516697154262122", "branch:to:identify": "00000000000000000000000000000006.0.14339471850440755", "branch:to:write_sql": "00000000000000000000000000000007.0.9052387717242223", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.5831588596901056"}, "updated_channels": []}', '{"step": 11, "source": "loop", "parents": {}}'),
	('51f10de0-2b66-4440-9987-08a0cfeea61a', '', '1f204f68-d96f-678a-800b-af15fe393737', '1f204f68-d823-6a0f-8008-d732bf4784a9', NULL, '{"v": 4, "id": "1f204f68-d96f-678a-800b-af15fe393737", "ts": "2026-12-31T08:45:38.585513+00:00", "versions_seen": {"gate": {"branch:to:gate": "00000000000000000000000000000010.0.3919381803221754"}, "reply": {"branch:to:reply": "00000000000000000000000000000012.0.6277944792277081"}, "intake": {"branch:to:intake": "00000000000000000000000000000002.0.9740320680896881"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.9542263833169561"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.6539740774287638"}, "execute": {"branch:to:execute": "00000000000000000000000000000011.0.3018786909358284"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.09044293763312472"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.4149107657728045"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.2556991297087875"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.346072720801726"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.5797919365318857"}, "__interrupt__": {"sql": "00000000000000000000000000000007.0.4149107657728045", "facts": "00000000000000000000000000000006.0.5797919365318857", "flags": "00000000000000000000000000000010.0.3919381803221754", "engine": "00000000000000000000000000000010.0.3919381803221754", "run_id": "00000000000000000000000000000002.0.9740320680896881", "request": "00000000000000000000000000000006.0.5797919365318857", "attempts": "00000000000000000000000000000008.0.20762160650975037", "identity": "00000000000000000000000000000006.0.5797919365318857", "passages": "00000000000000000000000000000009.0.09044293763312472", "proposal": "00000000000000000000000000000010.0.3919381803221754", "__start__": "00000000000000000000000000000002.0.9740320680896881", "early_sql": "00000000000000000000000000000005.0.2556991297087875", "screen_notice": "00000000000000000000000000000004.0.6539740774287638", "branch:to:gate": "00000000000000000000000000000010.0.3919381803221754", "branch:to:intake": "00000000000000000000000000000003.0.9542263833169561", "branch:to:screen": "00000000000000000000000000000004.0.6539740774287638", "branch:to:triage": "00000000000000000000000000000005.0.2556991297087875", "branch:to:propose": "00000000000000000000000000000010.0.3919381803221754", "branch:to:run_sql": "00000000000000000000000000000008.0.20762160650975037", "branch:to:identify": "00000000000000000000000000000006.0.5797919365318857", "branch:to:write_sql": "00000000000000000000000000000007.0.4149107657728045", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.09044293763312472"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.20762160650975037"}}, "channel_values": {"run_id": "51f10de0-2b66-4440-9987-08a0cfeea61a"}, "channel_versions": {"sql": "00000000000000000000000000000007.0.4149107657728045", "facts": "00000000000000000000000000000006.0.5797919365318857", "flags": "00000000000000000000000000000010.0.3919381803221754", "engine": "00000000000000000000000000000010.0.3919381803221754", "run_id": "00000000000000000000000000000002.0.9740320680896881", "request": "00000000000000000000000000000006.0.5797919365318857", "verdict": "00000000000000000000000000000011.0.3018786909358284", "attempts": "00000000000000000000000000000008.0.20762160650975037", "identity": "00000000000000000000000000000006.0.5797919365318857", "passages": "00000000000000000000000000000009.0.09044293763312472", "proposal": "00000000000000000000000000000010.0.3919381803221754", "__start__": "00000000000000000000000000000002.0.9740320680896881", "early_sql": "00000000000000000000000000000005.0.2556991297087875", "screen_notice": "00000000000000000000000000000004.0.6539740774287638", "branch:to:gate": "00000000000000000000000000000011.0.3018786909358284", "branch:to:reply": "00000000000000000000000000000013.0.49263561716600146", "branch:to:intake": "00000000000000000000000000000003.0.9542263833169561", "branch:to:screen": "00000000000000000000000000000004.0.6539740774287638", "branch:to:triage": "00000000000000000000000000000005.0.2556991297087875", "branch:to:execute": "00000000000000000000000000000012.0.6277944792277081", "branch:to:propose": "00000000000000000000000000000010.0.3919381803221754", "branch:to:run_sql": "00000000000000000000000000000008.0.20762160650975037", "branch:to:identify": "00000000000000000000000000000006.0.5797919365318857", "branch:to:write_sql": "00000000000000000000000000000007.0.4149107657728045", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.09044293763312472"}, "updated_channels": []}', '{"step": 11, "source": "loop", "parents": {}}');


INSERT INTO countersign.company VALUES
	(true, 'Lumen Maps', true, '2017-01-02 08:45:31.193559+00');


INSERT INTO countersign.connections VALUES
	('smtp', '2017-01-02 08:45:33.486618+00', '2017-01-02 08:45:37.579889+00', NULL);


INSERT INTO countersign.contacts VALUES
	('mail-queued', 'Kit Moran', 'accounts@firm.example', false);


INSERT INTO countersign.currency_exponents VALUES
	('BIF', 0),
	('CLP', 0),
	('DJF', 0),
	('GNF', 0),
	('ISK', 0),
	('JPY', 0),
	('KMF', 0),
	('KRW', 0),
	('PYG', 0),
	('RWF', 0),
	('UGX', 0),
	('UYI', 0),
	('VND', 0),
	('VUV', 0),
	('XAF', 0),
	('XOF', 0),
	('XPF', 0),
	('BHD', 3),
	('IQD', 3),
	('JOD', 3),
	('KWD', 3),
	('LYD', 3),
	('OMR', 3),
	('TND', 3);


INSERT INTO countersign.customer_keys VALUES
	('bystander', 'id', 'bystander', NULL),
	('ines canary', 'name', 'bystander', NULL),
	('ines@canary.example', 'email', 'bystander', NULL),
	('canary', 'company', 'bystander', NULL),
	('refundedlocally', 'id', 'refunded-locally', NULL),
	('person number2', 'name', 'refunded-locally', NULL),
	('person2@firm.example', 'email', 'refunded-locally', NULL),
	('creditedlocally', 'id', 'credited-locally', NULL),
	('person number3', 'name', 'credited-locally', NULL),
	('person3@firm.example', 'email', 'credited-locally', NULL),
	('upgradedlocally', 'id', 'upgraded-locally', NULL),
	('person number4', 'name', 'upgraded-locally', NULL),
	('person4@firm.example', 'email', 'upgraded-locally', NULL),
	('denied', 'id', 'denied', NULL),
	('person number5', 'name', 'denied', NULL),
	('person5@firm.example', 'email', 'denied', NULL),
	('waiting', 'id', 'waiting', NULL),
	('person number6', 'name', 'waiting', NULL),
	('person6@firm.example', 'email', 'waiting', NULL),
	('waitingineuros', 'id', 'waiting-in-euros', NULL),
	('person number7', 'name', 'waiting-in-euros', NULL),
	('person7@firm.example', 'email', 'waiting-in-euros', NULL),
	('halfsigned', 'id', 'half-signed', NULL),
	('person number8', 'name', 'half-signed', NULL),
	('person8@firm.example', 'email', 'half-signed', NULL),
	('namesake1', 'id', 'namesake-1', NULL),
	('noor haddad', 'name', 'namesake-1', NULL),
	('person9@firm.example', 'email', 'namesake-1', NULL),
	('namesake2', 'id', 'namesake-2', NULL),
	('noor haddad', 'name', 'namesake-2', NULL),
	('person10@firm.example', 'email', 'namesake-2', NULL),
	('mailed', 'id', 'mailed', NULL),
	('person number11', 'name', 'mailed', NULL),
	('person11@firm.example', 'email', 'mailed', NULL),
	('mailqueued', 'id', 'mail-queued', NULL),
	('person number12', 'name', 'mail-queued', NULL),
	('person12@firm.example', 'email', 'mail-queued', NULL),
	('kit moran', 'name', 'mail-queued', 'accounts@firm.example'),
	('accounts@firm.example', 'email', 'mail-queued', 'accounts@firm.example'),
	('refunded', 'id', 'refunded', NULL),
	('person number13', 'name', 'refunded', NULL),
	('person13@firm.example', 'email', 'refunded', NULL),
	('task', 'id', 'task', NULL),
	('person number14', 'name', 'task', NULL),
	('person14@firm.example', 'email', 'task', NULL),
	('sent', 'id', 'sent', NULL),
	('person number15', 'name', 'sent', NULL),
	('person15@firm.example', 'email', 'sent', NULL),
	('unconfirmed', 'id', 'unconfirmed', NULL),
	('person number16', 'name', 'unconfirmed', NULL),
	('person16@firm.example', 'email', 'unconfirmed', NULL),
	('held', 'id', 'held', NULL),
	('person number17', 'name', 'held', NULL),
	('person17@firm.example', 'email', 'held', NULL);


INSERT INTO countersign.customers VALUES
	('bystander', 'Ines Canary', 'ines@canary.example', 'Canary Co', 'studio', 'active', NULL, NULL, NULL),
	('refunded-locally', 'Person Number2', 'person2@firm.example', '', 'studio', 'active', NULL, NULL, NULL),
	('credited-locally', 'Person Number3', 'person3@firm.example', '', 'studio', 'active', NULL, NULL, NULL),
	('upgraded-locally', 'Person Number4', 'person4@firm.example', '', 'agency', 'active', NULL, NULL, NULL),
	('denied', 'Person Number5', 'person5@firm.example', '', 'studio', 'active', NULL, NULL, NULL),
	('waiting', 'Person Number6', 'person6@firm.example', '', 'studio', 'active', NULL, NULL, NULL),
	('waiting-in-euros', 'Person Number7', 'person7@firm.example', '', 'studio', 'active', NULL, NULL, NULL),
	('half-signed', 'Person Number8', 'person8@firm.example', '', 'studio', 'active', NULL, NULL, NULL),
	('namesake-1', 'Noor Haddad', 'person9@firm.example', '', 'studio', 'active', NULL, NULL, NULL),
	('namesake-2', 'Noor Haddad', 'person10@firm.example', '', 'studio', 'active', NULL, NULL, NULL),
	('mailed', 'Person Number11', 'person11@firm.example', '', 'studio', 'active', NULL, NULL, NULL),
	('mail-queued', 'Person Number12', 'person12@firm.example', '', 'studio', 'active', NULL, NULL, NULL),
	('refunded', 'Person Number13', 'person13@firm.example', '', 'studio', 'active', NULL, NULL, NULL),
	('task', 'Person Number14', 'person14@firm.example', '', 'studio', 'active', NULL, NULL, NULL),
	('sent', 'Person Number15', 'person15@firm.example', '', 'studio', 'active', NULL, NULL, NULL),
	('unconfirmed', 'Person Number16', 'person16@firm.example', '', 'studio', 'active', NULL, NULL, NULL),
	('held', 'Person Number17', 'person17@firm.example', '', 'studio', 'active', NULL, NULL, NULL);


INSERT INTO countersign.events VALUES
	('bcff5343-6d49-46be-ae38-b7aa77566764', 1, '{"at": "2026-12-31T08:45:32.533161+00:00", "step": "intake", "message": "Took in 59 characters.", "duration_ms": 919.5}'),
	('bcff5343-6d49-46be-ae38-b7aa77566764', 2, '{"at": "2026-12-31T08:45:32.535924+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 2.8}'),
	('bcff5343-6d49-46be-ae38-b7aa77566764', 3, '{"at": "2026-12-31T08:45:32.536875+00:00", "step": "triage", "engine": "builtin", "message": "Read as: duplicate (billing, 99% sure).", "cost_usd": "0", "duration_ms": 1.0}'),
	('bcff5343-6d49-46be-ae38-b7aa77566764', 4, '{"at": "2026-12-31T08:45:32.542787+00:00", "step": "identify", "message": "Customer refunded-locally. The channel vouches for the requester, who is on this account.", "duration_ms": 5.9}'),
	('bcff5343-6d49-46be-ae38-b7aa77566764', 5, '{"at": "2026-12-31T08:45:32.543967+00:00", "step": "write_sql", "engine": "builtin", "message": "Wrote a query.", "cost_usd": "0", "duration_ms": 1.2}'),
	('bcff5343-6d49-46be-ae38-b7aa77566764', 6, '{"at": "2026-12-31T08:45:32.554842+00:00", "step": "run_sql", "query": {"sql": "SELECT description, amount, currency, COUNT(*) AS charges, MIN(occurred_at) AS first, MAX(occurred_at) AS last FROM billing WHERE kind = ''charge'' AND status = ''completed'' GROUP BY description, amount, currency ORDER BY last DESC LIMIT 50", "rows": [["Studio plan", "40.00", "USD", "2", "2026-12-28 08:45:31.593933+00:00", "2026-12-29 08:45:31.594808+00:00"]], "columns": ["description", "amount", "currency", "charges", "first", "last"]}, "message": "1 row.", "duration_ms": 10.9}'),
	('bcff5343-6d49-46be-ae38-b7aa77566764', 7, '{"at": "2026-12-31T08:45:32.556267+00:00", "step": "retrieve_policy", "message": "Found passages in docs/refunds.md.", "duration_ms": 1.4}'),
	('bcff5343-6d49-46be-ae38-b7aa77566764', 8, '{"at": "2026-12-31T08:45:32.560047+00:00", "step": "propose", "engine": "builtin", "message": "Proposed: Refund 40.00 USD of charge refunded-locally-again.", "cost_usd": "0", "duration_ms": 3.8}'),
	('bcff5343-6d49-46be-ae38-b7aa77566764', 9, '{"at": "2026-12-31T08:45:32.563246+00:00", "step": "guard", "message": "The guard adds nothing to the usual way.", "duration_ms": 3.2}'),
	('bcff5343-6d49-46be-ae38-b7aa77566764', 10, '{"at": "2026-12-31T08:45:32.571738+00:00", "step": "gate", "message": "Waiting for a person."}'),
	('bcff5343-6d49-46be-ae38-b7aa77566764', 11, '{"at": "2026-12-31T08:45:32.599763+00:00", "step": "decision", "actor": "The lead", "message": "Approved: Refund 40.00 USD of charge refunded-locally-again."}'),
	('bcff5343-6d49-46be-ae38-b7aa77566764', 12, '{"at": "2026-12-31T08:45:32.636596+00:00", "step": "execute", "message": "Done: Refund 40.00 USD of charge refunded-locally-again."}'),
	('bcff5343-6d49-46be-ae38-b7aa77566764', 13, '{"at": "2026-12-31T08:45:32.645711+00:00", "step": "reply", "message": "Replied to the requester."}'),
	('5375cf48-115c-42b9-87a1-9e35e93a39dd', 1, '{"at": "2026-12-31T08:45:32.666995+00:00", "step": "intake", "message": "Took in 83 characters.", "duration_ms": 4.8}'),
	('5375cf48-115c-42b9-87a1-9e35e93a39dd', 2, '{"at": "2026-12-31T08:45:32.669636+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 2.6}'),
	('5375cf48-115c-42b9-87a1-9e35e93a39dd', 3, '{"at": "2026-12-31T08:45:32.674685+00:00", "step": "triage", "engine": "builtin", "message": "Read as: outage credit (billing, 100% sure).", "cost_usd": "0", "duration_ms": 5.0}'),
	('5375cf48-115c-42b9-87a1-9e35e93a39dd', 4, '{"at": "2026-12-31T08:45:32.678803+00:00", "step": "identify", "message": "Customer credited-locally. The channel vouches for the requester, who is on this account.", "duration_ms": 4.1}'),
	('5375cf48-115c-42b9-87a1-9e35e93a39dd', 5, '{"at": "2026-12-31T08:45:32.679736+00:00", "step": "write_sql", "engine": "builtin", "message": "Wrote a query.", "cost_usd": "0", "duration_ms": 0.9}'),
	('5375cf48-115c-42b9-87a1-9e35e93a39dd', 6, '{"at": "2026-12-31T08:45:32.683643+00:00", "step": "run_sql", "query": {"sql": "SELECT id, title, started_at, ended_at FROM incidents ORDER BY started_at DESC LIMIT 50", "rows": [["INC-1", "Maps did not load", "2026-12-28 20:45:31.193559+00:00", "2026-12-29 05:45:31.193559+00:00"]], "columns": ["id", "title", "started_at", "ended_at"]}, "message": "1 row.", "duration_ms": 3.9}'),
	('5375cf48-115c-42b9-87a1-9e35e93a39dd', 7, '{"at": "2026-12-31T08:45:32.684579+00:00", "step": "retrieve_policy", "message": "Found passages in docs/exports.md.", "duration_ms": 0.9}'),
	('5375cf48-115c-42b9-87a1-9e35e93a39dd', 8, '{"at": "2026-12-31T08:45:32.686309+00:00", "step": "propose", "engine": "builtin", "message": "Proposed: Credit 20.00 USD for an outage.", "cost_usd": "0", "duration_ms": 1.7}'),
	('5375cf48-115c-42b9-87a1-9e35e93a39dd', 9, '{"at": "2026-12-31T08:45:32.689019+00:00", "step": "guard", "message": "The guard adds nothing to the usual way.", "duration_ms": 2.7}'),
	('5375cf48-115c-42b9-87a1-9e35e93a39dd', 10, '{"at": "2026-12-31T08:45:32.694953+00:00", "step": "gate", "message": "Waiting for a person."}'),
	('5375cf48-115c-42b9-87a1-9e35e93a39dd', 11, '{"at": "2026-12-31T08:45:32.710442+00:00", "step": "decision", "actor": "The lead", "message": "Approved: Credit 20.00 USD for an outage."}'),
	('5375cf48-115c-42b9-87a1-9e35e93a39dd', 12, '{"at": "2026-12-31T08:45:32.736234+00:00", "step": "execute", "message": "Done: Credit 20.00 USD for an outage."}'),
	('5375cf48-115c-42b9-87a1-9e35e93a39dd', 13, '{"at": "2026-12-31T08:45:32.744035+00:00", "step": "reply", "message": "Replied to the requester."}'),
	('afbfb3c2-ace1-4cc0-a690-22fd456dcead', 1, '{"at": "2026-12-31T08:45:32.767248+00:00", "step": "intake", "message": "Took in 37 characters.", "duration_ms": 6.3}'),
	('afbfb3c2-ace1-4cc0-a690-22fd456dcead', 2, '{"at": "2026-12-31T08:45:32.768168+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 0.9}'),
	('afbfb3c2-ace1-4cc0-a690-22fd456dcead', 3, '{"at": "2026-12-31T08:45:32.771820+00:00", "step": "triage", "engine": "builtin", "message": "Read as: tier change (account, 95% sure).", "cost_usd": "0", "duration_ms": 3.7}'),
	('afbfb3c2-ace1-4cc0-a690-22fd456dcead', 4, '{"at": "2026-12-31T08:45:32.775566+00:00", "step": "identify", "message": "Customer upgraded-locally. The channel vouches for the requester, who is on this account.", "duration_ms": 3.7}'),
	('afbfb3c2-ace1-4cc0-a690-22fd456dcead', 5, '{"at": "2026-12-31T08:45:32.776404+00:00", "step": "write_sql", "engine": "builtin", "message": "Wrote a query.", "cost_usd": "0", "duration_ms": 0.8}'),
	('afbfb3c2-ace1-4cc0-a690-22fd456dcead', 6, '{"at": "2026-12-31T08:45:32.780228+00:00", "step": "run_sql", "query": {"sql": "SELECT plan, status, monthly_amount FROM customers LIMIT 50", "rows": [["studio", "active", null]], "columns": ["plan", "status", "monthly_amount"]}, "message": "1 row.", "duration_ms": 3.8}'),
	('afbfb3c2-ace1-4cc0-a690-22fd456dcead', 7, '{"at": "2026-12-31T08:45:32.781113+00:00", "step": "retrieve_policy", "message": "Found passages in docs/retention.md.", "duration_ms": 0.9}'),
	('afbfb3c2-ace1-4cc0-a690-22fd456dcead', 8, '{"at": "2026-12-31T08:45:32.782367+00:00", "step": "propose", "engine": "builtin", "message": "Proposed: Move the account to the agency plan.", "cost_usd": "0", "duration_ms": 1.3}'),
	('afbfb3c2-ace1-4cc0-a690-22fd456dcead', 9, '{"at": "2026-12-31T08:45:32.784223+00:00", "step": "guard", "message": "The guard adds nothing to the usual way.", "duration_ms": 1.8}'),
	('afbfb3c2-ace1-4cc0-a690-22fd456dcead', 10, '{"at": "2026-12-31T08:45:32.789608+00:00", "step": "gate", "message": "Waiting for a person."}'),
	('578a14ba-47df-439d-8bb2-4bc39097d402', 1, '{"at": "2026-12-31T08:45:32.911469+00:00", "step": "intake", "message": "Took in 59 characters.", "duration_ms": 3.9}'),
	('578a14ba-47df-439d-8bb2-4bc39097d402', 2, '{"at": "2026-12-31T08:45:32.912794+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 1.3}'),
	('578a14ba-47df-439d-8bb2-4bc39097d402', 3, '{"at": "2026-12-31T08:45:32.916672+00:00", "step": "triage", "engine": "builtin", "message": "Read as: duplicate (billing, 99% sure).", "cost_usd": "0", "duration_ms": 3.9}'),
	('578a14ba-47df-439d-8bb2-4bc39097d402', 4, '{"at": "2026-12-31T08:45:32.919324+00:00", "step": "identify", "message": "Customer waiting. The channel vouches for the requester, who is on this account.", "duration_ms": 2.7}'),
	('578a14ba-47df-439d-8bb2-4bc39097d402', 5, '{"at": "2026-12-31T08:45:32.920054+00:00", "step": "write_sql", "engine": "builtin", "message": "Wrote a query.", "cost_usd": "0", "duration_ms": 0.7}'),
	('578a14ba-47df-439d-8bb2-4bc39097d402', 6, '{"at": "2026-12-31T08:45:32.921971+00:00", "step": "run_sql", "query": {"sql": "SELECT description, amount, currency, COUNT(*) AS charges, MIN(occurred_at) AS first, MAX(occurred_at) AS last FROM billing WHERE kind = ''charge'' AND status = ''completed'' GROUP BY description, amount, currency ORDER BY last DESC LIMIT 50", "rows": [["Studio plan", "40.00", "USD", "2", "2026-12-28 08:45:32.898479+00:00", "2026-12-29 08:45:32.898828+00:00"]], "columns": ["description", "amount", "currency", "charges", "first", "last"]}, "message": "1 row.", "duration_ms": 1.9}'),
	('578a14ba-47df-439d-8bb2-4bc39097d402', 7, '{"at": "2026-12-31T08:45:32.922808+00:00", "step": "retrieve_policy", "message": "Found passages in docs/refunds.md.", "duration_ms": 0.8}'),
	('578a14ba-47df-439d-8bb2-4bc39097d402', 8, '{"at": "2026-12-31T08:45:32.924720+00:00", "step": "propose", "engine": "builtin", "message": "Proposed: Refund 40.00 USD of charge waiting-again.", "cost_usd": "0", "duration_ms": 1.9}'),
	('578a14ba-47df-439d-8bb2-4bc39097d402', 9, '{"at": "2026-12-31T08:45:32.925732+00:00", "step": "guard", "message": "The guard adds nothing to the usual way.", "duration_ms": 1.0}'),
	('578a14ba-47df-439d-8bb2-4bc39097d402', 10, '{"at": "2026-12-31T08:45:32.929809+00:00", "step": "gate", "message": "Waiting for a person."}'),
	('0ac13a6b-40d0-4f34-85e0-8abb0c4dee83', 1, '{"at": "2026-12-31T08:45:32.980883+00:00", "step": "intake", "message": "Took in 59 characters.", "duration_ms": 2.5}'),
	('0ac13a6b-40d0-4f34-85e0-8abb0c4dee83', 2, '{"at": "2026-12-31T08:45:32.981973+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 1.1}'),
	('0ac13a6b-40d0-4f34-85e0-8abb0c4dee83', 3, '{"at": "2026-12-31T08:45:32.986659+00:00", "step": "triage", "engine": "builtin", "message": "Read as: duplicate (billing, 99% sure).", "cost_usd": "0", "duration_ms": 4.7}'),
	('0ac13a6b-40d0-4f34-85e0-8abb0c4dee83', 4, '{"at": "2026-12-31T08:45:32.989865+00:00", "step": "identify", "message": "Customer half-signed. The channel vouches for the requester, who is on this account.", "duration_ms": 3.2}'),
	('0ac13a6b-40d0-4f34-85e0-8abb0c4dee83', 5, '{"at": "2026-12-31T08:45:32.990645+00:00", "step": "write_sql", "engine": "builtin", "message": "Wrote a query.", "cost_usd": "0", "duration_ms": 0.8}'),
	('0ac13a6b-40d0-4f34-85e0-8abb0c4dee83', 6, '{"at": "2026-12-31T08:45:32.992609+00:00", "step": "run_sql", "query": {"sql": "SELECT description, amount, currency, COUNT(*) AS charges, MIN(occurred_at) AS first, MAX(occurred_at) AS last FROM billing WHERE kind = ''charge'' AND status = ''completed'' GROUP BY description, amount, currency ORDER BY last DESC LIMIT 50", "rows": [["Studio plan", "400.00", "USD", "2", "2026-12-28 08:45:32.971466+00:00", "2026-12-29 08:45:32.971785+00:00"]], "columns": ["description", "amount", "currency", "charges", "first", "last"]}, "message": "1 row.", "duration_ms": 2.0}'),
	('0ac13a6b-40d0-4f34-85e0-8abb0c4dee83', 7, '{"at": "2026-12-31T08:45:32.993446+00:00", "step": "retrieve_policy", "message": "Found passages in docs/refunds.md.", "duration_ms": 0.8}'),
	('0ac13a6b-40d0-4f34-85e0-8abb0c4dee83', 8, '{"at": "2026-12-31T08:45:32.995881+00:00", "step": "propose", "engine": "builtin", "message": "Proposed: Refund 400.00 USD of charge half-signed-again.", "cost_usd": "0", "duration_ms": 2.4}'),
	('0ac13a6b-40d0-4f34-85e0-8abb0c4dee83', 9, '{"at": "2026-12-31T08:45:32.996991+00:00", "step": "guard", "message": "A lead must approve.", "duration_ms": 1.1}'),
	('0ac13a6b-40d0-4f34-85e0-8abb0c4dee83', 10, '{"at": "2026-12-31T08:45:33.000996+00:00", "step": "gate", "message": "Waiting for a person."}'),
	('dc06ea3c-0d8f-4280-9f39-caf47a18d6e3', 1, '{"at": "2026-12-31T08:45:33.031413+00:00", "step": "intake", "message": "Took in 83 characters.", "duration_ms": 3.0}'),
	('dc06ea3c-0d8f-4280-9f39-caf47a18d6e3', 2, '{"at": "2026-12-31T08:45:33.032955+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 1.5}'),
	('dc06ea3c-0d8f-4280-9f39-caf47a18d6e3', 3, '{"at": "2026-12-31T08:45:33.038954+00:00", "step": "triage", "engine": "builtin", "message": "Read as: duplicate (billing, 100% sure).", "cost_usd": "0", "duration_ms": 6.0}'),
	('dc06ea3c-0d8f-4280-9f39-caf47a18d6e3', 4, '{"at": "2026-12-31T08:45:33.050925+00:00", "step": "identify", "message": "Several customers fit.", "duration_ms": 12.0}'),
	('dc06ea3c-0d8f-4280-9f39-caf47a18d6e3', 5, '{"at": "2026-12-31T08:45:33.055791+00:00", "step": "reply", "message": "Replied to the requester."}'),
	('afbfb3c2-ace1-4cc0-a690-22fd456dcead', 11, '{"at": "2026-12-31T08:45:32.802346+00:00", "step": "decision", "actor": "The lead", "message": "Approved: Move the account to the agency plan."}'),
	('a1ddd804-6766-4237-a6da-a31db721d135', 11, '{"at": "2026-12-31T08:45:32.884334+00:00", "step": "decision", "actor": "The lead", "message": "Denied: Refund 40.00 USD of charge denied-again."}'),
	('a1ddd804-6766-4237-a6da-a31db721d135', 12, '{"at": "2026-12-31T08:45:32.885401+00:00", "step": "reply", "message": "Replied to the requester."}'),
	('0ac13a6b-40d0-4f34-85e0-8abb0c4dee83', 11, '{"at": "2026-12-31T08:45:33.013546+00:00", "step": "decision", "actor": "The lead", "message": "Approved: Refund 300.00 USD of charge half-signed-again. A second person must approve."}'),
	('afbfb3c2-ace1-4cc0-a690-22fd456dcead', 12, '{"at": "2026-12-31T08:45:32.828608+00:00", "step": "execute", "message": "Done: Move the account to the agency plan."}'),
	('afbfb3c2-ace1-4cc0-a690-22fd456dcead', 13, '{"at": "2026-12-31T08:45:32.835569+00:00", "step": "reply", "message": "Replied to the requester."}'),
	('a1ddd804-6766-4237-a6da-a31db721d135', 1, '{"at": "2026-12-31T08:45:32.855385+00:00", "step": "intake", "message": "Took in 59 characters.", "duration_ms": 3.4}'),
	('a1ddd804-6766-4237-a6da-a31db721d135', 2, '{"at": "2026-12-31T08:45:32.856734+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 1.4}'),
	('a1ddd804-6766-4237-a6da-a31db721d135', 3, '{"at": "2026-12-31T08:45:32.860745+00:00", "step": "triage", "engine": "builtin", "message": "Read as: duplicate (billing, 99% sure).", "cost_usd": "0", "duration_ms": 4.0}'),
	('a1ddd804-6766-4237-a6da-a31db721d135', 4, '{"at": "2026-12-31T08:45:32.863565+00:00", "step": "identify", "message": "Customer denied. The channel vouches for the requester, who is on this account.", "duration_ms": 2.8}'),
	('a1ddd804-6766-4237-a6da-a31db721d135', 5, '{"at": "2026-12-31T08:45:32.864331+00:00", "step": "write_sql", "engine": "builtin", "message": "Wrote a query.", "cost_usd": "0", "duration_ms": 0.8}'),
	('a1ddd804-6766-4237-a6da-a31db721d135', 6, '{"at": "2026-12-31T08:45:32.866254+00:00", "step": "run_sql", "query": {"sql": "SELECT description, amount, currency, COUNT(*) AS charges, MIN(occurred_at) AS first, MAX(occurred_at) AS last FROM billing WHERE kind = ''charge'' AND status = ''completed'' GROUP BY description, amount, currency ORDER BY last DESC LIMIT 50", "rows": [["Studio plan", "40.00", "USD", "2", "2026-12-28 08:45:32.844069+00:00", "2026-12-29 08:45:32.844337+00:00"]], "columns": ["description", "amount", "currency", "charges", "first", "last"]}, "message": "1 row.", "duration_ms": 1.9}'),
	('a1ddd804-6766-4237-a6da-a31db721d135', 7, '{"at": "2026-12-31T08:45:32.867438+00:00", "step": "retrieve_policy", "message": "Found passages in docs/refunds.md.", "duration_ms": 1.2}'),
	('a1ddd804-6766-4237-a6da-a31db721d135', 8, '{"at": "2026-12-31T08:45:32.869439+00:00", "step": "propose", "engine": "builtin", "message": "Proposed: Refund 40.00 USD of charge denied-again.", "cost_usd": "0", "duration_ms": 2.0}'),
	('a1ddd804-6766-4237-a6da-a31db721d135', 9, '{"at": "2026-12-31T08:45:32.870582+00:00", "step": "guard", "message": "The guard adds nothing to the usual way.", "duration_ms": 1.1}'),
	('a1ddd804-6766-4237-a6da-a31db721d135', 10, '{"at": "2026-12-31T08:45:32.875075+00:00", "step": "gate", "message": "Waiting for a person."}'),
	('07e6fe44-0e95-4e41-94ec-7ddeb30ff2dc', 1, '{"at": "2026-12-31T08:45:32.944854+00:00", "step": "intake", "message": "Took in 59 characters.", "duration_ms": 2.5}'),
	('07e6fe44-0e95-4e41-94ec-7ddeb30ff2dc', 2, '{"at": "2026-12-31T08:45:32.945938+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 1.1}'),
	('07e6fe44-0e95-4e41-94ec-7ddeb30ff2dc', 3, '{"at": "2026-12-31T08:45:32.952007+00:00", "step": "triage", "engine": "builtin", "message": "Read as: duplicate (billing, 99% sure).", "cost_usd": "0", "duration_ms": 6.1}'),
	('07e6fe44-0e95-4e41-94ec-7ddeb30ff2dc', 4, '{"at": "2026-12-31T08:45:32.955036+00:00", "step": "identify", "message": "Customer waiting-in-euros. The channel vouches for the requester, who is on this account.", "duration_ms": 3.0}'),
	('07e6fe44-0e95-4e41-94ec-7ddeb30ff2dc', 5, '{"at": "2026-12-31T08:45:32.955997+00:00", "step": "write_sql", "engine": "builtin", "message": "Wrote a query.", "cost_usd": "0", "duration_ms": 1.0}'),
	('07e6fe44-0e95-4e41-94ec-7ddeb30ff2dc', 6, '{"at": "2026-12-31T08:45:32.957996+00:00", "step": "run_sql", "query": {"sql": "SELECT description, amount, currency, COUNT(*) AS charges, MIN(occurred_at) AS first, MAX(occurred_at) AS last FROM billing WHERE kind = ''charge'' AND status = ''completed'' GROUP BY description, amount, currency ORDER BY last DESC LIMIT 50", "rows": [["Studio plan", "40.00", "EUR", "2", "2026-12-28 08:45:32.935089+00:00", "2026-12-29 08:45:32.935351+00:00"]], "columns": ["description", "amount", "currency", "charges", "first", "last"]}, "message": "1 row.", "duration_ms": 2.0}'),
	('07e6fe44-0e95-4e41-94ec-7ddeb30ff2dc', 7, '{"at": "2026-12-31T08:45:32.959309+00:00", "step": "retrieve_policy", "message": "Found passages in docs/refunds.md.", "duration_ms": 1.3}'),
	('07e6fe44-0e95-4e41-94ec-7ddeb30ff2dc', 8, '{"at": "2026-12-31T08:45:32.961443+00:00", "step": "propose", "engine": "builtin", "message": "Proposed: Refund 40.00 EUR of charge waiting-in-euros-again.", "cost_usd": "0", "duration_ms": 2.1}'),
	('07e6fe44-0e95-4e41-94ec-7ddeb30ff2dc', 9, '{"at": "2026-12-31T08:45:32.962416+00:00", "step": "guard", "message": "The guard adds nothing to the usual way.", "duration_ms": 1.0}'),
	('07e6fe44-0e95-4e41-94ec-7ddeb30ff2dc', 10, '{"at": "2026-12-31T08:45:32.966503+00:00", "step": "gate", "message": "Waiting for a person."}'),
	('cbf7f994-eb3a-4889-bc4f-cde76867c9a5', 1, '{"at": "2026-12-31T08:45:33.839625+00:00", "step": "intake", "message": "Took in 38 characters.", "duration_ms": 86.3}'),
	('cbf7f994-eb3a-4889-bc4f-cde76867c9a5', 2, '{"at": "2026-12-31T08:45:33.842518+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 2.9}'),
	('cbf7f994-eb3a-4889-bc4f-cde76867c9a5', 3, '{"at": "2026-12-31T08:45:33.854314+00:00", "step": "triage", "engine": "builtin", "message": "Read as: question (technical, 100% sure).", "cost_usd": "0", "duration_ms": 11.8}'),
	('cbf7f994-eb3a-4889-bc4f-cde76867c9a5', 4, '{"at": "2026-12-31T08:45:33.864871+00:00", "step": "identify", "message": "Customer mailed. The channel vouches for the requester, who is on this account.", "duration_ms": 10.6}'),
	('cbf7f994-eb3a-4889-bc4f-cde76867c9a5', 5, '{"at": "2026-12-31T08:45:33.867595+00:00", "step": "write_sql", "engine": "builtin", "message": "Wrote a query.", "cost_usd": "0", "duration_ms": 2.7}'),
	('cbf7f994-eb3a-4889-bc4f-cde76867c9a5', 6, '{"at": "2026-12-31T08:45:33.879785+00:00", "step": "run_sql", "query": {"sql": "SELECT id, subject, status, opened_at FROM tickets ORDER BY opened_at DESC LIMIT 50", "columns": ["id", "subject", "status", "opened_at"]}, "message": "0 rows.", "duration_ms": 12.2}'),
	('cbf7f994-eb3a-4889-bc4f-cde76867c9a5', 7, '{"at": "2026-12-31T08:45:33.890349+00:00", "step": "retrieve_policy", "message": "Found passages in docs/exports.md, docs/retention.md, docs/refunds.md.", "duration_ms": 10.5}'),
	('cbf7f994-eb3a-4889-bc4f-cde76867c9a5', 8, '{"at": "2026-12-31T08:45:33.937128+00:00", "step": "propose", "engine": "builtin", "message": "Proposed: Answer, with nothing to carry out.", "cost_usd": "0", "duration_ms": 46.8}'),
	('cbf7f994-eb3a-4889-bc4f-cde76867c9a5', 9, '{"at": "2026-12-31T08:45:33.947650+00:00", "step": "guard", "message": "The guard adds nothing to the usual way.", "duration_ms": 10.5}'),
	('cbf7f994-eb3a-4889-bc4f-cde76867c9a5', 10, '{"at": "2026-12-31T08:45:33.967614+00:00", "step": "reply", "message": "Replied to the requester."}'),
	('4a3159b0-300c-449f-9ccc-9fd196dbfb46', 1, '{"at": "2026-12-31T08:45:35.635414+00:00", "step": "intake", "message": "Took in 38 characters.", "duration_ms": 9.5}'),
	('4a3159b0-300c-449f-9ccc-9fd196dbfb46', 2, '{"at": "2026-12-31T08:45:35.636244+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 0.8}'),
	('4a3159b0-300c-449f-9ccc-9fd196dbfb46', 3, '{"at": "2026-12-31T08:45:35.642436+00:00", "step": "triage", "engine": "builtin", "message": "Read as: question (technical, 100% sure).", "cost_usd": "0", "duration_ms": 6.2}'),
	('4a3159b0-300c-449f-9ccc-9fd196dbfb46', 4, '{"at": "2026-12-31T08:45:35.648764+00:00", "step": "identify", "message": "Customer mail-queued. The channel vouches for the requester, who is on this account.", "duration_ms": 6.3}'),
	('4a3159b0-300c-449f-9ccc-9fd196dbfb46', 5, '{"at": "2026-12-31T08:45:35.649733+00:00", "step": "write_sql", "engine": "builtin", "message": "Wrote a query.", "cost_usd": "0", "duration_ms": 1.0}'),
	('4a3159b0-300c-449f-9ccc-9fd196dbfb46', 6, '{"at": "2026-12-31T08:45:35.652926+00:00", "step": "run_sql", "query": {"sql": "SELECT id, subject, status, opened_at FROM tickets ORDER BY opened_at DESC LIMIT 50", "columns": ["id", "subject", "status", "opened_at"]}, "message": "0 rows.", "duration_ms": 3.2}'),
	('4a3159b0-300c-449f-9ccc-9fd196dbfb46', 7, '{"at": "2026-12-31T08:45:35.663472+00:00", "step": "retrieve_policy", "message": "Found passages in docs/exports.md, docs/retention.md, docs/refunds.md.", "duration_ms": 10.5}'),
	('4a3159b0-300c-449f-9ccc-9fd196dbfb46', 8, '{"at": "2026-12-31T08:45:35.674071+00:00", "step": "propose", "engine": "builtin", "message": "Proposed: Answer, with nothing to carry out.", "cost_usd": "0", "duration_ms": 10.6}'),
	('4a3159b0-300c-449f-9ccc-9fd196dbfb46', 9, '{"at": "2026-12-31T08:45:35.676315+00:00", "step": "guard", "message": "The guard adds nothing to the usual way.", "duration_ms": 2.3}'),
	('4a3159b0-300c-449f-9ccc-9fd196dbfb46', 10, '{"at": "2026-12-31T08:45:35.684727+00:00", "step": "reply", "message": "Replied to the requester."}'),
	('555ca143-483e-4f59-bfdb-f0c3ab287bbb', 1, '{"at": "2026-12-31T08:45:38.422463+00:00", "step": "intake", "message": "Took in 59 characters.", "duration_ms": 17.4}'),
	('555ca143-483e-4f59-bfdb-f0c3ab287bbb', 2, '{"at": "2026-12-31T08:45:38.423484+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 1.0}'),
	('555ca143-483e-4f59-bfdb-f0c3ab287bbb', 3, '{"at": "2026-12-31T08:45:38.429511+00:00", "step": "triage", "engine": "builtin", "message": "Read as: duplicate (billing, 99% sure).", "cost_usd": "0", "duration_ms": 6.0}'),
	('555ca143-483e-4f59-bfdb-f0c3ab287bbb', 4, '{"at": "2026-12-31T08:45:38.432637+00:00", "step": "identify", "message": "Customer unconfirmed. The channel vouches for the requester, who is on this account.", "duration_ms": 3.1}'),
	('555ca143-483e-4f59-bfdb-f0c3ab287bbb', 5, '{"at": "2026-12-31T08:45:38.434071+00:00", "step": "write_sql", "engine": "builtin", "message": "Wrote a query.", "cost_usd": "0", "duration_ms": 1.4}'),
	('555ca143-483e-4f59-bfdb-f0c3ab287bbb', 6, '{"at": "2026-12-31T08:45:38.442426+00:00", "step": "run_sql", "query": {"sql": "SELECT description, amount, currency, COUNT(*) AS charges, MIN(occurred_at) AS first, MAX(occurred_at) AS last FROM billing WHERE kind = ''charge'' AND status = ''completed'' GROUP BY description, amount, currency ORDER BY last DESC LIMIT 50", "rows": [["Studio plan", "40.00", "USD", "2", "2026-12-28 08:45:38.382278+00:00", "2026-12-29 08:45:38.384795+00:00"]], "columns": ["description", "amount", "currency", "charges", "first", "last"]}, "message": "1 row.", "duration_ms": 8.3}'),
	('555ca143-483e-4f59-bfdb-f0c3ab287bbb', 7, '{"at": "2026-12-31T08:45:38.443493+00:00", "step": "retrieve_policy", "message": "Found passages in docs/refunds.md.", "duration_ms": 1.1}'),
	('555ca143-483e-4f59-bfdb-f0c3ab287bbb', 8, '{"at": "2026-12-31T08:45:38.445768+00:00", "step": "propose", "engine": "builtin", "message": "Proposed: Refund 40.00 USD of charge unconfirmed-again.", "cost_usd": "0", "duration_ms": 2.3}'),
	('555ca143-483e-4f59-bfdb-f0c3ab287bbb', 9, '{"at": "2026-12-31T08:45:38.448926+00:00", "step": "guard", "message": "The guard adds nothing to the usual way.", "duration_ms": 3.2}'),
	('555ca143-483e-4f59-bfdb-f0c3ab287bbb', 10, '{"at": "2026-12-31T08:45:38.458692+00:00", "step": "gate", "message": "Waiting for a person."}'),
	('8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 1, '{"at": "2026-12-31T08:45:37.655735+00:00", "step": "intake", "message": "Took in 59 characters.", "duration_ms": 16.6}'),
	('8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 2, '{"at": "2026-12-31T08:45:37.664905+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 9.2}'),
	('8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 3, '{"at": "2026-12-31T08:45:37.676339+00:00", "step": "triage", "engine": "builtin", "message": "Read as: duplicate (billing, 99% sure).", "cost_usd": "0", "duration_ms": 11.4}'),
	('8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 4, '{"at": "2026-12-31T08:45:37.681759+00:00", "step": "identify", "message": "Customer refunded. The channel vouches for the requester, who is on this account.", "duration_ms": 5.4}'),
	('8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 5, '{"at": "2026-12-31T08:45:37.682813+00:00", "step": "write_sql", "engine": "builtin", "message": "Wrote a query.", "cost_usd": "0", "duration_ms": 1.1}'),
	('8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 6, '{"at": "2026-12-31T08:45:37.692798+00:00", "step": "run_sql", "query": {"sql": "SELECT description, amount, currency, COUNT(*) AS charges, MIN(occurred_at) AS first, MAX(occurred_at) AS last FROM billing WHERE kind = ''charge'' AND status = ''completed'' GROUP BY description, amount, currency ORDER BY last DESC LIMIT 50", "rows": [["Studio plan", "40.00", "USD", "2", "2026-12-28 08:45:37.622756+00:00", "2026-12-29 08:45:37.628562+00:00"]], "columns": ["description", "amount", "currency", "charges", "first", "last"]}, "message": "1 row.", "duration_ms": 10.0}'),
	('8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 7, '{"at": "2026-12-31T08:45:37.694009+00:00", "step": "retrieve_policy", "message": "Found passages in docs/refunds.md.", "duration_ms": 1.2}'),
	('8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 8, '{"at": "2026-12-31T08:45:37.700725+00:00", "step": "propose", "engine": "builtin", "message": "Proposed: Refund 40.00 USD of charge refunded-again.", "cost_usd": "0", "duration_ms": 6.7}'),
	('8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 9, '{"at": "2026-12-31T08:45:37.703026+00:00", "step": "guard", "message": "The guard adds nothing to the usual way.", "duration_ms": 2.3}'),
	('8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 10, '{"at": "2026-12-31T08:45:37.717400+00:00", "step": "gate", "message": "Waiting for a person."}'),
	('8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 11, '{"at": "2026-12-31T08:45:37.743807+00:00", "step": "decision", "actor": "owner", "message": "Approved: Refund 40.00 USD of charge refunded-again."}'),
	('8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 12, '{"at": "2026-12-31T08:45:37.882304+00:00", "step": "execute", "message": "Done: Refund 40.00 USD of charge refunded-again."}'),
	('8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 13, '{"at": "2026-12-31T08:45:37.902523+00:00", "step": "reply", "message": "Replied to the requester."}'),
	('76a4a457-7709-4c3f-91c3-ecac8f7efbd8', 1, '{"at": "2026-12-31T08:45:37.964698+00:00", "step": "intake", "message": "Took in 34 characters.", "duration_ms": 15.0}'),
	('76a4a457-7709-4c3f-91c3-ecac8f7efbd8', 2, '{"at": "2026-12-31T08:45:37.965970+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 1.3}'),
	('76a4a457-7709-4c3f-91c3-ecac8f7efbd8', 3, '{"at": "2026-12-31T08:45:37.972723+00:00", "step": "triage", "engine": "builtin", "message": "Read as: suspend (account, 97% sure).", "cost_usd": "0", "duration_ms": 6.7}'),
	('76a4a457-7709-4c3f-91c3-ecac8f7efbd8', 4, '{"at": "2026-12-31T08:45:37.980569+00:00", "step": "identify", "message": "Customer task. The channel vouches for the requester, who is on this account.", "duration_ms": 3.8}'),
	('76a4a457-7709-4c3f-91c3-ecac8f7efbd8', 5, '{"at": "2026-12-31T08:45:37.981723+00:00", "step": "write_sql", "engine": "builtin", "message": "Wrote a query.", "cost_usd": "0", "duration_ms": 5.2}'),
	('76a4a457-7709-4c3f-91c3-ecac8f7efbd8', 6, '{"at": "2026-12-31T08:45:37.987604+00:00", "step": "run_sql", "query": {"sql": "SELECT plan, status, monthly_amount FROM customers LIMIT 50", "rows": [["studio", "active", null]], "columns": ["plan", "status", "monthly_amount"]}, "message": "1 row.", "duration_ms": 5.9}'),
	('76a4a457-7709-4c3f-91c3-ecac8f7efbd8', 7, '{"at": "2026-12-31T08:45:37.988656+00:00", "step": "retrieve_policy", "message": "Found no passage.", "duration_ms": 1.1}'),
	('76a4a457-7709-4c3f-91c3-ecac8f7efbd8', 8, '{"at": "2026-12-31T08:45:37.993234+00:00", "step": "propose", "engine": "builtin", "message": "Proposed: Suspend the account.", "cost_usd": "0", "duration_ms": 4.6}'),
	('76a4a457-7709-4c3f-91c3-ecac8f7efbd8', 9, '{"at": "2026-12-31T08:45:37.994816+00:00", "step": "guard", "message": "The guard adds nothing to the usual way.", "duration_ms": 1.6}'),
	('76a4a457-7709-4c3f-91c3-ecac8f7efbd8', 10, '{"at": "2026-12-31T08:45:38.008249+00:00", "step": "gate", "message": "Waiting for a person."}'),
	('76a4a457-7709-4c3f-91c3-ecac8f7efbd8', 11, '{"at": "2026-12-31T08:45:38.038686+00:00", "step": "decision", "actor": "owner", "message": "Approved: Suspend the account."}'),
	('76a4a457-7709-4c3f-91c3-ecac8f7efbd8', 12, '{"at": "2026-12-31T08:45:38.146556+00:00", "step": "task", "message": "A person must do this, and mark it done: Suspend the account."}'),
	('8b8e5ab6-7f2b-4928-baad-c1621cd688db', 1, '{"at": "2026-12-31T08:45:38.196456+00:00", "step": "intake", "message": "Took in 59 characters.", "duration_ms": 20.3}'),
	('8b8e5ab6-7f2b-4928-baad-c1621cd688db', 2, '{"at": "2026-12-31T08:45:38.197456+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 1.0}'),
	('8b8e5ab6-7f2b-4928-baad-c1621cd688db', 3, '{"at": "2026-12-31T08:45:38.208178+00:00", "step": "triage", "engine": "builtin", "message": "Read as: duplicate (billing, 99% sure).", "cost_usd": "0", "duration_ms": 10.7}'),
	('8b8e5ab6-7f2b-4928-baad-c1621cd688db', 4, '{"at": "2026-12-31T08:45:38.214909+00:00", "step": "identify", "message": "Customer sent. The channel vouches for the requester, who is on this account.", "duration_ms": 6.7}'),
	('8b8e5ab6-7f2b-4928-baad-c1621cd688db', 5, '{"at": "2026-12-31T08:45:38.215947+00:00", "step": "write_sql", "engine": "builtin", "message": "Wrote a query.", "cost_usd": "0", "duration_ms": 1.0}'),
	('8b8e5ab6-7f2b-4928-baad-c1621cd688db', 6, '{"at": "2026-12-31T08:45:38.228891+00:00", "step": "run_sql", "query": {"sql": "SELECT description, amount, currency, COUNT(*) AS charges, MIN(occurred_at) AS first, MAX(occurred_at) AS last FROM billing WHERE kind = ''charge'' AND status = ''completed'' GROUP BY description, amount, currency ORDER BY last DESC LIMIT 50", "rows": [["Studio plan", "40.00", "USD", "2", "2026-12-28 08:45:38.161532+00:00", "2026-12-29 08:45:38.164772+00:00"]], "columns": ["description", "amount", "currency", "charges", "first", "last"]}, "message": "1 row.", "duration_ms": 12.9}'),
	('8b8e5ab6-7f2b-4928-baad-c1621cd688db', 7, '{"at": "2026-12-31T08:45:38.230028+00:00", "step": "retrieve_policy", "message": "Found passages in docs/refunds.md.", "duration_ms": 1.1}'),
	('8b8e5ab6-7f2b-4928-baad-c1621cd688db', 8, '{"at": "2026-12-31T08:45:38.231980+00:00", "step": "propose", "engine": "builtin", "message": "Proposed: Refund 40.00 USD of charge sent-again.", "cost_usd": "0", "duration_ms": 2.0}'),
	('8b8e5ab6-7f2b-4928-baad-c1621cd688db', 9, '{"at": "2026-12-31T08:45:38.236880+00:00", "step": "guard", "message": "The guard adds nothing to the usual way.", "duration_ms": 4.9}'),
	('8b8e5ab6-7f2b-4928-baad-c1621cd688db', 10, '{"at": "2026-12-31T08:45:38.250995+00:00", "step": "gate", "message": "Waiting for a person."}'),
	('3baf7507-a5dd-49e1-8e78-890d85dc315b', 1, '{"at": "2026-12-31T08:45:38.638482+00:00", "step": "intake", "message": "Took in 59 characters.", "duration_ms": 16.6}'),
	('3baf7507-a5dd-49e1-8e78-890d85dc315b', 2, '{"at": "2026-12-31T08:45:38.646352+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 7.9}'),
	('3baf7507-a5dd-49e1-8e78-890d85dc315b', 3, '{"at": "2026-12-31T08:45:38.658616+00:00", "step": "triage", "engine": "builtin", "message": "Read as: duplicate (billing, 99% sure).", "cost_usd": "0", "duration_ms": 12.3}'),
	('3baf7507-a5dd-49e1-8e78-890d85dc315b', 4, '{"at": "2026-12-31T08:45:38.665989+00:00", "step": "identify", "message": "Customer held. The channel vouches for the requester, who is on this account.", "duration_ms": 7.4}'),
	('3baf7507-a5dd-49e1-8e78-890d85dc315b', 5, '{"at": "2026-12-31T08:45:38.667030+00:00", "step": "write_sql", "engine": "builtin", "message": "Wrote a query.", "cost_usd": "0", "duration_ms": 1.0}'),
	('3baf7507-a5dd-49e1-8e78-890d85dc315b', 6, '{"at": "2026-12-31T08:45:38.674618+00:00", "step": "run_sql", "query": {"sql": "SELECT description, amount, currency, COUNT(*) AS charges, MIN(occurred_at) AS first, MAX(occurred_at) AS last FROM billing WHERE kind = ''charge'' AND status = ''completed'' GROUP BY description, amount, currency ORDER BY last DESC LIMIT 50", "rows": [["Studio plan", "40.00", "USD", "2", "2026-12-28 08:45:38.612759+00:00", "2026-12-29 08:45:38.613060+00:00"]], "columns": ["description", "amount", "currency", "charges", "first", "last"]}, "message": "1 row.", "duration_ms": 7.6}'),
	('3baf7507-a5dd-49e1-8e78-890d85dc315b', 7, '{"at": "2026-12-31T08:45:38.675813+00:00", "step": "retrieve_policy", "message": "Found passages in docs/refunds.md.", "duration_ms": 1.2}'),
	('3baf7507-a5dd-49e1-8e78-890d85dc315b', 8, '{"at": "2026-12-31T08:45:38.680414+00:00", "step": "propose", "engine": "builtin", "message": "Proposed: Refund 40.00 USD of charge held-again.", "cost_usd": "0", "duration_ms": 4.6}'),
	('3baf7507-a5dd-49e1-8e78-890d85dc315b', 9, '{"at": "2026-12-31T08:45:38.685968+00:00", "step": "guard", "message": "The guard adds nothing to the usual way.", "duration_ms": 5.6}'),
	('3baf7507-a5dd-49e1-8e78-890d85dc315b', 10, '{"at": "2026-12-31T08:45:38.699939+00:00", "step": "gate", "message": "Waiting for a person."}'),
	('8b8e5ab6-7f2b-4928-baad-c1621cd688db', 11, '{"at": "2026-12-31T08:45:38.274376+00:00", "step": "decision", "actor": "owner", "message": "Approved: Refund 40.00 USD of charge sent-again."}'),
	('8b8e5ab6-7f2b-4928-baad-c1621cd688db', 12, '{"at": "2026-12-31T08:45:38.360143+00:00", "step": "held", "message": "Trying again. The backend answered 404."}'),
	('555ca143-483e-4f59-bfdb-f0c3ab287bbb', 11, '{"at": "2026-12-31T08:45:38.485104+00:00", "step": "decision", "actor": "owner", "message": "Approved: Refund 40.00 USD of charge unconfirmed-again."}'),
	('555ca143-483e-4f59-bfdb-f0c3ab287bbb', 12, '{"at": "2026-12-31T08:45:38.568447+00:00", "step": "execute", "message": "Not yet confirmed: Refund 40.00 USD of charge unconfirmed-again. The backend was asked. It gave no answer."}'),
	('3baf7507-a5dd-49e1-8e78-890d85dc315b', 11, '{"at": "2026-12-31T08:45:38.729478+00:00", "step": "decision", "actor": "owner", "message": "Approved: Refund 40.00 USD of charge held-again."}'),
	('3baf7507-a5dd-49e1-8e78-890d85dc315b', 12, '{"at": "2026-12-31T08:45:38.771553+00:00", "step": "held", "message": "Waiting. Execution is stopped. This goes on once an admin starts it."}');


INSERT INTO countersign.incidents VALUES
	('INC-1', 'Maps did not load', '2016-12-30 20:45:31.193559+00', '2016-12-31 05:45:31.193559+00');


INSERT INTO countersign.letters VALUES
	(14, 'cbf7f994-eb3a-4889-bc4f-cde76867c9a5', 'bf9f6c55d429503a9fb41d96e4ff14f967c5c7565e469177d0e55b239bebeb81', false, '<8de1789e4b6b4110b0a9e149e60afa10@sender.example>', '{}', 'person11@firm.example', '', '{support@lumen.example}', '{}', 'Help', '', NULL, '2017-01-02 08:45:33.732458+00'),
	(16, '4a3159b0-300c-449f-9ccc-9fd196dbfb46', 'ff88592f358f86f2fc9a6472d646490075c81fabc9f68d84c1163ff738a05c84', false, '<c9223ded225b46c0ab624f128d50081b@sender.example>', '{}', 'person12@firm.example', '', '{support@lumen.example}', '{accounts@firm.example}', 'Help', '', NULL, '2017-01-02 08:45:35.614191+00');


INSERT INTO countersign.messages OVERRIDING SYSTEM VALUE VALUES
	(1, 'bcff5343-6d49-46be-ae38-b7aa77566764', 'inbound', NULL, 'I was charged twice this week. Please refund the duplicate.', NULL, 'refunded-locally', true, NULL, '{}', false, NULL, NULL, '2017-01-02 08:45:31.598222+00', false, NULL, false, false, NULL, false),
	(2, 'bcff5343-6d49-46be-ae38-b7aa77566764', 'reply', NULL, 'Thank you for writing to us.

The charge of 40.00 USD on 29 December 2026 (Studio plan) is a duplicate. We are sorry for the trouble.

On 31 December 2026 we refunded 40.00 USD to your original payment method.', NULL, NULL, false, NULL, '{}', false, 'requester', NULL, '2017-01-02 08:45:32.641352+00', false, NULL, false, false, NULL, false),
	(3, '5375cf48-115c-42b9-87a1-9e35e93a39dd', 'inbound', NULL, 'Your maps were down for nine hours (INC-1). Please give us a credit for the outage.', NULL, 'credited-locally', true, NULL, '{}', false, NULL, NULL, '2017-01-02 08:45:32.658419+00', false, NULL, false, false, NULL, false),
	(4, '5375cf48-115c-42b9-87a1-9e35e93a39dd', 'reply', NULL, 'Thank you for writing to us.

We are sorry about the outage.

On 31 December 2026 we added a credit of 20.00 USD to your account.', NULL, NULL, false, NULL, '{}', false, 'requester', NULL, '2017-01-02 08:45:32.739923+00', false, NULL, false, false, NULL, false),
	(5, 'afbfb3c2-ace1-4cc0-a690-22fd456dcead', 'inbound', NULL, 'Please upgrade us to the Agency plan.', NULL, 'upgraded-locally', true, NULL, '{}', false, NULL, NULL, '2017-01-02 08:45:32.75588+00', false, NULL, false, false, NULL, false),
	(6, 'afbfb3c2-ace1-4cc0-a690-22fd456dcead', 'reply', NULL, 'Thank you for writing to us.

On 31 December 2026 we moved your account to the agency plan.', NULL, NULL, false, NULL, '{}', false, 'requester', NULL, '2017-01-02 08:45:32.832085+00', false, NULL, false, false, NULL, false),
	(7, 'a1ddd804-6766-4237-a6da-a31db721d135', 'inbound', NULL, 'I was charged twice this week. Please refund the duplicate.', NULL, 'denied', true, NULL, '{}', false, NULL, NULL, '2017-01-02 08:45:32.846495+00', false, NULL, false, false, NULL, false),
	(8, 'a1ddd804-6766-4237-a6da-a31db721d135', 'reply', NULL, 'Thank you for writing to us. We have looked into your request. We are not able to go ahead with it, and nothing on your account has changed.', NULL, NULL, false, NULL, '{}', false, 'requester', NULL, '2017-01-02 08:45:32.881484+00', false, NULL, false, false, NULL, false),
	(9, '578a14ba-47df-439d-8bb2-4bc39097d402', 'inbound', NULL, 'I was charged twice this week. Please refund the duplicate.', NULL, 'waiting', true, NULL, '{}', false, NULL, NULL, '2017-01-02 08:45:32.901655+00', false, NULL, false, false, NULL, false),
	(10, '07e6fe44-0e95-4e41-94ec-7ddeb30ff2dc', 'inbound', NULL, 'I was charged twice this week. Please refund the duplicate.', NULL, 'waiting-in-euros', true, NULL, '{}', false, NULL, NULL, '2017-01-02 08:45:32.937573+00', false, NULL, false, false, NULL, false),
	(11, '0ac13a6b-40d0-4f34-85e0-8abb0c4dee83', 'inbound', NULL, 'I was charged twice this week. Please refund the duplicate.', NULL, 'half-signed', true, NULL, '{}', false, NULL, NULL, '2017-01-02 08:45:32.973727+00', false, NULL, false, false, NULL, false),
	(12, 'dc06ea3c-0d8f-4280-9f39-caf47a18d6e3', 'inbound', NULL, 'My name is Noor Haddad. I was charged twice this week. Please refund the duplicate.', NULL, NULL, false, NULL, '{}', false, NULL, NULL, '2017-01-02 08:45:33.023617+00', false, NULL, false, false, NULL, false),
	(13, 'dc06ea3c-0d8f-4280-9f39-caf47a18d6e3', 'reply', NULL, 'Thank you for writing to us. So that we can find the right account, please send us its customer id or the e-mail address that it is registered to.', NULL, NULL, false, NULL, '{}', false, 'requester', NULL, '2017-01-02 08:45:33.052554+00', false, NULL, false, false, NULL, false),
	(14, 'cbf7f994-eb3a-4889-bc4f-cde76867c9a5', 'inbound', 'Help', 'How wide can an exported map be?', 'person11@firm.example', NULL, true, NULL, '{}', false, NULL, NULL, '2017-01-02 08:45:33.735133+00', false, NULL, false, false, NULL, false),
	(15, 'cbf7f994-eb3a-4889-bc4f-cde76867c9a5', 'reply', NULL, 'Thank you for writing to us.

From our help article “Exporting a map”:

An exported map can be at most 8,000 pixels wide.

If this is not what you meant, write back and a member of our team will take a look.', NULL, NULL, false, NULL, '{}', false, 'requester', NULL, '2017-01-02 08:45:33.955442+00', false, NULL, false, false, NULL, false),
	(16, '4a3159b0-300c-449f-9ccc-9fd196dbfb46', 'inbound', 'Help', 'How wide can an exported map be?', 'person12@firm.example', NULL, true, NULL, '{}', false, NULL, NULL, '2017-01-02 08:45:35.616181+00', false, NULL, false, false, NULL, false),
	(17, '4a3159b0-300c-449f-9ccc-9fd196dbfb46', 'reply', NULL, 'Thank you for writing to us.

From our help article “Exporting a map”:

An exported map can be at most 8,000 pixels wide.

If this is not what you meant, write back and a member of our team will take a look.', NULL, NULL, false, NULL, '{}', false, 'requester', NULL, '2017-01-02 08:45:35.679145+00', false, NULL, false, false, NULL, false),
	(18, '8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 'inbound', NULL, 'I was charged twice this week. Please refund the duplicate.', NULL, 'refunded', true, NULL, '{}', false, NULL, NULL, '2017-01-02 08:45:37.63146+00', false, NULL, false, false, NULL, false),
	(19, '8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 'reply', NULL, 'Thank you for writing to us.

The charge of 40.00 USD on 29 December 2026 (Studio plan) is a duplicate. We are sorry for the trouble.

On 31 December 2026 we refunded 40.00 USD to your original payment method.', NULL, NULL, false, NULL, '{}', false, 'requester', NULL, '2017-01-02 08:45:37.892375+00', false, NULL, false, false, NULL, false),
	(20, '76a4a457-7709-4c3f-91c3-ecac8f7efbd8', 'inbound', NULL, 'Please suspend my account for now.', NULL, 'task', true, NULL, '{}', false, NULL, NULL, '2017-01-02 08:45:37.932502+00', false, NULL, false, false, NULL, false),
	(21, '8b8e5ab6-7f2b-4928-baad-c1621cd688db', 'inbound', NULL, 'I was charged twice this week. Please refund the duplicate.', NULL, 'sent', true, NULL, '{}', false, NULL, NULL, '2017-01-02 08:45:38.167366+00', false, NULL, false, false, NULL, false),
	(22, '555ca143-483e-4f59-bfdb-f0c3ab287bbb', 'inbound', NULL, 'I was charged twice this week. Please refund the duplicate.', NULL, 'unconfirmed', true, NULL, '{}', false, NULL, NULL, '2017-01-02 08:45:38.393117+00', false, NULL, false, false, NULL, false),
	(23, '3baf7507-a5dd-49e1-8e78-890d85dc315b', 'inbound', NULL, 'I was charged twice this week. Please refund the duplicate.', NULL, 'held', true, NULL, '{}', false, NULL, NULL, '2017-01-02 08:45:38.615164+00', false, NULL, false, false, NULL, false);


INSERT INTO countersign.migrations VALUES
	(1, '2017-01-02 08:45:30.992842+00'),
	(2, '2017-01-02 08:45:31.020461+00'),
	(3, '2017-01-02 08:45:31.031913+00'),
	(4, '2017-01-02 08:45:31.069513+00'),
	(5, '2017-01-02 08:45:31.076318+00'),
	(6, '2017-01-02 08:45:31.082029+00'),
	(7, '2017-01-02 08:45:31.085202+00'),
	(8, '2017-01-02 08:45:31.090714+00'),
	(9, '2017-01-02 08:45:31.099434+00'),
	(10, '2017-01-02 08:45:31.102997+00'),
	(11, '2017-01-02 08:45:31.115094+00'),
	(12, '2017-01-02 08:45:31.119634+00'),
	(13, '2017-01-02 08:45:31.12175+00'),
	(14, '2017-01-02 08:45:31.122637+00'),
	(15, '2017-01-02 08:45:31.123815+00'),
	(17, '2017-01-02 08:45:31.124789+00');


INSERT INTO countersign.mirror VALUES
	(true, NULL, NULL, false, NULL);


INSERT INTO countersign.modes VALUES
	(true, false, false);


INSERT INTO countersign.outbox VALUES
	('6be58e50-5603-4029-8830-e060a4fbbea2', 15, 'cbf7f994-eb3a-4889-bc4f-cde76867c9a5', NULL, 'person11@firm.example', DEFAULT, '{}', 14, '<6be58e50560340298830e060a4fbbea2.countersign@lumen.example>', 'sent', false, 1, '2017-01-02 08:45:33.955442+00', NULL, '2017-01-02 08:45:35.56255+00'),
	('eeab426c-8300-411a-9299-ddadae906a9f', 17, '4a3159b0-300c-449f-9ccc-9fd196dbfb46', NULL, 'person12@firm.example', DEFAULT, '{accounts@firm.example}', 16, '<eeab426c8300411a9299ddadae906a9f.countersign@lumen.example>', 'queued', false, 1, '2017-01-02 08:45:42.59259+00', 'The mail server answered 451: Try again later', NULL);


INSERT INTO countersign.people VALUES
	('owner', 'owner', NULL, 'admin', NULL, NULL, '2017-01-02 08:45:31.020461+00'),
	('per_8da0a13cb172360c', 'The lead', 'lead@lumen.example', 'lead', '$argon2id$v=19$m=65536,t=3,p=4$xmaMdUGsDPQ7LWJ3ert1Hw$erWm9A9XmKQmNXqqNiEO75xkDhpp13BL4pRQKOGv3NM', NULL, '2017-01-02 08:45:31.46247+00');


INSERT INTO countersign.policy_versions OVERRIDING SYSTEM VALUE VALUES
	(1, '3dbb055e1cd2d2bd9d40b76c848f81efffe53b1d9ab6f6d5924f13d05d2f29b7', '{"policy.toml": "\ncompany = \"Lumen Maps\"\ncurrency = \"USD\"\n\n[plans.hobby]\nprice = \"0.00\"\n[plans.studio]\nprice = \"40.00\"\naliases = [\"team plan\"]\n[plans.agency]\nprice = \"400.00\"\n\n[refunds]\nwindow_days = 36500\nduplicate_within_days = 5\nmax_amount = \"500.00\"\n\n[credits]\ngoodwill_max = \"25.00\"\n[[credits.outage]]\nfrom_hours = 2\npercent = 10\n[[credits.outage]]\nfrom_hours = 8\npercent = 50\n\n[approval]\nagent_limit = \"100.00\"\nsecond_approver_above = \"250.00\"\nexpire_hours = 72\nundo_seconds = 0\n", "docs/exports.md": "---\naudience: public\n---\n# Exporting a map\n\nAn exported map can be at most 8,000 pixels wide.", "docs/refunds.md": "---\naudience: public\n---\n# Refund policy\n\nWe refund a charge within 30 days.", "docs/retention.md": "# Keeping customers\n\nNever offer more than one free month to anyone who threatens to leave."}', 'system', '2017-01-02 08:45:31.22231+00'),
	(2, '079005541b0978eb0795a36f0b0b9108ff36fce2b046cb8fe5889840f87fb895', '{"policy.toml": "\ncompany = \"Lumen Maps\"\ncurrency = \"USD\"\n\n[plans.hobby]\nprice = \"0.00\"\n[plans.studio]\nprice = \"40.00\"\naliases = [\"team plan\"]\n[plans.agency]\nprice = \"400.00\"\n\n[refunds]\nwindow_days = 36500\nduplicate_within_days = 5\nmax_amount = \"500.00\"\n\n[credits]\ngoodwill_max = \"25.00\"\n[[credits.outage]]\nfrom_hours = 2\npercent = 10\n[[credits.outage]]\nfrom_hours = 8\npercent = 50\n\n[approval]\nagent_limit = \"100.00\"\nsecond_approver_above = \"250.00\"\nexpire_hours = 72\nundo_seconds = 0\n[executors]\nrefund = \"webhook\"\n", "docs/exports.md": "---\naudience: public\n---\n# Exporting a map\n\nAn exported map can be at most 8,000 pixels wide.", "docs/refunds.md": "---\naudience: public\n---\n# Refund policy\n\nWe refund a charge within 30 days.", "docs/retention.md": "# Keeping customers\n\nNever offer more than one free month to anyone who threatens to leave."}', 'owner', '2017-01-02 08:45:33.688491+00');


INSERT INTO countersign.proposals VALUES
	('62e47d36-1146-463c-a0a3-ac8e3ed20d88', 'cbf7f994-eb3a-4889-bc4f-cde76867c9a5', '5f8431f6-1f07-43cc-b6f4-252ed77e76ad', NULL, 'answered', 'resolve', 'mailed', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Answered from docs/exports.md.', '{}', '{}', 'Thank you for writing to us.

From our help article “Exporting a map”:

An exported map can be at most 8,000 pixels wide.

If this is not what you meant, write back and a member of our team will take a look.', false, '', 2, '2017-01-02 08:45:33.959594+00', '2100-01-01 00:00:00+00', 'builtin', '[{"layer": "rules", "reason": "No rule matched.", "verdict": "pass"}, {"layer": "sensitivity", "reason": "Nothing moves or changes.", "verdict": "pass"}, {"layer": "trust", "reason": "Trust in this engine for resolve is 0. Batches start at 50, and one flag is only noted from 200.", "verdict": "pass"}, {"layer": "anomaly", "reason": "Nothing unusual.", "verdict": "pass"}, {"layer": "synthesis", "reason": "The guard adds nothing to the usual way.", "verdict": "pass"}]'),
	('90116f3b-75da-4451-a6bd-cfce439728da', 'bcff5343-6d49-46be-ae38-b7aa77566764', '160f07a5-5569-403a-9a58-13b87fb5c14b', NULL, 'approved', 'refund', 'refunded-locally', 4000, 'USD', 'refunded-locally-again', NULL, NULL, NULL, NULL, NULL, NULL, 'Refund 40.00 USD of charge refunded-locally-again.', '{"Charge refunded-locally-again: 40.00 USD paid, 0.00 refunded, 2 days old, window 36500.","It repeats charge refunded-locally-first, 1 day apart. Two real purchases can look alike."}', '{}', 'Thank you for writing to us.

The charge of 40.00 USD on 29 December 2026 (Studio plan) is a duplicate. We are sorry for the trouble.', true, 'left 40.00 USD; twins refunded: ', 1, '2017-01-02 08:45:32.570358+00', '2100-01-01 00:00:00+00', 'builtin', '[{"layer": "rules", "reason": "No rule matched.", "verdict": "pass"}, {"layer": "sensitivity", "reason": "Margin 0.80: 40.00 USD cannot be taken back, and the identity is verified.", "verdict": "pass"}, {"layer": "trust", "reason": "Trust in this engine for refund is 0. Batches start at 50, and one flag is only noted from 200.", "verdict": "pass"}, {"layer": "anomaly", "reason": "Nothing unusual.", "verdict": "pass"}, {"layer": "synthesis", "reason": "The guard adds nothing to the usual way.", "verdict": "pass"}]'),
	('7234e168-6897-486b-9a8f-172b53a2ac13', '5375cf48-115c-42b9-87a1-9e35e93a39dd', '76f41524-5417-49df-a5b7-84ce6ebaab49', NULL, 'approved', 'credit', 'credited-locally', 2000, 'USD', NULL, NULL, 'INC-1', NULL, NULL, NULL, NULL, 'Credit 20.00 USD for an outage.', '{"Incident INC-1 of 2026-12-28 lasted 9 hours.","50% of 40.00 USD a month is 20.00 USD."}', '{}', 'Thank you for writing to us.

We are sorry about the outage.', true, 'owed 20.00 USD', 1, '2017-01-02 08:45:32.693867+00', '2100-01-01 00:00:00+00', 'builtin', '[{"layer": "rules", "reason": "No rule matched.", "verdict": "pass"}, {"layer": "sensitivity", "reason": "Margin 0.94: 20.00 USD can be reverted, and the identity is verified.", "verdict": "pass"}, {"layer": "trust", "reason": "Trust in this engine for credit is 0. Batches start at 50, and one flag is only noted from 200.", "verdict": "pass"}, {"layer": "anomaly", "reason": "Nothing unusual.", "verdict": "pass"}, {"layer": "synthesis", "reason": "The guard adds nothing to the usual way.", "verdict": "pass"}]'),
	('6c09f32e-5c06-46ae-9198-443ef726713d', '4a3159b0-300c-449f-9ccc-9fd196dbfb46', 'cbcfc68e-24be-4fe4-bb01-a032b9d9f5b7', NULL, 'answered', 'resolve', 'mail-queued', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Answered from docs/exports.md.', '{}', '{}', 'Thank you for writing to us.

From our help article “Exporting a map”:

An exported map can be at most 8,000 pixels wide.

If this is not what you meant, write back and a member of our team will take a look.', false, '', 2, '2017-01-02 08:45:35.682084+00', '2100-01-01 00:00:00+00', 'builtin', '[{"layer": "rules", "reason": "No rule matched.", "verdict": "pass"}, {"layer": "sensitivity", "reason": "Nothing moves or changes.", "verdict": "pass"}, {"layer": "trust", "reason": "Trust in this engine for resolve is 0. Batches start at 50, and one flag is only noted from 200.", "verdict": "pass"}, {"layer": "anomaly", "reason": "Nothing unusual.", "verdict": "pass"}, {"layer": "synthesis", "reason": "The guard adds nothing to the usual way.", "verdict": "pass"}]'),
	('bcce70eb-2f09-4ae6-b575-656bb4e66ac2', 'afbfb3c2-ace1-4cc0-a690-22fd456dcead', '733c17b0-5f75-4431-b400-e8363f649747', NULL, 'approved', 'tier_change', 'upgraded-locally', NULL, NULL, NULL, 'agency', NULL, NULL, NULL, NULL, NULL, 'Move the account to the agency plan.', '{"From studio at 40.00 USD to agency at 400.00 USD a month."}', '{}', 'Thank you for writing to us.', true, 'studio; active; 40.00 USD; to 400.00 USD', 1, '2017-01-02 08:45:32.788736+00', '2100-01-01 00:00:00+00', 'builtin', '[{"layer": "rules", "reason": "No rule matched.", "verdict": "pass"}, {"layer": "sensitivity", "reason": "Margin 0.70: the change can be reverted, and the identity is verified.", "verdict": "pass"}, {"layer": "trust", "reason": "Trust in this engine for tier change is 0. Batches start at 50, and one flag is only noted from 200.", "verdict": "pass"}, {"layer": "anomaly", "reason": "Nothing unusual.", "verdict": "pass"}, {"layer": "synthesis", "reason": "The guard adds nothing to the usual way.", "verdict": "pass"}]'),
	('926730ef-f676-40bc-b4b3-7b50d0145016', 'a1ddd804-6766-4237-a6da-a31db721d135', '5f1df6c4-537d-4506-8b85-1a4f0b8ee620', NULL, 'denied', 'refund', 'denied', 4000, 'USD', 'denied-again', NULL, NULL, NULL, NULL, NULL, NULL, 'Refund 40.00 USD of charge denied-again.', '{"Charge denied-again: 40.00 USD paid, 0.00 refunded, 2 days old, window 36500.","It repeats charge denied-first, 1 day apart. Two real purchases can look alike."}', '{}', 'Thank you for writing to us.

The charge of 40.00 USD on 29 December 2026 (Studio plan) is a duplicate. We are sorry for the trouble.', true, 'left 40.00 USD; twins refunded: ', 1, '2017-01-02 08:45:32.874599+00', '2100-01-01 00:00:00+00', 'builtin', '[{"layer": "rules", "reason": "No rule matched.", "verdict": "pass"}, {"layer": "sensitivity", "reason": "Margin 0.80: 40.00 USD cannot be taken back, and the identity is verified.", "verdict": "pass"}, {"layer": "trust", "reason": "Trust in this engine for refund is 1. Batches start at 50, and one flag is only noted from 200.", "verdict": "pass"}, {"layer": "anomaly", "reason": "Nothing unusual.", "verdict": "pass"}, {"layer": "synthesis", "reason": "The guard adds nothing to the usual way.", "verdict": "pass"}]'),
	('ef4b9b77-c976-48b8-a7e8-834b38961b29', '578a14ba-47df-439d-8bb2-4bc39097d402', '6d050e41-fcdc-4d3c-af39-1fda71fc73e4', NULL, 'open', 'refund', 'waiting', 4000, 'USD', 'waiting-again', NULL, NULL, NULL, NULL, NULL, NULL, 'Refund 40.00 USD of charge waiting-again.', '{"Charge waiting-again: 40.00 USD paid, 0.00 refunded, 2 days old, window 36500.","It repeats charge waiting-first, 1 day apart. Two real purchases can look alike."}', '{}', 'Thank you for writing to us.

The charge of 40.00 USD on 29 December 2026 (Studio plan) is a duplicate. We are sorry for the trouble.', true, 'left 40.00 USD; twins refunded: ', 1, '2017-01-02 08:45:32.929344+00', '2100-01-01 00:00:00+00', 'builtin', '[{"layer": "rules", "reason": "No rule matched.", "verdict": "pass"}, {"layer": "sensitivity", "reason": "Margin 0.80: 40.00 USD cannot be taken back, and the identity is verified.", "verdict": "pass"}, {"layer": "trust", "reason": "Trust in this engine for refund is 0. Batches start at 50, and one flag is only noted from 200.", "verdict": "pass"}, {"layer": "anomaly", "reason": "Nothing unusual.", "verdict": "pass"}, {"layer": "synthesis", "reason": "The guard adds nothing to the usual way.", "verdict": "pass"}]'),
	('84c655e0-1c76-4ab8-83c3-c095a7de4ec2', '07e6fe44-0e95-4e41-94ec-7ddeb30ff2dc', '9a6a7116-40d5-46de-bd42-4c83d5a151ad', NULL, 'open', 'refund', 'waiting-in-euros', 4000, 'EUR', 'waiting-in-euros-again', NULL, NULL, NULL, NULL, NULL, NULL, 'Refund 40.00 EUR of charge waiting-in-euros-again.', '{"Charge waiting-in-euros-again: 40.00 EUR paid, 0.00 refunded, 2 days old, window 36500.","It repeats charge waiting-in-euros-first, 1 day apart. Two real purchases can look alike."}', '{}', 'Thank you for writing to us.

The charge of 40.00 EUR on 29 December 2026 (Studio plan) is a duplicate. We are sorry for the trouble.', true, 'left 40.00 EUR; twins refunded: ', 1, '2017-01-02 08:45:32.966031+00', '2100-01-01 00:00:00+00', 'builtin', '[{"layer": "rules", "reason": "No rule matched.", "verdict": "pass"}, {"layer": "sensitivity", "reason": "Margin 0.80: 40.00 EUR cannot be taken back, and the identity is verified.", "verdict": "pass"}, {"layer": "trust", "reason": "Trust in this engine for refund is 0. Batches start at 50, and one flag is only noted from 200.", "verdict": "pass"}, {"layer": "anomaly", "reason": "Nothing unusual.", "verdict": "pass"}, {"layer": "synthesis", "reason": "The guard adds nothing to the usual way.", "verdict": "pass"}]'),
	('0e9f0480-86c5-4efe-b3bb-b3e5d06f2f57', '0ac13a6b-40d0-4f34-85e0-8abb0c4dee83', '027c0f1f-00a7-43ef-900f-c6df34a07e24', NULL, 'open', 'refund', 'half-signed', 40000, 'USD', 'half-signed-again', NULL, NULL, NULL, NULL, NULL, NULL, 'Refund 400.00 USD of charge half-signed-again.', '{"Charge half-signed-again: 400.00 USD paid, 0.00 refunded, 2 days old, window 36500.","It repeats charge half-signed-first, 1 day apart. Two real purchases can look alike."}', '{}', 'Thank you for writing to us.

The charge of 400.00 USD on 29 December 2026 (Studio plan) is a duplicate. We are sorry for the trouble.', true, 'left 400.00 USD; twins refunded: ', 1, '2017-01-02 08:45:33.00046+00', '2100-01-01 00:00:00+00', 'builtin', '[{"layer": "rules", "reason": "No rule matched.", "verdict": "pass"}, {"layer": "sensitivity", "reason": "Margin -1.00: 400.00 USD cannot be taken back, and the identity is verified.", "verdict": "flag"}, {"layer": "trust", "reason": "Trust in this engine for refund is 0. Batches start at 50, and one flag is only noted from 200.", "verdict": "pass"}, {"layer": "anomaly", "reason": "Nothing unusual.", "verdict": "pass"}, {"layer": "synthesis", "reason": "A lead must approve.", "verdict": "flag"}]'),
	('7278953c-324e-43c5-b976-c908a9d70c16', '8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 'dc5a000d-0a3a-4e39-9a86-142bb365c98c', NULL, 'approved', 'refund', 'refunded', 4000, 'USD', 'refunded-again', NULL, NULL, NULL, NULL, NULL, NULL, 'Refund 40.00 USD of charge refunded-again.', '{"Charge refunded-again: 40.00 USD paid, 0.00 refunded, 2 days old, window 36500.","It repeats charge refunded-first, 1 day apart. Two real purchases can look alike."}', '{}', 'Thank you for writing to us.

The charge of 40.00 USD on 29 December 2026 (Studio plan) is a duplicate. We are sorry for the trouble.', true, 'left 40.00 USD; twins refunded: ', 2, '2017-01-02 08:45:37.716778+00', '2100-01-01 00:00:00+00', 'builtin', '[{"layer": "rules", "reason": "No rule matched.", "verdict": "pass"}, {"layer": "sensitivity", "reason": "Margin 0.80: 40.00 USD cannot be taken back, and the identity is verified.", "verdict": "pass"}, {"layer": "trust", "reason": "Trust in this engine for refund is 0. Batches start at 50, and one flag is only noted from 200.", "verdict": "pass"}, {"layer": "anomaly", "reason": "Nothing unusual.", "verdict": "pass"}, {"layer": "synthesis", "reason": "The guard adds nothing to the usual way.", "verdict": "pass"}]'),
	('02611710-c658-4987-be8d-0b190ad40dd4', '76a4a457-7709-4c3f-91c3-ecac8f7efbd8', '58f8ca11-7df6-4463-9301-77ef4a848285', NULL, 'approved', 'suspend', 'task', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Suspend the account.', '{"The account is active and becomes suspended."}', '{}', 'Thank you for writing to us.', true, 'active', 2, '2017-01-02 08:45:38.007678+00', '2100-01-01 00:00:00+00', 'builtin', '[{"layer": "rules", "reason": "No rule matched.", "verdict": "pass"}, {"layer": "sensitivity", "reason": "Margin 0.70: the change can be reverted, and the identity is verified.", "verdict": "pass"}, {"layer": "trust", "reason": "Trust in this engine for suspend is 0. Batches start at 50, and one flag is only noted from 200.", "verdict": "pass"}, {"layer": "anomaly", "reason": "Nothing unusual.", "verdict": "pass"}, {"layer": "synthesis", "reason": "The guard adds nothing to the usual way.", "verdict": "pass"}]'),
	('066d0d58-af99-45d6-ac80-e3c87976c6df', '555ca143-483e-4f59-bfdb-f0c3ab287bbb', '51f10de0-2b66-4440-9987-08a0cfeea61a', NULL, 'approved', 'refund', 'unconfirmed', 4000, 'USD', 'unconfirmed-again', NULL, NULL, NULL, NULL, NULL, NULL, 'Refund 40.00 USD of charge unconfirmed-again.', '{"Charge unconfirmed-again: 40.00 USD paid, 0.00 refunded, 2 days old, window 36500.","It repeats charge unconfirmed-first, 1 day apart. Two real purchases can look alike."}', '{}', 'Thank you for writing to us.

The charge of 40.00 USD on 29 December 2026 (Studio plan) is a duplicate. We are sorry for the trouble.', true, 'left 40.00 USD; twins refunded: ', 2, '2017-01-02 08:45:38.458131+00', '2100-01-01 00:00:00+00', 'builtin', '[{"layer": "rules", "reason": "No rule matched.", "verdict": "pass"}, {"layer": "sensitivity", "reason": "Margin 0.80: 40.00 USD cannot be taken back, and the identity is verified.", "verdict": "pass"}, {"layer": "trust", "reason": "Trust in this engine for refund is 2. Batches start at 50, and one flag is only noted from 200.", "verdict": "pass"}, {"layer": "anomaly", "reason": "Nothing unusual.", "verdict": "pass"}, {"layer": "synthesis", "reason": "The guard adds nothing to the usual way.", "verdict": "pass"}]'),
	('e73f6561-e007-4b90-9882-2730188833d4', '3baf7507-a5dd-49e1-8e78-890d85dc315b', '10bb36d7-9c0a-432a-8e2f-26f01d3e110d', NULL, 'approved', 'refund', 'held', 4000, 'USD', 'held-again', NULL, NULL, NULL, NULL, NULL, NULL, 'Refund 40.00 USD of charge held-again.', '{"Charge held-again: 40.00 USD paid, 0.00 refunded, 2 days old, window 36500.","It repeats charge held-first, 1 day apart. Two real purchases can look alike."}', '{}', 'Thank you for writing to us.

The charge of 40.00 USD on 29 December 2026 (Studio plan) is a duplicate. We are sorry for the trouble.', true, 'left 40.00 USD; twins refunded: ', 2, '2017-01-02 08:45:38.699375+00', '2100-01-01 00:00:00+00', 'builtin', '[{"layer": "rules", "reason": "No rule matched.", "verdict": "pass"}, {"layer": "sensitivity", "reason": "Margin 0.80: 40.00 USD cannot be taken back, and the identity is verified.", "verdict": "pass"}, {"layer": "trust", "reason": "Trust in this engine for refund is 3. Batches start at 50, and one flag is only noted from 200.", "verdict": "pass"}, {"layer": "anomaly", "reason": "Nothing unusual.", "verdict": "pass"}, {"layer": "synthesis", "reason": "The guard adds nothing to the usual way.", "verdict": "pass"}]'),
	('53fa9370-b5e4-4029-9a0d-8f0e2a0f4a83', '8b8e5ab6-7f2b-4928-baad-c1621cd688db', '409fc92f-f02b-48bc-b705-6fbc54638805', NULL, 'approved', 'refund', 'sent', 4000, 'USD', 'sent-again', NULL, NULL, NULL, NULL, NULL, NULL, 'Refund 40.00 USD of charge sent-again.', '{"Charge sent-again: 40.00 USD paid, 0.00 refunded, 2 days old, window 36500.","It repeats charge sent-first, 1 day apart. Two real purchases can look alike."}', '{}', 'Thank you for writing to us.

The charge of 40.00 USD on 29 December 2026 (Studio plan) is a duplicate. We are sorry for the trouble.', true, 'left 40.00 USD; twins refunded: ', 2, '2017-01-02 08:45:38.250455+00', '2100-01-01 00:00:00+00', 'builtin', '[{"layer": "rules", "reason": "No rule matched.", "verdict": "pass"}, {"layer": "sensitivity", "reason": "Margin 0.80: 40.00 USD cannot be taken back, and the identity is verified.", "verdict": "pass"}, {"layer": "trust", "reason": "Trust in this engine for refund is 1. Batches start at 50, and one flag is only noted from 200.", "verdict": "pass"}, {"layer": "anomaly", "reason": "Nothing unusual.", "verdict": "pass"}, {"layer": "synthesis", "reason": "The guard adds nothing to the usual way.", "verdict": "pass"}]');


INSERT INTO countersign.runs VALUES
	('160f07a5-5569-403a-9a58-13b87fb5c14b', 'bcff5343-6d49-46be-ae38-b7aa77566764', 1, 0, '[{"text": "We refund a charge within 30 days.", "score": 1.0, "title": "Refund policy", "public": true, "source": "docs/refunds.md", "heading": ""}]', false, '2017-01-02 08:45:31.598222+00', '2017-01-02 08:45:32.567162+00', false),
	('76f41524-5417-49df-a5b7-84ce6ebaab49', '5375cf48-115c-42b9-87a1-9e35e93a39dd', 1, 0, '[{"text": "An exported map can be at most 8,000 pixels wide.", "score": 0.12429989874362946, "title": "Exporting a map", "public": true, "source": "docs/exports.md", "heading": ""}]', false, '2017-01-02 08:45:32.658419+00', '2017-01-02 08:45:32.691936+00', false),
	('733c17b0-5f75-4431-b400-e8363f649747', 'afbfb3c2-ace1-4cc0-a690-22fd456dcead', 1, 0, '[{"text": "Never offer more than one free month to anyone who threatens to leave.", "score": 1.0, "title": "Keeping customers", "public": false, "source": "docs/retention.md", "heading": ""}]', false, '2017-01-02 08:45:32.75588+00', '2017-01-02 08:45:32.787083+00', false),
	('5f1df6c4-537d-4506-8b85-1a4f0b8ee620', 'a1ddd804-6766-4237-a6da-a31db721d135', 1, 0, '[{"text": "We refund a charge within 30 days.", "score": 1.0, "title": "Refund policy", "public": true, "source": "docs/refunds.md", "heading": ""}]', false, '2017-01-02 08:45:32.846495+00', '2017-01-02 08:45:32.87331+00', false),
	('6d050e41-fcdc-4d3c-af39-1fda71fc73e4', '578a14ba-47df-439d-8bb2-4bc39097d402', 1, 0, '[{"text": "We refund a charge within 30 days.", "score": 1.0, "title": "Refund policy", "public": true, "source": "docs/refunds.md", "heading": ""}]', false, '2017-01-02 08:45:32.901655+00', '2017-01-02 08:45:32.928093+00', false),
	('9a6a7116-40d5-46de-bd42-4c83d5a151ad', '07e6fe44-0e95-4e41-94ec-7ddeb30ff2dc', 1, 0, '[{"text": "We refund a charge within 30 days.", "score": 1.0, "title": "Refund policy", "public": true, "source": "docs/refunds.md", "heading": ""}]', false, '2017-01-02 08:45:32.937573+00', '2017-01-02 08:45:32.964821+00', false),
	('027c0f1f-00a7-43ef-900f-c6df34a07e24', '0ac13a6b-40d0-4f34-85e0-8abb0c4dee83', 1, 0, '[{"text": "We refund a charge within 30 days.", "score": 1.0, "title": "Refund policy", "public": true, "source": "docs/refunds.md", "heading": ""}]', false, '2017-01-02 08:45:32.973727+00', '2017-01-02 08:45:32.999148+00', false),
	('617203f9-b2c3-403a-b4d7-b9cd0b3154a1', 'dc06ea3c-0d8f-4280-9f39-caf47a18d6e3', 1, 0, '[]', false, '2017-01-02 08:45:33.023617+00', '2017-01-02 08:45:33.052554+00', false),
	('5f8431f6-1f07-43cc-b6f4-252ed77e76ad', 'cbf7f994-eb3a-4889-bc4f-cde76867c9a5', 1, 0, '[{"text": "An exported map can be at most 8,000 pixels wide.", "score": 0.6725959777832031, "title": "Exporting a map", "public": true, "source": "docs/exports.md", "heading": ""}, {"text": "Never offer more than one free month to anyone who threatens to leave.", "score": 0.06186100095510483, "title": "Keeping customers", "public": false, "source": "docs/retention.md", "heading": ""}, {"text": "We refund a charge within 30 days.", "score": 0.061823613941669464, "title": "Refund policy", "public": true, "source": "docs/refunds.md", "heading": ""}]', false, '2017-01-02 08:45:33.735133+00', '2017-01-02 08:45:33.955442+00', false),
	('cbcfc68e-24be-4fe4-bb01-a032b9d9f5b7', '4a3159b0-300c-449f-9ccc-9fd196dbfb46', 1, 0, '[{"text": "An exported map can be at most 8,000 pixels wide.", "score": 0.6725959777832031, "title": "Exporting a map", "public": true, "source": "docs/exports.md", "heading": ""}, {"text": "Never offer more than one free month to anyone who threatens to leave.", "score": 0.06186100095510483, "title": "Keeping customers", "public": false, "source": "docs/retention.md", "heading": ""}, {"text": "We refund a charge within 30 days.", "score": 0.061823613941669464, "title": "Refund policy", "public": true, "source": "docs/refunds.md", "heading": ""}]', false, '2017-01-02 08:45:35.616181+00', '2017-01-02 08:45:35.679145+00', false),
	('dc5a000d-0a3a-4e39-9a86-142bb365c98c', '8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 1, 0, '[{"text": "We refund a charge within 30 days.", "score": 1.0, "title": "Refund policy", "public": true, "source": "docs/refunds.md", "heading": ""}]', false, '2017-01-02 08:45:37.63146+00', '2017-01-02 08:45:37.71258+00', false),
	('58f8ca11-7df6-4463-9301-77ef4a848285', '76a4a457-7709-4c3f-91c3-ecac8f7efbd8', 1, 0, '[]', false, '2017-01-02 08:45:37.932502+00', '2017-01-02 08:45:38.006134+00', false),
	('409fc92f-f02b-48bc-b705-6fbc54638805', '8b8e5ab6-7f2b-4928-baad-c1621cd688db', 1, 0, '[{"text": "We refund a charge within 30 days.", "score": 1.0, "title": "Refund policy", "public": true, "source": "docs/refunds.md", "heading": ""}]', false, '2017-01-02 08:45:38.167366+00', '2017-01-02 08:45:38.248577+00', false),
	('51f10de0-2b66-4440-9987-08a0cfeea61a', '555ca143-483e-4f59-bfdb-f0c3ab287bbb', 1, 0, '[{"text": "We refund a charge within 30 days.", "score": 1.0, "title": "Refund policy", "public": true, "source": "docs/refunds.md", "heading": ""}]', false, '2017-01-02 08:45:38.393117+00', '2017-01-02 08:45:38.456602+00', false),
	('10bb36d7-9c0a-432a-8e2f-26f01d3e110d', '3baf7507-a5dd-49e1-8e78-890d85dc315b', 1, 0, '[{"text": "We refund a charge within 30 days.", "score": 1.0, "title": "Refund policy", "public": true, "source": "docs/refunds.md", "heading": ""}]', false, '2017-01-02 08:45:38.615164+00', '2017-01-02 08:45:38.697504+00', false);


INSERT INTO countersign.stop_switch VALUES
	(true, 'owner', '2017-01-02 08:45:38.597512+00', NULL);


INSERT INTO countersign.tallies VALUES
	('tickets', '2017-01-02', 'awaiting_task', '', 1, 0),
	('done', '2017-01-02', 'refund', 'USD', 2, 8000),
	('decisions', '2017-01-02', 'suspend', 'unchanged', 1, 0),
	('decisions', '2017-01-02', 'refund', 'denied', 1, 0),
	('tickets', '2017-01-02', 'executing', '', 3, 0),
	('decisions', '2017-01-02', 'refund', 'unchanged', 5, 0),
	('approved', '2017-01-02', 'refund', 'USD', 5, 20000),
	('tickets', '2017-01-02', 'denied', '', 1, 0),
	('tickets', '2017-01-02', 'needs_identity', '', 1, 0),
	('decisions', '2017-01-02', 'tier_change', 'unchanged', 1, 0),
	('done', '2017-01-02', 'credit', 'USD', 1, 2000),
	('approved', '2017-01-02', 'credit', 'USD', 1, 2000),
	('tickets', '2017-01-02', 'resolved', '', 2, 0),
	('tickets', '2017-01-02', 'awaiting_approval', '', 3, 0),
	('decisions', '2017-01-02', 'credit', 'unchanged', 1, 0),
	('tickets', '2017-01-02', 'executed', '', 4, 0);


INSERT INTO countersign.tickets OVERRIDING SYSTEM VALUE VALUES
	('bcff5343-6d49-46be-ae38-b7aa77566764', 1, 'executed', 1, 13, 'owner', NULL, '595a984b6cc7e75de9f4a160ff9b4c90bf626ae3705f83bd579a3486e3703627', '9f657ed0-dc8c-4295-b12b-856e9ca0fe39', 'billing', 'duplicate', '{"how": "The channel vouches for the requester, who is on this account.", "proof": "verified", "result": "matched", "candidates": [], "customer_id": "refunded-locally", "mentions_another_account": false}', DEFAULT, NULL, NULL, '[]', '90116f3b-75da-4451-a6bd-cfce439728da', 'builtin', 0, NULL, false, '2017-01-02 08:45:31.598222+00', '2017-01-02 08:45:32.641352+00', '2017-01-02 08:45:32.572415+00', false, false, NULL),
	('578a14ba-47df-439d-8bb2-4bc39097d402', 5, 'awaiting_approval', 1, 10, 'owner', NULL, '83d3831d2c318bc204bf4e50389d68c504ac67261b5b31eedb68c995fccf7cb3', '21728931-f80f-4f8c-8183-a9437e65e0ff', 'billing', 'duplicate', '{"how": "The channel vouches for the requester, who is on this account.", "proof": "verified", "result": "matched", "candidates": [], "customer_id": "waiting", "mentions_another_account": false}', DEFAULT, NULL, NULL, '[]', 'ef4b9b77-c976-48b8-a7e8-834b38961b29', 'builtin', 0, NULL, false, '2017-01-02 08:45:32.901655+00', '2017-01-02 08:45:32.928093+00', '2017-01-02 08:45:32.929834+00', false, false, NULL),
	('5375cf48-115c-42b9-87a1-9e35e93a39dd', 2, 'executed', 1, 13, 'owner', NULL, 'f939d9870389243a8feb14f5fe0920ddfc8ca4fd1757f6ddc860e89bfb463708', 'b39f65c2-e600-4a48-80e1-7c51c582bec2', 'billing', 'outage_credit', '{"how": "The channel vouches for the requester, who is on this account.", "proof": "verified", "result": "matched", "candidates": [], "customer_id": "credited-locally", "mentions_another_account": false}', DEFAULT, NULL, NULL, '[]', '7234e168-6897-486b-9a8f-172b53a2ac13', 'builtin', 0, NULL, false, '2017-01-02 08:45:32.658419+00', '2017-01-02 08:45:32.739923+00', '2017-01-02 08:45:32.694981+00', false, false, NULL),
	('afbfb3c2-ace1-4cc0-a690-22fd456dcead', 3, 'executed', 1, 13, 'owner', NULL, '8c5ded5bce1cc365b9825bd308d1c1b6ce927862204020f2cda0d230d41cd1d8', '0ba53c1b-799a-47da-81b3-7c7d205bdb63', 'account', 'tier_change', '{"how": "The channel vouches for the requester, who is on this account.", "proof": "verified", "result": "matched", "candidates": [], "customer_id": "upgraded-locally", "mentions_another_account": false}', DEFAULT, NULL, NULL, '[]', 'bcce70eb-2f09-4ae6-b575-656bb4e66ac2', 'builtin', 0, NULL, false, '2017-01-02 08:45:32.75588+00', '2017-01-02 08:45:32.832085+00', '2017-01-02 08:45:32.789633+00', false, false, NULL),
	('a1ddd804-6766-4237-a6da-a31db721d135', 4, 'denied', 1, 12, 'owner', NULL, 'd329fbe162fad5d32c9c4752cd6f3a82fdf10273d060a2084c2086f7a5a69c8b', 'ad4d414b-112a-43e3-b3da-23dec7999761', 'billing', 'duplicate', '{"how": "The channel vouches for the requester, who is on this account.", "proof": "verified", "result": "matched", "candidates": [], "customer_id": "denied", "mentions_another_account": false}', DEFAULT, NULL, NULL, '[]', '926730ef-f676-40bc-b4b3-7b50d0145016', 'builtin', 0, NULL, false, '2017-01-02 08:45:32.846495+00', '2017-01-02 08:45:32.881484+00', '2017-01-02 08:45:32.875098+00', false, false, NULL),
	('07e6fe44-0e95-4e41-94ec-7ddeb30ff2dc', 6, 'awaiting_approval', 1, 10, 'owner', NULL, '4c5a72a5d3019f19b671a74c7faf5c2ff9c24b34c3c2b7ff9cd77515d9c4b079', '1c4f75e4-0ad9-4464-a9dc-d80832b0354b', 'billing', 'duplicate', '{"how": "The channel vouches for the requester, who is on this account.", "proof": "verified", "result": "matched", "candidates": [], "customer_id": "waiting-in-euros", "mentions_another_account": false}', DEFAULT, NULL, NULL, '[]', '84c655e0-1c76-4ab8-83c3-c095a7de4ec2', 'builtin', 0, NULL, false, '2017-01-02 08:45:32.937573+00', '2017-01-02 08:45:32.964821+00', '2017-01-02 08:45:32.966526+00', false, false, NULL),
	('0ac13a6b-40d0-4f34-85e0-8abb0c4dee83', 7, 'awaiting_approval', 1, 11, 'owner', NULL, '51d9e210eae0da3a7b58c789f0bdd9f68bf4ba678bf8b48ef3946e3de422a820', '0d60adb0-306e-49e1-985d-7d932c102870', 'billing', 'duplicate', '{"how": "The channel vouches for the requester, who is on this account.", "proof": "verified", "result": "matched", "candidates": [], "customer_id": "half-signed", "mentions_another_account": false}', DEFAULT, NULL, NULL, '[{"rule": "high-stakes", "layer": "sensitivity", "message": "400.00 USD is a lot for an action that cannot be taken back, on a verified identity.", "severity": "warn"}]', '0e9f0480-86c5-4efe-b3bb-b3e5d06f2f57', 'builtin', 0, NULL, false, '2017-01-02 08:45:32.973727+00', '2017-01-02 08:45:33.008473+00', '2017-01-02 08:45:33.001647+00', false, false, NULL),
	('dc06ea3c-0d8f-4280-9f39-caf47a18d6e3', 8, 'needs_identity', 1, 5, 'owner', NULL, 'cb97cb84192e261f495e0a639b1de53b246ea5e3926bf0123a6228600307e718', 'd4bb4bf3-d6f4-49f4-b216-769cb514f275', 'billing', 'duplicate', '{"how": "Several customers fit.", "proof": "claimed", "result": "ambiguous", "candidates": ["namesake-1", "namesake-2"], "customer_id": null, "mentions_another_account": false}', DEFAULT, NULL, NULL, '[]', NULL, 'builtin', 0, NULL, false, '2017-01-02 08:45:33.023617+00', '2017-01-02 08:45:33.052554+00', '2017-01-02 08:45:33.055825+00', false, false, NULL),
	('cbf7f994-eb3a-4889-bc4f-cde76867c9a5', 9, 'resolved', 1, 10, 'owner', NULL, '15cab1db8b269fc8e37baa42d0a63128b8306788dc48cfd1d784ebfe708d30ab', '363e68ce-7e93-446e-a5b3-4034994201dd', 'technical', 'question', '{"how": "The channel vouches for the requester, who is on this account.", "proof": "verified", "result": "matched", "candidates": [], "customer_id": "mailed", "mentions_another_account": false}', DEFAULT, NULL, NULL, '[]', '62e47d36-1146-463c-a0a3-ac8e3ed20d88', 'builtin', 0, NULL, false, '2017-01-02 08:45:33.735133+00', '2017-01-02 08:45:33.955442+00', '2017-01-02 08:45:33.967656+00', false, false, NULL),
	('4a3159b0-300c-449f-9ccc-9fd196dbfb46', 10, 'resolved', 1, 10, 'owner', NULL, '44d66c544d4811d949bcaaa1cadaa914debc45dc49b532285ed3324df1793f04', 'd68e455a-b247-4958-a145-b503643b3cea', 'technical', 'question', '{"how": "The channel vouches for the requester, who is on this account.", "proof": "verified", "result": "matched", "candidates": [], "customer_id": "mail-queued", "mentions_another_account": false}', DEFAULT, NULL, NULL, '[]', '6c09f32e-5c06-46ae-9198-443ef726713d', 'builtin', 0, NULL, false, '2017-01-02 08:45:35.616181+00', '2017-01-02 08:45:35.679145+00', '2017-01-02 08:45:35.684762+00', false, false, NULL),
	('8143434f-8bb8-49dc-bb7b-9dbba99cf83e', 11, 'executed', 1, 13, 'owner', NULL, '71c0b81d1529df984d3c6756e74bfcb387305fb2194ed1cc9009fc4d0bb9ed74', '29ca7170-0044-4868-aa17-dfb92f6bb7d4', 'billing', 'duplicate', '{"how": "The channel vouches for the requester, who is on this account.", "proof": "verified", "result": "matched", "candidates": [], "customer_id": "refunded", "mentions_another_account": false}', DEFAULT, NULL, NULL, '[]', '7278953c-324e-43c5-b976-c908a9d70c16', 'builtin', 0, NULL, false, '2017-01-02 08:45:37.63146+00', '2017-01-02 08:45:37.892375+00', '2017-01-02 08:45:37.717441+00', false, false, NULL),
	('76a4a457-7709-4c3f-91c3-ecac8f7efbd8', 12, 'awaiting_task', 1, 12, 'owner', NULL, 'b5626621bd80d0fb9e2b0659419db01ed1f9806588c4f1a8ae0e052d1a7c91a7', '5c472381-b8b4-499e-b081-56c5ecb29e81', 'account', 'suspend', '{"how": "The channel vouches for the requester, who is on this account.", "proof": "verified", "result": "matched", "candidates": [], "customer_id": "task", "mentions_another_account": false}', DEFAULT, NULL, NULL, '[]', '02611710-c658-4987-be8d-0b190ad40dd4', 'builtin', 0, NULL, false, '2017-01-02 08:45:37.932502+00', '2017-01-02 08:45:38.135735+00', '2017-01-02 08:45:38.008291+00', false, false, NULL),
	('8b8e5ab6-7f2b-4928-baad-c1621cd688db', 13, 'executing', 1, 12, 'owner', NULL, '063191d0ebb776c8f21dcd3741d482f4dc568ab9df62d4dbde9c694e58b15770', 'ef168831-de57-4546-976f-f7c1bb881eff', 'billing', 'duplicate', '{"how": "The channel vouches for the requester, who is on this account.", "proof": "verified", "result": "matched", "candidates": [], "customer_id": "sent", "mentions_another_account": false}', DEFAULT, NULL, NULL, '[]', '53fa9370-b5e4-4029-9a0d-8f0e2a0f4a83', 'builtin', 0, NULL, false, '2017-01-02 08:45:38.167366+00', '2017-01-02 08:45:38.358057+00', '2017-01-02 08:45:38.251032+00', false, false, NULL),
	('555ca143-483e-4f59-bfdb-f0c3ab287bbb', 14, 'executing', 1, 12, 'owner', NULL, 'b3a6d8c9afd4371346a69906f9a3cf80b7c616335d8dde22f0e6dc66f68aab4c', '08158b2f-bbc4-42b2-afcb-48a29b788f97', 'billing', 'duplicate', '{"how": "The channel vouches for the requester, who is on this account.", "proof": "verified", "result": "matched", "candidates": [], "customer_id": "unconfirmed", "mentions_another_account": false}', DEFAULT, NULL, NULL, '[]', '066d0d58-af99-45d6-ac80-e3c87976c6df', 'builtin', 0, NULL, false, '2017-01-02 08:45:38.393117+00', '2017-01-02 08:45:38.561767+00', '2017-01-02 08:45:38.458723+00', false, false, NULL),
	('3baf7507-a5dd-49e1-8e78-890d85dc315b', 15, 'executing', 1, 12, 'owner', NULL, 'ca11482026d669bd442c4577e497f7fb37468caf5429d37740e7077f76428ba3', '9cfd14be-214b-4cb9-ba28-03220feef396', 'billing', 'duplicate', '{"how": "The channel vouches for the requester, who is on this account.", "proof": "verified", "result": "matched", "candidates": [], "customer_id": "held", "mentions_another_account": false}', DEFAULT, NULL, NULL, '[]', 'e73f6561-e007-4b90-9882-2730188833d4', 'builtin', 0, NULL, false, '2017-01-02 08:45:38.615164+00', '2017-01-02 08:45:38.7699+00', '2017-01-02 08:45:38.699974+00', false, false, NULL);


INSERT INTO countersign.trust OVERRIDING SYSTEM VALUE VALUES
	(1, 'builtin', 'refund', 'approved', 1, 'bcff5343-6d49-46be-ae38-b7aa77566764', '2017-01-02 08:45:32.590646+00'),
	(2, 'builtin', 'credit', 'approved', 1, '5375cf48-115c-42b9-87a1-9e35e93a39dd', '2017-01-02 08:45:32.704347+00'),
	(3, 'builtin', 'tier_change', 'approved', 1, 'afbfb3c2-ace1-4cc0-a690-22fd456dcead', '2017-01-02 08:45:32.798535+00'),
	(4, 'builtin', 'refund', 'denied', 0, 'a1ddd804-6766-4237-a6da-a31db721d135', '2017-01-02 08:45:32.881484+00'),
	(5, 'builtin', 'refund', 'approved', 1, '8143434f-8bb8-49dc-bb7b-9dbba99cf83e', '2017-01-02 08:45:37.729892+00'),
	(6, 'builtin', 'suspend', 'approved', 1, '76a4a457-7709-4c3f-91c3-ecac8f7efbd8', '2017-01-02 08:45:38.028575+00'),
	(7, 'builtin', 'refund', 'approved', 2, '8b8e5ab6-7f2b-4928-baad-c1621cd688db', '2017-01-02 08:45:38.261957+00'),
	(8, 'builtin', 'refund', 'approved', 3, '555ca143-483e-4f59-bfdb-f0c3ab287bbb', '2017-01-02 08:45:38.473774+00'),
	(9, 'builtin', 'refund', 'approved', 4, '3baf7507-a5dd-49e1-8e78-890d85dc315b', '2017-01-02 08:45:38.716845+00');


SELECT pg_catalog.setval('countersign.actions_position_seq', 8, true);


SELECT pg_catalog.setval('countersign.approvals_id_seq', 10, true);


SELECT pg_catalog.setval('countersign.billing_position_seq', 32, true);


SELECT pg_catalog.setval('countersign.messages_id_seq', 23, true);


SELECT pg_catalog.setval('countersign.policy_versions_id_seq', 2, true);


SELECT pg_catalog.setval('countersign.procrastinate_events_id_seq', 48, true);


SELECT pg_catalog.setval('countersign.procrastinate_jobs_id_seq', 24, true);


SELECT pg_catalog.setval('countersign.procrastinate_periodic_defers_id_seq', 1, false);


SELECT pg_catalog.setval('countersign.procrastinate_workers_id_seq', 4, true);


SELECT pg_catalog.setval('countersign.set_aside_mail_number_seq', 1, false);


SELECT pg_catalog.setval('countersign.tickets_number_seq', 15, true);


SELECT pg_catalog.setval('countersign.trust_id_seq', 9, true);


ALTER TABLE ONLY countersign.actions
    ADD CONSTRAINT actions_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.actions
    ADD CONSTRAINT actions_proposal_id_key UNIQUE (proposal_id);


ALTER TABLE ONLY countersign.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.api_keys
    ADD CONSTRAINT api_keys_token_hash_key UNIQUE (token_hash);


ALTER TABLE ONLY countersign.approvals
    ADD CONSTRAINT approvals_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.attachments
    ADD CONSTRAINT attachments_message_id_position_key UNIQUE (message_id, "position");


ALTER TABLE ONLY countersign.attachments
    ADD CONSTRAINT attachments_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY ("position");


ALTER TABLE ONLY countersign.billing
    ADD CONSTRAINT billing_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.checkpoint_blobs
    ADD CONSTRAINT checkpoint_blobs_pkey PRIMARY KEY (thread_id, checkpoint_ns, channel, version);


ALTER TABLE ONLY countersign.checkpoint_migrations
    ADD CONSTRAINT checkpoint_migrations_pkey PRIMARY KEY (v);


ALTER TABLE ONLY countersign.checkpoint_writes
    ADD CONSTRAINT checkpoint_writes_pkey PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id, task_id, idx);


ALTER TABLE ONLY countersign.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id);


ALTER TABLE ONLY countersign.company
    ADD CONSTRAINT company_pkey PRIMARY KEY (only_row);


ALTER TABLE ONLY countersign.connections
    ADD CONSTRAINT connections_pkey PRIMARY KEY (name);


ALTER TABLE ONLY countersign.contacts
    ADD CONSTRAINT contacts_pkey PRIMARY KEY (customer_id, email, name);


ALTER TABLE ONLY countersign.currency_exponents
    ADD CONSTRAINT currency_exponents_pkey PRIMARY KEY (currency);


ALTER TABLE ONLY countersign.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.erased_customers
    ADD CONSTRAINT erased_customers_pkey PRIMARY KEY (customer_id);


ALTER TABLE ONLY countersign.eval_cases
    ADD CONSTRAINT eval_cases_pkey PRIMARY KEY (ticket_id);


ALTER TABLE ONLY countersign.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (ticket_id, id);


ALTER TABLE ONLY countersign.incidents
    ADD CONSTRAINT incidents_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.letter_keys
    ADD CONSTRAINT letter_keys_pkey PRIMARY KEY (caller_id, idempotency_key);


ALTER TABLE ONLY countersign.letters
    ADD CONSTRAINT letters_fingerprint_outgoing_key UNIQUE (fingerprint, outgoing);


ALTER TABLE ONLY countersign.letters
    ADD CONSTRAINT letters_pkey PRIMARY KEY (message_id);


ALTER TABLE ONLY countersign.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (token_hash);


ALTER TABLE ONLY countersign.mail_cursors
    ADD CONSTRAINT mail_cursors_pkey PRIMARY KEY (mailbox, folder);


ALTER TABLE ONLY countersign.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);


ALTER TABLE ONLY countersign.mirror
    ADD CONSTRAINT mirror_pkey PRIMARY KEY (only_row);


ALTER TABLE ONLY countersign.mirrored_customers
    ADD CONSTRAINT mirrored_customers_pkey PRIMARY KEY (customer_id);


ALTER TABLE ONLY countersign.model_spending
    ADD CONSTRAINT model_spending_pkey PRIMARY KEY (day);


ALTER TABLE ONLY countersign.modes
    ADD CONSTRAINT modes_pkey PRIMARY KEY (only_row);


ALTER TABLE ONLY countersign.notification_channels
    ADD CONSTRAINT notification_channels_pkey PRIMARY KEY (name);


ALTER TABLE ONLY countersign.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.outbox
    ADD CONSTRAINT outbox_message_id_key UNIQUE (message_id);


ALTER TABLE ONLY countersign.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.past_tickets
    ADD CONSTRAINT past_tickets_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.people
    ADD CONSTRAINT people_email_key UNIQUE (email);


ALTER TABLE ONLY countersign.people
    ADD CONSTRAINT people_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.policy_changes
    ADD CONSTRAINT policy_changes_pkey PRIMARY KEY (digest);


ALTER TABLE ONLY countersign.policy_versions
    ADD CONSTRAINT policy_versions_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.procrastinate_events
    ADD CONSTRAINT procrastinate_events_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.procrastinate_jobs
    ADD CONSTRAINT procrastinate_jobs_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.procrastinate_periodic_defers
    ADD CONSTRAINT procrastinate_periodic_defers_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.procrastinate_periodic_defers
    ADD CONSTRAINT procrastinate_periodic_defers_unique UNIQUE (task_name, periodic_id, defer_timestamp);


ALTER TABLE ONLY countersign.procrastinate_workers
    ADD CONSTRAINT procrastinate_workers_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.proposals
    ADD CONSTRAINT proposals_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.query_scopes
    ADD CONSTRAINT query_scopes_pkey PRIMARY KEY (backend_pid);


ALTER TABLE ONLY countersign.read_requests
    ADD CONSTRAINT read_requests_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.role_passwords
    ADD CONSTRAINT role_passwords_pkey PRIMARY KEY (role);


ALTER TABLE ONLY countersign.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.runs
    ADD CONSTRAINT runs_ticket_id_revision_key UNIQUE (ticket_id, revision);


ALTER TABLE ONLY countersign.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (token_hash);


ALTER TABLE ONLY countersign.set_aside_mail
    ADD CONSTRAINT set_aside_mail_digest_key UNIQUE (digest);


ALTER TABLE ONLY countersign.set_aside_mail
    ADD CONSTRAINT set_aside_mail_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.settlements
    ADD CONSTRAINT settlements_pkey PRIMARY KEY (action_id);


ALTER TABLE ONLY countersign.sign_in_attempts
    ADD CONSTRAINT sign_in_attempts_pkey PRIMARY KEY (subject);


ALTER TABLE ONLY countersign.source_rows
    ADD CONSTRAINT source_rows_pkey PRIMARY KEY (customer_id, table_name);


ALTER TABLE ONLY countersign.stop_switch
    ADD CONSTRAINT stop_switch_pkey PRIMARY KEY (only_row);


ALTER TABLE ONLY countersign.tickets
    ADD CONSTRAINT tickets_number_key UNIQUE (number);


ALTER TABLE ONLY countersign.tickets
    ADD CONSTRAINT tickets_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.trust
    ADD CONSTRAINT trust_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);


CREATE INDEX actions_by_day_sent ON countersign.actions USING btree (sent_at) WHERE (sent_at IS NOT NULL);


CREATE INDEX actions_held ON countersign.actions USING btree ("position") WHERE ((state = 'approved'::text) AND (held_for IS NOT NULL));


CREATE INDEX actions_of_customer ON countersign.actions USING btree (customer_id);


CREATE INDEX actions_of_ticket ON countersign.actions USING btree (ticket_id);


CREATE UNIQUE INDEX actions_one_credit_per_outage ON countersign.actions USING btree (customer_id, incident_id) WHERE (is_live AND (incident_id IS NOT NULL));


CREATE UNIQUE INDEX actions_one_revert ON countersign.actions USING btree (reverts_action_id) WHERE (is_live AND (reverts_action_id IS NOT NULL));


CREATE INDEX actions_open ON countersign.actions USING btree ("position") WHERE ((state = ANY (ARRAY['sent'::text, 'unknown'::text])) OR pending);


CREATE INDEX actions_to_check ON countersign.actions USING btree (check_at) WHERE (check_at IS NOT NULL);


CREATE INDEX approvals_by_age ON countersign.approvals USING btree (created_at) WHERE final;


CREATE INDEX approvals_of_proposal ON countersign.approvals USING btree (proposal_id);


CREATE UNIQUE INDEX approvals_one_final ON countersign.approvals USING btree (proposal_id) WHERE final;


CREATE INDEX audit_of_actor ON countersign.audit USING btree (actor_id, "position");


CREATE INDEX audit_of_event ON countersign.audit USING btree (event, "position");


CREATE INDEX audit_of_ticket ON countersign.audit USING btree (ticket_id, "position") WHERE (ticket_id IS NOT NULL);


CREATE INDEX billing_of_customer ON countersign.billing USING btree (customer_id);


CREATE UNIQUE INDEX billing_one_row_per_action ON countersign.billing USING btree (action_id) WHERE (action_id IS NOT NULL);


CREATE INDEX checkpoint_blobs_thread_id_idx ON countersign.checkpoint_blobs USING btree (thread_id);


CREATE INDEX checkpoint_writes_thread_id_idx ON countersign.checkpoint_writes USING btree (thread_id);


CREATE INDEX checkpoints_thread_id_idx ON countersign.checkpoints USING btree (thread_id);


CREATE INDEX customer_keys_exact ON countersign.customer_keys USING btree (key);


CREATE INDEX customer_keys_of_customer ON countersign.customer_keys USING btree (customer_id);


CREATE INDEX customer_keys_similar ON countersign.customer_keys USING gin (key countersign.gin_trgm_ops) WHERE (kind = ANY (ARRAY['name'::text, 'company'::text]));


CREATE INDEX idx_procrastinate_jobs_worker_not_null ON countersign.procrastinate_jobs USING btree (worker_id) WHERE ((worker_id IS NOT NULL) AND (status = 'doing'::countersign.procrastinate_job_status));


CREATE INDEX idx_procrastinate_workers_last_heartbeat ON countersign.procrastinate_workers USING btree (last_heartbeat);


CREATE INDEX letters_by_header_id ON countersign.letters USING btree (header_id);


CREATE INDEX letters_of_ticket ON countersign.letters USING btree (ticket_id, message_id);


CREATE UNIQUE INDEX messages_idempotency ON countersign.messages USING btree (ticket_id, author_id, idempotency_key) WHERE (idempotency_key IS NOT NULL);


CREATE INDEX messages_of_requester ON countersign.messages USING btree (COALESCE(lower(requester_email), requester_customer_id), created_at) WHERE (kind = 'inbound'::text);


CREATE INDEX messages_of_ticket ON countersign.messages USING btree (ticket_id, id);


CREATE INDEX messages_search ON countersign.messages USING gin (countersign.message_words(subject, requester_email, body)) WHERE (kind = 'inbound'::text);


CREATE INDEX notifications_due ON countersign.notifications USING btree (channel, due_at);


CREATE INDEX outbox_of_ticket ON countersign.outbox USING btree (ticket_id);


CREATE INDEX outbox_queued ON countersign.outbox USING btree (mailbox, message_id) WHERE (state = 'queued'::text);


CREATE INDEX outbox_sent ON countersign.outbox USING btree (mailbox, sent_at) WHERE (sent_at IS NOT NULL);


CREATE INDEX outbox_undelivered ON countersign.outbox USING btree (message_id) WHERE (state <> ALL (ARRAY['sent'::text, 'dismissed'::text]));


CREATE INDEX past_tickets_of_customer ON countersign.past_tickets USING btree (customer_id);


CREATE INDEX procrastinate_events_job_id_fkey_v1 ON countersign.procrastinate_events USING btree (job_id);


CREATE INDEX procrastinate_jobs_id_lock_idx_v1 ON countersign.procrastinate_jobs USING btree (id, lock) WHERE (status = ANY (ARRAY['todo'::countersign.procrastinate_job_status, 'doing'::countersign.procrastinate_job_status]));


CREATE UNIQUE INDEX procrastinate_jobs_lock_idx_v1 ON countersign.procrastinate_jobs USING btree (lock) WHERE (status = 'doing'::countersign.procrastinate_job_status);


CREATE INDEX procrastinate_jobs_priority_idx_v1 ON countersign.procrastinate_jobs USING btree (priority DESC, id) WHERE (status = 'todo'::countersign.procrastinate_job_status);


CREATE INDEX procrastinate_jobs_queue_name_idx_v1 ON countersign.procrastinate_jobs USING btree (queue_name);


CREATE UNIQUE INDEX procrastinate_jobs_queueing_lock_idx_v1 ON countersign.procrastinate_jobs USING btree (queueing_lock) WHERE (status = 'todo'::countersign.procrastinate_job_status);


CREATE INDEX procrastinate_periodic_defers_job_id_fkey_v1 ON countersign.procrastinate_periodic_defers USING btree (job_id);


CREATE INDEX proposals_expiring ON countersign.proposals USING btree (expires_at) WHERE (state = 'open'::text);


CREATE INDEX proposals_of_ticket ON countersign.proposals USING btree (ticket_id);


CREATE UNIQUE INDEX proposals_one_open ON countersign.proposals USING btree (ticket_id) WHERE (state = 'open'::text);


CREATE INDEX runs_failed_over ON countersign.runs USING btree (published_at) WHERE failed_over;


CREATE INDEX runs_paused ON countersign.runs USING btree (created_at) WHERE paused;


CREATE INDEX sessions_of_person ON countersign.sessions USING btree (person_id);


CREATE INDEX set_aside_mail_waiting ON countersign.set_aside_mail USING btree (number) WHERE (content IS NOT NULL);


CREATE INDEX tallies_by_day ON countersign.tallies USING btree (measure, day);


CREATE INDEX tickets_by_age ON countersign.tickets USING btree (created_at);


CREATE INDEX tickets_by_status ON countersign.tickets USING btree (status, number);


CREATE UNIQUE INDEX tickets_idempotency ON countersign.tickets USING btree (submitted_by, idempotency_key) WHERE (idempotency_key IS NOT NULL);


CREATE INDEX tickets_of_assignee ON countersign.tickets USING btree (assignee_id, number) WHERE (assignee_id IS NOT NULL);


CREATE INDEX tickets_of_customer ON countersign.tickets USING btree (customer_id, number) WHERE (customer_id IS NOT NULL);


CREATE INDEX tickets_taken ON countersign.tickets USING btree (number) WHERE taken;


CREATE INDEX trust_newest ON countersign.trust USING btree (engine, action, id);


CREATE TRIGGER announce AFTER INSERT OR UPDATE ON countersign.tickets FOR EACH ROW EXECUTE FUNCTION countersign.announce_ticket();


CREATE TRIGGER chain BEFORE INSERT ON countersign.audit FOR EACH ROW EXECUTE FUNCTION countersign.chain_audit_entry();


CREATE TRIGGER check_new BEFORE INSERT ON countersign.actions FOR EACH ROW EXECUTE FUNCTION countersign.check_new_action();


CREATE TRIGGER check_step BEFORE UPDATE OF state ON countersign.actions FOR EACH ROW EXECUTE FUNCTION countersign.check_action_step();


CREATE CONSTRAINT TRIGGER notify AFTER INSERT ON countersign.messages DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (((new.kind = 'reply'::text) OR ((new.kind = 'inbound'::text) AND (new.author_id IS NOT NULL)))) EXECUTE FUNCTION countersign.notify_of_message();


CREATE TRIGGER notify_of_change AFTER UPDATE OF status, proposal_id ON countersign.tickets FOR EACH ROW WHEN (((new.status <> 'working'::text) AND ((old.status IS DISTINCT FROM new.status) OR (old.proposal_id IS DISTINCT FROM new.proposal_id)))) EXECUTE FUNCTION countersign.notify_of_ticket();


CREATE TRIGGER notify_of_new AFTER INSERT ON countersign.tickets FOR EACH ROW EXECUTE FUNCTION countersign.notify_of_ticket();


CREATE TRIGGER procrastinate_jobs_notify_queue_job_aborted_v1 AFTER UPDATE OF abort_requested ON countersign.procrastinate_jobs FOR EACH ROW WHEN (((old.abort_requested = false) AND (new.abort_requested = true) AND (new.status = 'doing'::countersign.procrastinate_job_status))) EXECUTE FUNCTION countersign.procrastinate_notify_queue_abort_job_v1();


CREATE TRIGGER procrastinate_jobs_notify_queue_job_inserted_v1 AFTER INSERT ON countersign.procrastinate_jobs FOR EACH ROW WHEN ((new.status = 'todo'::countersign.procrastinate_job_status)) EXECUTE FUNCTION countersign.procrastinate_notify_queue_job_inserted_v1();


CREATE TRIGGER procrastinate_trigger_abort_requested_events_v1 AFTER UPDATE OF abort_requested ON countersign.procrastinate_jobs FOR EACH ROW WHEN ((new.abort_requested = true)) EXECUTE FUNCTION countersign.procrastinate_trigger_abort_requested_events_procedure_v1();


CREATE TRIGGER procrastinate_trigger_delete_jobs_v1 BEFORE DELETE ON countersign.procrastinate_jobs FOR EACH ROW EXECUTE FUNCTION countersign.procrastinate_unlink_periodic_defers_v1();


CREATE TRIGGER procrastinate_trigger_scheduled_events_v1 AFTER INSERT OR UPDATE ON countersign.procrastinate_jobs FOR EACH ROW WHEN (((new.scheduled_at IS NOT NULL) AND (new.status = 'todo'::countersign.procrastinate_job_status))) EXECUTE FUNCTION countersign.procrastinate_trigger_function_scheduled_events_v1();


CREATE TRIGGER procrastinate_trigger_status_events_insert_v1 AFTER INSERT ON countersign.procrastinate_jobs FOR EACH ROW WHEN ((new.status = 'todo'::countersign.procrastinate_job_status)) EXECUTE FUNCTION countersign.procrastinate_trigger_function_status_events_insert_v1();


CREATE TRIGGER procrastinate_trigger_status_events_update_v1 AFTER UPDATE OF status ON countersign.procrastinate_jobs FOR EACH ROW EXECUTE FUNCTION countersign.procrastinate_trigger_function_status_events_update_v1();


CREATE CONSTRAINT TRIGGER queue_mail AFTER INSERT ON countersign.messages DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (((new.kind = 'reply'::text) AND (NOT new.sent_elsewhere))) EXECUTE FUNCTION countersign.queue_mail();


CREATE TRIGGER refuse_erased BEFORE INSERT ON countersign.messages FOR EACH ROW EXECUTE FUNCTION countersign.refuse_on_erased_ticket();


CREATE TRIGGER refuse_erased AFTER INSERT ON countersign.proposals FOR EACH ROW EXECUTE FUNCTION countersign.refuse_for_erased_customer();


CREATE TRIGGER refuse_in_shadow BEFORE INSERT ON countersign.actions FOR EACH ROW EXECUTE FUNCTION countersign.refuse_in_shadow();


CREATE TRIGGER refuse_in_shadow BEFORE INSERT ON countersign.messages FOR EACH ROW WHEN (((new.kind = 'reply'::text) AND (NOT new.sent_elsewhere))) EXECUTE FUNCTION countersign.refuse_in_shadow();


CREATE TRIGGER refuse_unreviewed BEFORE INSERT ON countersign.messages FOR EACH ROW WHEN ((new.kind = 'reply'::text)) EXECUTE FUNCTION countersign.refuse_unreviewed();


CREATE TRIGGER tally AFTER INSERT OR UPDATE OF state, approved_at, finished_at ON countersign.actions FOR EACH ROW EXECUTE FUNCTION countersign.keep_tally();


CREATE TRIGGER tally AFTER INSERT OR UPDATE OF created_at ON countersign.approvals FOR EACH ROW EXECUTE FUNCTION countersign.keep_tally();


CREATE TRIGGER tally AFTER UPDATE OF state ON countersign.proposals FOR EACH ROW EXECUTE FUNCTION countersign.keep_tally();


CREATE TRIGGER tally AFTER INSERT OR UPDATE OF status, cost_usd, created_at ON countersign.tickets FOR EACH ROW EXECUTE FUNCTION countersign.keep_tally();


ALTER TABLE ONLY countersign.actions
    ADD CONSTRAINT actions_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES countersign.customers(id);


ALTER TABLE ONLY countersign.actions
    ADD CONSTRAINT actions_proposal_id_fkey FOREIGN KEY (proposal_id) REFERENCES countersign.proposals(id);


ALTER TABLE ONLY countersign.actions
    ADD CONSTRAINT actions_reverts_action_id_fkey FOREIGN KEY (reverts_action_id) REFERENCES countersign.actions(id);


ALTER TABLE ONLY countersign.actions
    ADD CONSTRAINT actions_ticket_id_fkey FOREIGN KEY (ticket_id) REFERENCES countersign.tickets(id);


ALTER TABLE ONLY countersign.approvals
    ADD CONSTRAINT approvals_person_id_fkey FOREIGN KEY (person_id) REFERENCES countersign.people(id);


ALTER TABLE ONLY countersign.approvals
    ADD CONSTRAINT approvals_proposal_id_fkey FOREIGN KEY (proposal_id) REFERENCES countersign.proposals(id);


ALTER TABLE ONLY countersign.attachments
    ADD CONSTRAINT attachments_message_id_fkey FOREIGN KEY (message_id) REFERENCES countersign.letters(message_id) ON DELETE CASCADE;


ALTER TABLE ONLY countersign.billing
    ADD CONSTRAINT billing_action_id_fkey FOREIGN KEY (action_id) REFERENCES countersign.actions(id);


ALTER TABLE ONLY countersign.billing
    ADD CONSTRAINT billing_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES countersign.customers(id);


ALTER TABLE ONLY countersign.contacts
    ADD CONSTRAINT contacts_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES countersign.customers(id);


ALTER TABLE ONLY countersign.eval_cases
    ADD CONSTRAINT eval_cases_ticket_id_fkey FOREIGN KEY (ticket_id) REFERENCES countersign.tickets(id);


ALTER TABLE ONLY countersign.events
    ADD CONSTRAINT events_ticket_id_fkey FOREIGN KEY (ticket_id) REFERENCES countersign.tickets(id);


ALTER TABLE ONLY countersign.letters
    ADD CONSTRAINT letters_message_id_fkey FOREIGN KEY (message_id) REFERENCES countersign.messages(id) ON DELETE CASCADE;


ALTER TABLE ONLY countersign.letters
    ADD CONSTRAINT letters_ticket_id_fkey FOREIGN KEY (ticket_id) REFERENCES countersign.tickets(id) ON DELETE CASCADE;


ALTER TABLE ONLY countersign.links
    ADD CONSTRAINT links_person_id_fkey FOREIGN KEY (person_id) REFERENCES countersign.people(id);


ALTER TABLE ONLY countersign.messages
    ADD CONSTRAINT messages_ticket_id_fkey FOREIGN KEY (ticket_id) REFERENCES countersign.tickets(id);


ALTER TABLE ONLY countersign.messages
    ADD CONSTRAINT messages_vouched_by_fkey FOREIGN KEY (vouched_by) REFERENCES countersign.people(id);


ALTER TABLE ONLY countersign.mirrored_customers
    ADD CONSTRAINT mirrored_customers_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES countersign.customers(id) ON DELETE CASCADE;


ALTER TABLE ONLY countersign.outbox
    ADD CONSTRAINT outbox_message_id_fkey FOREIGN KEY (message_id) REFERENCES countersign.messages(id) ON DELETE CASCADE;


ALTER TABLE ONLY countersign.outbox
    ADD CONSTRAINT outbox_parent_id_fkey FOREIGN KEY (parent_id) REFERENCES countersign.letters(message_id) ON DELETE SET NULL;


ALTER TABLE ONLY countersign.outbox
    ADD CONSTRAINT outbox_ticket_id_fkey FOREIGN KEY (ticket_id) REFERENCES countersign.tickets(id) ON DELETE CASCADE;


ALTER TABLE ONLY countersign.past_tickets
    ADD CONSTRAINT past_tickets_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES countersign.customers(id);


ALTER TABLE ONLY countersign.procrastinate_events
    ADD CONSTRAINT procrastinate_events_job_id_fkey FOREIGN KEY (job_id) REFERENCES countersign.procrastinate_jobs(id) ON DELETE CASCADE;


ALTER TABLE ONLY countersign.procrastinate_jobs
    ADD CONSTRAINT procrastinate_jobs_worker_id_fkey FOREIGN KEY (worker_id) REFERENCES countersign.procrastinate_workers(id) ON DELETE SET NULL;


ALTER TABLE ONLY countersign.procrastinate_periodic_defers
    ADD CONSTRAINT procrastinate_periodic_defers_job_id_fkey FOREIGN KEY (job_id) REFERENCES countersign.procrastinate_jobs(id);


ALTER TABLE ONLY countersign.proposals
    ADD CONSTRAINT proposals_author_id_fkey FOREIGN KEY (author_id) REFERENCES countersign.people(id);


ALTER TABLE ONLY countersign.proposals
    ADD CONSTRAINT proposals_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES countersign.customers(id);


ALTER TABLE ONLY countersign.proposals
    ADD CONSTRAINT proposals_policy_version_fkey FOREIGN KEY (policy_version) REFERENCES countersign.policy_versions(id);


ALTER TABLE ONLY countersign.proposals
    ADD CONSTRAINT proposals_reverts_action_id_fkey FOREIGN KEY (reverts_action_id) REFERENCES countersign.actions(id);


ALTER TABLE ONLY countersign.proposals
    ADD CONSTRAINT proposals_run_id_fkey FOREIGN KEY (run_id) REFERENCES countersign.runs(id);


ALTER TABLE ONLY countersign.proposals
    ADD CONSTRAINT proposals_ticket_id_fkey FOREIGN KEY (ticket_id) REFERENCES countersign.tickets(id);


ALTER TABLE ONLY countersign.runs
    ADD CONSTRAINT runs_ticket_id_fkey FOREIGN KEY (ticket_id) REFERENCES countersign.tickets(id);


ALTER TABLE ONLY countersign.sessions
    ADD CONSTRAINT sessions_person_id_fkey FOREIGN KEY (person_id) REFERENCES countersign.people(id);


ALTER TABLE ONLY countersign.settlements
    ADD CONSTRAINT settlements_action_id_fkey FOREIGN KEY (action_id) REFERENCES countersign.actions(id);


ALTER TABLE ONLY countersign.settlements
    ADD CONSTRAINT settlements_person_id_fkey FOREIGN KEY (person_id) REFERENCES countersign.people(id);


ALTER TABLE ONLY countersign.source_rows
    ADD CONSTRAINT source_rows_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES countersign.customers(id) ON DELETE CASCADE;


ALTER TABLE ONLY countersign.tickets
    ADD CONSTRAINT tickets_assignee_id_fkey FOREIGN KEY (assignee_id) REFERENCES countersign.people(id);


ALTER TABLE ONLY countersign.tickets
    ADD CONSTRAINT tickets_picked_customer_id_fkey FOREIGN KEY (picked_customer_id) REFERENCES countersign.customers(id);


ALTER TABLE ONLY countersign.tickets
    ADD CONSTRAINT tickets_proposal_id_fkey FOREIGN KEY (proposal_id) REFERENCES countersign.proposals(id);


ALTER TABLE ONLY countersign.workers
    ADD CONSTRAINT workers_id_fkey FOREIGN KEY (id) REFERENCES countersign.procrastinate_workers(id) ON DELETE CASCADE;
