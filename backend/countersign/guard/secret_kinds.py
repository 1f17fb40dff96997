"""The kinds of secret: what each looks like, and how it is told from harmless text of the same shape."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import re2

_CARD_NUMBER = re.compile(
    r"4\d{15}(?:\d{3})?|(?:5[0-8]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}|(?:35|6\d)\d{14,17}",
)
_PLACEHOLDER = re.compile(r"\[(?:redacted|card).*|<[^>]*>?|\$\{.*|\{\{.*|\$[A-Z_]+|[*xX•._-]+|(?i:your[_-].*)")
_NOT_A_PASSWORD = re.compile(
    r"https?://.*|[^@]+@[a-z0-9-]+(?:\.[a-z]{2,})+|[\d/.:-]{0,10}[/:-]\d\d|\d{1,3}[+-]?(?:[a-z-]*)"
    r"|[a-z]+(?:[-/'’—–][a-z]+)+|[a-z]+\.{2,}[a-z]*|1password|lastpass|keepass|oauth2?|auth0|sha-?\d+|office365",
    re.IGNORECASE,
)
# What forms, error messages and subject lines put after "password:".
_STATE = re.compile(
    r"[a-z]+(?:ed|ing)|(?:in)?(?:valid|correct)|wrong|forgot(?:ten)?|reset|unknown|none|null|true|false|empty|blank"
    r"|hidden|same|help|lost|error|issue|problem|question|string|password|weak|strong|broken|urgent|change|optional"
    r"|undefined|mismatch|policy|recovery|request|(?:too|not|invalid|incorrect|wrong|password|must) .*",
    re.IGNORECASE,
)
_CLOSING_PUNCTUATION = ".,;:)]}\"'`”’"


def _whole(candidate: str) -> str:
    return candidate


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    pattern: Any
    """An RE2 pattern over bytes, whose one group is the candidate."""
    secret_in: Callable[[str], str]
    """The start of the candidate that really is a secret, or "" if none of it is."""
    is_credential: bool

    def label(self, secret: str) -> str:
        if self.name == "card_number":
            return f"[card ending {_compact(secret)[-4:]}]"
        return f"[redacted {self.name}]"


def _kind(name: str, pattern: str, secret_in: Callable[[str], str] = _whole, *, is_credential: bool = True) -> Kind:
    return Kind(name, re2.compile(pattern.encode()), secret_in, is_credential)


def _compact(number: str) -> str:
    return "".join(filter(str.isalnum, number))


def _is_card_number(number: str) -> bool:
    if not _CARD_NUMBER.fullmatch(number):
        return False
    digits = [int(digit) for digit in reversed(number)]
    luhn_sum = sum(digits[::2]) + sum(sum(divmod(digit * 2, 10)) for digit in digits[1::2])
    return luhn_sum % 10 == 0


def _is_iban(number: str) -> bool:
    if not 15 <= len(number) <= 34 or sum(map(str.isdigit, number)) < 10:
        return False
    return int("".join(str(int(character, 36)) for character in number[4:] + number[:4])) % 97 == 1


def _checked_by(is_valid: Callable[[str], bool]) -> Callable[[str], str]:
    """Drop groups from the end until the check passes: the last may be a security code or the next word."""

    def secret_in(candidate: str) -> str:
        while candidate and not is_valid(_compact(candidate)):
            candidate = candidate.rpartition(" ")[0]
        return candidate

    return secret_in


def _filled_in(candidate: str) -> str:
    return "" if _PLACEHOLDER.fullmatch(candidate) else candidate


def _url_login(candidate: str) -> str:
    is_host_port_and_query = re.match(r"[^:]*:\d+[?#]", candidate)
    return candidate if _filled_in(candidate.partition(":")[2]) and not is_host_port_and_query else ""


def _random_token(candidate: str) -> str:
    token = _filled_in(candidate.rstrip("."))
    has_digit_and_letter = re.search(r"\d", token) and re.search(r"[A-Za-z]", token)
    if token.startswith("pk_"):  # A publishable key is meant to be seen.
        return ""
    return token if has_digit_and_letter or len(re.findall(r"[a-z][A-Z]", token)) >= 4 else ""


def _labelled_password(candidate: str) -> str:
    """After a label that leaves little doubt, even a plain word counts."""
    value = candidate.rstrip(_CLOSING_PUNCTUATION)
    if len(value) < 4 or _STATE.fullmatch(value.rstrip("!?")) or _PLACEHOLDER.fullmatch(candidate):
        return ""
    return _filled_in(value)


def _password_parameter(candidate: str) -> str:
    """An ampersand ends the password only where another parameter follows it."""
    return _labelled_password(re.split(r"&[\w.-]+=", candidate, maxsplit=1)[0])


def _password_in_prose(candidate: str) -> str:
    """In a sentence, only what is unlike a word counts."""
    value = _labelled_password(candidate)
    core = value.strip("!?*_(\"'“‘`")
    if len(core) < 5 or _NOT_A_PASSWORD.fullmatch(core):
        return ""
    return value if re.search(r"[\d!@#$%^&*_+=]|[a-z][A-Z]", core) else ""


_PASSWORD = (
    r"(?i)(?:\b|_)(?:pass(?:word|wd|phrase|code|wort)|pwd?|kennwort|contrase[nñ]a|mot de passe|senha|wachtwoord)"
)
_WHOSE = r"(?: (?:for|on|of|to) [^\s:=]+(?: [^\s:=]+){0,2}?| i (?:use|used|set|tried|chose))?"
_IS = r"(?:(?: (?:is|was|ist|lautet|es|est|é|to))(?: now| still| set to| currently)?:?\s|[\"']? ?[:=]\s?| - )\s*"
_KEY_NAME = (
    r"(?i)(?:(?:api|access|secret|private|auth|signing|account|app)[ _-]?(?:key|token|secret)"
    r"|(?:refresh|session|bearer|bot)[ _-]?token|(?:\b|_|client|webhook)secret|\btoken|(?-i:_TOKEN))"
)
# Part of a longer id or a phone number, if one of these is beside it.
_BEFORE_NUMBER = r"(?:^|[^\w+/-])"
_AFTER_NUMBER = r"(?:$|[^\w-]|-(?:$|\W))"
_GAP = r"[ .\x{a0}-]"

# The specific come before the general, so that a secret is named by its own kind.
KINDS = (
    _kind(
        "private_key",
        r"(-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:[\s>]|\\[nr])*(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n]*))*"
        r"(?:[\sA-Za-z0-9+/=\\>.]{0,200}-----END [A-Z ]*PRIVATE KEY(?: BLOCK)?-----)?)",
    ),
    _kind("connection_string", r"\b[a-zA-Z][a-zA-Z0-9+]*://([^\s:/@\[]*:[^\s/\[]+)@[\w\[]", _url_login),
    _kind("jwt", r"\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"),
    _kind("aws_access_key", r"\b((?:AKIA|ASIA)[A-Z0-9]{16})\b"),
    _kind("google_key", r"\b(AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,})"),
    _kind("github_token", r"\b(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})"),
    _kind("gitlab_token", r"\b(glpat-[\w-]{20,})"),
    _kind("slack_token", r"\b(xox[abeprs]-[A-Za-z0-9-]{10,}|xapp-\d-[A-Za-z0-9-]{10,})"),
    _kind("webhook_url", r"(https://(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/[\w/-]{20,})"),
    _kind("stripe_key", r"\b((?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{8,})"),
    _kind("model_key", r"\b(sk-[\w-]{20,}|(?:hf|gsk)_[A-Za-z0-9]{30,})", _random_token),
    _kind("sendgrid_key", r"\b(SG\.[\w-]{16,}\.[\w-]{16,})"),
    _kind("registry_token", r"\b(npm_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}|dckr_pat_[\w-]{20,})"),
    _kind("bearer_token", r"(?i)\bbearer\s+([\w.~+/-]{12,}=*)", _random_token),
    _kind("basic_auth", r"(?i)\bauthorization[\"']?: ?[\"']?basic ([a-z0-9+/]{8,}=*)"),
    _kind("api_key", _KEY_NAME + rf"(?:{_WHOSE}{_IS}| \(?)[\"'`]?([\w.~+/-]{{16,}}=*)", _random_token),
    _kind("api_key", r"\b((?:[a-z]{2,8}_(?:live|prod)|sk|pat)_[A-Za-z0-9]{20,})", _random_token),
    _kind("password", _PASSWORD + _WHOSE + _IS + r"[\"“`]([^\"”`\n]{4,128})[\"”`]", _labelled_password),
    _kind("password", _PASSWORD + _WHOSE + _IS + r"['‘]([^'’\s]{4,128})['’]", _labelled_password),
    _kind("password", _PASSWORD + r"=([^\s;\"']+)", _password_parameter),
    _kind("password", _PASSWORD + r" ?[:=] ?(\S+)[ \t\r]*(?:\n|$)", _labelled_password),
    _kind("password", _PASSWORD + _WHOSE + _IS + r"[\"'`]?(\S+)", _password_in_prose),
    _kind("password", _PASSWORD + r" \(?([^\s\d]+\d\S*)", _password_in_prose),
    _kind(
        "iban",
        r"\b([A-Za-z]{2}\d\d(?:[A-Z0-9]{11,30}|\d{11,30}|(?: [A-Za-z0-9]{4}){2,7}(?: [A-Za-z0-9]{1,3})?))\b",
        _checked_by(_is_iban),
        is_credential=False,
    ),
    _kind(
        "card_number",
        rf"{_BEFORE_NUMBER}(\d{{14,19}}|\d{{4}}(?:{_GAP}\d{{4}}){{3}}(?: \d{{3}})?|\d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}})"
        + _AFTER_NUMBER,
        _checked_by(_is_card_number),
        is_credential=False,
    ),
)
