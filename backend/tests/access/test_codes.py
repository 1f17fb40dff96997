"""One-time codes, and the rule that requires them."""

import asyncio
import re
import stat
import uuid

import pyotp
import pytest
from pydantic import SecretStr

from countersign.access import people
from countersign.access.code_key import CodeKey
from countersign.errors import Conflict
from countersign.evals.preflight.sign_in import check_sign_in
from tests.api.test_who_may_call import MAY_CALL
from tests.erased import places_of
from tests.service import PASSWORD, refusal
from tests.signing_in import (
    CODE_KEY,
    Phone,
    add_code,
    audited,
    email_of,
    new_link,
    run_users,
    sign_in_settings,
    signed_in,
    with_password,
)


async def require_codes(office):
    admin = await office.person("admin")
    await add_code(office, admin)
    (await admin.post("sign-in-rules", code_required=True)).raise_for_status()
    return admin


async def test_a_code_counts_once_it_is_confirmed_and_ends_the_other_sessions(office):
    person = await office.person("agent")
    email = await email_of(person)
    assert refusal(await person.post("session/code", password="a guess")) == (422, "wrong_password")
    begun = (await person.post("session/code", password=PASSWORD)).json()
    phone, scanned = Phone(office, person.id, begun["key"]), pyotp.parse_uri(begun["uri"])
    assert (scanned.secret, scanned.name, begun["qr_code"][:18]) == (phone.key, email, "data:image/svg+xml")
    assert refusal(await person.post("session/code/confirmation", code=phone.wrong_code())) == (422, "wrong_code")
    elsewhere, answer = await with_password(office, email)
    assert answer.status_code == 204

    code = phone.code()
    assert (await person.post("session/code/confirmation", code=f"{code[:3]} {code[3:]}")).status_code == 204
    assert [(await http.get("/api/v1/tickets")).status_code for http in (person.http, elsewhere)] == [200, 401]
    assert refusal((await with_password(office, email))[1]) == (401, "code_needed")
    assert refusal((await with_password(office, email, code=code))[1]) == (422, "code_used")
    assert refusal((await with_password(office, email, "a guess", code=phone.code(30)))[1]) == (401, "wrong_password")
    assert (await with_password(office, email, code=phone.code(30)))[1].status_code == 204
    assert refusal(await person.post("session/code", password=PASSWORD)) == (409, "has_code")
    assert (await audited(office, person.id))[-4:] == [
        ("person.code_added", {}),
        ("session.refused", {"reason": "code_used"}),
        ("session.refused", {}),
        ("session.started", {"method": "password", "with_code": True}),
    ]


async def test_one_code_sent_three_times_at_once_signs_in_once(office):
    person = await office.person("agent")
    email, code = await email_of(person), await (await add_code(office, person)).next_code()
    answers = await asyncio.gather(*(with_password(office, email, code=code) for _ in range(3)))
    assert sorted(answer.status_code for _, answer in answers) == [204, 422, 422]


async def test_a_code_of_another_time_or_shape_is_wrong(office):
    person = await office.person("agent")
    email, phone = await email_of(person), await add_code(office, person)
    for code in (phone.code(120), phone.code(-120), "٣٣٣é\x00", " "):
        assert refusal((await with_password(office, email, code=code))[1]) == (422, "wrong_code")


async def test_guesses_are_limited_in_five_minutes_and_in_a_day(office):
    person = await office.person("agent")
    phone, http = await add_code(office, person), await office.http()
    credentials = {"email": await email_of(person), "password": PASSWORD}

    async def guess(code):
        return await http.post("/auth/sign-in", json=credentials | {"code": code})

    assert [(await guess(phone.wrong_code())).status_code for _ in range(6)] == [422] * 5 + [429]
    for _ in range(3):
        await office.sql("DELETE FROM sign_in_attempts WHERE resets_at < now() + interval '1 hour'")
        assert [(await guess(phone.wrong_code())).status_code for _ in range(5)] == [422] * 5
    await office.sql("DELETE FROM sign_in_attempts WHERE resets_at < now() + interval '1 hour'")
    assert int((await guess(await phone.next_code())).headers["Retry-After"]) > 80_000


async def test_a_link_sets_a_password_but_does_not_stand_in_for_the_code(office):
    person = await office.person("lead")
    phone, http = await add_code(office, person), await office.http()
    use = {"token": await new_link(office, person.id), "password": "a wholly new phrase"}
    assert (await http.post("/auth/link-holder", json={"token": use["token"]})).json()["needs_code"]
    assert refusal(await http.post("/auth/link", json=use)) == (401, "code_needed")
    assert refusal(await http.post("/auth/link", json=use | {"code": phone.wrong_code()})) == (422, "wrong_code")
    assert (await http.post("/auth/link", json=use | {"code": await phone.next_code()})).status_code == 204


async def test_removing_ones_own_code_takes_the_password_and_a_code(office):
    admin = await office.person("admin")
    phone = await add_code(office, admin)

    async def remove(password, code):
        return await admin.post("session/code/removal", password=password, code=code)

    assert refusal(await admin.http.delete(f"/api/v1/people/{admin.id}/code")) == (409, "own_account")
    assert refusal(await remove("a guess", await phone.next_code())) == (422, "wrong_password")
    assert refusal(await remove(PASSWORD, "")) == (401, "code_needed")
    assert (await remove(PASSWORD, await phone.next_code())).status_code == 204
    assert (await with_password(office, await email_of(admin)))[1].status_code == 204


