"""The `propose` node: each request gets an outcome, from code or from the engine, and they become one proposal."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from langgraph.runtime import Runtime

from countersign.agent import articles, conversing, doubted_records, escalations, handing_over, identifying, screening
from countersign.agent.context import Investigation
from countersign.agent.state import State, is_blocked
from countersign.agent.unanswered import questions_left
from countersign.approvals import activity
from countersign.company.accounts import run_on_ledger
from countersign.company.docs.retrieval import needs_embedding
from countersign.domain.actions import Action
from countersign.domain.backing import counts_in, list_prices
from countersign.domain.breach import reports_a_breach
from countersign.domain.combining import Outcome, actions_of, combined
from countersign.domain.facts import Facts
from countersign.domain.flags import Flag
from countersign.domain.identity import is_about_another_account, names_an_account_unproven
from countersign.domain.invariants import Case, Proposal, enforce, escalated
from countersign.domain.options import Options, for_a_person, options_for
from countersign.domain.remedies import ESCALATE, MOST_ACTIONS, RESOLVE, Remedy
from countersign.domain.requests import FOR_A_PERSON, Request
from countersign.domain.risk import Activity, weigh
from countersign.domain.who_may_ask import may_see_the_account
from countersign.engines.interface import Answer, Brief
from countersign.language.catalogue import catalogue_for
from countersign.language.replies import joined, statement

_NOT_INDEXED = "The docs are still being indexed, so the agent cannot tell which of them answers this."
_NEEDS_A_MODEL = "The account's records do not plainly say what the ticket means."
_IN_PLACE_OF_AN_ACTION = "This answer takes the place of an action that was voided, so it waits for a person."
_NOT_CHECKED = "The reply may be in a language in which its claims and promises are not checked. Read it."
_NOT_TRANSLATED = "The ticket is in a language that has no catalogue, so code wrote its sentences in English."


async def propose(state: State, runtime: Runtime[Investigation]) -> State:
    run, identity, facts = runtime.context, state["identity"], state["facts"]
    request, policy = state["reading"].main, run.handbook.policy
    counts = await run.run_on_text(counts_in, run.inbound.text) if state["engine"] != "builtin" else frozenset()
    case = Case(
        facts,
        Options(),
        run.handbook.library,
        reports_breach=run.inbound.held_credential or await run.run_on_text(reports_a_breach, run.inbound.text),
        blocked=is_blocked(state),
        prices=list_prices(policy, counts),
        counts=counts,
        role=identity.role,
    )
    work = _Work(run, state, case)
    proposal = unchecked = await work.proposal()
    flags = tuple(dict.fromkeys((*state["flags"], *work.flags)))

    proposal = identifying.warn_or_escalate_if_records_unreliable(proposal, flags)
    proposal = await doubted_records.warn_or_escalate_if_in_doubt(run, proposal)
    proposal = escalations.escalate_if_the_request_may_be_unread(
        proposal, request, has_unread_text=run.inbound.has_unread_text
    )
    proposal = await conversing.escalate_if_thread_conflicts(
        run, request, proposal, state["passages"], by_a_model=work.is_read_by_a_model
    )
    hands_over = False
    if why := await escalations.why_about_other_work(run, request, proposal):
        # Holding this answer back would tell an unverified writer that the account exists.
        hands_over = names_an_account_unproven(identity) and not (state["acknowledges"] or proposal.remedy.mutates)
        if hands_over:
            proposal = replace(proposal, warnings=(*proposal.warnings, why))
        else:
            proposal = escalated(proposal, why, f"Set aside: {proposal.summary}")
    is_doubted = proposal.warnings != unchecked.warnings
    to_review = list(dict.fromkeys(work.to_review)) if proposal.reply else []
    voided = run.inbound.voided.remedy if run.inbound.voided else None
    if escalations.refuses_what_was_proposed(proposal, voided, facts):
        to_review.insert(0, _IN_PLACE_OF_AN_ACTION)
    proposal = replace(proposal, warnings=(*proposal.warnings, *to_review))
    answer = work.answer_for_the_trace(proposal)
    run.trace.note("propose", " ".join((f"Proposed: {proposal.remedy}.", *proposal.warnings)), answer)

    lately = Activity()
    if run.as_of is None:
        async with run.investigator.pool.connection() as conn:
            lately = await activity.recent_activity(conn, proposal, run.inbound, policy)
    proposal, flags = weigh(
        proposal,
        flags,
        proof=identity.proof,
        facts=facts,
        activity=lately,
        policy=policy,
        rules_notice=state["screen_notice"],
    )
    run.trace.note("guard", proposal.guard[-1].reason)
    if state["acknowledges"] and facts:
        proposal = replace(proposal, uses_account=True)
    if proposal.remedy.hands_over or proposal.left_open or hands_over:
        is_doubted = is_doubted or proposal.remedy != unchecked.remedy
        proposal = await handing_over.with_handover(run, state, case, work.outcomes, proposal, is_doubted=is_doubted)
    return {
        "proposal": proposal,
        "flags": flags,
        "engine": answer.engine if answer else state["engine"],
        "needs_review": bool(to_review),
        "hands_over": hands_over,
        "unanswered": await questions_left(run, state, case, work.outcomes),
    }


@dataclass
class _Work:
    """Works through one message's requests, and collects what that turns up."""

    run: Investigation
    state: State
    case: Case
    outcomes: list[Outcome] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    answers: list[Answer[Proposal]] = field(default_factory=list)
    to_review: list[str] = field(default_factory=list)  # Why a person must read the reply before it is sent.

    @property
    def is_read_by_a_model(self) -> bool:
        """Then the lists of English phrases that guard the built-in engine's reading have nothing to add."""
        return self.state["engine"] != "builtin"

    async def proposal(self) -> Proposal:
        state, facts = self.state, self.state["facts"]
        if is_blocked(state):
            self.answers.append(Answer(Proposal(ESCALATE, None, f"{ESCALATE}.", engine="builtin"), "builtin"))
            return enforce(self.answers[0].value, self.case)

        # Side by side, so that several requests cost one round trip. What follows needs no engine.
        others = [request for request in state["agenda"] if request.kind != "cancel"]
        outcomes = list(await asyncio.gather(*(self._outcome(request, ()) for request in others)))
        for ending in state["agenda"][len(others) :]:
            outcomes.append(await self._outcome(ending, actions_of(outcomes)))
        if chosen := actions_of(outcomes)[:MOST_ACTIONS]:
            for place, outcome in enumerate(outcomes):
                if outcome.is_settled and outcome.request.question:
                    outcomes[place] = await self._outcome(outcome.request, chosen)

        self.outcomes = outcomes
        whole = await run_on_ledger(facts, combined, outcomes, state["reading"].unexplained, facts)
        words = catalogue_for(state["reading"].language)
        return replace(whole.proposal, reply=joined(whole.replies, whole.proposal, words))

    def answer_for_the_trace(self, proposal: Proposal) -> Answer[Proposal] | None:
        """All the engine's answers as one. None if code settled every request."""
        if not self.answers:
            return None
        return replace(
            next((each for each in self.answers if each.engine != "builtin"), self.answers[0]),
            value=proposal,
            cost_usd=sum((each.cost_usd for each in self.answers[1:]), self.answers[0].cost_usd),
            failovers=tuple(dict.fromkeys(why for each in self.answers for why in each.failovers)),
        )

    async def _outcome(self, request: Request, beside: Sequence[Action]) -> Outcome:
        run, facts = self.run, self.state["facts"]
        options = await self._options(request, beside)
        # An engine words the hand-over of a message that asks for nothing else.
        has_a_choice = options.may_resolve or options.open or len(self.state["agenda"]) == 1
        if has_a_choice and not options.is_settled:
            proposal = await self._from_the_engine(request, options)
        else:
            proposal = await self._from_code(options)
        text = run.inbound.text
        proposal = await run.run_on_text(escalations.escalate_if_the_outage_is_too_old, proposal, text, facts)
        if not self.is_read_by_a_model:
            proposal = await run.run_on_text(escalations.escalate_if_declined, proposal, text)
        return Outcome(request, proposal, is_settled=options.is_settled)

    async def _options(self, request: Request, beside: Sequence[Action]) -> Options:
        identity, facts = self.state["identity"], self.state["facts"]
        if is_about_another_account(identity, request.kind):
            return for_a_person("The ticket also names another customer's account.")
        work_out = partial(options_for, ticket=self._customers_words, role=identity.role, beside=beside)
        options = await run_on_ledger(facts, work_out, request, facts)
        needs_the_docs = needs_embedding(request.kind) and not (options.is_settled or request.kind in FOR_A_PERSON)
        return for_a_person(_NOT_INDEXED) if needs_the_docs and not self.state["searched_in_full"] else options

    async def _enforced(self, proposal: Proposal, options: Options) -> Proposal:
        return await run_on_ledger(self.case.facts, enforce, proposal, replace(self.case, options=options))

    async def _from_code(self, options: Options) -> Proposal:
        if options.open:
            remedy = Remedy.of(*(found.action for found in options.open))
        else:
            remedy = RESOLVE if options.may_resolve else ESCALATE
        summary = f"{remedy}." if remedy.mutates else options.notes[0]
        uses_account = not remedy.hands_over
        draft = Proposal(remedy, None, summary, uses_account=uses_account, engine=self.state["engine"])
        proposal = await self._enforced(draft, options)
        if proposal.remedy.kind != remedy.kind or not (options.says or remedy.mutates):
            return proposal
        # These sentences are the catalogue's, around the account's own figures, so the reply check has no part in them.
        language = self.state["reading"].language
        words = catalogue_for(language)
        if words.language != language:
            self.to_review.append(_NOT_TRANSLATED)
        return replace(proposal, reply=statement(options.says, remedy, words))

    @property
    def _customers_words(self) -> str:
        """In a conversation, an address that is given for an action may have been set apart as the writer's own."""
        talk = self.run.inbound.dialogue
        return "\n".join(talk.said) if talk and self.is_read_by_a_model else self.run.inbound.text

    @property
    def _facts_in_view(self) -> Facts | None:
        identity = self.state["identity"]
        # This reply goes to an unverified writer, so it must be the same whether or not their account exists.
        is_unproven = names_an_account_unproven(identity) and not self.state["acknowledges"]
        return self.state["facts"] if may_see_the_account(identity.role) and not is_unproven else None

    async def _from_the_engine(self, request: Request, options: Options) -> Proposal:
        run, state, shown = self.run, self.state, self._facts_in_view
        query = next((attempt for attempt in state["attempts"] if shown and attempt.error is None), None)
        seen = await run_on_ledger(shown, screening.screen_records, shown, query, run.handbook.screen)
        passages = state["passages_for"][request]
        brief = Brief(
            *(run.inbound.text, request, state["identity"], run.handbook.policy, shown, options),
            passages,
            query=seen.query,
            withheld=seen.withheld,
            policy_digest=run.handbook.digest,
            language=state["reading"].language,
            beside=tuple(other for other in state["agenda"] if other != request),
            transcript=state["transcript"],
            articles=articles.widened(passages, run.handbook.docs) if self.is_read_by_a_model else (),
        )
        answer = await run.investigator.engine.propose(brief)
        run.trace.count(answer)
        self.answers.append(answer)
        self.flags += [*seen.flags, *screening.flags_on(answer.value, run.handbook.screen)]
        proposal = await self._enforced(replace(answer.value, engine=answer.engine), options)
        if options.needs_a_model and answer.engine == "builtin" and not proposal.remedy.hands_over:
            return escalated(proposal, _NEEDS_A_MODEL)
        if await escalations.is_beyond_the_reply_check(proposal):
            self.to_review.append(_NOT_CHECKED)
        return proposal
