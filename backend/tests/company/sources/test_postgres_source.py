"""A deployment that began on CSV files, and was then given a source."""

import asyncio
import contextlib
from dataclasses import dataclass, replace
from datetime import timedelta
from uuid import uuid4

import psycopg
import pytest
from langgraph.checkpoint.memory import InMemorySaver
from psycopg.conninfo import make_conninfo
from pydantic import SecretStr
from typer.testing import CliRunner

from countersign.agent import identifying
from countersign.agent.context import Investigation
from countersign.agent.trace import Trace
from countersign.cli.company import source as source_commands
from countersign.company.directory import contacts
from countersign.company.files.source_file import parse_source
from countersign.company.handbook import in_force
from countersign.company.sources.passes import run_pass
from countersign.company.sources.refresher import SourceDown
from countersign.company.sources.systems import Systems
from countersign.domain.identity import Requester
from countersign.engines.interface import Answer
from countersign.engines.llm.sql import sql_question
from countersign.evals.dry_run import dry_run, inbound_for
from countersign.evals.preflight.query_role import check_query_role
from countersign.evals.preflight.sources import check_sources
from countersign.integrations.source_rows import SourceFailed
from countersign.jobs.chores import repeating
from countersign.jobs.mirroring import Mirror, mirroring
from countersign.postgres.pools import connect
from tests.overseen import Overseen, overseen
from tests.service import COMPLAINT, NO_SETTINGS, refusal
from tests.their_database import SOURCE, Theirs, their_database

ASKS_FOR_PLAN = "Which plan am I on at the moment?"


@dataclass(frozen=True)
class Company:
    desk: Overseen
    theirs: Theirs
    mirror: Mirror

    async def sql(self, query, *params):
        return [tuple(row.values()) for row in await self.desk.app.sql(query, *params)]

    async def sync(self):
        return await self.mirror.pass_now(await self.mirror.systems())

    async def ledger(self, customer):
        return await self.sql("SELECT id, kind, status FROM billing WHERE customer_id = %s ORDER BY position", customer)

    async def found_by(self, key):
        return [id for (id,) in await self.sql("SELECT customer_id FROM customer_keys WHERE key = %s", key)]

    async def ask(self, text, mirror=None, engine=None, **requester):
        ticket = await self.desk.app.owner.post("tickets", text=text, requester={**requester, "verified": True})
        async with repeating((mirror or self.mirror).answer_requests):
            return await self.desk.manual.investigate(ticket.json(), engine)

    async def approved(self, customer):
        ticket = await self.ask(COMPLAINT, customer_id=customer)
        return (await self.desk.app.owner.decide(ticket)).raise_for_status().json()

    def with_settings(self, **settings):
        return Mirror(self.mirror.pool, self.theirs.settings(**settings))

    @property
    def cut_off(self):
        return self.with_settings(source_database_url=SecretStr(make_conninfo(self.theirs.conninfo, dbname="absent")))


@pytest.fixture(scope="module")
async def shared(new_database, engines, tmp_path_factory):
    async with (
        overseen(new_database(), tmp_path_factory.mktemp("company"), engines) as desk,
        their_database(new_database()) as theirs,
    ):
        async with mirroring(desk.manual.executor, NO_SETTINGS) as refresher:
            await refresher.refresh("bystander")
        assert await desk.app.sql("SELECT * FROM connections") == []

        (desk.folder / "source.toml").write_text(SOURCE)
        change = await desk.change()
        assert refusal(await desk.decide(change, by=await desk.app.person("lead"))) == (403, "role_too_low")
        (await desk.decide(change)).raise_for_status()
        yield Company(desk, theirs, Mirror(desk.manual.executor, theirs.settings()))


@pytest.fixture
async def company(shared):
    await shared.theirs.sql("DELETE FROM accounts; DELETE FROM payments; DELETE FROM outages; DELETE FROM meters")
    await shared.theirs.account(holder="Always There")
    await shared.desk.app.sql("UPDATE mirror SET mapping = NULL; DELETE FROM connections")
    return shared


