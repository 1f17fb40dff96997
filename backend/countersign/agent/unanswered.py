"""Picks out the requests that an article could have answered, and that went to a person instead."""

from collections.abc import Sequence

from countersign.agent.context import Investigation
from countersign.agent.state import State
from countersign.domain.combining import Outcome
from countersign.domain.invariants import Case
from countersign.domain.requests import Request
from countersign.language.catalogue import DEFAULT_LANGUAGE
from countersign.language.cleaning import own_words
from countersign.language.follow_ups import refers_back
from countersign.language.general_questions import is_a_general_question
from countersign.records.unanswered import LONGEST, Unanswered


async def questions_left(
    run: Investigation, state: State, case: Case, outcomes: Sequence[Outcome]
) -> tuple[Unanswered, ...]:
    is_suspect = any(flag.layer == "rules" for flag in state["flags"])
    if is_suspect or case.reports_breach or not state["searched_in_full"]:
        return ()
    left = (outcome.request for outcome in outcomes if outcome.proposal.remedy.hands_over)
    found = [await run.run_on_text(_as_a_question, run, state, request) for request in left]
    return tuple(dict.fromkeys(filter(None, found)))


def _as_a_question(run: Investigation, state: State, request: Request) -> Unanswered | None:
    language, by_a_model = state["reading"].language, state["engine"] != "builtin"
    is_unread = not by_a_model and language != DEFAULT_LANGUAGE
    if request.kind not in ("question", "fault") and not (is_unread and request.kind == "unclear"):
        return None
    is_one_of_several = len(state["agenda"]) > 1
    words = request.words if request.words and is_one_of_several else own_words(run.inbound.text)
    if is_unread:
        is_general = len(words) <= LONGEST and is_a_general_question(words, language)
        return Unanswered("question", language, words, "") if is_general else None
    # As in "Switch us to Team. What does that include?", which belongs to the request beside it.
    if is_one_of_several and not by_a_model and (refers_back(words) or "?" not in words):
        return None
    question = Unanswered("fault" if request.kind == "fault" else "question", language, words, request.search)
    # A model words every fault as a question, so an English ticket is judged by what the customer wrote.
    said = words if language == DEFAULT_LANGUAGE else question.text
    return question if run.investigator.builtin.is_for_an_article(said, question.kind) else None
