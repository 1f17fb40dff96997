"""Several API replicas on one database, and what stands in front of them."""

import asyncio
import contextlib

import httpx
import pytest
from pydantic import ValidationError

from countersign.access import attempts
from countersign.access.tokens import hash_of
from countersign.api.app import create_app
from countersign.cli import wiring
from countersign.cli.http_server import HttpServer, bind, url_of
from countersign.settings import Settings
from tests.redis_server import redis_server
from tests.service import COMPLAINT, PASSWORD, Client, charged_twice, refusal


@contextlib.asynccontextmanager
async def replica(app, caller=None, **changes):
    """Another API on the database of `app`, with no workers and no owner token, called as `caller`."""
    settings = Settings(**changes)
    async with wiring.open_backend(app.roles, settings, None) as backend:
        listening, server = bind("127.0.0.1", 0), HttpServer(create_app(backend), settings.proxy_networks)
        listening.listen()
        serving = asyncio.create_task(server.serve([listening]))
        login = {"headers": caller.http.headers, "cookies": caller.http.cookies} if caller else {}
        try:
            async with httpx.AsyncClient(
                base_url=url_of(listening), timeout=40, trust_env=False, verify=False, **login
            ) as http:
                yield Client(http)
        finally:
            server.should_exit = True
            await serving


async def test_a_ticket_is_submitted_to_one_replica_streamed_from_a_second_and_approved_on_a_third(app):
    customer, key, lead = await app.customer(*charged_twice()), await app.key("intake"), await app.person("lead")
    async with replica(app, key) as first, replica(app, key) as second, replica(app, lead) as third:
        sent = await first.post("tickets", text=COMPLAINT, requester={"customer_id": customer, "verified": True})
        ticket, steps = sent.json(), []
        async for _, event in second.stream(f"tickets/{ticket['id']}/events"):
            steps.append(event["step"])
            if event["step"] == "gate":
                await third.approve(await third.settled(ticket))
    assert (steps[0], steps[-4:]) == ("intake", ["gate", "decision", "execute", "reply"])
    assert await app.owner.given(customer) == [("refund", "40.00", f"{customer}-again")]


async def test_past_the_limit_a_ticket_gets_429_and_a_resend_is_neither_counted_nor_refused(app):
    key = await app.key("intake")
    async with replica(app, key, key_limit=2) as api:

        async def send(name):
            return await api.http.post("/api/v1/tickets", json={"text": "Hello?"}, headers={"Idempotency-Key": name})

        answers = [await send(name) for name in "aaabca"]
        assert [answer.status_code for answer in answers] == [202, 202, 202, 202, 429, 202]
        assert refusal(answers[4]) == (429, "too_many_requests")
        assert 0 < int(answers[4].headers["Retry-After"]) <= 60
        assert (await api.settled(answers[5].json()))["id"] == answers[0].json()["id"]
    assert len(await app.sql("SELECT id FROM tickets WHERE submitted_by = %s", key.id)) == 2


@pytest.mark.e2e
async def test_two_replicas_share_a_limit_and_carry_on_without_redis(app):
    key = await app.key("intake")
    with redis_server() as redis:
        settings = {"key_limit": 2, "redis_url": redis.url}
        async with replica(app, key, **settings) as one, replica(app, key, **settings) as other:

            async def statuses():
                return [(await api.post("tickets", text="Hello?")).status_code for api in (one, other, one, other)]

            assert await statuses() == [202, 202, 429, 429]
            redis.kill()
            assert await statuses() == [202, 202, 429, 429]


@pytest.fixture(scope="module")
async def email(app):
    person = await app.person("agent")
    return (await app.sql("SELECT email FROM people WHERE id = %s", person.id))[0]["email"]


@pytest.fixture(scope="module")
async def _locked_out(app):
    for address in ("203.0.113.9", "2001:db8:0:1::/64"):
        await app.sql(
            "INSERT INTO sign_in_attempts VALUES (%s, %s, now() + interval '1 hour')",
            *(hash_of(f"address:{address}"), attempts.ATTEMPTS_FROM_AN_ADDRESS),
        )


async def sign_in(api, email, forwarded_for):
    headers = {"X-Forwarded-For": forwarded_for, "X-Forwarded-Proto": "https"}
    response = await api.http.post("/auth/sign-in", json={"email": email, "password": PASSWORD}, headers=headers)
    return response.status_code, "; secure" in response.headers.get("set-cookie", "").lower()


@pytest.mark.usefixtures("_locked_out")
@pytest.mark.parametrize("proxies", ["", "192.0.2.0/24"])
async def test_forwarded_headers_from_anyone_else_are_ignored(app, email, proxies, monkeypatch):
    monkeypatch.setenv("FORWARDED_ALLOW_IPS", "*")
    async with replica(app, trusted_proxies=proxies) as api:
        assert await sign_in(api, email, "203.0.113.9") == (204, False)


@pytest.mark.usefixtures("_locked_out")
async def test_a_configured_proxy_is_believed_as_far_as_the_first_stranger(app, email):
    async with replica(app, trusted_proxies="127.0.0.1, 192.0.2.0/24") as api:
        for chain in ("203.0.113.9", "198.51.100.1, 203.0.113.9, ::ffff:192.0.2.7", "2001:db8:0:1::beef"):
            assert await sign_in(api, email, chain) == (429, False)
        assert await sign_in(api, email, "203.0.113.9, 198.51.100.1") == (204, True)


@pytest.mark.parametrize("proxies", ["*", "proxy.example", "10.0.0.1/8", "0.0.0.0/0"])
def test_a_proxy_must_be_an_address_or_a_network_and_not_everyone(proxies):
    with pytest.raises(ValidationError, match="trusted_proxies"):
        Settings(trusted_proxies=proxies)
