"""Parses Slack's payloads. Nothing in this module can send anything."""

import hashlib
import json
from dataclasses import dataclass, field, replace

from bot.conversation.case import Decision, Place, Via
from bot.conversation.events import Asked, Move, Retracted
from bot.screens.screen import Action, Control, Target
from bot.slack.blocks import Json
from bot.slack.content import content_changed, has_file, message_text
from bot.slack.manifest import AGENT_SCOPE
from bot.slack.text import decode

_ACTIONS: dict[str, Action] = {a.value: a for kind in (Move, Decision, Control) for a in kind}
_TYPED = (None, "file_share", "thread_broadcast", "me_message")


@dataclass(frozen=True)
class Install:
    """The app's installation: its workspace, its bot user's id and its granted scopes."""

    workspace: str
    bot: str
    scopes: frozenset[str] = frozenset()

    @property
    def agent(self) -> bool:
        """Return whether the app has the scope for Slack's agent surface."""
        return AGENT_SCOPE in self.scopes


@dataclass(frozen=True)
class Said:
    """Text that a user sent, edited or deleted.

    The case id is derived from the message, so a redelivery or an edit finds the same case.
    """

    case: str
    event: Asked | Retracted
    message: str = ""  # the Slack message's ts


@dataclass(frozen=True)
class Pressed:
    """A button click or a form submission."""

    user: str
    action: Action
    target: Target
    trigger: str = field(default="", repr=False)
    modal: str = ""  # the id of the modal that it happened in
    outsider: bool = False
    ticks: dict[int, bool] = field(default_factory=dict)
    typed: tuple[str, ...] | None = field(default=None, repr=False)  # None for a click


@dataclass(frozen=True)
class Opened:
    """A user's opening of a tab in App Home."""

    user: str
    tab: str


@dataclass(frozen=True)
class Uninstalled:
    pass


Inbound = Said | Pressed | Opened | Uninstalled


def read(body: Json, install: Install) -> Inbound | None:
    """Parse a payload, or return None if the bot ignores it."""
    match body:
        case {"command": _, "user_id": user, "trigger_id": trigger}:
            if text := decode(body.get("text", ""), install.bot):
                return _commanded(install, trigger, user, text)
            return Pressed(user, Control.ASK, Target(), trigger)
        case {"type": "block_actions", "actions": [{"action_id": name} as action, *_]}:
            return _clicked(body, action, install) if name in _ACTIONS else None
        case {"type": "view_submission", "view": {"callback_id": name}} if name in _ACTIONS:
            return _submitted(body, install)
        case {"event": {"type": "app_home_opened", "user": user, "tab": tab}}:
            return Opened(user, tab)
        case {"event": {"type": "app_uninstalled"}}:
            return Uninstalled()
        case {"event": {"type": "app_mention"} as event} if _from_a_person(event, install):
            return _mentioned(body, event, install)
        case {"event": {"type": "message", "channel_type": "im"} as event}:
            return _messaged(event, install)
    return None


def case_id(*keys: str) -> str:
    return hashlib.sha256(" ".join(keys).encode()).hexdigest()[:16]


def _from_a_person(message: Json, install: Install) -> bool:
    return "bot_id" not in message and message.get("user", install.bot) != install.bot


def _commanded(install: Install, key: str, user: str, text: str) -> Said:
    asked = Asked(user, Place(install.workspace, Via.COMMAND), text)
    return Said(case_id(install.workspace, key), asked)


def _asked(message: Json, place: Place, install: Install) -> Asked:
    text = message_text(message, install.bot)
    return Asked(message["user"], place, text, unread_file=has_file(message))


def _mentioned(body: Json, event: Json, install: Install) -> Said:
    # If a file is attached, `team` is the installing workspace, whoever sent the message.
    origin = (event.get("files") or [event])[0]
    team = event.get("user_team") or origin.get("user_team") or origin.get("team")
    external = bool(body.get("is_ext_shared_channel"))
    outsider = external and team != install.workspace
    thread = event.get("thread_ts") or event["ts"]
    place = Place(install.workspace, Via.MENTION, event["channel"], thread, outsider, external)
    asked = _asked(event, place, install)
    return Said(case_id(install.workspace, event["channel"], event["ts"]), asked, event["ts"])


def _messaged(event: Json, install: Install) -> Said | None:
    subtype = event.get("subtype")
    old, new = event.get("previous_message", {}), event.get("message", event)
    # A deleted message that has replies stays behind as a tombstone.
    deleted = subtype == "message_deleted" or new.get("subtype") == "tombstone"
    message = old if deleted else new
    if not _from_a_person(message, install):
        return None
    ts = message["ts"]
    thread = message.get("thread_ts", ts if install.agent else "")  # an agent's session is a thread
    place = Place(install.workspace, Via.DM, event["channel"], thread)
    case = case_id(install.workspace, event["channel"], ts)
    if deleted:
        return Said(case, Retracted(message["user"], place), ts)
    asked = _asked(message, place, install)
    if subtype == "message_changed" and content_changed(old, message, install.bot):
        return Said(case, replace(asked, edited_at=float(event["ts"])), ts)
    return Said(case, asked, ts) if subtype in _TYPED else None


def _clicked(body: Json, action: Json, install: Install) -> Pressed:
    view = body.get("view", {})
    ticks = {
        int(block.split()[1]): bool(state["tick"]["selected_options"])
        for block, state in body.get("state", {}).get("values", {}).items()
        if "selected_options" in state.get("tick", {})
    }
    return Pressed(
        body["user"]["id"],
        _ACTIONS[action["action_id"]],
        Target(*json.loads(action["value"])),
        body["trigger_id"],
        modal=view["id"] if view.get("type") == "modal" else "",
        outsider=body["user"].get("team_id") != install.workspace,
        ticks=ticks,
    )


def _submitted(body: Json, install: Install) -> Said | Pressed:
    view, user = body["view"], body["user"]["id"]
    fields: dict[int, list[str]] = {}
    values = view["state"]["values"]
    for block in sorted(values, key=lambda block: [int(n) for n in block.split()[1:]]):
        piece = values[block]["text"].get("value") or ""
        fields.setdefault(int(block.split()[1]), []).append(piece.strip())
    typed = tuple(" ".join(pieces).strip() for pieces in fields.values())
    action = _ACTIONS[view["callback_id"]]
    if action is Control.ASK:
        return _commanded(install, view["id"], user, typed[0])
    target, ticks = json.loads(view["private_metadata"])
    return Pressed(user, action, Target(*target), modal=view["id"], ticks=dict(ticks), typed=typed)
