"""Sets up the fake Slack, inspects its state and injects faults."""

import re
from collections.abc import Callable, Iterable
from http import HTTPStatus
from typing import Self, TypeVar

from bot.fake_slack.delivery import Timing
from bot.fake_slack.entities import (
    BOT_USER,
    OTHER_TEAM,
    TEAM,
    Channel,
    Installation,
    Message,
    User,
    View,
)
from bot.fake_slack.errors import ImpossibleError, Json
from bot.fake_slack.record import Call, Delivery
from bot.fake_slack.server import Fault, Server
from bot.fake_slack.workspace import Workspace

T = TypeVar("T")


class Console:
    """The controls for setting up, inspecting and disrupting the fake Slack.

    People and channels can be given by name or id. Every method may be called from any thread.
    `patience` is the timeout for each wait, in seconds.
    """

    def __init__(
        self, manifest: Json, timing: Timing | None = None, *, patience: float = 30
    ) -> None:
        self.workspace = Workspace(Installation.from_manifest(manifest))
        self.patience = patience
        self._server = Server(self.workspace, timing or Timing())
        self._delivery = self._server.delivery
        self.api_url = f"{self._server.url}/api/"
        self.bot_token = self._server.bot_token
        self.app_token = self._server.app_token
        self.signing_secret = self._server.signing_secret

    def __enter__(self) -> Self:
        self._server.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.stop()

    def deliver_to(self, request_url: str | None) -> None:
        """Deliver by signed HTTP to this URL, or by Socket Mode if it is None."""
        self._delivery.request_url = request_url

    def user(self, name: str, *, outsider: bool = False, bot: bool = False) -> str:
        """Return a person's id, creating the person on first use.

        An outsider belongs to another organisation.
        """
        users = self.workspace.users
        user = User(_id("U", name), name, OTHER_TEAM if outsider else TEAM, bot)
        with self.workspace.lock:
            return name if name in users else users.setdefault(user.id, user).id

    def channel(
        self, name: str, members: Iterable[str], *, private: bool = False, with_bot: bool = True
    ) -> str:
        """Create a channel, or change its members and privacy, and return its id."""
        people = frozenset(map(self.user, [*members, BOT_USER] if with_bot else members))
        channel = Channel(_id("C", name), name, "group" if private else "channel", people)
        with self.workspace.changing():
            self.workspace.channels[channel.id] = channel
        return channel.id

    def messages(self, user: str, channel: str | None = None) -> list[Message]:
        """Return the messages that a person sees in a channel, or by default in their DM.

        The oldest comes first, and replies in threads are included.
        """
        with self.workspace.lock:
            reader = self.user(user)
            messages = self.workspace.messages[self._place(reader, channel).id].values()
            return [message for message in messages if message.only_for in (None, reader)]

    def bot_messages(self, user: str, channel: str | None = None) -> list[Message]:
        return [message for message in self.messages(user, channel) if message.user == BOT_USER]

    def all_messages(self) -> list[Message]:
        with self.workspace.lock:
            return [one for held in self.workspace.messages.values() for one in held.values()]

    def current(self, message: Message) -> Message | None:
        """Return the latest version of the message, or None if it has been deleted."""
        with self.workspace.lock:
            return self.workspace.messages[message.channel].get(message.ts)

    def modal(self, user: str) -> View | None:
        with self.workspace.lock:
            stack = self.workspace.modals[self.user(user)]
            return stack[-1] if stack else None

    def home(self, user: str) -> View | None:
        return self.workspace.homes.get(self.user(user))

    @property
    def calls(self) -> list[Call]:
        return list(self._server.calls)

    @property
    def refused(self) -> list[Call]:
        """Return the app's calls that were refused, leaving out injected faults."""
        return [call for call in self.calls if call.error and not call.injected]

    @property
    def live(self) -> list[str]:
        """Return every mention from the app that would notify, and every clickable link."""
        return [markup for call in self.calls for markup in call.live]

    @property
    def deliveries(self) -> list[Delivery]:
        return list(self._delivery.deliveries)

    @property
    def late(self) -> list[Delivery]:
        """Return the deliveries that the app did not ack in time."""
        return [delivery for delivery in self.deliveries if delivery.failure == "timeout"]

    @property
    def sockets(self) -> int:
        return len(self._delivery.sockets)

    def wait(self, found: Callable[[], T | None], what: str = "a condition") -> T:
        """Call `found` after each change in the workspace, and return its first true result.

        Raises `TimeoutError` after `patience` seconds.
        """
        with self.workspace.lock:
            self.workspace.lock.wait_for(lambda: not self.patience or found(), self.patience)
            if result := found():
                return result
            latest = sorted(self.all_messages(), key=lambda message: message.ts)[-5:]
        seen = [f"{message.user} in {message.channel}: {message.shown!r}" for message in latest]
        seen += [f"refused {call.method}: {call.error} {call.detail}" for call in self.refused]
        raise TimeoutError("\n".join([f"Waited {self.patience} s for {what}.", *seen]))

    def give_up(self) -> None:
        """Make every current and future wait time out at once."""
        with self.workspace.changing():
            self.patience = 0

    def wait_for_message(
        self, user: str, saying: str = "", *, button: str = "", channel: str | None = None
    ) -> Message:
        """Wait for a bot message with these words and this button, and return the latest."""

        def latest() -> Message | None:
            for message in reversed(self.bot_messages(user, channel)):
                if saying in message.shown and (not button or button in message.buttons):
                    return message
            return None

        return self.wait(latest, f"a message to {user} with {saying or button!r}")

    def wait_for_modal(self, user: str, saying: str = "") -> View:
        return self.wait(lambda: _showing(self.modal(user), saying), f"a modal with {saying!r}")

    def wait_for_home(self, user: str, saying: str = "") -> View:
        return self.wait(lambda: _showing(self.home(user), saying), f"a Home with {saying!r}")

    def wait_for_sockets(self, count: int = 1) -> None:
        self.wait(lambda: self.sockets == count, f"{count} open socket(s)")

    def settle(self) -> None:
        """Wait until every delivery in progress has been acked or has failed."""
        self.wait(lambda: not self._delivery.in_flight, "every ack")

    def advance(self, seconds: float) -> None:
        """Move Slack's clock forward, which ages trigger ids and response URLs."""
        with self.workspace.changing():
            self.workspace.skew += seconds

    def rate_limit(self, method: str, times: int = 1, *, retry_after: int = 1) -> None:
        fault = Fault("ratelimited", HTTPStatus.TOO_MANY_REQUESTS, retry_after)
        self._server.faults[method].extend([fault] * times)

    def fail(self, method: str, error: str = "internal_error", times: int = 1) -> None:
        self._server.faults[method].extend([Fault(error)] * times)

    def lose_reply(self, method: str, times: int = 1) -> None:
        """Make the method's next calls take effect, but drop the connection before replying."""
        self._server.faults[method].extend([Fault()] * times)

    def drop_sockets(self) -> None:
        """Close every socket without warning."""
        self._server.run(self._delivery.drop_sockets())

    def refresh_sockets(self) -> None:
        """Ask the app to reconnect, as Slack does every few hours."""
        self._server.run(self._delivery.refresh_sockets())

    def _place(self, user: str, name: str | None) -> Channel:
        """Return the named channel, which the person must be in, or by default their DM."""
        if name is None:
            return self.workspace.direct_channel(user)
        channel = self.workspace.channels.get(name) or self.workspace.channels.get(_id("C", name))
        if channel is None or user not in channel.members:
            raise ImpossibleError(f"{user} is not in a channel called {name}")
        return channel


def _id(prefix: str, name: str) -> str:
    return prefix + re.sub(r"[^A-Z0-9]", "", name.upper()).ljust(8, "0")


def _showing(view: View | None, saying: str) -> View | None:
    return view if view and saying in view.shown else None
