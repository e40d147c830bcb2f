"""When events come faster than a transaction each allows, they are stored in batches and acked."""

import asyncio
import logging
import secrets
from dataclasses import dataclass, field

from bot.conversation.effects import Task
from bot.jobs.job import Job
from bot.slack.blocks import Json
from bot.slack.listener import Listener
from bot.slack.payloads import read
from bot.store import inbox
from bot.store.database import OUTAGES

log = logging.getLogger(__name__)


@dataclass
class Rush:
    listener: Listener
    _waiting: list[Json] = field(default_factory=list)
    _batch: "asyncio.Task[None] | None" = None
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    def ignores(self, event: Json) -> bool:
        """Most events are echoes of the bot's own messages."""
        return read(event, self.listener.install) is None

    async def keep(self, event: Json) -> None:
        """Returns once it is committed."""
        if not self.ignores(event):
            self._waiting.append(event)
            self._batch = self._batch or asyncio.create_task(self._commit())
            await self._batch

    def admit(self, job: Job) -> None:
        database = self.listener.desk.database
        with database.reading() as db:
            events = inbox.load(db, job.user)
        for event in events:
            try:
                self.listener.receive(event)
            except OUTAGES:
                raise
            except Exception:
                log.exception("An event from Slack failed.")
        with database.writing(job.user) as db:
            inbox.remove(db, job.user)

    async def _commit(self) -> None:
        async with self._turn:  # the next batch gathers meanwhile
            events, self._waiting, self._batch = self._waiting, [], None
            await asyncio.to_thread(self._store, events)

    def _store(self, events: list[Json]) -> None:
        """The job is left for the next poll, so that it does not slow the rest of the rush."""
        desk, workspace, key = (
            self.listener.desk,
            self.listener.install.workspace,
            secrets.token_hex(8),
        )
        with desk.database.writing(key) as db:
            inbox.add(db, workspace, key, events)
            desk.dispatcher.enqueue(db, [Job(Task.ADMIT, workspace, key)])