async def test_the_worker_connects_at_once_and_its_first_pass_replaces_the_files(company):
    theirs = company.theirs
    ana = await theirs.account(holder="Ana Ruiz", mail="Ana@Ruiz.example", firm="Ruiz Maps Ltd")
    await theirs.add("members", account=ana, who="Bo Li", mail="bo@ruiz.example")
    # The id of a row that billing.csv gave to somebody else.
    await theirs.add("payments", ref="bystander-1", account=ana, at="2026-07-01 12:00")
    await theirs.add("outages", code="O-1", what="Down", since="2026-07-01 10:00Z")
    async with mirroring(company.mirror.pool, theirs.settings()):
        assert await company.sql("SELECT name FROM connections") == [("source",)]
        await company.desk.app.until("SELECT FROM connections WHERE worked_at IS NOT NULL AND problem IS NULL")

    shown = await company.desk.app.owner.read(f"customers/{ana}")
    assert (shown["name"], shown["plan"], shown["status"]) == ("Ana Ruiz", "studio", "active")
    assert [(row["amount"], row["occurred_at"]) for row in shown["billing"]] == [("40.00", "2026-07-01T10:00:00Z")]
    for key in ("ana@ruiz.example", "ruizmaps", "bo li"):
        assert await company.found_by(key) == [ana]
    assert await company.found_by("ines@canary.example") == []
    assert await company.sql("SELECT id, ended_at FROM incidents") == [("O-1", None)]


async def test_a_pass_writes_only_what_changed(company):
    theirs, versions = company.theirs, "SELECT id, position, xmin::text FROM billing WHERE customer_id = %s ORDER BY 2"
    customer = await theirs.account(3, mail="old@change.example")
    await theirs.add("members", account=customer, who="Leaves Soon", mail="leaves@change.example")
    await company.sync()
    await contacts.add(company.desk.app.db, customer, "Saved Bystaff", "saved@change.example")
    assert (await company.sync()).written == 0
    first, second, _ = await company.sql(versions, customer)

    await theirs.sql("UPDATE accounts SET mail = 'new@change.example' WHERE no = %s", customer)
    await theirs.sql("UPDATE payments SET state = 'chargeback' WHERE ref = %s", second[0])
    await theirs.sql("DELETE FROM payments WHERE ref = %s", f"{customer}-3")
    await theirs.sql("DELETE FROM members")
    assert (await company.sync()).written == 1
    untouched, updated = await company.sql(versions, customer)
    assert (untouched, updated[:2]) == (first, second[:2])
    assert (await company.ledger(customer))[1][2] == "disputed"
    found = [await company.found_by(f"{who}@change.example") for who in ("old", "leaves", "new", "saved")]
    assert found == [[], [], [customer], [customer]]


async def test_the_sync_command_runs_a_pass(company):
    urls = {
        "COUNTERSIGN_DATABASE_URL": company.desk.app.conninfo,
        "COUNTERSIGN_SOURCE_DATABASE_URL": company.theirs.conninfo,
    }
    result = await asyncio.to_thread(CliRunner().invoke, source_commands, env=urls)
    assert (result.exit_code, result.output[:29]) == (0, "Customers: 1 read, 1 written,")


async def test_the_source_has_the_last_word_on_a_plan(company):
    customer = await company.theirs.account(tier="Legacy 2019")
    await company.sync()
    await company.sql("UPDATE customers SET plan = 'agency' WHERE id = %s", customer)
    await company.sync()
    assert await company.sql("SELECT plan FROM customers WHERE id = %s", customer) == [("Legacy 2019",)]


async def test_a_pass_spans_many_batches(company):
    await company.theirs.sql(
        """WITH made AS (INSERT INTO accounts (holder) SELECT 'Many' FROM generate_series(1, 230) RETURNING no)
           INSERT INTO payments (ref, account) SELECT 'many' || no || '-' || n, no FROM made, generate_series(1, 5) n"""
    )
    assert (await company.sync()).customers == 231
    assert await company.sql("SELECT count(*) FROM billing WHERE id LIKE 'many%%'") == [(1150,)]
    await company.theirs.sql("DELETE FROM accounts WHERE holder = 'Many'")
    assert (await company.sync()).gone == 230
    assert await company.found_by("many") == []


