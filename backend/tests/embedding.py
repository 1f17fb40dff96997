"""The real embedder with a record of its work, and an index made in one go."""

import threading

from countersign.company.docs.corpus import Corpus
from countersign.company.docs.retrieval import DocIndex, texts_to_embed


class CountingEmbedder:
    def __init__(self, embedder):
        self._embedder = embedder
        self.count_tokens = embedder.count_tokens
        self.texts = []
        self.held_word = None  # A text with this word waits for `released`.
        self.released = threading.Event()

    def with_weights(self, weights):
        """It counts, and holds, together with this one."""
        return _Sibling(self, self._embedder.with_weights(weights))

    @property
    def tokens(self):
        return sum(map(self.count_tokens, self.texts))

    def embed(self, texts, **options):
        self.count(texts)
        return self._embedder.embed(texts, **options)

    def count(self, texts):
        self.texts += texts
        if self.held_word and any(self.held_word in text for text in texts):
            assert self.released.wait(120)

    def embed_words(self, text):
        self.texts.append(text)
        return self._embedder.embed_words(text)


class _Sibling:
    def __init__(self, counting, embedder):
        self._counting, self._embedder = counting, embedder
        self.count_tokens = embedder.count_tokens

    def embed(self, texts):
        self._counting.count(texts)
        return self._embedder.embed(texts)


def index_of(docs, embedder):
    corpus = Corpus(docs)
    texts = texts_to_embed(corpus)
    return DocIndex(corpus, embedder, dict(zip(texts, embedder.embed(list(texts.values())), strict=True)))
