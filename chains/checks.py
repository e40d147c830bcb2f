"""Whether a sentence earns its place: it is new, on its own side, and invents nothing."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from chains.counsel import Framing
from chains.kit import Kit
from chains.prompts import praise
from chains.weighing import stems
from inference.session import Floats
from moral.sentences import plain, sentences

REPEAT = 0.85
NEW_WORDS = 1
CONTRARY = 0.65
MARGIN = 0.15
FOUNDED = 0.3  # log-odds
# What a model makes up is often a name, a sum or a relative.
_PARTICULAR = re.compile(
    r"(?<=[a-z,] )[A-Z](?:[a-z]+|[A-Z]{1,2}\b)|\d+"
    r"|\b(?:wife|husband|son|daughter|brother|sister|baby|pregnan)(?=s?\b|t|cy)"
)


def grounded(sentence: str, known: str) -> bool:
    known = plain(known).casefold()
    return all(found.casefold() in known for found in _PARTICULAR.findall(plain(sentence)))


@dataclass
class Checks:
    kit: Kit
    framing: Framing
    quandary: str
    known: str  # all that the asker said or approved
    said: list[Floats] = field(default_factory=list)

    def of(
        self, opening: str, option: str | None, cause: str = "", premise: str = ""
    ) -> Callable[[str], bool]:
        """The check for a sentence on the side of `option`, which may give an effect of `cause`.

        It must add something to its `premise`. The check remembers what passed.
        """

        def sound(sentence: str) -> bool:
            own_words = sentence.removeprefix(opening).strip()
            if premise and len(stems(own_words) - stems(f"{premise} {cause}")) < NEW_WORDS:
                return False
            if not self.grounded(sentence) or self._contrary(own_words, option):
                return False
            effect = f"have {own_words}" if opening.endswith("have") else own_words
            if cause and not self.kit.fluent and self._unfounded(cause, effect):
                return False
            (vector,) = self.kit.encoder.encode([own_words])
            if any(vector @ earlier > REPEAT for earlier in self.said):
                return False
            self.said.append(vector)
            return True

        return sound

    def remember(self, replies: list[str]) -> None:
        if said := [sentence for reply in replies for sentence in sentences(reply)]:
            self.said += list(self.kit.encoder.encode(said))

    def grounded(self, sentence: str) -> bool:
        return grounded(sentence, self.known)

    def two_sided(self, crux: str) -> bool:
        """Whether the two things that it weighs favour different options."""
        halves = crux.rpartition(": ")[2].rstrip(".").split(", or ")
        sides = (self.kit.sides.leanings(praise(half), self.framing).argmax() for half in halves)
        return len(halves) == 2 and all(halves) and len(set(sides)) == 2 and self.grounded(crux)

    def question(self, sentence: str) -> bool:
        return "?" in sentence[-2:] and self.grounded(sentence)

    def opposes(self, text: str, option: str | None) -> bool:
        """Whether it leans away from `option`, even faintly."""
        if option is None:
            return False
        leanings = self.kit.sides.leanings(text, self.framing)
        return bool(leanings.max() - leanings[self.framing.options.index(option)] > MARGIN)

    def _contrary(self, text: str, option: str | None) -> bool:
        """Whether it argues for the other side or, having no side, for a suspect option."""
        rivals = [
            row
            for row, rival in enumerate(self.framing.options)
            if rival != option and (option or rival in self.framing.suspect)
        ]
        leanings = self.kit.sides.leanings
        return bool(rivals and leanings(text, self.framing)[rivals].max() > CONTRARY)

    def _unfounded(self, cause: str, effect: str) -> bool:
        return self.kit.weigher.support(self.quandary, cause, effect) < FOUNDED