async def test_a_customer_who_vanishes_is_not_paid_and_may_come_back(company):
    customer = await company.theirs.account(1, mail="comes@goes.example")
    await company.mirror.refresh(customer)
    await company.theirs.sql("UPDATE accounts SET mail = 'now@staff.example' WHERE no = %s", customer)
    for missing in (customer, "999999", "not-a-number", f"0{customer}", "9" * 30, "'; --"):
        with pytest.raises(SourceDown, match="no longer have this customer"):
            await company.mirror.refresh(missing)
    assert await company.found_by("comes@goes.example") == []
    await company.theirs.sql("UPDATE accounts SET mail = 'comes@goes.example' WHERE no = %s", customer)
    await company.sync()
    assert await company.found_by("comes@goes.example") == [customer]


async def test_a_source_with_nobody_in_it_changes_nothing(company):
    await company.sync()
    await company.theirs.sql("DELETE FROM accounts")
    with pytest.raises(SourceFailed, match="no customer at all"):
        await company.sync()
    assert len(await company.found_by("always there")) == 1


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"what": "refund", "cents": -4000}, "column amount_minor: '-4000' is not an amount"),
        ({"cents": 40.5}, "finer than USD"),
        ({"state": "refunded"}, "give the refund a row of its own"),
        ({"what": "fee"}, "column kind: 'fee' is not a kind"),
        ({"at": "infinity"}, "column occurred_at"),
        ({"what": "refund", "undoes": "invoice-9"}, "which is not among this customer's charges"),
        ({"ref": None}, "column id"),
    ],
)
async def test_a_ledger_with_one_bad_row_is_kept_as_it_was_and_not_paid_on(company, cells, cause):
    customer, other = await company.theirs.account(1), await company.theirs.account(1)
    await company.mirror.refresh(customer)
    await company.theirs.add("payments", **{"ref": "bad", "account": customer, **cells})
    with pytest.raises(SourceDown, match=cause):
        await company.mirror.refresh(customer)
    await company.sync()
    ((problem,),) = await company.sql("SELECT problem FROM connections WHERE worked_at IS NOT NULL")
    assert problem.startswith("1 of 3 customers could not be read whole")
    assert [len(await company.ledger(each)) for each in (customer, other)] == [1, 1]


async def test_two_customers_cannot_share_a_billing_id(company):
    first, second = await company.theirs.account(1), await company.theirs.account()
    await company.theirs.add("payments", ref=f"{first}-1", account=second)
    assert (await company.sync()).unreadable == 1
    await company.theirs.sql("DELETE FROM payments WHERE account = %s", first)
    await company.sync()
    await company.mirror.refresh(second)
    assert (await company.ledger(first), len(await company.ledger(second))) == ([], 1)


async def test_an_older_pass_does_not_overwrite_a_fresher_read(company):
    customer, newcomers = await company.theirs.account(1), []

    class Overtaken(Systems):
        async def read_all(self, spool):
            incidents = await super().read_all(spool)
            await company.theirs.add("payments", ref="late", account=customer, what="refund")
            await company.theirs.add("outages", code="late", what="Down", since="2026-07-01")
            newcomers.append(await company.theirs.account(mail="late@comer.example"))
            for each in (customer, *newcomers):
                await company.mirror.refresh(each)
            return incidents

    await company.mirror.pass_now(Overtaken(**vars(await company.mirror.systems())))
    assert ("late", "refund", "completed") in await company.ledger(customer)
    assert await company.found_by("late@comer.example") == newcomers
    assert await company.sql("SELECT id FROM incidents") == [("late",)]


