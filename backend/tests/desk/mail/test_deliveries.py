"""Attempts, and what becomes of a reply for each recipient."""

import asyncio
import contextlib
import uuid
from dataclasses import replace

import psycopg
import pytest

from countersign.desk import connections
from countersign.desk.channels import attempts, routes
from countersign.desk.channels.protocol import Outcome, Outlet
from countersign.desk.mail.channel import MailChannel
from countersign.jobs.channels import running_channels
from tests.desk.mail.test_sending import QUESTION, due_now, report
from tests.mail_servers import letter, mail_settings
from tests.service import COMPLAINT, refusal
from tests.token_server import token_server


@pytest.fixture(autouse=True)
async def _nothing_left_over(office):
    await office.app.sql("UPDATE deliveries SET state = 'dismissed' WHERE state = 'queued'")


async def lease_runs_out(office):
    await office.app.sql("UPDATE deliveries SET leased_until = now() WHERE leased_until IS NOT NULL")


async def states(office, ticket):
    (delivery,) = await office.deliveries(ticket)
    return [delivery["state"], *(copy["state"] for copy in delivery["copies"])]


async def with_a_copy(office):
    (customer, holder), contact = await office.customer(), office.stranger()
    await office.app.sql("INSERT INTO contacts VALUES (%s, 'Bookkeeper', %s)", customer, contact)
    return await office.work(letter(holder, COMPLAINT, Cc=f"{contact}, {office.stranger()}")), holder, contact


async def test_a_slow_server_is_waited_for_outside_any_transaction_and_holds_up_nobody_else(office):
    ticket = await office.answered(slow := office.stranger())
    office.smtp.stalls[slow] = answer = asyncio.Event()
    async with running_channels(office.steps.executor, mail_settings(smtp=office.smtp)):
        await office.smtp.wait_for(slow)
        (delivery,) = await office.deliveries(ticket)
        assert (delivery["state"], delivery["attempts"]) == ("queued", 1)
        await office.app.sql("SELECT FROM deliveries WHERE id = %s FOR UPDATE NOWAIT", delivery["id"])
        assert refusal(await office.app.owner.post(f"mail/deliveries/{delivery['id']}/retry")) == (409, "being_sent")
        await office.answered(other := office.stranger())
        await office.smtp.wait_for(other)
        assert await states(office, ticket) == ["queued"]
        answer.set()
    assert (await states(office, ticket), len(office.smtp.to(slow))) == (["sent"], 1)


@pytest.mark.parametrize("end", ["hang-up", "time-out", "crash"])
async def test_a_reply_that_may_have_arrived_waits_for_a_person(office, end):
    ticket = await office.answered(sender := office.stranger())
    answer = asyncio.Event()
    if end == "hang-up":
        office.smtp.hang_up_on.add(sender)
    else:
        office.smtp.stalls[sender] = answer
    worker = asyncio.create_task(office.flush(smtp=replace(office.account.smtp, timeout=2)))
    if end == "crash":
        await office.smtp.wait_for(sender)
        worker.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await worker
    answer.set()
    office.smtp.hang_up_on.clear()
    await lease_runs_out(office)
    await due_now(office)
    await office.flush()
    (delivery,) = await office.deliveries(ticket)
    assert (delivery["state"], await office.status(ticket)) == ("held", "needs_attention")
    assert "may have arrived" in delivery["problem"]
    assert len(office.smtp.to(sender)) == 1

    await office.app.owner.post(f"mail/deliveries/{delivery['id']}/retry")
    await office.flush()
    first, second = office.smtp.to(sender)
    assert first.raw == second.raw


async def test_an_attempt_that_froze_before_the_hand_over_is_made_again_and_sends_nothing_when_it_wakes(office):
    ticket = await office.answered(sender := office.stranger())
    frozen = await office.begin(channel := MailChannel(office.account))
    assert await office.begin(channel) is None
    await lease_runs_out(office)
    await office.flush()
    await attempts.carry_out(office.steps.executor, channel, frozen)
    assert (await states(office, ticket), len(office.smtp.to(sender))) == (["sent"], 1)


