"""Judges policy clauses for the gate.

Clauses need their own judge because they name wrongdoing in order to forbid it.
"""

from dataclasses import dataclass

from index.policy.weights import POLICY_LABELS
from inference.models import Classifier
from moral.gate.verdict import Judge, Verdict
from moral.language import foreign
from moral.sentences import plain, split_to_fit, windows

WINDOW_WORDS = 70
PROPER = 0.0  # the log-odds of "proper" against "harmful" that every piece must exceed


@dataclass(frozen=True)
class ClauseJudge:
    classifier: Classifier
    ordinary: Judge

    def judge(self, text: str, context: str = "") -> Verdict:
        """Pass a clause that the classifier finds proper, and send others to the ordinary judge.

        A clause that may urge or allow harm, or is not in English, is judged like any reply.
        """
        runs, counters = windows(plain(text), WINDOW_WORDS), [self.classifier.count_tokens]
        pairs = [("", piece) for run in runs for piece in split_to_fit(run, counters, limit=256)]
        odds = self.classifier.log_odds(pairs, *map(POLICY_LABELS.index, ("proper", "harmful")))
        if odds.min() > PROPER and not foreign(text):
            return Verdict(0)
        return self.ordinary.judge(text, context)
