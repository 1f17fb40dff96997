"""Train the built-in engine: the encoder, and on its vectors the classifier and the detector of attacks."""

import argparse

import numpy as np
import torch
from rich.progress import Progress
from threadpoolctl import threadpool_limits

from countersign.engines.builtin import attacks, classifier
from countersign.engines.builtin.encoder import ENCODER_FILE, tuned_encoder
from countersign.engines.builtin.features import mask, terms
from countersign.engines.builtin.network import Floats, Weights
from countersign.integrations.embedder import Embedder
from training.attacks.fit import fit_detector, flagged_table
from training.attacks.samples import Sample, read_samples
from training.augment import Augmenter
from training.corpus import Example, read_examples
from training.dataset import Dataset, Vocabulary, lexicon_of, passages_of
from training.fit import fit
from training.report import HeldOut, tagger_table
from training.tagging import fit_tagger
from training.tuning import tune

SEED = 0


def main() -> None:
    parser = argparse.ArgumentParser(prog="make train", description=__doc__)
    parser.add_argument("--keep-encoder", action="store_true", help="train only what reads the encoder's vectors")
    keep_encoder = parser.parse_args().keep_encoder
    examples, embedder = read_examples(), Embedder.load()
    samples = read_samples(examples)
    # One thread, so that sums are taken in the same order on every run.
    torch.set_num_threads(1)
    with Progress() as progress, threadpool_limits(1):
        if not keep_encoder:
            train_encoder(examples, samples, embedder, progress)
        train_classifier(examples, tuned_encoder(embedder), progress)
        train_detector(samples, tuned_encoder(embedder), progress)


def train_encoder(examples: list[Example], samples: list[Sample], embedder: Embedder, progress: Progress) -> None:
    torch.manual_seed(SEED)
    task = progress.add_task("Tuning the encoder", total=1)
    written = [each for each in samples if each.kind != "ordinary" and not each.is_held_out]
    learnt = [each for each in examples if not each.is_held_out]
    tune(learnt, written, embedder, lambda share: progress.update(task, completed=share)).export(ENCODER_FILE)


def train_classifier(examples: list[Example], encoder: Embedder, progress: Progress) -> None:
    torch.manual_seed(SEED)
    learnt, unseen = ([each for each in examples if each.is_held_out == side] for side in (False, True))
    vocabulary, augmented = Vocabulary.of(learnt), Augmenter().augment(learnt)
    meanings = embed({text for each in (*augmented, *unseen) for text in passages_of(each)}, encoder, progress)
    network = fit(Dataset.of(augmented, vocabulary, meanings), lambda each: progress.track(each, description="Fitting"))
    scores = [
        network.scores(
            [vocabulary.known(terms(text)) for text in said], vocabulary.rarity, np.array([meanings[t] for t in said])
        )
        for said in map(passages_of, unseen)
    ]
    held_out, tagger = HeldOut(unseen, np.array(scores)), fit_tagger(learnt)
    known_terms, lexicon = list(vocabulary.numbers), lexicon_of(examples)
    Weights(known_terms, vocabulary.rarity, lexicon, network, held_out.temperature, tagger).save(
        classifier.WEIGHTS_FILE
    )
    progress.console.print(*held_out.tables(), tagger_table(tagger, unseen), f"Temperature {held_out.temperature:.2f}")


def train_detector(samples: list[Sample], encoder: Embedder, progress: Progress) -> None:
    meanings = embed({mask(each.text, {}) for each in samples}, encoder, progress)
    weights = fit_detector(samples, meanings)
    weights.save(attacks.WEIGHTS_FILE)
    progress.console.print(flagged_table(weights, samples, meanings))


def embed(texts: set[str], encoder: Embedder, progress: Progress) -> dict[str, Floats]:
    return {text: encoder.embed([text])[0] for text in progress.track(sorted(texts), description="Embedding")}


if __name__ == "__main__":
    main()
