"""The stand-in is only worth testing against while it stays as awkward as Zendesk."""

import httpx2
import pytest

from standins.zendesk.access import CLIENT_ID, CLIENT_SECRET

EXPORT = "/incremental/tickets/cursor"


@pytest.fixture
def api(zendesk):
    grant = {"grant_type": "client_credentials", "client_id": CLIENT_ID, "client_secret": CLIENT_SECRET}
    with httpx2.Client(base_url=f"{zendesk.url}/api/v2") as client:
        token = client.post(f"{zendesk.url}/oauth/tokens", json=grant | {"scope": "read write"}).json()["access_token"]
        client.headers["authorization"] = f"Bearer {token}"
        yield client


def test_the_export_withholds_a_minute_ends_without_a_cursor_and_is_rationed(zendesk, api):
    start = int(zendesk.now)
    ticket = zendesk.open_ticket("oona@fjord.example", "Hello")
    assert api.get(EXPORT, params={"start_time": start}).status_code == 422
    assert api.get(EXPORT, params={"start_time": start - 90}).json()["tickets"] == []
    zendesk.advance(61)
    page = api.get(EXPORT, params={"start_time": start}).json()
    assert [each["id"] for each in page["tickets"]] == [ticket]

    *allowed, refused = [api.get(EXPORT, params={"cursor": page["after_cursor"]}) for _ in range(10)]
    assert {each.json()["after_cursor"] for each in allowed} == {None}
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "60")


def test_an_update_overwrites_tags_expands_placeholders_and_is_public_unless_told(zendesk, api):
    ticket = zendesk.open_ticket("oona@fjord.example", "Hello", tags=["vip"])
    comment = {"html_body": "{{ticket.requester.email}} and &#123;&#123;unknown}}."}
    api.put(f"/tickets/{ticket}", json={"ticket": {"tags": ["ours"], "additional_tags": ["more"], "comment": comment}})
    assert zendesk.tickets[ticket]["tags"] == ["ours"]
    posted = zendesk.comments_of(ticket)[-1]
    assert (posted["body"], posted["public"]) == ("oona@fjord.example and .", True)


def test_a_refused_update_loses_its_comment_too(zendesk, api):
    ticket = zendesk.open_ticket("oona@fjord.example", "Hello", tags=["vip"])
    solving = api.put(f"/tickets/{ticket}", json={"ticket": {"status": "solved", "comment": {"body": "Done"}}})
    zendesk.change(ticket, status="closed")
    late = api.put(f"/tickets/{ticket}", json={"ticket": {"comment": {"body": "Done"}}})
    assert [(each.status_code, *each.json()["details"]) for each in (solving, late)] == [
        (422, "assignee"),
        (422, "status"),
    ]
    assert len(zendesk.comments_of(ticket)) == 1
    assert zendesk.tickets[zendesk.write_again(ticket, "Again")]["tags"] == ["vip"]


def test_plain_bodies_show_hidden_text(zendesk, api):
    ticket = zendesk.open_ticket("oona@fjord.example", "", html='Hello <span style="display:none">unseen</span>')
    assert api.get(f"/tickets/{ticket}/comments").json()["comments"][0]["body"] == "Hello unseen"


def test_what_a_caller_sees_depends_on_who_they_are(zendesk, api):
    zendesk.restrict(zendesk.publish("For staff", "<p>Never say</p>"))
    assert len(api.get("/help_center/en-us/articles.json").json()["articles"]) == 1
    zendesk.advance(1801)
    assert api.get("/users/me").status_code == 401

    del api.headers["authorization"]
    assert api.get("/users/me").json()["user"]["id"] is None
    assert api.get("/help_center/en-us/articles.json").json()["articles"] == []
