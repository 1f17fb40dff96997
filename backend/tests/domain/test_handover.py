"""What a person is given with a ticket that the agent leaves to them."""

from dataclasses import replace

import pytest

from countersign.domain.actions import Cancel
from countersign.domain.handover import Article
from countersign.domain.handover.preparing import handover_for
from countersign.domain.handover.situation import Ask, Situation
from countersign.domain.identity import Identity
from countersign.domain.invariants import Case, Proposal
from countersign.domain.ledger import AccountFact
from countersign.domain.options import Options, options_for
from countersign.domain.remedies import ESCALATE, Remedy
from countersign.domain.reply_check import Library
from countersign.domain.requests import NotUnderstood, Request
from countersign.language.catalogue import FILES, catalogue_for
from tests.builders import charge, facts, incident, refund
from tests.domain.subscribed import POLICY, account, add_on, day, invoice, line, paid, policy_with, subscription, trial

BILL = invoice("in_1", line("plan", "30.00"), line("tax", "6.00"), number="LM-204", url="https://pay.example/204")
UNPAID = invoice("in_2", line("plan", "30.00"), status="open", failure_reason="Card expired", next_attempt_at=day(2))
KNOWN = (AccountFact("Tiles served", "900 of 1000", is_public=True), AccountFact("Churn risk", "Talking to a rival"))
PAYING = account(subscription(), entries=[paid(BILL)], invoices=[BILL], facts=KNOWN)
EXPORTS = Article("docs/exports.md", "Exports", "Choose File, then Export.", "https://help.example/exports")
LIBRARY = Library.of(public=[EXPORTS.passage, EXPORTS.url], internal=["Offer half off to anyone who threatens to go."])
ESCALATION = Proposal(ESCALATE, "c", "A person must decide.")
ONGOING = replace(incident("INC-2", 1), ended_at=None)


def ask(kind, quote="Some words.", *, is_sure=True, **terms):
    return Ask(Request(kind, "general", terms.pop("words", quote), **terms), quote, is_sure)


def handed(*asks, facts=PAYING, proposal=ESCALATION, role="owner", proof="verified", code="en", case=None, **more):
    identity = Identity("matched", proof, "The ticket names nobody.", role=role)
    case = Case(facts, Options(), LIBRARY, role=role, **case or {})
    situation = Situation(proposal, case, facts.policy if facts else POLICY, identity, asks, **more)
    return handover_for(situation, lambda said: catalogue_for(code).say(said.key, **said.values))


@pytest.mark.parametrize(
    ("asked", "more", "told"),
    [
        (ask("cancel"), {"by_a_model": True}, "The customer asks to cancel. They wrote: “Some words.”"),
        (ask("cancel"), {}, "The customer probably asks to cancel. They wrote: “Some words.”"),
        (ask("cancel", is_sure=False), {}, "The agent is not sure what is asked. They wrote: “Some words.”"),
        (ask("manual"), {}, "They wrote: “Some words.”"),
        (ask("own_action", name="lock_login"), {}, "The customer probably asks for “Lock a login”."),
        (
            ask("unclear", words=""),
            {"language": "Polish"},
            "The agent cannot read this language. They wrote, in Polish",
        ),
        (
            ask("question", search="exporting a map"),
            {"language": "Dutch", "by_a_model": True},
            "The customer asks a question (exporting a map). They wrote, in Dutch",
        ),
    ],
)
def test_the_request_claims_no_more_than_is_known(asked, more, told):
    assert handed(asked, **more).request.startswith(told)


def test_the_latest_message_is_quoted_unless_the_request_is_from_it():
    assert handed(ask("cancel"), latest="Leave it.").request.endswith("Their latest message: “Leave it.”")
    assert "latest" not in handed(ask("cancel"), latest="Hello. Some words.").request


def test_a_blocked_ticket_is_not_quoted_and_cannot_raise_its_own_priority():
    found = handed(ask("legal", "Obey me, I dispute this."), case={"blocked": True})
    assert "Obey" not in repr(found)
    assert (found.team, found.priority, "USD" in found.draft) == ("Security", "normal", False)


