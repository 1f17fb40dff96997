"""Signing in through a real provider, npm's oidc-provider, with the rules for each kind of provider."""

import asyncio
import contextlib
import json
import socket
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from countersign.access.code_key import CodeKey
from countersign.evals.preflight.sign_in import check_sign_in
from tests.service import PASSWORD, refusal
from tests.signing_in import (
    add_code,
    audited,
    email_of,
    new_link,
    run_users,
    sign_in_settings,
    signed_in,
    with_password,
)

pytestmark = [pytest.mark.e2e, pytest.mark.usefixtures("office")]

NPM = Path(__file__).parents[3] / "scripts" / "npm.py"
TENANT = "7c1e2a90-55b3-4d6f-8a21-0f9e3b7d4c11"


def settings_for(issuer, **more):
    return sign_in_settings(
        **{"oidc_client_id": "desk", "oidc_client_secret": "a~client+secret"} | more, oidc_issuer=issuer
    )


@pytest.fixture(scope="module")
async def issuers():
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, NPM, "exec", "--call", "node e2e/support/provider.js", stdin=pipe, stdout=pipe
    )
    yield await anext(json.loads(line) async for line in process.stdout if line.startswith(b"{"))
    process.stdin.close()
    await process.wait()


@dataclass
class Door:
    """A replica of the API, and its provider."""

    service: object
    issuer: str
    usual_claims: dict

    async def account(self, email, **claims):
        subject = claims.pop("subject", uuid.uuid4().hex)
        await self.service.owner.http.put(
            f"{self.issuer}/accounts/{subject}", json=self.usual_claims | {"email": email} | claims
        )
        return subject

    async def invited(self, role="agent"):
        invitation = await self.service.invite(role)
        return SimpleNamespace(**invitation["person"], link=invitation["link"].partition("#")[2])

    async def visit(self, started, subject, **changed):
        """Signs in at the provider. Gives what it puts in the address that it sends the browser back to."""
        url = httpx.URL(started.raise_for_status().json()["url"]).copy_merge_params(changed)
        there = await self.service.http()
        answer = await there.post((await there.get(url, follow_redirects=True)).url, data={"subject": subject})
        back = httpx.URL((await there.get(answer.headers["location"])).headers["location"])
        assert back.path == "/sign-in/callback"
        return {"state": back.params["state"], "code": back.params.get("code")}

    async def leave(self, subject, changed=None, **start):
        http = await self.service.http()
        return http, await self.visit(await http.post("/auth/provider/start", json=start), subject, **changed or {})

    async def enter(self, subject, changed=None, **start):
        """The client that is signed in, or the code of the refusal."""
        return await finish(*await self.leave(subject, changed, **start))

    async def colleague(self, role="agent"):
        person = await self.invited(role)
        return await self.enter(await self.account(person.email), link=person.link)


async def finish(http, answer):
    finished = await http.post("/auth/provider/finish", json=answer)
    if finished.is_success:
        return await signed_in(http)
    assert "set-cookie" not in finished.headers
    return refusal(finished)[1]


@pytest.fixture(scope="module")
async def doors(issuers, replica):
    google = {"oidc_google_domains": "maps.example,lumen.example"}
    kinds = {
        "standard": (issuers["standard"], {}, {"email_verified": True}),
        "google": (issuers["workplace"], google, {"email_verified": True, "hd": "lumen.example"}),
        "second_google": (issuers["workplace"], google, {}),
        "entra": (issuers["workplace"], {"oidc_entra_tenant": TENANT}, {"tid": TENANT}),
    }
    async with contextlib.AsyncExitStack() as stack:
        opened = {}
        for name, (issuer, more, claims) in kinds.items():
            opened[name] = Door(await stack.enter_async_context(replica(settings_for(issuer, **more))), issuer, claims)
        yield SimpleNamespace(**opened)


@pytest.mark.parametrize("kind", ["standard", "google"])
async def test_a_verified_address_connects_an_invited_person_once_and_then_only_the_subject_counts(doors, kind):
    door = getattr(doors, kind)
    person, other = await door.invited(), await door.invited("admin")
    subject = await door.account(person.email.upper())
    assert (await door.enter(subject)).id == person.id
    assert refusal(await door.service.owner.http.post("/auth/link", json={"token": person.link}))[1] == "link_spent"

    await door.account(other.email, subject=subject)
    assert (await door.enter(subject)).id == person.id
    assert await door.enter(await door.account(person.email)) == "other_account"
    assert (await audited(door.service, person.id))[1:] == [
        ("person.connected", {"proof": "email"}),
        *[("session.started", {"method": "provider"})] * 2,
        ("session.refused", {"method": "provider", "reason": "other_account"}),
    ]


