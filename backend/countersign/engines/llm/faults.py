"""Each way in which a call can fail, in our own words. A provider's words can hold a key or a ticket."""

import re
from dataclasses import dataclass
from decimal import Decimal

import openai


@dataclass(frozen=True)
class Fault:
    cause: str  # Follows the model's name.
    fix: str  # `{model}`, `{url}` and `{key}` stand for the names of its settings.
    is_outage: bool = False  # The vendor's next call would fail too.
    may_pass: bool = False  # Worth one more try at once.


_USE_ANOTHER = "Set {model} to a model that supports JSON schemas"
_LEAVE_ROOM = "Raise COUNTERSIGN_MODEL_MAX_TOKENS or the model's context, or set {model}_REASONING_EFFORT to low"

TIMED_OUT = Fault("timed out", "Check the server at {url}, or raise COUNTERSIGN_MODEL_TIMEOUT", is_outage=True)
UNREACHABLE = Fault("could not be reached", "Check {url}, and that the server runs", is_outage=True, may_pass=True)
SERVER_ERROR = Fault("failed on its server", "Check the vendor's status or its log", is_outage=True, may_pass=True)
KEY_REFUSED = Fault("refused the key", "Set {key} to a valid key for the server at {url}", is_outage=True)
OUT_OF_QUOTA = Fault("is out of quota", "Add credit, or raise the spending limit, for {key}", is_outage=True)
THROTTLED = Fault("is over its rate limit", "Wait, or ask the vendor for a higher limit", may_pass=True)
FORBIDDEN = Fault("may not be used with this key", "Give {key} access to the model, or change {model}")
RETIRED = Fault("has been retired", "Set {model} to a current model")
UNKNOWN_MODEL = Fault("is unknown to its server, or retired", "Check {model}, and that {url} has its path, as in /v1")
NOT_AN_API = Fault("did not answer as a chat API does", "Check that {url} is the API's own address, as in /v1")
PROMPT_TOO_LONG = Fault("cannot take a prompt this long", "Give it a larger context or token allowance")
REJECTED = Fault("rejected the request", _USE_ANOTHER)
DECLINED = Fault("declined to answer", "Check the vendor's content filter, or change {model}")
EFFORT_REFUSED = Fault("does not take this reasoning effort", "Change or unset {model}_REASONING_EFFORT")
API_VERSION_REFUSED = Fault("needs another API version", "End {url} in ?api-version=2024-10-21, or a later version")
CUT_SHORT = Fault("ran out of tokens before it finished", _LEAVE_ROOM)
# Groq does not always say why. Most often, reasoning used up the tokens.
UNFINISHED = Fault("did not finish an answer that fits the schema", _LEAVE_ROOM)
UNUSABLE = Fault("gave an unusable answer", _USE_ANOTHER)

# Vendors agree on neither the status nor the code for these, so the whole error is searched.
_QUOTA = re.compile(
    r"insufficient[ _](?:quota|credit|balance|funds)|credit[ _]balance|(?:spend|spending|usage)[ _]limit"
)
_BAD_KEY = re.compile(r"api[ _]key[ _](?:not valid|invalid|expired)|(?:valid|incorrect)[ _]api[ _]key")
_UNKNOWN = re.compile(r"model_not_found|not a valid model|unknown_model")
_FILTERED = re.compile(r"content_filter|requires moderation")
_EFFORT = re.compile(r"reasoning[ _.]?effort|thinking[ _]?(?:budget|level)|reasoning is mandatory")
_API_VERSION = re.compile(r"api[ -]version")
_RETIRED = re.compile(r"decommissioned|retired|(?:has been|model\S*(?: \S+)? is) (?:deprecated|shut down)|end of life")
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|prompt is too long|input token count")
# These repeat the ticket or the model's answer, which may well speak of a credit balance or a retired plan.
_QUOTING_FIELDS = frozenset({"failed_generation", "flagged_input"})


class CallFailed(Exception):
    def __init__(self, fault: Fault, cost_usd: Decimal = Decimal(0)) -> None:
        super().__init__(fault.cause)
        self.fault = fault
        self.cost_usd = cost_usd


def fault_of(error: Exception) -> Fault:
    match error:
        case TimeoutError() | openai.APITimeoutError():
            return TIMED_OUT
        case openai.APIConnectionError():
            return UNREACHABLE
        case openai.APIStatusError():
            return _fault_of_status(error.status_code, _vendors_words(error.body).lower())
        case _:
            return NOT_AN_API


def _vendors_words(body: object) -> str:
    match body:
        case dict():
            return " ".join(_vendors_words(value) for name, value in body.items() if name not in _QUOTING_FIELDS)
        case list():
            return " ".join(map(_vendors_words, body))
        case _:
            return str(body)


def _fault_of_status(status: int, words: str) -> Fault:
    if status == 402 or _QUOTA.search(words):
        return OUT_OF_QUOTA
    if status >= 500 or status in (408, 498):  # 498 is Groq's "out of capacity".
        return SERVER_ERROR
    if status == 401 or _BAD_KEY.search(words):
        return KEY_REFUSED
    if "json_validate_failed" in words:
        return UNFINISHED
    if status == 410 or (status in (400, 404) and _RETIRED.search(words)):
        return RETIRED
    if status == 413 or _TOO_LONG.search(words):
        return PROMPT_TOO_LONG
    if _FILTERED.search(words):
        return DECLINED
    if status == 404 or _UNKNOWN.search(words):
        return UNKNOWN_MODEL
    if status < 400 or status == 405:
        return NOT_AN_API
    if status in (400, 422) and _EFFORT.search(words):
        return EFFORT_REFUSED
    if status == 400 and _API_VERSION.search(words):
        return API_VERSION_REFUSED
    return {403: FORBIDDEN, 429: THROTTLED}.get(status, REJECTED)