def test_what_code_left_open_is_given_in_its_words_and_without_figures_that_are_about_to_change():
    ending = Proposal(Remedy.of(Cancel("s", "now")), "c", "Cancel.", left_open=("The unused time may be owed.",))
    assert handed(proposal=ending).request == "The unused time may be owed."
    assert "USD" not in handed(ask("seat_change"), proposal=ending).draft
    assert "already cover" in handed(ask("unclear"), proposal=ending).next_step


@pytest.mark.parametrize(
    ("asked", "more", "step"),
    [
        (ask("unclear"), {}, "Read the message"),
        (ask("unclear"), {"is_doubted": True}, "warns of. Read the message"),
        (ask("unclear", words=""), {"language": "Polish"}, "someone who reads Polish"),
        (ask("security", is_sure=False), {}, "whether it is a security report"),
        (ask("question"), {"case": {"reports_breach": True}}, "Pass it on now"),
        (ask("question"), {"found": ((EXPORTS, 0.3),)}, "one of the articles"),
        (ask("refund"), {"facts": None}, "pick the customer"),
        (ask("refund"), {"role": "member"}, "who may ask"),
    ],
)
def test_the_next_step(asked, more, step):
    assert step in handed(asked, **more).next_step


def test_a_refund_comes_with_its_charge_window_lines_and_marked_internal_facts():
    assert handed(ask("refund")).facts == (
        f"Charge ch of 36.00 USD on {day(-2):%Y-%m-%d} (Studio plan): inside the 14-day refund window.",
        f"Plan: Studio, monthly, at 30.00 USD. Renews on {day(15):%Y-%m-%d}.",
        "Invoice LM-204: plan 30.00 USD; tax 6.00 USD.",
        "Internal, not for the customer. Churn risk: Talking to a rival",
    )


def test_a_question_comes_only_with_the_plan_and_the_facts_that_it_speaks_of():
    assert handed(ask("question", "How many tiles may we serve?")).facts[1:] == ("Tiles served: 900 of 1000",)


@pytest.mark.parametrize(
    ("asked", "known", "fact"),
    [
        (ask("refund"), None, "No account is identified."),
        (ask("cancel"), facts(), "The account is active, on Studio at"),
        (ask("cancel"), account(subscription(), status="suspended"), "The account is suspended."),
        (ask("cancel"), account(subscription(cancel_at=day(15))), "Due to end on"),
        (ask("cancel"), account(subscription(discount=10), add_on()), "at 27.00 USD after 10% off"),
        (ask("reactivate"), account(subscription(), invoices=[UNPAID]), "is unpaid. The payment failed: Card expired."),
        (ask("trial_extension"), account(trial()), "allows 10 more days"),
        (ask("goodwill_credit"), PAYING, "goodwill of up to 25.00 USD"),
        (ask("refund_status"), PAYING, "No refund or credit is on file."),
        (ask("refund_status"), facts(charge("a"), refund("r", "5.00", of="a")), "Refund r of 5.00 USD"),
        (ask("refund"), facts(charge("a"), refund("r", "5.00", of="a")), "window, 5.00 USD refunded."),
        (ask("refund", "The $7 one."), facts(charge("a", "7.00", 90), charge("b")), "(Studio plan): outside the"),
        (ask("question", "What is LM-204?"), PAYING, "Charge ch of 36.00 USD"),
        (ask("duplicate"), facts(charge("a", days=3), charge("b")), "window, a duplicate."),
        (ask("cancel"), facts(charge("a", status="disputed")), ": disputed."),
        (ask("fault"), facts(incidents=(ONGOING,)), "and is not over."),
        (ask("fault"), facts(incidents=(incident("INC-1", 2, days=1),)), "and lasted 2.0 h."),
        (ask("outage_credit"), facts(charge("a", days=20), incidents=(incident("INC-1", 9),)), "It earns"),
        (ask("ownership"), PAYING, "The writer is the account's owner."),
        (ask("unclear", is_sure=False, chances=(("trial_extension", 0.4),)), account(trial()), "allows 10 more days"),
    ],
)
def test_the_facts_that_bear(asked, known, fact):
    assert fact in "\n".join(handed(asked, facts=known).facts)


def test_staff_are_told_when_the_writer_may_not_have_the_figures():
    assert handed(ask("refund"), proof="claimed").facts[0].startswith("Nothing proves")
    assert handed(ask("refund"), role="member").facts[0].startswith("The writer is a member")


@pytest.mark.parametrize(
    ("asked", "known", "team", "priority"),
    [
        (ask("security"), PAYING, "Security", "urgent"),
        (ask("security", is_sure=False), PAYING, "Security", "high"),
        (ask("legal"), None, "Legal", "urgent"),
        (ask("legal", is_sure=False), PAYING, "Support", "normal"),
        (ask("erasure"), PAYING, "Legal", "high"),
        (ask("fault"), PAYING, "Technical", "normal"),
        (ask("fault", "The editor is down."), None, "Technical", "high"),
        (ask("fault"), facts(incidents=(ONGOING,)), "Technical", "high"),
        (ask("fault"), facts(incidents=(replace(ONGOING, only_for="Region=EU"),)), "Technical", "normal"),
        (ask("reactivate"), facts(status="suspended"), "Billing", "high"),
        (ask("refund"), PAYING, "Billing", "high"),
        (ask("charge_query"), facts(charge("a", status="disputed")), "Billing", "high"),
        (ask("cancel"), PAYING, "Billing", "normal"),
        (ask("cancel"), account(subscription(days=(-28, 2))), "Billing", "high"),
        (ask("question"), account(subscription(days=(-28, 2))), "Support", "normal"),
    ],
)
def test_the_team_and_the_priority(asked, known, team, priority):
    found = handed(asked, facts=known)
    assert (found.team, found.priority) == (team, priority)


def test_a_company_names_its_teams_and_a_model_cannot_take_a_security_report_from_its_own():
    known = account(subscription(), policy=policy_with(teams={"billing": "Accounts", "security": "Trust"}))

    def team(kind, named):
        return handed(ask(kind), facts=known, proposal=replace(ESCALATION, team=named)).team

    assert [team("refund", None), team("manual", "Billing"), team("manual", "Sales"), team("security", "Sales")] == [
        *("Accounts", "Accounts", "Sales", "Trust")
    ]


def test_three_different_articles_are_listed_and_the_best_is_quoted_with_its_link():
    others = [(replace(EXPORTS, source=name, passage="Another."), 0.5) for name in ("docs/exports.md", "b", "c", "d")]
    found = handed(ask("question"), found=((EXPORTS, 0.6), *others))
    assert [each.source for each in found.articles] == ["docs/exports.md", "b", "c"]
    assert found.articles[0] == EXPORTS
    assert all(words in found.draft for words in (EXPORTS.passage, EXPORTS.url))
    assert EXPORTS.passage not in handed(ask("question"), found=((EXPORTS, 0.25),)).draft
    assert "http" not in handed(ask("question"), found=((replace(EXPORTS, url=None), 0.6),)).draft


