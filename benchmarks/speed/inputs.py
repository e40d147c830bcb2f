"""Model-written quandaries that nothing was trained or tuned on, and indexes of any size."""

import itertools
import random
from dataclasses import replace
from pathlib import Path

import numpy as np

from bot.conversation.case import MAX_QUANDARY
from bot.models import Models
from index.build import SAMPLE
from index.corpora import Rule
from index.file import write_index
from index.principle import Source
from index.projection import unit
from index.vectors import blank_index, pack
from inference.session import Floats

LINES = (
    "Should I tell a bride that her caterer, who is my cousin, is close to going bust?",
    "Is it wrong to keep my allotment when I hardly use it and forty people are waiting?",
    "Should I leave the choir a month before its concert, to take a better paid shift?",
    "Do I have to invite my whole team to my birthday when I only like three of them?",
    "Should I tell my lodger that I plan to sell the house next year?",
    "Is it fair to give my old piano to one niece when both of them want it?",
)
FOLLOW_UP = "What if they find out from someone else first?"
_OPENING = (
    "I run a small bakery with my friend Noor, and we have shared the work for nine years. "
    "Last month a hotel asked me, and only me, to run its kitchen, for twice what I earn now."
)
_CLOSING = (
    "Noor has just borrowed money for a new oven, counting on me to stay. The hotel wants to know "
    "by Friday. Should I take the job, or stay with Noor for another year?"
)
_WHEN = (
    "In our first year",
    "One wet spring",
    "Last winter",
    "The summer of the floods",
    "Not long ago",
)
_WHO = (
    "our landlord",
    "the miller",
    "a regular",
    "my aunt",
    "the school",
    "our new hand",
    "a rival",
)
_WHAT = (
    "came by to ask how we were, and stayed to help us shut up the shop",
    "put in an order so big that we had to work all night to fill it",
    "told us that we ought to put our prices up, and we did not",
    "lent us a van for a week when ours would not start",
    "said that the rye loaf was the best in town, and we were glad",
)


def letter(words: int, seed: int = 0) -> str:
    """With its question at the end, after as much history as the length calls for."""
    history = [
        f"{when}, {who} {what}." for when, who, what in itertools.product(_WHEN, _WHO, _WHAT)
    ]
    random.Random(seed).shuffle(history)
    text = _OPENING
    for sentence in history:
        longer = f"{text} {sentence} {_CLOSING}"
        if len(longer.split()) > words or len(longer) > MAX_QUANDARY:
            break
        text += f" {sentence}"
    return f"{text} {_CLOSING}"


def near(real: Floats, picks: np.ndarray) -> Floats:
    """Each is a real rule, moved towards two others as a rewording might move it."""
    return unit(real[picks[0]] + 0.4 * (real[picks[1]] + real[picks[2]]))


def write_synthetic_index(models: Models, path: Path, size: int) -> None:
    """The rules in use, and then their texts again under vectors near their own."""
    index = models.ranker.index()
    rules, real = index.file.rules()[:size], index.codes.reconstruct_n(0, index.codes.ntotal)[:size]
    picks = np.random.default_rng(0).integers(len(real), size=(3, size - len(real)))
    codes = blank_index(real[:SAMPLE])
    codes.add(real)
    for start in range(0, picks.shape[1], SAMPLE):
        codes.add(near(real, picks[:, start : start + SAMPLE]))
    rules += [Rule(replace(rules[row].principle, source=Source.GENERATED)) for row in picks[0]]
    path.parent.mkdir(exist_ok=True)
    parts = pack(codes, index.projection, [rule.principle.text for rule in rules])
    write_index(path, rules, models.ranker.encoder.name, True, parts)
