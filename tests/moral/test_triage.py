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
    assert PassageTriage(NamedLabel()).sort(text) is matter
