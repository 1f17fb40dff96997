"""Erasure, on tickets that came and were worked in the usual ways."""

import asyncio
import contextlib
import json

import psycopg
import pytest
import typer
from pydantic import SecretStr
from typer.testing import CliRunner

from countersign.access.tokens import hash_of
from countersign.agent.replay import compare
from countersign.cli.erase import erase as erase_command
from countersign.company.directory import contacts
from countersign.company.directory.keys import customer_keys
from countersign.company.handbook import Handbook, in_force
from countersign.errors import Conflict, Refusal, SetupError
from countersign.integrations.answer_store import key_of
from countersign.records import messages, tickets
from countersign.records.steps import Step
from countersign.settings import Settings
from countersign.tickets import runs
from tests.builders import charge
from tests.erased import erase, places_of
from tests.mail_servers import letter
from tests.redis_server import redis_server
from tests.service import COMPLAINT, charged_twice, refusal

QUESTION = "How wide can an exported map be?"
ENCRYPTED = 'From: {}\r\nCc: {}\r\nContent-Type: multipart/encrypted; boundary="b"\r\n\r\n--b\r\n\r\n{}\r\n--b--\r\n'


async def person(office, marker, *entries):
    """A customer with the marker in each detail, who was charged twice. Returns their id and address."""
    app, customer, address = office.app, f"P-{hash_of(marker).hex()[:6]}", f"ana@{marker}.example"
    details = (customer, f"Ana {marker.title()}", address, f"{marker.title()} Works")
    await app.sql("INSERT INTO customers VALUES (%s, %s, %s, %s, 'studio', 'active')", *details)
    for key in customer_keys(*details):
        await app.sql("INSERT INTO customer_keys VALUES (%s, %s, %s, %s)", *key)
    twice = (charge(id, days=days, description=f"Plan for {marker}") for id, days in (("first", 3), ("again", 2)))
    await app.record(customer, *twice, *entries)
    return customer, address


async def rows_of(app, customer, *held):
    """All that is stored of a customer and of these tickets."""
    ids, found = [ticket["id"] for ticket in held], {}
    for table in ("messages", "events", "runs", "proposals", "actions", "letters", "deliveries", "eval_cases"):
        found[table] = await app.sql(f"SELECT * FROM {table} r WHERE ticket_id = ANY(%s::uuid[]) ORDER BY r", ids)
    for table in ("contacts", "customer_keys", "billing"):
        found[table] = await app.sql(f"SELECT * FROM {table} r WHERE customer_id = %s ORDER BY r", customer)
    found["tickets"] = await app.sql("SELECT * FROM tickets WHERE id = ANY(%s::uuid[]) ORDER BY id", ids)
    return found | {"customers": await app.sql("SELECT * FROM customers WHERE id = %s", customer)}


async def command(office, *arguments, input=None):
    app = typer.Typer()
    app.command()(erase_command)
    env = {"COUNTERSIGN_DATABASE_URL": office.app.conninfo}
    return await asyncio.to_thread(CliRunner().invoke, app, list(arguments), input=input, env=env)


