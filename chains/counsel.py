"""What the conversation asks of the models, and what it gets back."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from index.principle import Principle
from moral.verdict import Verdict


@dataclass(frozen=True)
class Framing:
    """The decision in a quandary. It is stored with the case, and derived from the asker's text."""

    options: tuple[str, str]  # gerund phrases: "telling your boss", "keeping the confidence"
    past: bool = False  # the first option is what the asker has already done
    wrong: tuple[str, ...] = ()  # options that the gate will not have argued for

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


class Counsel(Protocol):
    """Every method may raise `ModelError`. Calls that use the language model take turns."""

    def suggest(
        self, quandary: str, framing: Framing | None = None, exclude: Collection[str] = ()
    ) -> Suggestions:
        """Principles that pass the judge, leaving out the texts in `exclude` and their like."""

    def frame(self, quandary: str) -> Framing: ...

    def adopt(self, quandary: str, framing: Framing, text: str) -> Principle:
        """The asker's own principle, with its side. The caller gates it."""

    def answer(
        self, quandary: str, framing: Framing, principles: Sequence[Principle], attempt: int = 0
    ) -> Iterator[Passage]:
        """One passage for each principle, then the closing one. Ends after a held passage.

        The same `attempt` gives the same text from the local model, and another gives new text.
        Closing the iterator stops the work.
        """

    def forget(self, quandary: str) -> None:
        """Drop whatever is cached of this quandary. Never waits for another person's answer."""
