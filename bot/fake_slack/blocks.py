"""Validates Block Kit's blocks and surfaces against Slack's limits.

Kinds of block that are not listed here are refused.
"""

import json
from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field, ValidationError, model_validator

from bot.fake_slack.elements import (
    Button,
    Checkboxes,
    FeedbackButtons,
    Identifier,
    Image,
    Mrkdwn,
    Overflow,
    Plain,
    RadioButtons,
    Select,
    Shape,
    Text,
    TextInput,
    at_most,
    require_unique,
)
from bot.fake_slack.errors import Json, RefusedError

MARKDOWN_LIMIT = 12_000
MESSAGE_WITH_MARKDOWN_LIMIT = 13_200  # undocumented; reported in slackapi/bolt-js

ByType = Field(discriminator="type")
Control = Button | Checkboxes | RadioButtons | Select | Overflow


class Block(Shape):
    block_id: Identifier | None = None


class Section(Block):
    type: Literal["section"]
    text: Annotated[Text, at_most(3000)] | None = None
    fields: list[Annotated[Text, at_most(2000)]] = Field([], min_length=1, max_length=10)
    accessory: Annotated[Control | Image, ByType] | None = None
    expand: bool = False

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.text and not self.fields:
            raise ValueError("a section needs text or fields")
        return self


class Header(Block):
    type: Literal["header"]
    text: Annotated[Plain, at_most(150)]


class Divider(Block):
    type: Literal["divider"]


class Context(Block):
    type: Literal["context"]
    elements: list[
        Annotated[
            Annotated[Plain, at_most(3000)] | Annotated[Mrkdwn, at_most(3000)] | Image, ByType
        ]
    ] = Field(min_length=1, max_length=10)


class Actions(Block):
    type: Literal["actions"]
    elements: list[Annotated[Control, ByType]] = Field(min_length=1, max_length=25)

    @model_validator(mode="after")
    def _has_distinct_actions(self) -> Self:
        require_unique("action_id", (element.action_id for element in self.elements))
        return self


class ContextActions(Block):
    type: Literal["context_actions"]
    elements: list[FeedbackButtons] = Field(min_length=1, max_length=5)


class Input(Block):
    type: Literal["input"]
    label: Annotated[Plain, at_most(2000)]
    element: Annotated[TextInput | Checkboxes | RadioButtons | Select, ByType]
    hint: Annotated[Plain, at_most(2000)] | None = None
    optional: bool = False
    dispatch_action: bool = False


class Markdown(Block):
    type: Literal["markdown"]
    text: str = Field(min_length=1)


class RichText(Block):
    type: Literal["rich_text"]
    elements: list[Json] = Field(min_length=1)


Anywhere = Section | Header | Divider | Context | Actions | Input | RichText


class MessageBody(Shape):
    blocks: list[Annotated[Anywhere | Markdown | ContextActions, ByType]] = Field(max_length=50)

    @model_validator(mode="after")
    def _has_distinct_blocks(self) -> Self:
        require_unique("block_id", (block.block_id for block in self.blocks))
        return self


class ViewBody(Shape):
    blocks: list[Annotated[Anywhere, ByType]] = Field(max_length=100)
    callback_id: str = Field("", max_length=255)
    external_id: str = Field("", max_length=255)
    private_metadata: str = Field("", max_length=3000)

    @model_validator(mode="after")
    def _has_distinct_blocks(self) -> Self:
        require_unique("block_id", (block.block_id for block in self.blocks))
        return self


class Home(ViewBody):
    type: Literal["home"]


class Modal(ViewBody):
    type: Literal["modal"]
    title: Annotated[Plain, at_most(24)]
    submit: Annotated[Plain, at_most(24)] | None = None
    close: Annotated[Plain, at_most(24)] | None = None
    clear_on_close: bool = False
    notify_on_close: bool = False

    @model_validator(mode="after")
    def _can_be_submitted(self) -> Self:
        if not self.submit and any(isinstance(block, Input) for block in self.blocks):
            raise ValueError("a modal with an input block must define submit")
        return self


def check_blocks(blocks: object) -> None:
    """Raise `RefusedError` if Slack would refuse these blocks in a message."""
    body = _parse(MessageBody, {"blocks": blocks}, "invalid_blocks")
    markdown = sum(len(block.text) for block in body.blocks if isinstance(block, Markdown))
    size = len(json.dumps(blocks, ensure_ascii=False))
    if markdown > MARKDOWN_LIMIT or (markdown and size > MESSAGE_WITH_MARKDOWN_LIMIT):
        raise RefusedError("msg_blocks_too_long")


def check_view(view: object, kind: type[ViewBody]) -> None:
    """Raise `RefusedError` if Slack would refuse this view."""
    _parse(kind, view, "invalid_arguments")


_Shape = TypeVar("_Shape", bound=Shape)


def _parse(kind: type[_Shape], given: object, code: str) -> _Shape:
    try:
        return kind.model_validate(given)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        where = "/".join(map(str, first["loc"]))
        raise RefusedError(code, f"{first['msg']} [/{where}]") from None