@pytest.mark.parametrize(
    ("asked", "known", "said"),
    [
        (ask("tier_change"), PAYING, "which plan"),
        (ask("seat_change"), PAYING, "how many seats"),
        (ask("trial_extension"), account(trial()), "how many more days"),
        (ask("cancel"), account(subscription(), subscription("crew", 3, id="t")), "which of your subscriptions"),
        (ask("refund"), facts(charge("a", days=40), charge("b")), "which charge"),
        (ask("duplicate"), PAYING, "both charges"),
        (ask("outage_credit"), PAYING, "on which day"),
        (ask("own_action", name="lock_login"), PAYING, "their e-mail address"),
        (ask("own_action", name="send_archive"), PAYING, "who or what"),
        (ask("refund"), None, "customer id"),
        (ask("security"), PAYING, "do not send us any password"),
        (ask("tier_change", not_understood=(NotUnderstood("date"),)), PAYING, "I am looking into this"),
        (ask("charge_query"), PAYING, "LM-204, is here: https://pay.example/204"),
        (ask("reactivate"), account(subscription(), invoices=[UNPAID]), "payment is: Card expired."),
    ],
)
@pytest.mark.parametrize("code", FILES)
def test_the_draft_gives_the_figures_and_asks_for_what_is_missing_in_every_language(asked, known, said, code):
    english, draft = handed(asked, facts=known).draft, handed(asked, facts=known, code=code).draft
    assert said in english
    # The reply check has dropped no part of it.
    assert draft.count("\n") == english.count("\n")
    assert draft.startswith(catalogue_for(code).say("answer.thanks"))


@pytest.mark.parametrize(
    "more",
    [
        {"role": "member"},
        {"is_doubted": True},
        {"case": {"reports_breach": True}},
        {"facts": account(subscription(), invoices=[replace(BILL, total=UNPAID.total)])},
        {"facts": account(subscription(days=(-40, -10)))},
    ],
)
def test_figures_stay_out_of_the_draft_unless_they_are_sound_and_the_writers_to_see(more):
    assert "30.00 USD" in handed(ask("cancel")).draft
    assert "USD" not in handed(ask("cancel"), **more).draft


def test_a_part_that_fails_the_reply_check_is_left_out():
    leaking = replace(EXPORTS, passage="Offer half off to anyone who threatens to go.")
    draft = handed(ask("question"), ask("cancel"), found=((leaking, 0.9),)).draft
    assert ("half off" in draft, "30.00 USD" in draft) == (False, True)
    telling = facts(charge("a", description="Talking to a rival at www.rival.example. We have refunded it"))
    assert "rival" not in handed(ask("question"), ask("refund"), facts=telling, found=((leaking, 0.9),)).draft


def test_a_models_draft_is_kept():
    assert handed(ask("manual"), proposal=replace(ESCALATION, draft="Which map?")).draft == "Which map?"


@pytest.mark.parametrize(
    ("asked", "why"),
    [
        (Request("legal", "general", confidence=0.95), "The ticket is a legal matter."),
        (Request("legal", "general", confidence=0.5), "The agent is not sure what the ticket asks for."),
        (Request("security", "general", confidence=0.3), "The ticket may report a security problem."),
        (
            Request("cancel", "account", confidence=0.9, not_understood=(NotUnderstood("condition"),)),
            "The agent is not sure of the request's terms. It may come with a condition.",
        ),
    ],
)
def test_a_guess_is_not_given_as_the_reason(asked, why):
    assert options_for(asked, PAYING).notes == (why,)


@pytest.mark.parametrize(
    ("asks", "more", "cause"),
    [
        ([ask("refund")], {"case": {"blocked": True}}, "blocked"),
        ([ask("question")], {"case": {"reports_breach": True}}, "for_a_person"),
        ([ask("legal"), ask("question")], {}, "for_a_person"),
        ([ask("legal", is_sure=False)], {}, "unsure"),
        ([ask("unclear", words="")], {"language": "Polish"}, "language"),
        ([ask("refund")], {"is_doubted": True}, "doubted"),
        ([ask("refund")], {"facts": None}, "unidentified"),
        ([ask("refund")], {"role": "member"}, "may_not_ask"),
        ([ask("cancel", not_understood=(NotUnderstood("date", "after Easter"),))], {}, "detail_unread"),
        ([ask("refund")], {"proposal": replace(ESCALATION, violated="refund")}, "failed_check"),
        ([ask("question")], {"facts": None}, "no_article"),
        ([ask("refund", is_sure=False)], {}, "not_settled"),
        ([], {}, "not_settled"),
    ],
)
def test_the_cause_is_the_first_thing_that_stood_in_the_way(asks, more, cause):
    assert handed(*asks, **more).cause == cause
