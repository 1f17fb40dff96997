"""Edits of policy.toml keep its comments and layout, and two of them merge key by key."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.company.files.merging import merge
from countersign.company.files.policy_file import parse_policy
from countersign.company.files.policy_form import with_settings
from countersign.company.files.toml_edit import value_at

TEXT = """# Agreed at the spring meeting.
company = "Kiln"
currency = "USD"

[plans.cup]
price   = "9.00"  # Before tax.
prices.EUR = { price = "8.00" }

# Closed to new customers.
[plans.jug]
price = 19.50

# Finance owns these.
[refunds]
window_days = 30 # Counted from the charge.
duplicate_within_days = 5
max_amount = "500.00"

[[credits.outage]]
from_hours = 2
percent = 10  # Of a month.

# For a bad day.
[[credits.outage]]
from_hours = 8
percent = 50

# Sold again since May.
[plans.vase]
price = "49.00"
"""
STEPS = [{"from_hours": "2", "percent": "10"}, {"from_hours": "8", "percent": "50"}]


def edited(changes, text=TEXT):
    return with_settings(text, {tuple(key.split(".")): value for key, value in changes.items()})


@pytest.mark.parametrize(
    ("key", "value", "old", "new"),
    [
        ("refunds.window_days", " 45 ", "= 30 #", "= 45 #"),
        ("plans.cup.price", "9.50", '"9.00"', '"9.50"'),
        ("plans.cup.prices.EUR.price", "8.50", '"8.00"', '"8.50"'),
        ("plans.jug.price", "21.10", "19.50", "21.10"),
        ("plans.jug.yearly_price", "195", "19.50\n", '19.50\nyearly_price = "195"\n'),
        ("plans.jug", None, "# Closed to new customers.\n[plans.jug]\nprice = 19.50\n\n", ""),
        ("credits.outage", [STEPS[0] | {"percent": "15"}, STEPS[1]], "= 10  #", "= 15  #"),
        ("credits.outage", STEPS[:1], "# For a bad day.\n[[credits.outage]]\nfrom_hours = 8\npercent = 50\n\n", ""),
        ("voice.de.greeting", "Hallo,", '"49.00"\n', '"49.00"\n\n[voice.de]\ngreeting = "Hallo,"\n'),
        ("never_propose", ["suspend"], '"USD"\n', '"USD"\nnever_propose = ["suspend"]\n'),
    ],
)
def test_only_what_was_changed_is_written(key, value, old, new):
    assert edited({key: value}) == TEXT.replace(old, new)


def test_a_new_table_among_dotted_keys_takes_in_none_of_them():
    text = """company = "Kiln"
plans.cup.price = "9.00"  # Before tax.
currency = "USD"
refunds = { window_days = 30, duplicate_within_days = 5, max_amount = "500.00" }
credits.outage = [{ from_hours = 2, percent = 10 }]
approval.agent_limit = "5.00"
"""
    changes = {"plans.jug.price": 5, "credits.outage": [{"from_hours": 3, "percent": 5}], "refunds.window_days": 7}
    after = edited(changes, text)
    assert (holds(after, changes | {"approval.agent_limit": 5}), "# Before tax." in after) == (True, True)


WORDS = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="{}"), min_size=1, max_size=12) | st.just(
    '"""\n# no comment\n[no.table]\n'
)
MONEY = st.decimals(0, 999, places=2)
STEP = st.fixed_dictionaries({"from_hours": st.integers(1, 30), "percent": st.integers(0, 100)})
ACTION = st.fixed_dictionaries({"title": WORDS, "fields": st.just({"size": ["s", "l"]}) | st.just({"to": "email"})})
CHANGES = st.fixed_dictionaries(
    {},
    optional={
        "refunds.window_days": st.integers(0, 99),
        "refunds.yearly_window_days": st.integers(0, 99),
        "plans.cup.yearly_price": MONEY,
        "plans.cup.prices.EUR.yearly_price": MONEY,
        "plans.cup.prices.GBP.price": MONEY,
        "plans.vase.prices.GBP.price": MONEY,
        "plans.bowl.price": MONEY,
        "credits.goodwill_max": MONEY.filter(bool),
        "credits.outage": st.lists(STEP, max_size=4, unique_by=lambda step: step["from_hours"]),
        "approval.daily_limit": MONEY,
        "voice.signature": WORDS,
        "voice.fr.greeting": WORDS,
        "actions.glaze": ACTION,
    },
)


def holds(text, changes):
    policy = parse_policy(text).model_dump()
    found = {key: value_at(policy, tuple(key.split("."))) for key in changes}
    if action := found.get("actions.glaze"):
        fields = {name: kind if isinstance(kind, str) else list(kind) for name, kind in action["fields"].items()}
        found["actions.glaze"] = {"title": action["title"], "fields": fields}
    if "credits.outage" in found:
        found["credits.outage"] = [{name: step[name] for name in STEPS[0]} for step in found["credits.outage"]]
    return found == changes


@given(CHANGES, CHANGES)
@settings(max_examples=40, deadline=None, derandomize=True)
def test_two_edits_both_hold_unless_they_clash(ours, theirs):
    theirs = {key: value for key, value in theirs.items() if key not in ours}
    merged = merge("policy.toml", TEXT, edited(ours), edited(theirs))
    assert (merged.clashes, holds(merged.edit_wins, ours | theirs)) == ((), True)
    assert "# Finance owns these.\n[refunds]\n" in merged.edit_wins
    assert "# Sold again since May.\n[plans.vase]\n" in merged.edit_wins


def test_a_key_in_a_table_that_the_other_removed_is_a_clash():
    merged = merge("policy.toml", TEXT, edited({"plans.jug.yearly_price": "195"}), edited({"plans.jug": None}))
    assert [clash.name for clash in merged.clashes] == ["plans.jug"]
    assert ["jug" in parse_policy(text).plans for text in (merged.edit_wins, merged.other_wins)] == [True, False]
