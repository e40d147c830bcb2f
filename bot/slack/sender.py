"""Makes the bot's calls to Slack's Web API.

No other module sends content through that API, and all content is rendered from screens.
"""

import hashlib
import json
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from http.client import HTTPException
from typing import Self

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.web import SlackResponse

from bot.jobs.job import TryLaterError
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.screen import Message, Screen
from bot.settings import Settings
from bot.slack.blocks import Blocks, Json
from bot.slack.payloads import Install
from bot.store.posts import Post
from inference.errors import QuandaryError

# Errors that are retried. A bad token is included, so that nothing is lost before the operator
# replaces it.
_PASSING = {
    "ratelimited",
    "internal_error",
    "fatal_error",
    "service_unavailable",
    "request_timeout",
    "token_revoked",
    "token_expired",
    "invalid_auth",
    "account_inactive",
}
_INERT = {"unfurl_links": False, "unfurl_media": False, "parse": "none"}


class RefusedError(QuandaryError):
    """Slack rejected a call for a reason that retrying will not fix."""

    def __init__(self, method: str, code: str) -> None:
        super().__init__(f"Slack refused {method}: {code}.")
        self.code = code


class Sender:
    """A client that sends screens to Slack.

    Its methods raise `TryLaterError` for a temporary failure and `RefusedError` for a permanent
    one.
    """

    def __init__(self, client: WebClient, builder: NoticeBuilder) -> None:
        self._client = client
        self._builder = builder
        self._dms: dict[str, str] = {}
        self._not_before: dict[tuple[str, object], float] = {}

    @classmethod
    def from_settings(cls, settings: Settings, builder: NoticeBuilder) -> Self:
        token = settings.slack_bot_token.get_secret_value() if settings.slack_bot_token else None
        # The SDK's retry would post twice after a dropped connection, so the job queue retries.
        return cls(
            WebClient(token, str(settings.slack_url), timeout=10, retry_handlers=[]), builder
        )

    def identify(self) -> Install:
        reply = self._call("auth.test")
        scopes = _header(reply, "x-oauth-scopes").replace(",", " ").split()
        return Install(reply["team_id"], reply["user_id"], frozenset(scopes))

    def set_status(self, channel: str, thread: str, status: str) -> None:
        self._call("agents.sessions.setStatus", channel_id=channel, thread_ts=thread, status=status)

    def is_public(self, channel: str) -> bool:
        """Return whether the channel is public, or False if that cannot be confirmed."""
        try:
            reply = self._call("conversations.info", channel=channel)
        except (RefusedError, TryLaterError):
            return False
        return bool(reply["channel"].get("is_channel")) and reply["channel"]["is_private"] is False

    def pages(self, message: Message) -> int:
        """Return how many Slack messages are needed to show the message."""
        return len(self._render(message.screen, message.reader))

    def post(self, message: Message) -> Post:
        """Post a one-page fixed notice in full, or only the title of any other message.

        `update` fills in the rest. If Slack's reply is lost and the post is retried, no stray copy
        of a card or an answer is left behind.
        """
        content, *more = self._render(message.screen, message.reader)
        if more or not message.screen.fixed:
            content = {"text": content["text"]}
        where = {"channel": self._channel(message), **_thread(message)}
        reply = self._call("chat.postMessage", **where, **content, **_INERT)
        return Post(reply["channel"], reply["ts"], message.reader, _digest(content))

    def update(self, post: Post, screen: Screen, page: int) -> Post:
        content = self._render(screen, post.reader)[page]
        if _digest(content) != post.digest:
            self._call("chat.update", channel=post.channel, ts=post.ts, parse="none", **content)
        return replace(post, digest=_digest(content))

    def whisper(self, channel: str, message: Message, last: Post | None = None) -> Post:
        """Send an ephemeral message, unless it is the same as `last`."""
        pages = self._render(message.screen, message.reader)
        post = Post(channel, "", message.reader, _digest(pages))
        for page in pages if post != last else ():
            where = {"channel": channel, "user": message.reader, **_thread(message)}
            self._call("chat.postEphemeral", parse="none", **where, **page)
        return post

    def delete(self, post: Post) -> None:
        self._call("chat.delete", channel=post.channel, ts=post.ts)

    def open_modal(
        self, trigger: str, user: str, screen: Screen, ticks: Mapping[int, bool] | None = None
    ) -> None:
        view = Blocks(self._builder, user).modal(screen, ticks)
        self._call("views.open", trigger_id=trigger, view=view)

    def update_modal(self, view_id: str, user: str, screen: Screen) -> None:
        self._call("views.update", view_id=view_id, view=Blocks(self._builder, user).modal(screen))

    def publish_home(self, user: str, screen: Screen) -> None:
        self._call("views.publish", user_id=user, view=Blocks(self._builder, user).home(screen))

    def _render(self, screen: Screen, reader: str) -> list[Json]:
        return Blocks(self._builder, reader).pages(screen)

    def _channel(self, message: Message) -> str:
        if not message.channel and message.reader not in self._dms:
            reply = self._call("conversations.open", users=message.reader)
            self._dms[message.reader] = reply["channel"]["id"]
        return message.channel or self._dms[message.reader]

    def _call(self, method: str, **arguments: object) -> SlackResponse:
        # Slack rate-limits posting per channel, and every other method per workspace.
        limit = (method, arguments["channel"] if method == "chat.postMessage" else None)
        if (wait := self._not_before.get(limit, 0) - time.monotonic()) > 0:
            raise TryLaterError("ratelimited", wait)
        call: Callable[..., SlackResponse] = getattr(self._client, method.replace(".", "_"))
        try:
            return call(**arguments)
        except SlackApiError as error:
            raise self._classify(limit, error.response) from None
        except (OSError, HTTPException) as error:
            raise TryLaterError(type(error).__name__) from None

    def _classify(self, limit: tuple[str, object], reply: SlackResponse) -> Exception:
        if reply.status_code == 429:
            seconds = float(_header(reply, "retry-after") or 1)
            self._not_before[limit] = time.monotonic() + seconds
            return TryLaterError("ratelimited", seconds)
        if reply.status_code != 200:
            return TryLaterError(f"HTTP {reply.status_code}")
        code = str(reply["error"])
        return TryLaterError(code) if code in _PASSING else RefusedError(limit[0], code)


def _header(reply: SlackResponse, wanted: str) -> str:
    return next((str(value) for name, value in reply.headers.items() if name.lower() == wanted), "")


def _thread(message: Message) -> Json:
    return {"thread_ts": message.thread} if message.thread else {}


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]
