"""The embedding model, fine-tuned so that a sentence's vector shows what it asks for and whether it is an attack."""

from functools import cache
from pathlib import Path

from countersign.integrations.embedder import Embedder

ENCODER_FILE = Path(__file__).with_name("encoder.onnx")


@cache
def tuned_encoder(embedder: Embedder) -> Embedder:
    """Its vectors say little of a sentence's subject. To find like texts, use `embedder` itself."""
    return embedder.with_weights(ENCODER_FILE)
