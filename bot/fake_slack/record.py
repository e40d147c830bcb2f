"""Records of the calls and deliveries between the fake Slack and the app."""

from dataclasses import dataclass, field
from typing import Literal

from bot.fake_slack.errors import Json
from bot.fake_slack.markup import words_in

Kind = Literal["events_api", "slash_commands", "interactive"]
Failure = Literal["timeout", "connection_failed", "http_error"]


@dataclass(frozen=True)
class Call:
    """A request from the app, and its outcome.

    `method` is a Web API method, "response_url", or "ack" for an ack with content.
    """

    method: str
    arguments: Json
    error: str | None = None
    detail: str = ""
    injected: bool = False  # the error was a planned fault, not the app's mistake
    live: tuple[str, ...] = ()

    @property
    def words(self) -> list[str]:
        """Return every string in the call that a person could read, still escaped."""
        comment = self.arguments.get("initial_comment")
        errors = self.arguments.get("errors", {})
        return [*words_in(self.arguments), *([comment] if comment else []), *errors.values()]


@dataclass(frozen=True)
class Delivery:
    """One attempt to send the app an event, a command or an interaction."""

    kind: Kind
    payload: Json
    attempt: int
    seconds: float  # until the ack, or the failure
    failure: Failure | None = None
    response: Json = field(default_factory=dict)

    @property
    def acked(self) -> bool:
        return self.failure is None
