"""Runs the case service's jobs for terminal commands."""

from collections.abc import Callable, Sequence
from functools import cached_property

import sqlalchemy as sa

from bot.conversation.case import OPERATOR, TERMINAL
from bot.conversation.effects import Task
from bot.jobs.job import Dispatcher, Job
from bot.jobs.work import Work
from bot.models import Models
from bot.screens.notice_builder import NoticeBuilder
from bot.services import retention
from bot.services.cases import CaseService
from bot.settings import Settings
from bot.store.database import Database
from bot.terminal.output import note, render


class InlineDispatcher:
    """A dispatcher that runs the terminal's jobs at once, and queues Slack's for the bot."""

    def __init__(self, settings: Settings, database: Database, models: Models) -> None:
        self.builder = NoticeBuilder(settings, lambda: models.judge)
        self.case_service = CaseService(settings, database, self)
        self.work = Work(self.case_service, self.builder, models)
        self.on_change: Callable[[str], None] | None = None

    def tidy(self) -> None:
        """Apply retention to terminal cases, and purge uninstalled workspaces that are due."""
        # This shell may lack the bot's settings, and its defaults must not expire Slack's cases.
        retention.sweep(self.case_service, only=TERMINAL)
        # Only a running bot can detect a reinstall, and it then clears the record of the uninstall.
        retention.purge_uninstalled(self.case_service, is_back=lambda _: False)

    def enqueue(self, db: sa.Connection, jobs: Sequence[Job]) -> None:
        if queued := [job for job in jobs if not _is_local(job)]:
            self._queues.enqueue(db, queued)

    def start(self, jobs: Sequence[Job]) -> None:
        for job in jobs:
            # These two run here even for Slack's cases, so that the operator does not have to
            # wait for the bot to see an outcome or to have deleted text erased.
            if job.task in (Task.SETTLE, Task.SCRUB) or _is_local(job):
                self._run(job)

    def _run(self, job: Job) -> None:
        if job.remark:
            note(render(self.builder.notice(job.remark), job.user))
        elif job.task is Task.SHOW and self.on_change:
            self.on_change(job.case)
        elif job.task not in (Task.SHOW, Task.HOME):
            self.work.run(job)

    @cached_property
    def _queues(self) -> Dispatcher:
        from bot.jobs.queues import Queues  # slow to import, and only Slack's cases need it

        return Queues(self.case_service.database)


def _is_local(job: Job) -> bool:
    return job.workspace == TERMINAL or job.user.startswith(OPERATOR)
