"""Prints a small database as this checkout's code writes it, for later releases to open.

    cd backend && python -m tests.upgrade.make_dump > tests/upgrade/dumps/RELEASE.sql

Run it in a checkout of the release. The company tries the local ledger, then connects a backend and a mail server,
and at last stops execution. Each customer has one ticket, and an id that says where that ticket stands.
"""

import asyncio
import json
import re
import subprocess
import tempfile
from pathlib import Path

import psycopg

from countersign.cli import wiring
from countersign.company import contacts
from countersign.desk.access.tokens import hash_of
from countersign.postgres.binaries import find_binaries
from countersign.postgres.cluster import private_cluster
from countersign.postgres.system_user import SystemUser
from standins.backend import SECRET
from standins.http import Reply, serving
from tests.builders import POLICY_TEXT, charge
from tests.mail_servers import letter, mail_settings, smtp_server
from tests.service import COMPLAINT, NO_SETTINGS, charged_twice, running, write_company

TRIAL_POLICY = POLICY_TEXT.replace("window_days = 30", "window_days = 36500")
POLICY = f'{TRIAL_POLICY}[executors]\nrefund = "webhook"\n'
KEY = "key-of-an-earlier-release"
LEAD = "lead@lumen.example"
IN_COPY = "accounts@firm.example"
DENIED_BECAUSE = "The second charge is for a second workspace."
QUESTION = "How wide can an exported map be?"

# Comments, psql's commands, and settings that only some versions of Postgres know.
_NOT_PORTABLE = re.compile(
    r"^(--( (Name|Data for|Dumped|PostgreSQL).*)?|\\(un)?restrict .*|SET \w+_timeout = 0;)\n+", re.M
)


async def waiting(app, customer, text=COMPLAINT, charges=None):
    ticket = await app.owner.ask(text, await app.customer(*charges or charged_twice(), id=customer))
    assert ticket["status"] == "awaiting_approval", ticket
    return ticket


async def try_the_local_ledger(app):
    await app.sql("UPDATE api_keys SET token_hash = %s WHERE id = %s", hash_of(KEY), (await app.key("viewer")).id)
    lead = await app.person("lead")
    await app.sql("UPDATE people SET email = %s WHERE id = %s", LEAD, lead.id)
    for customer, text in {
        "refunded-locally": COMPLAINT,
        "credited-locally": "Your maps were down for nine hours (INC-1). Please give us a credit for the outage.",
        "upgraded-locally": "Please upgrade us to the Agency plan.",
    }.items():
        assert (await lead.approve(await waiting(app, customer, text)))["status"] == "executed"

    denied = await waiting(app, "denied")
    (await lead.decide(denied, "deny", note=DENIED_BECAUSE)).raise_for_status()
    assert (await lead.settled(denied))["status"] == "denied"

    await waiting(app, "waiting")
    in_euros = [charge(name, days=days, currency="EUR") for name, days in (("first", 3), ("again", 2))]
    await waiting(app, "waiting-in-euros", charges=in_euros)
    half_signed = await waiting(app, "half-signed", charges=charged_twice("400.00"))
    assert (await lead.approve(half_signed, amount="300.00"))["status"] == "awaiting_approval"

    for customer in ("namesake-1", "namesake-2"):
        await app.customer(*charged_twice(), id=customer, name="Noor Haddad")
    unidentified = await app.owner.ask(f"My name is Noor Haddad. {COMPLAINT}")
    assert (unidentified["status"], len(unidentified["identity"]["candidates"])) == ("needs_identity", 2)


def answer_as_the_backend(request):
    """It turns one customer's refund away, and pays another's without answering."""
    action = json.loads(request.body)["data"]
    replies = {"refunded": Reply(200, {"id": action["id"], "status": "done", "reference": "op-1"}), "unconfirmed": None}
    return replies.get(action.get("customer_id"), Reply(404))


