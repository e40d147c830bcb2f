"""The chains, assembled behind the `Adviser` interface that the bot uses."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from chains import prompts
from chains.answering import Answer
from chains.checks import Checks
from chains.dialogue import Dialogue
from chains.drafting import Drafter
from chains.examples import ADVISING, ANSWERING
from chains.following import follow_ups, following_task, recalled
from chains.interface import Exchange, Framing, Passage, Request, Suggestions
from chains.model import ChatModel
from chains.reading import Reader
from chains.suggesting import Suggester
from index.library.values import Values
from index.principle import Principle, Source
from index.ranking import Ranker


@dataclass(frozen=True)
class ChainAdviser:
    model: ChatModel
    reader: Reader
    ranker: Ranker
    values: Values

    def frame(self, quandary: str) -> Framing:
        return self.reader.frame(Dialogue(self.model, ANSWERING, quandary))

    def suggest(
        self, quandary: str, framing: Framing | None = None, exclude: Collection[str] = ()
    ) -> Suggestions:
        framing, reader = framing or self.frame(quandary), self.reader
        dialogue = Dialogue(self.model, ANSWERING, quandary)
        suggester = Suggester(
            dialogue, self.ranker, reader.casebook, self.values, reader.sides, reader.judge
        )
        return suggester.suggest(framing, exclude)

    def open_options(
        self, quandary: str, framing: Framing, history: Sequence[Exchange]
    ) -> list[str]:
        # An act that was wrong is not now decent, however a new reading might word it.
        if framing.wrong or not (added := follow_ups(history)):
            return framing.decent
        dialogue = Dialogue(self.model, ANSWERING, prompts.updated(quandary, added))
        return next(self.reader.readings(dialogue), framing).decent

    def adopt(self, framing: Framing, principle: Principle) -> Principle:
        """A clause may bear on both options. The asker's own principle takes the likelier side."""
        sides = self.reader.sides
        option = sides.favoured(principle.text, framing)
        if option is None and principle.source is not Source.POLICY:
            option = framing.options[sides.leanings(principle.text, framing).argmax()]
        return framing.sided(principle, option) if option else replace(principle, side="")

    def answer(
        self,
        quandary: str,
        framing: Framing,
        principles: Sequence[Principle],
        attempt: int = 0,
        history: Sequence[Exchange] = (),
    ) -> Iterator[Passage]:
        # A card may be older than its case's framing.
        sided = [p if p.side in framing.decent else self.adopt(framing, p) for p in principles]
        checks = self._checks(quandary, framing, *(p.text for p in sided), *follow_ups(history))
        drafter = Drafter(self.reader.judge, quandary, attempt)
        answer = Answer(Dialogue(self.model, ANSWERING, quandary), framing, checks, drafter)
        return answer.write(sided, history)

    def follow(
        self, quandary: str, framing: Framing, history: Sequence[Exchange], request: Request
    ) -> Passage:
        dialogue = recalled(Dialogue(self.model, ADVISING, quandary), history, request.text)
        checks = self._checks(quandary, framing, *follow_ups(history), request.text)
        drafter = Drafter(self.reader.judge, request.context(quandary), request.attempt)
        return drafter.write(dialogue, following_task(request, checks))

    def _checks(self, quandary: str, framing: Framing, *said: str) -> Checks:
        return Checks(self.reader.sides, framing, " ".join([quandary, *framing.advice, *said]))
