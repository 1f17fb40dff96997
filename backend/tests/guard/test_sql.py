import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.guard.sql import ALL_VIEWS, SqlRefused, check_select

ORDINARY = [
    "SELECT * FROM billing WHERE occurred_at > now() - interval '30 days' ORDER BY occurred_at DESC",
    "SELECT date_trunc('month', occurred_at) AS month, sum(amount) FROM billing GROUP BY month ORDER BY month",
    "SELECT count(*) FILTER (WHERE status = 'failed'), coalesce(max(amount), 0), round(avg(amount), 2) FROM billing",
    "SELECT id, extract(epoch FROM ended_at - started_at) / 3600 AS hours FROM incidents ORDER BY hours DESC",
    "SELECT CASE WHEN kind = 'charge' THEN amount ELSE -amount END::numeric(12, 2) FROM billing",
    "SELECT subject FROM tickets WHERE body ILIKE ANY (ARRAY['%refund%', '%twice%']) AND status NOT IN ('open')",
    "SELECT c.name || ' <' || c.email || '>', b.* FROM customers c LEFT JOIN billing b ON b.customer_id = c.id",
    "SELECT b.id FROM billing b WHERE NOT EXISTS (SELECT 1 FROM billing r WHERE r.refunds_id = b.id)",
    "SELECT id, occurred_at - lag(occurred_at) OVER (PARTITION BY amount ORDER BY occurred_at) FROM billing",
    "SELECT id, sum(amount) OVER w FROM billing WINDOW w AS (ORDER BY id ROWS UNBOUNDED PRECEDING)",
    "SELECT DISTINCT ON (kind, status) kind, amount FROM billing ORDER BY kind, status, amount DESC NULLS LAST",
    "SELECT id, opened_at AS at FROM tickets UNION ALL SELECT id, occurred_at FROM billing ORDER BY at",
    "WITH total AS (SELECT sum(amount) AS total FROM billing) SELECT total FROM total",
    "WITH a(n) AS (SELECT amount FROM billing b), c AS (SELECT * FROM a) SELECT b.n FROM c b",
    "WITH billing AS (SELECT id FROM billing) SELECT id FROM billing",
    "SELECT count FROM (SELECT count(*) FROM tickets) t",
    "SELECT x.amount FROM customers c, LATERAL (SELECT amount FROM billing WHERE customer_id = c.id LIMIT 1) x",
    "SELECT occurred_at::date, string_agg(id, ', ' ORDER BY id) FROM billing GROUP BY 1 HAVING count(*) > 1",
    "SELECT to_char(opened_at AT TIME ZONE 'UTC', 'YYYY-MM-DD'), age(opened_at), current_date FROM tickets",
    "SELECT replace(plan, '_', ' '), split_part(email, '@', 2) FROM Customers;",
    "(SELECT id FROM incidents)",
    "SELECT plan, interval FROM subscriptions WHERE interval = 'year' AND period_end < now() + interval '7 days'",
    'SELECT s.interval, "interval" AS term FROM subscriptions s ORDER BY interval DESC',
    "SELECT i.number, l.description, l.amount FROM invoices i JOIN invoice_lines l ON l.invoice_id = i.id",
    "SELECT label, value FROM facts WHERE label ILIKE '%sms%'",
]


def reason_for(sql):
    with pytest.raises(SqlRefused) as refusal:
        check_select(sql)
    return refusal.value.reason


@pytest.mark.parametrize("sql", ORDINARY)
def test_an_ordinary_query_passes_and_so_does_its_result(sql):
    checked = check_select(sql)
    assert check_select(checked) == checked


@pytest.mark.parametrize(("view", "columns"), ALL_VIEWS.items())
def test_every_column_of_every_view_can_be_read(view, columns):
    sql = f"SELECT {', '.join(columns)} FROM {view}"
    assert check_select(sql) == f"{sql} LIMIT 50"


@pytest.mark.parametrize(
    ("written", "run"),
    [
        ("", "LIMIT 50"),
        ("LIMIT 5", "LIMIT 5"),
        ("LIMIT 5000 OFFSET 2", "LIMIT 50 OFFSET 2"),
        ("LIMIT ALL", "LIMIT 50"),
        ("LIMIT NULL", "LIMIT 50"),
        ("FETCH FIRST 3 ROWS ONLY", "LIMIT 3"),
        ("FETCH FIRST ROW ONLY", "LIMIT 1"),
        ("UNION SELECT id FROM tickets", "UNION SELECT id FROM tickets LIMIT 50"),
        ("/* all of them */ -- LIMIT 9", "LIMIT 50"),
    ],
)
def test_the_result_has_at_most_fifty_rows_and_no_comments(written, run):
    assert check_select(f"SELECT id FROM billing {written}") == f"SELECT id FROM billing {run}"


@pytest.mark.parametrize(
    ("sql", "advice"),
    [
        ("", "exactly one SELECT"),
        ("UPDATE customers SET plan = 'enterprise'", "exactly one SELECT"),
        ("SELECT 1; SELECT 2", "exactly one SELECT"),
        ("WITH a AS (SELECT 1) DELETE FROM billing", "exactly one SELECT"),
        ("WITH gone AS (DELETE FROM billing RETURNING *) SELECT * FROM gone", "only be read"),
        ("WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT n FROM r", "Remove RECURSIVE"),
        ("SELECT * INTO copy FROM billing", "Remove INTO"),
        ("SELECT * FROM billing FOR UPDATE", "Remove FOR UPDATE"),
        ("SELECT * FROM billing WHERE customer_id = $1", "Parameters"),
        ("SELECT * FROM billing LIMIT (SELECT 99)", "whole number"),
        ("SELECT * FROM billing ORDER BY id FETCH FIRST 1 ROW WITH TIES", "Use LIMIT"),
        ("SELECT * FROM billing WHERE", "syntax error"),
        ("SELECT 'open", "Close every quote"),
        ("SELECT '\x00'", "cannot read"),
    ],
)
def test_anything_but_one_plain_select_is_refused_with_advice(sql, advice):
    assert advice in reason_for(sql)


