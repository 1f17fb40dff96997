from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.company.files.policy_file import parse_policy
from countersign.errors import SetupError
from tests.company_folders import POLICY


def mistakes_in(text):
    with pytest.raises(SetupError) as raised:
        parse_policy(text)
    return str(raised.value).splitlines()


def test_a_toml_float_is_read_as_the_decimal_that_was_written():
    assert parse_policy(POLICY).plans["Pro"].price == Decimal("49.10")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("window_days", "window_day", "line 14, refunds.window_day: there is no such key. Did you mean window_days?"),
        ("[refunds]", "[refund]", "line 13, refund: there is no such key. Did you mean refunds?"),
        ("aliases", "alias", "line 9, plans.Pro.alias: there is no such key. Did you mean aliases?"),
        ("window_days = 30\n", "", "line 13, refunds.window_days: this is missing. Add it under [refunds]."),
        ("= 30", "= -1", "line 14, refunds.window_days: it must be greater than or equal to 0."),
        ('"500.00"', '"$500"', "line 16, refunds.max_amount: '$500' does not fit here. Write a plain number"),
        ("49.10", "49.105", "line 8, plans.Pro.price: it is finer than USD"),
        ('"team plan"', '"FREE"', "line 7, plans.Pro: 'FREE' also names the plan free."),
        ('"USD"', "“USD”", "line 2: Invalid value. Write each setting once"),
    ],
)
def test_a_mistake_is_reported_once_with_its_line_key_and_fix(old, new, expected):
    (mistake,) = mistakes_in(POLICY.replace(old, new))
    assert mistake.startswith(f"policy.toml, {expected}")


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        ("agent_limit = 5", "line 17, refunds.agent_limit: there is no such key. Move it under [approval]."),
        ("[refunds]", "line 17: Cannot declare ('refunds',) twice. The file has this table further up."),
        ("[csv]\ntime_zone = 'Mars'", "line 18, csv.time_zone: 'Mars' does not fit here."),
        ("[csv]\ntime_zone = 'Europe'", "line 18, csv.time_zone: 'Europe' does not fit here."),
        ("[csv]\nencoding = 'base64'", "line 18, csv.encoding: there is no such encoding."),
        ("[csv]\ndefault_plan = 'gold'", "line 18, csv.default_plan: there is no such plan. Write one of free, Pro."),
        ("[[credits.outage]]\nfrom_hours = 1\npercent = 5\n" * 2, "line 21, credits.outage.from_hours: two steps"),
    ],
)
def test_optional_tables_are_checked_too(added, expected):
    (mistake,) = mistakes_in(POLICY + added)
    assert mistake.startswith(f"policy.toml, {expected}")


OWN = "[actions.unlock]\ntitle = 'Unlock'\n"
STEP = "[[credits.outage]]\nfrom_hours = 1\npercent = 5\n"
GOLD = "[plans.gold]\nprice = 9\n"


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        (STEP + "plans = ['pro']", "20, credits.outage.plans: 'pro' is not a plan. Write one of free, Pro."),
        (STEP + "plans = []", "20, credits.outage.plans: this step is for no plan."),
        (STEP + STEP + "plans = ['Pro']", "21, credits.outage.from_hours: two steps start at 1 hours for one plan"),
        (GOLD + "min_seats = 3", "19, plans.gold.min_seats: this plan is not sold by the seat."),
        (GOLD + "title = 'Free'", "17, plans.gold: 'Free' also names the plan free."),
        (GOLD + "prices.USD = { price = 8 }", "19, plans.gold.prices.USD: price and yearly_price are in USD already."),
        (GOLD + "prices.eur = { price = 8 }", "19, plans.gold.prices.eur: 'eur' does not fit here. Write a currency"),
        (GOLD + "prices.EUR = { yearly = 8 }", "19, plans.gold.prices.EUR.yearly: there is no such key. Did you mean"),
        (OWN + "done = 'Hi {who}.'", "19, actions.unlock.done: nothing fills {who}"),
        (OWN + "fields.who = 'text'\ndone = '{{who}}'", "20, actions.unlock.done: nothing fills {{who}}"),
        (OWN + "fields.who = 'mail'", "19, actions.unlock.fields.who: it must be 'email', 'text' or 'integer', or a"),
        (OWN + "fields.who = [1, 2]", "19, actions.unlock.fields.who: it must be 'email', 'text' or 'integer', or a"),
        (OWN + "example = ['x']", "19, actions.unlock.example: there is no such key. Did you mean examples?"),
        (OWN + "may_ask = []", "19, actions.unlock.may_ask: nobody may ask for it."),
        (OWN.replace("unlock", "refund"), "17, actions.refund: Countersign has an action of this name."),
        (OWN.replace("unlock", "'a b'"), "17, actions.a b: 'a b' does not fit here. Write a name of letters"),
        ("[voice]\ngreting = 'Hi'", "18, voice.greting: there is no such key. Did you mean greeting?"),
        ("[voice]\nde.greeting = 'Hallo {name}'", "18, voice.de.greeting: nothing fills {name}"),
        ("[voice]\nge.greeting = 'Hallo'", "18, voice.ge: this is no language's code."),
        ("[voice]\ngerman.greeting = 'Hallo'", "18, voice.german: 'german' does not fit here. Write a language's code"),
        ("[voice]\nsignature = '{agent}'", "18, voice.signature: nothing fills {agent}"),
        ("never_propose = ['suspend']", "17, refunds.never_propose: there is no such key. Move it above the first"),
    ],
)
def test_a_mistake_about_subscriptions_the_voice_or_an_own_action_has_its_line(added, expected):
    (mistake,) = mistakes_in(POLICY + added)
    assert mistake.startswith(f"policy.toml, line {expected}")


def test_never_propose_names_actions_of_either_sort():
    assert parse_policy(f"never_propose = ['suspend', 'unlock']\n{POLICY}{OWN}").never_propose == ("suspend", "unlock")
    (mistake,) = mistakes_in(f"\nnever_propose = ['pause']\n{POLICY}")
    assert mistake.startswith("policy.toml, line 2, never_propose: 'pause' is no action. Write any of refund, ")


def test_steps_for_different_plans_may_start_at_the_same_hour():
    assert len(parse_policy(f"{POLICY}{STEP}plans = ['Pro']\n{STEP}plans = ['free']").credits.outage) == 2


def test_every_mistake_is_reported_at_once():
    assert len(mistakes_in(POLICY.replace("= 30", "= 'x'").replace("USD", "dollars"))) == 2


@given(st.integers(0, len(POLICY)), st.integers(0, 20), st.text("[]=\"'.,#\n aenif019-", max_size=8))
def test_a_damaged_policy_is_read_or_refused_with_a_line(start, length, inserted):
    refusal = "policy.toml, line "
    try:
        parse_policy(POLICY[:start] + inserted + POLICY[start + length :])
    except SetupError as error:
        refusal = str(error)
    assert refusal.startswith("policy.toml, line ")
