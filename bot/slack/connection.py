"""Connects to Slack in Socket Mode.

This uses the SDK's aiohttp client. The default client takes three seconds to release a socket that
Slack has refreshed, and Slack needs an ack within three seconds.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

import aiohttp
from slack_bolt import App
from slack_bolt.adapter.socket_mode.async_internals import send_async_response
from slack_bolt.adapter.socket_mode.internals import run_bolt_app
from slack_sdk.errors import SlackApiError
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.async_client import AsyncBaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.socket_mode.response import SocketModeResponse
from slack_sdk.web.async_client import AsyncWebClient

from bot.runtime import metrics
from bot.runtime.background import Loop
from bot.slack.event_buffer import EventBuffer
from inference.errors import QuandaryError

log = logging.getLogger(__name__)

CONNECT_SECONDS = 60  # Slack issues about one socket URL a minute


@contextmanager
def connected(
    loop: Loop, app: App, buffer: EventBuffer, app_token: str
) -> Iterator[Callable[[], bool]]:
    """Open the socket, and yield a function that reports whether it is connected."""
    socket = loop.run(_open(app, buffer, app_token))
    try:
        yield lambda: loop.run(socket.is_connected())
    finally:
        loop.run(socket.close())  # type: ignore[no-untyped-call]


class _Socket(SocketModeClient):
    async def connect(self) -> None:
        """Connect, and request a new URL whenever an attempt times out.

        The SDK would retry the same URL forever, although a URL soon expires.
        """
        while not self.closed:
            try:
                async with asyncio.timeout(CONNECT_SECONDS):
                    await super().connect()  # type: ignore[no-untyped-call]
            except TimeoutError:
                log.warning("Could not open a socket to Slack. Trying again.")
                self.wss_uri = None
            else:
                return


async def _open(app: App, buffer: EventBuffer, app_token: str) -> _Socket:
    lane = asyncio.Lock()  # only one event at a time may bypass the buffer

    async def handle(client: AsyncBaseSocketModeClient, request: SocketModeRequest) -> None:
        with metrics.ACKS.time():
            started, is_event = time.time(), request.type == "events_api"
            if is_event and (lane.locked() or buffer.behind or buffer.ignores(request.payload)):
                await buffer.keep(request.payload)
                await client.send_socket_mode_response(SocketModeResponse(request.envelope_id))
                return
            async with lane if is_event else nullcontext():
                response = await asyncio.to_thread(run_bolt_app, app, request)
            await send_async_response(client, request, response, started)

    socket = _Socket(app_token, web_client=AsyncWebClient(base_url=app.client.base_url))
    socket.socket_mode_request_listeners.append(handle)
    try:
        socket.wss_uri = await socket.issue_new_wss_url()
    except (SlackApiError, aiohttp.ClientError, TimeoutError) as error:
        await socket.close()  # type: ignore[no-untyped-call]
        code = error.response["error"] if isinstance(error, SlackApiError) else "nothing"
        raise QuandaryError(f"Slack said {code}. Check QUANDARY_SLACK_APP_TOKEN.") from None
    await socket.connect()
    return socket