async def test_one_replica_passes_at_a_time_and_only_when_due(company):
    passed = "SELECT mapping IS NOT NULL, passed_at FROM mirror"
    async with await connect(company.desk.app.conninfo) as other_replica:
        await other_replica.execute("SELECT pg_advisory_lock(hashtext('mirror'))")
        await company.mirror.pass_if_due()
        assert not (await company.sql(passed))[0][0]
        await other_replica.execute("SELECT pg_advisory_unlock_all()")
    await company.mirror.pass_if_due()
    first = await company.sql(passed)
    await company.mirror.pass_if_due()
    assert first[0][0]
    assert await company.sql(passed) == first
    await company.sql("UPDATE mirror SET passed_at = now() - interval '61 minutes'")
    await company.mirror.pass_if_due()
    assert await company.sql(passed) > first


async def test_nothing_personal_is_written_for_an_erased_customer(company):
    customer = await company.theirs.account(1, holder="Era Sed", mail="era@sed.example", firm="Sed Works")
    await company.theirs.add("members", account=customer, who="Era's Friend", mail="friend@sed.example")
    await company.theirs.add("meters", account=customer, remark="Era")
    await company.sync()
    await company.sql("INSERT INTO erased_customers VALUES (%s)", customer)
    for read in (company.sync, lambda: company.mirror.refresh(customer)):
        await read()
        assert await company.sql("SELECT name, email, company FROM customers WHERE id = %s", customer) == [("", "", "")]
        assert await company.sql("SELECT description FROM billing WHERE customer_id = %s", customer) == [("",)]
        for table in ("contacts", "customer_keys", "source_rows"):
            assert await company.sql(f"SELECT FROM {table} WHERE customer_id = %s", customer) == []


async def test_their_database_cannot_be_written(company):
    writes = SOURCE.replace("FROM members", "FROM accounts, members WHERE nextval('accounts_no_seq') > 0")
    writes = writes.replace("who AS name, mail AS", "who AS name, members.mail AS")
    await company.theirs.add("members", account=1, mail="a@b.example")
    with pytest.raises(SourceFailed, match=r"contacts failed: cannot execute nextval\(\) in a read-only transaction"):
        await run_pass(company.desk.app.db, replace(await company.mirror.systems(), source=parse_source(writes)))


async def test_a_worker_that_cannot_read_the_source_says_why_and_no_secret(company):
    garbled = company.with_settings(source_database_url=SecretStr("postgres//me:hunter2"))
    for mirror, cause in [
        (Mirror(company.mirror.pool, NO_SETTINGS), "source.toml needs COUNTERSIGN_SOURCE_DATABASE_URL"),
        (company.cut_off, "has no such user or database"),
        (garbled, "is not a Postgres address"),
    ]:
        with pytest.raises(SourceDown, match=cause) as down:
            await mirror.refresh("1")
        await mirror.pass_if_due()
        assert await company.sql("SELECT problem, worked_at FROM connections") == [(str(down.value), None)]
        assert "hunter2" not in str(down.value)


async def test_a_fresh_read_gives_up_on_a_table_that_is_locked(company):
    async with company.theirs.db.transaction():
        await company.theirs.sql("LOCK payments")
        with pytest.raises(SourceDown, match=r"did not answer within 0\.2 seconds|took too long"):
            await company.with_settings(source_timeout=0.2).refresh("1")


async def test_a_fresh_read_gives_up_on_a_server_that_freezes(company):
    info = company.theirs.db.info

    async def freezing(reader, writer):
        behind_reader, behind = await asyncio.open_unix_connection(f"{info.host}/.s.PGSQL.{info.port}")

        async def relay(source, sink):
            while (data := await source.read(65536)) and b"accounts" not in data:
                sink.write(data)

        with contextlib.closing(writer), contextlib.closing(behind):
            back = asyncio.create_task(relay(behind_reader, writer))
            await relay(reader, behind)
            await reader.read()
            back.cancel()

    async with await asyncio.start_server(freezing, "127.0.0.1", 0) as server:
        url = make_conninfo(company.theirs.conninfo, host="127.0.0.1", port=server.sockets[0].getsockname()[1])
        with pytest.raises(SourceDown, match="did not answer"):
            await company.with_settings(source_database_url=SecretStr(url), source_timeout=0.3).refresh("1")


