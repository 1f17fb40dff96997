"""Today's code opens each dump that `make_dump.py` has made. Never edit a dump: it stands for somebody's database."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

import psycopg
import pytest

from countersign.cli import wiring
from countersign.company.accounts import read_facts
from countersign.company.handbook import in_force
from countersign.guard.sql import ALL_VIEWS
from countersign.jobs.upkeep import prune_checkpoints
from countersign.oversight import audit_chain
from countersign.postgres.migrate import applied_versions, migration_files
from countersign.postgres.pools import open_pool
from countersign.telemetry import metrics
from standins.backend import SECRET, Backend
from standins.http import serving
from tests.erased import erase, places_of
from tests.mail_servers import SmtpServer, mail_settings, smtp_server
from tests.service import COMPLAINT, PASSWORD, Client, Service, running, write_company
from tests.subscribers import rows_about_subscriptions, subscribe
from tests.upgrade.make_dump import DENIED_BECAUSE, IN_COPY, KEY, LEAD, POLICY

DUMPS = sorted((Path(__file__).parent / "dumps").glob("*.sql"))


@dataclass(frozen=True)
class Upgraded:
    app: Service
    backend: Backend
    smtp: SmtpServer
    lead: Client
    found: dict  # By its customer's id, each ticket as it was before execution was started.
    audit_head: object
    dump: str

    async def reaches(self, customer, status):
        return await eventually(lambda: self.lead.settled(self.found[customer]), lambda now: now["status"] == status)

    def paid(self, customer):
        return [(a["amount"], a["charge_id"]) for a in self.backend.done.values() if a["customer_id"] == customer]

    async def is_refunded_once(self, customer, amount="40.00"):
        assert f"we refunded {amount} USD" in (await self.reaches(customer, "executed"))["reply"]["text"]
        assert self.paid(customer) == [(amount, f"{customer}-again")]
        assert await self.lead.given(customer) == [("refund", amount, f"{customer}-again")]

    async def action(self, customer):
        (only,) = (await self.lead.evidence(self.found[customer]))["history"]
        return only["action"]

    async def address(self, customer):
        return (await self.lead.read(f"customers/{customer}"))["email"]

    async def deliveries(self, customer):
        return (await self.lead.read(f"tickets/{self.found[customer]['id']}/mail"))["deliveries"]


async def eventually(read, is_right):
    for _ in range(300):
        if is_right(value := await read()):
            return value
        await asyncio.sleep(0.1)
    raise AssertionError(f"It stayed at {value}")


async def signed_in(app):
    http = await app.http()
    (await http.post("/auth/sign-in", json={"email": LEAD, "password": PASSWORD})).raise_for_status()
    http.headers["X-CSRF-Token"] = (await http.get("/api/v1/session")).json()["csrf_token"]
    return Client(http)


def passes(step):
    (family,) = metrics.STEP_SECONDS.collect()
    return sum(each.value for each in family.samples if each.name.endswith("_count") and each.labels["step"] == step)


@pytest.fixture(scope="module", params=DUMPS, ids=lambda dump: dump.stem)
async def old(request, new_database, engines, tmp_path_factory):
    conninfo, folder, backend = new_database(), write_company(tmp_path_factory.mktemp("company"), POLICY), Backend()
    with psycopg.connect(conninfo) as conn:
        conn.execute(request.param.read_bytes())

    async with smtp_server() as smtp:
        with serving(backend.answer) as url:
            settings = mail_settings(smtp=smtp, executor_url=url, executor_secret=SECRET)
            async with running(conninfo, folder, engines, settings, local_ledger=False) as app:
                async with open_pool(app.roles.executor, size=1) as executor:
                    await prune_checkpoints(executor)
                tickets = (await Client(await app.http(KEY)).read("tickets"))["items"]
                found = {ticket["customer"] and ticket["customer"]["id"]: ticket for ticket in tickets}
                head = (await audit_chain.verify(app.db)).head
                assert backend.done == {}
                (await app.owner.post("execution", stopped=False)).raise_for_status()
                yield Upgraded(app, backend, smtp, await signed_in(app), found, head, request.param.read_text())


async def test_every_ticket_is_where_it_was_left(old):
    assert await applied_versions(old.app.db) == migration_files().keys()
    assert {customer: (ticket["status"], ticket["delay"]) for customer, ticket in old.found.items()} == {
        **dict.fromkeys(("refunded-locally", "credited-locally", "upgraded-locally", "refunded"), ("executed", None)),
        **dict.fromkeys(("waiting", "waiting-in-euros", "half-signed"), ("awaiting_approval", None)),
        **dict.fromkeys(("mailed", "mail-queued"), ("resolved", None)),
        "denied": ("denied", None),
        "task": ("awaiting_task", None),
        "held": ("executing", "held"),
        "sent": ("executing", None),
        "unconfirmed": ("executing", "unconfirmed"),
        None: ("needs_identity", None),
    }


@pytest.mark.parametrize("customer", ["held", "sent", "unconfirmed"])
async def test_an_action_that_was_under_way_is_finished_under_its_own_id(old, customer):
    await old.is_refunded_once(customer)
    (action_id,) = [each["id"] for each in old.backend.done.values() if each["customer_id"] == customer]
    assert action_id in old.dump


async def test_every_stored_version_opens_in_the_history(old):
    listed = (await old.app.owner.read("policy/versions"))["items"]
    assert len(listed) == len(await old.app.sql("SELECT FROM policy_versions"))
    for each in listed:
        version = await old.app.owner.read(f"policy/versions/{each['version']}")
        assert (version["problem"], [file["path"] for file in version["files"]]) == (None, each["paths"])


async def test_a_waiting_refund_resumes_its_run(old):
    started, resumed = passes("intake"), passes("execute")
    await old.lead.approve(old.found["waiting"])
    await old.is_refunded_once("waiting")
    # The rows alone would finish it too, but without the graph.
    assert (passes("intake"), passes("execute") > resumed) == (started, True)


async def test_a_first_signature_and_its_edit_still_count(old):
    assert (await old.lead.decide(old.found["half-signed"])).status_code == 403
    await (await old.app.person("admin")).approve(old.found["half-signed"])
    await old.is_refunded_once("half-signed", "300.00")


async def test_a_task_can_be_marked_done(old):
    (task,) = [each for each in await old.lead.read("open-actions") if each["waits_for"] == "task"]
    (await old.lead.post(f"actions/{task['id']}/settlement", done=True)).raise_for_status()
    assert "suspended" in (await old.reaches("task", "executed"))["reply"]["text"]
    assert (await old.lead.read("customers/task"))["status"] == "suspended"


async def test_an_unidentified_ticket_goes_on_with_the_customer_who_is_picked(old):
    assert sorted(old.found[None]["identity"]["candidates"]) == ["namesake-1", "namesake-2"]
    await old.lead.do(old.found[None], "customer", customer_id="namesake-2")
    assert (await old.lead.approve(await old.reaches(None, "awaiting_approval")))["status"] == "executed"
    assert (old.paid("namesake-1"), old.paid("namesake-2")) == ([], [("40.00", "namesake-2-again")])


@pytest.mark.parametrize("customer", ["refunded", "refunded-locally"])
async def test_what_was_refunded_is_not_offered_again(old, customer):
    assert await old.lead.given(customer) == [("refund", "40.00", f"{customer}-again")]
    again = await old.app.owner.ask(COMPLAINT, customer)
    assert again["proposal"]["action"] != "refund"
    (row,) = [row for row in (await old.lead.read(f"customers/{customer}"))["billing"] if row["kind"] == "refund"]
    assert row["paid_nobody"] == (customer == "refunded-locally")
    assert old.paid(customer) == []


async def test_a_plan_change_can_be_reverted(old):
    ticket = old.found["upgraded-locally"]
    assert (await old.lead.read("customers/upgraded-locally"))["plan"] == "agency"
    action = await old.action("upgraded-locally")
    back = await old.lead.do(ticket, f"actions/{action['id']}/revert")
    assert (back["proposal"]["action"], back["proposal"]["plan"]) == ("tier_change", "studio")


async def test_an_outage_is_not_credited_again(old):
    assert await old.lead.given("credited-locally") == [("credit", "20.00", None)]
    again = await old.app.owner.ask(old.found["credited-locally"]["text"], "credited-locally")
    assert again["proposal"]["action"] != "credit"


async def test_a_denial_warns_whoever_is_asked_again(old):
    again = await old.app.owner.ask(COMPLAINT, "denied")
    assert any(DENIED_BECAUSE in warning for warning in again["proposal"]["warnings"])


async def test_a_refund_in_a_currency_with_no_rate_is_not_paid_and_not_lost(old):
    refused = await old.lead.decide(old.found["waiting-in-euros"])
    assert (refused.status_code >= 400, "rate" in refused.json()["detail"]) == (True, True)
    ticket = await old.lead.settled(old.found["waiting-in-euros"])
    assert (ticket["status"], ticket["proposal"]["amount"], ticket["reply"]["sent"]) == (
        "awaiting_approval",
        "40.00",
        False,
    )
    assert old.paid("waiting-in-euros") == []


async def test_queued_mail_goes_once_with_its_copy_and_sent_mail_does_not_go_again(old):
    await eventually(lambda: old.deliveries("mail-queued"), lambda all: {each["state"] for each in all} == {"sent"})
    address = await old.address("mail-queued")
    (mail,) = old.smtp.to(address)
    assert (mail.recipients, mail.message["Cc"], "8,000 pixels" in mail.text) == ([address, IN_COPY], IN_COPY, True)
    assert [each["state"] for each in await old.deliveries("mailed")] == ["sent"]
    assert old.smtp.to(await old.address("mailed")) == []


async def test_old_steps_name_the_customer_whom_they_found(old):
    for customer, ticket in old.found.items():
        steps = (await old.lead.evidence(ticket))["steps"]
        assert next(step["customer_id"] for step in steps if step["step"] == "identify") == customer


async def test_every_account_opens_with_no_subscriptions_and_can_then_be_given_some(old, engines):
    policy = (await in_force(old.app.db)).handbook.policy
    assert not any((await rows_about_subscriptions(old.app)).values())
    for row in await old.app.sql("SELECT id FROM customers"):
        facts = await read_facts(old.app.db, row["id"], policy)
        assert (facts.lists_subscriptions, facts.standing.subscriptions, facts.account.invoices) == (False, (), ())
        assert not any(entry.invoice_id or entry.part for entry in facts.account.entries)
        assert not any(incident.only_for for incident in facts.incidents)
        assert (await old.lead.read(f"customers/{row['id']}"))["id"] == row["id"]
    assert await old.app.sql("SELECT FROM contacts WHERE role <> 'billing'") == []

    await subscribe(old.app, customer := await old.app.customer(), "heron")
    async with wiring.open_investigator(old.app.roles, engines) as investigator:
        for view, columns in ALL_VIEWS.items():
            found = await investigator.queries.run(f"SELECT * FROM {view}", customer)
            assert (found.columns, bool(found.rows)) == (columns, view != "tickets")
    await erase(old.app, customer)
    assert await places_of(old.app, "heron") == set()


async def test_the_audit_chain_goes_on_from_where_it_was(old):
    chain = await audit_chain.verify(old.app.db, old.audit_head)
    assert (chain.intact, chain.entries > 30) == (True, True)
