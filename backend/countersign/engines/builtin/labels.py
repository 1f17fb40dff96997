"""What the classifier tells apart. training/README.md says what each label, mark and role means."""

from typing import Literal, cast, get_args

from countersign.domain.requests import AccountQuestion, RequestKind

Deed = Literal[
    "duplicate",
    "refund",
    "refund_status",
    "outage_credit",
    "goodwill_credit",
    "tier_change",
    "seat_change",
    "interval_change",
    "trial_extension",
    "suspend",
    "reactivate",
    "cancel",
    "keep_subscription",
    "erasure",
    "legal",
    "security",
    "ownership",
    "other_account",
    "user_off",
    "user_on",
    "user_change",
    "manual",
]
Query = Literal[
    "charge_query",
    "next_amount",
    "invoice_link",
    "invoice_lines",
    "invoice_difference",
    "failed_payment",
    "account_query",
    "renewal_date",
    "trial_end",
    "seat_count",
    "fact",
]
Label = Literal[Deed, Query, "question", "fault", "chatter", "vague"]
# What qualifies a request.
Mark = Literal["now", "renewal", "dated", "until", "if", "addon", "yearly", "monthly", "tax", "part", "leaving"]
# What a number in a request counts.
Role = Literal["none", "total", "more", "fewer", "longer", "units"]

DEEDS: tuple[Label, ...] = get_args(Deed)
LABELS: tuple[Label, ...] = get_args(Label)
MARKS: tuple[Mark, ...] = get_args(Mark)
ROLES: tuple[Role, ...] = get_args(Role)

CHANGES: frozenset[Label] = frozenset({"tier_change", "seat_change", "interval_change"})
# Work that code knows nothing of, unless it is one of the company's own actions.
OTHER_WORK: frozenset[Label] = frozenset({"user_off", "user_on", "user_change", "manual"})
WITH_NUMBERS: frozenset[Label] = CHANGES | {"trial_extension", "refund"}

_SCHEDULED: frozenset[Label] = CHANGES | {"cancel", "suspend"}
_DATED: frozenset[Label] = _SCHEDULED | OTHER_WORK | {"reactivate", "trial_extension"}
# A mark is learnt from these requests alone, and means nothing on any other.
MARKED: dict[Mark, frozenset[Label]] = {
    "now": CHANGES | {"cancel"},
    "renewal": _SCHEDULED | {"user_off"},
    "dated": _DATED,
    "until": frozenset({"suspend"}),
    "if": _DATED | {"refund", "keep_subscription"},
    "addon": frozenset({"cancel"}),
    "yearly": CHANGES,
    "monthly": CHANGES,
    "tax": frozenset({"refund"}),
    "part": frozenset({"refund"}),
    "leaving": frozenset({"refund"}),
}

QUESTIONS: dict[Label, tuple[RequestKind, AccountQuestion | None]] = {
    "charge_query": ("charge_query", None),
    "next_amount": ("charge_query", "next_amount"),
    "invoice_link": ("charge_query", "invoice_link"),
    "invoice_lines": ("charge_query", "invoice_lines"),
    "invoice_difference": ("charge_query", "invoice_difference"),
    "failed_payment": ("charge_query", "failed_payment"),
    "account_query": ("account_query", "plan"),
    "renewal_date": ("account_query", "renewal_date"),
    "trial_end": ("account_query", "trial_end"),
    "seat_count": ("account_query", "seats"),
    "fact": ("account_query", "fact"),
}


def kind_of(label: Label) -> RequestKind:
    if label in QUESTIONS:
        return QUESTIONS[label][0]
    if label in OTHER_WORK:
        return "manual"
    return "unclear" if label == "vague" else cast(RequestKind, label)