async def test_someone_who_signed_up_while_the_source_is_down_is_not_asked_who_they_are(company, monkeypatch):
    await company.theirs.account(2, mail="new@outage.example")
    manual, requester = company.desk.manual, {"email": "new@outage.example", "verified": True}
    ticket = (await manual.app.owner.post("tickets", text=COMPLAINT, requester=requester)).json()
    async with repeating(company.cut_off.answer_requests):
        with pytest.raises(identifying.NotYetKnown):
            await manual.investigate(ticket)
        # From then on it counts as a failure, and so goes to a person.
        monkeypatch.setattr(identifying, "WAIT_FOR_THE_SOURCE", timedelta())
        with pytest.raises(SourceDown):
            await manual.investigate(ticket)
    assert (await manual.read(ticket))["reply"] is None

    async with repeating(company.mirror.answer_requests):
        assert (await manual.investigate(ticket))["proposal"]["action"] == "refund"


async def test_someone_who_signed_up_a_moment_ago_is_found(company):
    customer = await company.theirs.account(2, mail="Fresh@Face.example")
    ticket = await company.ask(COMPLAINT, email="fresh@face.example")
    assert (ticket["proposal"]["customer_id"], ticket["proposal"]["charge_id"]) == (customer, f"{customer}-2")
    assert ticket["flags"] == []
    assert await company.sql("SELECT FROM read_requests") == []


async def test_an_address_that_has_moved_finds_its_new_holder(company):
    before = await company.theirs.account(2, mail="moves@on.example")
    await company.mirror.refresh(before)
    await company.theirs.sql("UPDATE accounts SET mail = NULL WHERE no = %s", before)
    now = await company.theirs.account()
    await company.theirs.add("members", account=now, mail="moves@on.example")
    assert (await company.ask(ASKS_FOR_PLAN, email="moves@on.example"))["identity"]["customer_id"] == now


async def test_stale_records_back_a_proposal_with_a_warning_but_no_answer(company):
    customer = await company.theirs.account(2)
    assert (await company.ask(ASKS_FOR_PLAN, customer_id=customer))["status"] == "resolved"
    answer = await company.ask(ASKS_FOR_PLAN, company.cut_off, customer_id=customer)
    assert (answer["status"], answer["proposal"]["action"]) == ("awaiting_approval", "escalate")
    refund = await company.ask(COMPLAINT, company.cut_off, customer_id=customer)
    assert (refund["proposal"]["action"], [flag["rule"] for flag in refund["flags"]]) == ("refund", [identifying.STALE])
    general = await company.ask("How wide can an exported map be?", company.cut_off, customer_id=customer)
    assert general["status"] == "resolved"


async def test_a_ticket_goes_on_when_no_worker_answers_and_a_dry_run_does_not_ask(company, monkeypatch):
    monkeypatch.setattr(identifying, "FRESH_READ_TIMEOUT_SECONDS", 0.05)
    customer, manual = await company.theirs.account(2), company.desk.manual
    await company.mirror.refresh(customer)
    (flag,) = (await manual.ask(COMPLAINT, customer))["flags"]
    assert flag["message"].endswith("No answer came in time.")
    assert await company.sql("SELECT FROM read_requests") == []

    inbound = inbound_for(COMPLAINT, Requester(None, customer, True))
    handbook = (await in_force(company.desk.app.db)).handbook
    dry = await dry_run(Investigation(manual.investigator, inbound, handbook, Trace()), InMemorySaver())
    assert (dry.response.remedy.kind, dry.found.flags) == ("refund", ())


