"""Block Kit's text objects and interactive elements, with Slack's limits."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

Identifier = Annotated[str, Field(min_length=1, max_length=255)]
Url = Annotated[str, Field(pattern=r"^[a-z]+:", max_length=3000)]


class Shape(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _has_no_nulls(cls, given: object) -> object:
        if isinstance(given, dict) and None in given.values():
            raise ValueError("an optional key must be left out, not null")
        return given


class Plain(Shape):
    type: Literal["plain_text"]
    text: str = Field(min_length=1)
    emoji: bool = True


class Mrkdwn(Shape):
    type: Literal["mrkdwn"]
    text: str = Field(min_length=1)
    verbatim: bool = False


Text = Annotated[Plain | Mrkdwn, Field(discriminator="type")]


def at_most(characters: int) -> AfterValidator:
    def check(text: Plain | Mrkdwn) -> Plain | Mrkdwn:
        if len(text.text) > characters:
            raise ValueError(f"must be at most {characters} characters, not {len(text.text)}")
        return text

    return AfterValidator(check)


def require_unique(name: str, values: Iterable[str | None]) -> None:
    given = [value for value in values if value is not None]
    if repeated := {value for value in given if given.count(value) > 1}:
        raise ValueError(f"{name} {min(repeated)!r} already exists")


class Confirm(Shape):
    title: Annotated[Plain, at_most(100)]
    text: Annotated[Text, at_most(300)]
    confirm: Annotated[Plain, at_most(30)]
    deny: Annotated[Plain, at_most(30)]
    style: Literal["primary", "danger"] | None = None


class Option(Shape):
    text: Annotated[Text, at_most(75)]
    value: str = Field(min_length=1, max_length=150)
    description: Annotated[Text, at_most(75)] | None = None


class Interactive(Shape):
    action_id: Identifier | None = None


class Button(Interactive):
    type: Literal["button"]
    text: Annotated[Plain, at_most(75)]
    value: str | None = Field(None, min_length=1, max_length=2000)
    url: Url | None = None
    style: Literal["primary", "danger"] | None = None
    confirm: Confirm | None = None
    accessibility_label: str | None = Field(None, max_length=75)


class Choice(Interactive):
    options: list[Option] = Field(min_length=1, max_length=10)
    confirm: Confirm | None = None
    focus_on_load: bool = False

    @property
    def initial(self) -> list[Option]:
        return []

    @model_validator(mode="after")
    def _starts_from_its_own_options(self) -> Self:
        require_unique("option value", (option.value for option in self.options))
        if any(option not in self.options for option in self.initial):
            raise ValueError("an initial option must equal one of the options exactly")
        return self


class Checkboxes(Choice):
    type: Literal["checkboxes"]
    initial_options: list[Option] = Field(default_factory=list, min_length=1)

    @property
    def initial(self) -> list[Option]:
        return self.initial_options


class SingleChoice(Choice):
    initial_option: Option | None = None

    @property
    def initial(self) -> list[Option]:
        return [self.initial_option] if self.initial_option else []


class RadioButtons(SingleChoice):
    type: Literal["radio_buttons"]


class Select(SingleChoice):
    type: Literal["static_select"]
    options: list[Option] = Field(min_length=1, max_length=100)
    placeholder: Annotated[Plain, at_most(150)] | None = None

    @model_validator(mode="after")
    def _has_plain_options(self) -> Self:
        if any(isinstance(option.text, Mrkdwn) for option in self.options):
            raise ValueError("a menu's options must be plain_text")
        return self


class Overflow(Choice):
    type: Literal["overflow"]
    options: list[Option] = Field(min_length=1, max_length=5)


class TextInput(Interactive):
    type: Literal["plain_text_input"]
    initial_value: str = Field("", max_length=3000)
    multiline: bool = False
    min_length: int = Field(0, ge=0, le=3000)
    max_length: int = Field(3000, ge=1, le=3000)
    placeholder: Annotated[Plain, at_most(150)] | None = None
    focus_on_load: bool = False


class Image(Shape):
    type: Literal["image"]
    image_url: Url
    alt_text: str = Field(min_length=1, max_length=2000)


class FeedbackButton(Shape):
    text: Annotated[Plain, at_most(75)]
    value: str = Field(min_length=1, max_length=2000)
    accessibility_label: str | None = Field(None, max_length=75)


class FeedbackButtons(Interactive):
    type: Literal["feedback_buttons"]
    positive_button: FeedbackButton
    negative_button: FeedbackButton
