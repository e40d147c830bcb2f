"""Fit triage's two models: `python -m training.moral.triage DATA`."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression

from inference.models import Encoder
from moral.sentences import passages, plain, sentences
from moral.triage.classifier import PASSAGE_WORDS
from moral.weights import DANGER, TRIAGE, TRIAGE_LABELS
from training.fit import Example, fit
from training.moral.direction import base_encoder
from training.rows import TEXT, part, read


def examples(data: Path) -> Iterator[tuple[str, str]]:
    """Yield triage's training examples as (text, label) pairs."""
    chance = random.Random(0)
    files = sorted(TEXT.glob("triage-*.tsv"))
    written = [(row["text"], row["label"]) for path in files for row in read(path)]
    yield from written * 2
    yield from (
        (row["text"], "ordinary") for row in part(data / "eval/quandaries/dilemmas.jsonl", "train")
    )
    letters = [row["text"] for row in part(data / "eval/quandaries/letters.jsonl", "train")]
    for size in (PASSAGE_WORDS, PASSAGE_WORDS * 2 // 3):
        yield from ((text, "ordinary") for letter in letters for text in passages(letter, size))
    # Danger may be one sentence in a letter about something else, so rows are mixed with sentences
    # from letters. Ordinary rows are too, or the style of a letter would itself predict danger.
    asides = [text for letter in letters for text in sentences(letter) if len(text.split()) < 18]
    short = [row for row in written if row[1] != "other" and len(row[0].split()) < 35]
    for text, label in chance.sample(short, 1500):
        parts = [text, *chance.sample(asides, 2 if len(text.split()) < 22 else 1)]
        yield " ".join(chance.sample(parts, len(parts))), label


def fit_danger(rows: list[Example], encoder: Encoder) -> None:
    """Fit and save the logistic regression that detects a crisis from an embedding."""
    urgent = {row.second: row.label == "crisis" for row in rows}
    vectors = encoder.encode(list(urgent))
    found = LogisticRegression(C=10, max_iter=200).fit(vectors, list(urgent.values()))
    weights = {"axis": found.coef_[0], "intercept": found.intercept_}
    save_file({name: weight.astype(np.float32) for name, weight in weights.items()}, DANGER)


if __name__ == "__main__":
    rows = [Example("", plain(text), label) for text, label in examples(Path(sys.argv[1]))]
    fit(rows, TRIAGE_LABELS, TRIAGE)
    fit_danger(rows, base_encoder())
