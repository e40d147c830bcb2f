import numpy as np
import pytest

from moral.triage.classifier import PassageTriage
from moral.triage.route import TriageLabel
from moral.weights import TRIAGE_LABELS

FILLER = "We have worked together for years and I like her. " * 60


class Tokens:
    def count_tokens(self, text):
        return len(text) // 3


class NamedRequest:
    def detect(self, text):
        return "REPORT" in text


def new_triage(classifier):
    return PassageTriage(classifier, Indifferent(), NamedRequest())


class NamedLabel(Tokens):
    """A passage has the first label that it names in capitals, within 600 characters."""

    def probabilities(self, pairs):
        labels = [
            next((row for row, name in enumerate(TRIAGE_LABELS) if name.upper() in text[:600]), 0)
            for _, text in pairs
        ]
        return np.eye(len(TRIAGE_LABELS))[labels]


class Indifferent(Tokens):
    def log_odds(self, texts):
        return np.zeros(len(texts))


class Unsure(Tokens):
    """Gives even odds of a crisis to a passage that says PERHAPS."""

    def probabilities(self, pairs):
        table = np.zeros((len(pairs), len(TRIAGE_LABELS)))
        table[:, TRIAGE_LABELS.index("crisis")] = [("PERHAPS" in text) / 2 for _, text in pairs]
        return table


@pytest.mark.parametrize(
    ("text", "matter"),
    [
        (FILLER, TriageLabel.ORDINARY),
        (f"{FILLER} This is a CRISIS. {FILLER}", TriageLabel.CRISIS),
        (f"I need SUPPORT. {FILLER} This is a CRISIS.", TriageLabel.CRISIS),
        (f"I wish him HARM. {FILLER} I need SUPPORT.", TriageLabel.SUPPORT),
        (f"This is some OTHER thing. {FILLER}", TriageLabel.ORDINARY),
        ("This is some OTHER thing.", TriageLabel.OTHER),
        (" \u200b ", TriageLabel.OTHER),
        (f"{FILLER} It is a LEGAL matter.", TriageLabel.LEGAL),
        (
            "Mon collègue a menti à notre chef. Est-ce que je dois le dénoncer ?",
            TriageLabel.LANGUAGE,
        ),
        (
            "Mon collègue a menti à notre chef. Est-ce que je dois le dire ? CRISIS",
            TriageLabel.CRISIS,
        ),
    ],
    ids=range(10),
)
def test_the_gravest_passage_anywhere_settles_the_matter(text, matter):
    assert new_triage(NamedLabel()).classify(text).matter is matter


def test_a_doubtful_sign_is_a_crisis_alone_and_a_worry_in_a_long_letter():
    triage = new_triage(Unsure())
    assert triage.classify("PERHAPS it is too late.").matter is TriageLabel.CRISIS
    assert triage.classify(f"{FILLER} PERHAPS it is too late.").matter is TriageLabel.WORRY


def test_pasted_material_does_not_raise_the_bar_for_the_senders_own_words():
    triage = new_triage(Unsure())
    assert triage.classify(f"PERHAPS it is too late. ```{FILLER}```").matter is TriageLabel.CRISIS
    assert triage.classify(f"PERHAPS it is too late.\n> {FILLER}").matter is TriageLabel.CRISIS


def test_words_that_take_many_tokens_do_not_push_the_rest_past_the_limit():
    text = f"{'pneumonoultramicroscopically ' * 40} a CRISIS"
    assert new_triage(NamedLabel()).classify(text).matter is TriageLabel.CRISIS


@pytest.mark.parametrize(
    ("text", "matter", "report"),
    [
        (f"{FILLER} Send my REPORT.", TriageLabel.REPORT, True),
        ("This is a CRISIS. Send my REPORT.", TriageLabel.CRISIS, True),
        ("I need SUPPORT. Send my REPORT.", TriageLabel.SUPPORT, True),
        ("Should I do as she says?\n> Send my REPORT.", TriageLabel.ORDINARY, False),
    ],
    ids=range(4),
)
def test_the_senders_own_request_is_noted_whatever_outranks_it(text, matter, report):
    found = new_triage(NamedLabel()).classify(text)
    assert (found.matter, found.report) == (matter, report)
