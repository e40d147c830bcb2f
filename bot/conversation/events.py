"""What can happen to a case. Slack and the terminal make the same events."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto

from bot.conversation.case import Decision, Hold, Offer, Paragraph, Place, Remark
from chains.interface import Framing
from moral.gate.clearance import Cleared, Held
from moral.triage.route import TriageLabel


class Crisis(StrEnum):
    """Where a person stands after a message that read as a crisis."""

    NONE = auto()  # there has been none in the last 24 hours
    ACTIVE = auto()
    SAFE = auto()  # they have said since that they are safe


@dataclass(frozen=True)
class Circumstances:
    """What the rules need to know of the world."""

    now: float
    moderators: tuple[str, ...]
    allow_outsiders: bool
    host: str  # of the language model, or empty if it runs on this machine
    minutes_to_wait: int  # until the asker's rate limit lifts
    keep: float  # seconds, like the next two
    remind_after: float
    expire_after: float
    crisis: Crisis = Crisis.NONE
    next_wording: int = 0  # for the asker's next repeated referral
    follows_disclosure: bool = False  # an earlier case in this thread was referred to support
    recent_disclosure: bool = False  # any case of the asker's was, in the last 24 hours
    retired: frozenset[str] = frozenset()  # the texts of the retired principles


@dataclass(frozen=True, repr=False)
class Asked:
    user: str
    place: Place
    text: str
    typed: tuple[str, ...] = ()  # principles given up front, which need no card
    edited_at: float = 0  # set when the text replaces an earlier one
    alias: str = ""  # this and the next are as in `Case`
    follows: tuple[str, ...] = ()
    unread_file: bool = False


@dataclass(frozen=True)
class Retracted:
    """The asker deleted the message that held the question."""

    user: str
    place: Place


@dataclass(frozen=True, repr=False)
class FollowedUp:
    user: str
    message: str  # its id, by which an edit or a redelivery is known
    text: str | None  # None if the message was deleted
    thread: str = ""
    edited_at: float = 0
    unread_file: bool = False


@dataclass(frozen=True)
class Deleted:
    user: str | None = None  # None: the operator, or a purge


@dataclass(frozen=True)
class Exported:
    pass


@dataclass(frozen=True)
class TimePassed:
    pass


class Move(StrEnum):
    APPROVE = auto()
    OTHERS = auto()
    OWN = auto()
    CANCEL = auto()
    RESUME = auto()
    AGAIN = auto()
    ADD = auto()
    THEIR_SIDE = auto()
    SAY = auto()
    PICK = auto()
    HELPFUL = auto()
    UNHELPFUL = auto()
    REPORT = auto()  # "Flag this answer"; buttons already in Slack carry this value
    SAFE = auto()


@dataclass(frozen=True)
class TurnEvent:
    turn: int
    revision: int


@dataclass(frozen=True)
class Moved(TurnEvent):
    user: str
    move: Move
    ticks: Mapping[int, bool] = field(default_factory=dict)  # a missing position is untouched
    text: str = field(default="", repr=False)
    outsider: bool = False


@dataclass(frozen=True)
class Triaged(TurnEvent):
    matter: TriageLabel
    typed: tuple[TriageLabel, ...] = ()
    abuse_signal: bool = False
    report: bool = False  # the message asks to pass something on, or whether that was done
    typed_report: bool = False  # a typed principle does

    @property
    def matters(self) -> set[TriageLabel]:
        return {self.matter, *self.typed}


@dataclass(frozen=True)
class Started(TurnEvent):
    """A job is about to give the case to the language model."""


@dataclass(frozen=True, repr=False)
class Suggested(TurnEvent):
    framing: Framing
    offers: tuple[Offer, ...]
    preselected: tuple[int, ...]
    no_rule: bool = False


@dataclass(frozen=True, repr=False)
class Adopted(TurnEvent):
    framing: Framing | None
    offers: tuple[Offer, ...]  # none if the gate held any


@dataclass(frozen=True)
class Written(TurnEvent):
    position: int
    paragraph: Paragraph | Hold


@dataclass(frozen=True)
class Failed(TurnEvent):
    remark: Remark


@dataclass(frozen=True)
class ReviewEvent:
    review: int
    revision: int


@dataclass(frozen=True)
class Located(ReviewEvent):
    public: bool


@dataclass(frozen=True)
class Consented(ReviewEvent):
    user: str
    agreed: bool


@dataclass(frozen=True)
class Decided(ReviewEvent):
    user: str
    decision: Decision
    draft: tuple[str, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Settled(ReviewEvent):
    """What the gate made of each text in a moderator's decision."""

    texts: tuple[Cleared | Held, ...]


Event = Asked | Retracted | FollowedUp | Deleted | Exported | TimePassed | TurnEvent | ReviewEvent
