"""The nodes that find out what is asked, by whom, and what bears on it. They only read."""

import asyncio
from dataclasses import replace
from functools import partial

from langgraph.runtime import Runtime

from countersign.agent import articles, conversing, identifying, schooling, screening
from countersign.agent.context import Investigation
from countersign.agent.state import State, is_blocked
from countersign.agent.transcript import transcript
from countersign.company.accounts import read_facts, run_on_ledger
from countersign.company.directory.roles import role_of
from countersign.company.docs.retrieval import needs_embedding
from countersign.company.past import read_facts_at
from countersign.company.scoped_query import Attempt
from countersign.domain.agenda import agenda
from countersign.domain.facts import Facts
from countersign.domain.identity import names_an_account_unproven, needs_an_account
from countersign.domain.requests import Request, read_in_part
from countersign.engines.interface import Answer
from countersign.guard.sql import ExtraTable
from countersign.language.excerpts import leaves_words_out
from countersign.postgres.pools import Connection
from countersign.threads import SHORT_TEXT, off_the_loop, off_the_loop_if

Run = Runtime[Investigation]


async def intake(state: State, runtime: Run) -> State:
    inbound = runtime.context.inbound
    removed = f" Removed before it was stored: {', '.join(inbound.redacted)}." if inbound.redacted else ""
    runtime.context.trace.note("intake", f"Took in {len(inbound.text):,} characters.{removed}")
    return {"attempts": ()}


async def screen(state: State, runtime: Run) -> State:
    run, notice = runtime.context, None
    is_long = run.inbound.dialogue is not None or len(run.inbound.text) > SHORT_TEXT
    flags = await off_the_loop_if(is_long, conversing.flags_in, run.inbound, run.handbook.screen)
    if not flags:
        # Only where the rules found nothing: two flags for one sentence would count as more than it is.
        said = run.inbound.dialogue.said if run.inbound.dialogue else ()
        flags = await screening.ask_detector("\n\n".join((run.inbound.text, *said)), run.investigator.attack_detector)
    if run.investigator.classifier and not is_blocked({"flags": flags}):
        more, notice = await screening.ask_classifier(run.inbound.text, run.investigator.classifier)
        flags += more
    verdict = f"{'Blocked' if is_blocked({'flags': flags}) else 'Flagged'}: {', '.join(flag.rule for flag in flags)}."
    run.trace.note("screen", " ".join(filter(None, [verdict if flags else "Nothing suspicious.", notice])))
    return {"flags": flags, "screen_notice": notice}


async def triage(state: State, runtime: Run) -> State:
    run = runtime.context
    engine = run.investigator.builtin if is_blocked(state) else run.investigator.engine
    whole = await transcript(run) if engine.is_remote else ""
    school = await schooling.for_ticket(run, state)
    lessons = tuple(each.lesson for each in school.near) if school else ()
    asked, early_sql = run.reading or engine.triage(whole or run.inbound.text, run.handbook.policy, lessons), None
    if engine.is_remote:
        # The views supply the customer, so the SQL need not wait to learn who it is. That saves a round trip.
        answer, early_sql = await asyncio.gather(asked, _ask_for_sql(run, None, ()))
        run.trace.count(early_sql)
    else:
        answer = await asked
    by_a_model = answer.engine != "builtin"
    if whole and not by_a_model:
        # No model answered, and the built-in engine would take what was dealt with for a request.
        answer = replace(
            answer, value=(await run.investigator.builtin.triage(run.inbound.text, run.handbook.policy)).value
        )
    reading = await schooling.reread(run, answer.value, school) if school and not by_a_model else answer.value
    reading = conversing.in_context(reading, run.inbound, by_a_model=by_a_model)
    if by_a_model and await run.run_on_text(leaves_words_out, whole or run.inbound.text):
        reading = read_in_part(reading)
    sure = "" if reading.main.confidence is None else f", {reading.main.confidence:.0%} sure"
    taught = schooling.for_the_trace(reading, lessons if by_a_model else ())
    run.trace.count(answer)
    kinds = ", ".join(dict.fromkeys(request.kind.replace("_", " ") for request in reading.requests))
    run.trace.note("triage", f"Read as: {kinds} ({reading.intent}{sure}).{taught}", answer)
    return {"reading": reading, "transcript": whole, "early_sql": early_sql, "engine": answer.engine}


