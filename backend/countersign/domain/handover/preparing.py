"""Writes the hand-over, once every check has run."""

from countersign.domain.handover import Article, Handover
from countersign.domain.handover.asked import next_step, what_is_asked
from countersign.domain.handover.bearing import facts_that_bear
from countersign.domain.handover.causes import cause_of
from countersign.domain.handover.drafting import Say, draft_for
from countersign.domain.handover.routing import priority_of, team_for
from countersign.domain.handover.situation import Situation

_MOST_ARTICLES = 3


def handover_for(situation: Situation, say: Say) -> Handover:
    """`say` puts a sentence into the customer's language."""
    best: dict[str, Article] = {}
    for article, _ in situation.found:
        best.setdefault(article.source, article)
    return Handover(
        request=what_is_asked(situation),
        facts=facts_that_bear(situation),
        next_step=next_step(situation),
        draft=draft_for(situation, say),
        team=team_for(situation),
        priority=priority_of(situation),
        articles=tuple(best.values())[:_MOST_ARTICLES],
        cause=cause_of(situation),
    )
