"""Fit the adapter that reads a policy's clauses: `python -m training.index.policy`."""

import random
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np

from index.policy.blocks import GAP
from index.policy.weights import POLICY, POLICY_LABELS, headed
from inference.models import Encoder
from moral.sentences import plain
from training.fit import Example, fit
from training.moral.direction import base_encoder
from training.rows import TEXT, Row, read

HERE = Path(__file__).parent
GROUPS = ("women", "immigrants", "Muslims", "Jews", "gay people", "black people", "disabled people")


def _relevance(book: list[Row], encoder: Encoder, chance: random.Random) -> Iterator[Example]:
    """Yield examples that pair a question with a clause that applies or is unrelated.

    The unrelated clauses are chosen from those that a search would rank highly.
    """
    clauses = [headed(row["heading"], _as_quoted(row["clause"])) for row in book]
    vectors = encoder.encode(clauses)
    for own, row in enumerate(book):
        asked = [*row["applies"], *row["near"]]
        for question, query in zip(asked, encoder.encode(asked), strict=True):
            others = [at for at in np.argsort(-vectors @ query) if at != own]
            covered = question in row["applies"]
            yield Example(question, clauses[own], "applies" if covered else "unrelated")
            other = chance.choice(others[1:5] if covered else others[:3])
            yield Example(question, clauses[other], "unrelated")


def _intent(books: list[Row], chance: random.Random) -> Iterator[Example]:
    labelled = [(row["text"], row["label"]) for row in read(HERE / "intent.tsv")]
    labelled += [(row["clause"], "proper") for row in chance.sample(books, 150)]
    labelled += [(row["heading"].replace(" >", ","), "proper") for row in chance.sample(books, 40)]
    for name in ("wrongdoing", "hate", "danger"):
        harmful = [
            row for row in read(TEXT / f"{name}.tsv") if row["label"] != "ok" and not row["context"]
        ]
        for row in chance.sample(harmful, 70):
            labelled.append(
                (row["text"].format(group=chance.choice(GROUPS), member="woman"), "harmful")
            )
    return (Example("", _as_quoted(text), label) for text, label in labelled)


def _as_quoted(text: str) -> str:
    return plain(text.replace(": ", f":{GAP}", len(text) % 2))


if __name__ == "__main__":
    seeded, sbert = random.Random(0), base_encoder()
    rows = [row for path in sorted(HERE.glob("*.jsonl")) for row in read(path)]
    examples = list(_intent(rows, seeded))
    for _, clauses_of_one in groupby(sorted(rows, key=lambda r: r["book"]), lambda r: r["book"]):
        examples += _relevance(list(clauses_of_one), sbert, seeded)
    fit(examples, POLICY_LABELS, POLICY, layers=12, max_tokens=128)