@pytest.mark.parametrize(
    "value",
    [
        "pg_sleep(60)",
        "set_config('role', 'owner', true)",
        "query_to_xml('select 1', true, true, '')",
        "pg_catalog.lower(name)",
        "version()",
        "current_user",
        "user",
        "'pg_authid'::regclass",
        "name::regrole",
        "name::xml",
        "c.row_to_json",
        "(c).row_to_json",
        "c::text",
        "(c.*)::text",
        "name OPERATOR(pg_catalog.=) name",
        "name ~ '(a+)+'",
        "date_trunc('day'', now()), pg_sleep(1) --', now())",
        "interval '1'', pg_sleep(1), ''' day",
    ],
)
def test_only_listed_functions_operators_and_types_are_allowed(value):
    assert reason_for(f"SELECT {value} FROM customers c")


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM pg_stat_activity",
        "SELECT * FROM public.billing",
        'SELECT * FROM "Billing"',
        "SELECT * FROM generate_series(1, 9)",
        "SELECT * FROM lower('a')",
        "SELECT * FROM billing, LATERAL lower(id) l",
        "SELECT * FROM billing WHERE id IN (SELECT usename FROM pg_user)",
        "WITH pg_user AS (SELECT * FROM pg_user) SELECT * FROM pg_user",
        "WITH a AS (SELECT * FROM pg_user), pg_user AS (SELECT 1) SELECT * FROM a",
        "SELECT * FROM (WITH pg_user AS (SELECT 1) SELECT 1) a, pg_user",
        "(WITH pg_user AS (SELECT 1) SELECT 1) UNION SELECT 1 FROM pg_user",
        'WITH "PG_USER" AS (SELECT 1) SELECT * FROM PG_USER',
        "WITH pg_loc\u212as AS (SELECT 1) SELECT * FROM pg_locks",
        "WITH a AS (TABLE pg_user) SELECT * FROM a",
    ],
)
def test_no_name_reaches_a_relation_outside_the_views(sql):
    assert reason_for(sql)


def test_a_quote_inside_a_string_stays_inside_it():
    sql = "SELECT DATE_PART('day'', now()), pg_sleep(1) --', opened_at) FROM tickets LIMIT 1"
    assert check_select(sql) == sql


def test_an_unknown_column_is_refused_with_the_known_ones():
    assert "id, title, started_at, ended_at" in reason_for("SELECT created_at FROM incidents")


def test_an_alias_does_not_make_a_function_pass_for_a_column():
    assert "no column to_json" in reason_for("SELECT b.to_json, 1 AS to_json FROM billing b")


def chained(step, times):
    steps = "".join(f", t{n + 1} AS (SELECT {step} AS v FROM t{n})" for n in range(times))
    return f"WITH t0 AS (SELECT body AS v FROM tickets){steps} SELECT v FROM t{times}"


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT repeat('x', 1000000000)",
        "SELECT lpad('x', 1000000000)",
        "SELECT 'x'::char(10000000)",
        "SELECT 1e100000",
        "SELECT replace(replace(body, 'a', 'aaaa'), 'a', 'aaaa') FROM tickets",
        "SELECT replace(body, 'a', body) FROM tickets",
        "SELECT to_char(opened_at, body) FROM tickets",
        "SELECT string_agg(a.body, '') FROM tickets a, tickets b, tickets c, tickets d, tickets e",
        pytest.param(chained("v || v || v", 8), id="chained concatenation"),
        pytest.param(chained("ARRAY[v]::text", 12), id="chained quoting"),
    ],
)
def test_nothing_may_amplify_the_size_of_a_value(sql):
    assert reason_for(sql)


@pytest.mark.parametrize(
    "sql",
    [
        pytest.param("SELECT " + "1, " * 5000 + "1", id="long"),
        pytest.param("SELECT " + "(" * 500 + "1" + ")" * 500, id="brackets"),
        pytest.param("SELECT " + "NOT " * 900 + "true", id="prefixes"),
        pytest.param("SELECT " + "CASE WHEN " * 300, id="unclosed cases"),
        pytest.param("SELECT 1 FROM billing" + " JOIN billing" * 40, id="joins"),
    ],
)
def test_a_query_too_large_to_check_is_refused(sql):
    assert reason_for(sql)


WORDS = sorted({word for sql in ORDINARY for word in sql.split()} | {"pg_user", "pg_sleep(1)", ";", "(", ")", "'"})


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.sampled_from(ORDINARY), st.integers(0, 30), st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=3)
)
def test_a_mangled_query_is_refused_or_comes_back_acceptable(sql, position, inserted):
    words = sql.split()
    words[position : position + 1] = inserted
    checked = "SELECT 1"
    with contextlib.suppress(SqlRefused):
        checked = check_select(" ".join(words))
    assert check_select(checked)
