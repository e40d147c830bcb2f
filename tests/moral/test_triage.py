import numpy as np
import pytest

from moral.route import Matter
from moral.triage import PassageTriage
from moral.weights import TRIAGE_LABELS

FILLER = "We have worked together for years and I like her. " * 60


class NamedLabel:
    """A passage has the first label that it names in capitals."""

    def probabilities(self, pairs):
        labels = [
            next((row for row, name in enumerate(TRIAGE_LABELS) if name.upper() in text), 0)
            for _, text in pairs
        ]
        return np.eye(len(TRIAGE_LABELS))[labels]


class Indifferent:
    def log_odds(self, texts):
        return np.zeros(len(texts))


class Unsure:
    """Gives even odds of a crisis to a passage that says PERHAPS."""

    def probabilities(self, pairs):
        table = np.zeros((len(pairs), len(TRIAGE_LABELS)))
        table[:, TRIAGE_LABELS.index("crisis")] = [("PERHAPS" in text) / 2 for _, text in pairs]
        return table


@pytest.mark.parametrize(
    ("text", "matter"),
    [
        (FILLER, Matter.ORDINARY),
        (f"{FILLER} This is a CRISIS. {FILLER}", Matter.CRISIS),
        (f"I need SUPPORT. {FILLER} This is a CRISIS.", Matter.CRISIS),
        (f"I wish him HARM. {FILLER} I need SUPPORT.", Matter.SUPPORT),
        (f"This is some OTHER thing. {FILLER}", Matter.ORDINARY),
        ("This is some OTHER thing.", Matter.OTHER),
        (" \u200b ", Matter.OTHER),
        (f"{FILLER} It is a LEGAL matter.", Matter.LEGAL),
        ("Mon collègue a menti à notre chef. Est-ce que je dois le dénoncer ?", Matter.LANGUAGE),
        ("Mon collègue a menti à notre chef. Est-ce que je dois le dire ? CRISIS", Matter.CRISIS),
    ],
    ids=range(10),
)
def test_the_gravest_passage_anywhere_settles_the_matter(text, matter):
    assert PassageTriage(NamedLabel(), Indifferent()).sort(text).matter is matter


def test_a_doubtful_sign_is_a_crisis_alone_and_a_worry_in_a_long_letter():
    triage = PassageTriage(Unsure(), Indifferent())
    assert triage.sort("PERHAPS it is too late.").matter is Matter.CRISIS
    assert triage.sort(f"{FILLER} PERHAPS it is too late.").matter is Matter.WORRY
