"""What becomes of a job that keeps killing its worker."""

from dataclasses import replace

from bot.conversation.case import Remark
from bot.conversation.effects import Task
from bot.conversation.events import Failed, Located
from bot.conversation.turns import WORK
from bot.desk import Desk
from bot.jobs.job import Job

PARDONS = 3


def give_up(desk: Desk, job: Job) -> None:
    if job.task in WORK.values():
        desk.call_up(job)
        desk.submit(job.case, Failed(job.number, job.revision, Remark.OUTAGE))
    elif job.task is Task.LOCATE:
        desk.submit(job.case, Located(job.number, job.revision, public=False))
    elif job.task is not Task.SETTLE and job.tries < PARDONS:
        # It runs no model, so it was probably only standing beside the job that did.
        desk.send(replace(job, key="", tries=job.tries + 1))
