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

PERSPECTIVE_SENTENCES = 3
CLOSING_SENTENCES = 4


@dataclass(frozen=True)
class Answer:
    dialogue: Dialogue  # in which the options have been named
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
            form = self._form(request, CLOSING_SENTENCES, prompts.TURNS_ON)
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
        form = self._form(request, PERSPECTIVE_SENTENCES)
        if self.framing.wrong and first:
            act = self.framing.wrong[0]
            form = replace(form, starts=(f"{act[0].upper()}{act[1:]} {prompts.WRONG_BECAUSE}",))
        elif principle.side and not self.framing.wrong:
            last, quandary = prompts.BECAUSE[position % 2], self.dialogue.quandary
            form = replace(form, sentences=form.sentences - 1, last=last, copied=quandary)
        return Task(
            request, form, partial(self.checks.perspective, principle=principle, first=first)
        )

    def _form(self, request: str, sentences: int, start: str = "") -> Form:
        points, note = request.partition("\n")[2], self.framing.note
        favoured = f"{self.dialogue.quandary} {points}"
        return Form((start,), sentences, favoured, unquotable=note.prose if note else "")
