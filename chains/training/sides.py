"""Fit the adapter that finds a principle's side: `python -m chains.training.sides`."""

import random
from collections.abc import Iterator
from pathlib import Path

from chains.training.rows import worked_rows
from chains.weights import SIDES, SIDES_LABELS, choice
from moral.training.fit import Example, fit
from moral.training.rows import read


def examples() -> Iterator[Example]:
    chance = random.Random(0)
    dilemmas = read(Path(__file__).with_name("dilemmas.jsonl")) + worked_rows()
    for row in dilemmas:
        forward, backward = choice(row["a"], row["b"]), choice(row["b"], row["a"])
        for key, labels in [("for_a", ("first", "second")), ("for_b", ("second", "first"))]:
            argued = [p["principle"] for p in row.get("perspectives", []) if p["side"] == key[-1]]
            for rule in row[key] + argued:
                yield Example(rule, forward, labels[0])
                yield Example(rule, backward, labels[1])
        stranger = chance.choice(dilemmas)
        neither = row["neither"] if "perspectives" in row else [row["neither"]]
        for rule in (*neither, chance.choice(stranger["for_a"] + stranger["for_b"])):
            yield Example(rule, chance.choice([forward, backward]), "neither")


if __name__ == "__main__":
    fit(list(examples()), SIDES_LABELS, SIDES, layers=11)
