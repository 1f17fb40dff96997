"""A refund of less than a charge: its tax, a line of its invoice, some units of one, or the unused time."""

import re
from collections.abc import Sequence

from countersign.domain.actions import Option, Refund, assess
from countersign.domain.facts import Facts
from countersign.domain.invoices import Line, LineUnits, Part
from countersign.domain.ledger import Entry
from countersign.domain.money import Money
from countersign.domain.options.base import Options, answered, for_a_person
from countersign.domain.requests import Request
from countersign.domain.sentences import Sentence

# Words that a line's description and a customer share by chance.
_EMPTY_WORDS = frozenset("the for and our that this just only part bit line charge last month year".split())
# These tell two lines apart, and name none alone: "the setup fee" is not "Monthly fee".
_VAGUE_WORDS = frozenset("fee cost price extra additional monthly yearly annual add addon".split())
_SEAT_WORDS = frozenset(["seat", "user", "licence", "license"])


def is_asked_for(request: Request, facts: Facts) -> bool:
    """An add-on is charged with its plan, so its money is a part of that charge."""
    return request.part is not None or request.quantity is not None or facts.policy.is_an_add_on(request.about)


def options_on(request: Request, facts: Facts) -> Options:
    """No option here returns a whole charge, unless that charge is for nothing but what was named."""
    charges = facts.account.charges[::-1]
    if request.part == "unused_time":
        return _unused_time(charges, facts)
    if not any(_purchases(charge, facts) for charge in charges):
        return _without_lines(request, charges, facts)
    if request.part == "tax":
        return Options(tuple(assess(Refund(charge.id, Part(tax=True)), facts) for charge in charges))

    said = _stems(request.line or "")
    best_fit = max(_fit(said, line) for charge in charges for line in _purchases(charge, facts))
    named = {charge.id: _lines_named(request, _purchases(charge, facts), best_fit, facts) for charge in charges}
    is_certain = any(named.values()) and all(len(lines) <= 1 for lines in named.values())
    assessed: list[Option] = []
    for charge in charges:
        lines = named[charge.id] if is_certain else _purchases(charge, facts)
        assessed += [_refund_of(line, charge, request, facts) for line in lines]
        if not lines:
            assessed.append(_lacking(charge))
    return Options(tuple(assessed), needs_a_model=not is_certain)


def _refund_of(line: Line, charge: Entry, request: Request, facts: Facts) -> Option:
    found = assess(Refund(charge.id, Part((LineUnits(line.id, request.quantity),))), facts)
    is_for_some_seats = request.quantity is None and _stems(request.line or "") & _SEAT_WORDS
    if is_for_some_seats and line.kind == "plan" and line.units > 1 and not found.obstacle:
        return found.refused("bad_units", f"The ticket does not say how many of the {line.units} seats it means.")
    return found


def _lacking(charge: Entry) -> Option:
    return Option(Refund(charge.id)).refused("no_such_part", f"Charge {charge.id} has no such part on record.")


def _purchases(charge: Entry, facts: Facts) -> list[Line]:
    invoice = facts.account.invoice_of(charge)
    return [line for line in invoice.lines if line.is_a_purchase and line.amount.minor > 0] if invoice else []


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[^\W\d]{3,}", text.casefold()) if word not in _EMPTY_WORDS}


def _fit(said: set[str], line: Line) -> int:
    shared = said & _stems(line.description)
    return len(shared) if shared - _VAGUE_WORDS else 0


def _lines_named(request: Request, lines: Sequence[Line], best_fit: int, facts: Facts) -> list[Line]:
    """`best_fit` is that of all the account's lines, since one that fits less well is another purchase."""
    said = _stems(request.line or "")
    if by_words := [line for line in lines if best_fit and _fit(said, line) == best_fit]:
        return by_words
    plan = facts.policy.plans.get(request.about or "")
    if plan and (plan.addon or not said):
        names = [_stems(name) for name, meant in facts.policy.plan_names().items() if meant == request.about]
        return [line for line in lines if any(name and name <= _stems(line.description) for name in names)]
    has_seats = request.quantity is not None and said <= _SEAT_WORDS
    return [line for line in lines if has_seats and line.kind == "plan" and line.units > 1]


def _without_lines(request: Request, charges: Sequence[Entry], facts: Facts) -> Options:
    """The customer's own sum then says how much, or else a charge that is for that thing alone."""
    said = _stems(request.line or "") if request.part == "line" and request.quantity is None else set()
    assessed = []
    for charge in charges:
        asked = Money.exactly(request.amount, charge.amount.currency) if request.amount else None
        is_that_alone = bool(_stems(charge.description)) and _stems(charge.description) <= said
        assessed.append(assess(Refund(charge.id, amount=asked), facts) if asked or is_that_alone else _lacking(charge))
    if all(found.obstacle == "no_such_part" for found in assessed):
        return for_a_person("The ticket asks for part of a charge, and no invoice says what that part is worth.")
    return Options(tuple(assessed))


def _unused_time(charges: Sequence[Entry], facts: Facts) -> Options:
    """Where the policy returns it, it comes with ending now and is no request of its own."""
    current = [charge for charge in charges if facts.renewed_by(charge)]
    if facts.policy.subscriptions.refund_unused_time or not current or any(map(facts.within_window, current)):
        return for_a_person("The customer asks for the unused part of a period back.")
    says = Sentence("refusal.no_unused_time", {"days": facts.window_days(current[0])})
    return answered("The policy does not return unused time, and the refund window has passed.", says)
