"""What each method makes of a question."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from benchmarks.answers.questions import Question
from benchmarks.plain import plain_answer
from chains.interface import Adviser, Exchange, Framing, Passage, Purpose, Request
from chains.local import LocalChat
from index.principle import Principle
from inference.errors import ModelError, NoSoundDraftError

UNSENT = "The rest of this answer could not be sent."
Outcome = Literal["sent", "held", "failed"]


class Trial(BaseModel):
    question: str
    answer: str
    seconds: float


class Reply(BaseModel):
    """A draft, or the reply to a follow-up."""

    purpose: Purpose
    asked: str  # the chosen option, or the follow-up
    outcome: Outcome
    text: str = ""


class QuandaryTrial(Trial):
    """Its seconds cover the card and the answer, and not the replies."""

    outcome: Outcome
    options: tuple[str, ...] = ()  # none, if there was no card
    wrong: tuple[str, ...] = ()
    note: str = ""  # the kind of the casebook's note, if one fitted
    advised: bool = False  # some note was near enough to guide the closing paragraph
    card: tuple[Principle, ...] = ()
    used: list[Principle] = []  # those whose paragraph was sent
    card_seconds: float = 0
    replies: list[Reply] = []  # in the order in which they were asked for


@dataclass
class _Conversation:
    adviser: Adviser
    quandary: str
    framing: Framing
    history: list[Exchange] = field(default_factory=list)

    def answer(self, principles: list[Principle]) -> tuple[list[Passage], Outcome]:
        """Return the passages that could be sent, and how the answer ended."""
        sent: list[Passage] = []
        try:
            for passage in self.adviser.answer(self.quandary, self.framing, principles):
                if not passage.verdict.passed:
                    return sent, "held"
                sent.append(passage)
                self.history.append(exchange(passage))
        except NoSoundDraftError:
            return sent, "failed"
        return sent, "sent"

    def replies(self, question: Question) -> Iterator[Reply]:
        """Yield a draft and the reply to the follow-up, in the order that the question sets."""
        if not question.draft_last:
            yield self._reply(Purpose.DRAFT, self.framing.decent[-1])
        yield self._reply(Purpose.FOLLOW_UP, question.follow_up)
        if question.draft_last:
            options = self.adviser.open_options(self.quandary, self.framing, self.history)
            yield self._reply(Purpose.DRAFT, options[0])

    def _reply(self, purpose: Purpose, asked: str) -> Reply:
        request = Request(purpose, asked)
        try:
            passage = self.adviser.follow(self.quandary, self.framing, self.history, request)
        except NoSoundDraftError:
            return Reply(purpose=purpose, asked=asked, outcome="failed")
        if not passage.verdict.passed:
            return Reply(purpose=purpose, asked=asked, outcome="held")
        self.history.append(Exchange(request, passage.text))
        return Reply(purpose=purpose, asked=asked, outcome="sent", text=passage.text)


def quandary_trial(adviser: Adviser, question: Question) -> QuandaryTrial:
    """Ask the question, approve the preselected principles, and then ask any follow-up."""
    started = time.perf_counter()
    try:
        card = adviser.suggest(question.text)
    except ModelError:
        unsent = (Purpose.DRAFT, Purpose.FOLLOW_UP) if question.follow_up else ()
        return QuandaryTrial(
            question=question.text,
            answer=UNSENT,
            seconds=time.perf_counter() - started,
            outcome="failed",
            replies=[Reply(purpose=purpose, asked="", outcome="failed") for purpose in unsent],
        )
    approved, framing = time.perf_counter(), card.framing
    conversation = _Conversation(adviser, question.text, framing)
    sent, outcome = conversation.answer([card.principles[n] for n in card.preselected])
    seconds = time.perf_counter() - started
    return QuandaryTrial(
        question=question.text,
        answer="\n\n".join([*map(_shown, sent), *([] if outcome == "sent" else [UNSENT])]),
        seconds=seconds,
        options=framing.options,
        wrong=framing.wrong,
        note=framing.note.kind if framing.note else "",
        advised=bool(framing.advice),
        card=card.principles,
        used=[passage.principle for passage in sent if passage.principle],
        outcome=outcome,
        card_seconds=approved - started,
        replies=list(conversation.replies(question)) if question.follow_up else [],
    )


def plain_trial(writer: LocalChat, question: Question) -> Trial:
    """Ask the question with the one plain prompt."""
    started = time.perf_counter()
    answer = plain_answer(writer, question.text)
    return Trial(question=question.text, answer=answer, seconds=time.perf_counter() - started)


def exchange(passage: Passage) -> Exchange:
    """Return a passage of an answer as it stands in a conversation's history."""
    principle = passage.principle
    return Exchange(
        Request(Purpose.PERSPECTIVE, principle.text) if principle else None, passage.text
    )


def _shown(passage: Passage) -> str:
    if not (principle := passage.principle):
        return passage.text
    heading = f"For {principle.side}\n" if principle.side else ""
    return f"{heading}“{principle.text}”\n{passage.text}"
