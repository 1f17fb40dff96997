"""Guesses what tickets will cost from the length of the prompts. It calls no model."""

import json
from decimal import Decimal
from typing import Any

from countersign.domain.policy import Policy
from countersign.engines.calendar import today
from countersign.engines.llm.prices import Prices, Usage
from countersign.engines.llm.question import Question, prompt
from countersign.engines.llm.sql import sql_question
from countersign.engines.llm.triage import triage_question
from countersign.settings import Settings

_CHARACTERS_PER_TOKEN = 4
_CHARACTERS_OF_EVIDENCE = 5000  # The account, the options and the articles that a proposal is asked with.
_ANSWER_TOKENS = {"triage": 250, "sql": 80, "propose": 300}


def cost_of(settings: Settings, policy: Policy, tickets: int, characters: int) -> Decimal | None:
    """For one call of each kind to a ticket, with nothing cached and no reasoning. None if a model has no price."""
    prices, model = Prices(settings.model_prices), str(settings.model)
    calls = {
        "triage": (model, _length(triage_question("", policy, today()))),
        "sql": (settings.sql_model or model, _length(sql_question("", None, ()))),
        "propose": (model, len(prompt("propose.md")) + _CHARACTERS_OF_EVIDENCE),
    }
    total = Decimal(0)
    for step, (name, length) in calls.items():
        if not prices.lists(name):
            return None
        usage = Usage((tickets * length + characters) // _CHARACTERS_PER_TOKEN, 0, tickets * _ANSWER_TOKENS[step])
        total += prices.cost(usage, answered_by=name, asked_for=name)
    return total


def _length(question: Question[Any]) -> int:
    return len(question.instructions) + len(question.case) + len(json.dumps(question.schema))
