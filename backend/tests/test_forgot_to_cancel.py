"""A forgotten renewal, from the customer's mail to Stripe and back, through dropped answers and a crash."""

import contextlib
import os
import signal
from datetime import UTC, datetime

import pytest

from standins import http
from standins.dovecot import dovecot
from standins.stripe import DAY, KEY, Stripe
from tests.domain.subscribed import POLICY_TEXT
from tests.mail_servers import letter, mail_variables, parsed, smtp_server
from tests.program import first_ticket, serving, until, until_connected
from tests.stripe_company import STRIPE_ALONE

WRITER = "ines@carvalho.example"
REQUEST = """Hello,

I forgot to cancel, and it has just renewed. We no longer use it. Please cancel it and refund that payment.

Ines"""


def day_of(seconds):
    day = datetime.fromtimestamp(seconds, UTC)
    return f"{day.day} {day:%B %Y}"


@pytest.mark.e2e
async def test_a_forgotten_renewal_is_cancelled_once_refunded_once_and_answered_once(new_database, tmp_path):
    folder = tmp_path / "company"
    (folder / "docs").mkdir(parents=True)
    (folder / "docs" / "refunds.md").write_text("# Refunds\n\nWe refund a renewal within 14 days.")
    policy = POLICY_TEXT.replace("[approval]", "[approval]\nundo_seconds = 0")
    (folder / "policy.toml").write_text(f'{policy}[executors]\nrefund = "stripe"\ncancel = "stripe"\n')
    (folder / "source.toml").write_text(f"{STRIPE_ALONE}subscriptions = true\n")

    stripe, doomed = Stripe(), []
    customer = stripe.add_customer(name="Ines Carvalho", email=WRITER)["id"]
    seats, add_on = stripe.add_price("Crew+", 1500)["id"], stripe.add_price("Terrain", 900)["id"]
    subscription = stripe.add_subscription(customer, (seats, 4), add_on, start=stripe.now() - 32 * DAY)
    _, renewal = stripe.catch_up(subscription["id"])
    (charge,) = stripe.charges_of(renewal["id"])

    def answer(request):
        """The process dies as it turns to the refund, which begins by reading the charge."""
        if doomed and request.path == f"/v1/charges/{charge['id']}":
            return os.kill(doomed.pop(), signal.SIGKILL)
        return stripe.answer(request)

    def writes():
        return [each for each in stripe.requests if not each.startswith("GET")]

    async with contextlib.AsyncExitStack() as stack:
        imap, smtp = stack.enter_context(dovecot()), await stack.enter_async_context(smtp_server())
        settings = mail_variables(
            imap,
            smtp,
            home=tmp_path / "home",
            database_url=new_database(),
            stripe_key=KEY,
            stripe_url=stack.enter_context(http.serving(answer)),
            imap_poll_seconds=1,
        )
        async with serving(folder, settings) as (process, staff):
            await until_connected(staff)
            imap.deliver(mail := letter(WRITER, REQUEST, subject="Renewal"))
            ticket = await first_ticket(staff, "awaiting_approval")
            cancel, refund = ticket["proposal"]["actions"]
            assert (cancel["action"], cancel["subscription_id"], cancel["when"]) == (
                "cancel",
                subscription["id"],
                "now",
            )
            assert (refund["action"], refund["charge_id"], refund["amount"]) == ("refund", charge["id"], "69.00")
            assert (writes(), smtp.received) == ([], [])

            stripe.faults.extend(["drop", "drop"])
            doomed.append(process.pid)
            (await staff.decide(ticket)).raise_for_status()

            async def exit_code():
                return process.returncode

            assert await until(exit_code) == -signal.SIGKILL
        assert (subscription["status"], stripe.refunds, smtp.received) == ("canceled", {}, [])

        async with serving(folder, settings, "kim@lumen.example") as (_, staff):
            await first_ticket(staff, "executed")
            (reply,) = await smtp.wait_for(WRITER)

            assert not stripe.faults
            assert writes() == [f"DELETE /v1/subscriptions/{subscription['id']}", "POST /v1/credit_notes"]
            (note,), (paid,) = stripe.credit_notes.values(), stripe.refunds.values()
            assert (note["invoice"], note["total"], note["refunds"][0]["refund"]) == (renewal["id"], 6900, paid["id"])
            assert (paid["charge"], paid["amount"]) == (charge["id"], 6900)
            assert (len(stripe.invoices), len(stripe.charges), stripe.balance_transactions) == (2, 2, {})

            charged, ended, refunded = map(day_of, (charge["created"], subscription["ended_at"], paid["created"]))
            assert " ".join(reply.text.split()) == (
                "Thank you for writing to us. "
                f"This is about the charge of 69.00 USD on {charged} (Subscription update ({renewal['number']})). "
                f"On {ended} we cancelled your Crew+ subscription and its add-ons, with immediate effect. "
                f"On {refunded} we refunded 69.00 USD to your original payment method. "
                "Banks usually take several working days to show it."
            )
            assert reply.message["In-Reply-To"] == parsed(mail)["Message-ID"]

            # A new ticket has her read afresh, which brings the note and its refund back through the mirror.
            stripe.requests.clear()
            again = await staff.ask(REQUEST, customer)
            assert "GET /v1/credit_notes" in stripe.requests
            assert (again["proposal"]["actions"], writes()) == ([], [])
            assert await staff.given(customer) == [("refund", "69.00", charge["id"])]
            assert {each["status"] for each in (await staff.read(f"customers/{customer}"))["subscriptions"]} == {
                "cancelled"
            }
            assert len(smtp.received) == 1
