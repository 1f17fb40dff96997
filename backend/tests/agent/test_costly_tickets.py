import asyncio
import base64
import random
from dataclasses import replace

import pytest

from countersign.company.directory.mentions import find_mentions
from countersign.company.docs.indexing import Indexes
from countersign.engines.builtin.classifier import MAX_TOKENS
from countersign.engines.builtin.engine import BuiltinEngine
from tests.agent.test_graph import Scripted
from tests.embedding import CountingEmbedder
from tests.service import COMPLAINT, charged_twice

QUESTION = "How wide can an exported map be?"
SMALL_TALK = [
    f"{who} {what}."
    for what in ("had a busy spring", "moved to the second floor", "enjoyed the summer party", "came back on Monday")
    for who in ("Our surveyors", "The interns", "My colleagues", "The whole office", "Both founders")
]
QUOTED = "\n\nOn Monday, Support wrote:\n" + "> Here is our newsletter, with all that is new this month.\n" * 400
COSTLY = {
    "digits": "1 " * 5000,
    "fewer digits": "1 " * 900,
    "japanese": "地図を書き出せません。" * 9000,
    "base64": base64.b64encode(random.Random(1).randbytes(70_000)).decode(),
    "sentences": "Why? " * 19_000,
    "links": " ".join(f"How do I export https://maps.example/{'1/' * 150}{number}?" for number in range(12)),
}


@pytest.fixture
async def counted(manual, embedder):
    counting = CountingEmbedder(embedder)
    engine, indexes = BuiltinEngine.load(counting), Indexes(manual.investigator.pool, counting)
    steps = replace(manual, investigator=replace(manual.investigator, engine=engine, builtin=engine, indexes=indexes))
    await steps.ask(QUESTION, await manual.app.customer())
    counting.texts.clear()
    yield steps, counting
    counting.released.set()


def action_of(ticket):
    return ticket["proposal"]["action"]


@pytest.mark.parametrize("text", COSTLY.values(), ids=COSTLY)
async def test_a_ticket_costs_a_bounded_number_of_tokens_and_goes_to_a_person_if_it_has_more(counted, text):
    steps, counting = counted
    assert action_of(await steps.ask(text, await steps.app.customer())) == "escalate"
    assert counting.tokens <= 2 * MAX_TOKENS


@pytest.mark.parametrize("repeats", [1, 3, 20])
@pytest.mark.parametrize("request_", ["Please close our subscription at the end of the month.", "Erase all my data."])
async def test_a_request_in_the_middle_of_a_long_ticket_is_not_passed_over(manual, repeats, request_):
    text = " ".join([QUESTION, *SMALL_TALK[:10] * repeats, request_, *SMALL_TALK[10:] * repeats, QUESTION])
    assert action_of(await manual.ask(text, await manual.app.customer())) == "escalate"


async def test_a_long_ticket_that_was_read_whole_is_worked(manual):
    text = " ".join([*SMALL_TALK[:10], COMPLAINT, *SMALL_TALK[10:]])
    assert action_of(await manual.ask(text, await manual.app.customer(*charged_twice()))) == "refund"


async def test_quoted_mail_does_not_make_a_ticket_too_long(manual):
    assert action_of(await manual.ask(COMPLAINT + QUOTED, await manual.app.customer(*charged_twice()))) == "refund"


@pytest.mark.parametrize(
    ("text", "action"), [(" ".join([QUESTION, *SMALL_TALK * 24]), "escalate"), (QUESTION + QUOTED, "resolve")]
)
async def test_a_model_settles_a_ticket_only_if_it_was_shown_all_that_the_writer_says(manual, text, action):
    assert action_of(await manual.ask(text, await manual.app.customer(), Scripted())) == action


async def test_an_ordinary_ticket_passes_any_number_of_costly_ones(counted):
    steps, counting = counted
    counting.held_word = "7 7 7"
    tickets = [await steps.submit("7 " * 400, await steps.app.customer()) for _ in range(36)]
    costly = asyncio.gather(*map(steps.investigate, tickets))
    try:
        async with asyncio.timeout(60):
            assert (await steps.ask(QUESTION, await steps.app.customer()))["status"] == "resolved"
        assert not costly.done()
    finally:
        costly.cancel()
        await asyncio.wait([costly])


async def test_a_short_ticket_is_queued_ahead_of_long_tickets_and_long_conversations(manual):
    long, talk, short = [await manual.submit(text, await manual.app.customer()) for text in ("7 " * 900, "Hi", "Hi")]
    await manual.app.owner.on(talk, "messages", text="7 " * 900)
    runs = [str(await manual.run_of(ticket)) for ticket in (short, long, talk)]
    query = "SELECT args ->> 'run_id' AS run FROM procrastinate_jobs ORDER BY priority DESC, id"
    assert [job["run"] for job in await manual.app.sql(query) if job["run"] in runs] == runs


def test_only_so_many_words_are_looked_up_as_names():
    clauses = find_mentions("I am Ada Quill.\n" + "\ufdfa " * 2500 + "\nRegards, Ada Quill").clauses
    assert sum(map(len, clauses)) <= 1600
    assert (clauses[0], clauses[-1]) == (("i", "am", "ada", "quill"), ("ada", "quill"))