async def identify(state: State, runtime: Run) -> State:
    run, reading, facts = runtime.context, state["reading"], None
    identity, unreliable = await identifying.identify(run, state["run_id"], reading)
    if identity.customer_id:
        async with run.investigator.pool.connection() as conn:
            facts = await _facts_of(conn, identity.customer_id, run)
            identity = replace(identity, role=await role_of(conn, facts.account.customer, run.inbound.requester.email))
    found = f"Customer {identity.customer_id}. {identity.how}" if facts else identity.how
    run.trace.note(
        "identify", " ".join((found, *(flag.message for flag in unreliable))), customer_id=identity.customer_id
    )
    # What an unverified writer is sent is settled by their words alone, before the account is weighed.
    is_private = run.inbound.was_acknowledged or (needs_an_account(reading.kind) and not is_blocked(state))
    if facts and (is_private or not names_an_account_unproven(identity)):
        # Finding the fact that a question means runs the embedder.
        runs_a_model = any(request.question == "fact" for request in reading.requests)
        run_it = off_the_loop if runs_a_model else partial(run_on_ledger, facts)
        reading = await run_it(run.investigator.builtin.reweigh, reading, facts)
    return {
        "identity": identity,
        "facts": facts,
        "reading": reading,
        "agenda": agenda(reading, facts),
        "flags": (*state["flags"], *unreliable),
        "acknowledges": is_private and names_an_account_unproven(identity),
    }


async def _facts_of(conn: Connection, customer_id: str, run: Investigation) -> Facts:
    policy = run.handbook.policy
    if run.as_of:
        return await read_facts_at(conn, customer_id, policy, run.as_of)
    return await read_facts(conn, customer_id, policy, before_action=run.before_action, asked_at=run.inbound.asked_at)


def _tables(run: Investigation) -> tuple[ExtraTable, ...]:
    """Their rows have no date that we know of, so a past ticket sees none."""
    return run.handbook.source.extra_tables if run.handbook.source and run.as_of is None else ()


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
    wrote = "Repaired the query." if failed else "Wrote a query."
    run.trace.note("write_sql", wrote if answer.value else "No query is needed.", answer)
    return {"sql": answer.value}


async def run_sql(state: State, runtime: Run) -> State:
    if not state["sql"]:
        return {}
    run = runtime.context
    hits = screening.flags_in(state["sql"], run.handbook.screen, "sql")
    if blocking := [hit.message for hit in hits if hit.severity == "block"]:
        attempt = Attempt(state["sql"], error=f"{' '.join(blocking)} Write one plain SELECT over the views.")
    else:
        source = run.handbook.source
        hidden = (*run.handbook.policy.guard.sensitive_columns, *(source.sensitive_columns if source else ()))
        attempt = await run.investigator.queries.run(
            state["sql"], str(state["identity"].customer_id), hidden, _tables(run), run.as_of
        )
    rows = f"{len(attempt.rows)} row{'' if len(attempt.rows) == 1 else 's'}."
    run.trace.note("run_sql", f"Refused: {attempt.error}" if attempt.error else rows, query=attempt)
    # What a rule blocks here is the query, which goes back for repair. The ticket is only flagged.
    flags = dict.fromkeys((*state["flags"], *(replace(hit, severity="warn") for hit in hits)))
    return {"attempts": (*state["attempts"], attempt), "flags": tuple(flags)}


async def retrieve_policy(state: State, runtime: Run) -> State:
    run, requests = runtime.context, state["agenda"]
    index, found = await run.index(), {}
    for request in requests:
        text = request.words if request.words and len(requests) > 1 else run.inbound.text
        is_slow = needs_embedding(request.kind) or len(text) > SHORT_TEXT
        best = await off_the_loop_if(is_slow, articles.passages_for, request, text, index)
        found[request] = index.translations.linked_in(state["reading"].language, best)
    passages = tuple(dict.fromkeys(passage for each in found.values() for passage in each))
    sources = ", ".join(dict.fromkeys(passage.source for passage in passages))
    run.trace.note("retrieve_policy", f"Found passages in {sources}." if passages else "Found no passage.")
    return {"passages": passages, "passages_for": found, "searched_in_full": index.is_complete}
