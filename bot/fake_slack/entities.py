"""The users, channels, messages and views in a workspace.

Each value is an immutable snapshot, which is replaced when something changes.
"""

from dataclasses import dataclass, field
from typing import Literal, Self

from bot.fake_slack.errors import Json
from bot.fake_slack.markup import objects_in, words_in

TEAM = "T0HOME"
OTHER_TEAM = "T0AWAY"
APP = "A0APP"
BOT = "B0BOT"
BOT_USER = "U0BOT"

ChannelKind = Literal["channel", "group", "im"]  # Slack's names for public, private and direct


@dataclass(frozen=True)
class Installation:
    """The scopes, events and commands that the app was granted.

    The app gets no other events or commands, and cannot call methods that need other scopes.
    """

    scopes: frozenset[str]
    events: frozenset[str]
    commands: dict[str, bool]  # whether Slack encodes each command's text
    name: str = "bot"

    @classmethod
    def from_manifest(cls, manifest: Json) -> Self:
        features = manifest.get("features", {})
        subscriptions = manifest.get("settings", {}).get("event_subscriptions", {})
        return cls(
            scopes=frozenset(manifest["oauth_config"]["scopes"]["bot"]),
            events=frozenset(subscriptions.get("bot_events", ())),
            commands={
                command["command"]: command.get("should_escape", False)
                for command in features.get("slash_commands", ())
            },
            name=features.get("bot_user", {}).get("display_name", "bot"),
        )


@dataclass(frozen=True)
class User:
    id: str
    name: str
    team: str = TEAM
    is_bot: bool = False


@dataclass(frozen=True)
class Channel:
    id: str
    name: str
    kind: ChannelKind
    members: frozenset[str]


@dataclass(frozen=True)
class Message:
    channel: str
    ts: str
    user: str
    text: str
    blocks: list[Json] = field(default_factory=list)
    thread_ts: str | None = None
    only_for: str | None = None  # the one reader of an ephemeral message

    @property
    def id(self) -> str:
        return f"{self.channel}/{self.ts}"

    @property
    def shown(self) -> str:
        """Return the text that a reader sees.

        If the message has blocks, `text` appears only in the notification.
        """
        return "\n".join(words_in(self.blocks)) if self.blocks else self.text

    @property
    def buttons(self) -> list[str]:
        return _labels(self.blocks)


@dataclass(frozen=True)
class View:
    """A modal, or a person's Home tab."""

    id: str
    user: str
    body: Json
    hash: str
    errors: dict[str, str] = field(default_factory=dict)  # by block, from the last submission

    @property
    def blocks(self) -> list[Json]:
        return list(self.body["blocks"])

    @property
    def shown(self) -> str:
        return "\n".join(words_in(self.body))

    @property
    def buttons(self) -> list[str]:
        return _labels(self.blocks)


Surface = Message | View


def _labels(blocks: list[Json]) -> list[str]:
    return [node["text"]["text"] for node in objects_in(blocks) if node.get("type") == "button"]
