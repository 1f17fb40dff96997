"""The set-up of docs/connecting.md, as one process on loopback: mail in, their database, a person, Stripe, mail out."""

import contextlib
import time

import pytest

from standins.dovecot import dovecot
from standins.stripe import KEY, running_stripe
from tests.builders import POLICY_TEXT
from tests.mail_servers import letter, mail_variables, parsed, smtp_server
from tests.program import first_ticket, serving, until, until_connected
from tests.their_database import CUSTOMERS, their_database

WRITER = "noor@haddad.example"
COMPLAINT = "Hello,\n\nyou charged my card twice this week. Could I have the second payment back?\n\nNoor"


@pytest.mark.e2e
async def test_a_mail_becomes_one_refund_and_one_threaded_reply(new_database, tmp_path):
    folder = tmp_path / "company"
    (folder / "docs").mkdir(parents=True)
    (folder / "docs" / "refunds.md").write_text("# Refunds\n\nWe refund a duplicate charge.")
    (folder / "policy.toml").write_text(f'{POLICY_TEXT}[executors]\nrefund = "stripe"\n')
    (folder / "source.toml").write_text(f"{CUSTOMERS}[stripe]\nbilling = true\n")

    async with contextlib.AsyncExitStack() as stack:
        imap, stripe = stack.enter_context(dovecot()), stack.enter_context(running_stripe())
        smtp = await stack.enter_async_context(smtp_server())
        theirs = await stack.enter_async_context(their_database(new_database()))
        await theirs.account(holder="Some Body Else", mail="else@firm.example")
        imap.deliver(letter("old@firm.example", "This is from before the mailbox was connected."))
        settings = mail_variables(
            imap,
            smtp,
            home=tmp_path / "home",
            database_url=new_database(),
            source_database_url=theirs.conninfo,
            stripe_key=KEY,
            stripe_url=stripe.url,
            imap_poll_seconds=1,
        )
        _, staff = await stack.enter_async_context(serving(folder, settings))
        await until_connected(staff)
        assert (await staff.read("status"))["local_ledger"] is False

        # She signs up after the mirror's pass, so only a fresh read can find her.
        holder = stripe.add_customer(email=WRITER)["id"]
        account = await theirs.account(holder="Noor Haddad", mail=WRITER, stripe=holder)
        _, again = (
            stripe.add_charge(holder, 4000, description="Studio plan", created=int(time.time()) - hours * 3600)
            for hours in (50, 49)
        )
        mail = letter(WRITER, COMPLAINT, subject="Double charge")
        imap.deliver(mail)
        imap.deliver(mail)

        ticket = await first_ticket(staff, "awaiting_approval")
        assert (ticket["identity"]["customer_id"], ticket["identity"]["proof"]) == (account, "verified")
        assert (ticket["proposal"]["action"], ticket["proposal"]["charge_id"]) == ("refund", again["id"])
        assert (stripe.refunds, smtp.received) == ({}, [])

        stripe.faults.append("drop")
        assert (await staff.approve(ticket))["status"] == "executed"
        (reply,) = await smtp.wait_for(WRITER)

        assert not stripe.faults
        (refund,) = stripe.refunds.values()
        assert (refund["charge"], refund["amount"]) == (again["id"], 4000)
        assert "we refunded 40.00 USD" in reply.text
        assert reply.message["Subject"] == "Re: Double charge"
        assert reply.message["In-Reply-To"] == reply.message["References"] == parsed(mail)["Message-ID"]

        # Her thanks are read afresh too, which brings our own refund back through the mirror.
        imap.deliver(letter(WRITER, "Thank you, that was quick!", subject="Re: Double charge", answering=reply.raw))

        async def thanked():
            evidence = await staff.evidence(ticket)
            said = [message["kind"] for message in evidence["messages"]].count("inbound")
            return said == 2 and await staff.settled(ticket)

        assert ((await until(thanked))["proposal"] or {}).get("action") != "refund"
        assert await staff.given(account) == [("refund", "40.00", again["id"])]
        assert len((await staff.read("tickets"))["items"]) == 1
        assert (len(stripe.refunds), len(smtp.received)) == (1, 1)
