from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from countersign.integrations.embedder import Embedder

TEXTS = ["I was charged twice.", "You billed my card two times.", "The API returns 502 errors. " * 20]


@pytest.fixture(scope="module")
def embedder():
    return Embedder.load()


@pytest.mark.parametrize(
    "texts",
    [TEXTS, [], [""], ["返金してください 🙏"], ["x" * 100_000], ["nul \x00 and half a pair \ud83d"]],
    ids=["plain", "none", "empty", "not english", "huge", "broken"],
)
def test_each_text_gives_one_unit_vector(embedder, texts):
    vectors = embedder.embed(texts)
    assert (vectors.shape, vectors.dtype) == ((len(texts), 384), np.float32)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)


def test_texts_that_mean_the_same_lie_closer(embedder):
    charged, billed, errors = embedder.embed(TEXTS)
    assert charged @ billed > charged @ errors + 0.3


def test_a_vector_does_not_depend_on_the_other_texts(embedder):
    assert np.array_equal(embedder.embed(TEXTS)[0], embedder.embed(TEXTS[:1])[0])


@pytest.mark.parametrize(("words_before", "is_read"), [(253, True), (254, False)])
def test_the_first_256_tokens_are_read_counting_the_two_markers(embedder, words_before, is_read):
    refund, outage = embedder.embed(["the " * words_before + last for last in ("money", "server")])
    assert np.array_equal(refund, outage) is not is_read


def test_threads_can_share_one_embedder(embedder):
    expected = embedder.embed(TEXTS)
    with ThreadPoolExecutor(4) as threads:
        assert all(np.array_equal(vectors, expected) for vectors in threads.map(embedder.embed, [TEXTS] * 8))


def test_each_word_has_a_vector_however_many_tokens_it_takes(embedder):
    whole, words = embedder.embed_words("Reinstalling QuickBooks failed!")
    assert [word for word, _ in words] == ["reinstalling", "quickbooks", "failed", "!"]
    assert np.allclose([np.linalg.norm(vector) for _, vector in words], 1)
    assert np.array_equal(whole, embedder.embed(["Reinstalling QuickBooks failed!"])[0])
    assert embedder.embed_words("")[1] == []
