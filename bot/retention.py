"""What time does: reminders, expiry, and the purge after an uninstall."""

from collections.abc import Callable

from bot.conversation.effects import Task
from bot.conversation.events import Deleted, TimePassed
from bot.desk import DAY, Desk
from bot.jobs.job import Job
from bot.store import cases, crises, installs, people, queue, signatures

PURGE_AFTER = 7 * DAY
REDELIVERY = 2 * DAY  # Slack can send an event again for a day, so an empty case outlasts that


def sweep(desk: Desk, only: str | None = None) -> None:
    """Of every workspace, or of `only`."""
    now, settings = desk.clock(), desk.settings
    with desk.database.reading() as db:
        expired = cases.workspaces(db, asked_before=now - settings.keep_days * DAY)
        overdue = queue.overdue(
            db,
            remind_before=now - settings.review_remind_hours * people.HOUR,
            expire_before=now - settings.review_expire_days * DAY,
        )
    for case_id, workspace in (expired | overdue).items():
        if only in (None, workspace):
            desk.submit(case_id, TimePassed())
    with desk.database.writing("sweep") as db:
        cases.drop_deleted(db, before=now - REDELIVERY)
        people.drop_old_requests(db, now)
        crises.drop_old(db, now)
        signatures.drop_old(db, now)


def purge_uninstalled(desk: Desk, is_back: Callable[[str], bool]) -> None:
    now = desk.clock()
    with desk.database.reading() as db:
        gone, due = installs.uninstalled(db, now), installs.uninstalled(db, now - PURGE_AFTER)
    for workspace in gone:
        if is_back(workspace):
            with desk.database.writing(workspace) as db:
                installs.note_install(db, workspace)
        elif workspace in due:
            _purge(desk, workspace)


def finish_deletions(desk: Desk) -> None:
    """Tries again to remove messages that Slack would not let the bot remove at the time."""
    with desk.database.reading() as db:
        unfinished = cases.still_posted(db)
    for case in filter(None, map(desk.case, unfinished)):
        desk.send(Job(Task.SHOW, case.place.workspace, case.asker, case.id))


def _purge(desk: Desk, workspace: str) -> None:
    with desk.database.reading() as db:
        doomed = [case for case, where in cases.workspaces(db).items() if where == workspace]
    for case_id in doomed:
        desk.submit(case_id, Deleted())
    with desk.database.writing(workspace) as db:
        installs.purge(db, workspace)
