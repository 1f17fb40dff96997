import asyncio
import contextlib
import uuid

import pytest

from tests.service import COMPLAINT, charged_twice, refusal
from tests.talking import WHICH_ACCOUNT


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (b"", (422, "bad_body")),
        (b"{", (400, "bad_json")),
        (b"[]", (422, "bad_body")),
        (b'{"text": "\xff"}', (400, "bad_json")),
        pytest.param(b"[" * 100_000, (400, "bad_json"), id="deep"),
        (b'{"text": 7}', (422, "invalid_request")),
        (b'{"text": " \\n\\u0000"}', (422, "blank_text")),
        (b'{"text": "Hi", "requester": {"verified": "yes"}}', (422, "invalid_request")),
        pytest.param(b'{"text": "%s"}' % (b"x" * 100_001), (422, "invalid_request"), id="long"),
        pytest.param(b'{"text": "%s"}' % (b"x" * 2_000_000), (413, "body_too_large"), id="huge"),
    ],
)
async def test_a_bad_body_gets_a_problem_that_names_the_cause(app, body, expected):
    response = await app.owner.http.post("/api/v1/tickets", content=body, headers={"Content-Type": "application/json"})
    assert refusal(response) == expected


@pytest.mark.parametrize(
    "text",
    [
        r"nul \u0000 and half \ud83d",
        r"%_' \\ {x} %(y)s $1",
        "#" + "9" * 400,
        "word " * 20_000,
        "a" * 100_000,
        "1," * 50_000,
        "👩‍💻",
    ],
    ids=lambda text: ascii(text[:12]),
)
async def test_odd_text_is_worked_to_an_end(app, text):
    body = f'{{"text": "{text}", "subject": "\\u0000", "requester": {{"email": "\\ud83d\\u0000"}}}}'
    response = await app.owner.http.post("/api/v1/tickets", content=body, headers={"Content-Type": "application/json"})
    assert (await app.owner.settled(response.json()))["status"] in ("resolved", "awaiting_approval", "needs_identity")


@pytest.mark.parametrize(
    ("path", "status"),
    [
        (f"tickets/{uuid.UUID(int=1)}", 404),
        (f"tickets/{uuid.UUID(int=1)}/events", 404),
        ("tickets/nonsense", 422),
        (f"tickets/{uuid.UUID(int=1)}?wait=nan", 422),
        ("tickets?cursor=x", 422),
        ("tickets?status=nonsense", 422),
        ("tickets?q=%00", 422),
        ("customers/nobody", 404),
        ("customers/%00", 422),
        ("audit?since=yesterday", 422),
        ("nonsense", 404),
    ],
)
async def test_a_bad_address_gets_a_problem(app, path, status):
    assert refusal(await app.owner.http.get(f"/api/v1/{path}"))[0] == status


async def test_an_idempotency_key_gives_one_ticket_to_one_caller_for_one_body(app):
    async def send(caller, text="Hello?"):
        return await caller.http.post("/api/v1/tickets", json={"text": text}, headers={"Idempotency-Key": "once"})

    ids = {response.json()["id"] for response in await asyncio.gather(*(send(app.owner) for _ in range(6)))}
    assert len(ids) == 1
    assert refusal(await send(app.owner, "Another")) == (422, "idempotency_key_reused")
    assert (await send(await app.key("intake"))).json()["id"] not in ids


async def test_events_stay_open_across_the_gate_and_replay_from_any_point(app):
    _, ticket = await app.waiting_refund()
    path, live = f"tickets/{ticket['id']}/events", []
    async for event in app.owner.stream(path):
        live.append(event)
        if event[1]["step"] == "gate":
            await app.owner.decide(ticket)
    assert [data["step"] for _, data in live[-4:]] == ["gate", "decision", "execute", "reply"]
    assert [event async for event in app.owner.stream(path)] == live
    assert [event async for event in app.owner.stream(path, **{"Last-Event-ID": live[2][0]})] == live[3:]


async def test_one_stream_tells_a_console_of_every_change_until_its_person_is_disabled(app):
    viewer, (_, ticket) = await app.person("viewer"), await app.waiting_refund()
    async with contextlib.aclosing(viewer.stream("changes")) as changes, asyncio.timeout(30):
        assert (await anext(changes))[1] == {"tickets": None}
        await app.owner.decide(ticket, "deny")
        await anext(data async for _, data in changes if ticket["id"] in data["tickets"])
        await app.owner.http.patch(f"/api/v1/people/{viewer.id}", json={"disabled": True})
        async for _ in changes:
            pass


async def test_an_intake_key_sees_only_the_status_and_the_requesters_reply_of_its_own_tickets(app):
    key, customer = await app.key("intake"), await app.customer(*charged_twice())
    waiting = await key.ask(COMPLAINT, customer)
    assert waiting == {"id": waiting["id"], "status": "awaiting_approval", "reply": None}
    await app.owner.approve(await app.owner.settled(waiting))
    assert "refunded" in (await key.settled(waiting))["reply"]["text"]
    assert {field async for _, data in key.stream(f"tickets/{waiting['id']}/events") for field in data} == {
        "step",
        "at",
    }

    claimed = await key.ask(f"{COMPLAINT} Customer id {customer}")
    assert (claimed["status"], claimed["reply"]["text"]) == ("resolved", WHICH_ACCOUNT)
    for path in ("", "/events"):
        assert (await (await app.key("intake")).get(f"tickets/{waiting['id']}{path}")).status_code == 404
