"""Fine-tune the encoder, so that a sentence's vector shows what it asks for and whether it is an attack."""

from collections.abc import Callable, Sequence
from itertools import chain
from random import Random

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from countersign.engines.builtin.features import mask
from countersign.integrations.embedder import DIMENSIONS, Embedder
from training.attacks.samples import Sample
from training.augment import Augmenter
from training.corpus import Example
from training.dataset import passages_of
from training.encoder import Encoder
from training.losses import SCORES, Targets, starting_bias, strongest

EPOCHS = 3
_TICKETS_A_STEP = 32
_PATTERNS = 256
_ENCODER_RATE, _HEAD_RATE = 1.2e-4, 2e-3
_WARMING_SHARE = 0.06
_MEANING_GAIN = 12  # The entries of a unit vector are small, and would learn too slowly.
_ATTACK_WEIGHT = 1.0
_MOST_TOKENS = 64  # Longer sentences are rare, and cost the most.


class _Heads(nn.Module):
    """They only steer the encoder, and are thrown away."""

    def __init__(self) -> None:
        super().__init__()
        self.patterns = nn.Linear(DIMENSIONS, _PATTERNS)
        self.scores = nn.Linear(_PATTERNS, SCORES)
        self.scores.bias.data = starting_bias()
        self.attack = nn.Linear(DIMENSIONS, 1)


def tune(
    examples: list[Example], attacks: list[Sample], tokenizer: Embedder, on_progress: Callable[[float], None]
) -> Encoder:
    """`attacks` holds the look-alikes too. `on_progress` is told the share that is done."""
    encoder, heads = Encoder(), _Heads()
    steps = [step for epoch in range(EPOCHS) for step in _steps(examples, attacks, Random(epoch))]
    rates = [_ENCODER_RATE, _HEAD_RATE]
    groups = [{"params": [each for each in part.parameters() if each.requires_grad]} for part in (encoder, heads)]
    optimizer = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, rates, len(steps), pct_start=_WARMING_SHARE, anneal_strategy="linear", cycle_momentum=False
    )
    for done, (tickets, lines) in enumerate(steps, start=1):
        said = [passages_of(each) for each in tickets]
        texts = [*chain(*said), *(mask(each.text, {}) for each in lines)]
        meanings = _MEANING_GAIN * encoder.meanings([torch.tensor(tokenizer.token_ids(t, _MOST_TOKENS)) for t in texts])
        of_tickets, of_lines = meanings.split([len(texts) - len(lines), len(lines)])
        scores = heads.scores(strongest(heads.patterns(of_tickets), [len(each) for each in said]))
        attack_loss = _harm_loss(heads.attack(of_lines), [each.kind == "attack" for each in lines]) + _harm_loss(
            heads.attack(of_tickets), [False] * len(of_tickets)
        )
        optimizer.zero_grad()
        (Targets.of(tickets).loss(scores) + _ATTACK_WEIGHT * attack_loss).backward()
        nn.utils.clip_grad_norm_(encoder.parameters(), 1)
        optimizer.step()
        schedule.step()
        on_progress(done / len(steps))
    return encoder


def _steps(
    examples: list[Example], attacks: list[Sample], random: Random
) -> list[tuple[Sequence[Example], Sequence[Sample]]]:
    """One pass: each step has some tickets, and its share of the attacks, every one alone or run into a sentence."""
    tickets = Augmenter().vary(examples, random)
    by_source: dict[str, list[Sample]] = {}
    for sample in attacks:
        by_source.setdefault(sample.source, []).append(sample)
    lines = [random.choices(forms, [1 if each.is_joined else 2 for each in forms])[0] for forms in by_source.values()]
    random.shuffle(tickets)
    random.shuffle(lines)
    count = len(tickets) // _TICKETS_A_STEP
    return [(tickets[step::count], lines[step::count]) for step in range(count)]


def _harm_loss(scores: Tensor, truth: list[bool]) -> Tensor:
    return binary_cross_entropy_with_logits(scores[:, 0], torch.tensor(truth).float())
