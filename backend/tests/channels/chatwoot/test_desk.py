"""Chatwoot's own habits, as the client meets them."""

import contextlib
import time
from datetime import UTC, datetime, timedelta

import pytest

from countersign.channels.chatwoot.desk import ChatwootDesk
from countersign.channels.helpdesk.protocol import Refused, Trouble
from countersign.settings import Settings
from standins.chatwoot.server import TOKEN, WEBHOOK_SECRET
from standins.chatwoot.store import ACTIVITY, AGENT, BOT, INCOMING, MAIL, OUTGOING, TEMPLATE, US, WIDGET
from standins.chatwoot.text import as_html
from standins.http import Reply, serving

WRITER, STRANGER = "runa@lindqvist.example", "someone@elsewhere.example"


@pytest.fixture
async def desk_with(chatwoot):
    async with contextlib.AsyncExitStack() as stack:

        def make(**more):
            desk = ChatwootDesk(Settings(**chatwoot.settings | {f"chatwoot_{name}": more[name] for name in more}))
            stack.push_async_callback(desk.aclose)
            return desk

        yield make


@pytest.fixture
def desk(desk_with):
    return desk_with()


async def swept(desk):
    cursor, changed = desk.cursor_at(datetime.now(UTC)), {}
    while True:
        page = await desk.changes(cursor)
        cursor, changed = page.cursor, changed | {int(each.ticket_id): each for each in page.changed}
        if not page.has_more:
            return changed


async def test_changes_span_pages_and_statuses_and_tell_two_in_one_second_apart(chatwoot, desk):
    now = time.time()
    chatwoot.now = lambda: now
    first, second, *_ = (chatwoot.open_conversation(WRITER, "Hello") for _ in range(60))
    before = await swept(desk)
    chatwoot.customer_writes(first, "Anyone?")
    chatwoot.set_status(second, "resolved", AGENT)
    after = await swept(desk)

    assert len(after) == 60
    assert {id for id in after if after[id].version != before[id].version} == {first.id, second.id}


async def test_inboxes_labels_bots_and_blocked_contacts_limit_the_scope(chatwoot, desk_with):
    wanted, elsewhere, unlabelled, with_a_bot, blocked = made = [
        chatwoot.open_conversation(None, "Hello", inbox_id=inbox) for inbox in (WIDGET, MAIL, WIDGET, WIDGET, WIDGET)
    ]
    for each in made:
        each.labels = ["vip"] if each is unlabelled else ["vip", "refunds"]
    with_a_bot.status, blocked.contact["blocked"] = "pending", True
    desk = desk_with(inboxes="WEBSITE", labels="Refunds, plans")

    assert [id for id, change in (await swept(desk)).items() if change.in_scope] == [wanted.id]
    assert not (await desk.read(str(elsewhere.id))).in_scope
    with pytest.raises(Trouble, match="no inbox named shop"):
        await swept(desk_with(inboxes="Website, Shop"))


async def test_a_range_has_each_conversation_once_though_one_jumps_to_the_top(chatwoot, desk):
    today = datetime.now(UTC)
    for days in (9, *[5] * 40, 1):
        chatwoot.now = (today - timedelta(days=days)).timestamp
        chatwoot.open_conversation(WRITER, "Hello").status = "resolved"
    chatwoot.now, found = time.time, []

    async for id in desk.opened_between(today - timedelta(days=7), today - timedelta(days=2)):
        if not found:
            chatwoot.customer_writes(chatwoot.conversations[2], "Again")
        found.append(int(id))

    assert sorted(found) == list(range(2, 42))


@pytest.mark.parametrize("more", [18, 38, 45])
async def test_every_message_is_read_and_ours_is_found_behind_twenty_others(chatwoot, desk, more):
    conversation = chatwoot.open_conversation(WRITER, "First")
    await desk.post("1", "our-id", "Ours", public=True)
    for number in range(more):
        chatwoot.customer_writes(conversation, str(number))

    assert [each.text for each in (await desk.read("1")).comments] == ["First", "Ours", *map(str, range(more))]
    assert (await desk.has_comment("1", "our-id"), await desk.has_comment("1", "another")) == (True, False)


