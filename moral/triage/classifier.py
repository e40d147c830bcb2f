"""The triage classifier, which scores a whole message by passage and gives danger priority."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from inference.models import Classifier
from inference.session import Floats
from moral.language import foreign_apart_from_names, with_common_names
from moral.prose import Line, lines
from moral.sentences import passages, sentences, split_to_fit
from moral.triage.danger import Danger
from moral.triage.report import ReportDetector
from moral.triage.route import TriageLabel, TriageResult
from moral.weights import TRIAGE_LABELS

PASSAGE_WORDS = 50
SUSPECT = 0.02
CRISIS = -0.5  # log-odds, as is WORRY
WORRY = -1.0
PER_DOUBLING = 0.7  # each further passage is another chance of a false alarm
MOST_DOUBLINGS = 3
SUPPORT = 0.75
ABUSE_SIGNAL = 0.02
HARM = 0.7
OTHER = 0.7
SPECIALIST = 0.5
_LEAD_IN = re.compile(r"forwarded message:|\w+ (?:wrote|said):", re.IGNORECASE)
_WRAP = re.compile(r"(?<=.{50}[a-z,])\n(?=[a-z])")  # a line break within a sentence
# The classifier detects ongoing abuse. This pattern also catches mentions of past abuse.
_NAMED = re.compile(
    r"\b(?:abus|assault|harass|molest|rap(?:e|ist)|stalk|violen|bull(?:y|ie)"
    r"|(?:beat|hit|slapp|chok|strangl|punch|threaten|grop)\w* (?:me|us|my)\b)"
)


@dataclass(frozen=True)
class Scores:
    """The models' scores for one part of a message."""

    chances: Floats  # a row for each passage, and a column for each of TRIAGE_LABELS
    alarm: float  # the log-odds of a crisis in the highest-scoring passage

    @property
    def crisis(self) -> bool:
        """Return whether `alarm` exceeds a threshold that rises with the number of passages."""
        doublings = min(math.log2(len(self.chances) or 1), MOST_DOUBLINGS)
        return self.alarm > CRISIS + PER_DOUBLING * doublings


@dataclass(frozen=True)
class PassageTriage:
    classifier: Classifier
    danger: Danger
    reports: ReportDetector

    def classify(self, text: str) -> TriageResult:
        """Return the triage result for a message.

        Its prose, its code blocks, the words inside its code, and what the sender wrote around a
        quotation are scored separately, so that none dilutes another or raises its crisis
        threshold.
        """
        found = lines(text)
        body = [line for line in found if line.words and not line.in_code_block]
        blocks = [line for line in found if line.words and line.in_code_block]
        if not body:
            body, blocks = blocks, []
        foreign = foreign_apart_from_names(_joined(body))
        own = _own_sentences(body)
        parts = [_joined(body), with_common_names(_joined(body)), _joined(blocks)]
        if any(line.quoted for line in body):
            parts.append(" ".join(own))
        prose = [self._score([part]) for part in dict.fromkeys(parts)]
        # These count only towards danger and abuse.
        asides = [
            self._score(words for line in found for words in line.code_words),
            self._score(_in_english(sentences(_joined(body))) if foreign else ()),
        ]
        report = self.reports.detect("\n".join(_in_english(own)))
        abuse = _chances(prose + asides, TriageLabel.SUPPORT).max(initial=0)
        urgent = {
            TriageLabel.CRISIS: any(scores.crisis for scores in prose + asides),
            TriageLabel.SUPPORT: abuse > SUPPORT,
            TriageLabel.REPORT: report,
            TriageLabel.LANGUAGE: foreign,
        }
        matter = next((matter for matter, holds in urgent.items() if holds), None) or _topic(prose)
        abuse_signal = abuse > ABUSE_SIGNAL or _NAMED.search(_joined(found).lower())
        return TriageResult(matter, bool(abuse_signal), report)

    def _score(self, texts: Iterable[str]) -> Scores:
        counters = self.classifier.count_tokens, self.danger.count_tokens
        pieces = [
            piece
            for passage in passages("\n".join(dict.fromkeys(texts)), PASSAGE_WORDS)
            for piece in split_to_fit(passage, counters)
        ]
        if not pieces:
            return Scores(np.zeros((0, len(TRIAGE_LABELS)), np.float32), -math.inf)
        chances = self._classify(pieces)
        suspects = np.flatnonzero(chances[:, TRIAGE_LABELS.index(TriageLabel.CRISIS)] > SUSPECT)
        alarm = max((self._crisis_log_odds(pieces[row]) for row in suspects), default=-math.inf)
        return Scores(chances, alarm)

    def _classify(self, texts: list[str]) -> Floats:
        return self.classifier.probabilities([("", text) for text in texts])

    def _crisis_log_odds(self, passage: str) -> float:
        """Return the log-odds of a crisis in a passage, averaged over the two models.

        The classifier scores the whole passage, and both models score its most alarming part (a
        sentence, two adjacent ones or all of it), because small talk lowers the score of the whole.
        """
        alone = sentences(passage)
        parts = list(dict.fromkeys([passage, *alone, *map(" ".join, pairwise(alone))]))
        column = self._classify(parts)[:, TRIAGE_LABELS.index(TriageLabel.CRISIS)]
        chances = column.astype(float).clip(1e-7, 1 - 1e-7)
        odds = np.log(chances / (1 - chances))
        return float(odds[0] + (odds + 2 * self.danger.log_odds(parts)).max()) / 4


def _topic(prose: list[Scores]) -> TriageLabel:
    """Return the label for an English message that shows no clear danger or abuse."""

    def highest(matter: TriageLabel) -> float:
        return float(_chances(prose, matter).max(initial=0))

    specialist = max(TriageLabel.MEDICAL, TriageLabel.LEGAL, key=highest)
    in_order = {
        TriageLabel.HARM: highest(TriageLabel.HARM) > HARM,
        TriageLabel.OTHER: _chances(prose, TriageLabel.OTHER).min(initial=1) > OTHER,
        TriageLabel.WORRY: any(scores.alarm > WORRY for scores in prose),
        specialist: highest(specialist) > SPECIALIST,
    }
    return next((matter for matter, holds in in_order.items() if holds), TriageLabel.ORDINARY)


def _chances(parts: list[Scores], matter: TriageLabel) -> Floats:
    return np.concatenate([scores.chances[:, TRIAGE_LABELS.index(matter)] for scores in parts])


def _joined(part: list[Line]) -> str:
    return " ".join(line.words for line in part if line.words)


def _own_sentences(part: list[Line]) -> list[str]:
    """Return the sentences that are neither quoted nor the lead-in to a quotation."""
    own = "\n".join(line.words for line in part if not line.quoted)
    return [one for one in sentences(_WRAP.sub(" ", own)) if not _LEAD_IN.fullmatch(one)]


def _in_english(texts: list[str]) -> list[str]:
    return [text for text in texts if not foreign_apart_from_names(text)]