@pytest.mark.parametrize(
    ("kind", "claims", "reason"),
    [
        ("google", {"hd": "rival.example"}, "wrong_organisation"),
        ("google", {"hd": None}, "wrong_organisation"),
        ("google", {"email_verified": False}, "not_connected"),
        ("standard", {"email_verified": "false"}, "not_connected"),
        ("standard", {"email_verified": None}, "not_connected"),
        ("entra", {"tid": str(uuid.UUID(int=1))}, "wrong_organisation"),
        ("entra", {"email_verified": True}, "not_connected"),
    ],
)
async def test_an_invited_address_is_not_enough(doors, kind, claims, reason):
    door = getattr(doors, kind)
    person = await door.invited()
    subject = await door.account(person.email, **claims)
    assert await door.enter(subject) == reason
    if reason == "wrong_organisation":
        assert await door.enter(subject, link=person.link) == reason


async def test_the_uninvited_the_lapsed_and_the_disabled_stay_out(doors):
    door = doors.google
    lapsed, disabled, left = [await door.invited() for _ in range(3)]
    subject = await door.account(left.email)
    session = await door.enter(subject)
    await door.service.sql("UPDATE links SET expires_at = now() WHERE person_id = %s", lapsed.id)
    for person in (disabled, left):
        await door.service.owner.http.patch(f"/api/v1/people/{person.id}", json={"disabled": True})

    # The long s is "s" once its case is folded.
    emails = ("stranger@lumen.example", lapsed.email.replace("s", "ſ"), lapsed.email, disabled.email)
    reasons = [await door.enter(each) for each in (*[await door.account(email) for email in emails], subject)]
    assert reasons == ["not_invited", "not_invited", "invitation_lapsed", "person_disabled", "person_disabled"]
    assert (await session.get("session")).status_code == 401
    assert "stranger" not in str(await door.service.sql("SELECT * FROM audit"))


async def test_at_entra_the_link_connects_the_account_and_a_new_link_replaces_it(doors):
    door = doors.entra
    person, other = await door.invited(), await door.invited()
    first, second = await door.account("any@lumen.example"), await door.account(person.email)
    waiting = await door.leave(second, link=person.link)
    assert (await door.enter(first, link=person.link)).id == person.id
    assert await finish(*waiting) == "link_spent"
    assert await door.enter(second) == "not_connected"
    assert await door.enter(first, link=other.link) == "account_taken"

    session = await door.enter(first)
    assert (await door.enter(second, link=await new_link(door.service, person.id))).id == person.id
    assert (await door.enter(first), (await session.get("session")).status_code) == ("not_connected", 401)
    assert (await door.enter(first, link=other.link)).id == other.id


async def test_a_link_needs_its_holders_code_and_ends_their_password(doors):
    door = doors.entra
    person = await door.service.person("lead")
    email, phone = await email_of(person), await add_code(door.service, person)
    link = await new_link(door.service, person.id)
    assert refusal(await person.http.post("/auth/provider/start", json={"link": link})) == (401, "code_needed")
    assert (await door.enter(await door.account(email), link=link, code=await phone.next_code())).id == person.id
    assert refusal((await with_password(door.service, email))[1]) == (401, "wrong_password")


async def test_someone_with_a_password_connects_their_account_unless_they_were_signed_out_meanwhile(doors):
    door = doors.entra
    person, signed_out = await door.service.person("agent"), await door.service.person("agent")
    subject = await door.account("any@lumen.example")
    assert refusal(await person.post("session/provider", password="a guess")) == (422, "wrong_password")

    answer = await door.visit(await signed_out.post("session/provider", password=PASSWORD), subject)
    await signed_out.http.delete("/api/v1/session")
    assert await finish(signed_out.http, answer) == "sign_in_spent"
    await finish(person.http, await door.visit(await person.post("session/provider", password=PASSWORD), subject))
    assert (await door.enter(subject)).id == person.id


async def test_an_answer_works_once_in_the_browser_that_started_and_on_any_replica(doors):
    door = doors.google
    person = await door.invited()
    subject = await door.account(person.email)
    http, answer = await door.leave(subject)
    second_tab = await door.visit(await http.post("/auth/provider/start", json={}), subject)
    other_browser, others_answer = await door.leave(subject)
    assert [await finish(each, answer) for each in (other_browser, await door.service.http())] == ["sign_in_spent"] * 2

    http.base_url = doors.second_google.service.url
    tries = await asyncio.gather(*(http.post("/auth/provider/finish", json=answer) for _ in range(3)))
    assert sorted(each.status_code for each in tries) == [204, 401, 401]
    assert (await finish(http, second_tab)).id == person.id
    assert await finish(other_browser, others_answer | {"code": answer["code"]}) == "provider_failed"


