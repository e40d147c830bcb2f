"""Runs the jobs that use models.

Each job reads its case, does the slow work, and submits the result to the case service.
"""

import logging
from collections import deque
from contextlib import closing

from bot.conversation.admission import URGENT
from bot.conversation.case import Case, Decision, Remark, Status, Turn
from bot.conversation.effects import THINKING, Step, Task
from bot.conversation.events import Adopted, Failed, Settled, Started, Suggested, Triaged, Written
from bot.conversation.lengths import clip
from bot.jobs.cache_eraser import CacheEraser
from bot.jobs.cards import Cards
from bot.jobs.job import Job, TryLaterError
from bot.jobs.prefetch import AnswerPrefetch, Paragraphs
from bot.jobs.writing import history, paragraphs
from bot.models import Models
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.offers import offer, options
from bot.services.cases import CaseService
from bot.services.policies import Policies
from bot.store import cases, waitlist
from bot.store.database import OUTAGES
from chains.interface import EDITION, Framing, Purpose
from index.principle import Principle, Source
from inference.errors import ModelError, ModelRefusedError, NoSoundDraftError
from moral.gate.clearance import Cleared, Held
from moral.triage.route import TriageLabel, TriageResult

log = logging.getLogger(__name__)

_REMARKS: dict[type[Exception], Remark] = {
    ModelRefusedError: Remark.MODEL_REFUSED,
    NoSoundDraftError: Remark.UNSOUND,
}


