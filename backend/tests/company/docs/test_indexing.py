import gc
import weakref
from dataclasses import replace

import pytest

from countersign.cli import wiring
from countersign.company.docs import indexing
from countersign.company.docs.indexing import Indexes
from countersign.company.files.folder import read_handbook_files
from countersign.company.handbook import Handbook
from countersign.postgres.pools import open_pool
from tests.embedding import CountingEmbedder
from tests.service import running, write_company

QUESTION = "How wide can an exported map be?"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """More articles than are embedded before a ticket."""
    folder = write_company(tmp_path_factory.mktemp("company"))
    for number in range(40):
        (folder / "docs" / f"tides-{number}.md").write_text(f"# Tides {number}\n\n" + f"{number} " * 220)
    return folder


@pytest.fixture(scope="module")
async def first_start(new_database, engines, folder):
    """What a first start does while the articles' vectors are held back, and then once they are made."""
    conninfo, embedder = new_database(), CountingEmbedder(engines.embedder)
    embedder.held_word = "Tides"
    async with running(conninfo, folder, replace(engines, embedder=embedder)) as app:
        try:
            _, refund = await app.waiting_refund()
            early = await app.owner.ask(QUESTION, await app.customer())
            evidence = await app.owner.evidence(refund)
        finally:
            embedder.released.set()
        await app.until("SELECT FROM embeddings HAVING count(*) > 40 + 14")
        for _ in range(20):
            if (late := await app.owner.ask(QUESTION, await app.customer()))["status"] == "resolved":
                break
    return {"conninfo": conninfo, "embedder": embedder, "evidence": evidence, "early": early, "late": late}


@pytest.fixture
async def pool(first_start, folder):
    roles = await wiring.prepare(first_start["conninfo"], wiring.Company.read(folder))
    async with open_pool(roles.investigator, size=2) as pool:
        yield pool


@pytest.fixture
def counting(embedder):
    return CountingEmbedder(embedder)


def edited(folder, **docs):
    return Handbook.of(read_handbook_files(folder) | {f"docs/{name}.md": text for name, text in docs.items()})


async def test_a_refund_does_not_wait_for_the_vectors_and_is_shown_with_its_policy(first_start):
    assert first_start["evidence"]["passages"][0]["source"] == "docs/refunds.md"


async def test_a_question_goes_to_a_person_until_the_docs_are_indexed(first_start):
    early, late = first_start["early"], first_start["late"]
    assert (early["status"], early["proposal"]["action"]) == ("awaiting_approval", "escalate")
    assert "still being indexed" in str(early["proposal"])
    assert "8,000 pixels" in late["reply"]["text"]


async def test_each_article_is_embedded_once(first_start):
    articles = [text for text in first_start["embedder"].texts if "Tides" in text]
    assert len(articles) == len(set(articles)) == 40


async def test_after_a_restart_only_the_ticket_is_embedded(first_start, folder, engines, counting):
    async with running(first_start["conninfo"], folder, replace(engines, embedder=counting)) as app:
        assert "8,000 pixels" in (await app.owner.ask(QUESTION, await app.customer()))["reply"]["text"]
    assert counting.texts == [QUESTION]


async def test_an_edit_costs_one_passage_and_is_found_at_once(pool, folder, counting):
    before, after = edited(folder), edited(folder, exports="# Exporting\n\nA map can be 9,500 pixels wide.")
    index = await Indexes(pool, counting).so_far(after)
    assert counting.texts == ["Exporting. A map can be 9,500 pixels wide."]
    assert "9,500" in index.search(QUESTION, "question")[0].text
    assert after.screen is before.screen
    assert [new.source for old, new in zip(before.docs, after.docs, strict=True) if old is not new] == [
        "docs/exports.md"
    ]


async def test_a_run_that_must_be_repeatable_waits_for_every_vector(pool, folder, counting):
    handbook = edited(folder, **{f"winds{number}": f"Winds {number}: " + "7 " * 250 for number in range(33)})
    indexes = Indexes(pool, counting)
    assert not (await indexes.so_far(handbook)).is_complete
    assert counting.texts == []
    assert (await indexes.complete(handbook)).is_complete
    assert len(counting.texts) == 33


async def test_the_indexes_of_old_versions_are_let_go(pool, folder, embedder):
    indexes, made = Indexes(pool, embedder), []
    for number in range(indexing.INDEXES_KEPT + 3):
        made.append(weakref.ref(await indexes.so_far(edited(folder, news=f"Edition {number}."))))
    gc.collect()
    assert [index() is not None for index in made] == [False] * 3 + [True] * indexing.INDEXES_KEPT


async def test_vectors_that_have_long_been_out_of_use_are_deleted(first_start, pool, folder, counting):
    old, proposed = edited(folder, gone="Withdrawn."), edited(folder, coming="Proposed.")
    async with open_pool(first_start["conninfo"], size=1) as owners, owners.connection() as owner:
        await Indexes(pool, counting).so_far(old)
        await owner.execute("UPDATE countersign.embeddings SET made_at = now() - interval '8 days'")
    await Indexes(pool, counting).so_far(proposed)
    assert not await Indexes(pool, counting).advance(edited(folder))
    counting.texts.clear()
    for handbook in (old, proposed):
        await Indexes(pool, counting).so_far(handbook)
    assert counting.texts == ["Gone. Withdrawn."]
