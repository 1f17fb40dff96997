import pytest

from countersign.engines.builtin.inquiry import Inquiry


@pytest.mark.parametrize(
    ("ticket", "asked"),
    [
        ("Hi,\n\nThis is Ana Ruiz from Lumen Labs. Is there an API?\n\nBest,\nAna", "Is there an API?"),
        ("Ana Ruiz (ana@lumen.example) here, is there an API?", "is there an API?"),
        ("Customer #41 Ana Ruiz asks whether there is an API.", "there is an API."),
        ("Ana Ruiz from Lumen reports that exports fail.", "exports fail."),
    ],
)
def test_who_is_asking_is_left_out(ticket, asked):
    assert Inquiry.of(ticket).text == asked


@pytest.mark.parametrize("ticket", ["PDF reports never finish.", "The link says expired.", "I'm locked out."])
def test_what_only_looks_like_an_introduction_stays(ticket):
    assert Inquiry.of(ticket).text == ticket


def test_one_sentence_can_ask_two_things():
    questions = Inquiry.of("We are new. What does it cost, and how do I pay?").questions
    assert [question.text for question in questions] == ["What does it cost", "how do I pay?"]


def test_a_question_outlasts_any_amount_of_rambling_that_is_read():
    inquiry = Inquiry.of("".join(f"Story number {number} was long. " for number in range(100)) + "Is there an API?")
    assert len(inquiry.sentences) < 10
    assert inquiry.sentences[-1] == "Is there an API?"


def test_a_slip_is_mended_but_another_word_is_not():
    inquiry = Inquiry.of("import a reciept for invoices", spelled_like=["Export a receipt for an invoice."])
    assert inquiry.text == "import a receipt for invoices"


@pytest.mark.parametrize(
    ("ticket", "codes"),
    [
        ("We keep getting 429s from the API.", {"429"}),
        ("A 502 Bad Gateway, then error E-417.", {"502", "e-417"}),
        ("It fails with error code 7801.", {"7801"}),
        ("We get 500 responses a day and pay $429.", set()),
    ],
)
def test_error_codes_are_told_from_other_numbers(ticket, codes):
    assert Inquiry.of(ticket).error_codes == codes


def test_a_word_that_starts_differently_is_no_slip():
    assert Inquiry.of("she never clocked out", spelled_like=["You are locked out."]).text == "she never clocked out"


@pytest.mark.parametrize(
    ("ticket", "parts"),
    [
        ("We moved. How do I change the address? Is that possible?", 1),
        ("Where is the export button? Any ideas?", 1),
        ("The export is empty.", 1),
        ("Do you take PayPal? Is there an API?", 2),
        ("Do you take PayPal? Our logo is blurred. How do I mend that?", 2),
    ],
)
def test_each_thing_that_is_asked_is_a_part(ticket, parts):
    inquiry = Inquiry.of(ticket)
    assert len(inquiry.parts) == parts
    assert " ".join(part.text for part in inquiry.parts) == ticket


@pytest.mark.parametrize(
    ("ticket", "is_own"),
    [
        ("How much storage have we used?", True),
        ("How many credits do I have left?", True),
        ("When does our discount run out?", True),
        ("How much storage do we get on the small plan?", False),
        ("How many forms am I allowed?", False),
        ("What am I doing wrong?", False),
        ("What do I have to do now?", False),
        ("Where can I see how much storage I have left?", False),
    ],
)
def test_a_question_about_the_accounts_own_figures_is_told_from_one_about_the_rule(ticket, is_own):
    assert Inquiry.of(ticket).asks_for_own_figures is is_own