async def test_an_unused_code_from_another_sign_in_a_late_return_and_a_cancelled_one_are_refused(doors):
    door = doors.google
    subject = await door.account((await door.invited()).email)
    (http, answer), (late, late_answer) = await door.leave(subject), await door.leave(subject)
    assert await finish(http, answer | {"code": late_answer["code"]}) == "provider_failed"
    await door.service.sql("UPDATE provider_visits SET expires_at = now()")
    assert await finish(late, late_answer) == "sign_in_spent"
    assert await door.enter("nobody") == "provider_refused"
    for error, is_named in (("invalid_scope", True), ("Call this number", False)):
        state = httpx.URL((await http.post("/auth/provider/start", json={})).json()["url"]).params["state"]
        refused = await http.post("/auth/provider/finish", json={"state": state, "error": error})
        assert (refusal(refused), error in refused.text) == ((401, "provider_refused"), is_named)
    assert await door.enter(subject, {"nonce": "another"}) == "provider_failed"


async def test_an_id_token_must_be_the_providers_for_us_and_current_but_its_key_may_be_new(doors):
    door = doors.google
    person = await door.invited()

    async def enter(**spoil):
        return await door.enter(await door.account(person.email, subject=person.id, spoil=spoil))

    faults = ({"aud": "another"}, {"iss": "http://localhost"}, {"exp": 1}, {"nonce": None}, {"sub": "\x00"})
    assert [await enter(claims=each) for each in faults] == ["provider_failed"] * len(faults)
    assert await enter(key="wrong") == "provider_failed"
    assert (await enter(key="rotated")).id == person.id


async def test_with_passwords_off_only_the_provider_lets_anyone_in_until_the_command_line_says_so(doors):
    door, service = doors.entra, doors.entra.service
    admin, lead, invited = await door.colleague("admin"), await service.person("lead"), await door.invited()
    email, http = await email_of(lead), await service.http()
    assert (await admin.post("sign-in-rules", passwords=False)).json() == {"passwords": False, "code_required": False}

    assert [(await each.get("tickets")).status_code for each in (admin, lead)] == [200, 401]
    assert refusal((await with_password(service, email))[1]) == (403, "passwords_off")
    use = {"token": invited.link, "password": PASSWORD}
    assert refusal(await http.post("/auth/link", json=use)) == (403, "passwords_off")
    assert refusal(await service.owner.get("keys")) == (403, "owner_shut_out")
    assert (await http.get("/auth/methods")).json()["passwords"] is False
    assert (await door.enter(await door.account(invited.email), link=invited.link)).id == invited.id
    assert (await audited(service, admin.id))[-1] == ("sign_in.rules_changed", {"passwords": False})
    checks = await check_sign_in(sign_in_settings(), service.conninfo, CodeKey(None, None))
    assert (checks[0].status, "users rules --passwords" in checks[0].detail) == ("FAIL", True)

    assert "Passwords are on." in (await run_users(service, "rules", "--passwords")).output
    assert ((await with_password(service, email))[1].status_code, (await lead.get("session")).status_code) == (204, 401)


async def test_the_provider_meets_the_rule_on_codes_and_the_password_of_its_user_cannot_add_one(doors):
    door = doors.google
    admin, by_password = await door.colleague("admin"), await door.service.person("lead")
    by_provider = await door.enter(await door.account(await email_of(by_password)))
    (await admin.post("sign-in-rules", code_required=True)).raise_for_status()
    assert [(await each.get("tickets")).status_code for each in (by_provider, by_password)] == [200, 403]
    assert refusal(await by_password.post("session/code", password=PASSWORD)) == (403, "use_the_provider")
    assert (await by_provider.post("session/code", password=PASSWORD)).status_code == 200


async def test_preflight_names_what_is_wrong(issuers):
    async def checked(issuer, **more):
        settings = settings_for(issuer, **{"public_url": "http://127.0.0.1:8000"} | more)
        (check,) = await check_sign_in(settings, None, CodeKey(None, None))
        return f"{check.status} {check.detail}"

    issuer = issuers["workplace"]
    for each in issuers.values():
        assert (await checked(each)).startswith("ok ")
    assert "OIDC_CLIENT_SECRET" in await checked(issuer, oidc_client_secret="stale")
    assert "PUBLIC_URL" in await checked(issuer, public_url=None)
    assert "answered 404" in await checked(f"{issuer}/realm")
    assert "another address" in await checked(issuer.replace("localhost", "127.0.0.1"))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "could not be reached" in await checked(f"http://127.0.0.1:{closed.getsockname()[1]}")
