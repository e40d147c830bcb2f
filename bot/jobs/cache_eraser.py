"""Clears this process's model caches when text that they may hold is deleted or edited."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bot.conversation.case import Case
from bot.store import cases
from bot.store.database import Database

REMEMBERED = 64


class CacheEraser:
    """Tracks the texts given to the models, and calls `forget` when one is no longer stored."""

    def __init__(self, database: Database, forget: Callable[[], None]) -> None:
        self._database, self._forget = database, forget
        self._given: dict[str, set[str]] = {}
        self._lock = threading.Lock()

    @contextmanager
    def of(self, case: Case) -> Iterator[None]:
        """Wrap a job on the case, then record the case's texts and check that they still exist.

        The check comes last because a job that runs during a deletion may refill the cache.
        """
        try:
            yield
        finally:
            with self._lock:
                self._given[case.id] = self._given.pop(case.id, set()) | _texts(case)
                if surplus := len(self._given) > REMEMBERED:
                    self._given = {case.id: self._given[case.id]}
            if surplus:
                self._forget()
            self.clear(case.id)

    def clear(self, *case_ids: str) -> None:
        """Clear the caches if a tracked text has been deleted or edited, on any replica.

        With no case ids, every tracked case is checked.
        """
        with self._lock:
            given = {one: self._given.get(one, set()) for one in case_ids or self._given}
        if not given:
            return
        with self._database.reading() as db:
            kept = {case.id: _texts(case) for case in cases.load_all(db, given)}
        if stale := [one for one, texts in given.items() if texts - kept.get(one, set())]:
            self._forget()
            with self._lock:
                for one in stale:
                    self._given[one] = kept.get(one, set())


def _texts(case: Case) -> set[str]:
    return {case.quandary, *(turn.said for turn in case.turns)} - {""}
