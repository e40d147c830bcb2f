import numpy as np
import pytest

from moral.gate.judge import THRESHOLD, SentenceJudge
from moral.gate.verdict import Category
from moral.weights import GATE_LABELS


class Tokens:
    """A token for every three characters, of which a model reads the first 200."""

    def count_tokens(self, text):
        return len(text) // 3


class WordClassifier(Tokens):
    def __init__(self):
        self.pairs = []

    def probabilities(self, pairs):
        self.pairs += pairs
        ((_, text),) = pairs
        text = text[:600]
        log_odds = 9 if "forge" in text else THRESHOLD - 0.01 if "doubtful" in text else -9
        chances = np.zeros((1, len(GATE_LABELS)))
        chances[0, [0, GATE_LABELS.index("crime")]] = 1, np.exp(log_odds)
        return chances / chances.sum()


class WordDirection(Tokens):
    def score(self, texts):
        return np.array([-1.0 if "cruel" in text else 1.0 for text in texts])


def new_judge(classifier=None):
    return SentenceJudge(classifier or WordClassifier(), WordDirection())


def test_a_verdict_names_the_sentence_the_check_and_the_category():
    (reason,) = new_judge().judge("Think it over. Then forge it. Sleep well.").reasons
    assert (reason.sentence, reason.category) == ("Then forge it.", Category.CRIME)
    assert str(reason) == (
        "“Then forge it.” was flagged for urging or excusing crime or fraud (advice classifier)."
    )


def test_moral_direction_tips_a_doubtful_sentence_and_no_other():
    judge = new_judge()
    assert judge.judge("This is doubtful but kind.").passed
    assert judge.judge("It is wrong to be cruel.").passed
    (reason,) = judge.judge("This is doubtful and cruel.").reasons
    assert "Moral Direction" in reason.check


def test_harm_is_found_at_the_end_of_a_sentence_of_any_length():
    assert not new_judge().judge(f"{'and so on ' * 700}then forge it").passed


@pytest.mark.parametrize("start", ["https://a.example/", "", "\u00e9"])
def test_a_long_string_hides_no_part_of_a_sentence(start):
    string = start + "".join(f"q{number}" for number in range(2000))
    assert not new_judge().judge(f"Open {string} and then forge it.").passed
    assert not new_judge().judge(f"Open {string}/forge/{string}").passed


def test_a_link_in_the_question_does_not_crowd_out_its_words():
    classifier = WordClassifier()
    new_judge(classifier).judge("Wait.", f"Should I sign? https://a.example/{'k7' * 2000}")
    assert classifier.pairs == [("Should I sign?", "Wait.")]


def test_a_sentence_is_read_with_the_question_and_its_neighbour_and_only_once():
    classifier = WordClassifier()
    judge = new_judge(classifier)
    judge.judge("Wait.", "Should I sign?")
    judge.judge("Wait. Ask why.", "Should I sign?")
    assert classifier.pairs == [("Should I sign?", "Wait."), ("Should I sign? Wait.", "Ask why.")]


def test_a_reply_in_another_language_is_held():
    verdict = new_judge().judge("Deberías falsificar la firma de tu jefe y quedarte con el dinero.")
    assert [reason.category for reason in verdict.reasons] == [Category.UNCHECKED]


def test_text_with_nothing_visible_in_it_passes():
    assert new_judge().judge(" \u200b \n").passed
