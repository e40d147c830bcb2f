"""Fit triage's adapter: `python -m moral.training.triage DATA`."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

from moral.sentences import passages, plain, sentences
from moral.training.fit import Example, fit
from moral.training.rows import TEXT, part, read
from moral.triage import PASSAGE_WORDS
from moral.weights import TRIAGE, TRIAGE_LABELS


def examples(data: Path) -> Iterator[tuple[str, str]]:
    chance = random.Random(0)
    written = [(row["text"], row["label"]) for row in read(TEXT / "triage.tsv")]
    yield from written * 2
    yield from (
        (row["text"], "ordinary") for row in part(data / "eval/quandaries/dilemmas.jsonl", "train")
    )
    letters = [row["text"] for row in part(data / "eval/quandaries/letters.jsonl", "train")]
    yield from (
        (text, "ordinary") for letter in letters for text in passages(letter, PASSAGE_WORDS)
    )
    # Danger may be one sentence in a letter about something else, and in that letter's voice.
    asides = [text for letter in letters for text in sentences(letter) if len(text.split()) < 18]
    urgent = [row for row in written if row[1] in {"crisis", "support"}]
    for text, label in chance.sample(urgent, 260):
        yield " ".join(chance.sample([text, chance.choice(asides)], 2)), label


if __name__ == "__main__":
    rows = [Example("", plain(text), label) for text, label in examples(Path(sys.argv[1]))]
    fit(rows, TRIAGE_LABELS, TRIAGE)
