import pytest

from countersign.company.docs.articles import parse_doc
from countersign.company.docs.cutting import passages_of
from countersign.company.docs.passages import Passage
from countersign.domain.reply_check import Backing, Library, faults_in
from countersign.engines.builtin.answers import MAX_ANSWER_LENGTH, Answerer
from countersign.engines.builtin.wording import Wording
from countersign.language.catalogue import catalogue_for
from countersign.resources import DEMO_COMPANY
from tests.embedding import index_of

DOCS = [parse_doc(f"docs/{path.name}", path.read_text()) for path in sorted((DEMO_COMPANY / "docs").glob("*.md"))]


def articles_of(answerer, ticket, passages, kind="question"):
    quotation = answerer.answer(ticket, kind, passages)
    return quotation.articles if quotation else ()


@pytest.fixture(scope="module")
def answerer(embedder):
    return Answerer.load(embedder)


@pytest.fixture(scope="module")
def ask(embedder, answerer):
    index = index_of(DOCS, embedder)
    return lambda ticket, kind="question": articles_of(answerer, ticket, index.search(ticket, kind), kind)


@pytest.mark.parametrize(
    ("ticket", "fact"),
    [
        ("how many webhooks per form", "up to five"),
        ("Customer #41 Ana Ruiz asks how long an export link lasts.", "72 hours"),
        ("Hi,\n\nYear end is upon us again. Where can I download invoices?\n\nRegards,\nMo", "Billing >"),
        ("forgot my pasword, how do i get back in", "Forgot password"),
        ("Our embedded form is an empty box in Safari.", "script embed"),
        ("The API keeps returning 429.", "Retry-After"),
    ],
)
def test_the_answer_holds_the_fact_that_was_asked_for(ask, ticket, fact):
    [article] = ask(ticket)
    assert fact in article.text


@pytest.mark.parametrize(
    "ticket",
    [
        pytest.param("Are you HIPAA compliant?", id="undocumented"),
        pytest.param("The Slack integration stopped posting.", id="unknown fault"),
        pytest.param("The API keeps returning 503.", id="another error code"),
        pytest.param("Who has to approve a refund of $400 on your side?", id="only an internal doc"),
        pytest.param("How many API requests have we made per minute?", id="the account's own figures"),
        pytest.param("Do you accept PayPal? Also, are you HIPAA compliant?", id="one of two questions"),
        pytest.param("Wo werden meine Daten gespeichert?", id="another language"),
        pytest.param("", id="empty"),
        pytest.param("?", id="no word"),
        pytest.param("x" * 100_000, id="huge"),
    ],
)
def test_there_is_no_answer_unless_public_docs_give_all_of_it(ask, ticket):
    assert ask(ticket) == ()


def test_a_fault_that_we_are_asked_to_look_at_gets_no_article(ask):
    assert ask("The API keeps returning 429.", "fault")
    assert ask("The API keeps returning 429. Could you take a look?", "fault") == ()


def test_no_passages_give_no_answer(answerer):
    assert articles_of(answerer, "Do you take PayPal?", []) == ()


def test_two_questions_are_each_answered_under_the_title_of_their_own_article(ask):
    paying, exporting = ask("Do you accept PayPal? Also, how long is an export's download link valid?")
    assert (paying.title, exporting.title) == ("Invoices and payment methods", "Exporting responses")
    assert ["PayPal" in paying.text, "72 hours" in paying.text] == [True, False]
    assert ["PayPal" in exporting.text, "72 hours" in exporting.text] == [False, True]


def test_an_internal_passage_is_never_added_to_an_answer(answerer):
    public = Passage("docs/a.md", "Late fees", "", "The late fee is 2% of the invoice.", public=True)
    internal = Passage("docs/b.md", "Late fees", "", "The late fee is 2%, but we waive it.", public=False)
    assert articles_of(answerer, "What is the late fee?", [internal, public]) == (public,)


def test_an_answer_is_quoted_with_its_title_heading_and_link(answerer):
    url = "https://help.example/cameras"
    passage = Passage("docs/a.md", "Questions", "Can I share my cameras?", "Yes.", public=True, url=url)
    assert Wording(catalogue_for("en")).quote(answerer.answer("Can I share my cameras?", "question", [passage])) == (
        f"From our help article “Questions”:\n\nCan I share my cameras?\nYes.\n\nThe whole article is here: {url}"
    )


@pytest.mark.parametrize(("repeats", "sections"), [(1, 2), (20, 1)])
def test_a_second_section_is_added_unless_it_would_make_the_answer_too_long(answerer, repeats, sections):
    passages = [
        Passage("docs/a.md", "Late fees", plan, f"The late fee is {percent}% of the invoice. " * repeats, public=True)
        for plan, percent in (("Monthly plans", 2), ("Yearly plans", 3))
    ]
    [article] = articles_of(answerer, "What is the late fee?", passages)
    assert article.text.count(" plans\n") == sections
    assert len(article.text) <= MAX_ANSWER_LENGTH


@pytest.mark.parametrize(("step", "articles"), [(1, 1), (12, 0)])
def test_the_later_steps_of_a_long_list_are_not_sent_alone(answerer, step, articles):
    passage = Passage("docs/a.md", "Cameras", "Resetting a camera", f"{step}. Hold the reset button.", public=True)
    assert len(articles_of(answerer, "How do I reset a camera?", [passage])) == articles


def test_every_public_passage_passes_the_check_on_replies():
    public = [doc for doc in DOCS if doc.public]
    library = Library.of(public=(doc.body for doc in public), internal=(doc.body for doc in DOCS if not doc.public))
    quotes = [f"{passage.heading}\n{passage.text}" for doc in public for passage in passages_of(doc)]
    assert [quote for quote in quotes if faults_in(quote, Backing(library))] == []
