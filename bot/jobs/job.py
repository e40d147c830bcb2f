"""A job is ids alone, so neither the queue nor its history ever holds what someone wrote."""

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
    key: str = ""  # two jobs with one key are one job
    tries: int = 0
    due: float = 0  # its place in line, if it waits for the language model


class Dispatcher(Protocol):
    def enqueue(self, db: sa.Connection, jobs: Sequence[Job]) -> None:
        """Called inside the transaction that changes the case."""

    def start(self, jobs: Sequence[Job]) -> None:
        """Called once that transaction has committed."""


class TryLaterError(QuandaryError):
    """Slack or the database is busy or out of reach. A queued job is run again."""

    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds
