"""Measure the classifier on each family of examples in turn, then train it on all of them and write its weights."""

import numpy as np
from rich.console import Console
from rich.progress import Progress
from threadpoolctl import threadpool_limits

from countersign.engines.builtin.classifier import WEIGHTS_FILE
from countersign.engines.builtin.features import terms
from countersign.engines.builtin.network import Network, Weights
from training.augment import Augmenter
from training.corpus import Example, read_examples
from training.dataset import Dataset, Vocabulary, lexicon_of, passages_of
from training.embeddings import embed_all
from training.fit import EPOCHS, fit
from training.report import HeldOut, tagger_table
from training.tagging import fit_tagger

SEED = 0


def main() -> None:
    examples = read_examples()
    console = Console()
    # One thread, so that sums are taken in the same order on every run.
    with Progress(console=console) as progress, threadpool_limits(1):
        vocabulary, network = train(examples, progress, "Training on everything")
        held_out = cross_validate(examples, progress)
        tagger, roles = fit_tagger(examples), tagger_table(examples)

    known_terms, lexicon = list(vocabulary.numbers), lexicon_of(examples)
    Weights(known_terms, vocabulary.rarity, lexicon, network, held_out.temperature, tagger).save(WEIGHTS_FILE)
    console.print(*held_out.tables(), roles)
    console.print(f"Temperature {held_out.temperature:.2f}. Wrote {WEIGHTS_FILE}.")


def cross_validate(examples: list[Example], progress: Progress) -> HeldOut:
    embeddings = embed_all(examples, progress)
    scores = {}
    for family in sorted({example.family for example in examples}):
        others = [example for example in examples if example.family != family]
        vocabulary, network = train(others, progress, f"Training without {family}")
        for example in examples:
            if example.family == family:
                texts = passages_of(example)
                known_terms = [vocabulary.known(terms(text)) for text in texts]
                meanings = np.array([embeddings[text] for text in texts])
                scores[example] = network.scores(known_terms, vocabulary.rarity, meanings)
    return HeldOut(examples, np.array([scores[example] for example in examples]))


def train(examples: list[Example], progress: Progress, description: str) -> tuple[Vocabulary, Network]:
    vocabulary = Vocabulary.of(examples)
    augmented = Augmenter().augment(examples)
    data = Dataset.of(augmented, vocabulary, embed_all(augmented, progress))
    task = progress.add_task(description, total=EPOCHS)
    return vocabulary, fit(data, np.random.default_rng(SEED), on_epoch=lambda: progress.advance(task))


if __name__ == "__main__":
    main()
