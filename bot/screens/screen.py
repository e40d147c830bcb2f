"""A message, a form or a page. It can hold no words but cleared ones."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from bot.conversation.case import Decision
from bot.conversation.events import Move
from moral.gate.clearance import Cleared, Ground


class Control(StrEnum):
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
    """All that a button carries."""

    case: str = ""
    number: int = 0  # of the turn or the review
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
    title: Cleared  # of a form; for a message, its notification
    parts: tuple[Part, ...]
    buttons: tuple[Button, ...] = ()
    caution: Cleared | None = None  # stands before and after the parts, on every page
    submit: Button | None = None

    @property
    def fixed(self) -> bool:
        """Whether it is all from the catalogue, and so holds nothing of anyone's case."""
        return all(isinstance(p, Text) and p.text.ground is Ground.CATALOGUE for p in self.parts)


@dataclass(frozen=True)
class Message:
    screen: Screen
    reader: str = ""  # the one person who may see it
    channel: str = ""  # by default, the reader's DM
    thread: str = ""
