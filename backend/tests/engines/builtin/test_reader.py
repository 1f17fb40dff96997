"""What the engine reads in a message, before it knows the account."""

import pytest

from countersign.company.files.policy_file import parse_policy
from countersign.domain.requests import Request

POLICY = parse_policy("""
company = "Quillport"
currency = "USD"

[plans.crew]
price = "10.00"
yearly_price = "100.00"
per_seat = true
[plans.fleet]
price = "25.00"
yearly_price = "250.00"
per_seat = true
[plans.tracking]
title = "Live Tracking"
price = "30.00"
addon = true

[refunds]
window_days = 30
duplicate_within_days = 5
max_amount = "900.00"

[actions.remove_dispatcher]
title = "Remove a dispatcher"
description = "Ends one person's access to the board."
examples = ["Please take away the access of kai@vans.example."]
fields = { email = "email" }

[actions.rename_board]
title = "Rename the dispatch board"
description = "Changes the name that drivers see at the top of the board."
examples = ["Can you rename our board to Nightshift?"]
fields = { name = "text" }

[actions.keep_routes]
title = "Keep route history longer"
description = "Sets for how many months finished routes are kept."
examples = ["Please keep our route history for 18 months."]
fields = { months = "integer" }

[actions.route_archive]
title = "Send an archive of all routes"
examples = ["We need an export of all our routes as GPX."]
fields = { format = ["gpx", "kml"] }
""")

NOT_TERMS = ("intent", "words", "confidence", "chances", "outage_hours")


async def read(engines, text):
    """Each request as its kind and the terms that it has."""
    reading = (await engines.builtin.triage(text, POLICY)).value
    blank = vars(Request("unclear", "general"))
    found = []
    for request in reading.requests:
        terms = {name: value for name, value in vars(request).items() if name not in NOT_TERMS and value != blank[name]}
        if unread := terms.pop("not_understood", None):
            terms = {"kind": request.kind, "not_understood": [each.what for each in unread]}
        found.append((terms.pop("kind", "unclear"), terms))
    return found


@pytest.mark.parametrize(
    ("text", "kind", "terms"),
    [
        ("We sold the vans, so please cancel our subscription.", "cancel", {}),
        ("Shut our plan down today, we need no more of the month.", "cancel", {"when": "now"}),
        ("Please let our plan finish when the paid year is over.", "cancel", {"when": "period_end"}),
        ("Please cancel Live Tracking, the plan itself stays.", "cancel", {"about": "tracking"}),
        ("We asked to cancel on Monday, but please keep us going after all.", "keep_subscription", {}),
        ("Two drivers joined. Please add two seats.", "seat_change", {"quantity_change": 2}),
        ("We have 11 seats and would like twenty-five from now on.", "seat_change", {"quantity": 25}),
        ("Reduce our seats by 3 at the renewal.", "seat_change", {"when": "period_end", "quantity_change": -3}),
        (
            "Move us to Fleet with 9 seats, billed yearly.",
            "tier_change",
            {"plan": "fleet", "interval": "year", "quantity": 9},
        ),
        ("We'd sooner pay once a year. Please change that.", "interval_change", {"interval": "year"}),
        ("Could the trial run for ten days longer?", "trial_extension", {"days": 10}),
        ("We only began 3 days ago. Could we have two more weeks of trial?", "trial_extension", {"days": 14}),
        ("I forgot to cancel and you've renewed us. Please send the money back.", "refund", {"meant_to_leave": True}),
        ("I forgot to cancel Fleet, please refund it.", "refund", {"about": "fleet", "meant_to_leave": True}),
        ("We're exempt, so please send back only the VAT.", "refund", {"part": "tax"}),
        ("Please refund 3 of the 11 seats we were billed for.", "refund", {"part": "line", "quantity": 3}),
        ("Could you send me that invoice?", "charge_query", {"question": "invoice_link"}),
        ("Why is the bill higher than in May?", "charge_query", {"question": "invoice_difference"}),
        ("Don't cancel, I only want to know when we renew.", "account_query", {"question": "renewal_date"}),
        ("How do yearly prices work? Don't change anything yet.", "question", {}),
        ("I want to give a passenger her deposit back. How do I do that in the app?", "question", {}),
        ("The depot is shut. How do I stop new jobs coming in?", "question", {}),
    ],
)
async def test_a_request_is_read_with_its_terms(engines, text, kind, terms):
    assert await read(engines, text) == [(kind, terms)]


