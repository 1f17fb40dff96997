from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.company.docs.articles import parse_doc
from countersign.company.docs.cutting import MAX_PASSAGE_LENGTH, passages_of
from countersign.company.docs.passages import Passage

MARKS = st.sampled_from(["# ", "## ", "\n", "\n\n", "- ", "1. ", "|", "|-|\n", "```", "> ", "**", "<p>", "?", "word "])
MARKDOWN = st.lists(MARKS, max_size=20).map("".join)


def cut(body):
    return passages_of(parse_doc("docs/help.md", f"---\naudience: public\n---\n{body}"))


def test_each_section_with_text_is_a_passage():
    assert cut("# Help\nIntro.\n## App\n### Crashes\nRestart.\n\nThen wait.") == [
        Passage("docs/help.md", "Help", "", "Intro.", public=True),
        Passage("docs/help.md", "Help", "App > Crashes", "Restart.\n\nThen wait.", public=True),
    ]


def test_a_list_stays_whole_and_with_its_lead_in():
    steps = "\n".join(f"- Step {number} takes a little while." for number in range(25))
    assert cut(f"{'Some background. ' * 30}\n\nDo this:\n\n{steps}")[1].text == f"Do this:\n{steps}"


def test_a_section_that_a_reply_can_quote_keeps_its_steps():
    steps = "\n".join(f"{number}. Step {number} takes a little while." for number in range(1, 9))
    [passage] = cut(f"## Moving\n{'Some background. ' * 30}\n\n{steps}")
    assert passage.text.endswith(f"background.\n\n{steps}")


def test_a_long_table_is_cut_between_rows_that_each_name_their_columns():
    passages = cut("|Plan|Seats|\n|-|-|\n" + "|Solo|1|\n" * 200)
    assert len(passages) > 1
    assert [row for passage in passages for row in passage.text.splitlines()] == ["- Plan: Solo; Seats: 1"] * 200


def test_a_long_paragraph_is_cut_between_sentences():
    passages = cut("This sentence is one of many. " * 100)
    assert len(passages) > 1
    assert all(passage.text.startswith("This") and passage.text.endswith("many.") for passage in passages)


@settings(derandomize=True)
@given(st.lists(st.tuples(st.integers(1, 1500), st.sampled_from([" ", ". ", ":\n\n", "\n", "\n\n"])), max_size=8))
def test_cutting_loses_nothing_and_leaves_nothing_too_long(runs):
    body = "".join("a" * length + gap for length, gap in runs)
    texts = [passage.text for passage in cut(body)]
    assert all(0 < len(text) <= MAX_PASSAGE_LENGTH for text in texts)
    assert "".join("".join(texts).split()) == "".join(body.split())


@settings(derandomize=True)
@given(MARKDOWN, MARKDOWN, MARKDOWN)
def test_a_comment_never_reaches_a_passage(before, inside, after):
    assert "secret" not in repr(cut(f"{before}<!--{inside}secret-->{after}"))
