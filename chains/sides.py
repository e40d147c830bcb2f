"""Which of two options a text favours."""

from dataclasses import dataclass

from chains.interface import Framing
from chains.weights import choice
from inference.models import Classifier
from inference.session import Floats
from moral.sentences import plain, sentences

MARGIN = 0.3  # enough for a text that is known to bear on the choice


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
        """A long clause may say it in one sentence, so each is read too. They must all agree."""
        found = [self.leanings(part, framing) for part in dict.fromkeys([text, *sentences(text)])]
        sides = {
            int(chances.argmax()) for chances in found if abs(chances[0] - chances[1]) > MARGIN
        }
        return framing.options[sides.pop()] if len(sides) == 1 else None
