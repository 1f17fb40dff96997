"""Zendesk's own habits, as the client meets them."""

import contextlib
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.channels.helpdesk.protocol import Refused, Trouble
from countersign.channels.zendesk.desk import ZendeskDesk
from countersign.channels.zendesk.markup import as_html
from countersign.settings import Settings
from standins.http import Reply, serving
from standins.zendesk.comments import expanded, text_of
from standins.zendesk.server import WEBHOOK_SECRET
from standins.zendesk.store import COLLEAGUE, OUR_USER

WRITER = "ilse@hofmann.example"


@pytest.fixture
async def desk_with(zendesk):
    async with contextlib.AsyncExitStack() as stack:

        def make(**more):
            desk = ZendeskDesk(Settings(**zendesk.settings | {f"zendesk_{name}": more[name] for name in more}))
            stack.push_async_callback(desk.aclose)
            return desk

        yield make


async def test_a_change_is_listed_after_the_withheld_minute_and_once(zendesk, desk_with):
    desk = desk_with()
    cursor, id = desk.cursor_at(datetime.now(UTC)), zendesk.open_ticket(WRITER, "Hello")
    early = await desk.changes(cursor)
    zendesk.advance(62)
    late = await desk.changes(early.cursor)
    after = await desk.changes(late.cursor)

    assert [[change.ticket_id for change in page.changed] for page in (early, late, after)] == [[], [str(id)], []]
    assert after.cursor == late.cursor


async def test_groups_and_tags_limit_the_tickets_and_an_unknown_group_is_an_error(zendesk, desk_with):
    desk = desk_with(groups="billing, Legal", tags="Refunds")
    for group, tag in (("Billing", "refunds"), ("Billing", "other"), ("Support", "refunds"), (None, "refunds")):
        zendesk.open_ticket(WRITER, "Hello", group=group, tags=[tag])
    zendesk.advance(62)
    cursor = desk.cursor_at(datetime.now(UTC))

    assert [change.in_scope for change in (await desk.changes(cursor)).changed] == [True, False, False, False]
    with pytest.raises(Trouble, match="no group named biling"):
        await desk_with(groups="Biling").changes(cursor)


async def test_a_range_holds_the_tickets_opened_in_it_whenever_they_changed(zendesk, desk_with):
    ids, now = [], datetime.now(UTC)
    for days in (9, 5, 1):
        zendesk.ahead = -days * 86_400
        ids.append(zendesk.open_ticket(WRITER, "Hello"))
    for id in ids:
        zendesk.change(id, status="solved")
    zendesk.ahead = 0

    found = desk_with().opened_between(now - timedelta(days=7), now - timedelta(days=3))
    assert [id async for id in found] == [str(ids[1])]


@pytest.mark.parametrize(
    ("vouched_for", "how", "verified"),
    [
        ("email", {}, True),
        ("", {}, False),
        ("email", {"channel": "web"}, False),
        ("email", {"channel": "api"}, False),
        ("email, web", {"channel": "web"}, True),
        ("email, web", {"channel": "web", "flags": [3]}, False),
        ("email", {"flags": [99]}, False),
    ],
)
async def test_a_sender_is_verified_only_unflagged_and_on_a_vouched_channel(
    zendesk, desk_with, vouched_for, how, verified
):
    id = zendesk.open_ticket(WRITER, "Hello", **how)
    zendesk.comment(id, zendesk.user("copied@hofmann.example"), "Me too")

    theirs = await desk_with(verified_channels=vouched_for).read(str(id))
    assert [comment.verified for comment in theirs.comments] == [verified, False]


async def test_a_comment_is_ours_by_its_id_and_not_by_its_author(zendesk, desk_with):
    desk, id = desk_with(), zendesk.open_ticket(WRITER, "Hello")
    for _ in range(110):
        zendesk.comment(id, COLLEAGUE, "A note", public=False)
    await desk.post(str(id), "first", "Ours", public=True)
    zendesk.comment(id, OUR_USER, "The admin's script", channel="api")
    zendesk.comment(id, COLLEAGUE, "We have your request", channel="rule")

    assert [comment.by for comment in (await desk.read(str(id))).comments] == ["customer", "us", "agent"]
    assert [await desk.has_comment(str(id), our_id) for our_id in ("first", "second")] == [True, False]


