"""Builds the JSON that Slack sends to an app."""

from bot.fake_slack.entities import APP, BOT, BOT_USER, TEAM, Channel, Message, User, View
from bot.fake_slack.errors import Json
from bot.fake_slack.workspace import Workspace

_DOMAIN = "standin"
_SUBSCRIPTIONS = {"im": "message.im", "channel": "message.channels", "group": "message.groups"}


def message_json(workspace: Workspace, message: Message) -> Json:
    author = workspace.users[message.user]
    body: Json = {
        "type": "message",
        "user": author.id,
        "team": author.team,
        "ts": message.ts,
        "text": message.text,
    }
    if message.blocks:
        body["blocks"] = message.blocks
    if message.thread_ts:
        body["thread_ts"] = message.thread_ts
    if author.team != TEAM:
        body |= {"user_team": author.team, "source_team": author.team}
    if author.is_bot:
        body |= {"bot_id": BOT, "app_id": APP} if author.id == BOT_USER else {"bot_id": "B0OTHER"}
    return body


def view_json(view: View, state: Json | None = None) -> Json:
    return {
        "id": view.id,
        "team_id": TEAM,
        "app_id": APP,
        "app_installed_team_id": TEAM,
        "bot_id": BOT,
        "hash": view.hash,
        "callback_id": "",
        "private_metadata": "",
        "state": state or {"values": {}},
    } | view.body


def event(workspace: Workspace, inner: Json, channel: Channel | None = None) -> list[Json]:
    """Return a list that holds the event's callback, or is empty if the app would not get it.

    The app gets an event only if it subscribes to it and its token still works.
    """
    is_message = channel and inner["type"] == "message"
    name = _SUBSCRIPTIONS[channel.kind] if channel and is_message else inner["type"]
    if name not in workspace.installation.events or workspace.token_error:
        return []
    authorization = {
        "enterprise_id": None,
        "team_id": TEAM,
        "user_id": BOT_USER,
        "is_bot": True,
        "is_enterprise_install": False,
    }
    callback: Json = {
        "type": "event_callback",
        "team_id": TEAM,
        "api_app_id": APP,
        "event": {"event_ts": inner.get("ts") or workspace.new_ts()} | inner,
        "event_id": workspace.new_id("Ev"),
        "event_time": int(workspace.now()),
    }
    if channel:
        callback["authorizations"] = [authorization]
        callback["is_ext_shared_channel"] = workspace.is_shared(channel)
    return [callback]


def posted(workspace: Workspace, message: Message) -> list[Json]:
    """Return the events for a new message.

    A mention in a channel causes both `app_mention` and `message`, if the app subscribes to both.
    """
    body = message_json(workspace, message)
    channel = workspace.channels[message.channel]
    events = []
    if f"<@{BOT_USER}>" in message.text and channel.kind != "im" and BOT_USER in channel.members:
        events = event(workspace, body | {"type": "app_mention", "channel": channel.id}, channel)
    return events + _message_event(workspace, message, body)


def edited(workspace: Workspace, old: Message, new: Message) -> list[Json]:
    """Return the events for an edited message."""
    stamp = {"edited": {"user": new.user, "ts": workspace.new_ts()}}
    change = {"subtype": "message_changed", "message": message_json(workspace, new) | stamp}
    return _hidden_event(workspace, old, change)


def deleted(workspace: Workspace, old: Message) -> list[Json]:
    """Return the events for a deleted message.

    Slack turns a thread's first message into a tombstone, and reports that as an edit.
    """
    if any(other.thread_ts == old.ts for other in workspace.messages[old.channel].values()):
        tombstone = {
            "type": "message",
            "subtype": "tombstone",
            "text": "This message was deleted.",
            "user": "USLACKBOT",
            "hidden": True,
            "ts": old.ts,
            "thread_ts": old.ts,
        }
        return _hidden_event(workspace, old, {"subtype": "message_changed", "message": tombstone})
    return _hidden_event(workspace, old, {"subtype": "message_deleted", "deleted_ts": old.ts})


def _hidden_event(workspace: Workspace, old: Message, change: Json) -> list[Json]:
    previous = message_json(workspace, old)
    body = {"type": "message", "hidden": True, "ts": workspace.new_ts()}
    return _message_event(workspace, old, body | {"previous_message": previous} | change)


def _message_event(workspace: Workspace, message: Message, body: Json) -> list[Json]:
    channel = workspace.channels[message.channel]
    if BOT_USER not in channel.members:
        return []
    return event(workspace, body | {"channel": channel.id, "channel_type": channel.kind}, channel)


def command(workspace: Workspace, user: User, channel: Channel, name: str, text: str) -> Json:
    return {
        "command": name,
        "text": text,
        "team_id": TEAM,
        "team_domain": _DOMAIN,
        "api_app_id": APP,
        "is_enterprise_install": "false",
        "channel_id": channel.id,
        "channel_name": channel.name,
        "user_id": user.id,
        "user_name": user.name,
        "trigger_id": workspace.new_trigger(user.id),
    }


def interaction(workspace: Workspace, kind: str, user: User) -> Json:
    return {
        "type": kind,
        "team": {"id": TEAM, "domain": _DOMAIN},
        "user": {"id": user.id, "username": user.name, "name": user.name, "team_id": user.team},
        "api_app_id": APP,
        "enterprise": None,
        "is_enterprise_install": False,
        "trigger_id": workspace.new_trigger(user.id),
    }


def on_message(workspace: Workspace, message: Message, state: Json) -> Json:
    """Return the payload fields that say which message an action happened on.

    Slack does not send an ephemeral message's content back.
    """
    container = {
        "type": "message",
        "channel_id": message.channel,
        "message_ts": message.ts,
        "is_ephemeral": message.only_for is not None,
    }
    if message.thread_ts:
        container["thread_ts"] = message.thread_ts
    channel = {"id": message.channel, "name": workspace.channels[message.channel].name}
    where = {"container": container, "channel": channel, "state": state}
    return where if message.only_for else where | {"message": message_json(workspace, message)}


def on_view(view: View, state: Json) -> Json:
    """Return the payload fields that say which view an action happened on."""
    return {"container": {"type": "view", "view_id": view.id}, "view": view_json(view, state)}
