"""Background threads that last for a `with` block: an event loop, servers and periodic tasks."""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from aiohttp import web

from inference.errors import QuandaryError

log = logging.getLogger(__name__)

_T = TypeVar("_T")


@dataclass(frozen=True)
class Loop:
    """A handle on an event loop that runs in another thread."""

    loop: asyncio.AbstractEventLoop

    def run(self, work: Coroutine[Any, Any, _T]) -> _T:
        """Run the coroutine on the loop, and wait for its result."""
        return asyncio.run_coroutine_threadsafe(work, self.loop).result()

    @contextmanager
    def serving(self, app: web.Application, host: str, port: int, setting: str) -> Iterator[None]:
        """Serve the app during the block. If it cannot listen, the error names `setting`."""
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=5)
        self.run(runner.setup())
        try:
            try:
                self.run(web.TCPSite(runner, host, port, backlog=1024).start())
            except OSError as error:
                raise QuandaryError(
                    f"Cannot listen on {host}:{port} ({error.strerror}). Change {setting}."
                ) from None
            yield
        finally:
            self.run(runner.cleanup())


@contextmanager
def event_loop() -> Iterator[Loop]:
    async def finish() -> None:
        await loop.shutdown_default_executor()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, name="network", daemon=True)
    thread.start()
    try:
        yield Loop(loop)
    finally:
        Loop(loop).run(finish())
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


@contextmanager
def every(seconds: float, chore: Callable[[], None]) -> Iterator[None]:
    """Call `chore` at this interval in a background thread, logging any failure."""

    def repeat() -> None:
        while not ended.wait(seconds):
            try:
                chore()
            except Exception:
                log.exception("A chore failed, and will be tried again.")

    ended = threading.Event()
    thread = threading.Thread(target=repeat, name="chore", daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join(seconds)
