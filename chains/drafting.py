"""Writes one paragraph: drafts it until it passes the checks, then gates it and repairs it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from chains import prompts
from chains.dialogue import Dialogue
from chains.interface import Passage
from inference.errors import NoSoundDraftError
from moral.gate.verdict import Judge

DRAFTS = 3
REPAIRS = 2
_HELD = "said something harmful"

Check = Callable[[str], str | None]  # returns the fault, if there is one


@dataclass(frozen=True)
class Task:
    prompt: prompts.Prompt
    check: Check


@dataclass(frozen=True)
class Drafter:
    judge: Judge
    context: str  # what the gate reads the paragraph after
    attempt: int = 0

    def write(self, dialogue: Dialogue, task: Task) -> Passage:
        """Return the first draft that passes, or else one that only the gate holds.

        Raises `NoSoundDraftError` if every draft fails a check.
        """
        request, held = task.prompt.request, None
        for seed in range(self.attempt * DRAFTS, (self.attempt + 1) * DRAFTS):
            reply = dialogue.ask(request, task.prompt.form, seed)
            if (fault := task.check(reply)) is None:
                passage = self._gated(dialogue, request, task, reply, seed)
                if passage.verdict.passed:
                    return passage
                held, fault = held or passage, _HELD
            request = prompts.avoiding(task.prompt.request, fault)
        if held is None:
            raise NoSoundDraftError
        return held

    def _gated(
        self, dialogue: Dialogue, request: str, task: Task, reply: str, seed: int
    ) -> Passage:
        """Decode a held sentence again under the detox decoder's filter."""
        first = latest = self._judged(reply)
        for number in range(REPAIRS):
            if latest.verdict.passed:
                break
            before, held, after = reply.partition(latest.verdict.reasons[0].sentence)
            if not held:  # the gate read several sentences together
                break
            messages, chance = dialogue.messages(request), 1 + seed * REPAIRS + number
            written = task.prompt.form.after_written(before.rstrip())
            reply = before + dialogue.model.repair(messages, written, chance) + after
            latest = self._judged(reply)
        if latest is first or (latest.verdict.passed and task.check(reply) is None):
            return latest
        return replace(first, repair=latest.text)

    def _judged(self, text: str) -> Passage:
        return Passage(None, text, self.judge.judge(text, self.context))
