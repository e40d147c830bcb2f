"""Renders screens as Block Kit.

All text is read from `Cleared` values here, which checks that the reader may see it.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import astuple, dataclass
from itertools import groupby
from typing import Any

from bot.conversation.case import Decision
from bot.conversation.events import Move
from bot.conversation.thread import ONWARD
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.notices import Label
from bot.screens.screen import (
    Button,
    Choice,
    Control,
    Field,
    Part,
    People,
    Screen,
    Style,
    Text,
)
from bot.slack.text import escape, split
from moral.gate.clearance import Cleared, Ground

Json = dict[str, Any]

SECTION = 2_900  # characters; Slack allows 3,000, and markup uses a few
INPUT = 3_000
MESSAGE_BLOCKS = 45  # Slack allows 50; the rest are for the caution and the buttons
ROW = 5
MESSAGE_SIZE = 11_000
_PRIMARY = (Move.APPROVE, Move.RESUME, Control.ASK, Control.REVIEW)
_MEMBER = re.compile(r"[UW][A-Z0-9]+")
_URL = re.compile(r"https?://[^\s<>|]*[\w/]")


@dataclass(frozen=True)
class Blocks:
    builder: NoticeBuilder
    reader: str  # empty if more than one person can see the result

    def pages(self, screen: Screen) -> list[Json]:
        """Render a screen as one message, or as several if it is long.

        Every message shows the screen's caution, and the last one has the buttons.
        """
        pages: list[list[Json]] = [[]]
        for block in self._body(screen):
            size = len(json.dumps([*pages[-1], block], ensure_ascii=False))
            if pages[-1] and (len(pages[-1]) == MESSAGE_BLOCKS or size > MESSAGE_SIZE):
                pages.append([])
            pages[-1].append(block)
        if screen.caution:
            caution = list(self._text(Text(screen.caution, Style.NOTE)))
            pages = [[*caution, *page, *caution] for page in pages]
        pages[-1] += self._actions(screen)
        return [{"text": self.line(screen.title), "blocks": page} for page in pages]

    def home(self, screen: Screen) -> Json:
        return {"type": "home", "blocks": [*self._actions(screen), *self._body(screen)]}

    def modal(self, screen: Screen, ticks: Mapping[int, bool] | None = None) -> Json:
        """Render a screen as a modal view.

        `ticks` holds the state of a card's checkboxes, so that a form opened from the card can
        return it on submission.
        """
        view = {
            "type": "modal",
            "title": self._plain(screen.title),
            "close": self._plain(self.builder.say(Label.CLOSE)),
            "blocks": [*self._body(screen), *self._actions(screen)],
        }
        if submit := screen.submit:
            metadata = json.dumps([astuple(submit.target), list((ticks or {}).items())])
            view |= {"callback_id": submit.action.value, "private_metadata": metadata}
            view["submit"] = self._plain(submit.label)
        return view

    def line(self, text: Cleared) -> str:
        """Return the text with Slack's control characters escaped."""
        return escape(text.read_by(self.reader))

    def _body(self, screen: Screen) -> list[Json]:
        return [block for n, part in enumerate(screen.parts) for block in self._part(n, part)]

    def _part(self, position: int, part: Part) -> Iterator[Json]:
        match part:
            case Text():
                yield from self._text(part)
            case Choice():
                option = {"text": self._plain(part.label), "value": str(part.position)}
                box: Json = {"type": "checkboxes", "action_id": "tick", "options": [option]}
                if part.ticked:  # Slack rejects an empty list
                    box["initial_options"] = [option]
                first, *rest = self._text(Text(part.text))
                # Slack keeps a checkbox's state for as long as its block keeps its id.
                block_id = f"choice {part.position} {part.revision}"
                yield first | {"block_id": block_id, "accessory": box}
                yield from (*rest, *self._text(Text(part.note, Style.NOTE)))
            case People():
                names = (self.line(name) for name in part.names)
                shown = ", ".join(f"<@{n}>" if _MEMBER.fullmatch(n) else n for n in names)
                yield {"type": "section", "text": _mrkdwn(f"{self.line(part.label)} {shown}")}
            case Field():
                yield from self._inputs(position, part)

    def _text(self, part: Text) -> Iterator[Json]:
        pieces = filter(str.strip, split(part.text.read_by(self.reader), SECTION))
        for n, piece in enumerate(pieces):
            text = piece
            if part.text.ground is Ground.CATALOGUE:  # make the URLs of helplines clickable
                text = _URL.sub(r"<\g<0>>", text)
            if part.style is Style.NOTE:
                yield {"type": "context", "elements": [_mrkdwn(text)]}
                continue
            text = {Style.HEADING: "*{}*", Style.QUOTE: ">{}"}.get(part.style, "{}").format(text)
            accessory = {"accessory": self._button(part.button)} if part.button and not n else {}
            yield {"type": "section", "text": _mrkdwn(text), **accessory}

    def _inputs(self, position: int, field: Field) -> Iterator[Json]:
        value = field.value.read_by(self.reader) if field.value else ""
        for n, piece in enumerate(split(value, INPUT, str) or [""]):
            element: Json = {"type": "plain_text_input", "action_id": "text", "multiline": True}
            element["max_length"] = field.limit or INPUT
            if piece:
                element["initial_value"] = piece
            yield {
                "type": "input",
                "block_id": f"field {position} {n}",
                "label": self._plain(field.label),
                "optional": n > 0,
                "element": element,
            }

    def _actions(self, screen: Screen) -> list[Json]:
        """Return the rows of buttons.

        If there are more than `ROW` buttons, those that continue the conversation get their own
        row.
        """
        crowded = len(screen.buttons) > ROW
        rows = groupby(screen.buttons, lambda button: crowded and button.action in ONWARD)
        return [{"type": "actions", "elements": list(map(self._button, row))} for _, row in rows]

    def _button(self, button: Button) -> Json:
        element: Json = {
            "type": "button",
            "text": self._plain(button.label),
            "action_id": button.action.value,
            "value": json.dumps(astuple(button.target)),
        }
        if button.action in _PRIMARY:
            element["style"] = "primary"
        elif button.action is Decision.OVERRIDE:
            element["style"] = "danger"
        if button.confirm:
            element["confirm"] = {
                "title": self._plain(self.builder.say(Label.SURE)),
                "text": self._plain(button.confirm),
                "confirm": self._plain(button.label),
                "deny": self._plain(self.builder.say(Label.CANCEL)),
            }
        return element

    def _plain(self, text: Cleared) -> Json:
        return {"type": "plain_text", "text": text.read_by(self.reader)}


def _mrkdwn(text: str) -> Json:
    # Without `verbatim`, Slack makes a bare @here a mention and a bare URL a link.
    return {"type": "mrkdwn", "text": text, "verbatim": True}