@pytest.mark.parametrize(
    ("text", "kind", "what"),
    [
        ("Cancel our plan on the 3rd of April.", "cancel", "date"),
        ("We hand the depot back on 12 August. Please end our plan on that day.", "cancel", "date"),
        ("Please refund the last payment to a different card.", "refund", "other"),
        ("Freeze our account in six weeks.", "suspend", "date"),
        ("If the maps stay this slow, cancel our plan.", "cancel", "condition"),
        ("Please cancel the fuel card add-on, and keep our plan.", "cancel", "narrower"),
        ("Please pause my account for 30 days.", "suspend", "other"),
        ("Could we have a few extra seats?", "seat_change", "other"),
        ("Please add two dozen seats.", "seat_change", "other"),
    ],
)
async def test_a_term_that_no_action_can_hold_is_never_dropped(engines, text, kind, what):
    assert await read(engines, text) == [(kind, {"not_understood": [what]})]


@pytest.mark.parametrize(
    "text",
    [
        "We barely used it in May, with the depot flooded. Could we have that payment back? We are not leaving.",
        "We are closing the north depot for winter. Could you pause the plan for that depot only?",
        "One driver is on leave until spring. Could you pause only his seat?",
    ],
)
async def test_the_whole_account_is_not_stopped_on_a_guess(engines, text):
    for kind, terms in await read(engines, text):
        assert "not_understood" in terms or not (kind in ("cancel", "suspend") or terms.get("meant_to_leave"))


async def test_a_cancellation_waits_with_a_refund_that_is_not_understood(engines):
    found = await read(engines, "Please cancel our plan. Also refund the last payment to a different card.")
    assert found[0] == ("cancel", {"not_understood": ["other"]})


@pytest.mark.parametrize(
    "text",
    [
        "A customer of ours wants her delivery fee back. How do I refund her?",
        "We might need 9 seats by spring. What would that cost? Change nothing for now.",
        "How do I remove a dispatcher?",
        "Please give rui@vans.example his access back.",
        "Please make rui@vans.example an admin.",
        "Please send us a quote for a second depot.",
    ],
)
async def test_what_only_sounds_like_an_action_is_not_one(engines, text):
    assert {kind for kind, _ in await read(engines, text)} <= {"question", "manual", "unclear"}


@pytest.mark.parametrize(
    ("text", "name", "fields"),
    [
        ("Please remove the access of rui@vans.example, he left.", "remove_dispatcher", {"email": "rui@vans.example"}),
        ("Please block rui@vans.example, he has left. My address is bo@vans.example.", "remove_dispatcher", {}),
        ("Please rename our board to City Runs.", "rename_board", {"name": "City Runs"}),
        ('Could you change the name of our board to "late vans"?', "rename_board", {"name": "late vans"}),
        ("Could you keep our route history for 24 months?", "keep_routes", {"months": "24"}),
        ("Please send all of our routes as KML.", "route_archive", {"format": "kml"}),
        ("Please send all of our routes as KML or GPX.", "route_archive", {}),
    ],
)
async def test_a_companys_own_action_is_known_from_its_policy(engines, text, name, fields):
    (request,) = (await engines.builtin.triage(text, POLICY)).value.requests
    assert (request.kind, request.name, dict(request.fields), request.not_understood) == (
        "own_action",
        name,
        fields,
        (),
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Add 2 seats. Also, when does our plan renew?",
            [("seat_change", {"quantity_change": 2}), ("account_query", {"question": "renewal_date"})],
        ),
        (
            "Please cancel Live Tracking and add 3 seats.",
            [("cancel", {"about": "tracking"}), ("seat_change", {"quantity_change": 3})],
        ),
        (
            "Please cancel Live Tracking and refund it.",
            [("cancel", {"about": "tracking"}), ("refund", {"about": "tracking", "part": "line"})],
        ),
        (
            "Please remove the logins of a@vans.example and b@vans.example.",
            [("own_action", {"name": "remove_dispatcher", "fields": (("email", f"{x}@vans.example"),)}) for x in "ab"],
        ),
    ],
)
async def test_each_request_keeps_its_own_terms(engines, text, expected):
    assert await read(engines, text) == expected


async def test_an_address_alone_asks_for_no_action_on_a_user(engines):
    text = "Please write to bo@vans.example. I was charged twice this week. Please refund the duplicate."
    assert await read(engines, text) == [("duplicate", {})]


async def test_one_users_suspension_is_not_the_accounts(engines):
    assert (await read(engines, "Suspend Mia's login, not the account."))[0][0] in ("own_action", "manual")


async def test_a_second_request_that_is_not_read_is_not_lost(engines):
    reading = (await engines.builtin.triage("Please add 2 seats. Could you also post us a van sticker?", POLICY)).value
    first, *others = reading.requests
    assert first.quantity_change == 2
    assert "sticker" in " ".join([*reading.unexplained, *(each.words for each in others)])


@pytest.mark.parametrize("text", ["I removed the wrong map. Can I have it back?", "Please give it back to me."])
async def test_nothing_is_refunded_for_a_ticket_that_never_speaks_of_money(engines, text):
    assert "refund" not in [kind for kind, _ in await read(engines, text)]
