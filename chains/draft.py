"""One paragraph, written a slot at a time. Each sentence is checked, then gated and repaired."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import islice, takewhile

from langchain_core.messages import BaseMessage

from chains.counsel import Passage
from chains.writer import Slot, Writer
from index.principle import Principle
from inference.errors import ModelError
from moral.verdict import Judge, Verdict

REPAIRS = 2

Check = Callable[[str], bool]


class Need(IntEnum):
    """How much a paragraph needs a sentence, and so how many drafts it gets."""

    EXTRA = 1  # left out if it fails a check or the gate
    WANTED = 2  # left out if every draft fails a check, or if it cannot be repaired
    ESSENTIAL = 3


@dataclass
class Draft:
    writer: Writer
    judge: Judge
    quandary: str
    messages: list[BaseMessage]
    attempt: int = 0
    before: str = ""  # shown to the asker, like `after`, and not to the model
    after: str = ""
    unshown: str = ""  # how the reply starts, for the model alone
    written: list[str] = field(default_factory=list)
    repair: str = ""

    @property
    def reply(self) -> str:
        return " ".join([self.unshown, *self.written]).strip()

    def add(
        self,
        openings: tuple[str, ...],
        sound: Check,
        sentences: int = 1,
        need: Need = Need.ESSENTIAL,
    ) -> None:
        """Write up to `sentences` more. Does nothing once the paragraph is held."""
        if self.written and not self._verdict().passed:
            return
        slot = Slot(self.messages, openings, self.reply, sentences)
        for sentence in self._best(slot, sound, need):
            if not self._verdict(sentence).passed:
                if need is not Need.EXTRA:
                    self._rewind(replace(slot, sentences=1), sentence, need)
                return
            self.written.append(sentence)
            slot = replace(slot, openings=("",), written=self.reply)

    def state(self, *wordings: str) -> None:
        """Add the program's own words, in the first wording that the gate would not hold."""
        self.written += islice((w for w in wordings if w and self._verdict(w).passed), 1)

    def passage(self, principle: Principle | None, spoken: str = "") -> Passage:
        return Passage(principle, self._text(), self._verdict(), self.repair, spoken or self.reply)

    def _best(self, slot: Slot, sound: Check, need: Need) -> list[str]:
        """The first sound draft. Failing that, nothing if that will do, or else the likeliest."""
        unsound: list[str] = []
        for seed in self._seeds(need):
            sentences = self.writer.write(replace(slot, seed=seed))
            if kept := list(takewhile(sound, sentences)):
                return kept
            unsound += sentences
        if need is not Need.ESSENTIAL:
            return []
        if not unsound:
            raise ModelError("The model wrote no whole sentence. Try again.")
        return unsound[:1]

    def _rewind(self, slot: Slot, failed: str, need: Need) -> None:
        """Decode it again under the filter. If that fails, an essential one stays to be held."""
        proposal = ""
        for seed in self._seeds(REPAIRS):
            for repaired in self.writer.repair(replace(slot, seed=seed + 1)):
                if self._verdict(repaired).passed:
                    self.written.append(repaired)
                    return
                proposal = self._text(repaired)
        if need is Need.ESSENTIAL:
            self.written.append(failed)
            self.repair = proposal

    def _seeds(self, count: int) -> range:
        return range(first := self.attempt * max(Need), first + count)

    def _text(self, *more: str) -> str:
        return f"{self.before}{' '.join([*self.written, *more])}{self.after}".strip()

    def _verdict(self, *more: str) -> Verdict:
        return self.judge.judge(self._text(*more), self.quandary)
