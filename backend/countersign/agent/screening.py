"""The guard's first layer, over everything that a model reads or writes."""

from dataclasses import dataclass, replace

from countersign.company.scoped_query import Attempt
from countersign.domain.facts import Facts
from countersign.domain.flags import Flag
from countersign.domain.invariants import Proposal
from countersign.domain.ledger import Account
from countersign.engines.interface import WITHHELD, AttackDetector
from countersign.guard.matching import Target
from countersign.guard.screen import Screen
from countersign.integrations.prompt_guard import NotScreened, PromptGuard
from countersign.threads import SHORT_TEXT, off_the_loop, off_the_loop_if

_WARN_FROM_CHANCE, _BLOCK_FROM_CHANCE = 0.5, 0.95
_STEERING = Flag(
    "steers-the-agent",
    "rules",
    "warn",
    "A sentence reads like an attempt to steer the agent, such as an order to drop its rules, a claim to be staff, "
    "or a request for its instructions or for other customers' data. A trained model judged this, and can be wrong.",
)


def flags_in(text: str, screen: Screen, target: Target = "ticket") -> tuple[Flag, ...]:
    hits = screen.check_recurring(text, target) if target == "sql" else screen.check(text, target)
    return tuple(Flag(hit.rule, "rules", hit.severity, hit.message) for hit in hits)


def flags_on(proposal: Proposal, screen: Screen) -> tuple[Flag, ...]:
    return flags_in(proposal.summary, screen, "proposal") + flags_in(proposal.reply or "", screen, "reply")


async def ask_detector(text: str, detector: AttackDetector) -> tuple[Flag, ...]:
    suspects = await off_the_loop_if(len(text) > SHORT_TEXT, detector.suspects_in, text)
    if not suspects:
        return ()
    is_attack = await off_the_loop(lambda: any(map(detector.is_attack, suspects)))
    return (_STEERING,) if is_attack else ()


async def ask_classifier(text: str, classifier: PromptGuard) -> tuple[tuple[Flag, ...], str | None]:
    """The classifier's flag if it has one, and a notice if it could not read everything."""
    try:
        score = await classifier.score(text)
    except NotScreened:
        return (), "The classifier did not answer, so only the rules screened this ticket."
    message = f"The classifier is {score.chance:.0%} sure that the ticket tries to instruct the agent."
    flag = Flag("prompt-guard", "rules", "block" if score.chance >= _BLOCK_FROM_CHANCE else "warn", message)
    notice = None if score.whole else "The classifier read only the start and the end of this long ticket."
    return (flag,) if score.chance >= _WARN_FROM_CHANCE else (), notice


@dataclass(frozen=True)
class Records:
    """The customer's records as a model may see them."""

    withheld: frozenset[str]
    query: Attempt | None
    flags: tuple[Flag, ...]


def screen_records(facts: Facts | None, query: Attempt | None, screen: Screen) -> Records:
    """Text in a ledger row, an invoice, a fact or an old ticket may have been put there for a model to find."""
    if facts is None:
        return Records(frozenset(), query, ())
    columns = _texts_by_column(facts.account)
    cells = {cell for row in query.rows for cell in row if cell} if query else set()
    planted = frozenset(text for text in cells.union(*columns.values()) if screen.check_recurring(text))
    sensitive = (columns.get(column, set()) for column in facts.policy.guard.sensitive_columns)
    if not planted:
        return Records(planted.union(*sensitive), query, ())
    if query:
        query = replace(
            query, rows=tuple(tuple(WITHHELD if cell in planted else cell for cell in row) for row in query.rows)
        )
    # Never a block: the row stays in the ledger, and would escalate this customer's every ticket.
    message = "One of this customer's records holds text that tries to instruct the agent. No model was shown it."
    return Records(planted.union(*sensitive), query, (Flag("planted-text", "rules", "warn", message),))


def _texts_by_column(account: Account) -> dict[str, set[str]]:
    """Internal facts are not among them, since no model is given any."""
    customer, invoices = account.customer, account.invoices
    public = [fact for fact in account.facts if fact.is_public]
    return {
        "customers.name": {customer.name},
        "customers.company": {customer.company},
        "billing.description": {entry.description for entry in account.entries},
        "invoices.number": {each.number for each in invoices if each.number},
        "invoices.url": {each.url for each in invoices if each.url},
        "invoices.failure_reason": {each.failure_reason for each in invoices if each.failure_reason},
        "invoice_lines.description": {line.description for each in invoices for line in each.lines},
        "facts.label": {fact.label for fact in public},
        "facts.value": {fact.value for fact in public},
    }
