"""The events that can happen to a case. Slack and the terminal produce the same ones."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto

from bot.conversation.case import Decision, Hold, Offer, Paragraph, Place, Remark
from chains.interface import Framing
from moral.gate.clearance import Cleared, Held
from moral.triage.route import TriageLabel


class Crisis(StrEnum):
    """A person's state after a message that triage labelled as a crisis."""

    NONE = auto()  # there has been no crisis in the last 24 hours
    ACTIVE = auto()
    SAFE = auto()  # they have said since that they are safe


@dataclass(frozen=True)
class Circumstances:
    """The time, settings and stored facts that the rules need besides the case."""

    now: float
    moderators: tuple[str, ...]
    allow_outsiders: bool
    host: str  # the language model's host, or empty if it runs on this machine
    minutes_to_wait: int  # until the asker's rate limit lifts
    keep: float  # how long a case is kept; this and the next two are in seconds
    remind_after: float
    expire_after: float
    crisis: Crisis = Crisis.NONE
    next_wording: int = 0  # the `Turn.wording` of the asker's next repeated referral
    follows_disclosure: bool = False  # an earlier case in this thread was referred to support
    recent_disclosure: bool = False  # a case of theirs from the last 24 hours got that referral
    retired: frozenset[str] = frozenset()  # the texts of the retired principles


@dataclass(frozen=True, repr=False)
class Asked:
    user: str
    place: Place
    text: str
    typed: tuple[str, ...] = ()  # principles given up front, which need no card
    edited_at: float = 0  # set when the text replaces an earlier one
    alias: str = ""  # see `Case.alias` and `Case.follows`
    follows: tuple[str, ...] = ()
    unread_file: bool = False


@dataclass(frozen=True)
class Retracted:
    """The asker deleted the message that contained the question."""

    user: str
    place: Place


@dataclass(frozen=True, repr=False)
class FollowedUp:
    """Someone posted, edited or deleted a reply in the case's thread."""

    user: str
    message: str  # the message's id, which identifies an edit or a redelivery
    text: str | None  # None if the message was deleted
    thread: str = ""
    edited_at: float = 0
    unread_file: bool = False


@dataclass(frozen=True)
class Deleted:
    user: str | None = None  # None if the operator or a purge deleted the case


@dataclass(frozen=True)
class Exported:
    pass


@dataclass(frozen=True)
class TimePassed:
    pass


class Move(StrEnum):
    """A button on a card or an answer."""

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
    """An event that concerns one revision of a turn."""

    turn: int
    revision: int


@dataclass(frozen=True)
class Moved(TurnEvent):
    """A user pressed a button on a turn, or submitted a principle of their own."""

    user: str
    move: Move
    ticks: Mapping[int, bool] = field(default_factory=dict)  # checkboxes; absent means unchanged
    text: str = field(default="", repr=False)
    outsider: bool = False


@dataclass(frozen=True)
class Triaged(TurnEvent):
    matter: TriageLabel
    typed: tuple[TriageLabel, ...] = ()
    abuse_signal: bool = False
    report: bool = False  # the message asks to pass something on, or whether that was done
    typed_report: bool = False  # a typed principle asks the same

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
    """A job finished checking the principles that the asker typed and making offers of them."""

    framing: Framing | None
    offers: tuple[Offer, ...]  # empty if the gate held any of the principles


@dataclass(frozen=True)
class Written(TurnEvent):
    position: int
    paragraph: Paragraph | Hold


@dataclass(frozen=True)
class Failed(TurnEvent):
    remark: Remark


@dataclass(frozen=True)
class ReviewEvent:
    """An event that concerns one revision of a review."""

    review: int
    revision: int


@dataclass(frozen=True)
class Located(ReviewEvent):
    """A job found out whether the case's channel is public."""

    public: bool


@dataclass(frozen=True)
class Consented(ReviewEvent):
    """A user agreed or declined to share a reply with the moderators."""

    user: str
    agreed: bool


@dataclass(frozen=True)
class Decided(ReviewEvent):
    user: str
    decision: Decision
    draft: tuple[str, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Settled(ReviewEvent):
    """The gate cleared or held each text in a moderator's decision."""

    texts: tuple[Cleared | Held, ...]


Event = Asked | Retracted | FollowedUp | Deleted | Exported | TimePassed | TurnEvent | ReviewEvent