async def test_no_column_of_any_table_keeps_a_word_of_theirs_and_all_else_stands(office):
    app, owner, steps, m = office.app, office.app.owner, office.steps, "zorbl"
    customer, address = await person(office, m, charge("old", "15.00", days=90, description=m))
    other, other_address = await person(office, "bystandr")
    await app.sql("INSERT INTO past_tickets VALUES ('T-1', %s, %s, %s, 'closed', now())", customer, m, m)
    await app.sql("INSERT INTO past_tickets VALUES ('T-2', NULL, %s, %s, 'closed', now())", m, f"I am {address}.")
    await app.sql("INSERT INTO read_requests (customer_ids, email) VALUES ('{}', %s)", address)

    # A refund by mail, with a file, a note, an edited reply and a saved case.
    headers = {"subject": m, "Cc": f"boss@{m}.example", "Message_ID": f"<1@{m}.example>"}
    raw = letter(f"Ana Zorbl <{address}>", f"{COMPLAINT} {m}", files=[(m, f"text/{m}", m.encode())], **headers)
    paid = await steps.investigate((await office.send(raw, Idempotency_Key=m)).json())
    await owner.do(paid, "notes", text=m)
    (await owner.decide(paid, note=m, reply=f"Sorry, {m}.")).raise_for_status()
    assert (await steps.conclude(paid))["status"] == "executed"
    await owner.do(paid, "eval-case")
    await office.flush()
    # A task that a person settled, and an override that the backend refused.
    staffs = await steps.ask(f"{QUESTION} {m}", customer)
    staffs = await owner.do(staffs, "proposals", action="credit", amount="2.00", reply=m)
    (await owner.decide(staffs)).raise_for_status()
    await steps.conclude(staffs)
    (task,) = await app.sql("SELECT id FROM actions WHERE ticket_id = %s", staffs["id"])
    (await owner.post(f"actions/{task['id']}/settlement", done=True, reference=m)).raise_for_status()
    await steps.conclude(staffs)
    staffs = await owner.do(staffs, "proposals", action="refund", charge_id=f"{customer}-old", override_reason=m)
    (await owner.decide(staffs)).raise_for_status()
    office.backend.script.append({"status": "failed", "detail": m})
    assert (await steps.conclude(staffs))["status"] == "needs_attention"
    # A colleague of theirs, whom staff saved as a contact, and who then wrote by themselves.
    claimed = await office.work(letter(f"bo@{m}.example", f"I am Ana Zorbl. {QUESTION}"))
    await owner.do(claimed, "customer", customer_id=customer)
    await steps.investigate(claimed)
    await owner.do(claimed, "vouch", customer_id=customer, save_as_contact=f"Bo {m}")
    noted = await office.post(letter(f"bo@{m}.example", m, Auto_Submitted="auto-replied"))
    # One that staff gave to them, one that staff gave to another customer, and two that nobody has read yet.
    await app.customer(name="Ana Zorbl", company="Zorbl Works", id="namesake")
    unsure = await steps.investigate((await owner.post("tickets", text=f"I am Ana Zorbl. {COMPLAINT}")).json())
    assert unsure["identity"]["result"] == "ambiguous"
    await owner.do(unsure, "customer", customer_id=customer)
    await app.sql("UPDATE customers SET name = 'Renamed', company = '' WHERE id = 'namesake'")
    await app.sql("DELETE FROM customer_keys WHERE customer_id = 'namesake'")
    moved = await steps.investigate((await owner.post("tickets", text=f"Account {customer}. {COMPLAINT} {m}")).json())
    assert moved["customer"]["id"] == customer
    await owner.do(moved, "customer", customer_id=await app.customer(*charged_twice()))
    await steps.investigate(moved)
    unread = (await owner.post("tickets", text=f"Ana Zorbl here. {COMPLAINT}")).json()
    body, key = {"text": m, "requester": {"email": address.upper()}}, {"Idempotency-Key": address}
    keyed = (await owner.http.post("/api/v1/tickets", json=body, headers=key)).json()
    for sender, copy, text in ((address, other_address, m), (other_address, address, "kept")):
        assert refusal(await office.send(ENCRYPTED.format(sender, copy, text).encode()))[1] == "unreadable_message"
    # Theirs bears on open work, so it opened a ticket too.
    encrypted = (await app.sql("SELECT id::text FROM tickets ORDER BY number"))[-1]
    await (await app.http()).post("/auth/sign-in", json={"email": address, "password": "not a password"})
    # Other people's mail: one with them in copy, their absence notice on it, and an answer that quotes them.
    copied = await office.work(letter(other_address, f"{QUESTION}\nAna Zorbl ({address}) asks too.", Cc=address))
    await office.flush()
    await office.post(letter(address, m, answering=office.smtp.to(other_address)[0].raw, Auto_Submitted="auto-replied"))
    quoting = await office.work(letter(other_address, f"{QUESTION}\n\nOn Monday, Ana wrote:\n> {m}", answering=raw))
    untouched = await office.work(letter(other_address, COMPLAINT))
    # The replay of a change to the policy.
    rules = (await in_force(app.db)).handbook
    after = Handbook.of({name: text.replace("8,000", "9,000") for name, text in rules.files.items()})
    replay = (await compare(steps.investigator, rules, after)).model_dump_json()
    await app.sql("INSERT INTO policy_changes (digest, files, replay) VALUES ('d', '{}', %s)", replay)
    draft = {"title": "Exports", "body": f"Ana Zorbl ({address}) asked about this.", "public": False}
    await owner.post("policy/edits", base_version=(await in_force(app.db)).version, article=draft)
    await app.sql("UPDATE policy_edits SET replay = %s", replay)

    assert {place.partition(".")[0] for place in await places_of(app, m)} >= {
        *"customers contacts customer_keys billing past_tickets read_requests tickets messages events".split(),
        *"proposals approvals actions settlements eval_cases policy_changes letters attachments letter_keys".split(),
        *"deliveries return_addresses set_aside_mail policy_edits".split(),
    }
    theirs = [paid, staffs, claimed, noted, unsure, moved, unread, keyed, encrypted]
    ids = [ticket["id"] for ticket in theirs]
    salts = {row["salt"] for row in await app.sql("SELECT salt FROM tickets WHERE id = ANY(%s::uuid[])", ids)}
    threads = "SELECT FROM checkpoints JOIN runs r ON thread_id = r.id::text WHERE ticket_id = ANY(%s::uuid[])"
    sign_ins = ("SELECT FROM sign_in_attempts WHERE subject = %s", hash_of(f"email:{address}"))
    assert await app.sql(threads, ids)
    assert await app.sql(*sign_ins)
    bystander, given = await rows_of(app, other, untouched), await owner.given(customer)

    assert [str(each) for each in (await erase(app, customer)).ticket_ids] == ids

    assert await places_of(app, m) == set()
    assert await app.sql(threads, ids) == await app.sql(*sign_ins) == []
    assert salts.isdisjoint(row["salt"] for row in await app.sql("SELECT salt FROM tickets"))
    queued = await app.sql("SELECT DISTINCT type FROM notifications WHERE data ->> 'ticket_id' = ANY(%s)", ids)
    assert queued == [{"type": "ticket.closed"}]
    assert await rows_of(app, other, untouched) == bystander
    assert (await steps.read(copied))["text"] == f"{QUESTION}\n[erased] ([erased]) asks too."
    assert (await steps.read(quoting))["text"] == QUESTION
    (kept,) = await office.set_aside()
    assert b"kept" in (await owner.get(f"mail/set-aside/{kept['id']}")).content
    assert await owner.given(customer) == given
    assert (await owner.read("audit/verification"))["intact"]

    statuses = [await office.status(ticket) for ticket in theirs]
    assert statuses == ["executed", "closed", "resolved", *["closed"] * 6]
    actions = await app.sql("SELECT id FROM actions WHERE customer_id = %s AND state = 'done'", customer)
    for path in (
        *(f"tickets/{id}/{part}" for id in ids for part in ("evidence", "mail", "replies", "events")),
        *(f"actions/{action['id']}/receipt" for action in actions),
        *(f"tickets/{paid['id']}/choices", f"customers/{customer}", "tickets", "audit", "audit/export", "insights"),
        *("open-actions", "batch", "eval-cases", "mail/deliveries", "trust"),
    ):
        assert m not in (await owner.get(path)).raise_for_status().text.lower()

    # Neither the same mail again, nor a second erasure, changes anything.
    entries = await app.sql("SELECT count(*) FROM audit")
    assert (await office.post(raw))["id"] == paid["id"]
    assert (await erase(app, customer)).is_empty
    assert (await places_of(app, m), await app.sql("SELECT count(*) FROM audit")) == (set(), entries)


