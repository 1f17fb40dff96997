import pytest

from countersign.company.docs.articles import parse_doc
from countersign.company.docs.cutting import passages_of
from countersign.company.docs.passages import Passage
from countersign.domain.reply_check import Backing, Library, faults_in
from countersign.engines.builtin.answers import MAX_ANSWER_LENGTH, Answerer
from countersign.resources import DEMO_COMPANY
from tests.embedding import index_of

DOCS = [parse_doc(f"docs/{path.name}", path.read_text()) for path in sorted((DEMO_COMPANY / "docs").glob("*.md"))]


@pytest.fixture(scope="module")
def answerer(embedder):
    return Answerer.load(embedder)


@pytest.fixture(scope="module")
def ask(embedder, answerer):
    index = index_of(DOCS, embedder)
    return lambda ticket, kind="question": answerer.answer(ticket, kind, index.search(ticket, kind))


@pytest.mark.parametrize(
    ("ticket", "kind", "fact"),
    [
        ("how many webhooks per form", "question", "up to five"),
        ("Customer #41 Ana Ruiz asks how long an export link lasts.", "question", "72 hours"),
        ("Hi,\n\nYear end is upon us again. Where can I download invoices?\n\nRegards,\nMo", "question", "Billing >"),
        ("forgot my pasword, how do i get back in", "question", "Forgot password"),
        ("Our embedded form is an empty box in Safari.", "fault", "script embed"),
        ("The API keeps returning 429.", "fault", "Retry-After"),
    ],
)
def test_the_answer_holds_the_fact_that_was_asked_for(ask, ticket, kind, fact):
    assert fact in ask(ticket, kind).text


@pytest.mark.parametrize(
    ("ticket", "kind"),
    [
        pytest.param("Are you HIPAA compliant?", "question", id="undocumented"),
        pytest.param("The Slack integration stopped posting.", "fault", id="unknown fault"),
        pytest.param("The API keeps returning 503.", "fault", id="another error code"),
        pytest.param("Who has to approve a refund of $400 on your side?", "question", id="only an internal doc"),
        pytest.param("Wo werden meine Daten gespeichert?", "question", id="another language"),
        pytest.param("", "question", id="empty"),
        pytest.param("x" * 100_000, "question", id="huge"),
    ],
)
def test_there_is_no_answer_unless_a_public_doc_gives_one(ask, ticket, kind):
    assert ask(ticket, kind) is None


def test_no_passages_give_no_answer(answerer):
    assert answerer.answer("Do you take PayPal?", "question", []) is None


def test_two_questions_get_two_answers(ask):
    text = ask("Do you accept PayPal? Also, is there a discount for schools?").text
    assert "We do not accept PayPal" in text
    assert "nonprofit discount" in text


def test_an_internal_passage_is_never_added_to_an_answer(answerer):
    public = Passage("docs/a.md", "Late fees", "", "The late fee is 2% of the invoice.", public=True)
    internal = Passage("docs/b.md", "Late fees", "", "The late fee is 2%, but we waive it.", public=False)
    assert answerer.answer("What is the late fee?", "question", [internal, public]) == public


def test_an_answer_is_quoted_with_its_heading(answerer):
    passage = Passage("docs/a.md", "Questions", "Can I share my cameras?", "Yes.", public=True)
    assert answerer.answer("Can I share my cameras?", "question", [passage]).text == "Can I share my cameras?\nYes."


def test_a_second_passage_is_left_out_when_it_would_make_the_answer_too_long(answerer):
    passages = [
        Passage("docs/a.md", "Late fees", "", f"The late fee is {percent}% of the invoice. " * 20, public=True)
        for percent in (2, 3)
    ]
    assert len(answerer.answer("What is the late fee?", "question", passages).text) <= MAX_ANSWER_LENGTH


def test_every_public_passage_passes_the_check_on_replies():
    public = [doc for doc in DOCS if doc.public]
    library = Library.of(public=(doc.body for doc in public), internal=(doc.body for doc in DOCS if not doc.public))
    quotes = [f"{passage.heading}\n{passage.text}" for doc in public for passage in passages_of(doc)]
    assert [quote for quote in quotes if faults_in(quote, Backing(library))] == []
