"""Bolt in Socket Mode.

The SDK's aiohttp client carries the socket, because its default client takes three seconds to
let go of a socket that Slack has refreshed, and that is all the time there is for an ack.
"""

import asyncio
import logging
import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from slack_bolt import Ack, App, BoltResponse
from slack_bolt.adapter.socket_mode.async_internals import send_async_response
from slack_bolt.adapter.socket_mode.internals import run_bolt_app
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.async_client import AsyncBaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.web.async_client import AsyncWebClient

from bot.slack.blocks import Json
from inference.errors import QuandaryError

log = logging.getLogger(__name__)

LISTENERS = 16
CONNECT_SECONDS = 60  # Slack issues about one address a minute


def bolt(client: WebClient, receive: Callable[[Json], Json]) -> App:
    """The one listener takes none of the senders that Bolt offers, which know no gate."""
    # Another app's variables would switch Bolt to OAuth, and it would ignore the token.
    os.environ.pop("SLACK_CLIENT_ID", None)
    app = App(
        name="quandary",
        client=client,
        process_before_response=True,  # ack after the commit, so that Slack retries a failure
        request_verification_enabled=False,  # nothing is signed in Socket Mode
    )

    def listen(body: Json, ack: Ack) -> None:
        ack(receive(body) or "")

    def fail(error: Exception) -> BoltResponse:
        log.error("A request from Slack failed.", exc_info=error)
        return BoltResponse(status=500)

    anything = re.compile(".*")
    for register in (app.event, app.command, app.action, app.view):
        register(anything)(listen)
    app.error(fail)
    return app


@contextmanager
def connected(app: App, app_token: str) -> Iterator[None]:
    loop = asyncio.new_event_loop()
    loop.set_default_executor(ThreadPoolExecutor(LISTENERS, "listener"))
    thread = threading.Thread(target=loop.run_forever, name="socket", daemon=True)
    thread.start()
    try:
        socket = asyncio.run_coroutine_threadsafe(_open(app, app_token), loop).result()
        try:
            yield
        finally:
            asyncio.run_coroutine_threadsafe(_close(socket), loop).result()
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


class _Socket(SocketModeClient):
    async def connect(self) -> None:
        """The SDK would try one address for ever, though an address soon expires."""
        while not self.closed:
            try:
                async with asyncio.timeout(CONNECT_SECONDS):
                    await super().connect()  # type: ignore[no-untyped-call]
            except TimeoutError:
                log.warning("Could not open a socket to Slack. Trying again.")
                self.wss_uri = None
            else:
                return


async def _open(app: App, app_token: str) -> _Socket:
    async def handle(client: AsyncBaseSocketModeClient, request: SocketModeRequest) -> None:
        started = time.time()
        response = await asyncio.to_thread(run_bolt_app, app, request)
        await send_async_response(client, request, response, started)

    socket = _Socket(app_token, web_client=AsyncWebClient(base_url=app.client.base_url))
    socket.socket_mode_request_listeners.append(handle)
    try:
        socket.wss_uri = await socket.issue_new_wss_url()
    except SlackApiError as error:
        await _close(socket)
        code = error.response["error"]
        raise QuandaryError(f"Slack said {code}. Check QUANDARY_SLACK_APP_TOKEN.") from None
    await socket.connect()
    return socket


async def _close(socket: _Socket) -> None:
    await socket.close()  # type: ignore[no-untyped-call]
    await asyncio.get_running_loop().shutdown_default_executor()
    await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)
