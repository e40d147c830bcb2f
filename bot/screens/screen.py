"""The data types that describe a message, a form or a page. They display only cleared text."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from bot.conversation.case import Decision
from bot.conversation.events import Move
from moral.gate.clearance import Cleared, Ground


class Control(StrEnum):
    """A button's action that is neither an asker's `Move` nor a moderator's `Decision`."""

    ASK = auto()
    EXPORT = auto()
    DELETE = auto()
    SHARE = auto()
    KEEP_PRIVATE = auto()
    REVIEW = auto()
    RETIRE = auto()
    RESTORE = auto()


Action = Move | Decision | Control


@dataclass(frozen=True)
class Target:
    """The data that a button carries to identify what it acts on."""

    case: str = ""
    number: int = 0  # the number of the turn or the review
    revision: int = 0
    principle: str = ""  # a principle's key, or an option's position


@dataclass(frozen=True)
class Button:
    label: Cleared
    action: Action
    target: Target
    confirm: Cleared | None = None


class Style(Enum):
    PLAIN = auto()
    HEADING = auto()
    NOTE = auto()
    QUOTE = auto()


@dataclass(frozen=True)
class Text:
    text: Cleared
    style: Style = Style.PLAIN
    button: Button | None = None


@dataclass(frozen=True)
class Choice:
    """A principle on a card, with its checkbox."""

    position: int
    revision: int
    text: Cleared
    note: Cleared
    label: Cleared
    ticked: bool


@dataclass(frozen=True)
class People:
    label: Cleared
    names: tuple[Cleared, ...]


@dataclass(frozen=True)
class Field:
    label: Cleared
    limit: int | None = None
    value: Cleared | None = None


Part = Text | Choice | People | Field


@dataclass(frozen=True)
class Screen:
    title: Cleared  # a form's title, or a message's notification text
    parts: tuple[Part, ...]
    buttons: tuple[Button, ...] = ()
    caution: Cleared | None = None  # shown before and after the parts, on every page
    submit: Button | None = None

    @property
    def fixed(self) -> bool:
        """Return whether every part is catalogue text, and so holds no content from a case."""
        return all(isinstance(p, Text) and p.text.ground is Ground.CATALOGUE for p in self.parts)


@dataclass(frozen=True)
class Message:
    """A screen and where to send it."""

    screen: Screen
    reader: str = ""  # the one person who may see it
    channel: str = ""  # by default, the reader's DM
    thread: str = ""