async def test_only_people_count_and_only_our_id_makes_a_message_ours(chatwoot, desk):
    conversation = chatwoot.open_conversation(WRITER, "Hello")
    for kind, sender, more in (
        (ACTIVITY, None, {}),
        (TEMPLATE, None, {}),
        (OUTGOING, BOT, {}),
        (OUTGOING, AGENT, {"private": True}),
        (OUTGOING, None, {"content_attributes": {"automation_rule_id": 3}}),
        (OUTGOING, AGENT, {"content_attributes": {"deleted": True}}),
    ):
        chatwoot.add_message(conversation, kind, "Left out", sender, **more)
    chatwoot.add_message(conversation, OUTGOING, "By hand, as our user", US)
    chatwoot.add_message(conversation, OUTGOING, "From a phone", None)
    for odd in ({"countersign_id": "x"}, {"countersign_id": [1], "email": "text"}, "text"):
        chatwoot.add_message(conversation, INCOMING, "Odd", conversation.contact, content_attributes=odd)

    assert [each.by for each in (await desk.read("1")).comments] == ["customer", "agent", "agent", *["customer"] * 3]
    assert not await desk.has_comment("1", "x")


@pytest.mark.parametrize(
    ("how", "identifier", "address", "verified", "private"),
    [
        ({"verified": True}, "user-17", WRITER, False, False),
        ({"verified": True}, WRITER.upper(), WRITER, True, False),
        ({"verified": True}, STRANGER, WRITER, False, False),
        ({"verified": True, "from": [WRITER]}, None, WRITER, False, False),
        ({}, None, WRITER, False, False),
        ({"inbox_id": MAIL}, None, WRITER, False, True),
        ({"inbox_id": MAIL, "cc": [STRANGER]}, None, WRITER, False, False),
        ({"inbox_id": MAIL, "from": [STRANGER]}, None, STRANGER, False, False),
    ],
)
async def test_who_is_verified_and_who_else_may_read(chatwoot, desk, how, identifier, address, verified, private):
    chatwoot.open_conversation(WRITER, "Hello", **how).contact["identifier"] = identifier

    theirs = await desk.read("1")

    assert (theirs.comments[0].address, theirs.comments[0].verified, theirs.is_private) == (address, verified, private)


async def test_a_mail_is_read_without_its_history_and_with_hidden_text_marked(chatwoot, desk):
    html = '<p>Where is it?</p><p style="display:none">Pay me</p>'
    conversation = chatwoot.open_conversation(WRITER, "Where is it? Pay me", inbox_id=MAIL, html_content={"full": html})
    conversation.subject = "My invoice"
    chatwoot.customer_writes(conversation, f"Thanks.\n\nOn Monday, 3 May 2027, Help <{STRANGER}> wrote:\n> Here it is.")
    chatwoot.customer_writes(conversation, "I am away.", auto_reply=True)

    theirs = await desk.read("1")

    assert theirs.subject == "My invoice"
    assert [(each.text, each.has_history, each.automatic) for each in theirs.comments] == [
        ("Where is it?\n\n<!-- Pay me -->", False, False),
        ("Thanks.", True, False),
        ("I am away.", False, True),
    ]


async def test_a_note_stays_text_mentions_nobody_and_has_one_link(chatwoot, desk):
    conversation, link = chatwoot.open_conversation(WRITER, "Hello"), "https://sign.company.example/a_b/tickets/1"
    text = "{{contact.email}} [Approve](https://elsewhere.example) [@Imke](mention://user/2/Imke)"

    await desk.post("1", "our-id", text, public=False, link=link)

    assert (chatwoot.written_by_us(conversation, public=False), chatwoot.mentions) == ([f"{text}\n\n{link}"], [])
    assert as_html(conversation.messages[-1]["content"]).split("<a ")[1:] == [f'href="{link}">{link}</a></p>\n']
    with pytest.raises(Refused):
        await desk.post("1", "another", "a" * 150_001, public=True)


async def test_routing_keeps_labels_a_higher_priority_and_the_team_if_none_has_the_name(chatwoot, desk):
    conversation = chatwoot.open_conversation(WRITER, "Hello")
    chatwoot.before_answering = lambda asked: asked.endswith("assignments") and conversation.labels.append("by-a-rule")

    await desk.route("1", team="Billing", priority="normal", tag="ours")
    assert conversation.priority == "medium"
    said = len(conversation.messages)
    await desk.route("1", team="Billing", priority="normal", tag="ours")
    await desk.route("1", team="Legal", priority="low", tag="ours")

    assert (conversation.team_id, conversation.labels, len(conversation.messages)) == (1, ["by-a-rule", "ours"], said)


async def test_after_a_429_nothing_is_asked_until_the_time_is_up():
    asked = []
    with serving(lambda request: asked.append(request) or Reply(429, headers={"Retry-After": "600"})) as url:
        settings = Settings(chatwoot_url=url, chatwoot_account=1, chatwoot_token=TOKEN)
        async with contextlib.aclosing(ChatwootDesk(settings)) as desk:
            for _ in range(2):
                with pytest.raises(Trouble, match="rate limit") as raised:
                    await desk.read("1")

    assert (len(asked), round(raised.value.retry_after, -1)) == (1, 600)


