"""The workspace's people, conversations and views, and the rules that keep them consistent."""

import itertools
import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from bot.fake_slack.blocks import Home, Modal, check_blocks, check_view
from bot.fake_slack.entities import BOT_USER, TEAM, Channel, Installation, Message, User, View
from bot.fake_slack.errors import Json, RefusedError
from bot.fake_slack.forms import Entries

TRIGGER_SECONDS = 3
RESPONSE_URL_SECONDS = 30 * 60
RESPONSE_URL_USES = 5
MODAL_DEPTH = 3


@dataclass(frozen=True)
class Ticket:
    """A trigger id or a response URL, which lets the app answer a person for a short time."""

    user: str
    expires: float
    uses: int
    channel: str = ""
    message: Message | None = None


class Workspace:
    """The state of the fake Slack.

    Hold `lock` to read it, and use `changing()` to write to it.
    """

    def __init__(self, installation: Installation) -> None:
        self.installation = installation
        self.lock = threading.Condition()
        self.token_error: str | None = None  # why the bot token no longer works
        self.skew = 0.0
        self.users = {BOT_USER: User(BOT_USER, installation.name, is_bot=True)}
        self.channels: dict[str, Channel] = {}
        self.messages: defaultdict[str, dict[str, Message]] = defaultdict(dict)  # by channel, ts
        self.modals: defaultdict[str, list[View]] = defaultdict(list)  # a stack for each user
        self.homes: dict[str, View] = {}
        self.entries = Entries()
        self._tickets: dict[str, Ticket] = {}
        self._serial = itertools.count(1)
        self._microseconds = 0

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Hold the lock during a change, and then wake any waiting threads."""
        with self.lock:
            try:
                yield
            finally:
                self.lock.notify_all()

    def now(self) -> float:
        return time.time() + self.skew

    def new_ts(self) -> str:
        self._microseconds = max(self._microseconds + 1, int(self.now() * 1e6))
        return "{}.{:06}".format(*divmod(self._microseconds, 10**6))

    def new_id(self, prefix: str) -> str:
        return f"{prefix}{next(self._serial):04}{secrets.token_hex(3).upper()}"

    def user(self, user: str) -> User:
        if user not in self.users:
            raise RefusedError("user_not_found")
        return self.users[user]

    def direct_channel(self, user: str) -> Channel:
        channel = Channel(f"D{user[1:]}", "directmessage", "im", frozenset({user, BOT_USER}))
        return self.channels.setdefault(channel.id, channel)

    def visible_channel(self, channel_id: str) -> Channel:
        """Return the channel, or raise `RefusedError` if the bot cannot see it."""
        channel = self.channels.get(channel_id)
        if channel is None or (channel.kind != "channel" and BOT_USER not in channel.members):
            raise RefusedError("channel_not_found")
        return channel

    def is_shared(self, channel: Channel) -> bool:
        """Return whether the channel has a member from another organisation."""
        return any(self.users[member].team != TEAM for member in channel.members)

    def put(self, message: Message) -> Message:
        """Validate and store a new or changed message, and return the stored version."""
        check_blocks(message.blocks)
        stored = replace(message, blocks=self._with_ids(message.blocks))
        self.messages[message.channel][message.ts] = stored
        return stored

    def remove(self, message: Message) -> None:
        self.messages[message.channel].pop(message.ts, None)

    def push_modal(self, user: str, body: Json, *, onto: list[View]) -> View:
        if len(onto) >= MODAL_DEPTH:
            raise RefusedError("push_limit_reached")
        check_view(body, Modal)
        self.modals[user] = [*onto, self._view(self.new_id("V"), user, body)]
        return self.modals[user][-1]

    def update_modal(self, old: View, body: Json) -> View:
        check_view(body, Modal)
        return self.replace_modal(self._view(old.id, old.user, body))

    def replace_modal(self, new: View) -> View:
        self.modals[new.user] = [new if old.id == new.id else old for old in self.modals[new.user]]
        return new

    def publish_home(self, user: str, body: Json) -> View:
        check_view(body, Home)
        self.homes[user] = self._view(f"VHOME{user}", user, body)
        return self.homes[user]

    def new_trigger(self, user: str) -> str:
        return self._issue(Ticket(user, self.now() + TRIGGER_SECONDS, uses=1))

    def new_response_key(self, user: str, channel: str, message: Message | None = None) -> str:
        expires = self.now() + RESPONSE_URL_SECONDS
        return self._issue(Ticket(user, expires, RESPONSE_URL_USES, channel, message))

    def redeem(self, key: str, *, unknown: str, expired: str, spent: str) -> Ticket:
        """Use a ticket once and return it, or raise `RefusedError` with the matching code."""
        if (ticket := self._tickets.get(key)) is None:
            raise RefusedError(unknown)
        if not ticket.uses:
            raise RefusedError(spent)
        if self.now() > ticket.expires:
            raise RefusedError(expired)
        self._tickets[key] = replace(ticket, uses=ticket.uses - 1)
        return ticket

    def _issue(self, ticket: Ticket) -> str:
        key = secrets.token_hex(12)
        self._tickets[key] = ticket
        return key

    def _view(self, view_id: str, user: str, body: Json) -> View:
        return View(view_id, user, body | {"blocks": self._with_ids(body["blocks"])}, self.new_ts())

    def _with_ids(self, blocks: list[Json]) -> list[Json]:
        """Return the blocks, adding a `block_id` to each that lacks one, as Slack does."""
        return [{"block_id": self.new_id("b")} | block for block in blocks]