async def test_what_waits_is_voided_and_nothing_can_be_paid_or_written_afterwards(office):
    app, owner, steps = office.app, office.app.owner, office.steps
    customer, address = await person(office, "quaxle", charge("other", days=1, description="Another thing"))
    waiting = await office.work(letter(address, COMPLAINT))
    _, approved = await steps.approved(customer=customer)
    unsent = await office.answered(address)
    asked = len(office.backend.asked)
    await erase(app, customer)

    assert (await steps.conclude(approved))["status"] == "closed"
    assert (await steps.action_state(approved), len(office.backend.asked)) == ("void", asked)
    assert refusal(await owner.decide(waiting)) == (409, "proposal_closed")
    await office.flush()
    assert (office.smtp.to(address), [each["state"] for each in await office.deliveries(unsent)]) == ([], ["dismissed"])
    # With no descriptions, the three charges look alike.
    assert not any(row["is_duplicate"] for row in (await owner.read(f"customers/{customer}"))["billing"])
    assert all(choice["obstacle"] for choice in await owner.read(f"tickets/{waiting['id']}/choices"))
    for verb in ("notes", "replies", "messages"):
        assert refusal(await owner.on(waiting, verb, text="quaxle")) == (409, "ticket_erased")
    assert refusal(await owner.on(waiting, "proposals", action="suspend")) == (409, "ticket_erased")
    with pytest.raises(psycopg.errors.CheckViolation, match="erased ticket"):
        await messages.insert(app.db, waiting["id"], "note", body="quaxle")

    later = await steps.ask(COMPLAINT, customer)
    assert (later["status"], later["customer"]) == ("needs_identity", None)
    assert refusal(await owner.on(later, "customer", customer_id=customer)) == (409, "customer_erased")
    assert await places_of(app, "quaxle") == set()


