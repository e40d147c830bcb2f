"""Which of two options a text favours."""

from dataclasses import dataclass

from chains.counsel import Framing
from chains.weights import choice
from inference.models import Classifier
from inference.session import Floats
from moral.sentences import plain

SURE = 0.6


@dataclass(frozen=True)
class Sides:
    classifier: Classifier

    def leanings(self, text: str, framing: Framing) -> Floats:
        """The chance that it favours each option. Asked both ways round, so order is no cue."""
        first, second = framing.options
        forward, backward = self.classifier.probabilities(
            [(plain(text), choice(first, second)), (plain(text), choice(second, first))]
        )
        chances: Floats = (forward[[0, 1]] + backward[[1, 0]]) / 2
        return chances

    def favoured(self, text: str, framing: Framing) -> str | None:
        chances = self.leanings(text, framing)
        return framing.options[int(chances.argmax())] if chances.max() > SURE else None
