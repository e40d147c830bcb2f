"""Names a replica, records its heartbeat, and takes over the jobs of replicas that stop."""

import hashlib
import itertools
import logging
import socket
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.jobs.queues import Queues
from bot.runtime import metrics
from bot.store import replicas
from bot.store.database import Database

log = logging.getLogger(__name__)

SILENCE = 20  # seconds without a heartbeat, after which a replica's jobs are taken over


@contextmanager
def name_in(home: Path) -> Iterator[str]:
    """Yield a replica name that no other running process has, and hold it with a lock file.

    A restarted process gets its old name back, and so resumes its unfinished jobs at once.
    """
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    where = f"{socket.gethostname()} {uuid.getnode()} {home.resolve()}"
    for seat in itertools.count():
        try:
            held = FileLock(home / f"replica-{seat}.lock", mode=0o600).acquire(blocking=False)
        except Timeout:
            continue
        with held:
            yield f"{hashlib.sha256(where.encode()).hexdigest()[:12]}-{seat}"
            return


class Replica:
    def __init__(
        self,
        database: Database,
        queues: Queues,
        workspace: str,
        name: str,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._database, self._queues, self._clock = database, queues, clock
        self._workspace, self._name = workspace, name
        self._last = clock()
        self._heard: dict[str, tuple[int | None, float]] = {}

    def beat(self) -> None:
        """Record a heartbeat, and requeue the jobs of replicas whose heartbeats have stopped."""
        # After a failure or a stall, time the other replicas' silence from zero again, because
        # they may have been unable to reach the database too.
        now = self._clock()
        heard = self._heard if now - self._last < SILENCE / 2 else {}
        self._heard, self._last = {}, now
        with self._database.writing("replicas") as db:
            counts = replicas.beat(db, self._workspace, self._name)
        workers = self._queues.workers()
        for other in {*counts, *workers} - {self._name}:
            count, since = heard.get(other, (-1, now))
            self._heard[other] = (counts.get(other), since if count == counts.get(other) else now)
        if silent := [other for other, (_, since) in self._heard.items() if now - since > SILENCE]:
            taken = self._queues.take_over(silent)
            metrics.HANDED_OVER.inc(taken)
            log.log(
                logging.WARNING if taken else logging.INFO, "Took %d jobs from %s.", taken, silent
            )
            with self._database.writing("replicas") as db:
                replicas.drop(db, silent)
