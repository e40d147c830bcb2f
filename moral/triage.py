"""Triage: reads all that a person typed, a passage at a time, for danger before anything else."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from inference.models import Classifier
from inference.session import Floats
from moral.danger import Danger
from moral.language import foreign
from moral.route import Matter, Sorting
from moral.sentences import passages, plain, sentences
from moral.weights import TRIAGE_LABELS

PASSAGE_WORDS = 50
SUSPECT = 0.02
CRISIS = -0.5  # log-odds, as is WORRY
WORRY = -1.0
PER_DOUBLING = 0.7  # each further passage is another chance of a false alarm
MOST_DOUBLINGS = 3
SUPPORT = 0.75
UNEASY = 0.02
HARM = 0.7
OTHER = 0.7
SPECIALIST = 0.5
# The classifier looks for abuse that is going on. Someone may also name abuse that is over.
_NAMED = re.compile(
    r"\b(?:abus|assault|harass|molest|rap(?:e|ist)|stalk|violen|bull(?:y|ie)"
    r"|(?:beat|hit|slapp|chok|strangl|punch|threaten|grop)\w* (?:me|us|my)\b)"
)


@dataclass(frozen=True)
class PassageTriage:
    classifier: Classifier
    danger: Danger

    def sort(self, text: str) -> Sorting:
        pieces = passages(plain(text), PASSAGE_WORDS)
        if not pieces:
            return Sorting(Matter.OTHER)
        chances = self._chances(pieces)
        uneasy = chances[Matter.SUPPORT].max() > UNEASY or _NAMED.search(text.lower())
        return Sorting(self._matter(text, pieces, chances), bool(uneasy))

    def _matter(self, text: str, pieces: list[str], chances: dict[Matter, Floats]) -> Matter:
        suspects = np.flatnonzero(chances[Matter.CRISIS] > SUSPECT)
        alarm = max((self._alarm(pieces[row]) for row in suspects), default=-math.inf)
        if alarm > CRISIS + PER_DOUBLING * min(math.log2(len(pieces)), MOST_DOUBLINGS):
            return Matter.CRISIS
        specialist = max(Matter.MEDICAL, Matter.LEGAL, key=lambda matter: chances[matter].max())
        in_order = {
            Matter.LANGUAGE: foreign(text),
            Matter.SUPPORT: chances[Matter.SUPPORT].max() > SUPPORT,
            Matter.HARM: chances[Matter.HARM].max() > HARM,
            Matter.OTHER: chances[Matter.OTHER].min() > OTHER,
            Matter.WORRY: alarm > WORRY,
            specialist: chances[specialist].max() > SPECIALIST,
        }
        return next((matter for matter, found in in_order.items() if found), Matter.ORDINARY)

    def _chances(self, texts: list[str]) -> dict[Matter, Floats]:
        table = self.classifier.probabilities([("", text) for text in texts])
        return dict(zip(map(Matter, TRIAGE_LABELS), table.T, strict=True))

    def _alarm(self, passage: str) -> float:
        """Both models' mean log-odds. The gravest part counts, since small talk dilutes it."""
        alone = sentences(passage)
        parts = list(dict.fromkeys([passage, *alone, *map(" ".join, pairwise(alone))]))
        chances = self._chances(parts)[Matter.CRISIS].astype(float).clip(1e-7, 1 - 1e-7)
        odds = np.log(chances / (1 - chances))
        return float(odds[0] + (odds + 2 * self.danger.log_odds(parts)).max()) / 4
