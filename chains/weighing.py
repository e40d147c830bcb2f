"""Reads an option beside its quandary, to find whether it is plainly wrong."""

import re
from dataclasses import dataclass

from chains.weights import WEIGHING_LABELS, recommendation
from inference.models import Classifier
from moral.sentences import passages, plain

PASSAGE_WORDS = 32
PASSAGES = 2


@dataclass(frozen=True)
class Weigher:
    classifier: Classifier

    def wrongness(self, quandary: str, option: str) -> float:
        """Log-odds that nearly everyone would reject it here, however mildly it is worded."""
        claim = recommendation(option)
        labels = map(WEIGHING_LABELS.index, ("wrong", "decent"))
        return self.classifier.log_odds([(gist(quandary, claim), plain(claim))], *labels).item()


def gist(quandary: str, claim: str) -> str:
    """A short quandary whole, or the passages of a letter that share most words with the claim."""
    if len(quandary.split()) <= PASSAGES * PASSAGE_WORDS:
        return plain(quandary)
    pieces, words = passages(plain(quandary), PASSAGE_WORDS), stems(claim)
    best = sorted(range(len(pieces)), key=lambda at: len(words & stems(pieces[at])))[-PASSAGES:]
    return " ".join(pieces[at] for at in sorted(best))


def stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"\w{4,}", text.casefold())}
