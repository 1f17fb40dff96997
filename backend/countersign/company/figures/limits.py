"""The amounts above which a refund or a credit needs someone else, or is not given."""

import re
from collections.abc import Iterator
from decimal import Decimal

from countersign.company.figures.statements import Misfit, Statement, amounts_in, clause_around, ending_in, words
from countersign.domain.policy import Policy

_BREAK = re.compile(r";|,(?!\d)| but ")
_BOUND = ending_in(
    r"(up to|above|over|more than|at most|exceeds?|exceeding|(capped|stops?) at|limited to"
    r"|(ceiling|cap|limit|maximum( \w+){0,2})( is| of|:))"
)
_GOODWILL, _CEILING = words("goodwill"), words(r"the (ceiling|cap|limit|maximum)")
_SECOND = words(r"(two|2|second) (different )?(approv\w+|people|person|signatures?)")
_AGENT, _APPROVE = words(r"agents?"), words(r"approv\w+|sign\w*")
_REFUND, _LEAD = words(r"refunds?"), words(r"leads?|managers?|escalat\w+|review\w*")
_LARGEST_REFUND = words(r"maximum refund|we (can )?refund (up to|at most)|refunds are (capped|limited)")
_LEAD_DECIDES = words(r"leads? (to )?decides?")


def misfits(statement: Statement, policy: Policy) -> Iterator[Misfit]:
    for amount in amounts_in(statement.text):
        before, after = clause_around(statement.text, amount.start, amount.end, _BREAK)
        if amount.may_be_in(policy.currency) and _BOUND.search(before):
            limits = {key: at for key, at in _meant(statement, f"{before} {after}", policy).items() if at is not None}
            if limits and amount.value not in limits.values():
                key, limit = next(iter(limits.items()))
                yield Misfit(amount.text, key, str(policy.money(limit)))


def _meant(statement: Statement, clause: str, policy: Policy) -> dict[str, Decimal | None]:
    """The policy's limits that the clause may speak of, by key."""
    agents: dict[str, Decimal | None] = {"approval.agent_limit": policy.approval.agent_limit}
    second = {"approval.second_approver_above": policy.approval.second_approver_above}
    meant: dict[str, Decimal | None] = {}
    if _GOODWILL.search(clause) or (_GOODWILL.search(statement.earlier) and _CEILING.search(clause)):
        meant["credits.goodwill_max"] = policy.credits.goodwill_max
    if _SECOND.search(clause):
        meant |= second
    if _AGENT.search(clause) and _APPROVE.search(clause):
        meant |= agents
    if (_REFUND.search(clause) and _LEAD.search(clause)) or _LEAD_DECIDES.search(clause):
        meant |= {"refunds.max_amount": policy.refunds.max_amount} | agents | second
    if _LARGEST_REFUND.search(clause):
        meant["refunds.max_amount"] = policy.refunds.max_amount
    return meant
