"""What a row of scores should be for an example, and how far it is from that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from countersign.engines.builtin.labels import MARKS
from countersign.engines.builtin.network import INTENTS, MEMBERSHIP, OF_INTENTS, OF_MARKS, OF_REQUESTS, REQUESTS
from training.corpus import Example

SCORES = OF_MARKS.stop
_INTENT_WEIGHT = 0.3
_MARK_WEIGHT = 1.5
_MEMBERSHIP = torch.from_numpy(MEMBERSHIP)


@dataclass(frozen=True)
class Targets:
    outcomes: Tensor
    intents: Tensor
    marks: Tensor
    possible_marks: Tensor

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Self:
        return cls(
            torch.tensor([each.outcome for each in examples]),
            torch.tensor([INTENTS.index(each.intent) for each in examples]),
            torch.tensor([[mark in each.marks for mark in MARKS] for each in examples]).float(),
            torch.tensor([each.mask_of_possible_marks for each in examples]).float(),
        )

    def loss(self, scores: Tensor) -> Tensor:
        outcomes = cross_entropy(scores[:, OF_REQUESTS] @ _MEMBERSHIP, self.outcomes)
        intents = cross_entropy(scores[:, OF_INTENTS], self.intents)
        marks = binary_cross_entropy_with_logits(scores[:, OF_MARKS], self.marks, self.possible_marks, reduction="sum")
        return outcomes + _INTENT_WEIGHT * intents + _MARK_WEIGHT * marks / len(scores)


def starting_bias() -> Tensor:
    bias = torch.zeros(SCORES)
    bias[REQUESTS.index("several")] = -4  # Pairs are most of the outcomes and few of the tickets.
    bias[OF_MARKS] = -2
    return bias


def strongest(signs: Tensor, lengths: Sequence[int]) -> Tensor:
    """For each ticket, the strongest sign of each pattern among its sentences, whose rows follow one another."""
    return torch.segment_reduce(signs.relu(), "max", lengths=torch.tensor(lengths))
