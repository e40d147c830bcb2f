"""Handles dead-letter jobs, whose worker died each time that it ran them."""

from dataclasses import replace

from bot.conversation.case import Remark
from bot.conversation.effects import Task
from bot.conversation.events import Failed, Located
from bot.conversation.turns import WORK
from bot.jobs.job import Job
from bot.services.cases import CaseService

MAX_REQUEUES = 3


def give_up(case_service: CaseService, job: Job) -> None:
    """Fail a dead-letter job's turn, assume a private channel, or requeue it, by its task.

    A `SETTLE` job is dropped, and so is one that has used up `MAX_REQUEUES`.
    """
    if job.task in WORK.values():
        case_service.call_up(job)
        case_service.submit(job.case, Failed(job.number, job.revision, Remark.OUTAGE))
    elif job.task is Task.LOCATE:
        case_service.submit(job.case, Located(job.number, job.revision, public=False))
    elif job.task is not Task.SETTLE and job.tries < MAX_REQUEUES:
        # This job runs no model, so another job in the same worker probably caused the crashes.
        case_service.send(replace(job, key="", tries=job.tries + 1))
