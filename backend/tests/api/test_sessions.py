import asyncio

from tests.service import PASSWORD, refusal


async def sign_in(app, email, password=PASSWORD, **headers):
    http = await app.http()
    return http, await http.post("/auth/sign-in", json={"email": email, "password": password}, headers=headers)


async def joined(app):
    person = await app.person("agent")
    return person, next(each["email"] for each in await app.owner.read("people") if each["id"] == person.id)


async def test_a_link_works_once_and_needs_a_good_password(app):
    token, http = (await app.invite("agent"))["link"].partition("#")[2], await app.http()
    assert refusal(await http.post("/auth/link", json={"token": token, "password": "short"})) == (422, "weak_password")
    uses = await asyncio.gather(
        *(http.post("/auth/link", json={"token": token, "password": PASSWORD}) for _ in range(3))
    )
    assert sorted(response.status_code for response in uses) == [204, 401, 401]


async def test_the_cookie_is_closed_to_scripts_and_other_sites_and_nothing_secret_is_stored(app):
    _, email = await joined(app)
    http, response = await sign_in(app, email.upper())
    assert {"httponly", "samesite=strict"} <= {
        part.strip().lower() for part in response.headers["set-cookie"].split(";")
    }
    stored = str(await app.sql("SELECT * FROM people JOIN sessions ON person_id = id WHERE email = %s", email))
    assert ("$argon2id$" in stored, PASSWORD in stored, http.cookies["countersign_session"] in stored) == (
        True,
        False,
        False,
    )


async def test_a_cookie_alone_changes_nothing(app):
    person, email = await joined(app)
    del person.http.headers["X-CSRF-Token"]
    assert refusal(await person.post("tickets", text="Hello")) == (403, "bad_csrf_token")
    assert refusal((await sign_in(app, email, **{"Sec-Fetch-Site": "cross-site"}))[1]) == (403, "cross_site")


async def test_guessing_is_throttled_alike_for_known_and_unknown_addresses(app):
    for email in ((await joined(app))[1], "nobody@lumen.example"):
        guesses = await asyncio.gather(*(sign_in(app, email, "a wrong guess") for _ in range(7)))
        assert sorted(response.status_code for _, response in guesses) == [401] * 5 + [429] * 2
        _, locked = await sign_in(app, email)
        assert (locked.status_code, int(locked.headers["Retry-After"]) > 0) == (429, True)


async def test_disabling_a_person_ends_their_sessions_for_good(app):
    person, email = await joined(app)
    await app.owner.http.patch(f"/api/v1/people/{person.id}", json={"disabled": True})
    assert (await sign_in(app, email))[1].status_code == 401
    await app.owner.http.patch(f"/api/v1/people/{person.id}", json={"disabled": False})
    assert (await person.get("tickets")).status_code == 401


async def test_signing_out_ends_the_session_on_the_server(app):
    person = await app.person("agent")
    cookie = person.http.cookies["countersign_session"]
    await person.http.delete("/api/v1/session")
    assert (
        await person.http.get("/api/v1/tickets", headers={"Cookie": f"countersign_session={cookie}"})
    ).status_code == 401


async def test_a_new_role_holds_at_once_and_nobody_changes_their_own(app):
    admin = await app.person("admin")
    assert refusal(await admin.http.patch(f"/api/v1/people/{admin.id}", json={"disabled": True})) == (
        409,
        "own_account",
    )
    await app.owner.http.patch(f"/api/v1/people/{admin.id}", json={"role": "viewer"})
    assert (await admin.get("keys")).status_code == 403


async def test_a_key_is_stored_hashed_and_stops_when_revoked(app):
    key = await app.key("viewer")
    assert key.http.headers["Authorization"].split()[1] not in str(await app.sql("SELECT * FROM api_keys"))
    assert (await key.get("tickets")).status_code == 200
    await app.owner.http.delete(f"/api/v1/keys/{key.id}")
    assert refusal(await key.get("tickets")) == (401, "bad_token")


async def test_pages_allow_no_inline_script_and_no_other_host(app):
    policy = (await (await app.http()).get("/tickets/any")).headers["Content-Security-Policy"]
    assert ("script-src 'self';" in policy, "unsafe" in policy) == (True, False)
