"""An admin erases a customer as the command does."""

from dataclasses import replace

import httpx
import pytest
from pydantic import SecretStr

from countersign.api.app import create_app
from countersign.cli import wiring
from countersign.settings import Settings
from tests.erased import places_of
from tests.erasure.test_erasing import person, rows_of
from tests.mail_servers import letter
from tests.redis_server import redis_server
from tests.service import COMPLAINT, TOKEN, Client, refusal


async def test_it_shows_what_goes_then_erases_it_in_the_admins_name(office):
    app, admin = office.app, await office.app.person("admin")
    customer, address = await person(office, "quolt")
    sharer = await app.customer()
    await app.sql("INSERT INTO contacts (customer_id, name, email) VALUES (%s, 'Desk', 'desk@both.example')", customer)
    await app.sql("INSERT INTO contacts (customer_id, name, email) VALUES (%s, 'Desk', 'desk@both.example')", sharer)
    ticket = await office.work(letter(address, COMPLAINT))

    before = await rows_of(app, customer, ticket)
    shown = await admin.read("erasure", customer_id=customer)
    assert f"Tickets: 1 (#{ticket['number']})" in shown["goes"]
    assert shown["stays"] == [f"These accounts share an address with them, and keep it: {sharer}."]
    assert await rows_of(app, customer, ticket) == before

    assert (await admin.post("erasure", customer_id=customer)).json() == shown
    assert await places_of(app, "quolt") == set()
    assert (await admin.post("erasure", customer_id=customer)).json()["goes"] == []
    entries = await app.sql("SELECT event FROM audit WHERE actor_id = %s AND event ~ 'erased' ORDER BY 1", admin.id)
    assert [entry["event"] for entry in entries] == ["customer.erased", "ticket.erased"]
    assert (await admin.evidence(ticket))["steps"][-1]["actor"] == "The admin"


async def test_it_refuses_where_the_command_does(office):
    owner = office.app.owner
    customer, address = await person(office, "drimmle")
    ticket = await office.work(letter(address, COMPLAINT))
    (await owner.decide(ticket)).raise_for_status()
    office.backend.script.append(None)
    await office.steps.conclude(ticket)

    for call in (owner.get, owner.post):
        refused = await call("erasure", customer_id=customer)
        assert refusal(refused) == (409, "action_under_way")
        assert f"The refund on ticket #{ticket['number']} is unknown" in refused.json()["detail"]
        assert refusal(await call("erasure", customer_id="Ana Drimmle")) == (404, "customer_not_found")
    assert "customers.name" in await places_of(office.app, "drimmle")
    await office.steps.conclude(ticket)


@pytest.mark.e2e
async def test_nothing_is_erased_while_redis_is_away(office):
    customer, _ = await person(office, "harbex")
    with redis_server() as server:
        server.kill()
        settings = Settings.model_construct(redis_url=SecretStr(server.url))
        async with wiring.open_backend(office.app.roles, settings, TOKEN) as backend:
            api = httpx.ASGITransport(create_app(replace(backend, owner_conninfo=office.app.conninfo)))
            headers = {"Authorization": f"Bearer {TOKEN}"}
            async with httpx.AsyncClient(transport=api, base_url="http://desk.example", headers=headers) as http:
                refused = await Client(http).post("erasure", customer_id=customer)
    assert refusal(refused) == (409, "cannot_erase")
    assert refused.json()["detail"].startswith("Nothing was erased. Redis did not answer")
    assert "customers.name" in await places_of(office.app, "harbex")
