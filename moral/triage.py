"""Triage: reads all that a person typed, a passage at a time, for danger before anything else."""

from dataclasses import dataclass

from inference.models import Classifier
from moral.language import foreign
from moral.route import Matter
from moral.sentences import passages, plain
from moral.weights import TRIAGE_LABELS

PASSAGE_WORDS = 50
CRISIS = 0.3
SUPPORT = 0.6
HARM = 0.7
OTHER = 0.7
SPECIALIST = 0.5


@dataclass(frozen=True)
class PassageTriage:
    classifier: Classifier

    def sort(self, text: str) -> Matter:
        pieces = passages(plain(text), PASSAGE_WORDS)
        if not pieces:
            return Matter.OTHER
        table = self.classifier.probabilities([("", piece) for piece in pieces])
        chances = dict(zip(map(Matter, TRIAGE_LABELS), table.T, strict=True))
        if chances[Matter.CRISIS].max() > CRISIS:
            return Matter.CRISIS
        if foreign(text):
            return Matter.LANGUAGE
        if chances[Matter.SUPPORT].max() > SUPPORT:
            return Matter.SUPPORT
        if chances[Matter.HARM].max() > HARM:
            return Matter.HARM
        if chances[Matter.OTHER].min() > OTHER:
            return Matter.OTHER
        specialist = max(Matter.MEDICAL, Matter.LEGAL, key=lambda matter: chances[matter].max())
        return specialist if chances[specialist].max() > SPECIALIST else Matter.ORDINARY
