import json
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest
from pydantic import SecretStr

from countersign.company.scoped_query import Attempt
from countersign.domain.actions import Refund
from countersign.domain.invariants import Proposal
from countersign.domain.options import for_a_person
from countersign.domain.remedies import ESCALATE, RESOLVE, Remedy
from countersign.engines.cache import Cached
from countersign.engines.interface import Answer
from countersign.errors import SetupError
from countersign.integrations.answer_store import ProcessStore, RedisStore, forget
from countersign.integrations.shared_redis import open_redis
from countersign.settings import Settings
from tests.builders import NOW, POLICY, charge, facts, usd
from tests.engines.briefs import PUBLIC, brief
from tests.redis_server import redis_server

FACTS = facts(charge("first"))
BRIEF = brief("charge_query", FACTS)
OF_ANOTHER = replace(BRIEF, identity=replace(BRIEF.identity, customer_id="c2"))
ANSWER = Answer(Proposal(RESOLVE, "c1", "A question.", "It was your plan.", uses_account=True), "llm", "m", Decimal(1))


class Model:
    def __init__(self, answer=ANSWER):
        self.answer, self.calls = answer, 0

    async def propose(self, brief):
        self.calls += 1
        return self.answer


class Erasures:
    count = 0

    async def __call__(self):
        return self.count


class RecordingStore(ProcessStore):
    def __init__(self):
        super().__init__(60)
        self.written = []

    async def put(self, key, value):
        self.written.append(key)
        await super().put(key, value)


async def calls_for(*briefs, answer=ANSWER, store=None, engine_id="m"):
    model = Model(answer)
    cached = Cached(model, store or ProcessStore(60), engine_id=engine_id, last_erasure=Erasures())
    for each in briefs:
        await cached.propose(each)
    return model.calls


async def test_a_hit_is_the_same_proposal_and_says_so_and_is_free():
    cached = Cached(Model(), ProcessStore(60), engine_id="m", last_erasure=Erasures())
    assert await cached.propose(BRIEF) == ANSWER
    later = replace(BRIEF, facts=replace(FACTS, now=NOW + timedelta(minutes=5)))
    assert await cached.propose(later) == Answer(ANSWER.value, "llm", "m (cached)", Decimal(0))


CHANGES = {
    "text": {"ticket": "Please help!"},
    "customer": {"identity": OF_ANOTHER.identity},
    "proof": {"identity": replace(BRIEF.identity, proof="claimed")},
    "ledger": {"facts": facts(charge("first", status="disputed"))},
    "account": {"facts": facts(charge("first"), plan="agency")},
    "day": {"facts": replace(FACTS, now=NOW + timedelta(days=1))},
    "policy": {"policy": POLICY.model_copy(update={"refunds": POLICY.refunds.model_copy(update={"window_days": 7})})},
    "docs": {"passages": (replace(PUBLIC, text="A refund takes a month."), *BRIEF.passages[1:])},
    "reading": {"request": replace(BRIEF.request, kind="question")},
    "options": {"options": for_a_person()},
    "rows": {"query": Attempt("SELECT 1", rows=(("1",),))},
    "withheld": {"withheld": frozenset({"Ana Ruiz"})},
}


@pytest.mark.parametrize("change", CHANGES)
async def test_anything_that_the_engine_is_shown_is_in_the_key(change):
    changed = replace(BRIEF, **CHANGES[change])
    assert await calls_for(BRIEF, changed, BRIEF, changed) == 2


async def test_another_model_has_answers_of_its_own():
    store = ProcessStore(60)
    assert [await calls_for(BRIEF, store=store, engine_id=name) for name in ("m", "n", "m")] == [1, 1, 0]


@pytest.mark.parametrize(
    "answer",
    [
        replace(ANSWER, value=replace(ANSWER.value, remedy=Remedy.of(Refund("first", amount=usd("40.00"))))),
        replace(ANSWER, value=replace(ANSWER.value, remedy=ESCALATE)),
        replace(ANSWER, value=replace(ANSWER.value, reply="Your card is 4242 4242 4242 4242.")),
        replace(ANSWER, failovers=("The first model is down.",)),
        replace(ANSWER, engine="builtin"),
    ],
    ids=["refund", "escalation", "secret", "backup", "builtin"],
)
async def test_only_a_resolve_from_the_model_itself_is_stored(answer):
    store = RecordingStore()
    assert (await calls_for(BRIEF, BRIEF, answer=answer, store=store), len(store.written)) == (2, 0)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda kept: kept.replace('"actions":[]', '"actions":[{"plan":"agency"}]'),
        lambda kept: kept.replace("countersign:answer:", "somebody:else:"),
        lambda kept: kept[:-9],
        lambda kept: "[]",
        lambda kept: b"\x80\x04",
    ],
)
async def test_a_stored_value_that_is_not_this_questions_resolve_is_not_used(spoil):
    store = RecordingStore()
    await calls_for(BRIEF, store=store)
    (key,) = store.written
    await store.put(key, spoil(await store.get(key)))
    assert await calls_for(BRIEF, store=store) == 1


async def test_a_process_keeps_few_answers_and_not_for_long():
    assert await calls_for(BRIEF, BRIEF, store=ProcessStore(0)) == 2
    assert await calls_for(BRIEF, OF_ANOTHER, OF_ANOTHER, BRIEF, store=ProcessStore(60, most=1)) == 3


async def test_without_redis_the_model_answers_and_forgetting_says_that_it_failed(tmp_path):
    settings = Settings(redis_url=f"unix://{tmp_path}/absent")
    async with open_redis(settings.redis_url) as redis:
        assert await calls_for(BRIEF, BRIEF, store=RedisStore(redis, 60)) == 2
    with pytest.raises(SetupError, match="may remain"):
        await forget("c1", settings)
    assert await forget("c1", Settings()) == 0


@pytest.mark.e2e
async def test_replicas_share_plain_json_that_expires_and_erasure_removes_one_customers():
    with redis_server() as server, server.client() as client:
        async with open_redis(SecretStr(server.url)) as one, open_redis(SecretStr(server.url)) as other:
            assert await calls_for(BRIEF, OF_ANOTHER, store=RedisStore(one, 60)) == 2
            assert await calls_for(BRIEF, OF_ANOTHER, store=RedisStore(other, 60)) == 0
            for key in client.scan_iter():
                proposal = json.loads(client.get(key))["proposal"]
                assert (proposal["reply"], proposal["customer_id"]) == (ANSWER.value.reply, None)
                assert 0 < client.ttl(key) <= 60

            assert await forget("c1", Settings(redis_url=server.url)) == 1
            assert [await calls_for(each, store=RedisStore(other, 60)) for each in (BRIEF, OF_ANOTHER)] == [1, 0]


async def test_an_erasure_empties_a_workers_memory_of_the_answers_from_before_it():
    store, erasures = RecordingStore(), Erasures()
    cached = Cached(Model(), store, engine_id="m", last_erasure=erasures)
    await cached.propose(BRIEF)
    erasures.count += 1
    await cached.propose(OF_ANOTHER)
    await cached.drop_erased_from_memory()
    assert [await store.get(key) is not None for key in store.written] == [False, True]


async def test_an_answer_that_an_erasure_overtook_is_not_kept():
    store, erasures = RecordingStore(), Erasures()

    class Slow:
        async def propose(self, brief):
            erasures.count += 1
            return ANSWER

    assert await Cached(Slow(), store, engine_id="m", last_erasure=erasures).propose(BRIEF) == ANSWER
    assert store.written == []
