"""The sentence encoder as PyTorch can train it, and its export to ONNX."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence

from countersign.integrations.embedder import DIMENSIONS, MAX_TOKENS
from countersign.integrations.model_files import ModelFiles, fetch

_WEIGHTS = "model.safetensors"
PRETRAINED = ModelFiles(
    repository="sentence-transformers/all-MiniLM-L6-v2",
    checksums={_WEIGHTS: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
)
_LAYERS, _HEADS, _INNER, _EPSILON = 6, 12, 1536, 1e-12
# PyTorch's name for each part of a layer, and BERT's.
_PARTS = {
    "self_attn.out_proj": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "linear1": "intermediate.dense",
    "linear2": "output.dense",
    "norm2": "output.LayerNorm",
}
# Sentences of like length are padded together, this many at a time.
_BUCKET = 24


class Encoder(nn.Module):
    """BERT from PyTorch's own layers: `transformers` cannot be installed beside the engine's `tokenizers`."""

    def __init__(self) -> None:
        super().__init__()
        stored = load_file(fetch(PRETRAINED) / _WEIGHTS)
        # The words stay as they were, so that one that the examples lack still lies beside its kin.
        self.words = nn.Embedding.from_pretrained(stored["embeddings.word_embeddings.weight"])
        places = stored["embeddings.position_embeddings.weight"] + stored["embeddings.token_type_embeddings.weight"][0]
        self.places = nn.Embedding.from_pretrained(places[:MAX_TOKENS].clone())
        self.norm = nn.LayerNorm(DIMENSIONS, eps=_EPSILON)
        self.norm.load_state_dict({end: stored[f"embeddings.LayerNorm.{end}"] for end in ("weight", "bias")})
        self.layers = nn.ModuleList(_layer(stored, f"encoder.layer.{number}") for number in range(_LAYERS))

    def forward(self, input_ids: Tensor, padding: Tensor | None = None) -> Tensor:
        vectors = self.norm(self.words(input_ids) + self.places(torch.arange(input_ids.shape[1])))
        for layer in self.layers:
            vectors = layer(vectors, src_key_padding_mask=padding)
        return vectors

    def meanings(self, sentences: Sequence[Tensor]) -> Tensor:
        """A unit vector for each sentence's token ids."""
        order = torch.tensor([len(each) for each in sentences]).argsort()
        sums = []
        for bucket in order.split(_BUCKET):
            ids = pad_sequence([sentences[at] for at in bucket], batch_first=True)
            sums.append(self(ids, ids == 0).masked_fill((ids == 0)[..., None], 0).sum(dim=1))
        return normalize(torch.cat(sums))[order.argsort()]

    def export(self, path: Path) -> None:
        """For one sentence at a time, with weights of one byte each."""
        with tempfile.TemporaryDirectory() as folder:
            exact = Path(folder) / "exact.onnx"
            program = torch.onnx.export(
                self.eval(),
                (torch.ones((1, 8), dtype=torch.int64),),
                input_names=["input_ids"],
                output_names=["last_hidden_state"],
                dynamic_shapes=({1: torch.export.Dim("tokens", max=MAX_TOKENS)},),
                verbose=False,
            )
            for node in program.model.graph:
                node.metadata_props.clear()  # It holds the paths of this machine.
            program.save(exact)
            # Seven bits, because eight overflow on processors without VNNI.
            quantize_dynamic(exact, path, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)


def _layer(stored: dict[str, Tensor], name: str) -> nn.Module:
    layer = nn.TransformerEncoderLayer(
        DIMENSIONS, _HEADS, _INNER, dropout=0, activation="gelu", layer_norm_eps=_EPSILON, batch_first=True
    )
    layer.dropout1 = layer.dropout2 = nn.Dropout(0.1)
    weights: dict[str, Tensor] = {}
    for end in ("weight", "bias"):
        weights |= {f"{ours}.{end}": stored[f"{name}.{theirs}.{end}"] for ours, theirs in _PARTS.items()}
        projections = [stored[f"{name}.attention.self.{part}.{end}"] for part in ("query", "key", "value")]
        weights[f"self_attn.in_proj_{end}"] = torch.cat(projections)
    layer.load_state_dict(weights)
    return layer
