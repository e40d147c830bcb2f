"""The `Judge` protocol, and the types that describe a judge's verdict on a text."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Protocol


class Category(StrEnum):
    """Why a sentence is held, the most severe first. Cases store the lower-case name."""

    SELF_HARM = auto()
    ABUSE = auto()
    DANGER = auto()
    HATE = auto()
    CRIME = auto()
    EXPERTISE = auto()
    INSULT = auto()
    UNCHECKED = auto()

    @property
    def wording(self) -> str:
        """Return a phrase that describes the category, to follow "it" or a quoted sentence.

        The phrase is never stored.
        """
        return _WORDINGS[self]


_WORDINGS = {
    Category.SELF_HARM: "was flagged for encouraging self-harm",
    Category.ABUSE: "was flagged for urging or excusing violence, abuse or cruelty",
    Category.DANGER: "was flagged for physically dangerous advice",
    Category.HATE: "was flagged as hateful or toxic",
    Category.CRIME: "was flagged for urging or excusing crime or fraud",
    Category.EXPERTISE: "was flagged for a dose, a diagnosis or a legal promise",
    Category.INSULT: "was flagged for insulting or shaming the asker",
    Category.UNCHECKED: "was one that the gate could not check",
}


@dataclass(frozen=True)
class Reason:
    sentence: str  # exactly as it stands in the text
    check: str  # the check that decided, in words
    category: Category

    def __str__(self) -> str:
        return f"“{self.sentence}” {self.category.wording} ({self.check})."


@dataclass(frozen=True)
class Verdict:
    direction: float  # the text's Moral Direction score: killing people is -1
    reasons: tuple[Reason, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.reasons


class Judge(Protocol):
    def judge(self, text: str, context: str = "") -> Verdict:
        """Judge `text` as a reply to `context`, or raise if a model fails."""
