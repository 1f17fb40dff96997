import pytest
from pydantic import ValidationError

from countersign.domain.policy import Policy
from tests.builders import POLICY, usd


def test_a_plan_is_known_by_its_name_and_its_aliases():
    assert POLICY.plan_names() == {"hobby": "hobby", "studio": "studio", "team plan": "studio", "agency": "agency"}
    assert POLICY.price("studio") == usd("40.00")


def test_a_price_must_fit_the_currency():
    with pytest.raises(ValidationError, match=r"plans\.one\.price is finer than JPY"):
        Policy(**POLICY.model_dump() | {"currency": "JPY", "plans": {"one": {"price": "9.50"}}})
