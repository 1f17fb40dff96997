from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import pytest

from countersign.company.docs.articles import parse_doc
from countersign.company.docs.retrieval import MAX_PASSAGES
from countersign.domain.requests import RequestKind
from countersign.resources import DEMO_COMPANY
from tests.embedding import CountingEmbedder, index_of

RANKED_BY_THE_TICKET = {"question", "fault", "manual", "charge_query", "account_query", "unclear", "own_action"}


def doc(name, title, body, audience="public"):
    return parse_doc(f"docs/{name}.md", f"---\ntitle: {title}\naudience: {audience}\n---\n{body}")


@pytest.fixture(scope="module")
def counting(embedder):
    return CountingEmbedder(embedder)


@pytest.fixture(scope="module")
def index(counting):
    paths = sorted((DEMO_COMPANY / "docs").glob("*.md"))
    return index_of([parse_doc(f"docs/{path.name}", path.read_text()) for path in paths], counting)


@pytest.mark.parametrize(
    ("ticket", "heading"),
    [
        ("Do you take PayPal?", "Ways to pay"),
        ("What a week! We moved office and the dog got out. Anyway, how do I turn on 2FA?", "Two-factor"),
    ],
)
def test_a_question_finds_its_passage_first(index, ticket, heading):
    assert index.search(ticket, "question")[0].heading.startswith(heading)


def test_one_item_of_a_list_is_enough_to_find_it(index):
    assert any("audit log" in passage.text for passage in index.search("Which plan has audit logs?", "question"))


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("duplicate", "refunds"),
        ("refund", "refunds"),
        ("refund_status", "refunds"),
        ("outage_credit", "outage-credits"),
        ("goodwill_credit", "goodwill-and-retention"),
        ("tier_change", "changing-plan"),
        ("reactivate", "suspension-and-reactivation"),
        ("erasure", "legal-and-privacy-requests"),
        ("security", "security-escalation"),
    ],
)
def test_the_policy_for_a_request_comes_first_whatever_the_ticket_says(index, kind, source):
    found = index.search("The webhook signature is wrong.", kind)
    assert found[0].source == f"docs/{source}.md"
    assert "docs/webhooks.md" in {passage.source for passage in found}


def test_an_unrelated_doc_is_not_passed_off_as_the_policy(embedder):
    index = index_of([doc("a", "Fonts", "Pick a typeface in the editor.")], embedder)
    assert index.search("Money back, please.", "refund") == ()


@pytest.mark.parametrize("kind", get_args(RequestKind))
def test_only_a_search_that_ranks_by_the_ticket_calls_the_model(index, counting, kind):
    counting.texts.clear()
    index.search("Please refund the last payment.", kind)
    assert bool(counting.texts) is (kind in RANKED_BY_THE_TICKET)


@pytest.mark.parametrize("kind", ["question", "refund"])
@pytest.mark.parametrize("ticket", ["", "返金 \x00 \ud83d", "Refund a failed payment within 21 days of the charge."])
def test_results_are_few_distinct_and_best_first(index, ticket, kind):
    found = index.search(ticket, kind)
    scores = [passage.score for passage in found]
    assert 0 < len({passage.text for passage in found}) == len(found) <= MAX_PASSAGES
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] <= scores[0] <= 1


def test_internal_docs_cannot_crowd_out_the_public_ones(embedder):
    internal = [doc(n, "Late fees", f"The late fee is {n}%.", "internal") for n in range(MAX_PASSAGES)]
    public = doc("paying", "Paying", "Overdue invoices cost extra.")
    assert index_of([*internal, public], embedder).search("What is the late fee?", "question")[-1].public


def test_one_article_cannot_crowd_out_the_next_two(embedder):
    fees = doc("fees", "Late fees", "".join(f"## Year {n}\nThe late fee is {n}%.\n" for n in range(MAX_PASSAGES)))
    others = [doc("paying", "Paying", "Overdue invoices cost extra."), doc("cards", "Cards", "We take Visa.")]
    found = index_of([fees, *others], embedder).search("What is the late fee?", "question")
    assert [*dict.fromkeys(passage.title for passage in found)] == ["Late fees", "Paying", "Cards"]


def test_a_huge_ticket_takes_only_a_few_embeddings(index, counting):
    counting.texts.clear()
    index.search(" ".join(f"Is export {number} ready?" for number in range(5000)), "question")
    assert len(counting.texts) <= 5


@pytest.mark.parametrize("kind", ["question", "refund"])
def test_a_company_with_no_docs_has_no_passages(embedder, kind):
    assert index_of([], embedder).search("Can I have a refund?", kind) == ()


def test_threads_can_share_one_index(index):
    tickets = ["How do I export?", "Webhooks time out.", "Where are my invoices?"] * 4
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(index.search, tickets, ["question"] * len(tickets)))
    assert found == [index.search(ticket, "question") for ticket in tickets]
