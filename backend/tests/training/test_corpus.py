import json
import re
from pathlib import Path

import pytest

from training.augment import Augmenter
from training.corpus import read_examples

EVALS = Path(__file__).parents[3] / "evals"


def bare(text):
    return " ".join(re.findall(r"\w+", text.casefold()))


def test_no_training_example_is_a_ticket_of_an_eval_set():
    lines = [line for path in EVALS.rglob("*.jsonl") for line in path.read_bytes().splitlines() if line.strip()]
    tickets = {bare(json.loads(line).get("ticket", "")) for line in lines} - {""}
    shared = sum(bare(example.text) in tickets for example in read_examples())
    # Only counts are asserted, so that a failure shows nobody a blind ticket.
    ticket_count = len(tickets)
    assert ticket_count > 0
    assert shared == 0


@pytest.mark.parametrize(
    "line",
    [
        "refnud\tbilling\tText",
        "refund+question\tbilling\tText",
        "refund\tmoney\tText",
        "Text",
        "cancel tax\tbilling\tText",
        "refund\tbilling\t[many:3] seats",
    ],
)
def test_a_bad_line_is_refused_with_its_place(tmp_path, line):
    (tmp_path / "short-1.tsv").write_text(f"refund\tbilling\tText\n{line}\n")
    with pytest.raises(ValueError, match=r"short-1\.tsv, line 2"):
        read_examples(tmp_path)


def test_augmentation_is_the_same_on_every_run():
    examples = read_examples()[::5]
    assert Augmenter().augment(examples) == Augmenter().augment(examples)
