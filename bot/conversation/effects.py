"""The side effects that the state machine asks its caller to carry out.

No effect contains anyone's text.
"""

from dataclasses import dataclass, replace
from enum import StrEnum, auto

from bot.conversation.case import Case, Remark
from moral.gate.verdict import Category


class Task(StrEnum):
    """A kind of job."""

    ADMIT = auto()  # process a batch of events that were buffered during a burst
    TRIAGE = auto()
    SUGGEST = auto()
    ADOPT = auto()
    ANSWER = auto()
    LOCATE = auto()
    SETTLE = auto()
    SCRUB = auto()  # erase leftover copies of text that was removed from the case
    SHOW = auto()  # make the case's messages match the case
    TELL = auto()
    HOME = auto()


THINKING = (Task.SUGGEST, Task.ADOPT, Task.ANSWER)  # these wait for the language model


@dataclass(frozen=True)
class Do:
    """A request to run a job for the case."""

    task: Task
    number: int = 0  # the number of the turn or the review
    revision: int = 0


@dataclass(frozen=True)
class Tell:
    """A request to show a fixed notice to one user."""

    user: str
    remark: Remark
    minutes: int = 0
    number: int = 0  # the number of the review that the notice is about
    in_place: bool = False  # show it where they clicked, as they may have no DM with the bot


@dataclass(frozen=True)
class RefreshHome:
    user: str


@dataclass(frozen=True)
class Charge:
    """A request to count one use against the asker's rate limit."""


@dataclass(frozen=True)
class StartCrisis:
    """A request to (re)start the asker's crisis period, in which they get only help lines."""


@dataclass(frozen=True)
class MarkSafe:
    """A request to record that the asker has said that they are safe."""


class Act(StrEnum):
    """The action that an entry in the audit log records."""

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
    """A request to add an entry to the audit log."""

    act: Act
    item: str = ""
    moderator: str = ""
    category: Category | None = None


Effect = Do | Tell | RefreshHome | Charge | StartCrisis | MarkSafe | Record


@dataclass(frozen=True)
class Step:
    """The result of applying an event: the new case, and the effects to carry out."""

    case: Case
    effects: tuple[Effect, ...] = ()
    refusal: Remark | None = None  # why a moderator's decision was refused; shown where made

    def also(self, *effects: Effect) -> "Step":
        """Return the step with more effects appended."""
        return replace(self, effects=(*self.effects, *effects))