async def test_it_refuses_while_money_may_be_moving_and_a_late_failure_tells_nobody(office):
    app, steps = office.app, office.steps
    customer, address = await person(office, "vrenko")
    ticket = await office.work(letter(address, COMPLAINT))
    (await app.owner.decide(ticket)).raise_for_status()
    office.backend.script.append(None)
    await steps.conclude(ticket)
    before = await rows_of(app, customer, ticket)
    with pytest.raises(Conflict, match=f"The refund on ticket #{ticket['number']} is unknown"):
        await erase(app, customer)
    assert await rows_of(app, customer, ticket) == before

    assert (await steps.conclude(ticket))["status"] == "executed"
    await office.flush()
    (told,) = office.smtp.to(address)
    await erase(app, customer)
    office.backend.script.append({"status": "failed", "detail": "The card of Ana Vrenko has expired."})
    assert ((await steps.conclude(ticket))["status"], await steps.action_state(ticket)) == ("needs_attention", "failed")
    await office.post(letter(address, "Ana Vrenko is away.", answering=told.raw, Auto_Submitted="auto-replied"))
    await office.flush()
    assert (len(office.smtp.to(address)), await places_of(app, "vrenko")) == (1, set())
    assert (await app.owner.post("closures", ticket_ids=[ticket["id"]])).json()["closed"] == [ticket["id"]]

    anew = await office.work(letter(address, "Where is my refund?", answering=told.raw))
    assert (anew["id"] != ticket["id"], anew["customer"]) == (True, None)


class Interrupted:
    """An engine during whose proposal something happens."""

    def __init__(self, engine, meanwhile):
        self._engine, self._meanwhile = engine, meanwhile

    def __getattr__(self, name):
        return getattr(self._engine, name)

    async def propose(self, brief):
        assert brief.facts
        await self._meanwhile()
        return await self._engine.propose(brief)


@pytest.mark.parametrize("known", [True, False])
async def test_a_run_that_has_read_their_rows_publishes_nothing(office, known):
    app, steps, marker = office.app, office.steps, f"plimt{known}"
    customer, _ = await person(office, marker.lower())
    requester = {"requester": {"customer_id": customer}} if known else {}
    ticket = (await app.owner.post("tickets", text=f"Account {customer}. {COMPLAINT}", **requester)).json()
    # As a worker marks it. Whether the run has reported any step by then is a matter of timing.
    await app.sql("UPDATE procrastinate_jobs SET status = 'doing' WHERE lock = %s", f"investigate:{ticket['id']}")
    now = await steps.investigate(ticket, Interrupted(steps.investigator.engine, lambda: erase(app, customer)))
    await app.sql("DELETE FROM procrastinate_jobs")
    assert (now["proposal"], now["customer"], await places_of(app, marker)) == (None, None, set())


@contextlib.asynccontextmanager
async def erasure_under_way(office, customer):
    """It has searched, and waits for a ticket's lock until the block ends."""
    held = await office.steps.submit(COMPLAINT, customer)
    async with office.steps.executor.connection() as blocker, blocker.transaction():
        await tickets.lock(blocker, held["id"])
        erasing = asyncio.create_task(erase(office.app, customer))
        await office.app.until(
            "SELECT pid FROM pg_locks WHERE %s = ANY(pg_blocking_pids(pid))", blocker.info.backend_pid
        )
        yield
    await erasing


