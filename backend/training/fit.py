"""Fit the network on the encoder's vectors. Each reader learns alone and the two are added, as their errors differ."""

from collections.abc import Callable, Iterable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding_bag

from countersign.engines.builtin.network import Floats, Network
from countersign.integrations.embedder import DIMENSIONS
from training.dataset import Dataset
from training.losses import SCORES, Targets, starting_bias, strongest

EPOCHS = 5
_BATCH_SIZE = 128
_PATTERNS = 256
_WIDE_RATE, _DEEP_RATE = 0.12, 0.002
_TERM_DROPOUT, _MEANING_DROPOUT = 0.5, 0.3
# The entries of a unit vector are small, and would learn too slowly.
_TERM_GAIN, _MEANING_GAIN = 3, 12
# Large for Adam, so that a rare term takes small steps instead of memorising the few tickets that hold it.
_DAMPING = 2e-3
WIDE_SHARE = 0.35


class _Wide(nn.Module):
    def __init__(self, data: Dataset) -> None:
        super().__init__()
        self._data = data
        self.terms = nn.Parameter(torch.zeros(data.ticket_terms.shape[1], SCORES))
        self.bias = nn.Parameter(starting_bias())

    def forward(self, batch: list[int]) -> Tensor:
        rows = self._data.ticket_terms[batch]
        terms, starts = torch.from_numpy(rows.indices), torch.from_numpy(rows.indptr[:-1])
        values = dropout(_TERM_GAIN * torch.from_numpy(rows.data), _TERM_DROPOUT)
        return embedding_bag(terms, self.terms, starts, mode="sum", per_sample_weights=values) + self.bias


class _Deep(nn.Module):
    def __init__(self, data: Dataset) -> None:
        super().__init__()
        self._data = data
        self.patterns = nn.Linear(DIMENSIONS, _PATTERNS)
        self.scores = nn.Linear(_PATTERNS, SCORES)
        self.scores.bias.data = starting_bias()

    def forward(self, batch: list[int]) -> Tensor:
        tickets = [self._data.ticket_sentences[ticket] for ticket in batch]
        meanings = _MEANING_GAIN * torch.from_numpy(self._data.sentence_meanings[np.concatenate(tickets)])
        signs = self.patterns(dropout(meanings, _MEANING_DROPOUT))
        return self.scores(dropout(strongest(signs, [len(each) for each in tickets]), _MEANING_DROPOUT))


def fit(data: Dataset, track: Callable[[list[Tensor]], Iterable[Tensor]]) -> Network:
    """`track` shows the progress through the batches."""
    wide, deep = _Wide(data), _Deep(data)
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(data.examples)).split(_BATCH_SIZE)]
    groups = [
        {"params": wide.parameters(), "lr": _WIDE_RATE, "betas": (0.0, 0.999), "eps": _DAMPING},
        {"params": deep.parameters(), "lr": _DEEP_RATE},
    ]
    optimizer = torch.optim.Adam(groups, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    for batch in map(Tensor.tolist, track(batches)):
        targets = Targets.of([data.examples[each] for each in batch])
        optimizer.zero_grad()
        (targets.loss(wide(batch)) + targets.loss(deep(batch))).backward()
        optimizer.step()
        schedule.step()
    return Network(
        wide_terms=_floats(wide.terms * _TERM_GAIN * WIDE_SHARE),
        deep_meaning=_floats(deep.patterns.weight.T * _MEANING_GAIN),
        deep_bias=_floats(deep.patterns.bias),
        deep_scores=_floats(deep.scores.weight.T * (1 - WIDE_SHARE)),
        bias=_floats(wide.bias * WIDE_SHARE + deep.scores.bias * (1 - WIDE_SHARE)),
    )


def _floats(tensor: Tensor) -> Floats:
    return np.ascontiguousarray(tensor.detach().numpy())
