"""The answer chain: one prompt for each principle, each with the earlier paragraphs in view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from chains import flow, prompts
from chains.checks import Checks
from chains.dialogue import Dialogue, latest
from chains.drafting import Drafter, Task
from chains.examples import ADVISING
from chains.interface import Exchange, Framing, Passage, Purpose
from chains.model import Form
from index.principle import Principle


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
        written = [flow.opening(self.framing, principles), *self._earlier(history)]
        for position, principle in enumerate(principles):
            first = position == 0 and not history
            line = flow.perspective(self.framing, principles, position, added=bool(history))
            check = partial(self.checks.perspective, principle=principle, first=first)
            prompt = prompts.Prompt("", Form((line,), "\n\n".join(written)))
            passage = self.drafter.write(self.dialogue, Task(prompt, check))
            yield replace(passage, principle=principle)
            if not passage.verdict.passed:
                return
            written.append(passage.text)
        if not history:
            yield self._closing(principles, "\n\n".join(written))

    def _earlier(self, history: Sequence[Exchange]) -> list[str]:
        kept = [p for p in history if p.request and p.request.purpose is Purpose.PERSPECTIVE]
        return [past.reply for past in latest(kept, self.dialogue.quandary)]

    def _closing(self, principles: Sequence[Principle], written: str) -> Passage:
        """Use the casebook's advice, if there is any.

        That takes a conversation of its own, since the model would rather follow its own words.
        """
        lines, dialogue = flow.closing(self.framing, principles), self.dialogue
        if advice := self.framing.advice:
            dialogue = replace(dialogue, preamble=ADVISING, advice=advice)
            form = Form(lines, unquotable=" ".join(advice))
            prompt = prompts.Prompt(prompts.advised_closing(self.framing), form)
        else:
            prompt = prompts.Prompt("", Form(lines, written))
        return self.drafter.write(dialogue, Task(prompt, self.checks.advice))