async def test_the_investigator_cannot_answer_its_own_request(company):
    async with company.desk.manual.investigator.pool.connection() as conn:
        for statement in ("UPDATE read_requests SET read_ids = '{}'", "UPDATE mirrored_customers SET problem = NULL"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                await conn.execute(statement)


async def test_nothing_is_proposed_on_an_account_that_cannot_be_read(company):
    customer = await company.theirs.account(2)
    await company.mirror.refresh(customer)
    await company.theirs.sql("UPDATE accounts SET state = 'odd' WHERE no = %s", customer)
    ticket = await company.ask(COMPLAINT, customer_id=customer)
    assert ticket["proposal"]["action"] == "escalate"
    assert "'odd' is not an account status" in ticket["proposal"]["summary"]


async def test_a_refund_made_elsewhere_voids_the_approval(company):
    customer = await company.theirs.account(2)
    ticket = await company.approved(customer)
    await replace(company.desk.manual, source=company.cut_off).conclude(ticket)
    assert await company.desk.manual.action_state(ticket) == "approved"
    await company.theirs.add("payments", ref=str(uuid4()), account=customer, what="refund", undoes=f"{customer}-2")
    await replace(company.desk.manual, source=company.mirror).conclude(ticket)
    assert await company.desk.manual.action_state(ticket) == "void"


async def test_a_model_reads_a_further_table_for_one_customer_only(company, engines):
    customer, other = await company.theirs.account(), await company.theirs.account()
    key = "sk_live_" + "a1B2c3D4" * 4
    for account, day, calls in [(customer, 1, "9"), (customer, 2, "10"), (customer, 3, "lots"), (other, 1, "77")]:
        cells = {"remark": f"Used {key}", "address": "12 Hidden Lane", "unlisted": "Not asked for"}
        await company.theirs.add("meters", account=account, day=f"2026-03-0{day}", calls=calls, **cells)
    assert (await company.sync()).left_out == {"a value of usage.calls that is not integer"}
    stored = str(await company.sql("SELECT rows FROM source_rows"))
    assert not any(text in stored for text in (key, "Hidden Lane", "Not asked for"))

    prompts = []
    attempts = [
        "SELECT * FROM source_rows",
        "SELECT unlisted FROM usage",
        "WITH u AS (SELECT * FROM usage) SELECT day + 1, calls, address FROM u WHERE calls > 0 ORDER BY calls DESC",
    ]

    class Writer:
        is_remote, triage, propose = False, engines.builtin.triage, engines.builtin.propose

        async def write_sql(self, ticket, request, failed, tables=()):
            prompts.append(repr(sql_question(ticket, request, failed, tables)))
            return Answer(attempts[len(failed)], "builtin")

    ticket = await company.ask(ASKS_FOR_PLAN, engine=Writer(), customer_id=customer)
    steps = (await company.desk.app.owner.evidence(ticket))["steps"]
    shared_view, unlisted, good = (step["query"] for step in steps if step["step"] == "run_sql")
    assert "Read only from customers, billing, tickets, incidents, usage" in shared_view["error"]
    assert "There is no column unlisted" in unlisted["error"]
    assert good["rows"] == [["2026-03-03", "10", None], ["2026-03-02", "9", None]]
    assert "- usage(day date, calls integer, remark text, address text): Calls to the API, by day." in prompts[0]

    async with company.desk.manual.investigator.queries.confined_to(other, ["usage.remark"]) as conn:
        unguarded = await (await conn.execute("SELECT cells FROM source_rows")).fetchall()
    assert unguarded == [{"cells": {"day": "2026-03-01", "calls": "77"}}]
    checks = check_query_role(company.desk.app.db, company.desk.app.conninfo)
    assert {check.status async for check in checks} == {"ok"}


async def test_preflight_tries_each_select(company):
    async def checked(settings):
        return {
            each.name: (each.status, each.detail) for each in await check_sources(settings, company.desk.app.conninfo)
        }

    await company.sync()
    assert {status for status, _ in (await checked(company.theirs.settings())).values()} == {"ok"}
    assert (await checked(NO_SETTINGS))["Source"][0] == "FAIL"
    await company.theirs.add("payments", ref="odd", account=await company.theirs.account(tier="Gold"), what="fee")
    await company.theirs.sql("ALTER TABLE meters RENAME calls TO hits")
    found = await checked(company.theirs.settings())
    await company.theirs.sql("ALTER TABLE meters RENAME hits TO calls")
    assert "policy.toml lacks the plans Gold" in found["Source: customers"][1]
    assert (found["Source: billing"][0], found["Source: usage"][0]) == ("FAIL", "FAIL")
    assert "it does not return calls" in found["Source: usage"][1]
