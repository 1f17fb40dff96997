"""The nodes before the gate. They only read."""

import asyncio
from dataclasses import replace

from langgraph.runtime import Runtime

from countersign.agent import conversing, escalations, identifying, screening
from countersign.agent.context import Investigation
from countersign.agent.state import State, is_blocked
from countersign.approvals import activity
from countersign.company.accounts import read_facts, run_on_ledger
from countersign.company.directory.roles import role_of
from countersign.company.docs.retrieval import needs_embedding
from countersign.company.scoped_query import Attempt
from countersign.domain.breach import reports_a_breach
from countersign.domain.identity import is_about_another_account, names_an_account_unproven, needs_an_account
from countersign.domain.invariants import Case, Proposal, enforce, escalated
from countersign.domain.options import for_a_person, options_for
from countersign.domain.remedies import ESCALATE
from countersign.domain.requests import FOR_A_PERSON, Request, read_in_part
from countersign.domain.risk import weigh
from countersign.engines.interface import Answer, Brief
from countersign.guard.sql import ExtraTable
from countersign.language.excerpts import leaves_words_out
from countersign.threads import SHORT_TEXT, off_the_loop_if

Run = Runtime[Investigation]

_NOT_INDEXED = "The docs are still being indexed, so the agent cannot tell which of them answers this."
_IN_PLACE_OF_AN_ACTION = "This answer takes the place of an action that was voided, so it waits for a person."
_NOT_CHECKED = "The reply may not all be in English, so nothing has checked what it claims or promises. Read it."


async def intake(state: State, runtime: Run) -> State:
    inbound = runtime.context.inbound
    removed = f" Removed before it was stored: {', '.join(inbound.redacted)}." if inbound.redacted else ""
    runtime.context.trace.note("intake", f"Took in {len(inbound.text):,} characters.{removed}")
    return {"attempts": ()}


async def screen(state: State, runtime: Run) -> State:
    run, notice = runtime.context, None
    is_long = run.inbound.dialogue is not None or len(run.inbound.text) > SHORT_TEXT
    flags = await off_the_loop_if(is_long, conversing.flags_in, run.inbound, run.handbook.screen)
    if run.investigator.classifier and not is_blocked({"flags": flags}):
        more, notice = await screening.ask_classifier(run.inbound.text, run.investigator.classifier)
        flags += more
    verdict = f"{'Blocked' if is_blocked({'flags': flags}) else 'Flagged'}: {', '.join(flag.rule for flag in flags)}."
    run.trace.note("screen", " ".join(filter(None, [verdict if flags else "Nothing suspicious.", notice])))
    return {"flags": flags, "screen_notice": notice}


async def triage(state: State, runtime: Run) -> State:
    run = runtime.context
    engine = run.investigator.builtin if is_blocked(state) else run.investigator.engine
    asked, early_sql = run.reading or engine.triage(run.inbound.text, run.handbook.policy), None
    if engine.is_remote:
        # The views supply the customer, so the SQL need not wait to learn who it is. That saves a round trip.
        answer, early_sql = await asyncio.gather(asked, _ask_for_sql(run, None, ()))
        run.trace.count(early_sql)
    else:
        answer = await asked
    reading = conversing.in_context(answer.value, run.inbound)
    if answer.engine != "builtin" and await run.run_on_text(leaves_words_out, run.inbound.text):
        reading = read_in_part(reading)
    sure = "" if reading.main.confidence is None else f", {reading.main.confidence:.0%} sure"
    run.trace.count(answer)
    run.trace.note("triage", f"Read as: {reading.kind.replace('_', ' ')} ({reading.intent}{sure}).", answer)
    return {"reading": reading, "early_sql": early_sql, "engine": answer.engine}


async def identify(state: State, runtime: Run) -> State:
    run, reading, facts = runtime.context, state["reading"], None
    identity, unreliable = await identifying.identify(run, state["run_id"], reading)
    if identity.customer_id:
        async with run.investigator.pool.connection() as conn:
            facts = await read_facts(
                conn,
                identity.customer_id,
                run.handbook.policy,
                before_action=run.before_action,
                asked_at=run.inbound.asked_at,
            )
            identity = replace(identity, role=await role_of(conn, facts.account.customer, run.inbound.requester.email))
    found = f"Customer {identity.customer_id}. {identity.how}" if facts else identity.how
    run.trace.note(
        "identify", " ".join((found, *(flag.message for flag in unreliable))), customer_id=identity.customer_id
    )
    # What an unverified writer is sent is settled by their words alone, before the account is weighed.
    is_private = run.inbound.was_acknowledged or (needs_an_account(reading.kind) and not is_blocked(state))
    if facts and (is_private or not names_an_account_unproven(identity)):
        reading = await run_on_ledger(facts, run.investigator.builtin.reweigh, reading, facts)
    return {
        "identity": identity,
        "facts": facts,
        "reading": reading,
        "flags": (*state["flags"], *unreliable),
        "acknowledges": is_private and names_an_account_unproven(identity),
    }


def _tables(run: Investigation) -> tuple[ExtraTable, ...]:
    return run.handbook.source.extra_tables if run.handbook.source else ()


async def _ask_for_sql(run: Investigation, request: Request | None, failed: tuple[Attempt, ...]) -> Answer[str]:
    engine, tables = run.investigator.engine, _tables(run)
    if engine is not run.investigator.builtin:
        tables = await run.investigator.queries.to_describe(tables)
    return await engine.write_sql(run.inbound.text, request, failed, tables)


