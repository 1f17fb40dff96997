"""The whole service in the test's own event loop: real Postgres, real workers, real HTTP."""

import asyncio
import contextlib
import itertools
import json
from dataclasses import dataclass, replace

import httpx

from countersign.api.app import create_app
from countersign.cli import wiring
from countersign.cli.http_server import HttpServer, bind, url_of
from countersign.company.directory.keys import customer_keys
from countersign.postgres.migrate import as_owner
from countersign.postgres.pools import Connection
from countersign.postgres.roles import Logins
from countersign.settings import Settings
from tests.builders import NOW, POLICY_TEXT, charge

NO_SETTINGS = Settings.model_construct()
TOKEN = "owner-token-for-tests"
PASSWORD = "correct horse battery"
COMPLAINT = "I was charged twice this week. Please refund the duplicate."
DOCS = {
    "refunds.md": "---\naudience: public\n---\n# Refund policy\n\nWe refund a charge within 30 days.",
    "exports.md": "---\naudience: public\n---\n# Exporting a map\n\nAn exported map can be at most 8,000 pixels wide.",
    "retention.md": "# Keeping customers\n\nNever offer more than one free month to anyone who threatens to leave.",
}

_numbers = itertools.count(1)


def write_company(folder, policy=POLICY_TEXT):
    (folder / "docs").mkdir(parents=True, exist_ok=True)
    (folder / "policy.toml").write_text(policy)
    for name, text in DOCS.items():
        (folder / "docs" / name).write_text(text)
    (folder / "customers.csv").write_text(
        "id,name,email,company,plan,status\nbystander,Ines Canary,ines@canary.example,Canary Co,studio,active\n"
    )
    (folder / "billing.csv").write_text(
        "id,customer_id,kind,status,amount,currency,description,occurred_at,refunds_id\n"
        "bystander-1,bystander,charge,completed,40.00,USD,Canary plan,2 days ago,\n"
    )
    (folder / "incidents.csv").write_text(
        "id,title,started_at,ended_at\nINC-1,Maps did not load,60 hours ago,51 hours ago\n"
    )
    return folder


def charged_twice(amount="40.00"):
    return charge("first", amount, days=3), charge("again", amount, days=2)


@dataclass(frozen=True)
class Client:
    """One caller. `get` and `post` take paths below /api/v1."""

    http: httpx.AsyncClient
    id: str = "owner"

    async def get(self, path, **params):
        return await self.http.get(f"/api/v1/{path}", params=params)

    async def post(self, path, **body):
        return await self.http.post(f"/api/v1/{path}", json=body)

    async def read(self, path, **params):
        return (await self.get(path, **params)).raise_for_status().json()

    async def settled(self, ticket):
        return await self.read(f"tickets/{ticket['id']}", wait=30)

    async def ask(self, text, customer=None, **fields):
        requester = {"requester": {"customer_id": customer, "verified": True}} if customer else {}
        return await self.settled(
            (await self.post("tickets", text=text, **requester, **fields)).raise_for_status().json()
        )

    async def on(self, ticket, verb, **body):
        return await self.post(f"tickets/{ticket['id']}/{verb}", **body)

    async def do(self, ticket, verb, **body):
        response = await self.on(ticket, verb, **body)
        assert response.status_code == 200, response.text
        return response.json()

    async def decide(self, ticket, decision="approve", **fields):
        return await self.on(ticket, "decision", proposal_id=ticket["proposal"]["id"], decision=decision, **fields)

    async def approve(self, ticket, **fields):
        response = await self.decide(ticket, **fields)
        assert response.status_code == 200, response.text
        return await self.settled(ticket)

    async def evidence(self, ticket):
        return await self.read(f"tickets/{ticket['id']}/evidence")

    async def given(self, customer):
        """The kind, amount and target of each ledger row that is not a charge, oldest first."""
        rows = reversed((await self.read(f"customers/{customer}"))["billing"])
        return [(row["kind"], row["amount"], row["refunds_id"]) for row in rows if row["kind"] != "charge"]

    async def stream(self, path, **headers):
        async with self.http.stream("GET", f"/api/v1/{path}", headers=headers) as response:
            event_id = None
            async for line in response.raise_for_status().aiter_lines():
                field, _, value = line.partition(": ")
                if field == "id":
                    event_id = value
                elif field == "data":
                    yield event_id, json.loads(value)


