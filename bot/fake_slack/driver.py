"""Simulates what a person can do in Slack.

Each action returns once the app has acked it or the delivery has failed.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from bot.fake_slack import forms, payloads
from bot.fake_slack.console import Console
from bot.fake_slack.entities import BOT_USER, TEAM, Message, Surface, View
from bot.fake_slack.errors import ImpossibleError, Json, RefusedError
from bot.fake_slack.markup import as_typed
from bot.fake_slack.record import Delivery


class Slack(Console):
    """A fake workspace with one app installed from its manifest.

    Use it as a context manager to start its server. A message or a view is a snapshot of what the
    person last saw, so acting twice on the same one is a double click, even if the app has replaced
    it in between.
    """

    def dm(self, user: str, text: str) -> Message:
        return self.say(user, None, text)

    def mention(self, user: str, channel: str, text: str) -> Message:
        return self.say(user, channel, text, mention=True)

    def reply(self, user: str, to: Message, text: str, *, mention: bool = False) -> Message:
        return self.say(user, to.channel, text, thread_ts=to.thread_ts or to.ts, mention=mention)

    def say(
        self,
        user: str,
        channel: str | None,
        text: str,
        *,
        thread_ts: str | None = None,
        mention: bool = False,
    ) -> Message:
        workspace = self.workspace
        with workspace.changing():
            author = self.user(user)
            text = f"<@{BOT_USER}> {self._typed(text)}".rstrip() if mention else self._typed(text)
            place = self._place(author, channel).id
            message = workspace.put(Message(place, workspace.new_ts(), author, text, [], thread_ts))
            events = payloads.posted(workspace, message)
        self._send_events(events)
        return message

    def edit(self, message: Message, text: str) -> Message:
        with self.workspace.changing():
            old = self._existing(message)
            new = self.workspace.put(replace(old, text=self._typed(text)))
            events = payloads.edited(self.workspace, old, new)
        self._send_events(events)
        return new

    def delete(self, message: Message) -> None:
        with self.workspace.changing():
            old = self._existing(message)
            self.workspace.remove(old)
            events = payloads.deleted(self.workspace, old)
        self._send_events(events)

    def command(self, user: str, line: str, channel: str | None = None) -> Delivery:
        """Type a slash command, such as "/poll lunch?", in a channel or else in the DM."""
        workspace = self.workspace
        name, _, text = line.partition(" ")
        with workspace.lock:
            person = workspace.users[self.user(user)]
            if name not in workspace.installation.commands or person.team != TEAM:
                raise ImpossibleError(f"{name} is not a command that {user} can use")
            place = self._place(person.id, channel)
            text = self._typed(text) if workspace.installation.commands[name] else text
            payload = payloads.command(workspace, person, place, name, text.strip())
            payload |= self._response_url(person.id, place.id)
        delivery = self._server.run(self._delivery.deliver("slash_commands", payload))

        def show_reply() -> None:
            if delivery.response.get("response_type") == "in_channel":
                workspace.put(Message(place.id, workspace.new_ts(), person.id, line))
            self._server.api.reply(person.id, place.id, delivery.response)

        if delivery.response:
            self._take_ack(delivery, show_reply)
        return delivery

    def click(self, user: str, on: Surface, button: str, nth: int | None = None) -> Delivery:
        """Press a button, named by its label, action id or value, and confirm if it asks."""
        return self._act(self.user(user), on, forms.find_button(on, button, nth))

    def tick(self, user: str, on: Surface, option: str) -> Delivery | None:
        """Toggle a checkbox, named by its label or value."""
        control, value = forms.find_checkbox(on, option)
        with self.workspace.lock:
            state = self.workspace.entries.of(self.user(user), on, control)
        ticked = [selected["value"] for selected in state["selected_options"]]
        toggled = [one for one in ticked if one != value] if value in ticked else [*ticked, value]
        return self._enter(self.user(user), on, control, toggled)

    def fill(self, user: str, on: Surface, field: str, entry: forms.Entry) -> Delivery | None:
        """Type or choose in an input, named by its label, block id or action id."""
        return self._enter(self.user(user), on, forms.find_input(on, field), entry)

    def submit(self, user: str, entries: Mapping[str, forms.Entry] | None = None) -> Delivery:
        """Fill in the open modal and submit it.

        Any errors that the app returns are in `modal(user).errors`.
        """
        view = self._open_modal(user)
        if "submit" not in view.body:
            raise ImpossibleError("This modal has no submit button")
        for field, entry in (entries or {}).items():
            self.fill(user, view, field, entry)
        with self.workspace.lock:
            self.workspace.entries.require_complete(view.user, view)
            payload: Json = self._about_view("view_submission", view) | {"response_urls": []}
        delivery = self._server.run(self._delivery.deliver("interactive", payload))
        if delivery.response:
            self._take_ack(delivery, lambda: self._follow(view, delivery.response))
        elif delivery.acked:
            self._dismiss(view)
        return delivery

    def close_modal(self, user: str) -> None:
        view = self._open_modal(user)
        cleared = view.body.get("clear_on_close", False)
        with self.workspace.lock:
            self._dismiss(view, all_of_them=cleared)
            payload = self._about_view("view_closed", view) | {"is_cleared": cleared}
        if view.body.get("notify_on_close"):
            del payload["trigger_id"]
            self._server.run(self._delivery.deliver("interactive", payload))

    def open_home(self, user: str, tab: str = "home") -> None:
        with self.workspace.lock:
            person = self.user(user)
            channel = self.workspace.direct_channel(person)
            opened = {"type": "app_home_opened", "user": person, "channel": channel.id, "tab": tab}
            events = payloads.event(self.workspace, opened, channel)
        self._send_events(events)

    def revoke_tokens(self) -> None:
        self._cut_off("token_revoked", [_TOKENS_REVOKED])

    def uninstall(self, *, tokens_first: bool = False) -> None:
        """Uninstall the app, and send the `app_uninstalled` and `tokens_revoked` events.

        Slack may send them in either order, which `tokens_first` chooses.
        """
        events = [{"type": "app_uninstalled"}, _TOKENS_REVOKED]
        self._cut_off("account_inactive", events[::-1] if tokens_first else events)

    def reinstall(self) -> None:
        with self.workspace.changing():
            self.workspace.token_error = None

    def redeliver(self, sent: Message | Delivery, attempt: int = 1) -> Delivery:
        """Resend a delivery's payload or a message's event, as if its ack had been lost."""
        if isinstance(sent, Message):
            announced = (one for one in self.deliveries if _announces(one, sent))
            if (first := next(announced, None)) is None:
                raise ImpossibleError("The app was never sent this message")
            sent = first
        return self._server.run(self._delivery.deliver(sent.kind, sent.payload, attempt))

    def _typed(self, text: str) -> str:
        return as_typed(text, {user.name: user.id for user in self.workspace.users.values()})

    def _existing(self, message: Message) -> Message:
        if (current := self.current(message)) is None:
            raise ImpossibleError("That message has been deleted")
        return current

    def _open_modal(self, user: str) -> View:
        if (view := self.modal(user)) is None:
            raise ImpossibleError(f"{user} has no modal open")
        return view

    def _send_events(self, events: list[Json]) -> None:
        for event in events:
            self._server.run(self._delivery.deliver("events_api", event))

    def _cut_off(self, error: str, notices: list[Json]) -> None:
        with self.workspace.changing():
            events = [one for notice in notices for one in payloads.event(self.workspace, notice)]
            self.workspace.token_error = error
        self._send_events(events)

    def _response_url(self, user: str, channel: str, message: Message | None = None) -> Json:
        key = self.workspace.new_response_key(user, channel, message)
        return {"response_url": f"{self._server.url}/respond/{key}"}

    def _require_sight(self, user: str, surface: Surface) -> None:
        if isinstance(surface, Message):
            self._place(user, surface.channel)
        if (surface.user if isinstance(surface, View) else surface.only_for or user) != user:
            raise ImpossibleError(f"{user} cannot see this")

    def _enter(
        self, user: str, on: Surface, control: forms.Control, entry: forms.Entry
    ) -> Delivery | None:
        with self.workspace.changing():
            self._require_sight(user, on)
            state = self.workspace.entries.enter(user, on, control, entry)
        return self._act(user, on, control.ids | state) if control.dispatches else None

    def _act(self, user: str, on: Surface, action: Json) -> Delivery:
        workspace = self.workspace
        with workspace.lock:
            self._require_sight(user, on)
            state = self.workspace.entries.state(user, on)
            payload = payloads.interaction(workspace, "block_actions", workspace.users[user])
            payload["actions"] = [action | {"action_ts": workspace.new_ts()}]
            if isinstance(on, View):
                payload |= payloads.on_view(on, state)
            else:
                payload |= payloads.on_message(workspace, on, state)
                payload |= self._response_url(user, on.channel, on)
        return self._server.run(self._delivery.deliver("interactive", payload))

    def _about_view(self, kind: str, view: View) -> Json:
        payload = payloads.interaction(self.workspace, kind, self.workspace.users[view.user])
        return payload | {
            "view": payloads.view_json(view, self.workspace.entries.state(view.user, view))
        }

    def _take_ack(self, delivery: Delivery, act: Callable[[], None]) -> None:
        """Apply the content of an ack by calling `act`.

        An ack gets no response, so a refusal is only recorded.
        """

        async def on_the_loop() -> None:
            with suppress(RefusedError):
                self._server.recorded("ack", delivery.response, act)

        self._server.run(on_the_loop())

    def _follow(self, view: View, response: Json) -> None:
        workspace = self.workspace
        fields = {block["block_id"] for block in view.blocks if block["type"] == "input"}
        match response:
            case {"response_action": "errors", "errors": dict(errors)} if set(errors) <= fields:
                workspace.replace_modal(replace(view, errors=errors))
            case {"response_action": "update", "view": body}:
                workspace.update_modal(view, body)
            case {"response_action": "push", "view": body}:
                workspace.push_modal(view.user, body, onto=workspace.modals[view.user])
            case {"response_action": "clear"}:
                self._dismiss(view, all_of_them=True)
            case _:
                raise RefusedError("invalid_response_action", "unknown action or input block")

    def _dismiss(self, view: View, *, all_of_them: bool = False) -> None:
        with self.workspace.changing():
            stack = self.workspace.modals[view.user]
            stack[:] = [] if all_of_them else [other for other in stack if other.id != view.id]


_TOKENS_REVOKED: Json = {"type": "tokens_revoked", "tokens": {"oauth": [], "bot": [BOT_USER]}}


def _announces(delivery: Delivery, message: Message) -> bool:
    event = delivery.payload.get("event", {})
    return (event.get("channel"), event.get("ts")) == (message.channel, message.ts)