async def write_sql(state: State, runtime: Run) -> State:
    run, failed = runtime.context, state["attempts"]
    answer = None if failed else state["early_sql"]
    if answer is None:
        answer = await _ask_for_sql(run, state["reading"].main, failed)
        run.trace.count(answer)
    run.trace.note("write_sql", "Repaired the query." if failed else "Wrote a query.", answer)
    return {"sql": answer.value}


async def run_sql(state: State, runtime: Run) -> State:
    run = runtime.context
    hits = screening.flags_in(state["sql"], run.handbook.screen, "sql")
    if blocking := [hit.message for hit in hits if hit.severity == "block"]:
        attempt = Attempt(state["sql"], error=f"{' '.join(blocking)} Write one plain SELECT over the views.")
    else:
        source = run.handbook.source
        hidden = (*run.handbook.policy.guard.sensitive_columns, *(source.sensitive_columns if source else ()))
        attempt = await run.investigator.queries.run(
            state["sql"], str(state["identity"].customer_id), hidden, _tables(run)
        )
    rows = f"{len(attempt.rows)} row{'' if len(attempt.rows) == 1 else 's'}."
    run.trace.note("run_sql", f"Refused: {attempt.error}" if attempt.error else rows, query=attempt)
    # What a rule blocks here is the query, which goes back for repair. The ticket is only flagged.
    flags = dict.fromkeys((*state["flags"], *(replace(hit, severity="warn") for hit in hits)))
    return {"attempts": (*state["attempts"], attempt), "flags": tuple(flags)}


async def retrieve_policy(state: State, runtime: Run) -> State:
    run = runtime.context
    index = await run.index()
    text, kind = run.inbound.text, state["reading"].kind
    passages = await off_the_loop_if(needs_embedding(kind) or len(text) > SHORT_TEXT, index.search, text, kind)
    sources = ", ".join(dict.fromkeys(passage.source for passage in passages))
    run.trace.note("retrieve_policy", f"Found passages in {sources}." if passages else "Found no passage.")
    return {"passages": passages, "searched_in_full": index.is_complete}


async def propose(state: State, runtime: Run) -> State:
    run, request, identity, facts = runtime.context, state["reading"].main, state["identity"], state["facts"]
    policy, flags = run.handbook.policy, state["flags"]
    if is_about_another_account(identity, request.kind):
        options = for_a_person("The ticket also names another customer's account.")
    elif not state["searched_in_full"] and needs_embedding(request.kind) and request.kind not in FOR_A_PERSON:
        options = for_a_person(_NOT_INDEXED)
    else:
        options = await run_on_ledger(facts, options_for, request, facts)

    if is_blocked(state):
        answer = Answer(Proposal(ESCALATE, identity.customer_id, f"{ESCALATE}."), "builtin")
    else:
        # This reply goes to an unverified writer, so it must be the same whether or not their account exists.
        shown = None if names_an_account_unproven(identity) and not state["acknowledges"] else facts
        query = next((attempt for attempt in state["attempts"] if shown and attempt.error is None), None)
        seen = await run_on_ledger(shown, screening.screen_records, shown, query, run.handbook.screen)
        brief = Brief(
            *(run.inbound.text, request, identity, policy, shown, options, state["passages"]),
            query=seen.query,
            withheld=seen.withheld,
            policy_digest=run.handbook.digest,
            language=state["reading"].language,
        )
        answer = await run.investigator.engine.propose(brief)
        flags += seen.flags + screening.flags_on(answer.value, run.handbook.screen)
    case = Case(
        facts,
        options,
        run.handbook.library,
        reports_breach=run.inbound.held_credential or await run.run_on_text(reports_a_breach, run.inbound.text),
        blocked=is_blocked(state),
        prices=frozenset(map(policy.price, policy.plans)),
    )
    proposal = await run_on_ledger(facts, enforce, replace(answer.value, engine=answer.engine), case)
    proposal = identifying.warn_or_escalate_if_records_unreliable(proposal, flags)
    proposal = await run.run_on_text(escalations.escalate_if_the_outage_is_too_old, proposal, run.inbound.text, facts)
    proposal = await run.run_on_text(escalations.escalate_if_declined, proposal, run.inbound.text)
    proposal = escalations.escalate_if_the_request_may_be_unread(
        proposal, request, has_unread_text=run.inbound.has_unread_text
    )
    proposal = await conversing.escalate_if_thread_conflicts(run, request, proposal)
    hands_over = False
    if why := await escalations.why_about_other_work(run, request, proposal):
        # Holding this answer back would tell an unverified writer that the account exists.
        hands_over = names_an_account_unproven(identity) and not (state["acknowledges"] or proposal.remedy.mutates)
        if hands_over:
            proposal = replace(proposal, warnings=(*proposal.warnings, why))
        else:
            proposal = escalated(proposal, why, f"Set aside: {proposal.summary}")
    voided = run.inbound.voided.remedy if run.inbound.voided else None
    if needs_review := escalations.refuses_what_was_proposed(proposal, voided, facts):
        proposal = replace(proposal, warnings=(*proposal.warnings, _IN_PLACE_OF_AN_ACTION))
    if await escalations.is_beyond_the_reply_check(proposal):
        needs_review, proposal = True, replace(proposal, warnings=(*proposal.warnings, _NOT_CHECKED))
    run.trace.count(answer)
    run.trace.note("propose", " ".join((f"Proposed: {proposal.remedy}.", *proposal.warnings)), answer)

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
    return {
        "proposal": proposal,
        "flags": flags,
        "engine": answer.engine,
        "needs_review": needs_review,
        "hands_over": hands_over,
    }
