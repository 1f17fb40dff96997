import pytest

from countersign.domain.actions import Cancel, Custom
from countersign.domain.invariants import Case, Proposal, enforce
from countersign.domain.options import Options
from countersign.domain.remedies import RESOLVE, Remedy
from countersign.domain.reply_check import Library
from tests.builders import facts
from tests.domain.options.asking import action, ask, said, why_a_person
from tests.domain.subscribed import POLICY, account, invoice, policy_with, subscription

KNOWN = account(subscription(), invoices=[invoice("i", total="37.50", url="https://pay.example/i")])
TICKET = "Lock out Jo.Ann@lumen.example, please. We use version 2.5."


def lock(known=KNOWN, value="jo.ann@lumen.example", **terms):
    return ask("own_action", known, **{"ticket": TICKET, "name": "lock_login", "fields": (("email", value),), **terms})


def open_to(*roles):
    own = POLICY.actions["lock_login"].model_copy(update={"may_ask": roles})
    return account(subscription(), policy=POLICY.model_copy(update={"actions": {"lock_login": own}}))


@pytest.mark.parametrize("known", [KNOWN, facts(policy=POLICY)], ids=["subscriptions", "none"])
def test_a_field_is_taken_as_the_ticket_spells_it(known):
    assert action(lock(known)).fields == {"email": "Jo.Ann@lumen.example"}


@pytest.mark.parametrize(
    "value", ["", "ann@lumen.example", "jo.ann@lumen.ex", "jo.ann@lumen", "boss@lumen.example", "5"]
)
def test_a_field_that_is_not_whole_in_the_ticket_is_missing(value):
    assert "needs email, which the agent did not find" in why_a_person(lock(value=value))


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"name": "wipe"}, "does not list"),
        ({"value": "version"}, "needs an e-mail address"),
        ({"when": "period_end"}, "can only be done now"),
        ({"fields": (("email", "a@b.example"), ("email", "c@d.example"))}, "two values"),
        ({"known": account(policy=policy_with(never_propose=("lock_login",)))}, "never to propose"),
    ],
)
def test_anything_else_about_it_is_for_a_person(terms, words):
    assert words in why_a_person(lock(**terms))


@pytest.mark.parametrize("kind", ["refund", "cancel", "seat_change", "charge_query", "account_query", "own_action"])
def test_a_member_is_told_who_may_ask_and_nothing_else(kind):
    options = ask(kind, KNOWN, role="member", question="invoice_link", name="lock_login")
    assert "role is member, and only owner or billing may ask" in why_a_person(options)
    assert said(options) == "Only the account's owner or a billing contact can ask us for this."


def test_a_member_may_ask_how_things_work():
    assert ask("question", KNOWN, role="member") == Options()


def test_an_own_action_is_for_the_roles_that_the_policy_names():
    assert action(lock(open_to("member"), role="member")).name == "lock_login"
    assert said(lock(open_to("owner"), role="billing")) == "Only the account's owner can ask us for this."
    assert "from your address" in said(lock(open_to("member"), role="owner"))
    assert lock(open_to("owner")).open[0].reasons[-1] == "It is for owner, and the writer's role is not known."


def enforced(remedy, known=KNOWN, reply=None, **case):
    options = Options(tuple(remedy.assess(known)))
    return enforce(Proposal(remedy, "c1", "Do it.", reply), Case(known, options, Library(), role="member", **case))


def test_the_agent_cannot_propose_for_a_member_and_staff_are_warned():
    assert enforced(Remedy.of(Cancel("s"))).remedy.kind == "escalate"
    by_staff = enforced(Remedy.of(Cancel("s")), by_staff=True)
    assert (by_staff.remedy.kind, "role is member" in by_staff.warnings[0]) == ("cancel", True)
    locking = Remedy.of(Custom("lock_login", {"email": "a@b.example"}))
    assert enforced(locking, open_to("member")).warnings == ()


@pytest.mark.parametrize(
    ("reply", "kind"),
    [("It is 37.50 USD.", "escalate"), ("See https://pay.example/i", "escalate"), ("Crew+ is 14.00 EUR.", "resolve")],
)
def test_a_reply_to_a_member_is_backed_only_by_what_anyone_may_know(reply, kind):
    assert enforced(RESOLVE, reply=reply).remedy.kind == kind
