"""The case service, which connects the state machine to the database and the job queue."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import sqlalchemy as sa

from bot.conversation.case import TERMINAL, Case
from bot.conversation.effects import (
    THINKING,
    Charge,
    Do,
    MarkSafe,
    Record,
    RefreshHome,
    StartCrisis,
    Step,
    Task,
    Tell,
)
from bot.conversation.events import Asked, Circumstances, Crisis, Event, Retracted, Triaged
from bot.conversation.machine import advance
from bot.jobs.job import Dispatcher, Job
from bot.settings import Settings
from bot.store import audit, cases, crises, people, retired, review_queue, waitlist
from bot.store.database import Database

DAY = 24 * people.HOUR


@dataclass(frozen=True)
class CaseService:
    """Applies events to stored cases, and queues the jobs that result."""

    settings: Settings
    database: Database
    dispatcher: Dispatcher
    clock: Callable[[], float] = time.time

    @property
    def host(self) -> str:
        """Return the hosted model's host, with any unusual port, or "" for the local model."""
        if (url := self.settings.model_url) is None:
            return ""
        usual = url.port == {"http": 80, "https": 443}[url.scheme]
        return f"{url.host}" if usual else f"{url.host}:{url.port}"

    def in_crisis(self, workspace: str, person: str) -> bool:
        """Return whether everything from this person gets help lines at present."""
        with self.database.reading() as db:
            return crises.state(db, workspace, person, self.clock()) is Crisis.ACTIVE

    def mark_safe(self, workspace: str, person: str) -> None:
        """Record that the person has said that they are safe."""
        with self.database.writing(person) as db:
            crises.mark_safe(db, workspace, person)

    def case(self, case_id: str) -> Case | None:
        with self.database.reading() as db:
            return cases.load(db, case_id)

    def submit(self, case_id: str, event: Event) -> Step | None:
        """Apply an event to a case and return the step, or None if there is no such case.

        One transaction loads the case, applies the event, saves the result and queues its jobs.
        `Asked` and `Retracted` create the case if it does not exist.
        """
        now = self.clock()
        with self.database.writing(case_id) as db:
            before = cases.load(db, case_id) or self._new_case(db, case_id, event, now)
            if before is None:
                return None
            step = advance(before, event, self._circumstances(db, before, event, now))
            if step.case != before:
                cases.save(db, step.case, now)
                review_queue.update(db, before, step.case)
            jobs = list(_carry_out(db, step, now))
            self.dispatcher.enqueue(db, jobs)
        self.dispatcher.start(jobs)
        return step

    def send(self, job: Job) -> None:
        """Queue a job without changing any case."""
        with self.database.writing(job.user) as db:
            self.dispatcher.enqueue(db, [job])
        self.dispatcher.start([job])

    def call_up(self, job: Job) -> None:
        """Remove a job from the waitlist, and show some of those still waiting their new place."""
        if not job.due:
            return
        with self.database.writing(job.case) as db:
            jobs = [Job(Task.SHOW, *whose) for whose in waitlist.leave(db, job.case, job.revision)]
            self.dispatcher.enqueue(db, jobs)
        self.dispatcher.start(jobs)

    def _new_case(self, db: sa.Connection, case_id: str, event: Event, now: float) -> Case | None:
        # A retraction that arrives first leaves an empty case, so the question is then ignored.
        if not isinstance(event, Asked | Retracted):
            return None
        user, place = event.user, event.place
        case = Case(case_id, user, place, now)
        if isinstance(event, Retracted):
            return case
        unaware = people.inform(db, place.workspace, user, self.settings)
        # Asking after being told of the host counts as consent. A terminal user set the host.
        host = self.host if place.workspace == TERMINAL or not unaware else ""
        return replace(case, unaware=unaware, host=host, alias=event.alias, follows=event.follows)

    def _circumstances(
        self, db: sa.Connection, case: Case, event: Event, now: float
    ) -> Circumstances:
        settings, workspace = self.settings, case.place.workspace
        crisis = crises.state(db, workspace, case.person, now)
        may_refer = crisis is Crisis.ACTIVE or isinstance(event, Triaged)
        referred = cases.referred(db, case) if may_refer else []
        disclosures = [one for one in referred if one.has_disclosure]
        # No rate limit applies in the terminal, where the asker pays for the model, or during a
        # crisis, when nothing may delay the help lines.
        limited = workspace != TERMINAL and crisis is not Crisis.ACTIVE
        wait = people.minutes_to_wait(db, workspace, case.asker, settings.requests_per_hour, now)
        return Circumstances(
            now=now,
            moderators=settings.moderators,
            allow_outsiders=settings.allow_outsiders,
            host=self.host,
            minutes_to_wait=wait if limited else 0,
            keep=settings.keep_days * DAY,
            remind_after=settings.review_remind_hours * people.HOUR,
            expire_after=settings.review_expire_days * DAY,
            crisis=crisis,
            next_wording=1 + max((t.wording for one in referred for t in one.turns), default=0),
            follows_disclosure=any(one.id in case.follows for one in disclosures),
            recent_disclosure=any(one.asked_at > now - DAY for one in disclosures),
            retired=frozenset(retired.listed(db).values()),
        )


def _carry_out(db: sa.Connection, step: Step, now: float) -> Iterator[Job]:
    case = step.case
    job = Job(Task.TELL, case.place.workspace, case.asker, case.id)
    for effect in step.effects:
        match effect:
            case Do(task, number, revision):
                waits = task in THINKING and job.workspace != TERMINAL
                due = (
                    waitlist.join(db, job.workspace, job.user, case.id, revision, now)
                    if waits
                    else 0
                )
                yield replace(job, task=task, number=number, revision=revision, due=due)
            case Tell(user, remark, minutes, number, in_place):
                yield replace(
                    job, user=user, remark=remark, minutes=minutes, number=number, in_place=in_place
                )
            case RefreshHome(user):
                yield replace(job, task=Task.HOME, user=user)
            case Charge():
                people.charge(db, job.workspace, case.asker, now)
            case StartCrisis():
                crises.start(db, job.workspace, case.person, now)
            case MarkSafe():
                crises.mark_safe(db, job.workspace, case.person)
            case Record():
                audit.add(db, job.workspace, effect, now)