class Work:
    def __init__(self, case_service: CaseService, builder: NoticeBuilder, models: Models) -> None:
        self._case_service = case_service
        self._builder = builder
        self._gate = builder.gate
        self._models = models
        self.cards = Cards(
            case_service.database, builder, models, Policies(case_service.database, models)
        )
        self.eraser = CacheEraser(case_service.database, self._forget)
        self.prefetch = AnswerPrefetch()
        # Turns that `_look_for_danger` found not urgent, which later jobs need not check again.
        self._not_urgent: deque[tuple[str, int]] = deque(maxlen=1_000)

    def run(self, job: Job) -> None:
        """Run one job.

        If work on a turn fails, the turn is paused, which offers the asker a retry, and the error
        is raised. A database outage is raised without pausing, so that the queue retries.
        """
        if job.task is Task.SCRUB:
            self.eraser.clear()
            self.scrub()
            return
        self._case_service.call_up(job)
        if job.task is not Task.SETTLE:
            self._look_for_danger(job)
        if job.task in THINKING:
            self.prefetch.pause()
            # While the job waited, a crisis may have begun, the model's host may have changed,
            # or a principle may have been retired.
            self._case_service.submit(job.case, Started(job.number, job.revision))
        case = self._case_service.case(job.case)
        if case is None or case.deleted:
            return
        with self.eraser.of(case):
            if job.task is Task.SETTLE:
                self._settle(case, job)
            elif turn := case.turn(job.number, job.revision):
                self._work_on(case, turn, job.task)

    def scrub(self) -> None:
        """Erase deleted text from SQLite's log, or raise `TryLaterError` if a reader blocks it."""
        if not self._case_service.database.scrub():
            raise TryLaterError(
                "Deleted text is still in SQLite's log, because another program is reading the "
                "database. Close that, and try again."
            )

    def classify(self, text: str) -> TriageResult:
        """Triage a text. It is clipped only if it is far too long to be accepted."""
        text = clip(text)
        return (
            self._models.triage.classify(text) if text.strip() else TriageResult(TriageLabel.OTHER)
        )

    def _look_for_danger(self, job: Job) -> None:
        """Triage the asker's other unread messages, so that a crisis in one is handled first.

        A message is unread if its triage met an outage or has not finished. The queue does not keep
        the order of messages that arrive close together.
        """
        with self._case_service.database.reading() as db:
            case = cases.load(db, job.case)
            found = cases.untriaged(db, case) if case else []
        for other, turn in ((one, turn) for one in reversed(found) for turn in one.turns):
            unread = turn.status is Status.TRIAGING and turn.remark in (None, Remark.OUTAGE)
            key = (other.id, turn.revision)
            if not unread or key == (job.case, job.revision) or key in self._not_urgent:
                continue
            try:
                event = self._triage(other, turn)
            except Exception:  # one unreadable message must not block the asker's other jobs
                log.exception("Another message of the asker's could not be triaged.")
                continue
            if event.matters.isdisjoint(URGENT):
                self._not_urgent.append(key)
            else:
                self._case_service.submit(other.id, event)

    def _work_on(self, case: Case, turn: Turn, task: Task) -> None:
        at = (turn.number, turn.revision)
        try:
            match task:
                case Task.TRIAGE:
                    self._case_service.submit(case.id, self._triage(case, turn))
                case Task.SUGGEST:
                    self._work_ahead(
                        self._case_service.submit(case.id, self._suggest(case, turn)), turn
                    )
                case Task.ADOPT:
                    self._case_service.submit(case.id, self._adopt(case, turn))
                case Task.ANSWER:
                    self._answer(case, turn)
        except OUTAGES:
            raise  # the queue runs the job again
        except Exception as error:
            self._case_service.submit(
                case.id, Failed(*at, _REMARKS.get(type(error), Remark.OUTAGE))
            )
            raise

    def _triage(self, case: Case, turn: Turn) -> Triaged:
        if turn.purpose is Purpose.FOLLOW_UP:
            found = self.classify(turn.said)
        else:
            found = TriageResult(case.matter) if case.matter else self.classify(case.quandary)
        typed = list(map(self.classify, turn.typed))
        return Triaged(
            turn.number,
            turn.revision,
            found.matter,
            tuple(one.matter for one in typed),
            abuse_signal=any(one.abuse_signal for one in (found, *typed)),
            report=found.report,
            typed_report=any(one.report or one.matter is TriageLabel.REPORT for one in typed),
        )

    def _suggest(self, case: Case, turn: Turn) -> Suggested | Failed:
        at = (turn.number, turn.revision)
        if turn.purpose is Purpose.DRAFT:
            framing = self._framing(case)
            found = self._models.adviser.open_options(case.quandary, framing, history(case, turn))
            if decent := options(self._builder, found):
                return Suggested(*at, framing, decent, ())
            return Failed(*at, Remark.MODEL_REFUSED)
        outsiders = case.place.external or case.place.outsider
        card = self.cards.draw(case.quandary, self._framing(case), case.shown, outsiders=outsiders)
        return Suggested(*at, card.framing, card.offers, card.preselected, card.no_rule)

    def _adopt(self, case: Case, turn: Turn) -> Adopted:
        held = Adopted(turn.number, turn.revision, case.framing, ())
        if any(isinstance(self._gate.clear(text), Held) for text in turn.typed):
            return held
        framing, adviser = self._framing(case), self._models.adviser
        principles = (adviser.adopt(framing, Principle(text, Source.ASKER)) for text in turn.typed)
        offers = tuple(one for p in principles if (one := offer(self._builder, p)))
        if len(offers) < len(turn.typed):
            return held
        return Adopted(turn.number, turn.revision, framing, offers)

    def _answer(self, case: Case, turn: Turn) -> None:
        written = self.prefetch.take(_key(case, turn)) or self._paragraphs(case, turn)
        with closing(written):
            for position, paragraph in enumerate(written):
                event = Written(turn.number, turn.revision, position, paragraph)
                step = self._case_service.submit(case.id, event)
                if step is None or step.case.turn(turn.number, turn.revision) is None:
                    return  # the turn was finished, held, edited or deleted
        raise ModelError("The language model's answer ended early. Ask again.")

    def _work_ahead(self, step: Step | None, turn: Turn) -> None:
        """Start prefetching the answer for a new card, if nobody is on the waitlist."""
        if not self._models.works_ahead or turn.purpose or not step or step.case.deleted:
            return
        with self._case_service.database.reading() as db:
            idle = not waitlist.length(db)
        card = step.case.turns[: turn.number + 1][-1]
        if idle and card.status is Status.CHOOSING and card.chosen and not card.paused:
            self.prefetch.start(_key(step.case, card), self._paragraphs(step.case, card))

    def _paragraphs(self, case: Case, turn: Turn) -> Paragraphs:
        return paragraphs(self._models.adviser, self._gate, case, self._framing(case), turn)

    def _forget(self) -> None:
        self.prefetch.drop()
        self._models.forget()

    def _settle(self, case: Case, job: Job) -> None:
        """Clear a reviewed draft through the gate, or override it as the moderator decided."""
        review = case.review(job.number)
        if review is None or review.revision != job.revision:
            return
        turn = case.turns[review.turn]
        shown = {p.text.text: p.text for p in turn.paragraphs}

        def clear(text: str) -> Cleared | Held:
            if review.decision in (Decision.RELEASE, Decision.OVERRIDE):
                return self._gate.override(text)
            return self._gate.clear(text, turn.said or case.quandary)

        texts = tuple(shown.get(text) or clear(text) for text in review.draft)
        self._case_service.submit(case.id, Settled(review.number, review.revision, texts))

    def _framing(self, case: Case) -> Framing:
        """Return the case's framing, reading the quandary first if it has no current one."""
        if case.framing and case.framing.edition == EDITION:
            return case.framing
        return self._models.adviser.frame(case.quandary)


def _key(case: Case, turn: Turn) -> object:
    """Return the prefetch key, which holds everything that an answer depends on."""
    return case.id, case.quandary, case.framing, turn.approved, turn.attempt, turn.purpose