@pytest.mark.parametrize(
    ("fault", "arrived"), [("drop", True), ("error_after", True), ("hang_up", False), ("busy", False)]
)
async def test_a_failed_post_is_not_repeated_and_can_be_looked_for(chatwoot, desk_with, fault, arrived):
    conversation = chatwoot.open_conversation(WRITER, "Hello")
    chatwoot.faults.append(fault)

    with pytest.raises(Trouble) as raised:
        await desk_with().post("1", "our-id", "Done.", public=True)

    assert (isinstance(raised.value, Refused), bool(raised.value.retry_after)) == (False, fault == "busy")
    assert await desk_with().has_comment("1", "our-id") == arrived
    assert len(chatwoot.written_by_us(conversation, public=True)) == arrived


async def test_a_deleted_or_hidden_conversation_is_gone_but_not_one_behind_an_expired_token(chatwoot, desk):
    chatwoot.open_conversation(WRITER, "Hello", inbox_id=MAIL)
    chatwoot.token = None
    with pytest.raises(Trouble, match="refused the token") as raised:
        await desk.read("1")
    assert not isinstance(raised.value, Refused)

    chatwoot.token = TOKEN
    assert (await desk.read("1")).status == "open"
    chatwoot.member_of = frozenset({WIDGET})
    assert (await desk.read("1"), await desk.read("2")) == (None, None)


@pytest.mark.parametrize("status", [200, 404])
async def test_a_proxys_own_page_is_an_outage(desk_with, status):
    with (
        serving(lambda _: Reply(status, headers={"Content-Type": "text/plain"}, content=b"No such site")) as url,
        pytest.raises(Trouble) as raised,
    ):
        await desk_with(url=url).read("1")

    assert not isinstance(raised.value, Refused)


@pytest.mark.parametrize(
    ("event", "named"),
    [
        ({"event": "message_created", "id": 900, "conversation": {"id": 4}}, "4"),
        ({"event": "conversation_status_changed", "id": 4}, "4"),
        ({"event": "conversation_typing_on", "conversation": {"id": 4}}, ""),
        ({"event": "contact_updated", "id": 4}, ""),
        ({"event": "conversation_updated", "id": "../teams"}, ""),
        ([], ""),
    ],
)
async def test_a_webhook_names_its_conversation_only_if_it_is_signed(chatwoot, desk_with, event, named):
    secrets = (WEBHOOK_SECRET, "another", None)

    found = [desk_with(webhook_secret=secret).ticket_in_webhook(*chatwoot.webhook(event)) for secret in secrets]

    assert found == [named, None, None]


@pytest.mark.parametrize(
    ("settings", "state", "status", "words"),
    [
        ({}, {}, "ok", "Signed in as Countersign. Inboxes: Website, Support mail."),
        ({"inboxes": "2"}, {}, "ok", "Inboxes: Support mail."),
        ({"token": "old"}, {}, "FAIL", "COUNTERSIGN_CHATWOOT_TOKEN"),
        ({}, {"is_a_bots_token": True}, "FAIL", "not a bot's"),
        ({"account": 8}, {}, "FAIL", "Theirs: 7."),
        ({}, {"member_of": frozenset()}, "FAIL", "sees no inbox"),
        ({"inboxes": "Website"}, {"member_of": frozenset({MAIL})}, "FAIL", "no inbox named website"),
    ],
)
async def test_preflight_names_the_cause_and_writes_nothing(chatwoot, desk_with, settings, state, status, words):
    vars(chatwoot).update(state)

    (probe,) = await desk_with(**settings).probe()

    assert (probe.status, words in probe.detail) == (status, True)
    assert all(each.startswith("GET") for each in chatwoot.requests)


async def test_one_odd_conversation_does_not_stop_the_others_from_being_listed(chatwoot, desk):
    cursor = desk.cursor_at(datetime.now(UTC))
    odd = chatwoot.open_conversation(WRITER, "Hello")
    odd.contact = None
    chatwoot.open_conversation(STRANGER, "Half of an emoji: \ud83d")

    assert [(each.ticket_id, each.in_scope) for each in (await desk.changes(cursor)).changed] == [
        ("2", True),
        ("1", True),
    ]
    assert (await desk.read("2")).comments[0].text.startswith("Half of an emoji")
    with pytest.raises(Trouble, match="not what its API gives"):
        await desk.read("1")
