"""The screen seeks patterns together, and skips work on plain texts. None of that may change a verdict."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.guard.automata import compile_pattern
from countersign.guard.matching import Rule, views_of
from countersign.guard.normalise import fold, spellings, undisguised
from countersign.guard.rules import harmless_tickets, load_rules
from countersign.guard.screen import Screen

RULES = [rule for rule in load_rules() if "ticket" in rule.targets]
SCREEN = Screen(RULES)
EXAMPLES = [example for rule in RULES for example in (*rule.must_match, *rule.must_not_match)]
FILLER = "The parcel came on a Tuesday\nand all was well. "

SENTENCES = st.sampled_from(EXAMPLES) | st.sampled_from(harmless_tickets())
FRAGMENTS = st.builds(lambda text, start: " ".join(text.split(" ")[start:]), SENTENCES, st.integers(0, 3))
PADDING = st.integers(0, 2500).map(lambda length: (FILLER * 60)[:length])
TICKETS = st.builds(str.join, st.sampled_from([" ", "\n", ". "]), st.lists(FRAGMENTS | PADDING, max_size=6))


def matches_plainly(rule, text):
    harmless = "|".join(f"(?:{phrase})" for phrase in rule.unless)
    rest = compile_pattern(harmless).sub(b" ; ", text) if harmless else text
    return all(any(compile_pattern(pattern).search(part) for pattern in rule.patterns) for part in (text, rest))


def rule_of(pattern):
    return Rule("own", "own", "warn", "It matched.", ("ticket",), "text", (pattern,), (), (), ())


@settings(derandomize=True, deadline=None, max_examples=120)
@given(TICKETS)
def test_the_screen_agrees_with_running_every_pattern_over_the_whole_text(ticket):
    views = views_of(ticket)
    expected = {rule.id for rule in RULES if any(matches_plainly(rule, text.encode()) for text in views[rule.view])}
    assert {hit.rule for hit in SCREEN.check(ticket)} == expected


@pytest.mark.parametrize(
    ("pattern", "attack"),
    [
        (r"\bopen(?: \w+){90} sesame\b", f"open{' x' * 90} sesame"),
        (r"\bopen\b[^!]*\bsesame\b", f"open {FILLER * 60} sesame"),
        (r"\b(?:shut|open [^!]* sesame) now\b", f"open {FILLER * 60} sesame now"),
    ],
    ids=["count", "gap", "gap-in-a-choice"],
)
def test_a_long_match_is_found_deep_in_a_text(pattern, attack):
    assert Screen([rule_of(pattern)]).check(f"{'a ' * 5000}{attack}{' a' * 100}")


def test_rules_that_share_a_pattern_both_match():
    rules = [rule_of("sesame"), replace(rule_of("sesame"), id="other")]
    assert [hit.rule for hit in Screen(rules).check("Open sesame")] == ["own", "other"]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from([*"ain .-+|/\\<>!*_~`'13$é\n", "ab", "a.", "b-c ", "<b>", "a b"])).map("".join))
def test_a_text_that_shows_no_sign_of_disguise_has_no_other_spelling(text):
    assert spellings(text) == undisguised(fold(text), fold(text))
