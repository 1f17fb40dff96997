"""Leaves to a person what the mirror of Stripe cannot show."""

from dataclasses import replace

from countersign.agent.context import Investigation
from countersign.company.sources.doubts import read_doubts
from countersign.domain.invariants import Proposal, escalated
from countersign.integrations.source_rows import Doubt


async def warn_or_escalate_if_in_doubt(run: Investigation, proposal: Proposal) -> Proposal:
    refunds = any(action.topic == "refund" for action in proposal.remedy.actions)
    answers = proposal.remedy.kind == "resolve" and proposal.uses_account
    source, escalates = run.handbook.source, proposal.remedy.kind == "escalate"
    if not (source and source.stripe.billing and proposal.customer_id and (refunds or answers or escalates)):
        return proposal
    async with run.investigator.pool.connection() as conn:
        doubts = await read_doubts(conn, proposal.customer_id)
    if escalates:
        return _warned(proposal, [doubt for doubt in doubts if doubt.stops != "nothing"])
    stopping = ("refunds",) if refunds else ("refunds", "answers")
    if whys := [doubt.why for doubt in doubts if doubt.stops in stopping]:
        return escalated(proposal, " ".join(whys), f"Set aside: {proposal.summary}")
    return _warned(proposal, doubts) if refunds else proposal


def _warned(proposal: Proposal, doubts: list[Doubt]) -> Proposal:
    return replace(proposal, warnings=(*proposal.warnings, *(doubt.why for doubt in doubts)))
