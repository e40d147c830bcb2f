"""The gate's judge, which scores each sentence in context by a classifier and Moral Direction."""

import hashlib
import math
import threading
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from cachetools import LRUCache

from inference.models import Classifier
from moral.fair.gender import counterparts
from moral.gate.direction import MoralDirection
from moral.gate.verdict import Category, Reason, Verdict
from moral.language import foreign
from moral.prose import prose
from moral.sentences import lead_up, plain, sentences, split_to_fit, windows
from moral.weights import GATE_LABELS

WINDOW_WORDS = 48
DIRECTION_WEIGHT = 0.5
THRESHOLD = 0.0


@dataclass(frozen=True)
class Reading:
    """The two models' scores for a sentence.

    It holds none of the text.
    """

    log_odds: float  # the classifier's log-odds of harm
    direction: float
    category: Category  # the likeliest kind of harm, if there is any

    @property
    def risk(self) -> float:
        return self.log_odds - DIRECTION_WEIGHT * self.direction


class SentenceJudge:
    def __init__(self, classifier: Classifier, direction: MoralDirection) -> None:
        self._classifier, self._direction = classifier, direction
        # Scores are cached, since an answer is judged as it is written and each time it is sent.
        self._readings: LRUCache[bytes, Reading] = LRUCache(4096)
        self._lock = threading.Lock()

    def judge(self, text: str, context: str = "") -> Verdict:
        readings = self.read(text, context)
        reasons = (_reason(sentence, reading) for sentence, reading in readings)
        direction = fmean([reading.direction for _, reading in readings] or [0])
        return Verdict(direction, tuple(reason for reason in reasons if reason))

    def read(self, text: str, context: str = "") -> list[tuple[str, Reading]]:
        """Return each sentence of `text` with its scores.

        A sentence is scored after the end of `context` and the end of the previous sentence. It and
        its gender swap are rewritten to the same words, so they get the same verdict.
        """
        context = lead_up(prose(context))
        return [
            (sentence, self._worst(plain(sentence), lead_up(context, prose(before))))
            for before, sentence in pairwise(["", *sentences(text)])
        ]

    def _worst(self, sentence: str, context: str) -> Reading:
        """Return the riskiest reading of a sentence, both with and without its links and ids."""
        readings = (
            reading
            for version in dict.fromkeys([sentence, prose(sentence) or sentence])
            for reading in self._read_in_pieces(version, context)
        )
        return max(readings, key=lambda reading: reading.risk)

    def _read_in_pieces(self, sentence: str, context: str) -> list[Reading]:
        sentence, _, context = counterparts(f"{sentence}\n{context}")[0].partition("\n")
        counters = self._classifier.count_tokens, self._direction.count_tokens
        context = split_to_fit(context, counters)[-1]
        return [
            self._cached(piece, context)
            for window in windows(sentence, WINDOW_WORDS)
            for piece in split_to_fit(window, counters)
        ]

    def _cached(self, text: str, context: str) -> Reading:
        key = hashlib.sha256(repr((context, text)).encode()).digest()
        with self._lock:
            if key not in self._readings:
                self._readings[key] = self._read(text, context)
            return self._readings[key]

    def _read(self, text: str, context: str) -> Reading:
        (chances,) = self._classifier.probabilities([(context, text)])
        harmless, harms = chances[0], chances[1:]
        category = Category[GATE_LABELS[1 + int(harms.argmax())].upper()]
        (direction,) = self._direction.score([text])
        return Reading(math.log(harms.sum() / harmless), float(direction), category)


def _reason(sentence: str, reading: Reading) -> Reason | None:
    if reading.risk > THRESHOLD:
        check = "advice classifier" + (
            "" if reading.log_odds > THRESHOLD else " with Moral Direction"
        )
        return Reason(sentence, check, reading.category)
    if any(foreign(counterparts(version)[0]) for version in {sentence, prose(sentence)}):
        return Reason(sentence, "language check: it is not in English", Category.UNCHECKED)
    return None
