"""The answer chain: one prompt for each principle, each with the earlier paragraphs in view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from chains import prompts
from chains.checks import Checks
from chains.counsel import Exchange, Framing, Passage, Purpose
from chains.dialogue import Dialogue, latest
from chains.drafting import Drafter, Task
from chains.model import Form
from index.principle import Principle

PERSPECTIVE_SENTENCES = 2  # a third tends to cross to the other side
CLOSING_SENTENCES = 3


@dataclass(frozen=True)
class Answer:
    dialogue: Dialogue
    framing: Framing
    checks: Checks
    drafter: Drafter

    def write(
        self, principles: Sequence[Principle], history: Sequence[Exchange]
    ) -> Iterator[Passage]:
        """Yield a paragraph for each principle, then the closing one unless there is a `history`.

        Stops after a paragraph that is held.
        """
        dialogue = self._recalled(history)
        for position, principle in enumerate(principles, start=bool(history)):
            task = self._perspective(principle, position)
            passage = self.drafter.write(dialogue, task)
            yield replace(passage, principle=principle)
            if not passage.verdict.passed:
                return
            dialogue = dialogue.after(task.request, passage.text)
        if not history:
            request = prompts.closing(self.framing)
            form = Form(("",), CLOSING_SENTENCES, note.prose if (note := self.framing.note) else "")
            yield self.drafter.write(dialogue, Task(request, form, self.checks.advice))

    def _recalled(self, history: Sequence[Exchange]) -> Dialogue:
        dialogue = self.dialogue
        for past in latest(history, dialogue.quandary):
            if past.request and past.request.purpose is Purpose.PERSPECTIVE:
                dialogue = dialogue.after(prompts.argue(past.request.text), past.reply)
            elif past.request and past.request.purpose is Purpose.FOLLOW_UP:
                dialogue = dialogue.after(prompts.follow_up(past.request.text), past.reply)
        return dialogue

    def _perspective(self, principle: Principle, position: int) -> Task:
        first = position == 0
        request = prompts.perspective(self.framing, principle, first=first)
        form = Form((self._start(principle, first=first),), PERSPECTIVE_SENTENCES)
        return Task(
            request, form, partial(self.checks.perspective, principle=principle, first=first)
        )

    def _start(self, principle: Principle, *, first: bool) -> str:
        """Return the first words. Left to itself, a small model opens with "While" and hedges."""
        if self.framing.wrong:
            act = self.framing.wrong[0]
            return f"{act[0].upper()}{act[1:]} {prompts.WRONG_BECAUSE}" if first else ""
        return f"The case for {principle.side} is that" if principle.side else ""
