"""Every route in the OpenAPI document, called by every kind of caller."""

import re
import uuid

import pytest

from tests.service import TOKEN, Client

ADMINS = {"owner", "admin"}
LEADS = ADMINS | {"lead"}
AGENTS = LEADS | {"agent"}
READERS = AGENTS | {"viewer", "viewer key"}
SIGNED_IN = READERS | {"intake key"}
EVERYONE = SIGNED_IN | {"nobody", "wrong token"}

MAY_CALL = {
    "GET /healthz": EVERYONE,
    "GET /readyz": EVERYONE,
    "POST /auth/sign-in": EVERYONE,
    "POST /auth/link": EVERYONE,
    "POST /auth/link-holder": EVERYONE,
    "GET /auth/methods": EVERYONE,
    "POST /auth/provider/start": EVERYONE,
    "POST /auth/provider/finish": EVERYONE,
    "POST helpdesks/{helpdesk}/webhook": EVERYONE,
    "POST tickets": AGENTS | {"intake key"},
    "GET tickets/{ticket_id}": SIGNED_IN,
    "GET tickets/{ticket_id}/events": SIGNED_IN,
    "GET tickets": READERS,
    "GET ticket-counts": READERS,
    "GET changes": READERS,
    "GET tickets/{ticket_id}/evidence": READERS,
    "GET tickets/{ticket_id}/choices": READERS,
    "GET customers": READERS,
    "GET customers/{customer_id}": READERS,
    "GET company": READERS,
    "GET status": READERS,
    "GET audit": READERS,
    "GET audit/export": READERS,
    "GET audit/verification": LEADS,
    "GET action-kinds": READERS,
    "GET actions/{action_id}/receipt": READERS,
    "GET insights": READERS,
    "GET insights/export": READERS,
    "GET erasure": ADMINS,
    "POST erasure": ADMINS,
    "GET eval-cases": READERS,
    "GET people": READERS,
    "POST tickets/{ticket_id}/decision": AGENTS,
    "POST tickets/{ticket_id}/preview": AGENTS,
    "POST tickets/{ticket_id}/revision-check": AGENTS,
    "POST tickets/{ticket_id}/revision": AGENTS,
    "POST tickets/{ticket_id}/proposal-check": AGENTS,
    "POST tickets/{ticket_id}/undo": AGENTS,
    "POST tickets/{ticket_id}/proposals": AGENTS,
    "POST tickets/{ticket_id}/actions/{action_id}/revert": AGENTS,
    "POST tickets/{ticket_id}/take": AGENTS,
    "POST tickets/{ticket_id}/assignee": AGENTS,
    "POST tickets/{ticket_id}/notes": AGENTS,
    "POST tickets/{ticket_id}/replies": AGENTS,
    "POST tickets/{ticket_id}/customer": AGENTS,
    "POST tickets/{ticket_id}/vouch": AGENTS,
    "POST tickets/{ticket_id}/eval-case": AGENTS,
    "GET meanings": READERS,
    "GET meanings/sections": READERS,
    "POST tickets/{ticket_id}/correction": AGENTS,
    "POST tickets/{ticket_id}/correction/dismissal": LEADS,
    "GET corrections": READERS,
    "GET tickets/{ticket_id}/lesson-draft": LEADS,
    "POST lessons": LEADS,
    "GET lessons": READERS,
    "GET lessons/{lesson_id}": READERS,
    "POST lessons/{lesson_id}/take-back": LEADS,
    "POST tickets/email": AGENTS | {"intake key"},
    "POST tickets/{ticket_id}/messages": AGENTS | {"intake key"},
    "GET tickets/{ticket_id}/mail": READERS,
    "GET mail/counts": READERS,
    "GET mail/set-aside": READERS,
    "GET mail/deliveries": READERS,
    "GET mail/attachments/{attachment_id}": AGENTS,
    "GET mail/set-aside/{mail_id}": AGENTS,
    "DELETE mail/set-aside/{mail_id}": AGENTS,
    "POST mail/deliveries/{delivery_id}/retry": AGENTS,
    "POST mail/deliveries/{delivery_id}/dismiss": AGENTS,
    "GET open-actions": READERS,
    "POST actions/{action_id}/settlement": AGENTS,
    "GET tickets/{ticket_id}/replies": SIGNED_IN,
    "POST tickets/{ticket_id}/send-draft": AGENTS,
    "GET modes": READERS,
    "POST modes": ADMINS,
    "GET /metrics": READERS,
    "GET trust": READERS,
    "GET batch": AGENTS,
    "POST batch": AGENTS,
    "POST closures": AGENTS,
    "DELETE contacts": AGENTS,
    "GET policy/change": READERS,
    "GET workers": READERS,
    "POST policy/decision": LEADS,
    "GET policy/article": READERS,
    "GET policy/edits": READERS,
    "GET policy/edits/{edit_id}": READERS,
    "GET policy/versions": READERS,
    "GET policy/versions/{version}": READERS,
    "POST policy/edits": LEADS,
    "POST policy/edits/check": LEADS,
    "POST policy/edits/{edit_id}/decision": LEADS,
    "POST policy/versions/{version}/undo": LEADS,
    "POST policy/versions/{version}/restore": LEADS,
    "GET gaps": READERS,
    "GET gaps/{gap_id}": READERS,
    "POST gaps/{gap_id}/trial": LEADS,
    "POST gaps/{gap_id}/dismiss": LEADS,
    "GET backtests": LEADS,
    "POST backtests": LEADS,
    "POST backtests/from-helpdesk": LEADS,
    "GET backtests/{backtest_id}": LEADS,
    "GET backtests/{backtest_id}/tickets": LEADS,
    "POST backtests/{backtest_id}/run": LEADS,
    "POST backtests/{backtest_id}/pause": LEADS,
    "DELETE backtests/{backtest_id}": LEADS,
    "POST execution": LEADS,
    "POST people": ADMINS,
    "PATCH people/{person_id}": ADMINS,
    "POST people/{person_id}/link": ADMINS,
    "DELETE people/{person_id}/code": ADMINS,
    "GET sign-in-rules": READERS,
    "POST sign-in-rules": ADMINS,
    "GET keys": ADMINS,
    "POST keys": ADMINS,
    "DELETE keys/{key_id}": ADMINS,
    "GET session": SIGNED_IN,
    "POST session/password": SIGNED_IN,
    "POST session/code": SIGNED_IN,
    "POST session/code/confirmation": SIGNED_IN,
    "POST session/code/removal": SIGNED_IN,
    "POST session/provider": SIGNED_IN,
    "DELETE session": SIGNED_IN,  # Last, since it signs the caller out.
}


