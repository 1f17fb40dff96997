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
    ) THEN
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
              AND status IN ('completed', 'pending') AND action_id IS NULL
            UNION ALL
            SELECT amount_minor FROM actions
            WHERE (customer_id, kind, charge_id) = (NEW.customer_id, 'refund', NEW.charge_id) AND is_live
        ) AS refunds;
        IF spoken_for + NEW.amount_minor > coalesce(paid, 0) THEN
            RAISE check_violation USING MESSAGE = 'a refund cannot exceed what is left of a completed charge';
        END IF;
    END IF;
    RETURN NEW;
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
    CONSTRAINT actions_amount_minor_check CHECK ((amount_minor > 0)),
    CONSTRAINT actions_held_for_check CHECK ((held_for = ANY (ARRAY['stopped'::text, 'tampered'::text, 'daily_limit'::text]))),
    CONSTRAINT actions_state_check CHECK ((state = ANY (ARRAY['approved'::text, 'sent'::text, 'done'::text, 'failed'::text, 'unknown'::text, 'void'::text, 'undone'::text])))
);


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


ALTER TABLE countersign.approvals ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME countersign.approvals_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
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
    email text NOT NULL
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
    CONSTRAINT customers_check CHECK (((monthly_minor IS NULL) = (monthly_currency IS NULL))),
    CONSTRAINT customers_monthly_minor_check CHECK ((monthly_minor >= 0)),
    CONSTRAINT customers_status_check CHECK ((status = ANY (ARRAY['active'::text, 'suspended'::text, 'cancelled'::text])))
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


