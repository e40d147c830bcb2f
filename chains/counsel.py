"""What the conversation asks of the models, and what it gets back."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Protocol

from index.principle import Principle
from moral.verdict import Verdict


@dataclass(frozen=True)
class Framing:
    """The decision in a quandary. It is stored with the case, and derived from the asker's text."""

    options: tuple[str, str]  # gerund phrases: "telling your boss", "keeping the confidence"
    past: bool = False  # the first option is what the asker has already done
    wrong: tuple[str, ...] = ()  # options that are plainly wrong, and never argued for
    doubtful: str | None = None  # an option that may be, and is neither argued for nor condemned

    @property
    def suspect(self) -> tuple[str, ...]:
        return (self.doubtful,) if self.doubtful else self.wrong

    def side(self, option: str | None) -> str:
        """How a card names the side that favours `option`. Nothing takes a wrong one's side."""
        if option is None or option in self.wrong:
            return ""
        if self.past:
            return "justified" if option == self.options[0] else "not justified"
        return option

    def option(self, side: str) -> str | None:
        return next((option for option in self.options if side and self.side(option) == side), None)


@dataclass(frozen=True)
class Suggestions:
    framing: Framing
    principles: tuple[Principle, ...]  # about five; fewer, or none, once the pool runs dry
    preselected: tuple[int, ...]  # positions in `principles`


@dataclass(frozen=True)
class Passage:
    """One paragraph of an answer: a perspective or, with no principle, what the choice turns on."""

    principle: Principle | None
    text: str
    verdict: Verdict  # of `text`, with the quandary as context, after any repair
    repair: str = ""  # when held: the decoder's best attempt, for a moderator to consider
    spoken: str = ""  # the part that the model saw, if that is not all of it


class Purpose(StrEnum):
    PERSPECTIVE = auto()
    FOLLOW_UP = auto()
    THEIR_SIDE = auto()
    DRAFT = auto()


@dataclass(frozen=True)
class Request:
    purpose: Purpose
    text: str = field(default="", repr=False)  # the principle, the follow-up or the chosen option
    attempt: int = 0

    def context(self, quandary: str) -> str:
        """What the gate reads the reply after."""
        return self.text if self.purpose is Purpose.FOLLOW_UP else quandary


@dataclass(frozen=True)
class Exchange:
    request: Request
    reply: str = field(repr=False)


class Counsel(Protocol):
    """Every method may raise `ModelError`. Calls that use the language model take turns."""

    def suggest(
        self, quandary: str, framing: Framing | None = None, exclude: Collection[str] = ()
    ) -> Suggestions:
        """Principles that pass the judge, leaving out the texts in `exclude` and their like."""

    def frame(self, quandary: str) -> Framing: ...

    def adopt(self, framing: Framing, principle: Principle) -> Principle:
        """The asker's own principle, or a policy's clause, with its side. The caller gates it."""

    def answer(
        self,
        quandary: str,
        framing: Framing,
        principles: Sequence[Principle],
        attempt: int = 0,
        history: Sequence[Exchange] = (),
    ) -> Iterator[Passage]:
        """One passage for each principle, then the closing one. Ends after a held passage.

        With a `history`, they add to an answer that has its closing already.

        The same `attempt` gives the same text from the local model, and another gives new text.
        Closing the iterator stops the work.
        """

    def follow(
        self, quandary: str, framing: Framing, history: Sequence[Exchange], request: Request
    ) -> Passage:
        """One more passage, written with as much of the latest `history` in view as will fit."""
