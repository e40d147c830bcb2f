"""Implements the Web API's methods and response URLs as changes to a workspace."""

from collections.abc import Callable
from dataclasses import replace

from bot.fake_slack import payloads
from bot.fake_slack.entities import BOT, BOT_USER, TEAM, Channel, Message, View
from bot.fake_slack.errors import Json, RefusedError
from bot.fake_slack.workspace import Ticket, Workspace

POST_LIMIT = 40_000
UPDATE_LIMIT = 4_000
_READ_SCOPES = {"channel": "channels:read", "group": "groups:read", "im": "im:read"}
_SESSION_STATUSES = ("processing", "active", "suspended", "closed")


class WebApi:
    """The Web API methods that the fake Slack supports.

    `announce` is given the events that a call causes, because an app also receives events for its
    own messages.
    """

    def __init__(
        self, workspace: Workspace, url: str, announce: Callable[[list[Json]], None]
    ) -> None:
        self._workspace = workspace
        self._url = url
        self._announce = announce
        self._methods: dict[str, tuple[Callable[[Json], Json], str | None]] = {
            "auth.test": (self._auth_test, None),
            "agents.sessions.setStatus": (self._set_status, "chat:write"),
            "chat.postMessage": (self._post_message, "chat:write"),
            "chat.postEphemeral": (self._post_ephemeral, "chat:write"),
            "chat.update": (self._update, "chat:write"),
            "chat.delete": (self._delete, "chat:write"),
            "conversations.open": (self._open_conversation, "im:write"),
            "conversations.info": (self._conversation_info, None),
            "views.open": (self._open_view, None),
            "views.update": (self._update_view, None),
            "views.publish": (self._publish_view, None),
        }

    def call(self, method: str, arguments: Json) -> Json:
        if method not in self._methods:
            raise RefusedError("unknown_method")
        handle, scope = self._methods[method]
        if scope:
            self._require(scope)
        return handle(arguments)

    def respond(self, key: str, arguments: Json) -> Json:
        """Handle a post to a response URL, which needs no token or channel membership."""
        workspace = self._workspace
        ticket = workspace.redeem(
            key, unknown="no_service", expired="expired_url", spent="used_url"
        )
        clicked = ticket.message
        if clicked and arguments.get("delete_original"):
            workspace.remove(clicked)
        elif clicked and arguments.get("replace_original", True):
            workspace.put(replace(clicked, **_content(arguments, UPDATE_LIMIT)))
        else:
            self.reply(ticket.user, ticket.channel, arguments)
        return {}

    def reply(self, user: str, channel: str, arguments: Json) -> None:
        """Post the app's answer to a command or a click.

        Only that person sees it, unless `response_type` is "in_channel".
        """
        public = arguments.get("response_type") == "in_channel"
        self._say(channel, arguments, only_for=None if public else user)

    def _require(self, scope: str) -> None:
        if scope not in self._workspace.installation.scopes:
            raise RefusedError("missing_scope", scope)

    def _auth_test(self, _: Json) -> Json:
        return {
            "url": f"{self._url}/",
            "team": "Stand-in",
            "team_id": TEAM,
            "user": self._workspace.installation.name,
            "user_id": BOT_USER,
            "bot_id": BOT,
            "is_enterprise_install": False,
        }

    def _set_status(self, arguments: Json) -> Json:
        self._require("assistant:write")
        if arguments.get("status") not in _SESSION_STATUSES:
            raise RefusedError("invalid_arguments", f"status must be one of {_SESSION_STATUSES}")
        return {}

    def _joined(self, name: str) -> Channel:
        """Return the channel to post in, which the bot must have joined.

        A user's id means the DM with that user.
        """
        if name in self._workspace.users:
            return self._direct(name)
        channel = self._workspace.visible_channel(name)
        if BOT_USER not in channel.members:
            raise RefusedError("not_in_channel")
        return channel

    def _direct(self, user_id: str) -> Channel:
        user = self._workspace.user(user_id)
        if user.is_bot:
            raise RefusedError("cannot_dm_bot")
        return self._workspace.direct_channel(user.id)

    def _say(self, channel: str, arguments: Json, only_for: str | None = None) -> Message:
        workspace = self._workspace
        # Slack puts a reply to a missing message in the channel itself, where everyone sees it.
        parent = workspace.messages[channel].get(arguments.get("thread_ts", ""))
        message = workspace.put(
            Message(
                channel,
                workspace.new_ts(),
                BOT_USER,
                thread_ts=(parent.thread_ts or parent.ts) if parent else None,
                only_for=only_for,
                **_content(arguments, POST_LIMIT),
            )
        )
        if not only_for:
            self._announce(payloads.posted(workspace, message))
        return message

    def _receipt(self, message: Message) -> Json:
        body = payloads.message_json(self._workspace, message)
        return {"channel": message.channel, "ts": message.ts, "message": body}

    def _post_message(self, arguments: Json) -> Json:
        return self._receipt(self._say(self._joined(_given(arguments, "channel")).id, arguments))

    def _post_ephemeral(self, arguments: Json) -> Json:
        channel = self._joined(_given(arguments, "channel"))
        if (user := _given(arguments, "user")) not in channel.members:
            raise RefusedError("user_not_in_channel")
        return {"message_ts": self._say(channel.id, arguments, only_for=user).ts}

    def _own_message(self, arguments: Json, otherwise: str) -> Message:
        channel = self._workspace.visible_channel(_given(arguments, "channel"))
        message = self._workspace.messages[channel.id].get(_given(arguments, "ts"))
        if message is None or message.only_for:
            raise RefusedError("message_not_found")
        if message.user != BOT_USER:
            raise RefusedError(otherwise)
        return message

    def _update(self, arguments: Json) -> Json:
        old = self._own_message(arguments, "cant_update_message")
        new = self._workspace.put(replace(old, **_content(arguments, UPDATE_LIMIT)))
        self._announce(payloads.edited(self._workspace, old, new))
        return self._receipt(new)

    def _delete(self, arguments: Json) -> Json:
        message = self._own_message(arguments, "cant_delete_message")
        self._workspace.remove(message)
        self._announce(payloads.deleted(self._workspace, message))
        return {"channel": message.channel, "ts": message.ts}

    def _open_conversation(self, arguments: Json) -> Json:
        return {"channel": {"id": self._direct(_given(arguments, "users")).id}}

    def _readable(self, arguments: Json) -> Channel:
        channel = self._workspace.visible_channel(_given(arguments, "channel"))
        self._require(_READ_SCOPES[channel.kind])
        return channel

    def _conversation_info(self, arguments: Json) -> Json:
        channel = self._readable(arguments)
        return {
            "channel": {
                "id": channel.id,
                "name": channel.name,
                "is_channel": channel.kind != "im",
                "is_im": channel.kind == "im",
                "is_private": channel.kind != "channel",
                "is_member": BOT_USER in channel.members,
                "is_archived": False,
                "is_ext_shared": self._workspace.is_shared(channel),
            }
        }

    def _trigger(self, arguments: Json) -> Ticket:
        return self._workspace.redeem(
            _given(arguments, "trigger_id"),
            unknown="invalid_trigger_id",
            expired="expired_trigger_id",
            spent="exchanged_trigger_id",
        )

    def _open_view(self, arguments: Json) -> Json:
        user = self._trigger(arguments).user
        return _view_receipt(self._workspace.push_modal(user, arguments.get("view", {}), onto=[]))

    def _update_view(self, arguments: Json) -> Json:
        wanted = arguments.get("view_id") or _given(arguments, "external_id")
        for stack in self._workspace.modals.values():
            for view in stack:
                if wanted in (view.id, view.body.get("external_id")):
                    _require_current(view, arguments)
                    body = arguments.get("view", {})
                    return _view_receipt(self._workspace.update_modal(view, body))
        raise RefusedError("not_found")

    def _publish_view(self, arguments: Json) -> Json:
        user = self._workspace.user(_given(arguments, "user_id")).id
        if home := self._workspace.homes.get(user):
            _require_current(home, arguments)
        return _view_receipt(self._workspace.publish_home(user, arguments.get("view", {})))


def _given(arguments: Json, name: str) -> str:
    if arguments.get(name) in (None, ""):
        raise RefusedError("invalid_arguments", f"missing required field: {name}")
    return str(arguments[name])


def _content(arguments: Json, limit: int) -> Json:
    text, blocks = arguments.get("text") or "", arguments.get("blocks") or []
    if not text and not blocks:
        raise RefusedError("no_text")
    if len(text) > limit:
        raise RefusedError("msg_too_long")
    return {"text": text, "blocks": blocks}


def _require_current(view: View, arguments: Json) -> None:
    if arguments.get("hash", view.hash) != view.hash:
        raise RefusedError("hash_conflict")


def _view_receipt(view: View) -> Json:
    return {"view": payloads.view_json(view)}
