import asyncio

import pytest

from tests.service import PASSWORD, Client, refusal

NEW_PASSWORD = "a wholly different phrase"


async def patch(by, person_id, **body):
    return await by.http.patch(f"/api/v1/people/{person_id}", json=body)


async def email_of(app, person):
    return next(each["email"] for each in await app.owner.read("people") if each["id"] == person.id)


async def sign_in(app, email, password):
    http = await app.http()
    await http.post("/auth/sign-in", json={"email": email, "password": password})
    return Client(http)


async def test_the_audit_entry_holds_only_what_changed_and_no_name(app):
    person_id = (await app.invite("agent"))["person"]["id"]
    for body in ({"disabled": True}, {"role": "lead", "disabled": True}, {"role": "lead"}, {"name": " Ilse Brandt "}):
        person = (await patch(app.owner, person_id, **body)).json()
    assert (person["name"], person["role"], person["disabled"]) == ("Ilse Brandt", "lead", True)
    query = """SELECT data - 'person_id' AS data FROM audit
               WHERE event = 'person.changed' AND data ->> 'person_id' = %s ORDER BY position"""
    assert [row["data"] for row in await app.sql(query, person_id)] == [
        {"disabled": True},
        {"role": "lead", "earlier_role": "agent"},
        {"renamed": True},
    ]


async def test_an_admin_corrects_their_own_name_but_not_to_a_blank(app):
    admin = await app.person("admin")
    (await patch(admin, admin.id, name="Tomás Reis", role="admin")).raise_for_status()
    assert (await patch(admin, admin.id, name="  ")).status_code == 422
    assert (await admin.read("session"))["name"] == "Tomás Reis"


async def test_a_new_password_ends_the_old_one_the_other_sessions_and_any_link(app):
    person = await app.person("viewer")
    email = await email_of(app, person)
    elsewhere = await sign_in(app, email, PASSWORD)
    token = (await app.owner.post(f"people/{person.id}/link")).json()["link"].partition("#")[2]

    async def change(current, new):
        return await person.post("session/password", current_password=current, new_password=new)

    assert refusal(await change("not the password", NEW_PASSWORD)) == (422, "wrong_password")
    assert refusal(await change(PASSWORD, "short")) == (422, "weak_password")
    assert (await elsewhere.get("session")).status_code == 200

    assert (await change(PASSWORD, NEW_PASSWORD)).status_code == 204
    callers = [person, elsewhere, await sign_in(app, email, PASSWORD), await sign_in(app, email, NEW_PASSWORD)]
    assert [(await each.get("session")).status_code for each in callers] == [200, 401, 401, 200]
    assert refusal(await person.http.post("/auth/link-holder", json={"token": token})) == (401, "link_spent")


async def test_guesses_at_the_current_password_are_throttled_and_a_key_has_none(app):
    person, guess = await app.person("agent"), {"current_password": "a guess", "new_password": NEW_PASSWORD}
    assert [(await person.post("session/password", **guess)).status_code for _ in range(6)] == [422] * 5 + [429]
    for caller in (app.owner, await app.key("viewer")):
        assert refusal(await caller.post("session/password", **guess)) == (409, "no_password")


async def test_two_keys_of_one_name_show_how_their_tokens_end(app):
    issued = [(await app.owner.post("keys", name="Shop")).json() for _ in range(2)]
    listed = [key["token_end"] for key in await app.owner.read("keys") if key["name"] == "Shop"]
    assert listed == [each["token"][-4:] for each in issued]


async def test_a_change_to_a_person_is_announced_to_open_pages(manual):
    person = await manual.app.person("agent")
    changes = person.stream("changes")
    await anext(changes)
    await patch(manual.app.owner, person.id, role="lead")
    async with asyncio.timeout(30):
        assert (await anext(changes))[1] == {"tickets": None}
    await changes.aclose()


@pytest.mark.parametrize(
    ("path", "body", "made", "secret"),
    [
        ("people", {"name": "Once Only", "email": "Once@lumen.example", "role": "agent"}, "person", "link"),
        ("keys", {"name": "Once Only"}, "key", "token"),
    ],
)
async def test_a_repeat_under_one_idempotency_key_makes_nothing_more(app, path, body, made, secret):
    async def post(body):
        return await app.owner.http.post(f"/api/v1/{path}", json=body, headers={"Idempotency-Key": f"new-{path}"})

    answers = [each.raise_for_status().json() for each in await asyncio.gather(*(post(body) for _ in range(3)))]
    (stored,) = [each for each in await app.owner.read(path) if each["name"] == "Once Only"]
    assert [answer[made] for answer in answers] == [stored] * 3
    assert sum(answer[secret] is not None for answer in answers) == 1
    assert refusal(await post(body | {"name": "Another"})) == (422, "idempotency_key_reused")
