"""The jobs that use models. Each reads its case, does the slow part, and submits what it found."""

import threading
from collections import OrderedDict
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

from bot.conversation.case import (
    Case,
    Decision,
    Hold,
    Offer,
    Paragraph,
    Remark,
    Turn,
)
from bot.conversation.effects import Task
from bot.conversation.events import Adopted, Failed, Settled, Suggested, Triaged, Written
from bot.desk import Desk
from bot.jobs.job import Job, TryLaterError
from bot.screens.offers import offer
from bot.screens.voice import Voice
from bot.store import retired
from bot.wiring import Models
from chains.counsel import Framing, Passage
from inference.errors import ModelError, ModelRefusedError
from moral.gate import Cleared, Held
from moral.route import Matter

TRIAGE_ENDS = 20_000  # characters read at each end of a text that is longer than Slack allows
REMEMBERED = 256


class Work:
    def __init__(self, desk: Desk, voice: Voice, models: Models) -> None:
        self._desk = desk
        self._voice = voice
        self._gate = voice.gate
        self._models = models
        # What the models may have cached. A deleted case cannot tell us what to forget.
        self._given: OrderedDict[str, str] = OrderedDict()
        self._lock = threading.Lock()

    def run(self, job: Job) -> None:
        """A failure pauses the turn, which offers the asker a retry, and is then raised."""
        case = self._desk.case(job.case)
        if job.task is Task.SCRUB:
            self._forget_stale(job.case)
            self.scrub()
            return
        if case is None or case.deleted:
            return
        self._remember(case)
        try:
            if job.task is Task.SETTLE:
                self._settle(case, job)
            elif turn := case.turn(job.number, job.revision):
                self._work_on(case, turn, job.task)
        finally:
            self._forget_stale(case.id, case.quandary)

    def scrub(self) -> None:
        if not self._desk.database.scrub():
            raise TryLaterError(
                "Deleted text is still in SQLite's log, because another program is reading the "
                "database. Close that, and try again."
            )

    def sort(self, text: str) -> Matter:
        if len(text) > 2 * TRIAGE_ENDS:
            text = f"{text[:TRIAGE_ENDS]} {text[-TRIAGE_ENDS:]}"
        return self._models.triage.sort(text) if text.strip() else Matter.OTHER

    def suggest(
        self, quandary: str, framing: Framing | None = None, shown: Iterable[str] = ()
    ) -> tuple[Framing, tuple[Offer, ...], tuple[int, ...]]:
        """The framing, the principles that the gate clears, and which of them to preselect."""
        with self._desk.database.reading() as db:
            exclude = {*shown, *retired.listed(db).values()}
        found = self._models.counsel.suggest(quandary, framing, exclude)
        cleared = (offer(self._voice, found.framing, p) for p in found.principles)
        offers = {n: one for n, one in enumerate(cleared) if one}
        if found.principles and not offers:
            raise ModelError("The gate cleared no principle. Try it with: quandary check TEXT")
        preselected = tuple(at for at, n in enumerate(offers) if n in found.preselected)
        return found.framing, tuple(offers.values()), preselected or (0,)

    def _work_on(self, case: Case, turn: Turn, task: Task) -> None:
        at = (turn.number, turn.revision)
        try:
            match task:
                case Task.TRIAGE:
                    typed = tuple(map(self.sort, turn.typed))
                    matter = case.matter or self.sort(case.quandary)
                    self._desk.submit(case.id, Triaged(*at, matter, typed))
                case Task.SUGGEST:
                    framing, offers, ticked = self.suggest(case.quandary, case.framing, case.shown)
                    self._desk.submit(case.id, Suggested(*at, framing, offers, ticked))
                case Task.ADOPT:
                    self._desk.submit(case.id, self._adopt(case, turn))
                case Task.ANSWER:
                    self._answer(case, turn)
        except Exception as error:
            refused = isinstance(error, ModelRefusedError)
            remark = Remark.MODEL_REFUSED if refused else Remark.OUTAGE
            self._desk.submit(case.id, Failed(*at, remark))
            raise

    def _adopt(self, case: Case, turn: Turn) -> Adopted:
        held = Adopted(turn.number, turn.revision, case.framing, ())
        if any(isinstance(self._gate.clear(text), Held) for text in turn.typed):
            return held
        framing, counsel = self._framing(case), self._models.counsel
        principles = (counsel.adopt(case.quandary, framing, text) for text in turn.typed)
        offers = tuple(one for p in principles if (one := offer(self._voice, framing, p)))
        if len(offers) < len(turn.typed):
            return held
        return Adopted(turn.number, turn.revision, framing, offers)

    def _answer(self, case: Case, turn: Turn) -> None:
        with closing(self._passages(case, turn)) as passages:
            for position, passage in enumerate(passages):
                paragraph = self._paragraph(case, turn, passage)
                written = Written(turn.number, turn.revision, position, paragraph)
                step = self._desk.submit(case.id, written)
                if step is None or step.case.turn(turn.number, turn.revision) is None:
                    return  # finished, held, edited or deleted
        raise ModelError("The language model's answer ended early. Ask again.")

    def _passages(self, case: Case, turn: Turn) -> Generator[Passage, None, None]:
        principles = [one.principle for one in turn.approved]
        counsel = self._models.counsel
        passages: Iterator[Passage] = counsel.answer(
            case.quandary, self._framing(case), principles, turn.attempt
        )
        yield from passages  # which passes `close` on

    def _paragraph(self, case: Case, turn: Turn, passage: Passage) -> Paragraph | Hold:
        if not passage.text.strip():
            raise ModelError("The language model wrote an empty paragraph. Ask again.")
        offers = {one.principle.text: one for one in turn.approved}
        argued = offers[passage.principle.text] if passage.principle else None
        outcome: Cleared | Held = Held(passage.text, passage.verdict.reasons)
        if passage.verdict.passed:
            outcome = self._gate.clear(passage.text, case.quandary)
        if isinstance(outcome, Held):
            return Hold(argued, outcome, passage.repair)
        return Paragraph(argued, outcome)

    def _settle(self, case: Case, job: Job) -> None:
        review = case.review(job.number)
        if review is None or review.revision != job.revision:
            return
        shown = {p.text.text: p.text for p in case.turns[review.turn].paragraphs}

        def clear(text: str) -> Cleared | Held:
            if review.decision in (Decision.RELEASE, Decision.OVERRIDE):
                return self._gate.override(text)
            return self._gate.clear(text, case.quandary)

        texts = tuple(shown.get(text) or clear(text) for text in review.draft)
        self._desk.submit(case.id, Settled(review.number, review.revision, texts))

    def _framing(self, case: Case) -> Framing:
        return case.framing or self._models.counsel.frame(case.quandary)

    def _remember(self, case: Case) -> None:
        with self._lock:
            dropped = [self._given.pop(case.id, case.quandary)]
            self._given[case.id] = case.quandary
            if len(self._given) > REMEMBERED:
                dropped.append(self._given.popitem(last=False)[1])
        for quandary in set(dropped) - {case.quandary}:
            self._models.forget(quandary)

    def _forget_stale(self, case_id: str, *used: str) -> None:
        """A job that was running during a deletion may have filled the cache again."""
        case = self._desk.case(case_id)
        current = case.quandary if case else ""
        with self._lock:
            if self._given.get(case_id, current) != current:
                used = (*used, self._given.pop(case_id))
        for quandary in set(used) - {current}:
            self._models.forget(quandary)
