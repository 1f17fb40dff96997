"""Gathers what a run has found, for the hand-over that goes with its proposal."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from babel import Locale

from countersign.agent.context import Investigation
from countersign.agent.state import State
from countersign.company.accounts import run_on_ledger
from countersign.company.docs.passages import Passage, articles_among
from countersign.company.docs.retrieval import DocIndex, needs_embedding
from countersign.domain.agenda import MOST_REQUESTS
from countersign.domain.combining import Outcome
from countersign.domain.handover.preparing import handover_for
from countersign.domain.handover.situation import Ask, Situation
from countersign.domain.invariants import Case, Proposal
from countersign.domain.requests import CHANGES, Request
from countersign.language.catalogue import DEFAULT_LANGUAGE, catalogue_for
from countersign.language.quoting import asking_words
from countersign.threads import off_the_loop


async def with_handover(
    run: Investigation, state: State, case: Case, outcomes: Sequence[Outcome], proposal: Proposal, *, is_doubted: bool
) -> Proposal:
    """`is_doubted` if a check has objected since the outcomes were put together."""
    reading, by_a_model = state["reading"], state["engine"] != "builtin"
    is_all_left = not proposal.left_open or (proposal.remedy.hands_over and proposal.reply is None)
    left = state["agenda"] if is_all_left else [each.request for each in outcomes if each.proposal.remedy.hands_over]
    unplaced = [Request("unclear", reading.intent, words) for words in reading.unexplained]
    # A classifier's suspicion of a security problem is borne out by the words that report one.
    is_sure = by_a_model or (case.reports_breach and reading.kind == "security")
    asks = await run.run_on_text(_asks, [*left, *unplaced], run.inbound.text, is_sure)
    talk = run.inbound.dialogue
    index = await run.index()
    found = [] if case.blocked else [await _passages(ask, state, index) for ask in asks[:MOST_REQUESTS]]
    passages = chain.from_iterable(zip_longest(*found))
    situation = Situation(
        proposal,
        case,
        run.handbook.policy,
        state["identity"],
        asks,
        found=articles_among(filter(None, passages)),
        by_a_model=by_a_model,
        language=None if reading.language == DEFAULT_LANGUAGE else Locale("en").languages.get(reading.language),
        latest=await off_the_loop(asking_words, talk.said[-1]) if talk else None,
        is_doubted=is_doubted,
    )
    words = catalogue_for(reading.language)
    handover = await run_on_ledger(case.facts, handover_for, situation, lambda said: words.say(said.key, **said.values))
    return replace(proposal, handover=handover)


async def _passages(ask: Ask, state: State, index: DocIndex) -> tuple[Passage, ...]:
    """A request for an action has only been given its policy, which is the wrong one if its kind is."""
    request, known = ask.request, state["passages_for"].get(ask.request)
    if known is not None and needs_embedding(request.kind):
        return known
    policy = [passage for passage in known or () if passage.score == 1 and ask.is_sure]
    found = await off_the_loop(index.search, request.search or ask.quote, "question")
    return (*policy, *index.translations.linked_in(state["reading"].language, found))


def _asks(requests: Sequence[Request], ticket: str, is_sure: bool) -> tuple[Ask, ...]:
    return tuple(Ask(each, asking_words(each.words or ticket), is_sure or _is_likely(each)) for each in requests)


def _is_likely(request: Request) -> bool:
    """Of a classifier's reading. A change of which it could read no term may be no change at all."""
    terms = (request.plan, request.interval, request.quantity, request.quantity_change)
    return request.is_likely and bool(request.words) and (request.kind not in CHANGES or any(terms))
