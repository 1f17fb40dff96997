"""What a plan costs, and the fewest seats that it is sold with."""

import re
from collections.abc import Iterator
from decimal import Decimal

from countersign.company.figures.statements import Amount, Misfit, Statement, amounts_in, words
from countersign.domain.policy import Policy
from countersign.domain.subscriptions import Interval

# All that may stand between a plan and its price. Any other word, and the amount may be for something else.
_OF_A_PRICE = words(
    r"the|a|an|it|is|are|now|at|from|only|just|for|or|and|of|per|each|plans?|tier|add-on|costs?|prices?|priced|starts"
    r"|billed|paid|when|if|months?|monthly|mo|years?|yearly|yr|annual(ly)?|seats?|users?|(?-i:[A-Z]{3})"
    r"|can be added( to any( paid)? plan)?"
)
_FOR_SOMETHING_ELSE = re.compile(
    r" ?(off|more|less|extra|cheaper|fee|credit|deposit|set.?up|(per|for each|/) ?(?!seat|user|mo|y|annum)\w"
    r"|for (?!each|a |the (month|year)))",
    re.IGNORECASE,
)
_ADDED_TO = words(r"(add|buy|extra|additional|more) .* (to|on|for)( the)?(?= $)")
_SAYS_A_PRICE = words(r"costs?|prices?|priced")
_FOR_THE_PLAN = re.compile(r"( (a|per) (seat|user|month|year))* (for|on) (the )?", re.IGNORECASE)
_PER = re.compile(r"(?: ?(?:a|per|/) ?(?:seat|user))?(?: ?(?:a|per|each|/) ?| )(mo|y(?:ea)?r|annu)", re.IGNORECASE)
_BILLED_YEARLY = words(r"yearly|annual(ly)?|by the year")
_FEWEST_SEATS = re.compile(
    r"\b(?:at least|minimum(?: of)?) (\d{1,4}) seats\b|\b(\d{1,4})(?:-seat minimum| seats or more)"
)


def misfits(statement: Statement, policy: Policy) -> Iterator[Misfit]:
    text = statement.text
    amounts, fewest = list(amounts_in(text)), _FEWEST_SEATS.search(text)
    if not amounts and not fewest:
        return
    mentions = _mentions(text, policy)
    headed = policy.plan_names().get(re.sub(r"^the | plan$", "", statement.heading.casefold()))
    for amount in amounts:
        if amount.value and (plan := _plan_priced(text, amount, amounts, mentions, headed)):
            yield from _against_the_list(text, amount, plan, policy)
    named = {plan for _, _, plan in mentions}
    if fewest and len(named) == 1 and (amounts or "minimum" in fewest[0]):
        (plan,) = named
        if (listed := policy.plans[plan]).per_seat and int(fewest[1] or fewest[2]) != listed.min_seats:
            yield Misfit(fewest[0], f"plans.{plan}.min_seats", f"at least {listed.min_seats}")


def _mentions(text: str, policy: Policy) -> list[tuple[int, int, str]]:
    """A plan's name is often a common word, so it needs a capital or the word "plan"."""
    names = {policy.title_of(plan).casefold(): plan for plan in policy.plans} | policy.plan_names()
    any_name = words("|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True))))
    return [
        (*found.span(), plan)
        for found in any_name.finditer(text)
        if (plan := names.get(found[0].casefold())) and (found[0][0].isupper() or text.startswith(" plan", found.end()))
    ]


def _plan_priced(
    text: str, amount: Amount, amounts: list[Amount], mentions: list[tuple[int, int, str]], headed: str | None
) -> str | None:
    link = _FOR_THE_PLAN.match(text, amount.end)
    for start, _, plan in mentions:
        if link and start == link.end():
            return plan if _SAYS_A_PRICE.search(text) and _is_a_list_of_prices(text, amounts[0]) else None
    if _FOR_SOMETHING_ELSE.match(text, amount.end):
        return None
    cell = text.rfind("; ", 0, amount.start) + 1
    earlier = [mention for mention in mentions if mention[1] <= amount.start]
    start, end, named = earlier[-1] if earlier else (0, 0, headed)
    if end < cell:  # A table's row, which must start with the plan.
        if not re.fullmatch(r"([^:;]*: )?", text[:start]):
            return None
        end = cell
    elif earlier and cell and not _is_only_of_a_price(text[: text.find(";")].rpartition(": ")[2]):
        return None  # A table with a column for each plan, in a row about something else.
    elif not cell and _ADDED_TO.search(text[:start]):
        return None
    between = text[end : amount.start]
    for other in sorted((each.text for each in amounts), key=len, reverse=True):
        between = between.replace(other, "")
    return named if _is_only_of_a_price(between) else None


def _is_a_list_of_prices(text: str, first: Amount) -> bool:
    return _is_only_of_a_price(re.sub(r"(?i)\b(paying|by|billing|our)\b", "", text[: first.start]))


def _is_only_of_a_price(text: str) -> bool:
    return not re.search(r"\w", _OF_A_PRICE.sub("", text))


def _against_the_list(text: str, amount: Amount, plan: str, policy: Policy) -> Iterator[Misfit]:
    listed = policy.plans[plan]
    per = _PER.match(text, amount.end)
    intervals: list[Interval] = ["year", "month"] if _BILLED_YEARLY.search(text) else ["month", "year"]
    if per:
        intervals = ["month"] if per[1].lower() == "mo" else ["year"]
    elif label := re.search(r"(?i)\b(?:(month)|year|annual)[^:;]*: [^:;]*$", text[: amount.start]):
        intervals = ["month"] if label[1] else ["year"]

    fitting: set[Decimal] = set()
    expected: list[tuple[str, str]] = []
    for currency in filter(amount.may_be_in, (policy.currency, *listed.prices)):
        monthly, yearly = (policy.list_price(plan, each, currency) for each in ("month", "year"))
        table = f"plans.{plan}" if currency == policy.currency else f"plans.{plan}.prices.{currency}"
        for interval in intervals:
            if price := monthly if interval == "month" else yearly:
                fitting |= {price.major, price.major * listed.min_seats}
                key = "price" if interval == "month" else "yearly_price"
                expected.append((f"{table}.{key}", f"{price} a {interval}"))
        if yearly and "month" in intervals and _BILLED_YEARLY.search(text):
            fitting |= {round(yearly.major / 12, 2), round(yearly.major / 12, 0)}
        if monthly and "year" in intervals:
            fitting.add(monthly.major * 12)
    if expected and amount.value not in fitting:
        yield Misfit(amount.text, *expected[0])
