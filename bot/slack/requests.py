"""Builds the Bolt app, which receives Slack's requests over Socket Mode or HTTP."""

import asyncio
import logging
import os
import re
from collections.abc import Callable

from aiohttp import web
from slack_bolt import Ack, App, BoltRequest, BoltResponse
from slack_sdk import WebClient

from bot.runtime import metrics
from bot.slack.blocks import Json

log = logging.getLogger(__name__)

PATH = "/slack/events"


def bolt(
    client: WebClient,
    receive: Callable[[Json], Json],
    secret: str = "",
    is_new: Callable[[str], bool] = lambda _: True,
) -> App:
    """Return a Bolt app that passes every event, command, action and view to `receive`.

    Its one listener does not use Bolt's helpers for sending, because they bypass the gate. For an
    HTTP request, Bolt checks the signature and the age, and `is_new` checks that it is not a
    replay.
    """
    # Another app's environment variables would make Bolt use OAuth and ignore the token.
    os.environ.pop("SLACK_CLIENT_ID", None)
    app = App(
        name="quandary",
        client=client,
        signing_secret=secret,
        process_before_response=True,  # ack after the commit, so that Slack retries a failure
        request_verification_enabled=bool(secret),  # nothing is signed in Socket Mode
    )

    def listen(body: Json, request: BoltRequest, ack: Ack) -> BoltResponse | None:
        if secret and not is_new(request.headers["x-slack-signature"][0]):
            return BoltResponse(status=409)
        ack(receive(body) or "")
        return None

    def fail(error: Exception) -> BoltResponse:
        log.error("A request from Slack failed.", exc_info=error)
        return BoltResponse(status=500)

    anything = re.compile(".*")
    for register in (app.event, app.command, app.action, app.view):
        register(anything)(listen)
    app.error(fail)
    return app


def http_app(app: App) -> web.Application:
    async def handle(request: web.Request) -> web.Response:
        with metrics.ACKS.time():
            try:
                asked = BoltRequest(body=await request.text(), headers=dict(request.headers))
                reply = await asyncio.to_thread(app.dispatch, asked)
            except (ValueError, TypeError, LookupError, AttributeError):
                raise web.HTTPBadRequest from None  # Bolt parses before it checks the signature
        headers = reply.first_headers_without_set_cookie()
        return web.Response(status=reply.status, body=reply.body, headers=headers)

    served = web.Application()
    served.router.add_post(PATH, handle)
    return served
