import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.errors import SetupError
from countersign.guard.hit_rates import HitRate
from countersign.guard.rules import failed_examples, load_rules
from countersign.guard.screen import Hit, Screen

RULE = {
    "id": "legal-threat",
    "severity": "warn",
    "message": "The customer mentions a lawyer.",
    "patterns": [r"\bmy lawyer\b"],
    "must_match": ["My lawyer will write."],
    "must_not_match": ["I am a lawyer."],
}


def company_file(terms=None, **changes):
    return {"legal.yaml": yaml.safe_dump({"terms": terms or {}, "rules": [RULE | changes]})}


def screen_of(**changes):
    return Screen(load_rules(company_file(**changes))[-1:])


@pytest.mark.parametrize("rule", load_rules(), ids=lambda rule: rule.id)
def test_a_built_in_rule_gets_its_own_examples_right(rule):
    assert list(failed_examples(rule)) == []


def test_the_built_in_rules_have_distinct_ids_and_cover_every_target():
    rules = load_rules()
    assert len({rule.id for rule in rules}) == len(rules) >= 32
    assert len({rule.family for rule in rules}) >= 10
    assert {target for rule in rules for target in rule.targets} == {"ticket", "sql", "proposal", "reply"}


def test_a_company_rule_joins_the_built_in_ones():
    rules = load_rules(company_file())
    assert rules[:-1] == load_rules()
    assert Screen(rules).check("Ask MY\nLAWYER.") == [Hit("legal-threat", "warn", "The customer mentions a lawyer.")]


def test_a_pattern_may_use_capitals_accents_and_terms():
    screen = screen_of(terms={"counsel": ["Lawyer", "avoué"]}, patterns=["my {{counsel}}"])
    assert screen.check("my avoue")


def test_a_harmless_phrase_excuses_only_itself():
    screen = screen_of(unless=["my lawyer friend"])
    assert not screen.check("my lawyer friend likes it")
    assert screen.check("my lawyer friend likes it, but my lawyer does not")


def test_an_empty_file_adds_no_rules():
    assert load_rules({"empty.yaml": "# Nothing yet.\n"}) == load_rules()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"severity": "deny"}, "severity: Input should be 'block' or 'warn'"),
        ({"pattern": "x"}, "pattern: Extra inputs"),
        ({"must_not_match": []}, "must_not_match"),
        ({"patterns": ["(?<=my )lawyer"]}, "is not an RE2 pattern"),
        ({"unless": ["("]}, "is not an RE2 pattern"),
        ({"patterns": ["{{counsel}}"]}, "the term 'counsel' is not defined"),
        ({"terms": {"loop": ["{{loop}}"]}, "patterns": ["{{loop}}"]}, "refers to itself"),
        ({"patterns": ["solicitor"]}, "it must match 'My lawyer will write.'"),
        ({"patterns": ["lawyer"]}, "it must not match 'I am a lawyer.'"),
        ({"patterns": ["my"]}, "harmless tickets, such as"),
    ],
)
def test_a_bad_rule_is_refused_with_its_file_its_id_and_the_cause(changes, cause):
    with pytest.raises(SetupError, match=r"^legal\.yaml, rule legal-threat: ") as refusal:
        load_rules(company_file(**changes))
    assert cause in str(refusal.value)


def test_a_rule_may_hit_five_percent_and_no_more():
    assert not HitRate(("a",), tried=20).is_too_high
    assert HitRate(("a",), tried=19).is_too_high


def test_a_rule_for_replies_is_not_judged_on_tickets():
    assert screen_of(patterns=["my"], targets=["reply"]).check("my", "reply")


def test_a_company_cannot_replace_a_built_in_rule():
    with pytest.raises(SetupError, match="another rule has this id"):
        load_rules(company_file(id="hidden-markup"))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("rules:\n  - id: a\n   severity: warn", "bad.yaml, line 3: "),
        ("- id: a", "bad.yaml: expected keys and values"),
        ("rules: [text]", "bad.yaml, rule 1: expected keys and values"),
        ("\x00", "bad.yaml: unacceptable character"),
    ],
)
def test_a_malformed_file_is_refused_with_the_place(source, message):
    with pytest.raises(SetupError, match=message):
        load_rules({"bad.yaml": source})


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from(sorted(RULE)), st.one_of(st.none(), st.text(), st.lists(st.text("my lawer\\([{}é|*"))))
def test_any_value_in_a_rule_is_accepted_or_gives_a_setup_error(key, value):
    try:
        load_rules(company_file(**{key: value}))
    except SetupError as error:
        message = str(error)
    else:
        return
    assert message.startswith("legal.yaml")
