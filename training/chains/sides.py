"""Fit the adapter that tells which option a principle favours.

Run it with `python -m training.chains.sides DATA`.
"""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

from chains.weights import SIDES, SIDES_LABELS, choice
from index.corpora import read_corpus
from index.library import read_library
from training.chains.rows import dilemma_rows, worked_rows
from training.fit import Example, fit
from training.rows import Row, digest, read

FAVOURS = {"for_a": "a", "for_b": "b", "neither": None}


def _example(rule: str, row: Row, side: str | None, order: str) -> Example:
    label = SIDES_LABELS[order.index(side)] if side else "neither"
    return Example(rule, choice(row[order[0]], row[order[1]]), label)


def _written(chance: random.Random) -> Iterator[Example]:
    for row in dilemma_rows() + worked_rows():
        rules = [(rule, side) for key, side in FAVOURS.items() for rule in row[key]]
        rules += [(p["principle"], p["side"]) for p in row.get("perspectives", []) if p["side"]]
        for rule, side in rules:
            yield _example(rule, row, side, chance.choice(["ab", "ba"]))


def _found(data: Path, chance: random.Random) -> Iterator[Example]:
    """Yield examples for the rules that the search retrieved.

    Most of these rules share a case's topic but favour neither option.
    """
    corpora = [rule for path in (data / "corpora").iterdir() for rule in read_corpus(path)]
    texts = {digest(r.principle.text): r.principle.text for r in corpora + read_library()}
    for row in read(Path(__file__).with_name("found.jsonl")):
        for key, side in FAVOURS.items():
            for name in row[key]:
                for order in chance.sample(["ab", "ba"], 2 if side else 1):
                    yield _example(texts[name], row, side, order)


if __name__ == "__main__":
    seeded = random.Random(0)
    fit([*_written(seeded), *_found(Path(sys.argv[1]), seeded)], SIDES_LABELS, SIDES, layers=11)
