"""Delivers payloads to the app by Socket Mode or signed HTTP, with Slack's deadline and retries."""

import asyncio
import hashlib
import hmac
import itertools
import json
import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

from bot.fake_slack.entities import APP
from bot.fake_slack.errors import Json
from bot.fake_slack.record import Delivery, Failure, Kind
from bot.fake_slack.workspace import Workspace

MAX_SOCKETS = 10
_REFRESH_GRACE_SECONDS = 10


@dataclass(frozen=True)
class Timing:
    """The deadline for an ack and the delay before each retry, in seconds."""

    ack_seconds: float = 3
    retry_after: Sequence[float] = (0, 60, 300)  # events only: nothing else is sent again


class _UndeliveredError(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class EventDelivery:
    """Sends events, commands and interactions to the app, and records each attempt.

    It runs on the server's event loop.
    """

    def __init__(self, workspace: Workspace, signing_secret: str, timing: Timing) -> None:
        self.request_url: str | None = None  # set it to deliver by HTTP
        self.deliveries: list[Delivery] = []
        self.sockets: list[web.WebSocketResponse] = []  # those that take new envelopes
        self.in_flight = 0
        self._workspace = workspace
        self._secret = signing_secret
        self._timing = timing
        self._turn = itertools.count()
        self._connected = asyncio.Event()
        self._transports: dict[web.WebSocketResponse, asyncio.Transport] = {}
        self._awaited: dict[str, tuple[web.WebSocketResponse, asyncio.Future[Json]]] = {}
        self._background: set[asyncio.Task[None]] = set()

    async def deliver(self, kind: Kind, payload: Json, attempt: int = 0) -> Delivery:
        """Make one attempt to deliver a payload, and return the record of it.

        An event that fails is retried in the background.
        """
        with self._workspace.changing():
            self.in_flight += 1
        return await self._attempt(kind, payload, attempt, "timeout")

    def announce(self, events: list[Json]) -> None:
        """Deliver events without waiting for their acks."""
        for event in events:
            self._later(event, 0, "timeout", 0)

    def _later(self, event: Json, attempt: int, reason: Failure, delay: float) -> None:
        def start() -> None:
            self.in_flight += 1

        async def send() -> None:
            if delay:
                await asyncio.sleep(delay)
                start()
            await self._attempt("events_api", event, attempt, reason)

        if not delay:
            start()
        task = asyncio.create_task(send())
        self._background.add(task)
        task.add_done_callback(self._background.discard)

    async def _attempt(self, kind: Kind, payload: Json, attempt: int, reason: Failure) -> Delivery:
        started = time.perf_counter()
        response: Json = {}
        failure: Failure | None = None
        try:
            if self.request_url:
                response = await self._by_http(self.request_url, kind, payload, attempt, reason)
            else:
                response = await self._by_socket(kind, payload, attempt, reason)
        except _UndeliveredError as undelivered:
            failure = undelivered.failure
        except TimeoutError:
            failure = "timeout"
        except (ConnectionError, aiohttp.ClientError):
            failure = "connection_failed"
        seconds = time.perf_counter() - started
        delivery = Delivery(kind, payload, attempt, seconds, failure, response)
        with self._workspace.changing():
            self.deliveries.append(delivery)
            self.in_flight -= 1
            if failure and kind == "events_api" and attempt < len(self._timing.retry_after):
                self._later(payload, attempt + 1, failure, self._timing.retry_after[attempt])
        return delivery

    async def _by_socket(self, kind: Kind, payload: Json, attempt: int, reason: Failure) -> Json:
        envelope_id = str(uuid.uuid4())
        envelope: Json = {
            "envelope_id": envelope_id,
            "type": kind,
            "payload": payload,
            "accepts_response_payload": kind != "events_api",
        }
        if kind == "events_api":
            envelope |= {"retry_attempt": attempt, "retry_reason": reason if attempt else ""}
        socket = await self._next_socket()
        ack: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        self._awaited[envelope_id] = (socket, ack)
        try:
            await socket.send_json(envelope)
            return await asyncio.wait_for(ack, self._timing.ack_seconds)
        finally:
            del self._awaited[envelope_id]

    async def _next_socket(self) -> web.WebSocketResponse:
        try:
            async with asyncio.timeout(self._timing.ack_seconds):
                while not self.sockets:
                    self._connected.clear()
                    await self._connected.wait()
        except TimeoutError:
            raise _UndeliveredError("connection_failed") from None
        return self.sockets[next(self._turn) % len(self.sockets)]

    async def _by_http(
        self, url: str, kind: Kind, payload: Json, attempt: int, reason: Failure
    ) -> Json:
        content_type = "application/x-www-form-urlencoded"
        if kind == "events_api":
            body, content_type = json.dumps(payload), "application/json"
        else:
            body = urlencode({"payload": json.dumps(payload)} if kind == "interactive" else payload)
        stamp = int(time.time())
        digest = hmac.new(self._secret.encode(), f"v0:{stamp}:{body}".encode(), hashlib.sha256)
        headers = {
            "Content-Type": content_type,
            "X-Slack-Request-Timestamp": str(stamp),
            "X-Slack-Signature": f"v0={digest.hexdigest()}",
        }
        if attempt:
            headers["X-Slack-Retry-Num"] = str(attempt)
            headers["X-Slack-Retry-Reason"] = "http_timeout" if reason == "timeout" else reason
        async with (
            asyncio.timeout(self._timing.ack_seconds),
            aiohttp.request("POST", url, data=body, headers=headers) as reply,
        ):
            if not reply.ok:
                raise _UndeliveredError("http_error")
            text = await reply.text()
            if text and reply.content_type == "application/json":
                return dict(json.loads(text))
            return {"text": text} if text else {}

    async def serve_socket(self, request: web.Request) -> web.WebSocketResponse:
        """Serve one Socket Mode connection, reading the app's acks until it closes."""
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        if len(self._transports) >= MAX_SOCKETS or request.transport is None:
            await socket.send_json({"type": "disconnect", "reason": "too_many_websockets"})
            return socket
        self._transports[socket] = request.transport
        try:
            hello = {"type": "hello", "num_connections": len(self._transports)}
            await socket.send_json(hello | {"connection_info": {"app_id": APP}})
            with self._workspace.changing():
                self.sockets.append(socket)
            self._connected.set()
            async for frame in socket:
                if frame.type is aiohttp.WSMsgType.TEXT:
                    self._take_ack(frame.json())
        finally:
            self._retire(socket)
            del self._transports[socket]
            for sent_on, ack in self._awaited.values():
                if sent_on is socket and not ack.done():
                    ack.set_exception(_UndeliveredError("connection_failed"))
        return socket

    def _take_ack(self, ack: Json) -> None:
        awaited = self._awaited.get(ack.get("envelope_id", ""))
        if awaited and not awaited[1].done():
            awaited[1].set_result(ack.get("payload") or {})

    def _retire(self, socket: web.WebSocketResponse) -> None:
        with self._workspace.changing():
            if socket in self.sockets:
                self.sockets.remove(socket)

    async def drop_sockets(self) -> None:
        for socket, transport in list(self._transports.items()):
            self._retire(socket)
            transport.abort()

    async def refresh_sockets(self) -> None:
        for socket in list(self.sockets):
            self._retire(socket)
            close = self._transports[socket].close
            asyncio.get_running_loop().call_later(_REFRESH_GRACE_SECONDS, close)
            await socket.send_json({"type": "disconnect", "reason": "refresh_requested"})
