"""Serves liveness, readiness and metrics to whatever supervises the process."""

import time
from collections.abc import Callable

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.runtime import metrics

STALLED_AFTER = 20
DEAD_AFTER = 300  # seconds without a socket or a heartbeat, after which a restart may help


class Health:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._parts: dict[str, bool] = {}
        self._last_good: dict[str, float] = {}

    def report(self, part: str, works: bool) -> None:
        self._parts = self._parts | {part: works}
        if works or part not in self._last_good:
            self._last_good = self._last_good | {part: self._clock()}
        metrics.READY.labels(part).set(works)

    def readiness(self) -> dict[str, bool]:
        """Return whether each part works, including whether the heartbeat is recent.

        The heartbeat stalls when the database neither answers nor refuses a request.
        """
        return self._parts | {
            "pulse": self._last_good.get("pulse", 0) > self._clock() - STALLED_AFTER
        }

    def liveness(self) -> dict[str, bool]:
        """Return whether the socket and the heartbeat have worked in the last `DEAD_AFTER` seconds.

        Other parts are left out: a restart does not help a database outage or a loading model.
        """
        oldest = self._clock() - DEAD_AFTER
        return {
            part: at > oldest for part, at in self._last_good.items() if part in ("socket", "pulse")
        }

    def app(self) -> web.Application:
        async def answer(request: web.Request) -> web.Response:
            parts = self.liveness() if request.path == "/livez" else self.readiness()
            return web.json_response(parts, status=200 if all(parts.values()) else 503)

        async def measures(_: web.Request) -> web.Response:
            return web.Response(
                body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST}
            )

        app = web.Application()
        app.add_routes(
            [web.get("/livez", answer), web.get("/readyz", answer), web.get("/metrics", measures)]
        )
        return app