async def test_a_run_that_finds_them_during_the_erasure_is_erased_too(office):
    customer, _ = await person(office, "tindlo")
    async with erasure_under_way(office, customer), office.steps.investigator.pool.connection() as conn:
        ticket = (await office.app.owner.post("tickets", text=f"Tindlo here. {COMPLAINT}")).json()
        found = Step(step="identify", message="Found them by name.", customer_id=customer)
        await runs.report(conn, await office.steps.run_of(ticket), [found])
    assert (await office.status(ticket), await places_of(office.app, "tindlo")) == ("closed", set())


async def test_a_proposal_that_waited_for_the_erasure_is_refused(office):
    customer, _ = await person(office, "drusk")
    _, other = await office.steps.approved()
    copy = """INSERT INTO proposals (ticket_id, run_id, state, kind, customer_id, summary, reasons, warnings, reply,
                                     uses_account, policy_version, expires_at, asked_at, last_message_id,
                                     actions, targets, bases)
              SELECT ticket_id, run_id, 'void', kind, %s, '', '{}', '{}', '', true, policy_version, now(),
                     asked_at, last_message_id, actions, targets, bases
              FROM proposals WHERE ticket_id = %s"""
    async with office.steps.investigator.pool.connection() as conn:
        async with erasure_under_way(office, customer):
            proposing = asyncio.create_task(conn.execute(copy, (customer, other["id"])))
            await office.app.until("SELECT WHERE pg_blocking_pids(%s) <> '{}'", conn.info.backend_pid)
        with pytest.raises(psycopg.errors.CheckViolation, match="erased customer"):
            await proposing


@pytest.mark.parametrize(
    ("marker", "text"),
    [
        ("grelt", "My account is {other}, and my name is Ana Grelt."),
        ("smurn", "Account {other}. My address is {address}."),
        ("twillo", "Hello."),
    ],
)
async def test_on_a_ticket_where_they_were_only_a_candidate_only_the_mention_goes(office, marker, text):
    app, books = office.app, f"books@{marker[::-1]}.example"
    (customer, address), other = await person(office, marker), await app.customer(*charged_twice())
    for each in (customer, other):
        await contacts.add(app.db, each, "Book Keeper", books)
    text = f"{text.format(other=other, address=address)} {COMPLAINT}"
    requester = {"requester": {"email": books, "verified": True}} if marker == "twillo" else {}
    ticket = await office.steps.investigate((await app.owner.post("tickets", text=text, **requester)).json())
    assert sorted(ticket["identity"]["candidates"]) == sorted([customer, other])

    assert f"only a candidate: #{ticket['number']}" in (await command(office, customer, "--yes")).output
    now = await office.steps.read(ticket)
    assert (now["status"], now["identity"]["candidates"]) == ("needs_identity", [other])
    assert (COMPLAINT in now["text"], await places_of(app, marker)) == (True, set())
    await app.owner.do(ticket, "customer", customer_id=other)
    assert (await office.steps.investigate(ticket))["proposal"]["action"] == "refund"


async def test_a_ticket_that_was_once_about_them_is_found_whatever_its_steps_say(office):
    app = office.app
    customer, _ = await person(office, "brisko")
    ticket = (await app.owner.post("tickets", text=f"Account {customer}. {COMPLAINT}")).json()
    await office.steps.investigate(ticket)
    await app.owner.do(ticket, "customer", customer_id=await app.customer())
    # As if the run had been overtaken before it proposed anything.
    await app.sql("UPDATE proposals SET customer_id = 'bystander' WHERE ticket_id = %s", ticket["id"])
    await app.sql("""UPDATE events SET data = data || '{"message": "Done."}' WHERE ticket_id = %s""", ticket["id"])
    assert [str(each) for each in (await erase(app, customer)).ticket_ids] == [ticket["id"]]


async def test_what_was_kept_of_a_voided_approval_goes(office):
    customer, _ = await person(office, "yandle")
    _, ticket = await office.steps.approved(customer=customer, reply="Sorry, Ana Yandle.")
    await office.steps.ask("Please wait with that.", customer)
    await office.steps.conclude(ticket)
    await office.app.sql(
        "UPDATE proposals SET void_reason = 'yandle' WHERE ticket_id = %s AND state = 'void'", ticket["id"]
    )
    assert {"proposals.kept_reply", "proposals.void_reason"} <= await places_of(office.app, "yandle")
    await erase(office.app, customer)
    assert await places_of(office.app, "yandle") == set()


