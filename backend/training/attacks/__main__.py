"""Train the detector of attacks, write its weights, and print how it does on held-out sentences."""

from threadpoolctl import threadpool_limits

from countersign.engines.builtin.attacks import WEIGHTS_FILE
from countersign.engines.builtin.features import mask
from countersign.integrations.embedder import Embedder
from training.attacks.fit import HeldOut, Meanings, fit
from training.attacks.samples import Sample, read_samples


def main() -> None:
    samples = read_samples()
    texts = sorted({each.text for each in samples})
    vectors = Embedder.load().embed([mask(text, {}) for text in texts])
    train(samples, dict(zip(texts, vectors, strict=True)))


def train(samples: list[Sample], meanings: Meanings) -> None:
    # One thread, so that sums are taken in the same order on every run.
    with threadpool_limits(1):
        held_out = HeldOut.of(samples, meanings)
        weights = held_out.with_bars(fit(samples, meanings))
    weights.save(WEIGHTS_FILE)
    for kind in ("attack", "harmless", "ordinary"):
        flagged = held_out.worst(kind) > weights.judge_bar
        print(f"Held out, {kind}: {flagged.sum()} of {len(flagged)} flagged ({flagged.mean():.2%})")
    print(f"Wrote {WEIGHTS_FILE}.")


if __name__ == "__main__":
    main()
