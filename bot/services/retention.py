"""Periodic cleanup: review reminders, expiry, and the purge after an uninstall."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from bot.conversation.effects import Task
from bot.conversation.events import Deleted, TimePassed
from bot.jobs.job import Job
from bot.services.cases import DAY, CaseService
from bot.store import cases, crises, installs, people, review_queue, signatures

log = logging.getLogger(__name__)

PURGE_AFTER = 7 * DAY
REDELIVERY = 2 * DAY  # how long an emptied case is kept; Slack can resend an event for a day


def sweep(case_service: CaseService, only: str | None = None) -> None:
    """Expire old cases and reviews, mark reviews that are due a reminder, and drop old rows.

    `only` limits the expiry and the reminders to one workspace. Old rows are dropped in all.
    """
    now, settings = case_service.clock(), case_service.settings
    with case_service.database.reading() as db:
        expired = cases.workspaces(db, asked_before=now - settings.keep_days * DAY)
        overdue = review_queue.overdue(
            db,
            remind_before=now - settings.review_remind_hours * people.HOUR,
            expire_before=now - settings.review_expire_days * DAY,
        )
    for case_id, workspace in (expired | overdue).items():
        if only in (None, workspace):
            with _unless_unreadable(case_id):
                case_service.submit(case_id, TimePassed())
    with case_service.database.writing("sweep") as db:
        cases.drop_deleted(db, before=now - REDELIVERY)
        people.drop_old_requests(db, now)
        crises.drop_old(db, now)
        signatures.drop_old(db, now)


def purge_uninstalled(case_service: CaseService, is_back: Callable[[str], bool]) -> None:
    """Delete the data of workspaces that uninstalled the app at least `PURGE_AFTER` ago.

    A workspace for which `is_back` returns true is recorded as installed again instead.
    """
    now = case_service.clock()
    with case_service.database.reading() as db:
        gone, due = installs.uninstalled(db, now), installs.uninstalled(db, now - PURGE_AFTER)
    for workspace in gone:
        if is_back(workspace):
            with case_service.database.writing(workspace) as db:
                installs.note_install(db, workspace)
        elif workspace in due:
            _purge(case_service, workspace)


def finish_deletions(case_service: CaseService) -> None:
    """Try again to remove the messages of deleted cases that are still posted in Slack."""
    with case_service.database.reading() as db:
        unfinished = cases.still_posted(db)
    for case_id in unfinished:
        with _unless_unreadable(case_id):
            if case := case_service.case(case_id):
                case_service.send(Job(Task.SHOW, case.place.workspace, case.asker, case.id))


@contextmanager
def _unless_unreadable(case_id: str) -> Iterator[None]:
    """Log and skip a case that cannot be read, so that the other cases are still processed."""
    try:
        yield
    except ValidationError:
        log.error("A stored case cannot be read, and was left as it is.", extra={"case": case_id})


def _purge(case_service: CaseService, workspace: str) -> None:
    with case_service.database.reading() as db:
        doomed = [case for case, where in cases.workspaces(db).items() if where == workspace]
    for case_id in doomed:
        with _unless_unreadable(case_id):
            case_service.submit(case_id, Deleted())
    with case_service.database.writing(workspace) as db:
        installs.purge(db, workspace)
