"""Why a ticket went to a person, as one of a few causes that can be counted."""

from countersign.domain.handover import Cause
from countersign.domain.handover.situation import ABOUT_MONEY, Ask, Situation
from countersign.domain.identity import needs_an_account
from countersign.domain.requests import FOR_A_PERSON, GENERAL
from countersign.domain.who_may_ask import may_see_the_account


def cause_of(situation: Situation) -> Cause:
    """Where several requests are left, the first one's."""
    if situation.case.blocked:
        return "blocked"
    if situation.case.reports_breach:
        return "for_a_person"
    if situation.is_doubted:
        return "doubted"
    return _cause_for(situation.asks[0], situation) if situation.asks else "not_settled"


def _cause_for(ask: Ask, situation: Situation) -> Cause:
    kind = ask.request.kind
    # These kinds are also what an engine falls back on, so they explain nothing unless it is sure.
    if kind == "unclear" or (not ask.is_sure and kind in (*FOR_A_PERSON, *GENERAL)):
        return "language" if situation.cannot_read(ask) else "unsure"
    if kind in FOR_A_PERSON:
        return "for_a_person"
    if situation.facts is None and needs_an_account(kind):
        return "unidentified"
    if kind in ABOUT_MONEY and not may_see_the_account(situation.identity.role):
        return "may_not_ask"
    if ask.request.not_understood:
        return "detail_unread"
    if situation.proposal.violated:
        return "failed_check"
    return "no_article" if kind in ("question", "fault") else "not_settled"