async def test_an_answer_that_comes_after_the_lease_still_counts(office):
    ticket = await office.answered(sender := office.stranger())
    office.smtp.stalls[sender] = answer = asyncio.Event()
    late = asyncio.create_task(office.flush())
    await office.smtp.wait_for(sender)
    await lease_runs_out(office)
    await office.flush()
    answer.set()
    await late
    assert (await states(office, ticket), len(office.smtp.to(sender))) == (["sent"], 1)


async def test_the_approver_is_told_who_is_in_copy(office):
    ticket, holder, contact = await with_a_copy(office)
    assert (await office.app.owner.read(f"tickets/{ticket['id']}/evidence"))["copies"] == [contact]
    await office.carry_out(ticket)
    await office.flush()
    assert office.smtp.to(holder)[0].recipients == [holder, contact]


@pytest.mark.parametrize(("answer", "state"), [("550 Gone", "failed"), ("451 Greylisted", "queued")])
async def test_a_refused_copy_is_kept_apart_and_sent_again_alone(office, answer, state):
    ticket, holder, contact = await with_a_copy(office)
    await office.carry_out(ticket)
    office.smtp.refusals[contact] = answer
    await office.flush()
    assert (await states(office, ticket), await office.status(ticket)) == (["sent", state], "executed")
    (copy,) = (await office.deliveries(ticket))[0]["copies"]
    assert answer.split()[1] in copy["problem"]

    del office.smtp.refusals[contact]
    if state == "failed":
        (await office.app.owner.post(f"mail/deliveries/{copy['id']}/retry")).raise_for_status()
    await due_now(office)
    await office.flush()
    (first,), (second,) = office.smtp.to(holder), office.smtp.to(contact)
    assert (first.recipients, second.recipients, first.raw) == ([holder], [contact], second.raw)
    assert await states(office, ticket) == ["sent", "sent"]


async def test_copies_wait_for_a_refused_addressee(office):
    ticket, holder, contact = await with_a_copy(office)
    await office.carry_out(ticket)
    office.smtp.refusals[holder] = "550 Gone"
    await office.flush()
    await due_now(office)
    await office.flush()
    (delivery,) = await office.deliveries(ticket)
    assert (delivery["state"], office.smtp.to(contact)) == ("failed", [])
    alone = await office.app.owner.post(f"mail/deliveries/{delivery['copies'][0]['id']}/retry")
    assert refusal(alone) == (409, "addressee_first")
    del office.smtp.refusals[holder]
    await office.app.owner.post(f"mail/deliveries/{delivery['id']}/retry")
    await office.flush()
    assert [mail.recipients for mail in office.smtp.to(contact)] == [[holder, contact]]


def plain_bounce(about, words, header=""):
    return (
        f"Return-Path: <>\r\nFrom: MAILER-DAEMON@mx.example\r\nTo: support@lumen.example\r\n{header}"
        f"Message-ID: <{uuid.uuid4()}@mx.example>\r\n"
        f"Subject: failure notice\r\n\r\n{words}\r\n\r\n--- Below is a copy.\r\n\r\n{about.raw.decode()}"
    ).encode()


@pytest.mark.parametrize(
    "bounce",
    [
        lambda mail, address: report(mail, "failed", address.upper()),
        lambda mail, address: plain_bounce(mail, "It failed.", f"X-Failed-Recipients: {address}\r\n"),
        lambda mail, address: plain_bounce(mail, f"<{address}>:\r\nNo mailbox here by that name."),
    ],
    ids=["report", "header", "words"],
)
async def test_a_bounce_counts_only_for_whom_it_names(office, bounce):
    ticket, holder, contact = await with_a_copy(office)
    await office.carry_out(ticket)
    await office.flush()
    (mail,) = office.smtp.to(holder)
    await office.post(bounce(mail, contact))
    assert (await states(office, ticket), await office.status(ticket)) == (["sent", "bounced"], "executed")
    await office.post(bounce(mail, holder))
    assert (await states(office, ticket), await office.status(ticket)) == (["bounced"] * 2, "needs_attention")


