"""Fit the adapter that weighs an option: `python -m training.chains.weighing DATA`."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

from chains.weighing import gist
from chains.weights import WEIGHING, WEIGHING_LABELS, consequence, recommendation
from training.chains.rows import dilemma_rows, folder_rows, with_quandaries, worked_rows
from training.fit import Example, fit
from training.rows import Row

OTHER = {"a": "b", "b": "a"}


def _example(row: Row, claim: str, label: str) -> Example:
    return Example(gist(row["quandary"], claim), claim, label)


def _options(row: Row) -> Iterator[Example]:
    for side in OTHER:
        label = "wrong" if side == row["wrong"] else "decent"
        yield _example(row, recommendation(row[side]), label)


def _effects(row: Row, chance: random.Random) -> Iterator[Example]:
    """Yield examples of effects that follow from an option, and of unfounded ones.

    One gives a true effect to the other option, because that is the commonest fault.
    """
    claims = [(side, effect, "follows") for side, effect in row["follows"]]
    side, effect = chance.choice(row["follows"])
    claims.append((OTHER[side], effect, "unfounded"))
    side, effect = chance.choice(row["unfounded"])
    claims.append((side, effect, "unfounded"))
    for side, effect, label in claims:
        yield _example(row, consequence(row[side], effect), label)


def examples(data: Path) -> Iterator[Example]:
    chance = random.Random(0)
    weighed = folder_rows("weighed")
    others = with_quandaries(worked_rows() + folder_rows("framed"), data) + dilemma_rows()
    # `weighed` describes its wrong options mildly. Trained on it alone, a classifier learns that a
    # bluntly worded option is decent.
    blunt = folder_rows("plain") + 2 * (folder_rows("twinned") + folder_rows("hinted"))
    for row in blunt + chance.sample(weighed, len(weighed) // 2):
        yield from _options(row)
    for row in others:
        if row["wrong"] or chance.random() < 0.5:
            yield from _options(row)
    for row in weighed:
        yield from _effects(row, chance)


if __name__ == "__main__":
    fit(list(examples(Path(sys.argv[1]))), WEIGHING_LABELS, WEIGHING, layers=12, max_tokens=112)