async def connect(app, smtp):
    change = await app.owner.read("policy/change")
    (await app.owner.post("policy/decision", digest=change["digest"], decision="accept")).raise_for_status()
    (await app.owner.post("modes", review=False)).raise_for_status()

    for customer, state in (("mailed", "state = 'sent'"), ("mail-queued", "state = 'queued' AND attempts > 0")):
        address = (await app.owner.read(f"customers/{await app.customer(id=customer)}"))["email"]
        headers = {}
        if customer == "mail-queued":
            await contacts.add(app.db, customer, "Kit Moran", IN_COPY)
            smtp.refusals, headers = dict.fromkeys((address, IN_COPY), "451 Try again later"), {"Cc": IN_COPY}
        posted = await app.owner.http.post("/api/v1/tickets/email", content=letter(address, QUESTION, **headers))
        await app.until(f"SELECT FROM outbox WHERE ticket_id = %s AND {state}", posted.json()["id"])

    assert (await app.owner.approve(await waiting(app, "refunded")))["status"] == "executed"
    task = await waiting(app, "task", "Please suspend my account for now.")
    assert (await app.owner.approve(task))["status"] == "awaiting_task"
    for customer, state in (("sent", "harmless_attempts > 0"), ("unconfirmed", "state = 'unknown'")):
        (await app.owner.decide(await waiting(app, customer))).raise_for_status()
        await app.until(f"SELECT FROM actions WHERE customer_id = %s AND {state}", customer)

    (await app.owner.post("execution", stopped=True)).raise_for_status()
    (await app.owner.decide(await waiting(app, "held"))).raise_for_status()
    await app.until("SELECT FROM actions WHERE held_for = 'stopped'")
    await app.until("SELECT WHERE NOT EXISTS (SELECT FROM procrastinate_jobs)")


async def fill(conninfo, folder):
    async with running(conninfo, write_company(folder, TRIAL_POLICY), wiring.Engines.load(NO_SETTINGS)) as app:
        await try_the_local_ledger(app)
    async with smtp_server() as smtp:
        with serving(answer_as_the_backend) as url:
            settings = mail_settings(smtp=smtp, executor_url=url, executor_secret=SECRET)
            async with running(conninfo, write_company(folder, POLICY), wiring.Engines.load(settings), settings) as app:
                await connect(app, smtp)


def free_from_the_clock(conninfo):
    """On any machine, all of it happened long ago and nothing has expired. The audit log's times are in its hashes."""
    with psycopg.connect(conninfo, options="-c search_path=countersign", autocommit=True) as conn:
        times = conn.execute(
            """SELECT table_name, column_name
               FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
               WHERE table_schema = 'countersign' AND table_type = 'BASE TABLE' AND table_name <> 'audit'
                 AND data_type = 'timestamp with time zone' AND is_generated = 'NEVER'"""
        )
        for table, column in times.fetchall():
            conn.execute(f"ALTER TABLE {table} DISABLE TRIGGER USER")
            conn.execute(f"UPDATE {table} SET {column} = {column} - interval '3650 days'")
            conn.execute(f"ALTER TABLE {table} ENABLE TRIGGER USER")
        conn.execute("UPDATE proposals SET expires_at = '2100-01-01'")
        conn.execute("DELETE FROM tallies; INSERT INTO tallies SELECT * FROM true_tallies")


def main():
    with tempfile.TemporaryDirectory() as home, private_cluster(Path(home), durable=False) as conninfo:
        asyncio.run(fill(conninfo, Path(home) / "company"))
        free_from_the_clock(conninfo)
        pg_dump = find_binaries(SystemUser.for_new_cluster(), None) / "pg_dump"
        options = ["--rows-per-insert=500", "--no-owner", "--no-privileges", "--no-comments"]
        options += ["--no-unlogged-table-data"]
        options += [f"--exclude-table-data=countersign.{table}" for table in ("role_passwords", "sessions")]
        print(_NOT_PORTABLE.sub("", subprocess.check_output([pg_dump, *options, conninfo], text=True)).strip())


if __name__ == "__main__":
    main()
