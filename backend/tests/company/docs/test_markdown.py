import pytest

from countersign.company.docs.markdown import sections_of


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        pytest.param("Set `page_size` to **250**,\n_at most_.", "Set page_size to 250, at most.", id="marks"),
        pytest.param("It costs ~~$9~~$12 &amp; tax.", "It costs $12 & tax.", id="struck out"),
        pytest.param("See [status](https://a.example).", "See status (https://a.example).", id="link"),
        pytest.param("Write to <help@a.example>.", "Write to help@a.example.", id="address"),
        pytest.param("See [refunds](refunds.md).![A chart](a.png)", "See refunds.", id="other files"),
        pytest.param("Send <b>Bearer</b> <token>,<br>once.", "Send Bearer <token>, once.", id="placeholder"),
        pytest.param("<div>\n<p>Open</p><script>run()</script>\n</div>", "Open", id="HTML"),
        pytest.param("```sh\ncurl -s *\n```", "curl -s *", id="code"),
        pytest.param("> Take care.", "Take care.", id="quote"),
        pytest.param("* One\n  * Inner\n* Two", "- One\n  - Inner\n- Two", id="bullets"),
        pytest.param("3. Open\n3. Save", "3. Open\n4. Save", id="numbers"),
        pytest.param("| | Solo | Crew |\n|-|-|-|\n| Seats | 1 | 5 |", "- Seats; Solo: 1; Crew: 5", id="table"),
    ],
)
def test_the_marks_go_and_the_words_stay(markdown, plain):
    assert sections_of(markdown)[0].blocks == [plain]


def test_a_section_knows_the_headings_that_it_lies_under():
    sections = sections_of("# Help\n## App\n### Crashes\n## Camera")
    assert [section.headings for section in sections[-2:]] == [("Help", "App", "Crashes"), ("Help", "Camera")]


def test_a_question_in_bold_is_a_heading():
    _, first, second = sections_of("**Is it free?**\n\nYes.\n\n**Is it fast?**\n\n**No.**")
    assert (first.headings, first.blocks) == (("Is it free?",), ["Yes."])
    assert (second.headings, second.blocks) == (("Is it fast?",), ["No."])
