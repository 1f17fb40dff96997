"""Webhooks and Slack messages, against a scripted receiver on loopback."""

import asyncio
import base64
import json
import logging
import threading
from collections import deque
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pydantic import ValidationError
from standardwebhooks import Webhook

from countersign.desk.notifications import channels, outbox, slack, targets, webhooks
from countersign.evals.preflight.notifications import check_notifications
from countersign.integrations.slack import link, open_slack
from countersign.jobs.notifying import notifying
from countersign.settings import Settings
from tests.service import COMPLAINT
from tests.talking import new_ticket, write

SECRET = "whsec_" + base64.b64encode(b"a secret that is only for tests!").decode()
CONSOLE = "https://desk.lumen.example/"


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.got.append((self.path, dict(self.headers), self.rfile.read(int(self.headers["content-length"]))))
        status, headers = self.server.script.popleft() if self.server.script else (200, {})
        self.send_response(status)
        for name, value in {"content-length": "0", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        return


@pytest.fixture
def receiver():
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.got, server.script, server.url = [], deque(), f"http://127.0.0.1:{server.server_port}/hook/T0SECRET"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
async def manual(desk):
    yield desk.manual
    await desk.app.sql("DELETE FROM notification_channels")
    await desk.app.sql("DELETE FROM notifications")


async def listen(manual, name, target="one", remind_after=None):
    async with manual.executor.connection() as conn:
        await channels.register(conn, name, target, remind_after)


async def deliver(manual, receiver):
    async with targets.events_endpoint(receiver.url, SECRET) as endpoint:
        await webhooks.deliver_due(manual.executor, endpoint)


async def announce(manual, receiver):
    async with open_slack(receiver.url) as client:
        await slack.announce_due(manual.executor, client, CONSOLE)
    return [json.loads(body)["text"] for _, _, body in receiver.got]


async def time_passes(manual, interval):
    await manual.app.sql("UPDATE notifications SET due_at = due_at - %s::interval", interval)
    await manual.app.sql("UPDATE notification_channels SET quiet_until = quiet_until - %s::interval", interval)


async def queued(manual):
    return await manual.app.sql("SELECT * FROM notifications")


async def one_event(manual):
    await listen(manual, "webhook")
    await manual.app.owner.post("tickets", text=COMPLAINT)


async def health(manual):
    (channel,) = (await manual.app.owner.read("modes"))["notifications"]
    return channel


async def test_nothing_is_queued_until_it_is_configured_or_for_a_shadow_ticket(manual):
    await new_ticket(manual)
    await listen(manual, "webhook")
    await listen(manual, "slack")
    await manual.app.owner.post("modes", shadow=True)
    await new_ticket(manual)
    await manual.app.owner.post("modes", shadow=False)
    assert await queued(manual) == []


async def test_a_tickets_events_arrive_signed_and_without_its_text(manual, receiver):
    await listen(manual, "webhook")
    customer, ticket = await manual.approved()
    await manual.conclude(ticket)
    await write(manual, ticket, "Thanks!", customer)
    await asyncio.gather(deliver(manual, receiver), deliver(manual, receiver))

    events = [Webhook(SECRET).verify(body, headers) for _, headers, body in receiver.got]
    events.sort(key=lambda event: event["timestamp"])
    kinds = ["created", "awaiting_approval", "executing", "executed", "replied", "queued", "followed_up"]
    assert [event["type"] for event in events] == [f"ticket.{kind}" for kind in kinds]
    assert events[3]["data"] == {
        "ticket_id": ticket["id"],
        "number": ticket["number"],
        "status": "executed",
        "proposal_id": ticket["proposal"]["id"],
        "action": "refund",
    }
    assert await queued(manual) == []


async def test_a_failed_event_is_tried_again_under_its_id_and_no_redirect_is_followed(manual, receiver):
    receiver.script += [(500, {}), (307, {"location": "/elsewhere"})]
    await one_event(manual)
    await deliver(manual, receiver)
    assert [(await health(manual))[key] for key in ("problem", "failing")] == ["It answered 500.", 1]
    for _ in range(3):
        await time_passes(manual, "1 minute")
        await deliver(manual, receiver)
    assert len(receiver.got) == 3
    assert len({(path, headers["webhook-id"], body) for path, headers, body in receiver.got}) == 1
    assert (await health(manual))["problem"] is None


async def test_an_event_is_given_up_after_days(manual, receiver):
    receiver.script += [(503, {})] * 20
    await one_event(manual)
    for _ in range(len(outbox.WAITS) + 2):
        await deliver(manual, receiver)
        await time_passes(manual, "2 days")
    assert (len(receiver.got), await queued(manual)) == (len(outbox.WAITS) + 1, [])
    assert sum(outbox.WAITS, timedelta()) > timedelta(days=3)


@pytest.mark.parametrize(("channel", "most"), [("webhook", len(outbox.WAITS) + 1), ("slack", 2)])
async def test_an_attempt_is_counted_before_its_call_so_a_worker_that_keeps_dying_gives_up(manual, channel, most):
    await listen(manual, channel)
    await manual.app.sql("INSERT INTO notifications (channel, type, data) VALUES (%s, 'waiting', '{}')", channel)
    begun = []
    for _ in range(most + 2):
        async with manual.executor.connection() as conn:
            begun += await outbox.take(conn, channel, 1)
        await time_passes(manual, "2 minutes")
    assert ([row["attempts"] for row in begun], await queued(manual)) == ([*range(1, most + 1)], [])


async def test_retry_after_quiets_the_whole_endpoint(manual, receiver):
    receiver.script.append((429, {"retry-after": "3600"}))
    for _ in range(2):
        await one_event(manual)
        await deliver(manual, receiver)
        await time_passes(manual, "31 minutes")
    assert len(receiver.got) == 1
    await deliver(manual, receiver)
    assert len(receiver.got) == 3


def test_retry_after_may_be_a_date_or_nonsense():
    in_an_hour = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert timedelta(minutes=50) < outbox.asked_to_wait(in_an_hour) <= timedelta(hours=1)
    assert {outbox.asked_to_wait(given) for given in (None, "soon", "-5", "nan", "²")} == {timedelta()}
    assert outbox.asked_to_wait("9" * 400) == timedelta(days=1)


async def test_gone_disables_the_endpoint_until_it_changes(manual, receiver):
    receiver.script.append((410, {}))
    await one_event(manual)
    await deliver(manual, receiver)
    await one_event(manual)
    assert ((await health(manual))["disabled"], await queued(manual)) == (True, [])
    await listen(manual, "webhook", "another")
    assert not (await health(manual))["disabled"]


async def test_slack_hears_when_a_proposal_waits_and_when_it_grows_old(manual, receiver, caplog):
    caplog.set_level(logging.INFO)
    await listen(manual, "slack", remind_after=timedelta(hours=4))
    (_, ticket), (_, decided) = await new_ticket(manual), await new_ticket(manual)
    await manual.app.owner.decide(decided, "deny")
    line = f"• <{CONSOLE}tickets/{ticket['id']}|Ticket #{ticket['number']}>: {ticket['proposal']['label']}"
    for _ in range(5):
        told = await announce(manual, receiver)
        await time_passes(manual, "3 hours")
    assert told == [f"Waiting for approval:\n{line}", f"Still waiting for approval:\n{line}"]
    assert "T0SECRET" not in caplog.text


async def test_a_backlog_is_one_message_and_the_pause_after_it_grows(manual, receiver):
    await listen(manual, "slack")
    await manual.app.sql("UPDATE notification_channels SET pause = '1 minute'")
    for _ in range(7):
        await new_ticket(manual)
    await announce(manual, receiver)
    await new_ticket(manual)
    (text,) = await announce(manual, receiver)
    assert (text.count("Ticket #"), text.splitlines()[-1]) == (5, f"• <{CONSOLE}|and 2 more>")
    assert await manual.app.sql("SELECT pause FROM notification_channels") == [{"pause": timedelta(minutes=2)}]


@pytest.mark.parametrize(("status", "tries"), [(429, 2), (500, 2), (404, 1)])
async def test_slack_is_tried_again_only_if_that_can_help(manual, receiver, status, tries):
    receiver.script.append((status, {}))
    await listen(manual, "slack")
    await new_ticket(manual)
    await announce(manual, receiver)
    await time_passes(manual, "1 minute")
    assert len(await announce(manual, receiver)) == tries


def test_text_cannot_ping_a_channel_or_forge_a_link():
    assert link("https://a.example/?x&y", "<!channel>") == "<https://a.example/?x&amp;y|&lt;!channel&gt;>"


async def test_a_worker_with_the_settings_delivers_and_one_without_forgets(manual, receiver):
    settings = Settings(events_url=receiver.url, events_secret=SECRET, slack_url=receiver.url, public_url=CONSOLE)
    async with notifying(manual.executor, settings):
        await new_ticket(manual)
        await manual.app.until("SELECT FROM notification_channels HAVING count(worked_at) = 2")
    await manual.app.sql("UPDATE notification_channels SET seen_at = now() - interval '2 hours'")
    async with notifying(manual.executor, Settings.model_construct()):
        assert (await manual.app.owner.read("modes"))["notifications"] == await queued(manual) == []


@pytest.mark.parametrize(
    ("changed", "answers", "statuses"),
    [
        ({}, (204, 400), ["ok", "ok"]),
        ({}, (401, 404), ["FAIL", "FAIL"]),
        ({"events_secret": "short", "public_url": None}, (), ["FAIL", "FAIL"]),
    ],
)
async def test_preflight_tries_both(receiver, changed, answers, statuses):
    receiver.script += [(status, {}) for status in answers]
    given = {"events_url": receiver.url, "events_secret": SECRET, "slack_url": receiver.url, "public_url": CONSOLE}
    checks = await check_notifications(Settings(**given | changed), None)
    assert [check.status for check in checks] == statuses
    assert "T0SECRET" not in str(checks)


@pytest.mark.parametrize(
    ("given", "cause"), [({"events_secret": SECRET}, "go together"), ({"slack_url": "T0/B0"}, "not an address")]
)
def test_a_half_made_setting_is_refused(given, cause):
    with pytest.raises(ValidationError, match=cause):
        Settings(**given)
