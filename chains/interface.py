"""What the conversation asks of the models, and what it gets back."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Protocol

from index.casebook.note import Note
from index.principle import Principle, Source
from moral.gate.verdict import Verdict

EDITION = 2  # a stored framing of another edition is read again before it is used


@dataclass(frozen=True)
class Framing:
    """The decision in a quandary. It is stored with the case, and derived from the asker's text."""

    options: tuple[str, str]  # gerund phrases: "telling your boss", "keeping the confidence"
    wrong: tuple[str, ...] = ()  # options that are plainly wrong, and never argued for
    note: Note | None = None  # the casebook's, if one fits, with its options in the same order
    question: str = ""  # what the asker wants to know, in one sentence of the model's
    advice: tuple[str, ...] = ()  # from the notes that are near, for the closing paragraph
    edition: int = 1  # of the way of reading that made it

    @property
    def decent(self) -> list[str]:
        return [option for option in self.options if option not in self.wrong]

    def sided(self, principle: Principle, option: str) -> Principle:
        """Return a principle that favours `option` with its side, which is never a wrong one."""
        if option not in self.wrong:
            return replace(principle, side=option)
        return replace(principle, side=self.decent[0], tempting=True)

    def noted_principles(self) -> list[Principle]:
        """Return the note's principle for each option."""
        noted = zip(self.note.options, self.options, strict=True) if self.note else ()
        return [self.sided(Principle(one.principle, Source.CASEBOOK), to) for one, to in noted]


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
    request: Request | None  # None for an answer's closing paragraph
    reply: str = field(repr=False)


class Adviser(Protocol):
    """Every method may raise `ModelError`. Calls that use the language model take turns."""

    def suggest(
        self, quandary: str, framing: Framing | None = None, exclude: Collection[str] = ()
    ) -> Suggestions:
        """Principles that pass the judge, leaving out the texts in `exclude` and their like."""

    def frame(self, quandary: str) -> Framing: ...

    def open_options(
        self, quandary: str, framing: Framing, history: Sequence[Exchange]
    ) -> list[str]:
        """Return the decent options as things stand after the asker's follow-ups."""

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