@pytest.mark.parametrize("by", ["owner", "terminal"])
async def test_a_reset_ends_the_code_and_the_sessions(office, by):
    person = await office.person("agent")
    email = await email_of(person)
    await add_code(office, person)
    if by == "terminal":
        assert (await run_users(office, "reset-code", email)).exit_code == 0
    else:
        assert (await office.owner.http.delete(f"/api/v1/people/{person.id}/code")).json()["has_code"] is False
    assert (await person.get("session")).status_code == 401
    assert await office.sql("SELECT actor_id, event FROM audit ORDER BY position DESC LIMIT 1") == [
        {"actor_id": by, "event": "person.code_removed"}
    ]
    assert (await with_password(office, email))[1].status_code == 204


async def test_the_rule_closes_every_route_to_an_open_session_until_it_adds_a_code(office):
    lead = await office.person("lead")
    await require_codes(office)
    open_routes = set()
    for route in (
        route for route, callers in MAY_CALL.items() if "nobody" not in callers and route != "DELETE session"
    ):
        method, path = re.sub(r"\{\w+\}", uuid.uuid4().hex, route).split()
        answer = await lead.http.request(method, path if path.startswith("/") else f"/api/v1/{path}")
        if (answer.status_code, answer.json().get("code")) != (403, "code_required"):
            open_routes.add(route)
    assert open_routes == {"GET session", "POST session/code", "POST session/code/confirmation"}
    assert (await lead.read("session"))["must_add_code"]
    await add_code(office, lead)
    assert (await lead.get("batch")).status_code != 403


async def test_the_rule_meets_a_new_password_session_a_link_a_promotion_and_a_removed_code(office):
    agent, viewer = await office.person("agent"), await office.person("viewer")
    admin = await require_codes(office)
    by_password = await signed_in((await with_password(office, await email_of(agent)))[0])
    invited = (await admin.post("people", name="Ana", email=f"ana.{admin.id}@lumen.example", role="agent")).json()
    http = await office.http()
    await http.post("/auth/link", json={"token": invited["link"].partition("#")[2], "password": PASSWORD})
    by_link = await signed_in(http)
    phone = await add_code(office, by_link)
    assert [(await each.get("tickets")).status_code for each in (by_password, by_link, viewer)] == [403, 200, 200]

    await admin.http.patch(f"/api/v1/people/{viewer.id}", json={"role": "agent"})
    await by_link.post("session/code/removal", password=PASSWORD, code=await phone.next_code())
    assert [refusal(await each.get("tickets")) for each in (viewer, by_link)] == [(403, "code_required")] * 2


async def test_the_owner_is_no_way_round_the_rule_and_the_command_line_is_the_way_back(office):
    http = await office.http()
    await http.post("/auth/link", json={"token": await people.new_link(office.db, "owner")})
    owner_session, link = await signed_in(http), await people.new_link(office.db, "owner")
    await require_codes(office)

    assert (await owner_session.get("tickets")).status_code == 401
    assert refusal(await http.post("/auth/link", json={"token": link})) == (403, "owner_shut_out")
    ticket = (await office.owner.post("tickets", text="Hello")).raise_for_status().json()
    assert (await office.owner.get("tickets")).status_code == 200
    for answer in (await office.owner.on(ticket, "decision"), await office.owner.post("sign-in-rules")):
        assert refusal(answer) == (403, "owner_shut_out")

    assert "A code is optional." in (await run_users(office, "rules", "--no-require-code")).output
    assert (await http.post("/auth/link", json={"token": link})).status_code == 204


async def test_an_admin_must_meet_a_rule_to_set_it(office):
    for caller in (office.owner, await office.person("admin")):
        for rule in ({"code_required": True}, {"passwords": False}):
            assert refusal(await caller.post("sign-in-rules", **rule)) == (409, "would_lock_out")
    assert "no provider is set up" in str((await run_users(office, "rules", "--no-passwords")).exception)
    assert await office.owner.read("sign-in-rules") == {"passwords": True, "code_required": False}


async def test_the_secret_is_not_in_the_database_and_another_key_lets_nobody_in(office, replica):
    person = await office.person("agent")
    email, phone = await email_of(person), await add_code(office, person)
    assert await places_of(office, phone.key) == set()
    async with replica(sign_in_settings(code_key=None)) as keyless:
        answer = (await with_password(keyless, email, code=await phone.next_code()))[1]
        assert refusal(answer) == (409, "code_unreadable")
        assert (
            refusal(await (await keyless.person("agent")).post("session/code", password=PASSWORD))[1] == "no_code_key"
        )
    for key, status in ((CODE_KEY, "ok"), ("another key", "FAIL")):
        (check,) = await check_sign_in(sign_in_settings(), office.conninfo, CodeKey(SecretStr(key), None))
        assert (check.name, check.status) == ("Sign-in codes", status)


def test_a_private_database_gets_a_key_file_that_can_become_the_setting(tmp_path):
    sealed = [CodeKey(None, tmp_path).seal(secret) for secret in ("first", "second")]
    (file,) = tmp_path.iterdir()
    assert (file.name, stat.S_IMODE(file.stat().st_mode)) == ("code-key", 0o600)
    assert [CodeKey(SecretStr(file.read_text()), None).open(each) for each in sealed] == ["first", "second"]
    file.unlink()
    with pytest.raises(Conflict, match="key is missing or has changed"):
        CodeKey(None, tmp_path).open(sealed[0])
