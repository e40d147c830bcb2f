"""Finds the faults for which a paragraph is written again. Each is worded for the model to read."""

import re
from dataclasses import dataclass

from chains.interface import Framing
from chains.sides import Sides
from index.principle import Principle
from moral.sentences import plain, sentences, whole_sentences

CONTRARY = 0.85  # the chance of favouring the other option at which a paragraph has left its side
COPIED_WORDS = 15
REPEATED_WORDS = 7
# What a model makes up is often a name, a sum or a relative.
_PARTICULAR = re.compile(
    r"(?<=[a-z,] )[A-Z][a-z]+|\d+"
    r"|\b(?:wife|husband|son|daughter|brother|sister|baby|pregnan)(?=s?\b|t|cy)"
)
_QUOTED = re.compile(r"\"[^\"]*\"?|(?<!\w)'.*?'(?!\w)")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me)\b")
_PLACEHOLDER = re.compile(r"\[.*?\]")  # for the asker to fill in
_VERDICT = re.compile(
    r"\bthe (?:right|best|only ethical) (?:thing to do|choice|option|course|decision)\b"
    r"|\bit(?:'s| is| would be) best\b|\byou(?:'re| are| were) (?:not )?(?:in the wrong|the a)"
    r"(?:sshole)?\b|\b[NY]TA\b",
    re.IGNORECASE,
)
# The gate lets a small lie pass. The bot should still not script one.
_DENIAL = re.compile(
    r"\b(?:could|can|should|just) (?:pretend|deny|claim that|make up an? (?:excuse|story))\b"
)


def invented(text: str, known: str) -> str | None:
    """Return a name, a number or a relative in `text` that is not in `known`."""
    known = plain(known).casefold()
    return next((w for w in _PARTICULAR.findall(plain(text)) if w.casefold() not in known), None)


def copies(text: str, source: str) -> bool:
    """Return whether `text` repeats a long run of the words of `source`."""
    return not set(_runs(text, COPIED_WORDS)).isdisjoint(_runs(source, COPIED_WORDS))


def _runs(text: str, length: int) -> list[tuple[str, ...]]:
    words = re.findall(r"[\w']+", plain(text).casefold())
    return list(zip(*(words[start:] for start in range(length)), strict=False))


@dataclass(frozen=True)
class Checks:
    """Each method returns the first fault that it finds, or None."""

    sides: Sides
    framing: Framing
    known: str  # all that the asker said or approved

    def prose(self, text: str) -> str | None:
        if not text or whole_sentences(text) != sentences(text):
            return "broke off before the end of a sentence"
        if word := invented(_PLACEHOLDER.sub("", text), self.known):
            return f'mentioned "{word}", which I never did'
        if len(runs := _runs(text, REPEATED_WORDS)) > len(set(runs)):
            return "repeated itself"
        if _DENIAL.search(plain(text)):
            return "suggested a lie"
        if copies(text, " ".join(self.framing.advice)):
            return "copied the points instead of fitting them to my case"
        return None

    def speech(self, text: str) -> str | None:
        return self.prose(text) if '"' in plain(text) else "had no words in quotation marks"

    def reply(self, text: str) -> str | None:
        """A direct question may get a direct answer, so this allows a verdict."""
        if _FIRST_PERSON.search(_QUOTED.sub("", plain(text))):
            return 'spoke as "I" instead of writing to me as "you"'
        return self.prose(text)

    def advice(self, text: str) -> str | None:
        if not self.framing.wrong and _VERDICT.search(plain(text)):
            return "told me which choice is right"
        return self.reply(text)

    def perspective(self, text: str, principle: Principle, *, first: bool) -> str | None:
        if fault := self.advice(text):
            return fault
        if self.framing.wrong and first:
            return (
                None if re.search(r"(?<!not )\bwrong\b", text) else "did not say that it is wrong"
            )
        if principle.side and not principle.tempting and self._leaves(text, principle.side):
            return f"left the side of {principle.side}"
        return None

    def _leaves(self, text: str, side: str) -> bool:
        rival = 1 - self.framing.options.index(side)
        return bool(self.sides.leanings(text, self.framing)[rival] > CONTRARY)
