"""What the rules ask the world to do. No effect holds anyone's text."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto

from bot.conversation.case import Case, Remark
from moral.gate.verdict import Category


class Task(StrEnum):
    ADMIT = auto()  # read a batch of events that came in a rush
    TRIAGE = auto()
    SUGGEST = auto()
    ADOPT = auto()
    ANSWER = auto()
    LOCATE = auto()
    SETTLE = auto()
    SCRUB = auto()  # erase what lingers of text that the case no longer has
    SHOW = auto()  # make the case's messages match the case
    TELL = auto()
    HOME = auto()


THINKING = (Task.SUGGEST, Task.ADOPT, Task.ANSWER)  # these wait for the language model


@dataclass(frozen=True)
class Do:
    task: Task
    number: int = 0  # of the turn or the review
    revision: int = 0


@dataclass(frozen=True)
class Tell:
    user: str
    remark: Remark
    minutes: int = 0
    number: int = 0  # of the review that it is about
    in_place: bool = False  # where they clicked, since they may have no DM with the bot


@dataclass(frozen=True)
class RefreshHome:
    user: str


@dataclass(frozen=True)
class Charge:
    """Count a request against the asker's rate limit."""


@dataclass(frozen=True)
class StartCrisis:
    """Start, or start again, the period in which nothing from the asker is debated."""


@dataclass(frozen=True)
class MarkSafe:
    """Record that the asker has said that they are safe."""


class Act(StrEnum):
    """An entry in the audit log."""

    HELD = auto()
    REPORTED = auto()
    QUEUED = auto()
    RELEASED = auto()
    OVERRODE = auto()
    EDITED = auto()
    REWRITTEN = auto()
    REJECTED = auto()
    EXPIRED = auto()
    WITHDRAWN = auto()
    RETIRED = auto()
    RESTORED = auto()
    HELPFUL = auto()
    UNHELPFUL = auto()


@dataclass(frozen=True)
class Record:
    act: Act
    item: str = ""
    moderator: str = ""
    category: Category | None = None


Effect = Do | Tell | RefreshHome | Charge | StartCrisis | MarkSafe | Record


@dataclass(frozen=True)
class Step:
    case: Case
    effects: tuple[Effect, ...] = ()
    refusal: Remark | None = None  # of a moderator's decision, to be shown where they made it

    def also(self, *effects: Effect) -> "Step":
        return replace(self, effects=(*self.effects, *effects))
