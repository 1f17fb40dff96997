"""What staff do to sign in: with a password, with a code, and from the command line."""

import asyncio
import time

import pyotp
from typer.testing import CliRunner

from countersign.cli.access import users
from countersign.settings import Settings
from tests.service import PASSWORD, Client

CODE_KEY = "a key for the codes of these tests"


def sign_in_settings(**given):
    return Settings.model_validate({"code_key": CODE_KEY} | given)


async def signed_in(http):
    session = (await http.get("/api/v1/session")).raise_for_status().json()
    http.headers["X-CSRF-Token"] = session["csrf_token"]
    return Client(http, session["id"])


async def with_password(service, email, password=PASSWORD, **more):
    http = await service.http()
    return http, await http.post("/auth/sign-in", json={"email": email, "password": password} | more)


async def email_of(person):
    return (await person.read("session"))["person"]["email"]


async def new_link(service, person_id):
    return (await service.owner.post(f"people/{person_id}/link")).raise_for_status().json()["link"].partition("#")[2]


class Phone:
    def __init__(self, service, person_id, key):
        self.service, self.person_id, self.key = service, person_id, key

    def code(self, seconds_ahead=0):
        return pyotp.TOTP(self.key).at(int(time.time()) + seconds_ahead)

    def wrong_code(self):
        return min({f"{number:06}" for number in range(6)} - {self.code(30 * step) for step in range(-2, 3)})

    async def next_code(self):
        """As if the last one had been used long ago."""
        await self.service.sql("UPDATE authenticators SET last_step = 0 WHERE person_id = %s", self.person_id)
        return self.code()


async def add_code(service, person):
    begun = (await person.post("session/code", password=PASSWORD)).raise_for_status().json()
    phone = Phone(service, person.id, begun["key"])
    (await person.post("session/code/confirmation", code=phone.code())).raise_for_status()
    return phone


async def run_users(service, *arguments, **settings):
    env = {"COUNTERSIGN_DATABASE_URL": service.conninfo, "COUNTERSIGN_CODE_KEY": CODE_KEY} | settings
    return await asyncio.to_thread(CliRunner().invoke, users, arguments, env=env)


async def audited(service, person_id):
    query = """SELECT event, data - 'person_id' AS data FROM audit
               WHERE %s IN (actor_id, data ->> 'person_id') ORDER BY position"""
    return [(row["event"], row["data"]) for row in await service.sql(query, person_id)]
