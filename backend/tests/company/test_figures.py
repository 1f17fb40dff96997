import pytest

from countersign.company.docs.articles import parse_doc
from countersign.company.figures import contradictions, raised_by
from countersign.company.files.candidate import Candidate
from countersign.company.files.policy_file import parse_policy
from countersign.company.handbook import Handbook
from countersign.resources import DEMO_COMPANY

TEXT = """
company = "Kiln"
currency = "USD"
plans.cup = { price = "9.00", yearly_price = "96.00", prices.EUR.price = "8.00" }
plans.team = { price = "20.00", per_seat = true, min_seats = 3 }
refunds = { window_days = 14, yearly_window_days = 30, duplicate_within_days = 2, max_amount = "1000.00" }
credits = { goodwill_max = "25.00", claim_within_days = 60, outage = [{ from_hours = 2, percent = 10 }] }
subscriptions.max_trial_extension_days = 7
approval = { agent_limit = "100.00", second_approver_above = "400.00" }
"""
POLICY = parse_policy(TEXT)


def keys_in(text):
    return [each.key for each in contradictions([parse_doc("docs/help.md", text)], POLICY)]


@pytest.mark.parametrize(
    ("sentence", "right", "wrong", "key"),
    [
        ("You can ask for a refund within {} of the charge.", "14 days", "30 days", "refunds.window_days"),
        ("Refunds are available for {} after purchase.", "two weeks", "a month", "refunds.window_days"),
        ("We have a **{}** money-back guarantee.", "14-day", "60-day", "refunds.window_days"),
        ("No refunds after {}.", "14 days", "45 days", "refunds.window_days"),
        ("If you ask within {}, we refund you in full.", "14 days", "45 days", "refunds.window_days"),
        ("Ask for a refund within {} and it reaches your bank soon.", "14 days", "45 days", "refunds.window_days"),
        ("The maximum refund is {}.", "$1,000", "$5,000", "refunds.max_amount"),
        ("Our refund window is {}.", "14 days", "21 days", "refunds.window_days"),
        ("You have {} to request a refund.", "14 days", "7 days", "refunds.window_days"),
        ("Cancel within {} for a full refund.", "14 days", "10 days", "refunds.window_days"),
        ("We cannot refund a payment that is more than {} old.", "14 days", "90 days", "refunds.window_days"),
        ("Annual plans can be refunded within {}.", "30 days", "14 days", "refunds.yearly_window_days"),
        (
            "# Refunds\n|Plan|Ask within|\n|-|-|\n|Yearly|{} of paying|",
            "30 days",
            "9 days",
            "refunds.yearly_window_days",
        ),
        ("The same amount twice within {} is a duplicate.", "48 hours", "5 days", "refunds.duplicate_within_days"),
        ("We can extend a trial by up to {}.", "a week", "14 days", "subscriptions.max_trial_extension_days"),
        ("Claim it within {} of the outage.", "60 days", "30 days", "credits.claim_within_days"),
        ("An outage of 2 hours or more earns {}.", "10%", "15%", "credits.outage"),
        ("The Cup plan costs {} a month.", "$9", "$12", "plans.cup.price"),
        ("Cup is $9 a month or {} a year.", "96.00 USD", "$90", "plans.cup.yearly_price"),
        ("## Cup\n\nIt costs {}/month.", "€8", "€9", "plans.cup.prices.EUR.price"),
        ("|Plan|Monthly|Extra firings|\n|-|-|-|\n|Cup|{}|$3|", "$9", "$96", "plans.cup.price"),
        ("||Cup|Team|\n|-|-|-|\n|Price|$9|{}|\n|Setup|$5|$6|", "$20", "$25", "plans.team.price"),
        ("Team has a minimum of {}.", "3 seats", "5 seats", "plans.team.min_seats"),
        ("We give goodwill credits of up to {}.", "$25", "$50", "credits.goodwill_max"),
        ("Agents may approve up to {}, and two people sign above $400.", "$100", "$200", "approval.agent_limit"),
        ("A manager reviews refunds over {}.", "$1,000", "$1,500", "refunds.max_amount"),
    ],
)
def test_a_figure_is_held_against_its_key(sentence, right, wrong, key):
    assert (keys_in(sentence.format(right)), keys_in(sentence.format(wrong))) == ([], [key])


@pytest.mark.parametrize(
    "sentence",
    [
        "A refund reaches your bank within 10 days.",
        "Refunds take 5 to 10 days.",
        "You will get your refund within 5 business days.",
        "We answer a request for a refund within 24 hours.",
        "We refund a payment within 3 days of approving it.",
        "Your customers can ask for a refund within 28 days of purchase.",
        "We refund a duplicate within 7 days.",
        "After a refund we keep your data for 90 days.",
        "Invoices are due within 30 days of the invoice, and refunds go to the same card.",
        "If you have no refund after 10 days, write to us.",
        "Add 100 firings to Cup for $4 a month.",
        "Every trial lasts 21 days.",
        "After the trial we keep your pots for up to 30 days.",
        "On Cup, extra storage is $5 a month.",
        "Cup is $11 cheaper than Team.",
        "Cup is $8 a month, billed yearly.",
        "Team starts at $60 a month.",
        "Cup used to cost $7 a month.",
        "Cup costs £7 a month.",
        "Your team is $3 a month away from more storage.",
        "For example, Team is $100 a month with five people.",
        "Orders above $50 ship free.",
    ],
)
def test_a_figure_about_something_else_is_left_alone(sentence):
    assert keys_in(sentence) == []


def test_the_demo_raises_no_alarm():
    handbook = Candidate.read(DEMO_COMPANY).parse()
    assert contradictions(handbook.docs, handbook.policy) == []


def test_a_change_warns_only_of_what_it_touches():
    files = {"policy.toml": TEXT, "docs/a.md": "Cup costs $12 a month.", "docs/b.md": "The refund window is 14 days."}

    def warned(changes):
        return [each.source for each in raised_by(Handbook.of(files), Handbook.of(files | changes))]

    assert warned({"policy.toml": TEXT.replace("window_days = 14", "window_days = 7")}) == ["docs/b.md"]
    assert warned({"docs/a.md": "Cup costs $12 a month. Enjoy."}) == ["docs/a.md"]
