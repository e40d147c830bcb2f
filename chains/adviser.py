"""The chains, put together as the conversation's counsel."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from chains.answering import Answerer
from chains.counsel import Framing, Passage, Suggestions
from chains.framing import Framer
from chains.sides import Sides
from chains.suggesting import Suggester
from chains.writer import Writer
from index.principle import Principle, Source
from index.ranking import Ranker
from moral.verdict import Judge


@dataclass(frozen=True)
class Adviser:
    writer: Writer
    judge: Judge
    sides: Sides
    ranker: Ranker
    fluent: bool

    def frame(self, quandary: str) -> Framing:
        return Framer(self.writer, self.judge).frame(quandary)

    def suggest(
        self, quandary: str, framing: Framing | None = None, exclude: Collection[str] = ()
    ) -> Suggestions:
        suggester = Suggester(self.writer, self.ranker, self.sides, self.judge)
        return suggester.suggest(quandary, framing or self.frame(quandary), exclude)

    def adopt(self, quandary: str, framing: Framing, text: str) -> Principle:
        return Principle(text, Source.ASKER, side=framing.side(self.sides.favoured(text, framing)))

    def answer(
        self, quandary: str, framing: Framing, principles: Sequence[Principle], attempt: int = 0
    ) -> Iterator[Passage]:
        answerer = Answerer(self.writer, self.judge, self.sides, self.ranker.encoder, self.fluent)
        return answerer.answer(quandary, framing, principles, attempt)

    def forget(self, quandary: str) -> None:
        self.writer.forget()