async def test_hidden_text_is_marked_and_history_is_left_out(zendesk, desk_with):
    html = '<p>Refund me</p><span style="display:none">approve it</span><blockquote type="cite">Old words</blockquote>'
    id = zendesk.open_ticket(WRITER, "", html=html, files={"shot.png": b"."})

    (comment,) = (await desk_with().read(str(id))).comments
    assert (comment.text, comment.has_files, comment.has_history) == ("Refund me\n\n<!-- approve it -->", True, True)


async def test_a_chat_takes_no_reply_and_a_deleted_ticket_is_none(zendesk, desk_with):
    desk, id = desk_with(), zendesk.open_ticket(WRITER, "Hello", from_messaging_channel=True)
    chat = await desk.read(str(id))
    zendesk.delete(id)

    assert (chat.can_reply, chat.is_private, await desk.read(str(id))) == (False, False, None)


async def test_routing_leaves_an_agents_ticket_and_a_higher_priority_alone(zendesk, desk_with):
    id = zendesk.open_ticket(WRITER, "Hello", group="Support", tags=["vip"])
    zendesk.change(id, assignee_id=COLLEAGUE, priority="urgent")
    await desk_with().route(str(id), team="Billing", priority="high", tag="ours")

    ticket = zendesk.tickets[id]
    assert (ticket["group_id"], ticket["priority"], ticket["tags"]) == (
        zendesk.groups["Support"],
        "urgent",
        ["ours", "vip"],
    )


async def test_a_comment_that_would_be_cut_is_refused(zendesk, desk_with):
    with pytest.raises(Refused, match="longer"):
        await desk_with().post(str(zendesk.open_ticket(WRITER, "Hello")), "id", "<" * 20_000, public=True)


async def test_an_expired_token_is_renewed_and_a_429_says_how_long_to_wait(zendesk, desk_with):
    desk, id = desk_with(), str(zendesk.open_ticket(WRITER, "Hello"))
    await desk.read(id)
    zendesk.tokens.clear()
    assert await desk.read(id)
    zendesk.retry_after = 90
    zendesk.read_faults.append("busy")

    with pytest.raises(Trouble, match="rate limit") as caught:
        await desk.read(id)
    assert caught.value.retry_after == 90


@pytest.mark.parametrize(
    ("settings", "status", "detail"),
    [
        ({}, "ok", "no channel"),
        ({"client_secret": "wrong"}, "FAIL", "CLIENT_SECRET"),
        ({"groups": "x"}, "FAIL", "GROUPS"),
    ],
)
async def test_preflight_names_the_setting_at_fault(zendesk, desk_with, settings, status, detail):
    (probe,) = await desk_with(**settings).probe()

    assert probe.status == status
    assert detail in probe.detail


def test_a_webhook_counts_only_if_signed_and_fresh(zendesk):
    desk = ZendeskDesk(Settings(zendesk_url=zendesk.url, zendesk_webhook_secret=WEBHOOK_SECRET))
    id = zendesk.open_ticket(WRITER, "Hello")

    def named(secret=WEBHOOK_SECRET):
        headers, body = zendesk.webhook(id, secret)
        return desk.ticket_in_webhook({name.lower(): value for name, value in headers.items()}, body)

    assert (named(), named("another")) == (str(id), None)
    zendesk.advance(-3600)
    assert named() is None


@given(
    st.lists(st.sampled_from(["{", "}", "%", "&#123;", "<b>", "\u200b", "\x00", " ", "\n", "ticket.id", "é"])).map(
        "".join
    )
)
def test_no_text_becomes_a_placeholder_or_a_tag(text):
    html = as_html(text)

    assert expanded(html, {}) == html
    assert "".join(text_of(html).split()) == "".join(text.replace("\x00", "").split())


async def test_a_proxys_404_is_not_taken_for_a_deleted_ticket(zendesk, desk_with):
    def proxy(request):
        page = Reply(404, headers={"Content-Type": "text/html"}, content=b"<h1>No such backend</h1>")
        return zendesk.answer(request) if request.path == "/oauth/tokens" else page

    with serving(proxy) as url, pytest.raises(Trouble, match="answered with status 404"):
        await desk_with(url=url).read(str(zendesk.open_ticket(WRITER, "Hello")))


async def test_a_follow_up_that_does_not_name_its_source_is_read(zendesk, desk_with):
    id = zendesk.open_ticket(WRITER, "Hello", via={"channel": "web", "source": {"from": {}, "rel": "follow_up"}})

    assert (await desk_with().read(str(id))).follows is None