def refusal(response):
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["detail"]
    return response.status_code, response.json()["code"]


@dataclass(frozen=True)
class Service:
    url: str
    owner: Client
    db: Connection  # As the database's owner.
    roles: Logins
    conninfo: str
    _open: contextlib.AsyncExitStack

    async def sql(self, query, *params):
        cursor = await self.db.execute(query, params or None)
        return await cursor.fetchall() if cursor.description is not None else []

    async def customer(self, *entries, name=None, company="", plan="studio", status="active", id=None):
        """A new customer with these ledger rows. Each row's id gets the customer's in front, as in `K-7-again`."""
        number = next(_numbers)
        id, name, email = id or f"K-{number}", name or f"Person Number{number}", f"person{number}@firm.example"
        await self.sql("INSERT INTO customers VALUES (%s, %s, %s, %s, %s, %s)", id, name, email, company, plan, status)
        for key in customer_keys(id, name, email, company):
            await self.sql("INSERT INTO customer_keys VALUES (%s, %s, %s, %s)", *key)
        await self.record(id, *entries)
        return id

    async def record(self, customer, *entries):
        for row in entries:
            await self.sql(
                """INSERT INTO billing (
                       id, customer_id, kind, status, amount_minor, currency, description, occurred_at, refunds_id
                   ) VALUES (%s, %s, %s, %s, %s, %s, %s, now() - %s, %s)""",
                *(f"{customer}-{row.id}", customer, row.kind, row.status, row.amount.minor, row.amount.currency),
                *(row.description, NOW - row.occurred_at, row.refunds_id and f"{customer}-{row.refunds_id}"),
            )

    async def waiting_refund(self, amount="40.00"):
        customer = await self.customer(*charged_twice(amount))
        ticket = await self.owner.ask(COMPLAINT, customer)
        assert (ticket["status"], ticket["proposal"]["action"]) == ("awaiting_approval", "refund")
        return customer, ticket

    async def http(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return await self._open.enter_async_context(_http(self.url, headers))

    async def invite(self, role):
        email = f"staff{next(_numbers)}@lumen.example"
        return (await self.owner.post("people", name=f"The {role}", email=email, role=role)).raise_for_status().json()

    async def person(self, role):
        invitation, http = await self.invite(role), await self.http()
        link = {"token": invitation["link"].partition("#")[2], "password": PASSWORD}
        (await http.post("/auth/link", json=link)).raise_for_status()
        http.headers["X-CSRF-Token"] = (await http.get("/api/v1/session")).json()["csrf_token"]
        return Client(http, invitation["person"]["id"])

    async def key(self, role):
        issued = (await self.owner.post("keys", name="Website", role=role)).raise_for_status().json()
        return Client(await self.http(issued["token"]), issued["key"]["id"])

    async def until(self, query, *params):
        """Wait for a query to give rows."""
        async with asyncio.timeout(30):
            while not (rows := await self.sql(query, *params)):  # noqa: ASYNC110
                await asyncio.sleep(0.02)
        return rows


def _http(url, headers):
    return httpx.AsyncClient(base_url=url, headers=headers, timeout=40, trust_env=False, verify=False)


@contextlib.asynccontextmanager
async def running(conninfo, folder, engines=None, settings=NO_SETTINGS, *, local_ledger=True):
    """Without engines there are no workers, and the test plays their part."""
    roles = await wiring.prepare(conninfo, wiring.Company.read(folder), local_ledger=local_ledger)
    async with contextlib.AsyncExitStack() as stack:
        if engines:
            await stack.enter_async_context(wiring.run_workers(roles, engines, settings))
        backend = await stack.enter_async_context(wiring.open_backend(roles, settings, TOKEN))
        listening, server = bind("127.0.0.1", 0), HttpServer(create_app(replace(backend, owner_conninfo=conninfo)))
        listening.listen()
        serving = asyncio.create_task(server.serve([listening]))
        stack.push_async_callback(lambda: serving)
        stack.callback(setattr, server, "should_exit", True)

        url = url_of(listening)
        owner = Client(await stack.enter_async_context(_http(url, {"Authorization": f"Bearer {TOKEN}"})))
        yield Service(url, owner, await stack.enter_async_context(as_owner(conninfo)), roles, conninfo, stack)
