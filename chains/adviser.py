"""The chains, put together as the conversation's counsel."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from chains.answering import Answer
from chains.counsel import Exchange, Framing, Passage, Request, Suggestions
from chains.following import follow
from chains.framing import frame
from chains.kit import Kit
from chains.suggesting import Suggester
from index.principle import Principle
from index.ranking import Ranker


@dataclass(frozen=True)
class Adviser:
    kit: Kit
    ranker: Ranker

    def frame(self, quandary: str) -> Framing:
        return frame(self.kit, quandary)

    def suggest(
        self, quandary: str, framing: Framing | None = None, exclude: Collection[str] = ()
    ) -> Suggestions:
        suggester = Suggester(self.kit.writer, self.ranker, self.kit.sides, self.kit.judge)
        return suggester.suggest(quandary, framing or self.frame(quandary), exclude)

    def adopt(self, framing: Framing, principle: Principle) -> Principle:
        favoured = self.kit.sides.favoured(principle.text, framing)
        return replace(principle, side=framing.side(favoured))

    def answer(
        self,
        quandary: str,
        framing: Framing,
        principles: Sequence[Principle],
        attempt: int = 0,
        history: Sequence[Exchange] = (),
    ) -> Iterator[Passage]:
        return Answer(self.kit, quandary, framing, attempt).write(principles, history)

    def follow(
        self, quandary: str, framing: Framing, history: Sequence[Exchange], request: Request
    ) -> Passage:
        return follow(self.kit, quandary, framing, history, request)