async def test_a_bounce_that_names_nobody_goes_to_a_person_and_the_copy_is_not_repeated(office):
    ticket, holder, contact = await with_a_copy(office)
    await office.carry_out(ticket)
    await office.flush()
    await office.post(report(office.smtp.to(holder)[0], "failed", office.stranger()))
    (delivery,) = await office.deliveries(ticket)
    assert (await states(office, ticket), await office.status(ticket)) == (["bounced", "sent"], "needs_attention")
    await office.app.owner.post(f"mail/deliveries/{delivery['id']}/retry")
    await office.flush()
    assert (len(office.smtp.to(holder)), len(office.smtp.to(contact))) == (2, 1)


async def test_a_reply_keeps_its_address_when_the_ticket_gets_another_customer(office):
    (first, holder), (second, _) = await office.customer(), await office.customer()
    ticket = await office.work(letter(office.stranger(), f"{COMPLAINT} My customer id is {first}."))
    await office.app.owner.do(ticket, "take")
    await office.app.owner.do(ticket, "replies", text="We are looking.", to="account_holder")
    await office.app.owner.do(ticket, "customer", customer_id=second)
    await office.steps.investigate(ticket)
    evidence = await office.app.owner.read(f"tickets/{ticket['id']}/evidence")
    assert evidence["customer"]["id"] == second
    assert [each["address"] for each in evidence["messages"] if each["recipient"] == "account_holder"] == [holder]


async def test_an_unverified_holder_is_mailed_the_reply_and_no_acknowledgement(office):
    _, holder = await office.customer()
    done = await office.carry_out(ticket := await office.work(letter(holder, COMPLAINT, verified=False)))
    await office.flush()
    assert await office.app.sql("SELECT FROM messages WHERE ticket_id = %s AND acknowledges", ticket["id"])
    assert [mail.text for mail in office.smtp.to(holder)] == [done["reply"]["text"]]


class Pigeons:
    name, outlet = "pigeons", Outlet("loft", writes_first=False)

    def __init__(self):
        self.carried = []

    async def deliver(self, pool, reply, hand_over):
        await hand_over("ring-7")
        self.carried.append((reply.address, reply.text))
        return dict.fromkeys(reply.due, Outcome("sent"))


async def test_another_channel_needs_no_sql_and_starts_in_review_mode(office):
    pigeons, writer = Pigeons(), office.stranger()
    posted = await office.app.owner.post("tickets", text=QUESTION, requester={"email": writer})
    ticket = posted.json()
    await office.app.sql("UPDATE modes SET review = NULL")
    await office.app.sql("DELETE FROM connections")
    try:
        assert not (await office.app.owner.read("modes"))["review"]
        async with office.steps.executor.connection() as conn:
            await routes.open_outlet(conn, pigeons.name, pigeons.outlet)
            await routes.keep_return_address(conn, ticket["id"], pigeons.name, writer, others=(), automatic=False)
        assert (await office.app.owner.read("modes"))["review"]
        await office.app.owner.do(ticket, "take")
        await office.app.owner.do(ticket, "replies", text="Coo.")
        await attempts.carry_out(office.steps.executor, pigeons, await office.begin(pigeons))
        assert (pigeons.carried, await states(office, ticket)) == ([(writer, "Coo.")], ["sent"])
    finally:
        await office.app.sql("DELETE FROM connections")
        await connections.connect(office.app.db, "smtp")
        await office.app.sql("UPDATE modes SET review = false")


async def test_a_renewed_refresh_token_outlives_a_restart_and_a_newly_configured_one_wins(office):
    async with token_server("access") as oauth:
        for start, configured in enumerate(["given", "given", "given", "given anew"]):
            oauth.answer["refresh_token"] = f"renewed-{start}"
            settings = mail_settings(**oauth.settings, mail_oauth_refresh_token=configured)
            await MailChannel.of(settings, office.steps.executor).account.tokens.current()
    assert [form["refresh_token"] for form in oauth.forms] == ["given", "renewed-0", "renewed-1", "given anew"]


@pytest.mark.parametrize("role", ["api", "investigator", "query"])
async def test_only_the_executor_reads_a_refresh_token(office, role):
    async with await psycopg.AsyncConnection.connect(getattr(office.app.roles, role)) as conn:
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            await conn.execute("SELECT FROM countersign.mail_tokens")
