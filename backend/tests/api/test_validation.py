import pytest

ID = "7d0c1a52-3b6e-4f0a-9c41-5e2f8a6b9d13"
DECISION, PROPOSALS = f"/tickets/{ID}/decision", f"/tickets/{ID}/proposals"
APPROVAL = {"proposal_id": ID, "decision": "approve"}


@pytest.mark.parametrize(
    ("path", "body", "detail"),
    [
        (DECISION, APPROVAL | {"reply": "  "}, 'The field "reply" must not be empty.'),
        (DECISION, APPROVAL | {"reply": "x" * 20_001}, 'The field "reply" must have at most 20,000 characters.'),
        (DECISION, APPROVAL | {"amount": 5}, 'The field "amount" must be text.'),
        (DECISION, APPROVAL | {"{ammount}": "5"}, 'The field "{ammount}" is not known here.'),
        (DECISION, APPROVAL | {"decision": "maybe"}, "The field \"decision\" must be 'approve' or 'deny'."),
        (
            DECISION,
            {"proposal_id": "hunter2"},
            'The field "proposal_id" must be an id in the form of a UUID. The field "decision" is missing.',
        ),
        (PROPOSALS, {"action": "credit", "outage_hours": "0"}, 'The field "outage_hours" must be above 0.'),
        (
            PROPOSALS,
            {"action": "credit", "outage_hours": "two"},
            'The field "outage_hours" must be a number, such as 2.5.',
        ),
        (
            PROPOSALS,
            {"action": "credit", "outage_hours": "1.234"},
            'The field "outage_hours" must have at most 2 decimal places.',
        ),
        ("/closures", {"ticket_ids": []}, 'The field "ticket_ids" must not be empty.'),
        ("/closures", {"ticket_ids": [ID] * 201}, 'The field "ticket_ids" must have at most 200 items.'),
        ("/tickets", {"text": "Hi", "requester": 3}, 'The field "requester" must be an object.'),
        (
            "/tickets",
            {"text": "Hi", "requester": {"verified": "yes"}},
            'The field "requester.verified" must be true or false.',
        ),
        ("/insights?days=400", None, 'The parameter "days" must be at most 366.'),
        ("/insights?days=many", None, 'The parameter "days" must be a whole number.'),
        ("/customers?q=%00", None, 'The parameter "q" does not have the right form.'),
    ],
)
async def test_a_bad_field_is_named_with_its_cause_in_plain_words(app, path, body, detail):
    response = await app.owner.http.request("POST" if body else "GET", f"/api/v1{path}", json=body)
    assert (response.status_code, response.json()["detail"]) == (422, detail)
