"""When events come faster than a transaction each allows, they are stored in batches and acked."""

import asyncio
import logging
import secrets
import time
from dataclasses import dataclass, field

from bot.conversation.effects import Task
from bot.jobs.job import Job
from bot.slack.blocks import Json
from bot.slack.listener import Listener
from bot.slack.payloads import read
from bot.store import inbox
from bot.store.database import OUTAGES

log = logging.getLogger(__name__)

GATHER = 0.04  # seconds, like the next two
LULL = 0.5  # with no two events together, which ends a rush
RIGHT_OF_WAY = 5  # for which acks come before jobs


@dataclass
class EventBuffer:
    listener: Listener
    _waiting: list[Json] = field(default_factory=list)
    _batch: "asyncio.Task[None] | None" = None
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    _unread: set[str] = field(default_factory=set)  # the keys of stored batches
    _began: float = 0
    _until: float = 0

    @property
    def on(self) -> bool:
        return time.monotonic() < self._until

    @property
    def behind(self) -> bool:
        """Whether an event that went straight to its case might overtake an earlier one."""
        return self.on or bool(self._batch or self._turn.locked() or self._unread)

    def catch_up(self) -> None:
        """Notes the batches that another replica has read."""
        if keys := set(self._unread):
            with self.listener.case_service.database.reading() as db:
                self._unread.difference_update(keys - inbox.keys(db))

    def give_way(self) -> None:
        """Jobs compete with acks for the database and the interpreter."""
        while self.on and time.monotonic() < self._began + RIGHT_OF_WAY:
            time.sleep(GATHER)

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
        database = self.listener.case_service.database
        with database.reading() as db:
            events = inbox.load(db, job.user)
        for event in events:
            self.give_way()
            try:
                self.listener.receive(event)
            except OUTAGES:
                raise
            except Exception:
                log.exception("An event from Slack failed.")
        with database.writing(job.user) as db:
            inbox.remove(db, job.user)
        self._unread.discard(job.user)

    async def _commit(self) -> None:
        async with self._turn:  # the next batch gathers meanwhile
            if not self.on:
                self._began = time.monotonic()
                self._until = self._began + LULL
            await asyncio.sleep(GATHER)
            events, self._waiting, self._batch = self._waiting, [], None
            if len(events) > 1:
                self._until = time.monotonic() + LULL
            await asyncio.to_thread(self._store, events)

    def _store(self, events: list[Json]) -> None:
        case_service, key = self.listener.case_service, secrets.token_hex(8)
        job = Job(Task.ADMIT, self.listener.install.workspace, key)
        with case_service.database.writing(key) as db:
            inbox.add(db, job.workspace, key, events)
            case_service.dispatcher.enqueue(db, [job])
        self._unread.add(key)
        if not self.on:  # otherwise it is left for the next poll, so as not to slow the rush
            case_service.dispatcher.start([job])
