"""The fake Slack's HTTP server, which checks tokens, injects faults and records calls.

It listens on the loopback interface, and runs on its own thread.
"""

import asyncio
import json
import secrets
import socket
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, TypeVar

from aiohttp import web

from bot.fake_slack.delivery import EventDelivery, Timing
from bot.fake_slack.errors import Json, RefusedError
from bot.fake_slack.markup import live_in
from bot.fake_slack.record import Call
from bot.fake_slack.webapi import WebApi
from bot.fake_slack.workspace import Workspace

T = TypeVar("T")

_JSON_ARGUMENTS = ("blocks", "view", "mrkdwn", "link_names")
_MAX_REQUEST_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Fault:
    """A failure to inject into one call.

    If `error` is None, the call takes effect but its reply is lost.
    """

    error: str | None = None
    status: int = HTTPStatus.OK
    retry_after: int | None = None


class Server:
    def __init__(self, workspace: Workspace, timing: Timing) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.bot_token = f"xoxb-{secrets.token_hex(12)}"
        self.app_token = f"xapp-{secrets.token_hex(12)}"
        self.signing_secret = secrets.token_hex(16)
        self.calls: list[Call] = []
        self.faults: defaultdict[str, deque[Fault]] = defaultdict(deque)
        self.delivery = EventDelivery(workspace, self.signing_secret, timing)
        self.api = WebApi(workspace, self.url, self.delivery.announce)
        self._workspace = workspace
        self._socket_path = f"/socket/{secrets.token_hex(12)}"
        self._loop: Future[asyncio.AbstractEventLoop] = Future()
        self._stopping = asyncio.Event()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._serve()), name="slack-standin", daemon=True
        )

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._loop.result().call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Run `work` on the server's event loop, and return its result.

        Call this from another thread, and without holding the workspace's lock.
        """
        return asyncio.run_coroutine_threadsafe(work, self._loop.result()).result()

    def recorded(self, method: str, arguments: Json, act: Callable[[], T]) -> T:
        """Call `act` to carry out a request from the app, and record the outcome."""
        with self._workspace.changing():
            try:
                result = act()
            except RefusedError as refused:
                self.calls.append(Call(method, arguments, refused.code, refused.detail))
                raise
            self.calls.append(Call(method, arguments, live=tuple(live_in(arguments))))
            return result

    async def _serve(self) -> None:
        self._loop.set_result(asyncio.get_running_loop())
        app = web.Application(client_max_size=_MAX_REQUEST_BYTES)
        app.router.add_route("*", "/api/{method}", self._call)
        app.router.add_post("/respond/{key}", self._respond)
        app.router.add_get(self._socket_path, self.delivery.serve_socket)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        await web.SockSite(runner, self._listener, backlog=1024).start()
        await self._stopping.wait()
        await self.delivery.drop_sockets()
        await runner.cleanup()

    async def _call(self, request: web.Request) -> web.Response:
        method = request.match_info["method"]
        arguments = await _arguments(request)
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        token = arguments.pop("token", token)
        fault = self.faults[method].popleft() if self.faults[method] else None
        if fault and fault.error:
            with self._workspace.changing():
                self.calls.append(Call(method, arguments, fault.error, injected=True))
            wait = {} if fault.retry_after is None else {"Retry-After": str(fault.retry_after)}
            failure = {"ok": False, "error": fault.error}
            return web.json_response(failure, status=fault.status, headers=wait)
        try:
            result = self.recorded(method, arguments, lambda: self._act(method, token, arguments))
            reply = {"ok": True} | result
        except RefusedError as refused:
            reply = _refusal(refused)
        if fault and request.transport:
            request.transport.abort()
        scopes = ",".join(sorted(self._workspace.installation.scopes))
        return web.json_response(reply, headers={"x-oauth-scopes": scopes})

    def _act(self, method: str, token: str, arguments: Json) -> Json:
        if token not in (self.bot_token, self.app_token):
            raise RefusedError("invalid_auth" if token else "not_authed")
        opens_socket = method == "apps.connections.open"
        if opens_socket != (token == self.app_token):
            raise RefusedError("not_allowed_token_type")
        if opens_socket:
            return {"url": self.url.replace("http", "ws", 1) + self._socket_path}
        if self._workspace.token_error:
            raise RefusedError(self._workspace.token_error)
        return self.api.call(method, arguments)

    async def _respond(self, request: web.Request) -> web.Response:
        key, arguments = request.match_info["key"], await _arguments(request)
        try:
            self.recorded("response_url", arguments, lambda: self.api.respond(key, arguments))
        except RefusedError as refused:
            return web.Response(status=HTTPStatus.NOT_FOUND, text=refused.code)
        return web.Response(text="ok")


async def _arguments(request: web.Request) -> Json:
    """Return a request's arguments, from its query string and its JSON or form body.

    Forms and query strings hold structured values as JSON text, which is decoded here.
    """
    if request.content_type == "application/json" and request.can_read_body:
        arguments = {**request.query, **await request.json()}
    else:
        arguments = {**request.query, **await request.post()}
    for name in _JSON_ARGUMENTS:
        if isinstance(text := arguments.get(name), str):
            with suppress(ValueError):  # left as text, it fails the method's own check
                arguments[name] = json.loads(text)
    return arguments


def _refusal(refused: RefusedError) -> Json:
    reply: Json = {"ok": False, "error": refused.code}
    if refused.code == "missing_scope":
        reply["needed"] = refused.detail
    elif refused.detail:
        reply["response_metadata"] = {"messages": [f"[ERROR] {refused.detail}"]}
    return reply
