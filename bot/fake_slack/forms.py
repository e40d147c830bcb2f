"""The controls on a message or a view, and what each person has entered in them."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.fake_slack.entities import Surface
from bot.fake_slack.errors import ImpossibleError, Json

Entry = str | Sequence[str]  # some text, an option, or several options

_INPUTS = ("plain_text_input", "checkboxes", "radio_buttons", "static_select")


@dataclass(frozen=True)
class Control:
    """An element of a message or a view, with the block that contains it."""

    block: Json
    element: Json

    @property
    def ids(self) -> Json:
        block_id = self.block["block_id"]
        return {"block_id": block_id, "action_id": self.element.get("action_id", block_id)}

    @property
    def label(self) -> str:
        return str(self.block.get("label", {}).get("text", self.ids["action_id"]))

    @property
    def dispatches(self) -> bool:
        """Return whether a change to the control is sent to the app at once."""
        return self.block["type"] != "input" or bool(self.block.get("dispatch_action"))

    def option(self, name: str) -> Json | None:
        options: list[Json] = self.element.get("options", [])
        return next((one for one in options if name in (one["value"], one["text"]["text"])), None)

    def holding(self, entry: Entry) -> Json:
        """Return the control's state after `entry` has been typed or chosen."""
        kind = self.element["type"]
        if kind == "plain_text_input":
            return {"type": kind, "value": entry or None}
        names = [entry] if isinstance(entry, str) else entry
        options = [self.option(name) for name in names]
        if None in options:
            raise ImpossibleError(f"{self.label!r} does not offer all of {names}")
        if kind == "checkboxes":
            return {"type": kind, "selected_options": options}
        return {"type": kind, "selected_option": options[0] if options else None}

    def untouched(self) -> Json:
        """Return the control's initial state."""
        if self.element["type"] == "plain_text_input":
            return self.holding(self.element.get("initial_value", ""))
        initial = self.element.get("initial_options", [self.element.get("initial_option")])
        return self.holding([option["value"] for option in initial if option])


def controls(surface: Surface) -> list[Control]:
    return [
        Control(block, element)
        for block in surface.blocks
        for element in (*block.get("elements", ()), block.get("accessory"), block.get("element"))
        if element
    ]


def inputs(surface: Surface) -> list[Control]:
    return [control for control in controls(surface) if control.element.get("type") in _INPUTS]


def find_input(surface: Surface, name: str) -> Control:
    for control in inputs(surface):
        if name in (control.label, *control.ids.values()):
            return control
    raise ImpossibleError(f"No input {name!r} among {[one.label for one in inputs(surface)]}")


def find_checkbox(surface: Surface, name: str) -> tuple[Control, str]:
    """Return the checkbox group that offers the option, and the option's value."""
    for control in inputs(surface):
        if control.element["type"] == "checkboxes" and (option := control.option(name)):
            return control, option["value"]
    raise ImpossibleError(f"No checkbox {name!r} on:\n{surface.shown}")


def find_button(surface: Surface, name: str, nth: int | None) -> Json:
    """Return the action that a click on the button sends.

    `name` is the button's label, action id or value. `nth` chooses among several matches.
    """
    found = [
        action
        for control in controls(surface)
        for action, label in _clicks(control)
        if name in (label, action["action_id"], action.get("value"))
    ]
    if nth is None and len(found) > 1:
        raise ImpossibleError(f"{len(found)} buttons match {name!r}: say which with nth")
    if len(found) <= (nth or 0):
        raise ImpossibleError(f"No button {name!r} among {surface.buttons} on:\n{surface.shown}")
    return found[nth or 0]


def _clicks(control: Control) -> list[tuple[Json, str]]:
    element = control.element
    action = control.ids | {"type": element.get("type")}
    match element.get("type"):
        case "button":
            return [(action | element, element["text"]["text"])]
        case "feedback_buttons":
            pair = (element["positive_button"], element["negative_button"])
            return [(action | button, button["text"]["text"]) for button in pair]
        case "overflow":
            options = element["options"]
            return [(action | {"selected_option": one}, one["text"]["text"]) for one in options]
    return []


class Entries:
    """The values that each person has entered in controls.

    As in Slack, a value survives an update that keeps the same block id and action id.
    """

    def __init__(self) -> None:
        self._states: dict[tuple[str, ...], Json] = {}

    def enter(self, user: str, surface: Surface, control: Control, entry: Entry) -> Json:
        state = self._states[user, surface.id, *control.ids.values()] = control.holding(entry)
        return state

    def of(self, user: str, surface: Surface, control: Control) -> Json:
        """Return the control's current state for this person."""
        return self._states.get((user, surface.id, *control.ids.values())) or control.untouched()

    def state(self, user: str, surface: Surface) -> Json:
        """Return the state of all the surface's inputs, in the format of Slack's payloads."""
        values: dict[str, Json] = {}
        for control in inputs(surface):
            block_id, action_id = control.ids.values()
            values.setdefault(block_id, {})[action_id] = self.of(user, surface, control)
        return {"values": values}

    def require_complete(self, user: str, surface: Surface) -> None:
        """Raise `ImpossibleError` if a required input is empty or a text's length is wrong.

        Slack's client makes these checks before it submits a modal.
        """
        for control in inputs(surface):
            _, entered = self.of(user, surface, control).values()
            if not entered and control.block["type"] == "input":
                if not control.block.get("optional"):
                    raise ImpossibleError(f"{control.label!r} is required")
            elif isinstance(entered, str):
                least = control.element.get("min_length", 0)
                most = control.element.get("max_length", 3000)
                if not least <= len(entered) <= most:
                    raise ImpossibleError(f"{control.label!r} takes {least} to {most} characters")
