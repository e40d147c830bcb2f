"""Stores Slack events in batches during a burst, so that they can be acked in time.

Batching is used when events arrive too fast for each to have its own transaction.
"""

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

GATHER = 0.04  # seconds spent collecting events for one batch
LULL = 0.5  # a burst ends after this many seconds with no batch of two or more events
RIGHT_OF_WAY = 5  # seconds at the start of a burst in which acks take priority over jobs


@dataclass
class EventBuffer:
    listener: Listener
    _waiting: list[Json] = field(default_factory=list)
    _batch: "asyncio.Task[None] | None" = None
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    _unread: set[str] = field(default_factory=set)  # the keys of stored batches not yet processed
    _began: float = 0
    _until: float = 0

    @property
    def on(self) -> bool:
        """Return whether a burst of events is in progress."""
        return time.monotonic() < self._until

    @property
    def behind(self) -> bool:
        """Return whether an event that bypassed the buffer might overtake an earlier one."""
        return self.on or bool(self._batch or self._turn.locked() or self._unread)

    def catch_up(self) -> None:
        """Stop tracking the batches that another replica has processed."""
        if keys := set(self._unread):
            with self.listener.case_service.database.reading() as db:
                self._unread.difference_update(keys - inbox.keys(db))

    def give_way(self) -> None:
        """Block during a burst, until at most `RIGHT_OF_WAY` seconds after it began.

        Jobs wait here because they compete with acks for the database and the interpreter.
        """
        while self.on and time.monotonic() < self._began + RIGHT_OF_WAY:
            time.sleep(GATHER)

    def ignores(self, event: Json) -> bool:
        """Return whether the event needs no handling.

        Most events are echoes of the bot's own messages.
        """
        return read(event, self.listener.install) is None

    async def keep(self, event: Json) -> None:
        """Add the event to a batch and wait for its commit, unless the event is ignored."""
        if not self.ignores(event):
            self._waiting.append(event)
            self._batch = self._batch or asyncio.create_task(self._commit())
            await self._batch

    def admit(self, job: Job) -> None:
        """Pass a stored batch's events to the listener, then delete the batch.

        `job.user` holds the batch's key.
        """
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
        async with self._turn:  # the next batch collects events while this one is stored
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
        if not self.on:  # in a burst, the job waits for the next poll so that acks stay fast
            case_service.dispatcher.start([job])