async def test_the_table_has_every_route(app):
    paths = (await app.owner.http.get("/openapi.json")).json()["paths"]
    assert {f"{method.upper()} {path.removeprefix('/api/v1/')}" for path in paths for method in paths[path]} == set(
        MAY_CALL
    )


async def client_for(app, caller):
    if caller.endswith(" key"):
        return await app.key(caller.removesuffix(" key"))
    tokens = {"owner": TOKEN, "nobody": None, "wrong token": "wrong"}
    return Client(await app.http(tokens[caller])) if caller in tokens else await app.person(caller)


@pytest.mark.parametrize("caller", sorted(EVERYONE))
async def test_each_caller_gets_past_the_door_of_just_their_routes(app, caller):
    client, found, expected = await client_for(app, caller), {}, {}
    for route, allowed in MAY_CALL.items():
        method, path = route.split()
        url = re.sub(r"\{\w+\}", uuid.uuid4().hex, path if path.startswith("/") else f"/api/v1/{path}")
        async with client.http.stream(method, url, json=None if method == "GET" else {}) as response:
            found[route] = "let in" if response.status_code in (200, 204, 404, 409, 422) else response.status_code
        expected[route] = "let in" if caller in allowed else 403 if caller in SIGNED_IN else 401
    assert found == expected