CREATE TABLE countersign.links (
    token_hash bytea NOT NULL,
    person_id text NOT NULL,
    expires_at timestamp with time zone NOT NULL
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
    CONSTRAINT messages_check CHECK (((kind = 'reply'::text) = (recipient IS NOT NULL))),
    CONSTRAINT messages_kind_check CHECK ((kind = ANY (ARRAY['inbound'::text, 'reply'::text, 'note'::text]))),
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


CREATE UNLOGGED TABLE countersign.query_scopes (
    backend_pid integer NOT NULL,
    customer_id text NOT NULL,
    hidden text[] DEFAULT '{}'::text[] NOT NULL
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


CREATE TABLE countersign.sign_in_attempts (
    subject bytea NOT NULL,
    attempts integer NOT NULL,
    resets_at timestamp with time zone NOT NULL
);


CREATE TABLE countersign.stop_switch (
    only_row boolean DEFAULT true NOT NULL,
    stopped_by text,
    stopped_at timestamp with time zone,
    CONSTRAINT stop_switch_check CHECK (((stopped_by IS NULL) = (stopped_at IS NULL))),
    CONSTRAINT stop_switch_only_row_check CHECK (only_row)
);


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
    CONSTRAINT tickets_status_check CHECK ((status = ANY (ARRAY['queued'::text, 'working'::text, 'needs_identity'::text, 'awaiting_approval'::text, 'executing'::text, 'resolved'::text, 'executed'::text, 'denied'::text, 'escalated'::text, 'needs_attention'::text, 'closed'::text])))
);


ALTER TABLE countersign.tickets ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME countersign.tickets_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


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


INSERT INTO countersign.actions OVERRIDING SYSTEM VALUE VALUES ('d812c2b1-7fd9-4e8c-8f79-4c29bbdaa024', 1, '595eea98-a29e-445f-94b2-6bcca73c2692', '85ebf506-7cde-4d6b-8600-41de7317f760', 'finished', 'done', 'refund', 4000, 'USD', 'finished-again', NULL, NULL, 'Refund of charge finished-again', '{"plan": "studio", "status": "active", "monthly_amount": null}', 'cs_d812c2b17fd94e8c8f79', NULL, '2026-12-25 15:48:54.164427+00', '2026-12-25 15:48:54.164427+00', '2026-12-25 15:48:54.429669+00', DEFAULT, '2026-12-25 15:48:54.420104+00', NULL);


INSERT INTO countersign.api_keys VALUES ('key_2d0bcff0e72cf4c9', 'Website', 'viewer', '\x59133c8b1ffb4306812aadcb5043b3d7485a0ca007ea35c703fdc12fac27c48a', '2026-12-25 15:48:53.149908+00', NULL);


INSERT INTO countersign.approvals OVERRIDING SYSTEM VALUE VALUES (1, '595eea98-a29e-445f-94b2-6bcca73c2692', 'per_896ca1ec9f2e1351', 'approve', 4000, 'Thank you for writing to us.

The charge of 40.00 USD on 23 December 2016 (Studio plan) is a duplicate. We are sorry for the trouble.', false, true, NULL, '2026-12-25 15:48:54.164427+00');


INSERT INTO countersign.audit VALUES (1, '2026-12-25 15:48:50.657585+00', 'system', 'policy.accepted', NULL, '{"digest": "3dbb055e1cd2d2bd9d40b76c848f81efffe53b1d9ab6f6d5924f13d05d2f29b7", "version": 1}', '\x29fe1a00cb3832bf3d52ee444e18fc2e78f372f018461292d472bf43c11168e7');
INSERT INTO countersign.audit VALUES (2, '2026-12-25 15:48:52.016029+00', 'owner', 'person.invited', NULL, '{"role": "lead", "person_id": "per_896ca1ec9f2e1351"}', '\xdf13f39c93d4069aafbd634e8e01b89eb104f77e7cb209699f9770885e4994ba');
INSERT INTO countersign.audit VALUES (3, '2026-12-25 15:48:53.077353+00', 'per_896ca1ec9f2e1351', 'session.started', NULL, '{"method": "link"}', '\xf5233d16785b9c3e3113f2fcb0e9a9ddcfd857ea4c4099df636a7c5650c491a7');
INSERT INTO countersign.audit VALUES (4, '2026-12-25 15:48:53.156733+00', 'owner', 'key.created', NULL, '{"role": "viewer", "key_id": "key_2d0bcff0e72cf4c9"}', '\x6ae28602a6429f212417577345b6638823b0299b3fd2bfae1516a401e98c0e71');
INSERT INTO countersign.audit VALUES (5, '2026-12-25 15:48:54.276454+00', 'per_896ca1ec9f2e1351', 'proposal.approved', '85ebf506-7cde-4d6b-8600-41de7317f760', '{"final": true, "proof": "verified", "action": "refund", "amount": "40.00", "edited": false, "currency": "USD", "in_batch": false, "charge_id": "finished-again", "overridden": false, "approval_id": 1, "customer_id": "finished", "proposal_id": "595eea98-a29e-445f-94b2-6bcca73c2692", "reply_digest": "a0c8305e52baa5eb59c56ebab68185069fe12923c0546197376cf53d5fde7877", "policy_version": 1}', '\xf213e8e950bee977c67c69ca944046d802cc48e4e43e2fca2f08d44f912ec4ae');
INSERT INTO countersign.audit VALUES (6, '2026-12-25 15:48:54.454345+00', 'system', 'action.done', '85ebf506-7cde-4d6b-8600-41de7317f760', '{"action": "refund", "amount": "40.00", "currency": "USD", "action_id": "d812c2b1-7fd9-4e8c-8f79-4c29bbdaa024", "charge_id": "finished-again", "reference": "cs_d812c2b17fd94e8c8f79", "customer_id": "finished", "proposal_id": "595eea98-a29e-445f-94b2-6bcca73c2692"}', '\xc2094d6d5380bc3eec62a6242958dcb0e366075437fff3a7e6bbc62218503fed');


INSERT INTO countersign.billing OVERRIDING SYSTEM VALUE VALUES ('bystander-1', 1, 'bystander', 'charge', 'completed', 4000, 'USD', 'Canary plan', '2016-12-23 15:48:50.615629+00', NULL, NULL);
INSERT INTO countersign.billing OVERRIDING SYSTEM VALUE VALUES ('finished-first', 2, 'finished', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-22 15:48:53.20623+00', NULL, NULL);
INSERT INTO countersign.billing OVERRIDING SYSTEM VALUE VALUES ('finished-again', 3, 'finished', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-23 15:48:53.215974+00', NULL, NULL);
INSERT INTO countersign.billing OVERRIDING SYSTEM VALUE VALUES ('waiting-first', 4, 'waiting', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-22 15:48:53.233913+00', NULL, NULL);
INSERT INTO countersign.billing OVERRIDING SYSTEM VALUE VALUES ('waiting-again', 5, 'waiting', 'charge', 'completed', 4000, 'USD', 'Studio plan', '2016-12-23 15:48:53.236403+00', NULL, NULL);
INSERT INTO countersign.billing OVERRIDING SYSTEM VALUE VALUES ('cs_d812c2b17fd94e8c8f79', 6, 'finished', 'refund', 'completed', 4000, 'USD', 'Refund of charge finished-again', '2026-12-25 15:48:54.429669+00', 'finished-again', 'd812c2b1-7fd9-4e8c-8f79-4c29bbdaa024');


INSERT INTO countersign.checkpoint_blobs VALUES ('9d532635-a687-458c-b1d1-a628e5f69663', '', 'verdict', '00000000000000000000000000000011.0.704052266310056', 'msgpack', '\x82ab70726f706f73616c5f6964d92435393565656139382d613239652d343435662d393462322d366263636137336332363932a963617272795f6f7574c3');


INSERT INTO countersign.checkpoint_migrations VALUES (0);
INSERT INTO countersign.checkpoint_migrations VALUES (1);
INSERT INTO countersign.checkpoint_migrations VALUES (2);
INSERT INTO countersign.checkpoint_migrations VALUES (3);
INSERT INTO countersign.checkpoint_migrations VALUES (4);
INSERT INTO countersign.checkpoint_migrations VALUES (5);
INSERT INTO countersign.checkpoint_migrations VALUES (6);
INSERT INTO countersign.checkpoint_migrations VALUES (7);
INSERT INTO countersign.checkpoint_migrations VALUES (8);
INSERT INTO countersign.checkpoint_migrations VALUES (9);


INSERT INTO countersign.checkpoint_writes VALUES ('9d532635-a687-458c-b1d1-a628e5f69663', '', '1f2007aa-fc37-62cd-8008-7ed4ccb3b0d3', 'a3f59eb3-6a42-fa3e-e0ab-8cec12fdc157', -3, '__interrupt__', 'msgpack', '\x91c7860293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756581a672756e5f6964d92439643533323633352d613638372d343538632d623164312d613632386535663639363633a26964d9203234303830363138616139626238356132316339366334633830653462633765af726573706f6e73655f736368656d61c0', '~__pregel_pull, gate');
INSERT INTO countersign.checkpoint_writes VALUES ('a7e47e40-b6e2-4efd-89fe-735e5df478ad', '', '1f2007aa-ffb5-6c18-8008-1a3c5360fd2a', '28da89f8-81a6-2223-b04e-825518cb7eeb', -3, '__interrupt__', 'msgpack', '\x91c7860293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756581a672756e5f6964d92461376534376534302d623665322d346566642d383966652d373335653564663437386164a26964d9203834633130386139626334323830353366653463646130326265353339346265af726573706f6e73655f736368656d61c0', '~__pregel_pull, gate');


INSERT INTO countersign.checkpoints VALUES ('9d532635-a687-458c-b1d1-a628e5f69663', '', '1f2007aa-fc37-62cd-8008-7ed4ccb3b0d3', NULL, NULL, '{"v": 4, "id": "1f2007aa-fc37-62cd-8008-7ed4ccb3b0d3", "ts": "2026-12-25T15:48:53.674863+00:00", "versions_seen": {"intake": {"branch:to:intake": "00000000000000000000000000000002.0.8391507597103586"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.6859827356575706"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.9888317747695676"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.46277354255789593"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.6912993180622388"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.21931722581354451"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.16568922645934459"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.6377140396422729"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.8148314559501086"}}, "channel_values": {"run_id": "9d532635-a687-458c-b1d1-a628e5f69663", "branch:to:gate": null}, "channel_versions": {"sql": "00000000000000000000000000000007.0.6912993180622388", "facts": "00000000000000000000000000000006.0.6377140396422729", "flags": "00000000000000000000000000000010.0.4015668281894138", "engine": "00000000000000000000000000000010.0.4015668281894138", "run_id": "00000000000000000000000000000002.0.8391507597103586", "request": "00000000000000000000000000000006.0.6377140396422729", "attempts": "00000000000000000000000000000008.0.8148314559501086", "identity": "00000000000000000000000000000006.0.6377140396422729", "passages": "00000000000000000000000000000009.0.46277354255789593", "proposal": "00000000000000000000000000000010.0.4015668281894138", "__start__": "00000000000000000000000000000002.0.8391507597103586", "early_sql": "00000000000000000000000000000005.0.21931722581354451", "screen_notice": "00000000000000000000000000000004.0.9888317747695676", "branch:to:gate": "00000000000000000000000000000010.0.4015668281894138", "branch:to:intake": "00000000000000000000000000000003.0.6859827356575706", "branch:to:screen": "00000000000000000000000000000004.0.9888317747695676", "branch:to:triage": "00000000000000000000000000000005.0.21931722581354451", "branch:to:propose": "00000000000000000000000000000010.0.4015668281894138", "branch:to:run_sql": "00000000000000000000000000000008.0.8148314559501086", "branch:to:identify": "00000000000000000000000000000006.0.6377140396422729", "branch:to:write_sql": "00000000000000000000000000000007.0.6912993180622388", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.46277354255789593"}, "updated_channels": ["branch:to:gate", "engine", "flags", "proposal"]}', '{"step": 8, "source": "loop", "parents": {}}');
INSERT INTO countersign.checkpoints VALUES ('a7e47e40-b6e2-4efd-89fe-735e5df478ad', '', '1f2007aa-ffb5-6c18-8008-1a3c5360fd2a', NULL, NULL, '{"v": 4, "id": "1f2007aa-ffb5-6c18-8008-1a3c5360fd2a", "ts": "2026-12-25T15:48:54.045877+00:00", "versions_seen": {"intake": {"branch:to:intake": "00000000000000000000000000000002.0.9746216374736048"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.8098853327853393"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.38730868383446027"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.5456547324346313"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.20418781275729192"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.3096539793541019"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.872744473351844"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.0843550773624292"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.33230112454558147"}}, "channel_values": {"run_id": "a7e47e40-b6e2-4efd-89fe-735e5df478ad", "branch:to:gate": null}, "channel_versions": {"sql": "00000000000000000000000000000007.0.20418781275729192", "facts": "00000000000000000000000000000006.0.0843550773624292", "flags": "00000000000000000000000000000010.0.6647641313938614", "engine": "00000000000000000000000000000010.0.6647641313938614", "run_id": "00000000000000000000000000000002.0.9746216374736048", "request": "00000000000000000000000000000006.0.0843550773624292", "attempts": "00000000000000000000000000000008.0.33230112454558147", "identity": "00000000000000000000000000000006.0.0843550773624292", "passages": "00000000000000000000000000000009.0.5456547324346313", "proposal": "00000000000000000000000000000010.0.6647641313938614", "__start__": "00000000000000000000000000000002.0.9746216374736048", "early_sql": "00000000000000000000000000000005.0.3096539793541019", "screen_notice": "00000000000000000000000000000004.0.38730868383446027", "branch:to:gate": "00000000000000000000000000000010.0.6647641313938614", "branch:to:intake": "00000000000000000000000000000003.0.8098853327853393", "branch:to:screen": "00000000000000000000000000000004.0.38730868383446027", "branch:to:triage": "00000000000000000000000000000005.0.3096539793541019", "branch:to:propose": "00000000000000000000000000000010.0.6647641313938614", "branch:to:run_sql": "00000000000000000000000000000008.0.33230112454558147", "branch:to:identify": "00000000000000000000000000000006.0.0843550773624292", "branch:to:write_sql": "00000000000000000000000000000007.0.20418781275729192", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.5456547324346313"}, "updated_channels": ["branch:to:gate", "engine", "flags", "proposal"]}', '{"step": 8, "source": "loop", "parents": {}}');
INSERT INTO countersign.checkpoints VALUES ('9d532635-a687-458c-b1d1-a628e5f69663', '', '1f2007ab-041d-6bb7-800b-d77948f694c3', '1f2007aa-fc37-62cd-8008-7ed4ccb3b0d3', NULL, '{"v": 4, "id": "1f2007ab-041d-6bb7-800b-d77948f694c3", "ts": "2026-12-25T15:48:54.502525+00:00", "versions_seen": {"gate": {"branch:to:gate": "00000000000000000000000000000010.0.4015668281894138"}, "reply": {"branch:to:reply": "00000000000000000000000000000012.0.8058028924283254"}, "intake": {"branch:to:intake": "00000000000000000000000000000002.0.8391507597103586"}, "screen": {"branch:to:screen": "00000000000000000000000000000003.0.6859827356575706"}, "triage": {"branch:to:triage": "00000000000000000000000000000004.0.9888317747695676"}, "execute": {"branch:to:execute": "00000000000000000000000000000011.0.704052266310056"}, "propose": {"branch:to:propose": "00000000000000000000000000000009.0.46277354255789593"}, "run_sql": {"branch:to:run_sql": "00000000000000000000000000000007.0.6912993180622388"}, "identify": {"branch:to:identify": "00000000000000000000000000000005.0.21931722581354451"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.16568922645934459"}, "write_sql": {"branch:to:write_sql": "00000000000000000000000000000006.0.6377140396422729"}, "__interrupt__": {"sql": "00000000000000000000000000000007.0.6912993180622388", "facts": "00000000000000000000000000000006.0.6377140396422729", "flags": "00000000000000000000000000000010.0.4015668281894138", "engine": "00000000000000000000000000000010.0.4015668281894138", "run_id": "00000000000000000000000000000002.0.8391507597103586", "request": "00000000000000000000000000000006.0.6377140396422729", "attempts": "00000000000000000000000000000008.0.8148314559501086", "identity": "00000000000000000000000000000006.0.6377140396422729", "passages": "00000000000000000000000000000009.0.46277354255789593", "proposal": "00000000000000000000000000000010.0.4015668281894138", "__start__": "00000000000000000000000000000002.0.8391507597103586", "early_sql": "00000000000000000000000000000005.0.21931722581354451", "screen_notice": "00000000000000000000000000000004.0.9888317747695676", "branch:to:gate": "00000000000000000000000000000010.0.4015668281894138", "branch:to:intake": "00000000000000000000000000000003.0.6859827356575706", "branch:to:screen": "00000000000000000000000000000004.0.9888317747695676", "branch:to:triage": "00000000000000000000000000000005.0.21931722581354451", "branch:to:propose": "00000000000000000000000000000010.0.4015668281894138", "branch:to:run_sql": "00000000000000000000000000000008.0.8148314559501086", "branch:to:identify": "00000000000000000000000000000006.0.6377140396422729", "branch:to:write_sql": "00000000000000000000000000000007.0.6912993180622388", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.46277354255789593"}, "retrieve_policy": {"branch:to:retrieve_policy": "00000000000000000000000000000008.0.8148314559501086"}}, "channel_values": {"run_id": "9d532635-a687-458c-b1d1-a628e5f69663"}, "channel_versions": {"sql": "00000000000000000000000000000007.0.6912993180622388", "facts": "00000000000000000000000000000006.0.6377140396422729", "flags": "00000000000000000000000000000010.0.4015668281894138", "engine": "00000000000000000000000000000010.0.4015668281894138", "run_id": "00000000000000000000000000000002.0.8391507597103586", "request": "00000000000000000000000000000006.0.6377140396422729", "verdict": "00000000000000000000000000000011.0.704052266310056", "attempts": "00000000000000000000000000000008.0.8148314559501086", "identity": "00000000000000000000000000000006.0.6377140396422729", "passages": "00000000000000000000000000000009.0.46277354255789593", "proposal": "00000000000000000000000000000010.0.4015668281894138", "__start__": "00000000000000000000000000000002.0.8391507597103586", "early_sql": "00000000000000000000000000000005.0.21931722581354451", "screen_notice": "00000000000000000000000000000004.0.9888317747695676", "branch:to:gate": "00000000000000000000000000000011.0.704052266310056", "branch:to:reply": "00000000000000000000000000000013.0.7396671735488333", "branch:to:intake": "00000000000000000000000000000003.0.6859827356575706", "branch:to:screen": "00000000000000000000000000000004.0.9888317747695676", "branch:to:triage": "00000000000000000000000000000005.0.21931722581354451", "branch:to:execute": "00000000000000000000000000000012.0.8058028924283254", "branch:to:propose": "00000000000000000000000000000010.0.4015668281894138", "branch:to:run_sql": "00000000000000000000000000000008.0.8148314559501086", "branch:to:identify": "00000000000000000000000000000006.0.6377140396422729", "branch:to:write_sql": "00000000000000000000000000000007.0.6912993180622388", "branch:to:retrieve_policy": "00000000000000000000000000000009.0.46277354255789593"}, "updated_channels": []}', '{"step": 11, "source": "loop", "parents": {}}');


INSERT INTO countersign.company VALUES (true, 'Lumen Maps', true, '2026-12-25 15:48:50.615629+00');


INSERT INTO countersign.currency_exponents VALUES ('BIF', 0);
INSERT INTO countersign.currency_exponents VALUES ('CLP', 0);
INSERT INTO countersign.currency_exponents VALUES ('DJF', 0);
INSERT INTO countersign.currency_exponents VALUES ('GNF', 0);
INSERT INTO countersign.currency_exponents VALUES ('ISK', 0);
INSERT INTO countersign.currency_exponents VALUES ('JPY', 0);
INSERT INTO countersign.currency_exponents VALUES ('KMF', 0);
INSERT INTO countersign.currency_exponents VALUES ('KRW', 0);
INSERT INTO countersign.currency_exponents VALUES ('PYG', 0);
INSERT INTO countersign.currency_exponents VALUES ('RWF', 0);
INSERT INTO countersign.currency_exponents VALUES ('UGX', 0);
INSERT INTO countersign.currency_exponents VALUES ('UYI', 0);
INSERT INTO countersign.currency_exponents VALUES ('VND', 0);
INSERT INTO countersign.currency_exponents VALUES ('VUV', 0);
INSERT INTO countersign.currency_exponents VALUES ('XAF', 0);
INSERT INTO countersign.currency_exponents VALUES ('XOF', 0);
INSERT INTO countersign.currency_exponents VALUES ('XPF', 0);
INSERT INTO countersign.currency_exponents VALUES ('BHD', 3);
INSERT INTO countersign.currency_exponents VALUES ('IQD', 3);
INSERT INTO countersign.currency_exponents VALUES ('JOD', 3);
INSERT INTO countersign.currency_exponents VALUES ('KWD', 3);
INSERT INTO countersign.currency_exponents VALUES ('LYD', 3);
INSERT INTO countersign.currency_exponents VALUES ('OMR', 3);
INSERT INTO countersign.currency_exponents VALUES ('TND', 3);


INSERT INTO countersign.customer_keys VALUES ('bystander', 'id', 'bystander', NULL);
INSERT INTO countersign.customer_keys VALUES ('ines canary', 'name', 'bystander', NULL);
INSERT INTO countersign.customer_keys VALUES ('ines@canary.example', 'email', 'bystander', NULL);
INSERT INTO countersign.customer_keys VALUES ('canary', 'company', 'bystander', NULL);
INSERT INTO countersign.customer_keys VALUES ('finished', 'id', 'finished', NULL);
INSERT INTO countersign.customer_keys VALUES ('person number2', 'name', 'finished', NULL);
INSERT INTO countersign.customer_keys VALUES ('person2@firm.example', 'email', 'finished', NULL);
INSERT INTO countersign.customer_keys VALUES ('waiting', 'id', 'waiting', NULL);
INSERT INTO countersign.customer_keys VALUES ('person number3', 'name', 'waiting', NULL);
INSERT INTO countersign.customer_keys VALUES ('person3@firm.example', 'email', 'waiting', NULL);


INSERT INTO countersign.customers VALUES ('bystander', 'Ines Canary', 'ines@canary.example', 'Canary Co', 'studio', 'active', NULL, NULL);
INSERT INTO countersign.customers VALUES ('finished', 'Person Number2', 'person2@firm.example', '', 'studio', 'active', NULL, NULL);
INSERT INTO countersign.customers VALUES ('waiting', 'Person Number3', 'person3@firm.example', '', 'studio', 'active', NULL, NULL);


INSERT INTO countersign.events VALUES ('85ebf506-7cde-4d6b-8600-41de7317f760', 1, '{"at": "2026-12-25T15:48:53.448039+00:00", "step": "intake", "message": "Took in 59 characters.", "duration_ms": 111.0}');
INSERT INTO countersign.events VALUES ('85ebf506-7cde-4d6b-8600-41de7317f760', 2, '{"at": "2026-12-25T15:48:53.468657+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 20.6}');
INSERT INTO countersign.events VALUES ('85ebf506-7cde-4d6b-8600-41de7317f760', 3, '{"at": "2026-12-25T15:48:53.510937+00:00", "step": "triage", "engine": "builtin", "message": "Read as: duplicate (billing, 99% sure).", "cost_usd": "0", "duration_ms": 42.3}');
INSERT INTO countersign.events VALUES ('85ebf506-7cde-4d6b-8600-41de7317f760', 4, '{"at": "2026-12-25T15:48:53.544224+00:00", "step": "identify", "message": "Customer finished. The channel vouches for the requester, who is on this account.", "duration_ms": 33.3}');
INSERT INTO countersign.events VALUES ('85ebf506-7cde-4d6b-8600-41de7317f760', 5, '{"at": "2026-12-25T15:48:53.546558+00:00", "step": "write_sql", "engine": "builtin", "message": "Wrote a query.", "cost_usd": "0", "duration_ms": 2.3}');
INSERT INTO countersign.events VALUES ('85ebf506-7cde-4d6b-8600-41de7317f760', 6, '{"at": "2026-12-25T15:48:53.600261+00:00", "step": "run_sql", "query": {"sql": "SELECT description, amount, currency, COUNT(*) AS charges, MIN(occurred_at) AS first, MAX(occurred_at) AS last FROM billing WHERE kind = ''charge'' AND status = ''completed'' GROUP BY description, amount, currency ORDER BY last DESC LIMIT 50", "rows": [["Studio plan", "40.00", "USD", "2", "2016-12-22 15:48:53.206230+00:00", "2016-12-23 15:48:53.215974+00:00"]], "columns": ["description", "amount", "currency", "charges", "first", "last"]}, "message": "1 row.", "duration_ms": 53.7}');
INSERT INTO countersign.events VALUES ('85ebf506-7cde-4d6b-8600-41de7317f760', 7, '{"at": "2026-12-25T15:48:53.615310+00:00", "step": "retrieve_policy", "message": "Found passages in docs/refunds.md.", "duration_ms": 15.1}');
INSERT INTO countersign.events VALUES ('85ebf506-7cde-4d6b-8600-41de7317f760', 8, '{"at": "2026-12-25T15:48:53.655016+00:00", "step": "propose", "engine": "builtin", "message": "Proposed: Refund 40.00 USD of charge finished-again.", "cost_usd": "0", "duration_ms": 39.7}');
INSERT INTO countersign.events VALUES ('85ebf506-7cde-4d6b-8600-41de7317f760', 9, '{"at": "2026-12-25T15:48:53.672824+00:00", "step": "guard", "message": "The guard adds nothing to the usual way.", "duration_ms": 17.8}');
INSERT INTO countersign.events VALUES ('85ebf506-7cde-4d6b-8600-41de7317f760', 10, '{"at": "2026-12-25T15:48:53.723904+00:00", "step": "gate", "message": "Waiting for a person."}');
INSERT INTO countersign.events VALUES ('761030ae-8e38-49f8-864f-f4ead02a0b92', 1, '{"at": "2026-12-25T15:48:53.876714+00:00", "step": "intake", "message": "Took in 59 characters.", "duration_ms": 42.1}');
INSERT INTO countersign.events VALUES ('761030ae-8e38-49f8-864f-f4ead02a0b92', 2, '{"at": "2026-12-25T15:48:53.878452+00:00", "step": "screen", "message": "Nothing suspicious.", "duration_ms": 1.8}');
INSERT INTO countersign.events VALUES ('761030ae-8e38-49f8-864f-f4ead02a0b92', 3, '{"at": "2026-12-25T15:48:53.915478+00:00", "step": "triage", "engine": "builtin", "message": "Read as: duplicate (billing, 99% sure).", "cost_usd": "0", "duration_ms": 37.0}');
INSERT INTO countersign.events VALUES ('761030ae-8e38-49f8-864f-f4ead02a0b92', 4, '{"at": "2026-12-25T15:48:53.935816+00:00", "step": "identify", "message": "Customer waiting. The channel vouches for the requester, who is on this account.", "duration_ms": 20.3}');
INSERT INTO countersign.events VALUES ('761030ae-8e38-49f8-864f-f4ead02a0b92', 5, '{"at": "2026-12-25T15:48:53.942577+00:00", "step": "write_sql", "engine": "builtin", "message": "Wrote a query.", "cost_usd": "0", "duration_ms": 6.8}');
INSERT INTO countersign.events VALUES ('761030ae-8e38-49f8-864f-f4ead02a0b92', 6, '{"at": "2026-12-25T15:48:53.992233+00:00", "step": "run_sql", "query": {"sql": "SELECT description, amount, currency, COUNT(*) AS charges, MIN(occurred_at) AS first, MAX(occurred_at) AS last FROM billing WHERE kind = ''charge'' AND status = ''completed'' GROUP BY description, amount, currency ORDER BY last DESC LIMIT 50", "rows": [["Studio plan", "40.00", "USD", "2", "2016-12-22 15:48:53.233913+00:00", "2016-12-23 15:48:53.236403+00:00"]], "columns": ["description", "amount", "currency", "charges", "first", "last"]}, "message": "1 row.", "duration_ms": 49.7}');
INSERT INTO countersign.events VALUES ('761030ae-8e38-49f8-864f-f4ead02a0b92', 7, '{"at": "2026-12-25T15:48:54.004662+00:00", "step": "retrieve_policy", "message": "Found passages in docs/refunds.md.", "duration_ms": 12.4}');
INSERT INTO countersign.events VALUES ('761030ae-8e38-49f8-864f-f4ead02a0b92', 8, '{"at": "2026-12-25T15:48:54.013554+00:00", "step": "propose", "engine": "builtin", "message": "Proposed: Refund 40.00 USD of charge waiting-again.", "cost_usd": "0", "duration_ms": 8.9}');
INSERT INTO countersign.events VALUES ('761030ae-8e38-49f8-864f-f4ead02a0b92', 9, '{"at": "2026-12-25T15:48:54.039213+00:00", "step": "guard", "message": "The guard adds nothing to the usual way.", "duration_ms": 25.7}');
INSERT INTO countersign.events VALUES ('761030ae-8e38-49f8-864f-f4ead02a0b92', 10, '{"at": "2026-12-25T15:48:54.100892+00:00", "step": "gate", "message": "Waiting for a person."}');
INSERT INTO countersign.events VALUES ('85ebf506-7cde-4d6b-8600-41de7317f760', 11, '{"at": "2026-12-25T15:48:54.224310+00:00", "step": "decision", "actor": "The lead", "message": "Approved: Refund 40.00 USD of charge finished-again."}');
INSERT INTO countersign.events VALUES ('85ebf506-7cde-4d6b-8600-41de7317f760', 12, '{"at": "2026-12-25T15:48:54.443626+00:00", "step": "execute", "message": "Done: Refund 40.00 USD of charge finished-again."}');
INSERT INTO countersign.events VALUES ('85ebf506-7cde-4d6b-8600-41de7317f760', 13, '{"at": "2026-12-25T15:48:54.487213+00:00", "step": "reply", "message": "Replied to the requester."}');


INSERT INTO countersign.incidents VALUES ('INC-1', 'Maps did not load', '2026-12-23 03:48:50.615629+00', '2026-12-23 12:48:50.615629+00');


INSERT INTO countersign.messages OVERRIDING SYSTEM VALUE VALUES (1, '85ebf506-7cde-4d6b-8600-41de7317f760', 'inbound', NULL, 'I was charged twice this week. Please refund the duplicate.', NULL, 'finished', true, NULL, '{}', false, NULL, NULL, '2026-12-25 15:48:53.268099+00');
INSERT INTO countersign.messages OVERRIDING SYSTEM VALUE VALUES (2, '761030ae-8e38-49f8-864f-f4ead02a0b92', 'inbound', NULL, 'I was charged twice this week. Please refund the duplicate.', NULL, 'waiting', true, NULL, '{}', false, NULL, NULL, '2026-12-25 15:48:53.816413+00');
INSERT INTO countersign.messages OVERRIDING SYSTEM VALUE VALUES (3, '85ebf506-7cde-4d6b-8600-41de7317f760', 'reply', NULL, 'Thank you for writing to us.

The charge of 40.00 USD on 23 December 2016 (Studio plan) is a duplicate. We are sorry for the trouble.

On 25 December 2026 we refunded 40.00 USD to your original payment method.', NULL, NULL, false, NULL, '{}', false, 'requester', NULL, '2026-12-25 15:48:54.469951+00');


INSERT INTO countersign.migrations VALUES (1, '2026-12-25 15:48:50.41272+00');
INSERT INTO countersign.migrations VALUES (2, '2026-12-25 15:48:50.438674+00');
INSERT INTO countersign.migrations VALUES (3, '2026-12-25 15:48:50.450951+00');
INSERT INTO countersign.migrations VALUES (4, '2026-12-25 15:48:50.496321+00');
INSERT INTO countersign.migrations VALUES (5, '2026-12-25 15:48:50.506811+00');


INSERT INTO countersign.people VALUES ('owner', 'owner', NULL, 'admin', NULL, NULL, '2026-12-25 15:48:50.438674+00');
INSERT INTO countersign.people VALUES ('per_896ca1ec9f2e1351', 'The lead', 'staff1@lumen.example', 'lead', '$argon2id$v=19$m=65536,t=3,p=4$GvAPmHCFjYCMVXqRooAMAw$OZe1c45DffrxmK++2p4fp4zxeg5oIBMeQE15Eaa1ei8', NULL, '2026-12-25 15:48:51.986507+00');


INSERT INTO countersign.policy_versions OVERRIDING SYSTEM VALUE VALUES (1, '3dbb055e1cd2d2bd9d40b76c848f81efffe53b1d9ab6f6d5924f13d05d2f29b7', '{"policy.toml": "\ncompany = \"Lumen Maps\"\ncurrency = \"USD\"\n\n[plans.hobby]\nprice = \"0.00\"\n[plans.studio]\nprice = \"40.00\"\naliases = [\"team plan\"]\n[plans.agency]\nprice = \"400.00\"\n\n[refunds]\nwindow_days = 36500\nduplicate_within_days = 5\nmax_amount = \"500.00\"\n\n[credits]\ngoodwill_max = \"25.00\"\n[[credits.outage]]\nfrom_hours = 2\npercent = 10\n[[credits.outage]]\nfrom_hours = 8\npercent = 50\n\n[approval]\nagent_limit = \"100.00\"\nsecond_approver_above = \"250.00\"\nexpire_hours = 72\nundo_seconds = 0\n", "docs/exports.md": "---\naudience: public\n---\n# Exporting a map\n\nAn exported map can be at most 8,000 pixels wide.", "docs/refunds.md": "---\naudience: public\n---\n# Refund policy\n\nWe refund a charge within 30 days.", "docs/retention.md": "# Keeping customers\n\nNever offer more than one free month to anyone who threatens to leave."}', 'system', '2026-12-25 15:48:50.654457+00');


INSERT INTO countersign.proposals VALUES ('595eea98-a29e-445f-94b2-6bcca73c2692', '85ebf506-7cde-4d6b-8600-41de7317f760', '9d532635-a687-458c-b1d1-a628e5f69663', NULL, 'approved', 'refund', 'finished', 4000, 'USD', 'finished-again', NULL, NULL, NULL, NULL, NULL, NULL, 'Refund 40.00 USD of charge finished-again.', '{"Charge finished-again: 40.00 USD paid, 0.00 refunded, 3654 days old, window 36500.","It repeats charge finished-first, 1 day apart. Two real purchases can look alike."}', '{}', 'Thank you for writing to us.

The charge of 40.00 USD on 23 December 2016 (Studio plan) is a duplicate. We are sorry for the trouble.', true, 'left 40.00 USD; twins refunded: ', 1, '2026-12-25 15:48:53.721071+00', '2026-12-28 15:48:53.696572+00', 'builtin', '[{"layer": "rules", "reason": "No rule matched.", "verdict": "pass"}, {"layer": "sensitivity", "reason": "Margin 0.80: 40.00 USD cannot be taken back, and the identity is verified.", "verdict": "pass"}, {"layer": "trust", "reason": "Trust in this engine for refund is 0. Batches start at 50, and one flag is only noted from 200.", "verdict": "pass"}, {"layer": "anomaly", "reason": "Nothing unusual.", "verdict": "pass"}, {"layer": "synthesis", "reason": "The guard adds nothing to the usual way.", "verdict": "pass"}]');
INSERT INTO countersign.proposals VALUES ('88b7a3dd-2e22-4add-88fb-dc17b0351aa2', '761030ae-8e38-49f8-864f-f4ead02a0b92', 'a7e47e40-b6e2-4efd-89fe-735e5df478ad', NULL, 'open', 'refund', 'waiting', 4000, 'USD', 'waiting-again', NULL, NULL, NULL, NULL, NULL, NULL, 'Refund 40.00 USD of charge waiting-again.', '{"Charge waiting-again: 40.00 USD paid, 0.00 refunded, 3654 days old, window 36500.","It repeats charge waiting-first, 1 day apart. Two real purchases can look alike."}', '{}', 'Thank you for writing to us.

The charge of 40.00 USD on 23 December 2016 (Studio plan) is a duplicate. We are sorry for the trouble.', true, 'left 40.00 USD; twins refunded: ', 1, '2026-12-25 15:48:54.09468+00', '2100-01-01 00:00:00+00', 'builtin', '[{"layer": "rules", "reason": "No rule matched.", "verdict": "pass"}, {"layer": "sensitivity", "reason": "Margin 0.80: 40.00 USD cannot be taken back, and the identity is verified.", "verdict": "pass"}, {"layer": "trust", "reason": "Trust in this engine for refund is 0. Batches start at 50, and one flag is only noted from 200.", "verdict": "pass"}, {"layer": "anomaly", "reason": "Nothing unusual.", "verdict": "pass"}, {"layer": "synthesis", "reason": "The guard adds nothing to the usual way.", "verdict": "pass"}]');


INSERT INTO countersign.runs VALUES ('9d532635-a687-458c-b1d1-a628e5f69663', '85ebf506-7cde-4d6b-8600-41de7317f760', 1, 0, '[{"text": "We refund a charge within 30 days.", "score": 1.0, "title": "Refund policy", "public": true, "source": "docs/refunds.md", "heading": ""}]', false, '2026-12-25 15:48:53.268099+00', '2026-12-25 15:48:53.696572+00', false);
INSERT INTO countersign.runs VALUES ('a7e47e40-b6e2-4efd-89fe-735e5df478ad', '761030ae-8e38-49f8-864f-f4ead02a0b92', 1, 0, '[{"text": "We refund a charge within 30 days.", "score": 1.0, "title": "Refund policy", "public": true, "source": "docs/refunds.md", "heading": ""}]', false, '2026-12-25 15:48:53.816413+00', '2026-12-25 15:48:54.076441+00', false);


INSERT INTO countersign.stop_switch VALUES (true, NULL, NULL);


INSERT INTO countersign.tickets OVERRIDING SYSTEM VALUE VALUES ('761030ae-8e38-49f8-864f-f4ead02a0b92', 2, 'awaiting_approval', 1, 10, 'owner', NULL, 'e3fd5f3c399b32f34155641450f3db05a072ec7a9498f1fd0645fee912714a9a', '1e2b0be8-fd7c-4f49-87fc-09715fec9d02', 'billing', 'duplicate', '{"how": "The channel vouches for the requester, who is on this account.", "proof": "verified", "result": "matched", "candidates": [], "customer_id": "waiting", "mentions_another_account": false}', DEFAULT, NULL, NULL, '[]', '88b7a3dd-2e22-4add-88fb-dc17b0351aa2', 'builtin', 0, NULL, false, '2026-12-25 15:48:53.816413+00', '2026-12-25 15:48:54.076441+00', '2026-12-25 15:48:54.100977+00');
INSERT INTO countersign.tickets OVERRIDING SYSTEM VALUE VALUES ('85ebf506-7cde-4d6b-8600-41de7317f760', 1, 'executed', 1, 13, 'owner', NULL, 'e3ca89d18401cd951800fa83fb5cab5227724cb33085913d244f22df0ac4e129', 'cb7295b1-c484-449d-b5c6-e6020b77f334', 'billing', 'duplicate', '{"how": "The channel vouches for the requester, who is on this account.", "proof": "verified", "result": "matched", "candidates": [], "customer_id": "finished", "mentions_another_account": false}', DEFAULT, NULL, NULL, '[]', '595eea98-a29e-445f-94b2-6bcca73c2692', 'builtin', 0, NULL, false, '2026-12-25 15:48:53.268099+00', '2026-12-25 15:48:54.469951+00', '2026-12-25 15:48:53.72538+00');


INSERT INTO countersign.trust OVERRIDING SYSTEM VALUE VALUES (1, 'builtin', 'refund', 'approved', 1, '85ebf506-7cde-4d6b-8600-41de7317f760', '2026-12-25 15:48:54.164427+00');


SELECT pg_catalog.setval('countersign.actions_position_seq', 1, true);


SELECT pg_catalog.setval('countersign.approvals_id_seq', 1, true);


SELECT pg_catalog.setval('countersign.billing_position_seq', 6, true);


SELECT pg_catalog.setval('countersign.messages_id_seq', 3, true);


SELECT pg_catalog.setval('countersign.policy_versions_id_seq', 1, true);


SELECT pg_catalog.setval('countersign.procrastinate_events_id_seq', 6, true);


SELECT pg_catalog.setval('countersign.procrastinate_jobs_id_seq', 3, true);


SELECT pg_catalog.setval('countersign.procrastinate_periodic_defers_id_seq', 1, false);


SELECT pg_catalog.setval('countersign.procrastinate_workers_id_seq', 2, true);


SELECT pg_catalog.setval('countersign.tickets_number_seq', 2, true);


SELECT pg_catalog.setval('countersign.trust_id_seq', 1, true);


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


ALTER TABLE ONLY countersign.contacts
    ADD CONSTRAINT contacts_pkey PRIMARY KEY (customer_id, email, name);


ALTER TABLE ONLY countersign.currency_exponents
    ADD CONSTRAINT currency_exponents_pkey PRIMARY KEY (currency);


ALTER TABLE ONLY countersign.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.eval_cases
    ADD CONSTRAINT eval_cases_pkey PRIMARY KEY (ticket_id);


ALTER TABLE ONLY countersign.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (ticket_id, id);


ALTER TABLE ONLY countersign.incidents
    ADD CONSTRAINT incidents_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (token_hash);


ALTER TABLE ONLY countersign.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);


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


ALTER TABLE ONLY countersign.role_passwords
    ADD CONSTRAINT role_passwords_pkey PRIMARY KEY (role);


ALTER TABLE ONLY countersign.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);


ALTER TABLE ONLY countersign.runs
    ADD CONSTRAINT runs_ticket_id_revision_key UNIQUE (ticket_id, revision);


ALTER TABLE ONLY countersign.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (token_hash);


ALTER TABLE ONLY countersign.sign_in_attempts
    ADD CONSTRAINT sign_in_attempts_pkey PRIMARY KEY (subject);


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


CREATE INDEX actions_by_age ON countersign.actions USING btree (finished_at) WHERE (state = 'done'::text);


CREATE INDEX actions_by_day_sent ON countersign.actions USING btree (sent_at) WHERE (sent_at IS NOT NULL);


CREATE INDEX actions_held ON countersign.actions USING btree ("position") WHERE ((state = 'approved'::text) AND (held_for IS NOT NULL));


CREATE INDEX actions_money_by_age ON countersign.actions USING btree (approved_at) WHERE (is_live AND (kind = ANY (ARRAY['refund'::text, 'credit'::text])));


CREATE INDEX actions_of_customer ON countersign.actions USING btree (customer_id);


CREATE INDEX actions_of_ticket ON countersign.actions USING btree (ticket_id);


CREATE UNIQUE INDEX actions_one_credit_per_outage ON countersign.actions USING btree (customer_id, incident_id) WHERE (is_live AND (incident_id IS NOT NULL));


CREATE UNIQUE INDEX actions_one_revert ON countersign.actions USING btree (reverts_action_id) WHERE (is_live AND (reverts_action_id IS NOT NULL));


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


CREATE INDEX customer_keys_similar ON countersign.customer_keys USING gin (key countersign.gin_trgm_ops) WHERE (kind = ANY (ARRAY['name'::text, 'company'::text]));


CREATE INDEX idx_procrastinate_jobs_worker_not_null ON countersign.procrastinate_jobs USING btree (worker_id) WHERE ((worker_id IS NOT NULL) AND (status = 'doing'::countersign.procrastinate_job_status));


CREATE INDEX idx_procrastinate_workers_last_heartbeat ON countersign.procrastinate_workers USING btree (last_heartbeat);


CREATE INDEX messages_of_requester ON countersign.messages USING btree (COALESCE(lower(requester_email), requester_customer_id), created_at) WHERE (kind = 'inbound'::text);


CREATE INDEX messages_of_ticket ON countersign.messages USING btree (ticket_id, id);


CREATE INDEX messages_search ON countersign.messages USING gin (countersign.message_words(subject, requester_email, body)) WHERE (kind = 'inbound'::text);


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


CREATE TRIGGER procrastinate_jobs_notify_queue_job_aborted_v1 AFTER UPDATE OF abort_requested ON countersign.procrastinate_jobs FOR EACH ROW WHEN (((old.abort_requested = false) AND (new.abort_requested = true) AND (new.status = 'doing'::countersign.procrastinate_job_status))) EXECUTE FUNCTION countersign.procrastinate_notify_queue_abort_job_v1();


CREATE TRIGGER procrastinate_jobs_notify_queue_job_inserted_v1 AFTER INSERT ON countersign.procrastinate_jobs FOR EACH ROW WHEN ((new.status = 'todo'::countersign.procrastinate_job_status)) EXECUTE FUNCTION countersign.procrastinate_notify_queue_job_inserted_v1();


CREATE TRIGGER procrastinate_trigger_abort_requested_events_v1 AFTER UPDATE OF abort_requested ON countersign.procrastinate_jobs FOR EACH ROW WHEN ((new.abort_requested = true)) EXECUTE FUNCTION countersign.procrastinate_trigger_abort_requested_events_procedure_v1();


CREATE TRIGGER procrastinate_trigger_delete_jobs_v1 BEFORE DELETE ON countersign.procrastinate_jobs FOR EACH ROW EXECUTE FUNCTION countersign.procrastinate_unlink_periodic_defers_v1();


CREATE TRIGGER procrastinate_trigger_scheduled_events_v1 AFTER INSERT OR UPDATE ON countersign.procrastinate_jobs FOR EACH ROW WHEN (((new.scheduled_at IS NOT NULL) AND (new.status = 'todo'::countersign.procrastinate_job_status))) EXECUTE FUNCTION countersign.procrastinate_trigger_function_scheduled_events_v1();


CREATE TRIGGER procrastinate_trigger_status_events_insert_v1 AFTER INSERT ON countersign.procrastinate_jobs FOR EACH ROW WHEN ((new.status = 'todo'::countersign.procrastinate_job_status)) EXECUTE FUNCTION countersign.procrastinate_trigger_function_status_events_insert_v1();


CREATE TRIGGER procrastinate_trigger_status_events_update_v1 AFTER UPDATE OF status ON countersign.procrastinate_jobs FOR EACH ROW EXECUTE FUNCTION countersign.procrastinate_trigger_function_status_events_update_v1();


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


ALTER TABLE ONLY countersign.links
    ADD CONSTRAINT links_person_id_fkey FOREIGN KEY (person_id) REFERENCES countersign.people(id);


ALTER TABLE ONLY countersign.messages
    ADD CONSTRAINT messages_ticket_id_fkey FOREIGN KEY (ticket_id) REFERENCES countersign.tickets(id);


ALTER TABLE ONLY countersign.messages
    ADD CONSTRAINT messages_vouched_by_fkey FOREIGN KEY (vouched_by) REFERENCES countersign.people(id);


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


ALTER TABLE ONLY countersign.tickets
    ADD CONSTRAINT tickets_assignee_id_fkey FOREIGN KEY (assignee_id) REFERENCES countersign.people(id);


ALTER TABLE ONLY countersign.tickets
    ADD CONSTRAINT tickets_picked_customer_id_fkey FOREIGN KEY (picked_customer_id) REFERENCES countersign.customers(id);


ALTER TABLE ONLY countersign.tickets
    ADD CONSTRAINT tickets_proposal_id_fkey FOREIGN KEY (proposal_id) REFERENCES countersign.proposals(id);


ALTER TABLE ONLY countersign.workers
    ADD CONSTRAINT workers_id_fkey FOREIGN KEY (id) REFERENCES countersign.procrastinate_workers(id) ON DELETE CASCADE;
