"""Defines a job and the interface that dispatches jobs.

A job refers to text only by id, so neither the queue nor its history holds what anyone wrote.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import sqlalchemy as sa

from bot.conversation.case import Remark
from bot.conversation.effects import Task
from inference.errors import QuandaryError


@dataclass(frozen=True)
class Job:
    task: Task
    workspace: str
    user: str
    case: str = ""
    number: int = 0
    revision: int = 0
    remark: Remark | None = None
    minutes: int = 0
    in_place: bool = False
    key: str = ""  # jobs with the same nonempty key are queued only once
    tries: int = 0
    due: float = 0  # the time that orders it on the waitlist for the language model, or 0


class Dispatcher(Protocol):
    def enqueue(self, db: sa.Connection, jobs: Sequence[Job]) -> None:
        """Queue the jobs, inside the transaction that changes the case."""

    def start(self, jobs: Sequence[Job]) -> None:
        """Start the jobs, once the transaction that queued them has committed."""


class TryLaterError(QuandaryError):
    """Raised when Slack or the database is busy or unreachable. A queued job is then retried."""

    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds
