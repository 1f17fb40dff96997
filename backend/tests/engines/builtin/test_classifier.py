from concurrent.futures import ThreadPoolExecutor

import pytest

from countersign.engines.builtin.classifier import Classifier
from countersign.engines.builtin.confidence import chances_of_kinds
from countersign.engines.builtin.features import PLAN

PLANS = {"solo": PLAN, "studio": PLAN}


@pytest.fixture(scope="module")
def classifier(embedder):
    return Classifier.load(embedder)


def verdict(classifier, ticket, plans=PLANS):
    return classifier.weigh(classifier.read(ticket, plans).sentences)


def likeliest(classifier, ticket):
    requests = chances_of_kinds(verdict(classifier, ticket))
    return max(requests, key=requests.get)


@pytest.mark.parametrize(
    ("ticket", "expected"),
    [
        pytest.param("Please refund my July payment.", "refund", id="asking for it"),
        pytest.param("How do refunds work on yearly plans?", "question", id="asking about it"),
        pytest.param("I don't want a refund. The export crashes every time.", "fault", id="refusing it"),
        pytest.param("Uploads fail with an error. Fix it or I'll ask for a refund.", "fault", id="threatening it"),
        pytest.param("The refund you promised has not arrived yet.", "refund_status", id="chasing it"),
        pytest.param("Customer #7 Ana Ruiz wants her July payment refunded.", "refund", id="noted by staff"),
        pytest.param("Refund my July payment. Also move us to Studio.", "several", id="beside another action"),
    ],
)
def test_the_request_is_what_the_writer_wants_done(classifier, ticket, expected):
    assert likeliest(classifier, ticket) == expected


def test_the_name_of_a_plan_changes_nothing(classifier):
    assert verdict(classifier, "Move us to Studio.") == verdict(classifier, "Move us to Free.", {"free": PLAN})


def test_quoted_mail_and_signature_change_nothing(classifier):
    ticket = "Where can I download invoices?"
    mail = f"Hello,\n{ticket}\n\nRegards,\nAna Ruiz\nLegal Counsel\n\n> Shall we delete your account?"
    assert verdict(classifier, mail) == verdict(classifier, ticket)


@pytest.mark.parametrize(
    "ticket",
    ["I was billed twice.", "", "返金してください", "\x00\ud83d", "x" * 100_000, "No. " * 25_000],
    ids=["plain", "empty", "not english", "broken", "one huge word", "many sentences"],
)
def test_any_ticket_gets_a_probability_for_each_request(classifier, ticket):
    requests = chances_of_kinds(verdict(classifier, ticket))
    assert all(-1e-5 <= chance <= 1 + 1e-5 for chance in requests.values())
    assert sum(requests.values()) == pytest.approx(1, abs=1e-5)


def test_a_reading_gives_the_intent_and_whether_the_ticket_is_english(classifier):
    message = classifier.read("The API answers 500 to every call.", PLANS)
    assert (classifier.weigh(message.sentences).intent, message.readable) == ("technical", True)
    assert not classifier.read("Quiero que me devuelvan el dinero.", PLANS).readable


def test_threads_get_the_same_readings_as_one_caller(classifier):
    tickets = ["Pause my account for May.", "Why was my card declined?", "The app will not start."] * 4
    with ThreadPoolExecutor(4) as pool:
        readings = list(pool.map(lambda ticket: verdict(classifier, ticket), tickets))
    assert readings == [verdict(classifier, ticket) for ticket in tickets]
