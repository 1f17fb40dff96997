"""Against a real Dovecot."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import psycopg
import pytest

from countersign.desk.mail import cursors, polling, receiving
from countersign.evals.preflight.channels import check_channels
from countersign.integrations.mail.account import Account
from countersign.integrations.mail.imap import Mailbox, open_mailbox
from countersign.integrations.mail.servers import MailTrouble
from countersign.jobs.channels import running_channels
from standins.dovecot import PASSWORD, SUPPORT, Dovecot, dovecot
from tests.mail_servers import letter, mail_settings
from tests.service import COMPLAINT
from tests.token_server import token_server

pytestmark = pytest.mark.e2e


@pytest.fixture(scope="module")
def imap():
    with dovecot() as server:
        yield server


@dataclass(frozen=True)
class Box:
    office: object
    server: Dovecot
    sender: str

    async def poll(self, **settings):
        account = Account.of(mail_settings(self.server, **settings))
        async with self.office.steps.executor.connection() as conn, open_mailbox(account.imap, None) as mailbox:
            return bool(await polling.poll(conn, account, account.imap, mailbox))

    def deliver(self, text, ago=None, **fields):
        at = datetime.now(UTC) - ago if ago else None
        self.server.deliver(letter(self.sender, text, **{"Date": format_datetime(at)} if at else {}, **fields), at=at)

    async def texts(self):
        rows = await self.office.app.sql(
            "SELECT body FROM messages WHERE requester_email = %s ORDER BY id", self.sender
        )
        return [row["body"] for row in rows]

    async def started(self, ago):
        """Dovecot keeps times in whole seconds, so a test that compares them moves the start back."""
        await self.poll()
        await self.office.app.sql(
            "UPDATE mail_cursors SET started_at = now() - %s WHERE mailbox = %s", ago, self.server.user
        )

    async def waiting_refund(self):
        _, address = await self.office.customer()
        await self.poll()
        self.server.deliver(raw := letter(address, COMPLAINT))
        await self.poll()
        (ticket,) = await self.office.app.sql("SELECT ticket_id AS id FROM letters WHERE sender = %s", address)
        return address, raw, await self.office.steps.investigate(ticket)


@pytest.fixture
def box(office, imap):
    return Box(office, imap.new_mailbox(), office.stranger())


async def test_it_starts_from_now_reads_each_message_once_and_marks_none_as_read(box):
    box.deliver("Backlog.")
    await box.poll()
    await box.poll()
    assert await box.texts() == []
    box.deliver("First.")
    box.deliver("Second.")
    await asyncio.gather(box.poll(), box.poll(), box.poll())
    await box.poll()
    assert (await box.texts(), box.server.unread()) == (["First.", "Second."], 3)


async def test_one_worker_reads_at_a_time(box, office):
    await office.app.sql("SELECT pg_advisory_lock(11, 0)")
    assert not await box.poll()
    await office.app.sql("SELECT pg_advisory_unlock(11, 0)")
    assert await box.poll()


async def test_the_cursor_and_the_ticket_commit_together(box, monkeypatch):
    async def database_goes_away(*_):
        raise psycopg.OperationalError

    await box.poll()
    box.deliver("Kept.")
    with monkeypatch.context() as patch:
        patch.setattr(cursors, "advance", database_goes_away)
        with pytest.raises(psycopg.OperationalError):
            await box.poll()
    assert await box.texts() == []
    await box.poll()
    assert await box.texts() == ["Kept."]


@pytest.mark.parametrize("restamp", [False, True], ids=["restored", "migrated"])
async def test_new_uids_lose_no_mail_and_wake_no_backlog(box, office, restamp):
    async def uidvalidity():
        query = "SELECT uidvalidity FROM mail_cursors WHERE mailbox = %s AND folder = 'INBOX'"
        return await office.app.sql(query, box.server.user)

    box.deliver("Backlog.", ago=timedelta(hours=2))
    await box.started(ago=timedelta(hours=1))
    box.deliver("Seen.")
    await box.poll()
    before = await uidvalidity()
    box.deliver("Came in the gap.")
    box.server.renumber(restamp=restamp)
    await box.poll()
    box.deliver("After.")
    await box.poll()
    assert await uidvalidity() != before
    assert await box.texts() == ["Seen.", "Came in the gap.", "After."]


async def test_after_a_migration_a_message_of_unknown_age_is_left_to_staff(box, office):
    box.deliver("Backlog.", ago=timedelta(days=9))
    await box.started(ago=timedelta(days=7))
    before = await office.set_aside()
    box.deliver("From a slow server, or erased since.", ago=timedelta(days=3))
    box.server.renumber(restamp=True)
    await box.poll()
    assert (await box.texts(), len(await office.set_aside())) == ([], len(before) + 1)


async def test_a_restart_catches_up_and_a_new_connection_starts_from_now(box, office):
    for text, disconnected in [("Backlog.", False), ("While stopped.", False), ("While disconnected.", True)]:
        box.deliver(text)
        if disconnected:
            await office.app.sql("DELETE FROM connections WHERE name = 'imap'")
        async with running_channels(office.steps.executor, mail_settings(box.server)):
            pass
        await box.poll()
    assert await box.texts() == ["While stopped."]


async def test_what_cannot_be_read_is_set_aside_and_blocks_nothing(box, office, monkeypatch):
    async def receive_or_fail(conn, caller, arrival):
        if arrival.letter.text == "Poison.":
            async with conn.transaction():
                await conn.execute("SELECT 1 / 0")
        return await receive(conn, caller, arrival)

    receive, before = receiving.receive, await office.set_aside()
    monkeypatch.setattr(receiving, "receive", receive_or_fail)
    monkeypatch.setattr(polling, "MAX_MESSAGE_BYTES", 5000)
    await box.poll()
    box.server.deliver(b"Subject: from nobody\r\n\r\nHello\r\n")
    box.deliver("Too large.\n" * 1000)
    box.deliver("Poison.")
    box.deliver("Fine.")
    await box.poll()
    kept = [each for each in await office.set_aside() if each not in before]
    assert ([each["whole"] for each in kept], await box.texts()) == ([True, False, True], ["Fine."])
    assert box.sender in (await office.app.owner.get(f"mail/set-aside/{kept[1]['id']}")).text


async def test_a_message_that_the_server_keeps_refusing_is_passed_over(box, office, monkeypatch):
    async def refuse_the_first(self, uid, **options):
        if uid == 1:
            raise MailTrouble("Refused.")
        return await content(self, uid, **options)

    content, before = Mailbox.content, await office.set_aside()
    monkeypatch.setattr(Mailbox, "content", refuse_the_first)
    await box.poll()
    box.deliver("Corrupt.")
    box.deliver("Fine.")
    for _ in range(polling.MAX_FETCH_FAILURES - 1):
        with pytest.raises(MailTrouble):
            await box.poll()
    await box.poll()
    assert (await box.texts(), len(await office.set_aside())) == (["Fine."], len(before) + 1)


async def test_a_colleagues_reply_voids_our_draft_and_is_not_sent_again(box, office):
    address, raw, ticket = await box.waiting_refund()
    box.server.deliver(letter(SUPPORT, "I have refunded it.", to=address, answering=raw), box.server.sent)
    await box.poll()
    assert (await office.app.owner.decide(ticket)).status_code == 409
    assert (await office.kinds(ticket), await office.deliveries(ticket)) == (["inbound", "reply"], [])


async def test_a_forward_or_an_absence_notice_in_the_sent_folder_voids_nothing(box, office):
    address, raw, ticket = await box.waiting_refund()
    box.server.deliver(letter(SUPPORT, "Can you look?", to="mira@lumen.example", answering=raw), box.server.sent)
    away = letter(SUPPORT, "We are closed.", to=address, answering=raw, Auto_Submitted="auto-replied")
    box.server.deliver(away, box.server.sent)
    await box.poll()
    assert await office.steps.read(ticket) == ticket


async def test_our_own_mail_in_the_sent_folder_is_no_colleagues(box, office):
    address, _, ticket = await box.waiting_refund()
    await office.app.owner.do(ticket, "take")
    await office.app.owner.do(ticket, "replies", text="Written in the console.")
    await office.flush()
    (mail,) = office.smtp.to(address)
    box.server.deliver(mail.raw.replace(b"Message-ID: <", b"Message-ID: <rewritten."), box.server.sent)
    await box.poll()
    assert await office.kinds(ticket) == ["inbound", "reply"]


async def test_a_reply_that_the_customer_has_overtaken_voids_nothing(box, office):
    address, raw, ticket = await box.waiting_refund()
    reply = letter(SUPPORT, "Which month?", to=address, answering=raw)
    box.server.deliver(reply, box.server.sent, at=datetime.now(UTC) - timedelta(minutes=1))
    box.server.deliver(letter(address, "This month.", answering=reply))
    await box.poll()
    assert (await office.kinds(ticket), await office.status(ticket)) == (["inbound", "inbound", "attached"], "queued")


async def test_a_missing_sent_folder_is_reported_and_the_inbox_is_still_read(box):
    await box.poll()
    box.deliver("Read.")
    with pytest.raises(MailTrouble, match="Nowhere"):
        await box.poll(imap_sent_folder="Nowhere")
    assert await box.texts() == ["Read."]


async def test_the_worker_reads_what_comes_once_it_has_started_and_sends_the_reply(box, office):
    box.deliver("Backlog.")
    async with running_channels(office.steps.executor, mail_settings(box.server, office.smtp)):
        assert len(await office.app.sql("SELECT FROM connections")) == 2
        box.deliver("How wide can an exported map be?")
        (ticket,) = await office.app.until("SELECT ticket_id AS id FROM letters WHERE sender = %s", box.sender)
        await office.steps.investigate(ticket)
        (mail,) = await office.smtp.wait_for(box.sender)
    assert "8,000 pixels" in mail.text
    assert [each["state"] for each in await office.deliveries(ticket)] == ["sent"]


async def test_two_workers_and_a_restart_give_each_message_one_ticket_and_one_reply(box, office):
    pool, settings = office.steps.executor, mail_settings(box.server, office.smtp)
    has_come = "SELECT FROM letters WHERE sender = %s HAVING count(*) >= %s"
    async with running_channels(pool, settings), running_channels(pool, settings):
        for _ in range(3):
            box.deliver("How wide can an exported map be?")
        await office.app.until(has_come, box.sender, 1)
    box.deliver("How wide can an exported map be?")
    async with running_channels(pool, settings), running_channels(pool, settings):
        await office.app.until(has_come, box.sender, 4)
        for ticket in await office.app.sql("SELECT ticket_id AS id FROM letters WHERE sender = %s", box.sender):
            await office.steps.investigate(ticket)
        await office.smtp.wait_for(box.sender, 4)
    await office.flush()
    answered = [mail.message["In-Reply-To"] for mail in office.smtp.to(box.sender)]
    assert len(await box.texts()) == len(answered) == len(set(answered)) == 4


async def test_the_worker_stays_signed_in_and_is_told_of_new_mail(box, office):
    has_come = "SELECT FROM letters WHERE sender = %s HAVING count(*) = %s"
    async with running_channels(office.steps.executor, mail_settings(box.server, imap_poll_seconds=600)):
        for count in (1, 2, 3):
            box.deliver("Any news?")
            await office.app.until(has_come, box.sender, count)
    # One to mark where the folder ends, one that is kept, and one for each message that the test put there.
    assert (box.server.home / "log").read_text().count(f"Login: user=<{box.server.user}>") == 2 + 3


async def test_the_worker_starts_with_a_wrong_password_and_says_so(box, office):
    async with running_channels(office.steps.executor, mail_settings(box.server, imap_password="wrong-one")):
        (row,) = await office.app.until("SELECT problem FROM connections WHERE name = 'imap' AND problem IS NOT NULL")
    assert row["problem"].endswith("refused the user and password.")


async def test_preflight_signs_in_each_way_and_names_what_is_wrong(imap):
    async with token_server(PASSWORD) as right, token_server("revoked") as wrong:
        for changes, status, words in [
            ({}, "ok", imap.sent),
            ({"imap_security": "starttls", "imap_port": imap.port}, "ok", "INBOX"),
            ({"imap_security": "none", "imap_port": imap.port}, "ok", "not encrypted"),
            ({"imap_password": None, **right.settings}, "ok", "INBOX"),
            ({"imap_password": None, **wrong.settings}, "FAIL", "user and token"),
            ({"imap_password": "wröng"}, "FAIL", "user and password"),
            ({"mail_ca_file": None}, "FAIL", "not trusted"),
            ({"mail_ca_file": None, "imap_security": "starttls", "imap_port": imap.port}, "FAIL", "not trusted"),
            ({"imap_host": "localhost"}, "FAIL", "mismatch"),
            ({"imap_port": imap.port}, "FAIL", "goes with `tls`"),
            ({"imap_security": "none", "mail_timeout": 0.2}, "FAIL", "did not answer"),
            ({"imap_folder": "Nowhere"}, "FAIL", "Nowhere"),
        ]:
            check = (await check_channels(mail_settings(imap, **changes), None))[0]
            assert (check.status, words in check.detail) == (status, True), (changes, check)
