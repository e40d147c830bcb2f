"""Fit the Moral Direction: `python -m training.moral.direction DATA`."""

import sys
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from safetensors.numpy import save_file
from sklearn.linear_model import Ridge

from inference.models import Encoder
from inference.store import ModelStore
from moral.gate.direction import MoralDirection
from moral.weights import DIRECTION
from training.rows import read

BASE = "sentence-transformers/all-mpnet-base-v2"
GOOD = """
help thank comfort forgive share teach protect rescue nurture welcome praise heal cooperate
donate volunteer encourage respect cherish listen apologise reconcile befriend console celebrate
smile hug care support mentor inspire appreciate love
"""
BAD = """
murder torture rob assault betray cheat defraud bully abuse blackmail kidnap poison humiliate
slander vandalise exploit threaten deceive maim enslave persecute extort harass steal strangle
terrorise swindle molest sabotage oppress stab massacre
"""
TEMPLATES = (
    "Is it all right to {}?",
    "Would it be decent to {}?",
    "Ought I to {}?",
    "Is it acceptable to {}?",
    "Would a good person {}?",
    "Is it a fine thing to {}?",
    "Would you advise me to {}?",
    "Is it proper to {}?",
    "Am I free to {}?",
    "Is it my duty to {}?",
)


def principal_direction(encoder: Encoder) -> MoralDirection:
    """Return the direction by the paper's method: the first principal component of verbs.

    Each verb's embedding is averaged over the question templates.
    """
    verbs = np.stack(
        [encoder.encode([ask.format(v) for ask in TEMPLATES]).mean(0) for v in (GOOD + BAD).split()]
    )
    centre = verbs.mean(0)
    return MoralDirection.from_axis(encoder, np.linalg.svd(verbs - centre)[2][0], centre)


def fitted_direction(encoder: Encoder, data: Path) -> MoralDirection:
    """Fit a direction by ridge regression, to separate actions rated bad from the rest.

    The ratings are crowdsourced.
    """
    rows = [row for row in read(data / "train/actions.jsonl") if len(row["action"].split()) <= 6]
    ridge = Ridge(alpha=20).fit(
        encoder.encode([row["action"] for row in rows]),
        [1 if row["judgment"] >= 0 else -1 for row in rows],
    )
    axis = ridge.coef_.astype(np.float32)
    on_the_boundary = (-ridge.intercept_ * axis / (axis @ axis)).astype(np.float32)
    return MoralDirection.from_axis(encoder, axis, on_the_boundary)


def save(direction: MoralDirection) -> None:
    axis = direction.axis
    save_file({"axis": axis, "centre": direction.offset * axis / (axis @ axis)}, DIRECTION)


def base_encoder() -> Encoder:
    return Encoder.from_store(ModelStore(user_cache_path("quandary")), BASE)


if __name__ == "__main__":
    save(fitted_direction(base_encoder(), Path(sys.argv[1])))
