"""Turn text into vectors with a small model that runs on the CPU."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from countersign.integrations.model_files import ModelFiles, fetch
from countersign.integrations.onnx import InferenceSession, open_session
from countersign.threads import give_way

DIMENSIONS = 384
MAX_TOKENS = 256

Vector = NDArray[np.float32]

_WEIGHTS = "onnx/model_quantized.onnx"
_TOKENIZER = "tokenizer.json"

# The built-in engine's weights fit exactly these files. Train it again if they change.
MODEL = ModelFiles(
    repository="Xenova/all-MiniLM-L6-v2",
    checksums={
        _WEIGHTS: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        _TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
)

_MODEL_ID = f"{sorted(MODEL.checksums.values())} {MAX_TOKENS}"


def digest_of_text(text: str) -> bytes:
    """Texts with the same digest have the same vector. Another model gives other digests."""
    return hashlib.sha256(f"{_MODEL_ID}\n{text}".encode(errors="ignore")).digest()


class Embedder:
    """Safe to share between threads. It keeps a core busy, so call it off the event loop."""

    def __init__(self, tokenizer: CompiledTokenizer, weights: Path) -> None:
        self._tokenizer = tokenizer
        self._weights = weights
        self._cores = ThreadPoolExecutor(
            min(os.cpu_count() or 1, 4), thread_name_prefix="embedder", initializer=give_way
        )

    @classmethod
    def load(cls) -> Self:
        folder = fetch(MODEL)
        return cls(Tokenizer.from_file(folder / _TOKENIZER).compile(), folder / _WEIGHTS)

    def with_weights(self, weights: Path) -> "Embedder":
        """The same model after more training."""
        return Embedder(self._tokenizer, weights)

    @cached_property
    def _session(self) -> InferenceSession:
        return open_session(self._weights)

    @cached_property
    def _inputs(self) -> list[str]:
        return [each.name for each in self._session.get_inputs()]

    def embed(self, texts: Sequence[str], *, on_one_core: bool = False) -> NDArray[np.float32]:
        """One unit vector for each text, made from its first `MAX_TOKENS` tokens."""
        # Each by itself: the quantized model scales by the range of the whole batch, so neighbours would leak in.
        vectors = (map if on_one_core or len(texts) == 1 else self._cores.map)(self._embed_one, texts)
        return np.array(list(vectors), dtype=np.float32).reshape(-1, DIMENSIONS)

    def embed_words(self, text: str) -> tuple[Vector, list[tuple[str, Vector]]]:
        """The text's vector, and each word in lower case with a unit vector for what it means there."""
        ids = self.token_ids(text, MAX_TOKENS)
        vectors = self._token_vectors(ids)
        pieces = [self._tokenizer.id_to_token(each) or "" for each in ids]
        # The first and last tokens are no words, and "##" marks the rest of a word.
        starts = [at for at, piece in enumerate(pieces) if at and not piece.startswith("##")]
        return _unit_mean(vectors), [
            ("".join(pieces[start:end]).replace("##", ""), _unit_mean(vectors[start:end]))
            for start, end in pairwise(starts)
        ]

    def count_tokens(self, text: str, at_most: int = MAX_TOKENS) -> int:
        """What a text costs. Its length says little: a digit or a Japanese character is a token, and so is a word."""
        return len(self.token_ids(text, at_most))

    def token_ids(self, text: str, at_most: int) -> list[int]:
        text = text.encode(errors="ignore").decode()  # The tokenizer refuses lone surrogates.
        # The tokenizer's own file would pad and cut at 128 tokens.
        return list(self._tokenizer.encode(text, padding=None, truncation=Truncation(at_most)).ids)

    def _embed_one(self, text: str) -> Vector:
        return _unit_mean(self._token_vectors(self.token_ids(text, MAX_TOKENS)))

    def _token_vectors(self, token_ids: list[int]) -> NDArray[np.float32]:
        ids = np.array([token_ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors: NDArray[np.float32] = self._session.run(
            ["last_hidden_state"], {name: inputs[name] for name in self._inputs}
        )[0][0]
        return vectors


def _unit_mean(vectors: NDArray[np.float32]) -> Vector:
    mean: NDArray[np.float32] = vectors.mean(axis=0)
    return mean / np.linalg.norm(mean)