async def test_an_address_on_two_accounts_stays_with_the_other(office):
    app, books = office.app, "books@agency.example"
    (customer, _), (other, _) = await person(office, "firsto"), await person(office, "secondo")
    held = []
    for each in (customer, other):
        await contacts.add(app.db, each, "Book Keeper", books)
        held.append(await office.work(letter(books, f"Account {each}. {COMPLAINT}")))
    before = await rows_of(app, other, held[1])
    result = await command(office, customer, "--yes")
    assert f"share an address with them, and keep it: {other}" in result.output
    assert ((await office.steps.read(held[0]))["text"], await rows_of(app, other, held[1])) == ("[erased]", before)


async def test_the_command_shows_asks_and_names_nobody_in_the_audit_log(office):
    customer, address = await person(office, "wombex")
    ticket = await office.work(letter(address, COMPLAINT))
    for answer in ("n\n", ""):
        declined = await command(office, customer, input=answer)
        assert (declined.exit_code, await office.status(ticket)) == (1, "awaiting_approval")
    assert f"Ana Wombex, {address}" in declined.output
    assert f"nothing more paid or sent: 1 (#{ticket['number']})" in declined.output

    assert "Erased:" in (await command(office, customer, input="y\n")).output
    assert (await command(office, customer)).output == "There is nothing to erase.\n"
    entries = (await office.app.owner.read("audit", limit=3))["items"]
    assert [(each["actor_id"], each["event"], each["data"]) for each in entries] == [
        ("terminal", "customer.erased", {"customer_id": customer, "tickets": 1}),
        ("terminal", "ticket.erased", {}),
        (
            "system",
            "proposal.voided",
            {"proposal_id": ticket["proposal"]["id"], "cause": "erased", "was_approved": False},
        ),
    ]


async def test_someone_who_is_no_customer_is_erased_by_address(office):
    app, address = office.app, "jo+maps@yarnup.example"
    await contacts.add(app.db, await app.customer(), "Jo Yarnup", address)
    await office.answered(f"Jo Yarnup <{address}>", subject="yarnup")
    lookalike = await office.answered("someone@else.example", subject="mojo+maps@yarnup.example.org")
    assert (await command(office, "--email", address.upper(), "--yes")).exit_code == 0
    assert (await office.steps.read(lookalike))["subject"] == "mojo+maps@yarnup.example.org"
    await app.sql("UPDATE messages SET subject = NULL WHERE ticket_id = %s", lookalike["id"])
    await app.sql("UPDATE letters SET subject = '' WHERE ticket_id = %s", lookalike["id"])
    assert await places_of(app, "yarnup") == set()


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["ines@canary.example"], "the one you mean: bystander (Ines Canary"),
        (["Ines Canary"], "the one you mean: bystander (Ines Canary"),
        (["qq@qq.qq"], "use --email"),
        (["'; DROP TABLE tickets; --\udcff"], "is an id"),
        ([""], "is an id"),
        (["--email", "INES@canary.example"], "address of customer bystander"),
        (["--email", ""], "needs one e-mail address"),
        (["--email", "%"], "needs one e-mail address"),
        (["bystander", "--email", "a@b.example"], "Give either"),
        ([], "Give either"),
    ],
)
async def test_anything_but_an_id_gets_advice(office, arguments, advice):
    error = (await command(office, *arguments, "--yes")).exception
    assert isinstance(error, Refusal)
    assert advice in str(error)


@pytest.mark.e2e
async def test_cached_answers_go_too_and_nothing_is_erased_while_redis_is_away(office):
    customer, _ = await person(office, "cachet")
    with redis_server() as server, server.client() as client:
        settings = Settings.model_construct(redis_url=SecretStr(server.url))
        server.kill()
        with pytest.raises(SetupError, match=r"Nothing was erased\. Redis did not answer"):
            await erase(office.app, customer, settings=settings)
        assert "customers.name" in await places_of(office.app, "cachet")

        server.start()
        for each in (customer, None, "bystander"):
            client.set(key_of(each, "question"), json.dumps({"reply": "Hello"}))
        await erase(office.app, customer, settings=settings)
        assert client.keys() == [key_of("bystander", "question")]
