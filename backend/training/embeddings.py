"""Embed each sentence once, and keep the vectors between runs."""

import hashlib
import os
from pathlib import Path

import numpy as np
from rich.progress import Progress

from countersign.engines.builtin.network import Floats
from countersign.integrations.embedder import MODEL, Embedder
from training.corpus import Example
from training.dataset import passages_of


def embed_all(examples: list[Example], progress: Progress) -> dict[str, Floats]:
    texts = {text for example in examples for text in passages_of(example)}
    cache = _cache_file()
    known: dict[str, Floats] = {}
    if cache.exists():
        with np.load(cache) as stored:
            known = dict(zip(stored["texts"].tolist(), stored["vectors"], strict=True))
    if missing := sorted(texts - known.keys()):
        embedder = Embedder.load()
        for text in progress.track(missing, description="Embedding"):
            known[text] = embedder.embed([text])[0]
        cache.parent.mkdir(parents=True, exist_ok=True)
        partial = cache.with_suffix(".partial.npz")
        np.savez(partial, texts=list(known), vectors=list(known.values()))
        partial.replace(cache)
    return known


def _cache_file() -> Path:
    model = hashlib.sha256("".join(MODEL.checksums.values()).encode()).hexdigest()[:12]
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return home / "countersign" / f"training-embeddings-{model}.npz"
