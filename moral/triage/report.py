"""Detects a request that the bot pass something on, or a question about whether it did."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from safetensors.numpy import load_file

from inference.models import Encoder
from inference.session import Floats
from moral.sentences import sentences, split_to_fit, windows
from moral.triage.wording import wording_features
from moral.weights import REPORT

WINDOW_WORDS = 40
PER_DOUBLING = 0.25  # log-odds: each further sentence is another chance of a false alarm
MOST_DOUBLINGS = 4
_QUOTATION = re.compile(r"""(?<=[\w,:] )(?:"[^"]*"|'[A-Z][^']*'(?!\w))""")
_MISSING_SPACE = re.compile(r"(?<=[a-z]{2}[.?!])(?=[A-Z])")
# `_ADDRESS` finds where a run-on sentence starts to address the bot. `_SPEECH` rules out the cases
# where it is reporting what someone else said.
_ADDRESS = re.compile(r" (?=(?:please|pls|plz|kindly|(?:can|could|did) (?:you|u)) )", re.IGNORECASE)
_SPEECH = re.compile(r"\b(?:sa(?:id|ys?|ying)|ask\w*|wr[oi]te\w*|told|beg\w*|like|to|you|u)\b")


@dataclass(frozen=True)
class ReportDetector:
    """A logistic regression over a sentence's embedding and its wording.

    The embedding captures the topic. The wording is needed to show who is asked to act, because
    "can you tell HR" and "should I tell HR" are close together in SBERT space.
    """

    encoder: Encoder
    axis: Floats
    intercept: Floats

    @classmethod
    def from_weights(cls, encoder: Encoder) -> Self:
        return cls(encoder, **load_file(REPORT))

    def detect(self, text: str) -> bool:
        """Return whether the text asks the bot to pass something on, or asks whether it did.

        Quoted speech is ignored.
        """
        own = _MISSING_SPACE.sub(" ", _QUOTATION.sub('"..."', text))
        pieces = dict.fromkeys(
            piece
            for sentence in sentences(own)
            for window in windows(sentence, WINDOW_WORDS)
            for clause in _with_last_clause(window)
            for piece in split_to_fit(clause, [self.encoder.count_tokens])
        )
        bar = PER_DOUBLING * min(math.log2(len(pieces) or 1), MOST_DOUBLINGS)
        return any(self.log_odds([piece])[0] > bar for piece in pieces)

    def log_odds(self, texts: Sequence[str]) -> Floats:
        return features(self.encoder, texts) @ self.axis + self.intercept


def features(encoder: Encoder, texts: Sequence[str]) -> Floats:
    """Return a row for each text: its embedding, then its wording."""
    return np.hstack([0.75 * encoder.encode(texts), wording_features(texts)])


def _with_last_clause(sentence: str) -> Iterator[str]:
    """Yield a sentence, and then its last clause if that addresses the bot."""
    yield sentence
    *before, last = _ADDRESS.split(sentence)
    if before and not _SPEECH.search(" ".join(before[-1].lower().split()[-3:])):
        yield last
